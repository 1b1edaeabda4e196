//! The event feed: JSON objects one after another, in any of the three envelopes.
//!
//! Each event is parsed once, straight into its object, if its type precedes its data.

use std::sync::LazyLock;

use memchr::memmem::Finder;
use serde::Deserialize;
use serde::de::{self, DeserializeOwned, IgnoredAny};

use super::objects::{Collection, ContestInfo, Identified, Objects, State};
use super::scalars::Text;
use crate::base::error::{InputError, json_cause};
use crate::base::json::{Records, Shape};
use crate::base::limits::contest::TEAMS;
use crate::base::text::quoted;

const TYPE_KEY: &str = "\"type\"";
static TYPE_FINDER: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new(TYPE_KEY));

#[derive(Deserialize)]
#[serde(expecting = "an event")]
struct Head {
    #[serde(rename = "type", alias = "endpoint")]
    kind: String,
}

#[derive(Deserialize)]
#[serde(expecting = "an event")]
struct Event<T> {
    /// The object's id, unless there is an `op`: then it is the event's.
    #[serde(default)]
    id: Text,
    op: Option<String>,
    /// Null deletes the object, and a list replaces all of its kind.
    data: Shape<T, Records<T, TEAMS>>,
}

pub fn parse(text: &str) -> Result<Objects, InputError> {
    let mut objects = Objects::default();
    let mut rest = text;
    loop {
        rest = next_event(rest);
        if rest.is_empty() {
            return Ok(objects);
        }
        let error = match apply(&mut objects, rest) {
            Ok(length) => {
                rest = &rest[length..];
                continue;
            }
            Err(error) => error,
        };
        let line = || text[..text.len() - rest.len()].matches('\n').count() + 1;
        let (first, later) = rest.split_once('\n').unwrap_or((rest, ""));
        let (first, later) = (first.trim_end(), later.trim_start());
        let is_cut = first_value::<IgnoredAny>(first).is_err_and(|error| error.is_eof());
        let is_indented = first == "{";
        // A fault far below would be looked for again from each such line.
        const NEAR: usize = 100;
        if is_cut && later.starts_with(first) && error.line() < NEAR {
            // A download that was resumed sends the interrupted event again.
            rest = later;
        } else if is_cut && later.is_empty() || is_indented && error.is_eof() {
            objects.notes.push(super::cut_short(line()));
            return Ok(objects);
        } else {
            return Err(broken(&error, line()));
        }
    }
}

/// Skips what may stand between events. Brackets and commas are there when they were saved as one array.
pub fn next_event(text: &str) -> &str {
    text.trim_start_matches([' ', '\t', '\r', '\n', '\u{feff}', '[', ',', ']'])
}

fn broken(error: &serde_json::Error, line: usize) -> InputError {
    InputError::new(
        format_args!("this event cannot be read: {}", json_cause(error)),
        "export the feed again, or delete the line to go on without the event",
    )
    .at_line(line)
}

/// Applies the event that `text` starts with, and returns its length.
pub fn apply(objects: &mut Objects, text: &str) -> serde_json::Result<usize> {
    let head;
    let kind = match leading_type(text.as_bytes()) {
        Some((kind, _)) => kind,
        None => {
            head = first_value::<Head>(text)?.0;
            head.kind.as_bytes()
        }
    };
    match kind {
        b"contest" | b"contests" => update_contest(&mut objects.contest, text),
        b"state" => {
            let (event, length) = first_value::<Event<State>>(text)?;
            if let Shape::Map(state) = event.data {
                objects.state = state;
            }
            Ok(length)
        }
        b"judgement-types" => update(&mut objects.judgement_types, text),
        b"problems" => update(&mut objects.problems, text),
        b"groups" => update(&mut objects.groups, text),
        b"organizations" => update(&mut objects.organizations, text),
        b"teams" => update(&mut objects.teams, text),
        b"submissions" => update(&mut objects.submissions, text),
        b"judgements" => update(&mut objects.judgements, text),
        _ => Ok(first_value::<IgnoredAny>(text)?.1),
    }
}

fn update_contest(contest: &mut ContestInfo, text: &str) -> serde_json::Result<usize> {
    let (event, length) = first_value::<Event<ContestInfo>>(text)?;
    let versions = match event.data {
        Shape::Map(info) if event.op.as_deref() != Some("delete") => vec![info],
        Shape::List(versions) => versions.records,
        _ => Vec::new(),
    };
    for info in versions {
        if let (Some(old), Some(new)) = (contest.id.filled(), info.id.filled())
            && old != new
        {
            let (old, new) = (quoted(old), quoted(new));
            return Err(de::Error::custom(format_args!(
                "it begins a second contest, {new}, in the feed of {old}"
            )));
        }
        *contest = info;
    }
    Ok(length)
}

fn update<T>(collection: &mut Collection<T>, text: &str) -> serde_json::Result<usize>
where
    T: Identified + DeserializeOwned,
{
    let (event, length) = first_value::<Event<T>>(text)?;
    match (event.data, event.op.as_deref()) {
        (Shape::Null, None) => collection.remove(&event.id),
        (Shape::Null, Some(_)) => return Err(de::Error::custom("its data is null")),
        (Shape::Map(mut object), Some("delete")) => collection.remove(object.id()),
        (Shape::Map(mut object), op) => {
            if op.is_none() && object.id().filled().is_none() {
                *object.id() = event.id;
            }
            collection.put(object).map_err(de::Error::custom)?;
        }
        (Shape::List(all), _) => collection.replace_all(all.records).map_err(de::Error::custom)?,
    }
    Ok(length)
}

/// The JSON value that `text` starts with, and its length.
pub fn first_value<T: DeserializeOwned>(text: &str) -> serde_json::Result<(T, usize)> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter();
    let value = values.next().ok_or_else(|| de::Error::custom("no event"))?;
    Ok((value?, values.byte_offset()))
}

/// The type of the event that `bytes` start with, and what follows it, if no nested object
/// comes first. Inside a string the key's quotes would be escaped, so a match is a key.
fn leading_type(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let members = bytes.strip_prefix(b"{")?;
    let flat = &members[..memchr::memchr2(b'{', b'}', members)?];
    let after_key = &members[TYPE_FINDER.find(flat)? + TYPE_KEY.len()..];
    let value = after_key.trim_ascii_start().strip_prefix(b":")?;
    let value = value.trim_ascii_start().strip_prefix(b"\"")?;
    let (kind, rest) = value.split_at(memchr::memchr2(b'"', b'\\', value)?);
    rest.starts_with(b"\"").then_some((kind, rest))
}

/// Follows a feed's lines as they arrive.
#[derive(Default)]
pub struct FeedWatch {
    has_submissions: bool,
}

impl FeedWatch {
    pub const LONGEST_LINE: usize = crate::base::limits::contest::STREAMED_LINE;

    pub fn is_event(line: &[u8]) -> bool {
        // The glance at the start spares a large document on one line from being parsed.
        let start = &line[..line.len().min(1024)];
        memchr::memmem::find(start, b"\"data\"").is_some()
            && serde_json::from_slice::<Head>(line).is_ok()
    }

    /// Whether a line holds a test case's result and nothing else, as most lines of a large feed do.
    pub fn is_test_case(line: &[u8]) -> bool {
        leading_type(line).is_some_and(|(kind, rest)| {
            kind == b"runs"
                && rest.trim_ascii_end().ends_with(b"}")
                && TYPE_FINDER.find(rest).is_none()
        })
    }

    /// Whether this line says that no more will come.
    pub fn is_last(&mut self, line: &[u8]) -> bool {
        let is = |wanted: &str| match leading_type(line) {
            Some((kind, _)) => kind == wanted.as_bytes(),
            None => serde_json::from_slice::<Head>(line).is_ok_and(|head| head.kind == wanted),
        };
        // Some judges send the final state first, and the contest after it.
        self.has_submissions = self.has_submissions || is("submissions");
        self.has_submissions
            && is("state")
            && matches!(
                serde_json::from_slice::<Event<State>>(line).map(|event| event.data),
                Ok(Shape::Map(state)) if state.end_of_updates.filled().is_some()
            )
    }
}
