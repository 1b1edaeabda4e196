//! Bytes to [`Contest`](crate::contest::Contest) and back.

pub mod board;
mod board_cell;
mod clics;
mod codeforces;
mod detect;
pub mod export;
mod ghost;

mod reading;
mod source;
mod srk;
pub mod standings_json;
mod verdicts;
mod written;
mod xcpcio;

pub use board_cell::BoardCell;
pub use clics::{FeedWatch, LiveFeed, LiveUpdate, Resume};
pub use reading::{Evidence, ReadOptions, Reading, RuleOptions};
pub use source::{Folder, Source, Tree};

use crate::base::error::InputError;

/// Reads a contest in any known format, told from its content.
pub fn read(source: Source, options: &ReadOptions) -> Result<Reading, InputError> {
    detect::read(source, options)?.finish(options)
}
