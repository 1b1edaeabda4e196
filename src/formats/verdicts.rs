//! What the readers of ranklists share about the verdicts of their runs.

use std::collections::BTreeMap;

use crate::base::Verdict;
use crate::base::text::{counted, listed};
use crate::contest::ContestTime;

/// The verdicts that a reader did not know, to be reported.
#[derive(Default)]
pub struct UnknownVerdicts(BTreeMap<String, usize>);

impl UnknownVerdicts {
    /// The verdict with this name. An unknown one is counted, and has no effect on the score.
    pub fn verdict(&mut self, name: &str) -> Verdict {
        let verdict = Verdict::named(name).unwrap_or_else(|| {
            *self.0.entry(name.to_owned()).or_default() += 1;
            Verdict::Pending
        });
        verdict.in_contest()
    }

    /// A note on them, if there were any. `treatment` says what became of them.
    pub fn note(&self, treatment: &str) -> Option<String> {
        let names = listed(self.0.keys());
        let runs = counted(self.0.values().sum(), "run");
        (!self.0.is_empty()).then(|| format!("unknown verdict ({names}) on {runs}, {treatment}"))
    }
}

/// Files rebuilt from a board put failed tries at the very end, which is not overtime.
pub fn time_inside(time: ContestTime, verdict: Verdict, length: ContestTime) -> ContestTime {
    if time == length && verdict != Verdict::Accepted {
        time - ContestTime::from_millis(1)
    } else {
        time
    }
}
