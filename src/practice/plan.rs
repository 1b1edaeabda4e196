//! Makes a practice from what the coach asks for, or finds that it is there already.

use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{
    Arrivals, Changes, Clock, ClockChange, Codes, Command, Ghosts, Judge, Lock, OwnTeam, Packages,
    Practice, Revealed, Setup, Tie, Window,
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
    /// Whether every team of the roster takes part too.
    pub roster: bool,
    /// Users of the site, each a team of one.
    pub users: Vec<String>,
    pub problems: Option<Codes>,
    /// Without it, the clock is paused at 0:00.
    pub start: Option<Moment>,
    /// With it, each team starts when it likes before then.
    pub until: Option<Moment>,
    pub reveals_itself: Option<bool>,
    pub duration: Option<ContestTime>,
    pub freeze: Option<ContestTime>,
    /// A finished contest of the site, whose teams are the ghosts.
    pub shadows: Option<u32>,
    /// A contest of the club's library, which gives the ghosts and the packages.
    pub library: Option<String>,
    pub ghosts: Option<Ghosts>,
    /// Whether a judge is followed. With no teams, every team that submits there joins.
    pub follows: bool,
    /// Where the judge's feed is, without a password.
    pub feed: Option<String>,
    pub packages: Option<Packages>,
    /// Set by `upsolve practice` alone.
    pub command: Option<Wish>,
    /// Whether it comes from one who runs the club.
    #[serde(skip)]
    pub is_clubs: bool,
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
        self.check_window()?;
        let is_a_practice = self.ghosts.is_some() && self.users.is_empty();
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
            reveals_itself: self.reveals_itself.unwrap_or_default(),
            tie: if self.is_clubs && is_a_practice { Tie::Full } else { Tie::None },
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
            window: self.until.map(|Moment(until)| Window::new(until)),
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

    /// For a new practice. The same command may well return to an old one after its date.
    pub fn check_date(&self, now: Timestamp) -> Result<(), InputError> {
        self.until.filter(|it| it.0 <= now).map_or(Ok(()), |Moment(until)| {
            let cause = format_args!(
                "teams would have to start before {}, which has passed",
                until.strftime("%Y-%m-%d %H:%M UTC")
            );
            Err(InputError::new(cause, "give a later date"))
        })
    }

    fn check_window(&self) -> Result<(), InputError> {
        let cause = match self.until {
            Some(_) if self.start.is_some() => "a start is for teams that share one clock",
            Some(_) if self.follows => "a followed judge times all runs by its one clock",
            _ => return Ok(()),
        };
        Err(InputError::new(cause, "leave out that, or the date until which teams may start"))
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
