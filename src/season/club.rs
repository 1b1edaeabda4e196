//! The club: its roster, and the boards that it has loaded.
//!
//! A team is its name, whatever the letter case. Renaming it renames it in every contest, and a contest
//! keeps the members that the team had then.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::HashSet;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Board, Place};
use crate::base::InputError;
use crate::base::limits::practice::TEAMS;
use crate::base::names::folded;
use crate::base::text::{listed, quoted};
use crate::practice::{Changes, OwnTeam, Plan, Practice, Tie};

/// This is stored, and each board apart from the rest.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Club {
    /// By folded name.
    teams: BTreeMap<String, ClubTeam>,
    #[serde(skip)]
    pub boards: BTreeMap<u32, Arc<Board>>,
    pub(super) last_board: u32,
    /// The contest that the season's page forecasts.
    pub target: Option<Place>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ClubTeam {
    pub name: String,
    pub members: Vec<String>,
    /// What its key is made from. It is no secret, and no two teams ever have the same.
    pub seed: String,
}

fn new_seed(name: &str, now: Timestamp) -> String {
    format!("{} {}", now.as_nanosecond(), folded(name))
}

impl Club {
    /// The club of a database from before there was one. The latest practice gives a team's members.
    pub fn of(practices: &[Practice]) -> Self {
        let mut club = Self::default();
        for practice in practices.iter().rev().filter(|it| it.is_in_the_season()) {
            practice
                .setup
                .teams
                .iter()
                .for_each(|team| club.admit(team, practice, practice.created));
        }
        club
    }

    /// In order of name.
    pub fn teams(&self) -> impl ExactSizeIterator<Item = &ClubTeam> + Clone {
        self.teams.values()
    }

    pub fn team(&self, name: &str) -> Option<&ClubTeam> {
        self.teams.get(&folded(name))
    }

    /// The roster's team whose key opens this team's page in a practice, if there is one.
    pub fn team_in(&self, practice: &Practice, team: usize) -> Option<&ClubTeam> {
        self.team(&practice.setup.teams[team].name).filter(|_| practice.setup.tie == Tie::Full)
    }

    pub fn team_named(&self, name: &str) -> Result<&ClubTeam, InputError> {
        self.team(name).ok_or_else(|| {
            let remedy = match self.teams.len() {
                0 => "it is empty, so add the team first".to_owned(),
                _ => format!("it has {}", listed(self.teams().map(|it| &it.name))),
            };
            InputError::new(format_args!("the roster has no team called {}", quoted(name)), remedy)
        })
    }

    pub(super) fn add(&mut self, team: OwnTeam, now: Timestamp) -> Result<(), InputError> {
        if self.team(&team.name).is_some() {
            let cause = format_args!("{} is on the roster already", quoted(&team.name));
            return Err(InputError::new(cause, "change its members, or choose another name"));
        }
        if self.teams.len() >= TEAMS {
            let cause = format_args!("a roster holds at most {TEAMS} teams");
            return Err(InputError::new(cause, "remove those that have left"));
        }
        let seed = new_seed(&team.name, now);
        self.put(team, seed)
    }

    pub(super) fn set_members(
        &mut self,
        name: &str,
        members: Vec<String>,
    ) -> Result<(), InputError> {
        let ClubTeam { name, seed, .. } = self.team_named(name)?.clone();
        self.put(OwnTeam { name, members }, seed)
    }

    pub(super) fn replace_key(&mut self, name: &str, now: Timestamp) -> Result<(), InputError> {
        let ClubTeam { name, members, .. } = self.team_named(name)?.clone();
        let seed = new_seed(&name, now);
        self.put(OwnTeam { name, members }, seed)
    }

    pub(super) fn remove(&mut self, name: &str) -> Result<ClubTeam, InputError> {
        let team = self.team_named(name)?.clone();
        self.teams.remove(&folded(name));
        Ok(team)
    }

    fn put(&mut self, mut team: OwnTeam, seed: String) -> Result<(), InputError> {
        team.tidy()?;
        let (OwnTeam { name, mut members }, mut known) = (team, HashSet::default());
        members.retain(|member| known.insert(member.clone()));
        self.teams.insert(folded(&name), ClubTeam { name, members, seed });
        Ok(())
    }

    /// Whether a name that a team wants is another's, on the roster or in the results of one that has left.
    pub(super) fn is_anothers(&self, wanted: &str, own: &str, practices: &[Arc<Practice>]) -> bool {
        let name = folded(wanted);
        let mut past =
            practices.iter().filter(|it| it.is_in_the_season()).flat_map(|it| &it.setup.teams);
        name != folded(own)
            && (self.team(wanted).is_some()
                || past.any(|team| folded(&team.name) == name)
                || self.boards.values().any(|it| it.entrant(wanted).is_some()))
    }

    /// Renames a team here and in every contest. If the new name is on the roster, the two become one.
    pub(super) fn rename<'a>(
        &mut self,
        [old, new]: [&str; 2],
        practices: impl Iterator<Item = &'a mut Arc<Practice>>,
    ) -> Result<(), InputError> {
        let ClubTeam { members, seed, .. } = self.remove(old)?;
        if self.team(new).is_none() {
            self.put(OwnTeam { name: new.to_owned(), members }, seed)?;
        }
        let (old, new) = (folded(old), self.team_named(new)?.name.clone());
        let has_it = |it: &Practice| it.setup.teams.iter().any(|team| folded(&team.name) == old);
        for practice in practices.filter(|it| it.is_in_the_season() && has_it(it)) {
            let (id, practice) = (practice.id, Arc::make_mut(practice));
            let rename = BTreeMap::from([(old.clone(), new.clone())]);
            (practice.overrule(Changes { rename, ..Changes::default() }))
                .map_err(|error| error.at(format_args!("contest {id}")))?;
        }
        self.boards.values_mut().try_for_each(|board| Board::rename(board, &old, &new))
    }

    /// Changes a practice's settings. A new name is the team's in all contests, unless it is another
    /// team's, which then takes its place in this one alone.
    pub fn change_practice(
        &mut self,
        practice: usize,
        changes: Changes,
        practices: &mut [Arc<Practice>],
        now: Timestamp,
    ) -> Result<(), InputError> {
        let old = practices[practice].clone();
        let mut renames = Vec::new();
        for (name, new) in &changes.rename {
            let name = &old.setup.teams[old.team_named(name)?].name;
            let is_free = !self.is_anothers(new, name, practices);
            renames.extend((is_free && self.team(name).is_some()).then(|| (name, new.clone())));
        }
        let new_names = Vec::from_iter(changes.rename.values().cloned());
        Arc::make_mut(&mut practices[practice]).overrule(changes)?;
        // In this one, the old name may be another team's by now.
        for (name, new) in renames {
            self.rename([name, &new], practices.iter_mut().filter(|it| it.id != old.id))?;
        }
        let changed = Arc::make_mut(&mut practices[practice]);
        self.enrol(Some(&old), changed, now);
        for team in new_names.iter().filter_map(|it| changed.team_named(it).ok()) {
            self.admit(&changed.setup.teams[team], changed, now);
        }
        Ok(())
    }

    /// Adds every team to a plan.
    pub fn call_up(&self, plan: &mut Plan) -> Result<(), InputError> {
        if self.teams.is_empty() {
            return Err(InputError::new("the roster is empty", "name the teams, and they join it"));
        }
        let named = HashSet::from_iter(plan.teams.iter().map(|team| folded(&team.name)));
        let rest = self.teams.iter().filter(|(name, _)| !named.contains(*name));
        plan.teams.extend(rest.map(|(_, team)| OwnTeam::named(&team.name)));
        Ok(())
    }

    /// The teams that are new in one of the club's practices join the roster, or get their members from it.
    pub fn enrol(&mut self, old: Option<&Practice>, new: &mut Practice, now: Timestamp) {
        let known = old.iter().flat_map(|it| &it.setup.teams).map(|team| folded(&team.name));
        let known = HashSet::from_iter(known);
        let is_new = |team: &OwnTeam| !known.contains(&folded(&team.name));
        if !new.is_locked() {
            self.fill_members(new, is_new);
        }
        new.setup.teams.iter().filter(|it| is_new(it)).for_each(|team| self.admit(team, new, now));
    }

    /// They also get the roster's spelling. A person who is in two teams goes with the first.
    pub fn fill_members(&self, practice: &mut Practice, is_wanted: impl Fn(&OwnTeam) -> bool) {
        let teams = &mut practice.setup.teams;
        let mut taken = HashSet::from_iter(teams.iter().flat_map(|team| team.members.clone()));
        for team in teams.iter_mut().filter(|team| is_wanted(team)) {
            let Some(ClubTeam { name, members, .. }) = self.team(&team.name) else { continue };
            team.name.clone_from(name);
            if team.members.is_empty() {
                team.members.extend(members.iter().filter(|&it| taken.insert(it.clone())).cloned());
            }
        }
    }

    /// A team's members stay as they are, unless it has none. A full roster takes nobody.
    fn admit(&mut self, team: &OwnTeam, practice: &Practice, now: Timestamp) {
        let members = practice.people_of(team).to_vec();
        let _ = match self.team(&team.name) {
            Some(known) if known.members.is_empty() => self.set_members(&team.name, members),
            _ => self.add(OwnTeam { name: team.name.clone(), members }, now),
        };
    }
}
