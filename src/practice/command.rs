//! What happens when `upsolve practice` is run again: which practice it means, and what it changes.
//!
//! Only what differs from the command before is applied, so the same command after a crash keeps
//! all that the coach has changed on the page since.

use std::sync::Arc;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Changes, Codes, Ghosts, OwnTeam, Plan, Practice};
use crate::base::dates::Moment;
use crate::base::names::folded;
use crate::base::{Action, InputError};
use crate::contest::ContestTime;

/// The options of the command that last asked for a practice. This is stored.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Command {
    title: Option<String>,
    freeze: Option<ContestTime>,
    until: Option<Timestamp>,
    #[serde(default)]
    roster: bool,
    reveals_itself: Option<bool>,
    pub(super) teams: Vec<OwnTeam>,
    problems: Option<Codes>,
    pub follows: bool,
    /// Where the judge's feed is, without a password.
    feed: Option<String>,
    /// Whether the settings have been changed by other means.
    pub is_overruled: bool,
}

impl Command {
    pub(super) fn of(plan: &Plan) -> Self {
        let (title, teams, problems) =
            (plan.title.clone(), plan.teams.clone(), plan.problems.clone());
        Self {
            title,
            freeze: plan.freeze,
            until: plan.until.map(|it| it.0),
            roster: plan.roster,
            reveals_itself: plan.reveals_itself,
            teams,
            problems,
            follows: plan.follows,
            feed: plan.feed.clone(),
            is_overruled: false,
        }
    }

    fn team(&self, like: &OwnTeam) -> Option<&OwnTeam> {
        self.teams.iter().find(|team| folded(&team.name) == folded(&like.name))
    }
}

/// How surely a command means a practice of the same ghosts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    InProgress,
    SharesATeam,
    SameTeams,
}

impl Plan {
    fn fit(&self, practice: &Practice, now: Timestamp) -> Option<Fit> {
        let command = practice.command.as_ref()?;
        self.ghosts.as_ref().filter(|ghosts| ghosts.are_those_of(&practice.ghosts))?;
        // The roster may have changed since, so a practice of it is known by that word.
        if self.roster && !command.roster && practice.is_over(now) {
            return None;
        }
        let is_known = |team: &&OwnTeam| {
            command.team(team).is_some() || practice.team_named(&team.name).is_ok()
        };
        let known = self.teams.iter().filter(is_known).count();
        let is_same = known == self.teams.len()
            && (self.teams.is_empty() == command.teams.is_empty() || self.roster);

        let has_same_judge = self.follows
            && command.follows
            && (command.feed.is_none() || command.feed == self.feed);
        match known {
            // With no teams named, only the judge can say that last week's practice is meant.
            0 if practice.is_final(now) && !has_same_judge && !self.roster => None,
            _ if is_same => Some(Fit::SameTeams),
            _ if practice.is_over(now) => None,
            0 => Some(Fit::InProgress),
            _ => Some(Fit::SharesATeam),
        }
    }

    /// The id of the practice that this asks for again, if any.
    pub fn earlier(
        &self,
        practices: &[Arc<Practice>],
        now: Timestamp,
    ) -> Result<Option<u32>, InputError> {
        let fits: Vec<_> =
            practices.iter().filter_map(|it| Some((self.fit(it, now)?, it.id))).collect();
        match fits.iter().max() {
            Some((Fit::InProgress, _)) if fits.len() > 1 => Err(InputError::new(
                "this contest has several practices in progress, and none has these teams",
                "name a team of the one that you mean as well",
            )
            .offer("to make another", Action::MakeAnotherPractice)),
            best => Ok(best.map(|&(_, id)| id)),
        }
    }

    /// Replaces a practice in which nothing has happened, and otherwise takes nothing away. Returns
    /// notes on what the user may not expect.
    pub fn apply_to(
        self,
        practice: &mut Practice,
        now: Timestamp,
    ) -> Result<Vec<String>, InputError> {
        let mut notes = self.packages.clone().map_or_else(Vec::new, |it| practice.set_packages(it));
        let (old, mut new) = (practice.command.clone().unwrap_or_default(), Command::of(&self));
        if new.until != old.until {
            self.check_date(now)?;
        }
        if practice.is_untouched() && !old.is_overruled {
            let plan = Self {
                title: self.title.or(old.title),
                freeze: self.freeze.or(old.freeze),
                until: self.until.or(old.until.map(Moment)),
                reveals_itself: self.reveals_itself.or(old.reveals_itself),
                problems: self.problems.or(old.problems),
                packages: practice.setup.packages.take(),
                ..self
            };
            *practice = Practice { created: practice.created, ..plan.build(practice.id, now)? };
            let note = "nothing had happened in it yet, so these teams replace the earlier ones";
            let drops_a_team = old.teams.iter().any(|team| new.team(team).is_none());
            return Ok(drops_a_team.then(|| note.to_owned()).into_iter().collect());
        }
        if self.follows && practice.window.is_some() {
            let cause = "each team has a clock of its own, and a followed judge has one for all";
            return Err(InputError::new(cause, "follow no judge")
                .offer("to make another practice", Action::MakeAnotherPractice));
        }
        if practice.is_locked() {
            practice.change(Changes {
                title: self.title.filter(|_| new.title != old.title),
                ..Changes::default()
            })?;
            return Ok(vec!["its results are locked, so they stay as they are".to_owned()]);
        }
        let mut teams = practice.setup.teams.clone();
        for team in new.teams.iter().filter(|&team| old.team(team) != Some(team)) {
            match practice.team_named(&team.name) {
                Ok(index) if !team.members.is_empty() => {
                    teams[index].members.clone_from(&team.members)
                }
                Err(_) if old.team(team).is_none() => teams.push(team.clone()),
                _ => {}
            }
        }
        let takes_all = self.takes_all();
        let is_frozen = practice.is_frozen_at(practice.clock_state(now).at);
        let mut freeze = self.freeze.filter(|_| new.freeze != old.freeze);
        if freeze.take_if(|it| is_frozen && *it < practice.setup.freeze).is_some() {
            notes.push(
                "it keeps its freeze, since a shorter one would show frozen results".to_owned(),
            );
        }
        let mut until = self.until.filter(|_| new.until != old.until);
        if until.take_if(|_| practice.window.is_none()).is_some() {
            notes.push("it keeps its one clock for all teams".to_owned());
        }
        practice.change(Changes {
            title: self.title.filter(|_| new.title != old.title),
            freeze,
            until,
            reveals_itself: self
                .reveals_itself
                .filter(|_| new.reveals_itself != old.reveals_itself),
            teams: Some(teams),
            problems: self.problems.filter(|_| new.problems != old.problems),
            ..Changes::default()
        })?;
        if new.follows {
            practice.setup.takes_all = takes_all;
        }
        // A team that was named once is not added anew after the coach has renamed or removed it.
        let unnamed: Vec<_> =
            old.teams.iter().filter(|team| new.team(team).is_none()).cloned().collect();
        new.teams.extend(unnamed);
        practice.command = Some(Command { is_overruled: true, ..new });

        let terms = |ghosts: &Ghosts| (ghosts.contest().length.value, ghosts.contest().rule.value);
        let (length, rule) = terms(&practice.ghosts);
        match self.ghosts {
            Some(ghosts) if terms(&ghosts) != (length, rule) => {
                notes.push(format!("it keeps its length, {length}, and its rule: {rule}"));
            }
            Some(ghosts) if ghosts.pending_runs() < practice.ghosts.pending_runs() => {
                practice.ghosts = Arc::new(ghosts);
            }
            Some(ghosts) if ghosts.contest().teams != practice.ghosts.contest().teams => {
                notes.push(
                    "it keeps the ghosts' final results as they were when it began".to_owned(),
                );
            }
            _ => {}
        }
        Ok(notes)
    }
}
