//! The judge site's state and what is computed from it. It knows nothing of SQLite or HTTP.

pub mod advice;
pub mod comparison;
pub mod demo;
pub mod logs;
mod record;
pub mod site;

pub use record::{ProblemInfo, ProblemList, Record, Section, Submission, UserNames, Verdict};

/// The name that uHunt gives a user whom it does not know.
pub const UHUNT_NOBODY: &str = "--- ? ---";
