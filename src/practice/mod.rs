//! A contest that is run now against the ghosts of an old one, or against nobody. No I/O.
//!
//! Invariant: the public sees only a [`View`], which is made from a [`ViewKey`]: the runs cut at the
//! clock, with the verdicts after the freeze taken out. Nothing is kept from one view to the next.

mod clock;
mod command;
mod follow;
mod ghosts;
mod names;
mod own_runs;
pub mod picker;
mod plan;
mod reveal;
mod setup;
mod stored;
mod submissions;
#[cfg(test)]
mod tests;
mod ticker;
mod view;
mod warnings;

use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::Timestamp;

pub use clock::{Clock, ClockChange, ClockState, Setting};
pub use command::Command;
pub use ghosts::Ghosts;
pub use own_runs::{NewRun, OwnRun, Placed, RunId, Source};
pub use plan::{Plan, Wish};
pub use reveal::{Reveal, Revealed, Step};
pub use setup::{Changes, Codes, OwnTeam, Setup};
pub use ticker::TickerEntry;
pub use view::{Stage, View, ViewKey};

use crate::base::InputError;
use crate::contest::ContestTime;

#[derive(Clone, Debug, PartialEq)]
pub struct Practice {
    /// Counts from 1, and is never given twice.
    pub id: u32,
    pub created: Timestamp,
    pub ghosts: Arc<Ghosts>,
    pub setup: Setup,
    pub clock: Clock,
    pub revealed: Revealed,
    /// Nothing, unless `upsolve practice` made it.
    pub command: Option<Command>,
    /// Those that were entered or followed. The site's submissions are looked up, not copied.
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

    pub fn clock_state(&self, now: Timestamp) -> ClockState {
        self.clock.state(now, self.length())
    }

    pub fn is_over(&self, now: Timestamp) -> bool {
        self.clock_state(now).at >= self.length()
    }

    pub fn set_clock(&mut self, change: ClockChange, now: Timestamp) -> Result<(), InputError> {
        self.clock.change(change, now, self.length())?;
        // Otherwise a rehearsal of the reveal would spoil the real one.
        if !self.is_over(now) {
            self.revealed = Revealed::default();
        }
        Ok(())
    }
}
