//! Keeps a finished practice's results as they were shown.
//!
//! The lock holds a copy of the runs that counted, and a clock of its own for looking back. The site
//! and a followed judge go on underneath it, so reopening brings in their rejudges.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::own_runs::placed;
use super::{ClockChange, ClockState, Placed, Practice, Setting, Source};
use crate::base::{InputError, Verdict};
use crate::contest::ContestTime;
use crate::site::Site;

/// This is stored.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Lock {
    #[default]
    Open,
    Locked {
        runs: Vec<LockedRun>,
        /// Nothing, until the clock is set again.
        shown: Option<Setting>,
    },
    /// The board is final, and yet going back takes the practice up again.
    Reopened,
}

/// Team, problem, time, verdict and source.
type LockedRun = (usize, usize, ContestTime, Verdict, Source);

impl Practice {
    pub fn is_locked(&self) -> bool {
        matches!(self.lock, Lock::Locked { .. })
    }

    pub fn check_open(&self) -> Result<(), InputError> {
        match self.is_locked() {
            true => Err(InputError::new(
                "the practice is finished, and its results are locked",
                "to change them, reopen it on the coach's page",
            )),
            false => Ok(()),
        }
    }

    pub fn lock_results(&mut self, site: &Site) {
        if !self.is_locked() {
            let copy = |Placed { run, source }: Placed| {
                let time = run.when.latest().unwrap_or_default();
                (run.team as usize, run.problem.into(), time, run.verdict, source)
            };
            let runs = self.own_runs(site).into_iter().map(copy).collect();
            self.lock = Lock::Locked { runs, shown: None };
        }
    }

    pub(super) fn locked_runs(&self) -> Option<Vec<Placed>> {
        let Lock::Locked { runs, .. } = &self.lock else { return None };
        let run = |&(team, problem, time, verdict, source): &LockedRun| {
            placed(team, problem, time, verdict, source)
        };
        Some(runs.iter().map(run).collect())
    }

    /// The practice goes on from the time that its clock shows.
    pub fn reopen(&mut self, site: &Site, now: Timestamp) -> Result<(), InputError> {
        if !self.is_locked() {
            return Ok(());
        }
        let ClockState { at, running, speed } = self.clock_state(now);
        self.lock = Lock::Reopened;
        if at >= self.length() || self.window.is_some() {
            return Ok(());
        }
        let at = Some(at.max(ContestTime::ZERO));
        self.set_clock(
            ClockChange { at, running: Some(running), speed: Some(speed), ..Default::default() },
            site,
            now,
        )
    }
}
