//! The names that ranklists give to verdicts.

use std::collections::BTreeMap;

use crate::base::text::{counted, listed};
use crate::contest::{ContestTime, Verdict};

/// The verdict with this name, in any letter case. `RE` is a run-time error, unlike in CLICS.
pub fn verdict_named(name: &str) -> Option<Verdict> {
    in_capitals(name).or_else(|| in_capitals(&name.trim().to_uppercase().replace(' ', "_")))
}

fn in_capitals(name: &str) -> Option<Verdict> {
    Some(match name {
        "OK" | "AC" | "FB" | "ACCEPTED" | "CORRECT" => Verdict::Accepted,
        "WA" | "WRONG_ANSWER" => Verdict::WrongAnswer,
        "TL" | "TLE" | "TIME_LIMIT_EXCEEDED" => Verdict::TimeLimit,
        "ML" | "MLE" | "MEMORY_LIMIT_EXCEEDED" => Verdict::MemoryLimit,
        "OL" | "OLE" | "OUTPUT_LIMIT_EXCEEDED" => Verdict::OutputLimit,
        "IL" | "ILE" | "IDLE" | "IDLENESS_LIMIT_EXCEEDED" => Verdict::IdleLimit,
        "RT" | "RE" | "RTE" | "RUNTIME_ERROR" => Verdict::RuntimeError,
        "PE" | "PRESENTATION_ERROR" => Verdict::PresentationError,
        "NO" | "NOUT" | "NO_OUTPUT" => Verdict::NoOutput,
        "CE" | "COMPILATION_ERROR" => Verdict::CompileError,
        "RJ" | "REJECTED" | "INCORRECT" | "HACKED" | "CHALLENGED" | "SV" | "SECURITY_VIOLATED" => {
            Verdict::Rejected
        }
        "?" | "??" | "FZ" | "FROZEN" | "PD" | "PENDING" | "WAITING" | "COMPILING" | "JUDGING"
        | "TESTING" | "SUBMITTED" => Verdict::Pending,
        "SE" | "SYSTEM_ERROR" | "CONFIGURATION_ERROR" | "CANCELED" | "SKIPPED" => Verdict::Waived,
        _ => return None,
    })
}

/// The verdicts that a reader did not know, to be reported.
#[derive(Default)]
pub struct UnknownVerdicts(BTreeMap<String, usize>);

impl UnknownVerdicts {
    /// The verdict with this name. An unknown one is counted, and has no effect on the score.
    pub fn verdict(&mut self, name: &str) -> Verdict {
        verdict_named(name).unwrap_or_else(|| {
            *self.0.entry(name.to_owned()).or_default() += 1;
            Verdict::Pending
        })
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
