//! srk, the Standard Ranklist of algoUX.

use crate::base::Verdict;

mod read;
mod schema;
mod write;

pub use read::read;
pub use write::write;

/// What srk calls a verdict.
fn result_name(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::IdleLimit => "IDLE",
        Verdict::NoOutput => "NOUT",
        Verdict::Waived => "UKE",
        other => other.code(),
    }
}
