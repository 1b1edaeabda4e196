//! An event feed that is still being written: bytes in, changed runs out.
//!
//! Invariant: the updates given out, folded together, are the runs of the feed read so far. While
//! a feed is being read again they are held back, so that no run returns to an earlier state.
//! The start is held back during any history, since only the last one in it holds.
//!
//! An event costs its own length, and a look at each run that depends on what it changed.

mod lines;
mod runs;

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use super::feed::{self, FeedWatch};
use super::scalars::Text;
use crate::base::Verdict;
use crate::contest::ContestTime;
use lines::{Line, Lines};
use runs::{Progress, Runs};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LiveUpdate {
    /// The judge's contest now has this start, or none: it is unset, or its countdown is paused.
    Start(Option<jiff::Timestamp>),
    /// A submission as it now stands: new, judged or rejudged.
    Run {
        id: String,
        /// Those that it has of display name, name, label and id, in this order.
        team: Vec<String>,
        /// Those that it has of label, name and id, in this order.
        problem: Vec<String>,
        /// On the judge's clock, so it may be negative or past the end.
        #[serde(rename = "ms", with = "crate::contest::InMillis")]
        time: ContestTime,
        verdict: Verdict,
    },
    /// The submission was deleted, or its team is hidden. It need not have come as a `Run`,
    /// since the receiver may know it from an earlier reading.
    Removed { id: String },
}

/// The query parameter that asks a judge for the events after the last one read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Resume {
    pub parameter: &'static str,
    pub value: String,
}

#[derive(Deserialize)]
#[serde(expecting = "an event")]
struct Envelope {
    #[serde(rename = "data")]
    _data: IgnoredAny,
    #[serde(default)]
    token: Text,
    #[serde(default)]
    id: Text,
    op: Option<IgnoredAny>,
}

impl Envelope {
    fn resume(self) -> Option<Resume> {
        // Without an `op`, the id is an object's and marks no place.
        let (parameter, mark) = match self.token.filled() {
            Some(_) => ("since_token", self.token),
            // PC² has a name of its own for it, and would send everything again.
            None if self.id.0.starts_with("pc2-") => ("id", self.op.map(|_| self.id)?),
            None => ("since_id", self.op.map(|_| self.id)?),
        };
        mark.filled().is_some().then_some(Resume { parameter, value: mark.0.into() })
    }
}

#[derive(Default)]
pub struct LiveFeed {
    lines: Lines,
    runs: Runs,
    resume: Option<Resume>,
    /// The line with which the feed begins. When it comes again, so does all the rest.
    first_line: Option<String>,
    /// Lines of events since the feed last began.
    read: usize,
    /// Updates are held back until `read` is this much again.
    read_before: usize,
    progress: Progress,
    has_skipped: bool,
    notes: Vec<String>,
}

impl LiveFeed {
    /// Takes the next bytes, cut anywhere.
    pub fn push(&mut self, bytes: &[u8]) {
        for line in self.lines.push(bytes) {
            self.read_line(line);
        }
    }

    /// The bytes that follow go on from [`Self::resume`], or from somewhere before it.
    pub fn reconnect(&mut self) {
        self.lines = Lines::default();
        self.progress = Progress::History;
    }

    /// The bytes that follow are a whole feed, which replaces all that was read.
    pub fn restart(&mut self) {
        self.reconnect();
        self.rewind();
        self.runs.forget_objects();
        (self.resume, self.first_line) = (None, None);
    }

    /// Reads the last line, if it lacks nothing but its line break.
    pub fn read_unended_line(&mut self) {
        let is_whole = |text: &str| feed::first_value::<IgnoredAny>(feed::next_event(text)).is_ok();
        if let Some(line) = self.lines.take_unended(is_whole) {
            self.read_line(line);
        }
    }

    /// The source has no more for now, so a feed that came back shorter is taken as it is.
    pub fn settle(&mut self) {
        self.read_unended_line();
        if self.read > 0 && feed::next_event(self.lines.unended()).is_empty() {
            self.read_before = 0;
            self.progress = Progress::Quiet;
        }
    }

    /// What has changed since the last call.
    pub fn take_updates(&mut self) -> Vec<LiveUpdate> {
        if self.read < self.read_before {
            Vec::new()
        } else {
            self.runs.updates(self.progress, &mut self.notes)
        }
    }

    /// What the user should know of the lines since the last call. A note may come again.
    pub fn take_notes(&mut self) -> Vec<String> {
        std::mem::take(&mut self.notes)
    }

    pub fn resume(&self) -> Option<&Resume> {
        self.resume.as_ref()
    }

    pub fn has_events(&self) -> bool {
        self.read > 0
    }

    /// Whether something came that neither is an event nor can become one.
    pub fn has_other_content(&self) -> bool {
        self.has_skipped || feed::next_event(self.lines.unended()).starts_with(|c| c != '{')
    }

    /// Whether several runs have come, but not one judgement.
    pub fn lacks_judgements(&self) -> bool {
        self.runs.lacks_judgements()
    }

    fn rewind(&mut self) {
        self.read_before = self.read_before.max(self.read);
        self.read = 0;
        self.progress = Progress::History;
    }

    fn read_line(&mut self, Line { number, text }: Line) {
        /// More would only bury the first.
        const MOST_NOTES: usize = 10;
        let too_long = || format!("it is longer than {} MiB", FeedWatch::LONGEST_LINE >> 20);
        let events = |text: String| {
            self.read_events(&text).map_err(|error| crate::base::error::json_cause(&error))
        };
        if let Err(cause) = text.ok_or_else(too_long).and_then(events) {
            self.has_skipped = true;
            if self.notes.len() < MOST_NOTES {
                self.notes.push(format!("skipped line {number}, which cannot be read: {cause}"));
            }
        }
    }

    fn read_events(&mut self, line: &str) -> serde_json::Result<()> {
        let line = feed::next_event(line).trim_end();
        if line.is_empty() || FeedWatch::is_test_case(line.as_bytes()) {
            return Ok(());
        }
        let mut rest = line;
        while !rest.is_empty() {
            let (envelope, length) = feed::first_value::<Envelope>(rest)?;
            self.runs.apply(rest)?;
            self.resume = envelope.resume().or(self.resume.take());
            rest = feed::next_event(&rest[length..]);
        }
        if self.first_line.get_or_insert_with(|| line.to_owned()) == line {
            self.rewind();
        }
        self.read += 1;
        self.progress = self.progress.min(Progress::Live);
        Ok(())
    }
}

#[cfg(test)]
mod tests;
