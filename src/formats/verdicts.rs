//! What the readers of ranklists share about the verdicts of their runs.

use std::collections::BTreeMap;

use crate::base::Verdict;
use crate::base::text::{counted, listed};
use crate::contest::ContestTime;

/// Reads the verdicts of one file, and counts those that are unknown.
#[derive(Default)]
pub struct VerdictReader {
    /// A file repeats a handful of spellings a million times.
    met: Vec<(Box<str>, Option<Verdict>)>,
    unknown: BTreeMap<String, usize>,
}

impl VerdictReader {
    pub fn known(&mut self, name: &str) -> Option<Verdict> {
        const MOST_REMEMBERED: usize = 16;
        self.met.iter().find(|it| *it.0 == *name).map(|it| it.1).unwrap_or_else(|| {
            let verdict = Verdict::named(name).map(Verdict::in_contest);
            self.met.extend((self.met.len() < MOST_REMEMBERED).then(|| (name.into(), verdict)));
            verdict
        })
    }

    /// An unknown one has no effect on the score.
    pub fn verdict(&mut self, name: &str) -> Verdict {
        self.known(name).unwrap_or_else(|| {
            *self.unknown.entry(name.to_owned()).or_default() += 1;
            Verdict::Pending
        })
    }

    /// For a run that the file says has failed. `detail` may say how.
    pub fn rejection(&mut self, detail: &str) -> Verdict {
        let named = self.known(detail).filter(|it| Verdict::NAMED_REJECTIONS.contains(it));
        named.unwrap_or(Verdict::Rejected)
    }

    /// A note on the unknown ones, if there were any. `treatment` says what became of them.
    pub fn note(&self, treatment: &str) -> Option<String> {
        let names = listed(self.unknown.keys());
        let runs = counted(self.unknown.values().sum(), "run");
        (!self.unknown.is_empty())
            .then(|| format!("unknown verdict ({names}) on {runs}, {treatment}"))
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
