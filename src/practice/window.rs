//! A practice in which each team starts when it likes, and has a clock of its own.
//!
//! While the window is open, the shared clock is unset, so the public knows nothing. Closing the window
//! puts that clock at the end. In a method that takes a `team`, nothing stands for the public.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Clock, ClockChange, ClockState, PATIENCE, Practice};
use crate::base::InputError;
use crate::base::names::folded;
use crate::contest::ContestTime;
use crate::site::Site;

/// This is stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Window {
    /// A team starts before this, and then has its full time.
    pub until: Timestamp,
    /// By the team's [seed](Practice::key_seed).
    pub(super) clocks: BTreeMap<String, Clock>,
}

impl Window {
    pub(super) fn new(until: Timestamp) -> Self {
        Self { until, clocks: BTreeMap::new() }
    }
}

impl Practice {
    pub fn has_open_window(&self) -> bool {
        self.window.is_some() && self.clock.settings.is_empty()
    }

    /// The clock by which a team's runs are timed.
    pub fn clock_of(&self, team: usize) -> &Clock {
        static UNSET: Clock = Clock { settings: Vec::new() };
        match &self.window {
            Some(window) => window.clocks.get(&self.key_seed(team)).unwrap_or(&UNSET),
            None => &self.clock,
        }
    }

    /// Every clock that times a run.
    pub(super) fn clocks(&self) -> impl Iterator<Item = &Clock> {
        let own = self.window.iter().flat_map(|window| window.clocks.values());
        own.chain(self.window.is_none().then_some(&self.clock))
    }

    /// When a team did it or, for want of a clock, when it was made.
    pub fn date_for(&self, team: usize) -> Timestamp {
        self.clock_of(team).began(Timestamp::MAX).unwrap_or(self.created)
    }

    pub fn clock_state_for(&self, team: Option<usize>, now: Timestamp) -> ClockState {
        match team.filter(|_| self.has_open_window()) {
            Some(team) => self.clock_of(team).state(now, self.length()),
            None => self.clock_state(now),
        }
    }

    pub fn is_over_for(&self, team: Option<usize>, now: Timestamp) -> bool {
        self.is_over(now) || self.clock_state_for(team, now).at >= self.length()
    }

    /// How far each team has got, if this one may see it: it sees itself, and those that went before it.
    pub(super) fn reach_of(&self, team: usize, now: Timestamp) -> Vec<Option<ContestTime>> {
        let began = self.clock_of(team).began(now);
        let reach = |other: usize| {
            let clock = self.clock_of(other);
            (clock.began(now)? <= began?).then(|| clock.state(now, self.length()).at)
        };
        (0..self.setup.teams.len()).map(reach).collect()
    }

    /// A second start changes nothing.
    pub fn start(&mut self, team: usize, site: &Site, now: Timestamp) -> Result<(), InputError> {
        let Some(window) = &self.window else {
            let cause = "in this contest all teams start together";
            return Err(InputError::new(cause, "wait for the coach to start it"));
        };
        if self.clock_of(team).began(now).is_some() {
            return Ok(());
        }
        if now >= window.until || !self.has_open_window() {
            let cause = "the date by which teams had to start has passed";
            return Err(InputError::new(cause, "ask the coach for a later one"));
        }
        let (at, running) = (Some(ContestTime::ZERO), Some(true));
        self.set_own_clock(team, ClockChange { at, running, ..ClockChange::default() }, site, now)
    }

    pub(super) fn set_own_clock(
        &mut self,
        team: usize,
        change: ClockChange,
        site: &Site,
        now: Timestamp,
    ) -> Result<(), InputError> {
        self.check_open()?;
        match change.start {
            Some(_) => self.arrivals.clear(),
            None => self.arrivals.extend(self.new_arrivals(site, now)),
        }
        let (seed, length) = (self.key_seed(team), self.length());
        let window = self.window.as_mut().ok_or_else(|| {
            InputError::new("in this contest all teams share one clock", "leave out \"team\"")
        })?;
        window.clocks.entry(seed).or_default().change(change, now, length)
    }

    /// With its own clock, a team that neither started nor had a run entered took no part.
    pub fn took_part(&self, team: usize) -> bool {
        let name = folded(&self.setup.teams[team].name);
        self.window.is_none()
            || self.clock_of(team).began(Timestamp::MAX).is_some()
            || self
                .runs
                .values()
                .any(|run| self.is_in_time(run) && folded(&run.team.concat()) == name)
    }

    /// Whether nobody is left to spoil it for. A team that is paused holds it up for a day past its time.
    pub(super) fn is_everyone_done(&self, until: Timestamp, now: Timestamp) -> bool {
        let late = now.duration_since(until);
        (0..self.setup.teams.len()).all(|team| {
            let state = self.clock_of(team).state(now, self.length());
            match state {
                _ if state.at >= self.length() => true,
                _ if state.running => false,
                _ if state.has_begun() => (late - PATIENCE).as_secs() > self.length().seconds(),
                _ => now >= until,
            }
        })
    }
}
