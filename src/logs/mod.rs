//! Reads submission logs, problem tables and problem lists into [`Record`]s.
//!
//! `source` turns bytes into text, `table` and `json` cut it into rows, `columns` finds what each
//! column means, and `rows` makes records. Time is linear. Memory holds one row, the problems
//! seen, and the file's lists.

mod atcoder;
mod codeforces;
mod columns;
mod dialects;
mod domjudge;
mod exported;
mod fields;
mod hydro;
mod json;
mod json_stream;
mod lists;
mod numbers;
mod options;
mod origin;
mod people;
mod record;
mod rows;
mod source;
mod table;
#[cfg(test)]
mod tests;
mod uhunt;
mod uhunt_codes;
pub mod write;

use std::fmt::{self, Display};
use std::io::Read;

pub use codeforces::are_twins;
pub use columns::is_known_header;
pub use dialects::{DIALECTS, Dialect};
pub use numbers::id as key;
pub use options::{MemoryUnit, Options, TimeUnit};
pub use origin::{Judge, MAIN, Origin, source_name};
pub use people::parted;
pub use record::{
    Details, Key, ProblemInfo, ProblemList, Profile, Record, Section, Submission, UserInfo,
};
pub use rows::verdict_named;
pub use uhunt::UHUNT_NOBODY;

use crate::base::{InputError, Message};
use rows::Rows;
use source::Source;

/// Where a record stands in its input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place {
    pub line: u64,
    /// Its position in a JSON array, from 1.
    pub element: Option<u64>,
}

impl Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}", self.line)?;
        self.element.map_or(Ok(()), |element| write!(f, ", element {element}"))
    }
}

/// Takes each record. The reader adds the place to an error.
pub type Sink<'a> = dyn FnMut(Place, Record<'_>) -> Result<(), InputError> + 'a;

/// A file in any of the formats, which its content tells.
pub struct Log<'a>(Source<'a>);

impl<'a> Log<'a> {
    pub fn open(input: impl Read + Send + 'a, options: &Options) -> Result<Self, InputError> {
        Source::open(input, options.encoding).map(Self)
    }

    /// Whether it seems to name problems by uHunt's ids, so that uHunt's problems must come first.
    pub fn needs_uhunt_problems(&self) -> bool {
        self.0.is_json() && uhunt::has_submissions(self.0.head())
    }

    /// Hands over every record, and returns notes on what had to be assumed.
    pub fn read(mut self, options: &Options, sink: &mut Sink) -> Result<Vec<Message>, InputError> {
        let mut rows = Rows::new(options, sink);
        let mut notes = Vec::new();
        if self.0.is_json() {
            notes.extend(json::read(&mut self.0, &mut rows)?);
        } else {
            notes.extend(table::read(&mut self.0, &mut rows)?.note());
        }
        notes.extend(rows.finish()?);
        notes.extend(self.0.note());
        Ok(notes)
    }
}
