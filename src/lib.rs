//! Contest scoreboards, runtime ranking and the elevator paradox.
//!
//! The library exists for the `upsolve` binary and its fuzzers; `ARCHITECTURE.md` maps it.

mod base;
mod cli;
mod contest;
mod elevator;
mod fetch;
mod formats;
mod judging;
mod logs;
mod practice;
mod rank;
mod ranking;
mod report;
mod season;
mod service;
mod site;
mod statement;
mod store;
#[cfg(test)]
mod testing;
mod tui;
mod web;

pub use cli::main;

/// What the targets in `fuzz/` call.
#[cfg(feature = "fuzzing")]
pub mod fuzzing {
    pub use crate::base::dates::DateOrder;
    pub use crate::base::text;
    pub use crate::contest::standings::Standings;
    pub use crate::contest::{Contest, ContestTime, audit, timeline};
    pub use crate::elevator::{Stop, parse};
    pub use crate::formats::board::CellOptions;
    pub use crate::formats::{ReadOptions, Source, export, read};
    pub use crate::judging::{Comparison, Set, Sources};
    pub use crate::logs::{DIALECTS, Log, Options, Record, TimeUnit, write};
    pub use crate::rank::answer;
    pub use crate::site::{Site, comparison};
    pub use crate::statement::{read as read_statement, title};
    pub use crate::store::Store;
}
