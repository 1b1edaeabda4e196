//! Cuts JSON into items: the values at the top, or the elements of the arrays there.
//!
//! Only one item is in memory. It is parsed one level deep, so nesting costs no stack.

use std::borrow::Cow;
use std::fmt;
use std::io::Read;

use serde::Deserialize;
use serde::de::{Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::Place;
use crate::base::error::{InputError, json_cause};
use crate::base::limits::log::{COLUMNS, LIST_ENTRIES, VALUE_BYTES};
use crate::base::text::quoted;

pub const AS_SENT: &str = "compare it with the reply as the judge sent it";
pub const CHUNK: usize = if cfg!(test) { 1 << 10 } else { 1 << 18 };

pub struct Item<'a> {
    pub place: Place,
    pub text: &'a [u8],
    /// Nothing, for an array.
    pub members: Option<Vec<Member<'a>>>,
}

pub type Member<'a> = (Cow<'a, str>, &'a RawValue);

impl<'a> Item<'a> {
    pub fn get(&self, key: &str) -> Option<&'a RawValue> {
        let mut members = self.members.iter().flatten();
        members.find(|it| it.0 == key).map(|it| it.1)
    }

    pub fn parse<T: Deserialize<'a>>(&self, what: &str) -> Result<T, InputError> {
        // An entry has a few values, each of which takes memory before the entries are counted.
        if self.text.len() > LIST_ENTRIES
            && memchr::memchr_iter(b',', self.text).count() > 4 * LIST_ENTRIES
        {
            let cause = format_args!("{what} has over {LIST_ENTRIES} entries");
            return Err(InputError::new(cause, "split it"));
        }
        serde_json::from_slice(self.text).map_err(|error| {
            let cause = format_args!("this is not {what}: {}", json_cause(&error));
            InputError::new(cause, AS_SENT)
        })
    }

    /// The line on which one of its members' values begins.
    pub fn line_of(&self, value: &RawValue) -> u64 {
        let offset = value.get().as_ptr().addr() - self.text.as_ptr().addr();
        self.place.line + line_breaks(&self.text[..offset])
    }
}

/// What may come next.
#[derive(Clone, Copy, PartialEq)]
enum Next {
    Top,
    FirstElement,
    Element,
    Comma,
}

/// Hands over each item of text that begins on `line`.
pub fn for_each(
    input: &mut dyn Read,
    line: u64,
    take: &mut dyn FnMut(Item) -> Result<(), InputError>,
) -> Result<(), InputError> {
    let mut text = Window { input, buffer: Vec::new(), start: 0, line };
    let (mut next, mut elements) = (Next::Top, 0);
    while let Some(byte) = text.peek()? {
        next = match (next, byte) {
            (Next::Top, b'[') => {
                elements = 0;
                Next::FirstElement
            }
            (Next::FirstElement | Next::Comma, b']') => Next::Top,
            (Next::Comma, b',') => Next::Element,
            (Next::Comma, _) => return Err(malformed("expected `,` or `]`").at_line(text.line)),
            (Next::Top, _) => {
                text.item(None, take)?;
                continue;
            }
            _ => {
                elements += 1;
                text.item(Some(elements), take)?;
                next = Next::Comma;
                continue;
            }
        };
        text.start += 1;
    }
    match next {
        Next::Top => Ok(()),
        _ => Err(cut_short().at_line(text.line)),
    }
}

/// The text that has been read and not yet used.
struct Window<'a> {
    input: &'a mut dyn Read,
    buffer: Vec<u8>,
    start: usize,
    line: u64,
}

impl Window<'_> {
    /// Doubles the window, so that parsing an item again and again stays linear.
    fn grow(&mut self) -> Result<bool, InputError> {
        self.buffer.drain(..self.start);
        self.start = 0;
        let more = self.buffer.len().min(VALUE_BYTES - self.buffer.len().min(VALUE_BYTES));
        let mut input = self.input.take(more.max(CHUNK) as u64);
        let count = input.read_to_end(&mut self.buffer);
        Ok(count.map_err(|error| InputError::unreadable(error).at_line(self.line))? > 0)
    }

    /// The next byte that is not white space.
    fn peek(&mut self) -> Result<Option<u8>, InputError> {
        loop {
            match self.buffer.get(self.start).copied() {
                Some(byte) if byte.is_ascii_whitespace() => {
                    self.line += u64::from(byte == b'\n');
                    self.start += 1;
                }
                Some(byte) => return Ok(Some(byte)),
                None if !self.grow()? => return Ok(None),
                None => {}
            }
        }
    }

    fn item(
        &mut self,
        element: Option<u64>,
        take: &mut dyn FnMut(Item) -> Result<(), InputError>,
    ) -> Result<(), InputError> {
        let mut place = Place { line: self.line, element };
        loop {
            let rest = &self.buffer[self.start..];
            let mut values = serde_json::Deserializer::from_slice(rest).into_iter();
            let error = match values.next() {
                Some(Ok(Shallow(members))) => {
                    let text = &rest[..values.byte_offset()];
                    self.start += text.len();
                    self.line += line_breaks(text);
                    return take(Item { place, text, members });
                }
                Some(Err(error)) => error,
                None => return Err(cut_short().at(place)),
            };
            // The window may end inside a number, which reads as a fault of another kind.
            let last_line = rest.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
            let is_at_end = error.is_eof()
                || error.line() as u64 > line_breaks(rest) && error.column() >= last_line.len();
            if is_at_end && rest.len() >= VALUE_BYTES {
                let remedy = "write the submissions as an array, or one on each line";
                let cause = format_args!("one value is over {} MiB", VALUE_BYTES >> 20);
                return Err(InputError::new(cause, remedy).at(place));
            } else if is_at_end && self.grow()? {
                continue;
            } else if error.is_eof() {
                return Err(cut_short().at(place));
            }
            place.line += error.line().saturating_sub(1) as u64;
            return Err(malformed(&json_cause(&error)).at(place));
        }
    }
}

pub fn is_nested(value: &RawValue) -> bool {
    value.get().starts_with(['{', '['])
}

/// A single value as a table's cell would hold it.
pub fn scalar(value: &RawValue) -> Result<Cow<'_, str>, InputError> {
    let not_text = || {
        let cause = format_args!("{} is not text or a number", quoted(value.get()));
        InputError::new(cause, "write a single value")
    };
    Ok(match value.get() {
        "null" => "".into(),
        _ if is_nested(value) => return Err(not_text()),
        raw if !raw.starts_with('"') => raw.into(),
        raw if !raw.contains('\\') => raw[1..raw.len() - 1].trim().into(),
        raw => {
            let text: String = serde_json::from_str(raw).map_err(|_| not_text())?;
            text.trim().to_owned().into()
        }
    })
}

fn line_breaks(text: &[u8]) -> u64 {
    memchr::memchr_iter(b'\n', text).count() as u64
}

fn malformed(cause: &str) -> InputError {
    let remedy = "write an array of objects, or one object on each line, in UTF-8";
    InputError::new(format_args!("bad JSON: {cause}"), remedy)
}

fn cut_short() -> InputError {
    InputError::new("the JSON ends before it is complete", "check that all of it was saved or sent")
}

struct Shallow<'a>(Option<Vec<Member<'a>>>);

#[derive(Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'de> Deserialize<'de> for Shallow<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Shallow(None))
    }
}

impl<'de> Visitor<'de> for Shallow<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, elements: A) -> Result<Self, A::Error> {
        IgnoredAny.visit_seq(elements).map(|_| self)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self, A::Error> {
        let mut members = Vec::with_capacity(12);
        while let Some((Key(key), value)) = map.next_entry::<_, &RawValue>()? {
            if members.len() < COLUMNS {
                members.push((key, value));
            } else if !value.get().starts_with('{') {
                // Objects under so many keys are a map, which is known by its first ones.
                return Err(A::Error::custom(format_args!("over {COLUMNS} keys")));
            }
        }
        Ok(Self(Some(members)))
    }
}
