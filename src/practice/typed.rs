//! Times and verdicts as a request or a stored practice spells them.

use jiff::Timestamp;
use serde::de::{Deserializer, Error};
use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;

use crate::base::text::quoted;
use crate::contest::{ContestTime, Verdict};
use crate::formats::verdict_names::verdict_named;

/// A value that is written as people type it: `"1:30"` or `90`, `"AC"` or `"accepted"`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Typed<T>(pub T);

fn text_of<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    Ok(match Value::deserialize(deserializer)? {
        Value::String(text) => text.trim().to_owned(),
        other => other.to_string(),
    })
}

impl<'de> Deserialize<'de> for Typed<ContestTime> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = text_of(deserializer)?;
        let refusal = |help| Error::custom(format_args!("{} is not a time: {help}", quoted(&text)));
        text.parse().map(Self).map_err(refusal)
    }
}

impl Serialize for Typed<ContestTime> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0.millis() % 1000 {
            0 => serializer.collect_str(&format_args!("{:#}", self.0)),
            fraction => serializer.collect_str(&format_args!("{:#}.{:03}", self.0, fraction.abs())),
        }
    }
}

impl<'de> Deserialize<'de> for Typed<Verdict> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        Verdict::from_code(&text).or_else(|| verdict_named(&text)).map(Self).ok_or_else(|| {
            let codes = Verdict::ALL.map(Verdict::code).join(", ");
            Error::custom(format_args!("{} is not a verdict: write one of {codes}", quoted(&text)))
        })
    }
}

impl Serialize for Typed<Verdict> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.0.code())
    }
}

/// Unix seconds, or a date and time with its offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Moment(pub Timestamp);

impl<'de> Deserialize<'de> for Moment {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = text_of(deserializer)?;
        let seconds =
            text.parse::<u32>().ok().and_then(|it| Timestamp::from_second(it.into()).ok());
        seconds.or_else(|| text.parse().ok()).map(Self).ok_or_else(|| {
            Error::custom(format_args!(
                "{} is not a start: write Unix seconds, or a time with its offset, \
                 such as 2030-05-17T09:00+02:00",
                quoted(&text)
            ))
        })
    }
}

impl Serialize for Moment {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}
