//! What a board says of one team and problem, and the runs that this stands for.

use crate::base::{InputError, Verdict};
use crate::contest::{ContestTime, Run, When, limits};

/// One cell of a board: counts of tries, and a time for the last one only.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BoardCell {
    pub solved: Option<ContestTime>,
    /// Charged tries, without the accepted one.
    pub wrong: u32,
    pub pending: u32,
    /// When the last wrong try on an unsolved problem was sent, if the board says so.
    pub last_wrong: Option<ContestTime>,
}

impl BoardCell {
    /// Adds the runs that the cell stands for.
    pub fn add_runs(self, runs: &mut Vec<Run>, team: u32, problem: u16) -> Result<(), InputError> {
        let (wrong, pending) = (self.wrong as usize, self.pending as usize);
        limits::at_most(limits::TRIES, wrong + pending, "tries in one cell")?;
        limits::at_most(limits::RUNS, runs.len() + wrong + pending, "runs")?;
        let mut add = |count, when, verdict| {
            runs.extend(std::iter::repeat_n(Run { team, problem, when, verdict }, count));
        };
        match (self.solved, self.last_wrong) {
            (Some(time), _) => {
                add(wrong, When::Before(time), Verdict::Rejected);
                add(1, When::At(time), Verdict::Accepted);
                return Ok(());
            }
            (None, Some(time)) if wrong > 0 && pending == 0 => {
                add(wrong - 1, When::Before(time), Verdict::Rejected);
                add(1, When::At(time), Verdict::Rejected);
            }
            (None, _) => add(wrong, When::Unknown, Verdict::Rejected),
        }
        add(pending, When::Unknown, Verdict::Pending);
        Ok(())
    }
}
