//! Bytes to [`Contest`](crate::contest::Contest) and back.

pub mod board;
mod board_cell;
mod clics;
mod codeforces;
mod detect;
mod ejudge;
pub mod export;
mod ghost;
mod ledger;
mod pc2;
mod pcms;
mod reading;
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
pub use source::{Folder, Source, Tree};

use crate::base::{InputError, Message};
use crate::contest::limits;

/// Reads a contest in any known format, told from its content.
pub fn read(source: Source, options: &ReadOptions) -> Result<Reading, InputError> {
    detect::read(source, options)?.finish(options)
}

/// Reads several files as one contest: the parts of a package, the pages of a board, or the sites of
/// a contest. `open` gives each in turn. Errors and notes name their file.
pub fn read_several(
    names: &[String],
    mut open: impl FnMut(usize) -> Result<Source, InputError>,
    options: &ReadOptions,
) -> Result<Reading, InputError> {
    limits::at_most(limits::FILES, names.len(), "files")?;
    let (mut package, mut whole) = (Folder::default(), None::<Reading>);
    let are_parts = Folder::has_parts(names);
    for (index, name) in names.iter().enumerate() {
        let mut add = || {
            let mut reading = match open(index)? {
                Source::File(bytes) if are_parts => {
                    package.add_part(name, bytes);
                    return Ok(());
                }
                source => read(source, options)?,
            };
            reading.notes.iter_mut().for_each(|note| note.text = format!("{name}: {}", note.text));
            match &mut whole {
                Some(whole) => whole.join(reading),
                None => {
                    whole = Some(reading);
                    Ok(())
                }
            }
        };
        add().map_err(|error| error.at(name))?;
    }
    let Some(mut whole) = whole else { return read(Source::Folder(package), options) };
    whole.finish_joined(options);
    Ok(whole)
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
