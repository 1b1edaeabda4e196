//! Bytes to [`Contest`](crate::contest::Contest) and back.

pub mod board;
mod board_cell;
pub mod clics;
mod codeforces;
mod detect;
mod disqualification;
mod ejudge;
pub mod export;
mod ghost;
mod ledger;
pub mod native;
mod pc2;
mod pcms;
mod reading;
mod several;
mod source;
mod spotboard;
mod srk;
pub mod standings_json;
mod verdicts;
mod written;
mod xcpcio;
mod xml;
mod yandex;

pub use board_cell::BoardCell;
pub use clics::{FeedWatch, LiveFeed, LiveUpdate, Resume};
pub use reading::{Evidence, ReadOptions, Reading, RuleOptions};
pub use several::read_several;
pub use source::{Folder, Source, Tree};

use crate::base::{InputError, Message};

/// Reads a contest in any known format, told from its content.
pub fn read(source: Source, options: &ReadOptions) -> Result<Reading, InputError> {
    let reading = detect::read(&source, options)?;
    drop(source);
    reading.finish(options)
}

/// Gives a frozen contest the verdicts of its final board. Returns notes on that board and on what it settled.
pub fn add_results(
    frozen: &mut Reading,
    results: Source,
    options: &ReadOptions,
) -> Result<Vec<Message>, InputError> {
    // A log has no tables, so there the option can only mean the other file.
    let table = options.table.filter(|_| frozen.evidence == Evidence::Log);
    let mut results = read(results, &ReadOptions { table, ..options.clone() })?;
    // The names are the other file's.
    results.notes.retain(|note| note.text != clics::NO_NAMES);
    Ok([results.notes, frozen.complete(&results.contest, options)?].concat())
}
