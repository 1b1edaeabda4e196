//! A contest that is run now against the ghosts of an old one, or against nobody. No I/O.
//!
//! Invariant: the public sees only a [`View`], which is made from a [`ViewKey`]: the runs cut at the
//! clock, with the verdicts after the freeze taken out. Nothing is kept from one view to the next.

mod clock;
mod codes;
mod command;
mod follow;
mod ghosts;
mod lock;
mod names;
mod own_runs;
pub mod picker;
mod plan;
mod programs;
mod reveal;
mod ripen;
mod settings;
mod setup;
mod shadows;
mod submissions;
#[cfg(test)]
mod tests;
mod ticker;
mod twins;
mod view;
mod warnings;
mod window;

use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};

pub use clock::{Clock, ClockChange, ClockState, Setting};
pub use codes::Codes;
pub use command::Command;
pub use follow::Judge;
pub use ghosts::Ghosts;
pub use lock::Lock;
pub use names::own_id;
pub use own_runs::{NewRun, OwnRun, Placed, RunId, Source};
pub use plan::{Plan, Wish};
pub use programs::{Judging, Packages, Program};
pub use reveal::{Reveal, Revealed, Step};
pub use settings::Changes;
pub use setup::{OwnTeam, Setup, Tie};
pub use submissions::Arrivals;
pub use ticker::TickerEntry;
pub use view::{Stage, View, ViewKey};
pub use window::Window;

use crate::base::InputError;
use crate::contest::ContestTime;
use crate::site::Site;

const UNTITLED: &str = "Practice";
/// How long after its end a practice that nobody reveals goes on hiding things outside its own pages.
const PATIENCE: SignedDuration = SignedDuration::from_hours(24);

#[derive(Clone, Debug, PartialEq)]
pub struct Practice {
    /// Counts from 1, and is never given twice.
    pub id: u32,
    pub created: Timestamp,
    pub ghosts: Arc<Ghosts>,
    pub setup: Setup,
    /// As the practice was run. Looking back at a locked one does not change it.
    pub clock: Clock,
    /// Nothing, if all teams share that clock.
    pub window: Option<Window>,
    pub revealed: Revealed,
    pub lock: Lock,
    pub judge: Judge,
    pub arrivals: Arrivals,
    /// Nothing, unless `upsolve practice` made it.
    pub command: Option<Command>,
    /// Those that were entered, followed or judged here. The site's submissions are looked up, not copied.
    pub runs: BTreeMap<RunId, Arc<OwnRun>>,
    pub last_run: RunId,
}

impl Practice {
    pub fn length(&self) -> ContestTime {
        self.ghosts.contest().length.value
    }

    /// Verdicts from this time on are withheld.
    pub fn freeze_at(&self) -> Option<ContestTime> {
        (self.setup.freeze > ContestTime::ZERO).then(|| self.length() - self.setup.freeze)
    }

    pub fn is_frozen_at(&self, time: ContestTime) -> bool {
        self.freeze_at().is_some_and(|freeze_at| time >= freeze_at)
    }

    /// Whether the command that asked for it follows a judge.
    pub fn follows(&self) -> bool {
        self.command.as_ref().is_some_and(|command| command.follows)
    }

    /// What the coach calls it.
    pub fn title(&self) -> &str {
        self.setup.title.as_deref().or(self.ghosts.contest().title.as_deref()).unwrap_or(UNTITLED)
    }

    /// Unless the coach has set one, the title is the old contest's, by which its teams could look it
    /// up, and so could those of another practice.
    pub fn title_for(&self, team: Option<usize>, under_way: &[Arc<Self>], now: Timestamp) -> &str {
        let is_twin =
            |other: &Arc<Self>| other.id != self.id && self.ghosts.are_the_field_of(&other.ghosts);
        let may_tell = self.setup.title.is_some()
            || self.is_over_for(team, now) && !under_way.iter().any(is_twin);
        if may_tell { self.title() } else { UNTITLED }
    }

    /// What the room's clock shows.
    pub fn clock_state(&self, now: Timestamp) -> ClockState {
        match self.lock {
            Lock::Locked { shown: Some(shown), .. } => {
                shown.state_at(now.as_millisecond(), self.length())
            }
            _ => self.clock.state(now, self.length()),
        }
    }

    /// Whether no clock has been set, and there is no run.
    pub fn is_untouched(&self) -> bool {
        self.runs.is_empty() && self.clocks().chain([&self.clock]).all(|it| it.settings.is_empty())
    }

    /// It stays over while the coach looks back.
    pub fn is_over(&self, now: Timestamp) -> bool {
        self.is_locked() || self.clock.state(now, self.length()).at >= self.length()
    }

    /// Whether the coach has nothing left to do in it.
    pub fn is_final(&self, now: Timestamp) -> bool {
        self.is_over(now) && (self.revealed.is_all || self.freeze_at().is_none())
    }

    fn is_long_over(&self, now: Timestamp) -> bool {
        self.clock.end(self.length()).is_some_and(|end| now.duration_since(end) > PATIENCE)
    }

    /// Whether it has results yet to show, and somebody may be waiting for them.
    pub fn is_under_way(&self, now: Timestamp) -> bool {
        !self.is_over(now)
            || self.freeze_at().is_some() && !self.revealed.is_all && !self.is_long_over(now)
    }

    pub fn set_clock(
        &mut self,
        change: ClockChange,
        site: &Site,
        now: Timestamp,
    ) -> Result<(), InputError> {
        if let Some(team) = &change.team {
            return self.set_own_clock(self.team_named(team)?, change, site, now);
        }
        if self.has_open_window() {
            return Err(InputError::new(
                "each team has a clock of its own",
                "give the \"team\" too",
            ));
        }
        // Once all have finished, the shared clock is only for looking back.
        if self.window.is_some() {
            self.lock_results(site);
        }
        let is_restart = change.start.is_some();
        let mut clock = match self.lock {
            Lock::Locked { shown: Some(shown), .. } => Clock { settings: vec![shown] },
            _ => self.clock.clone(),
        };
        clock.change(change, now, self.length())?;
        let is_over = clock.state(now, self.length()).at >= self.length();
        // A board may be final with no reveal, if nothing was frozen.
        if !is_over
            && self.lock == Lock::Open
            && self.results(&self.key_at_the_end(site), now).is_ok()
        {
            self.revealed.is_all = true;
            self.lock_results(site);
        }
        if let Lock::Locked { shown, .. } = &mut self.lock {
            *shown = clock.settings.pop();
            return Ok(());
        }
        match is_restart {
            true => self.arrivals.clear(),
            false => self.arrivals.extend(self.new_arrivals(site, now)),
        }
        (self.clock, self.judge.start) = (clock, None);
        // Otherwise a rehearsal of the reveal would spoil the real one.
        if !is_over {
            (self.revealed, self.lock) = Default::default();
        }
        Ok(())
    }

    /// Carries on from where each clock would be, had the system's not been set from `expected` to `now`.
    pub fn outlast_step(&mut self, expected: Timestamp, site: &Site, now: Timestamp) {
        let (arrivals, length) = (self.new_arrivals(site, expected.max(now)), self.length());
        let own = self.window.iter_mut().flat_map(|window| window.clocks.values_mut());
        for clock in own.chain([&mut self.clock]) {
            let [state, stepped] = [expected, now].map(|wall| clock.state(wall, length));
            let is_ahead = clock.settings.last().is_some_and(|last| last.since > now);
            // A scheduled start is a time of day, and moves with the system's clock.
            if state.at >= ContestTime::ZERO && (state != stepped || is_ahead) {
                self.arrivals.extend(&arrivals);
                clock.set(now, state);
            }
        }
    }
}
