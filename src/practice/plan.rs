//! Makes a practice from what the coach asks for, or finds that it is there already.

use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{
    Arrivals, Changes, Clock, ClockChange, Codes, Command, Ghosts, Judge, Lock, OwnTeam, Packages,
    Practice, Revealed, Setup,
};
use crate::base::InputError;
use crate::base::dates::Moment;
use crate::base::limits::log::TITLE_LENGTH;
use crate::contest::{Contest, ContestTime, Learned, Rule, TieBreak, VerdictSet, limits};

/// As on uHunt, where every try before a solve costs 20 minutes.
const VIRTUAL_RULE: Rule =
    Rule { free: VerdictSet::EMPTY, tie_break: TieBreak::None, ..Rule::ICPC };

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Plan {
    pub title: Option<String>,
    pub teams: Vec<OwnTeam>,
    /// Users of the site, each a team of one.
    pub users: Vec<String>,
    pub problems: Option<Codes>,
    /// Without it, the clock is paused at 0:00.
    pub start: Option<Moment>,
    pub duration: Option<ContestTime>,
    pub freeze: Option<ContestTime>,
    /// A finished contest of the site, whose teams are the ghosts.
    pub shadows: Option<u32>,
    pub ghosts: Option<Ghosts>,
    /// Whether a judge is followed. With no teams, every team that submits there joins.
    pub follows: bool,
    /// Where the judge's feed is, without a password.
    pub feed: Option<String>,
    pub packages: Option<Packages>,
    /// Set by `upsolve practice` alone.
    pub command: Option<Wish>,
}

/// What a command wants, if it has made a practice of these ghosts before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Wish {
    Resume,
    New,
}

impl Plan {
    pub fn build(mut self, id: u32, now: Timestamp) -> Result<Practice, InputError> {
        let ghosts = match self.ghosts.take() {
            Some(ghosts) => ghosts,
            None => self.no_ghosts()?,
        };
        limits::check(ghosts.contest())?;
        let setup = Setup {
            title: None,
            freeze: ghosts.usual_freeze(),
            teams: Vec::new(),
            codes: vec![None; ghosts.contest().problems.len()],
            takes_all: self.takes_all(),
            packages: self.packages.take(),
            key_seeds: BTreeMap::new(),
        };
        let teams = self.all_teams();
        if teams.is_empty() && !self.follows {
            return Err(InputError::new("nobody takes part", "name at least one team or user"));
        }
        let command = self.command.map(|_| Command::of(&self));

        let mut practice = Practice {
            id,
            created: Timestamp::from_second(now.as_second()).unwrap_or(now),
            ghosts: Arc::new(ghosts),
            setup,
            clock: Clock::default(),
            revealed: Revealed::default(),
            lock: Lock::Open,
            judge: Judge::default(),
            arrivals: Arrivals::new(),
            command,
            runs: BTreeMap::new(),
            last_run: 0,
        };
        practice.change(Changes {
            title: self.title.map(|title| title.chars().take(TITLE_LENGTH).collect()),
            freeze: self.freeze,
            teams: Some(teams),
            problems: self.problems,
            ..Changes::default()
        })?;
        if self.start.is_some() {
            let (change, length) =
                (ClockChange { start: self.start, ..ClockChange::default() }, practice.length());
            practice.clock.change(change, now, length)?;
        }
        Ok(practice)
    }

    fn no_ghosts(&self) -> Result<Ghosts, InputError> {
        let problems = match &self.problems {
            Some(Codes::InOrder(codes)) if !codes.is_empty() => codes.len(),
            _ => {
                let remedy =
                    "list the codes of some of the site's problems, or give a past contest";
                return Err(InputError::new("the contest has no problems", remedy));
            }
        };
        let mut like = Contest { rule: Learned::stated(VIRTUAL_RULE), ..Contest::default() };
        like.length.value = self.duration.unwrap_or(like.length.value);
        // An hour would be half of a club's usual evening.
        like.freeze_length =
            Some(ContestTime::from_minutes((like.length.value.minutes() / 5).min(60)));
        Ok(Ghosts::empty(problems, like))
    }

    pub(super) fn takes_all(&self) -> bool {
        self.follows && self.teams.is_empty()
    }

    fn all_teams(&self) -> Vec<OwnTeam> {
        let alone = |user: &String| OwnTeam { name: user.clone(), members: vec![user.clone()] };
        self.teams.iter().cloned().chain(self.users.iter().map(alone)).collect()
    }
}
