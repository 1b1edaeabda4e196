//! A practice's title, freeze and teams.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use super::names::{Names, judge_id, own_id};
use super::{Packages, Practice};
use crate::base::limits::practice::{MEMBERS, TEAMS};
use crate::base::names::folded;
use crate::base::text::{listed, quoted};
use crate::base::{InputError, names};
use crate::contest::ContestTime;
use crate::contest::limits::{CELLS, at_most};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setup {
    /// Nothing, unless the coach has set one.
    pub title: Option<String>,
    /// How long before the end the board freezes. Zero is never.
    pub freeze: ContestTime,
    /// Their names differ by more than letter case, and nobody is a member of two.
    pub teams: Vec<OwnTeam>,
    /// For each problem, what the site or the followed judge calls it.
    pub codes: Vec<Option<String>>,
    /// Whether every team that submits on the followed judge joins.
    pub takes_all: bool,
    pub packages: Option<Packages>,
    /// What a team's key is made from, by its folded name, where that is not the name itself. So its
    /// link outlasts a renaming, and does not pass to a team that takes its old name.
    pub key_seeds: BTreeMap<String, String>,
    /// Whether the frozen results are all shown as soon as the time is up.
    pub reveals_itself: bool,
    pub tie: Tie,
}

/// What a practice is to the club. Any coach can make one with any names, so not all are the club's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Tie {
    #[default]
    None,
    /// Its results count in the season. Nobody knows who made it.
    Results,
    /// Its teams also join the roster, and use the roster's keys.
    Full,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "TypedTeam")]
pub struct OwnTeam {
    pub name: String,
    /// The site's users, or the followed judge's teams, whose runs are this team's.
    pub members: Vec<String>,
}

impl OwnTeam {
    pub fn named(name: &str) -> Self {
        Self { name: name.to_owned(), members: Vec::new() }
    }

    /// Checks its names, and trims them.
    pub fn tidy(&mut self) -> Result<(), InputError> {
        self.name = names::name(&self.name).map_err(|error| error.at("a team's name"))?.to_owned();
        if self.members.len() > MEMBERS {
            return Err(InputError::new(
                format_args!("more than {MEMBERS} members in a team"),
                "name fewer",
            ));
        }
        for member in &mut self.members {
            *member = names::name(member).map_err(|error| error.at("a member's name"))?.to_owned();
        }
        Ok(())
    }
}

#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields, expecting = "a team is a name, or {\"name\", \"members\"}")]
enum TypedTeam {
    Name(String),
    Whole {
        name: String,
        #[serde(default)]
        members: Vec<String>,
    },
}

impl From<TypedTeam> for OwnTeam {
    fn from(team: TypedTeam) -> Self {
        match team {
            TypedTeam::Name(name) => Self { name, members: Vec::new() },
            TypedTeam::Whole { name, members } => Self { name, members },
        }
    }
}

impl Practice {
    /// `teams`, if given, has the new names already.
    pub(super) fn rename(
        &mut self,
        names: &BTreeMap<String, String>,
        teams: Option<Vec<OwnTeam>>,
    ) -> Result<(), InputError> {
        let new_names = names.iter().map(|(old, new)| Ok((self.team_named(old)?, new)));
        let new_names: BTreeMap<_, _> = new_names.collect::<Result<_, InputError>>()?;
        let mut teams = teams.unwrap_or_else(|| {
            let mut teams = self.setup.teams.clone();
            new_names.iter().for_each(|(&team, &new)| teams[team].name.clone_from(new));
            teams
        });
        let (matching, mut runs) = (Names::new(self), self.runs.clone());
        let mut judges_teams = BTreeSet::new();
        for run in runs.values_mut().filter(|_| !new_names.is_empty()) {
            match matching.team(run).and_then(|team| new_names.get(&team)) {
                Some(&new) if run.feed_id.is_none() => Arc::make_mut(run).team = vec![new.clone()],
                Some(&new) => judges_teams.extend(judge_id(run).map(|id| (folded(new), id))),
                None => {}
            }
        }
        // The judge goes on using the old name.
        for (name, id) in judges_teams {
            let team = teams.iter_mut().find(|team| folded(&team.name) == name);
            team.filter(|team| !team.members.contains(&id))
                .into_iter()
                .for_each(|team| team.members.push(id.clone()));
        }
        self.runs = runs;
        // One name gives one seed, before and after: the old name's passes to the new, and is replaced.
        let seeds = Vec::from_iter(new_names.iter().map(|(&team, new)| {
            (folded(&self.setup.teams[team].name), folded(new), self.key_seed(team))
        }));
        for (old, new, seed) in seeds.iter().filter(|it| it.0 != it.1) {
            self.setup
                .key_seeds
                .insert(old.clone(), format!("{seed}\n{new}\n{}", self.setup.key_seeds.len()));
        }
        self.setup.key_seeds.extend(seeds.into_iter().map(|(_, new, seed)| (new, seed)));
        let moved = self.setup.teams.iter().enumerate().map(|(index, old)| {
            let name = folded(new_names.get(&index).map_or(&old.name, |new| new));
            teams.iter().position(|team| folded(&team.name) == name)
        });
        self.revealed.move_own_teams(self.ghosts.contest().teams.len(), moved);
        self.set_teams(teams)
    }

    pub(super) fn set_teams(&mut self, mut teams: Vec<OwnTeam>) -> Result<(), InputError> {
        let contest = self.ghosts.contest();
        let cells = (contest.teams.len() + teams.len()) * contest.problems.len();
        at_most(CELLS, cells, "cells (teams times problems)")?;
        if teams.len() > TEAMS {
            return Err(InputError::new(
                format_args!("more than {TEAMS} teams of our own"),
                "name fewer",
            ));
        }
        let (mut names, mut members) = (HashSet::default(), HashSet::default());
        for team in &mut teams {
            team.tidy()?;
            if !names.insert(folded(&team.name)) {
                let cause = format_args!("two teams are called {}", quoted(&team.name));
                return Err(InputError::new(cause, "give each team a name of its own"));
            }
            for member in &team.members {
                if !members.insert(member.clone()) {
                    let cause = format_args!("{} is named as a member twice", quoted(member));
                    return Err(InputError::new(cause, "put each member in one team"));
                }
            }
        }
        let mut entered = self.runs.values().filter(|run| run.feed_id.is_none());
        if let Some(run) = entered.find(|run| !names.contains(&folded(&run.team.concat()))) {
            return Err(InputError::new(
                format_args!("{} has runs, which would be lost", quoted(&run.team.concat())),
                "keep the team, or undo the runs that you entered for it",
            ));
        }
        self.setup.teams = teams;
        Ok(())
    }

    /// Whether its teams have problems to read on their own pages, or clocks to start.
    pub fn needs_links(&self) -> bool {
        self.setup.packages.is_some() || self.window.is_some()
    }

    pub fn is_in_the_season(&self) -> bool {
        self.setup.tie > Tie::None
    }

    /// For a practice that was stored before there was a club.
    pub fn tie_before_the_club(&self) -> Tie {
        let is_virtual = self.ghosts.contest().teams.is_empty()
            || self.setup.teams.iter().all(|team| team.members == [team.name.clone()]);
        match self.command {
            Some(_) => Tie::Full,
            None if is_virtual => Tie::None,
            None => Tie::Results,
        }
    }

    pub fn key_seed(&self, team: usize) -> String {
        let name = folded(&self.setup.teams[team].name);
        self.setup.key_seeds.get(&name).cloned().unwrap_or(name)
    }

    pub fn team_with_seed(&self, seed: &str) -> Result<usize, InputError> {
        let team = (0..self.setup.teams.len()).find(|&team| self.key_seed(team) == seed);
        team.ok_or_else(|| InputError::new("your team has been removed", "ask the coach"))
    }

    pub fn team_named(&self, name: &str) -> Result<usize, InputError> {
        let names = || self.setup.teams.iter().map(|team| &team.name);
        let wanted = folded(name);
        let by_id = || (0..names().len()).find(|&team| own_id(team) == wanted);
        names().position(|it| folded(it) == wanted).or_else(by_id).ok_or_else(|| {
            InputError::new(
                format_args!("none of our teams is called {}", quoted(name)),
                match names().len() {
                    0 => "add the team first".to_owned(),
                    _ => format!("ours are {}; ghosts take no runs", listed(names())),
                },
            )
        })
    }
}
