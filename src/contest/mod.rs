//! A contest and what follows from it: standings, solve order, and the audit of its totals.
//!
//! Nothing here knows a file format or does I/O.

pub mod audit;
mod by_minute;
pub mod debrief;
pub mod history;
pub mod inference;
pub mod joining;
pub mod limits;
mod model;
pub mod official;
pub mod placeholders;
pub mod results;
mod rule;
pub mod standings;
mod time;
pub mod timeline;

pub use model::{Adjustment, Contest, Learned, Origin, Printed, Problem, Run, Team, When};
pub use rule::{Rounding, Rule, TieBreak, VerdictSet};
pub use time::{ContestTime, InMillis};
