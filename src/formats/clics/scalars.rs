//! CLICS's scalar values, in each spelling that real systems write.

use std::str::FromStr;

use compact_str::CompactString;
use serde::de::{Deserialize, Deserializer, Error};

use crate::base::json;
use crate::base::text::quoted;
use crate::contest::ContestTime;

/// A string or a number, as text. Ids, labels and names come as both; null is empty.
///
/// A short one is kept in place, which saves a cache miss on each of a feed's many look-ups.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Text(pub CompactString);

impl Text {
    pub fn filled(&self) -> Option<&str> {
        Some(self.0.as_str()).filter(|text| !text.trim().is_empty())
    }

    pub fn timestamp(&self) -> Option<jiff::Timestamp> {
        self.0.parse().ok()
    }
}

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        json::Text::deserialize(deserializer).map(|text| Self(text.as_str().into()))
    }
}

/// Reads a value that may be null or an empty string.
fn optional<'de, D: Deserializer<'de>, T>(
    deserializer: D,
    expected: &str,
    parse: impl Fn(&str) -> Option<T>,
) -> Result<Option<T>, D::Error> {
    let invalid = |text| D::Error::custom(format_args!("{} is not {expected}", quoted(text)));
    let text = json::Text::deserialize(deserializer)?;
    let text = Some(text.as_str().trim()).filter(|text| !text.is_empty());
    text.map(|text| parse(text).ok_or_else(|| invalid(text))).transpose()
}

/// A whole number.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Whole<T>(pub Option<T>);

impl<'de, T: FromStr> Deserialize<'de> for Whole<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        optional(deserializer, "a whole number in range", |text| text.parse().ok()).map(Self)
    }
}

/// A RELTIME.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Clock(pub Option<ContestTime>);

impl<'de> Deserialize<'de> for Clock {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        optional(deserializer, "a time as H:MM:SS", ContestTime::from_clock).map(Self)
    }
}

/// A penalty or a solve's time: whole minutes up to the 2023-06 version, then a RELTIME.
#[derive(Clone, Copy, Debug, Default)]
pub struct Minutes(pub Option<ContestTime>);

impl<'de> Deserialize<'de> for Minutes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        optional(deserializer, "whole minutes or H:MM:SS", |text| text.parse().ok()).map(Self)
    }
}

/// A RELTIME as the schema wants it.
pub fn reltime(time: ContestTime) -> String {
    format!("{time:#.3}")
}

pub fn is_valid_id(id: &str) -> bool {
    let allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"_.-".contains(&byte);
    (1..=36).contains(&id.len())
        && id.bytes().all(allowed)
        && !id.starts_with(['-', '.'])
        && !id.ends_with('.')
}
