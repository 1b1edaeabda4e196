//! CLICS, the ICPC's Contest API: event feeds, scoreboards, packages and the legacy XML feed.
//!
//! Each reader only fills an [`objects::Objects`]; references are resolved once all is read.

mod assemble;
mod feed;
mod live;
mod objects;
mod package;
mod scalars;
mod scoreboard;
mod verdicts;
mod write;
mod xml;

pub use feed::FeedWatch;
pub use live::{LiveFeed, LiveUpdate, Resume};
pub use package::{PACKAGE_FILES, RECORD_FILES, read_package};
pub use scalars::reltime;
pub use scoreboard::NO_NAMES;
pub use write::{
    Submission, contest_object, language_object, problem_ids, problem_objects, served_feed, write,
};
pub use xml::XML_ROOT;

use super::Reading;
use crate::base::InputError;
use objects::Objects;
use scoreboard::Scoreboard;

pub fn read_feed(text: &str) -> Result<Reading, InputError> {
    assemble::from_log("CLICS event feed", &feed::parse(text)?)
}

pub fn read_xml_feed(text: &str) -> Result<Reading, InputError> {
    assemble::from_log("CLICS XML event feed", &xml::parse(text)?)
}

pub fn read_scoreboard(text: &str) -> Result<Reading, InputError> {
    Scoreboard::parse(text)?.reading("CLICS scoreboard", Objects::default())
}

/// The error for JSON or YAML that does not hold what CLICS prescribes. The cause has the place.
fn malformed(cause: impl std::fmt::Display) -> InputError {
    InputError::new(cause, "correct it there, or export the file again")
}

fn cut_short(line: usize) -> String {
    format!(
        "the feed is cut short in line {line}, so the results may be incomplete; \
         the events before it were read"
    )
}
