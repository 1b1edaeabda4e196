//! JSON values in their loose spellings.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, de};

use crate::base::InputError;
use crate::base::limits::contest as limits;

/// Parses a whole file. `format` is what the file should be, as in "an srk ranklist".
pub fn parse<'a, T: Deserialize<'a>>(text: &'a str, format: &str) -> Result<T, InputError> {
    check_size(text)?;
    serde_json::from_str(text).map_err(|error| {
        let refusal = if error.is_eof() {
            InputError::new("the file is cut short", "download or export it again")
        } else {
            InputError::new(
                crate::base::error::json_cause(&error),
                format_args!("this is not valid in {format}; correct it, or export the file again"),
            )
        };
        refusal.at(format_args!("line {}, column {}", error.line(), error.column()))
    })
}

/// Refuses a document of too many objects or entries, before any of them takes memory.
pub fn check_size(text: &str) -> Result<(), InputError> {
    let count = |byte| memchr::memchr_iter(byte, text.as_bytes()).count();
    limits::at_most(limits::OBJECTS, count(b'{'), "objects in one JSON document")?;
    // An object's member has a colon for its comma, so the other commas are those of lists.
    let entries = count(b',').saturating_sub(count(b':'));
    limits::at_most(limits::OBJECTS, entries, "entries in the lists of one JSON document")
}

pub fn too_long(most: usize) -> String {
    format!("the list is past its limit of {most} entries")
}

/// Reads a list that may be as long as that of the teams, and stops past that.
pub fn list<'de, D: Deserializer<'de>, T: Deserialize<'de>>(list: D) -> Result<Vec<T>, D::Error> {
    Records::<T, { limits::TEAMS }>::deserialize(list).map(|it| it.records)
}

/// A name or an id: a string, a number, null, or a set of translations.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Text<'a>(Cow<'a, str>);

impl Text<'_> {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn into_string(self) -> String {
        self.0.into_owned()
    }

    /// The text, unless it is blank.
    pub fn filled(&self) -> Option<String> {
        let text = self.0.trim();
        (!text.is_empty()).then(|| text.to_owned())
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Text<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(TextVisitor).map(Text)
    }
}

struct TextVisitor;

impl<'de> Visitor<'de> for TextVisitor {
    type Value = Cow<'de, str>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("text or a number")
    }

    fn visit_borrowed_str<E>(self, text: &'de str) -> Result<Self::Value, E> {
        Ok(text.into())
    }

    fn visit_str<E>(self, text: &str) -> Result<Self::Value, E> {
        Ok(text.to_owned().into())
    }

    fn visit_u64<E>(self, number: u64) -> Result<Self::Value, E> {
        Ok(number.to_string().into())
    }

    fn visit_i64<E>(self, number: i64) -> Result<Self::Value, E> {
        Ok(number.to_string().into())
    }

    fn visit_f64<E>(self, number: f64) -> Result<Self::Value, E> {
        Ok(number.to_string().into())
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok("".into())
    }

    /// srk has its languages beside `fallback`; XCPCIO has them under `texts`.
    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
        let set = serde_json::Value::deserialize(MapAccessDeserializer::new(map))?;
        let languages = set.get("texts").unwrap_or(&set);
        let preferred = set["fallback_lang"].as_str().unwrap_or("en");
        let any = languages.as_object().into_iter().flat_map(|it| it.values());
        let mut texts = [&set["fallback"], &languages[preferred]]
            .into_iter()
            .chain(any)
            .filter_map(|text| text.as_str());
        let text = texts.find(|text| !text.is_empty());
        Ok(text.unwrap_or_default().to_owned().into())
    }
}

/// What a user has written for a time or a date, be it a string or a number.
pub fn typed<'de, D: Deserializer<'de>>(value: D) -> Result<String, D::Error> {
    Ok(match serde_json::Value::deserialize(value)? {
        serde_json::Value::String(text) => text.trim().to_owned(),
        other => other.to_string(),
    })
}

/// A boolean that may be written as 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Flag(pub bool);

impl<'de> Deserialize<'de> for Flag {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = serde_json::Value::deserialize(deserializer)?;
        let flag = value.as_bool().or(value.as_u64().map(|it| it != 0));
        flag.map(Self).ok_or_else(|| de::Error::custom("expected true or false"))
    }
}

/// A value that its shape tells apart. Unlike an untagged enum, this needs no copy of the value and
/// keeps the place of an error.
pub enum Shape<M, L> {
    Null,
    Map(M),
    List(L),
}

impl<'de, M: Deserialize<'de>, L: Deserialize<'de>> Deserialize<'de> for Shape<M, L> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ShapeVisitor(PhantomData))
    }
}

struct ShapeVisitor<M, L>(PhantomData<(M, L)>);

impl<'de, M: Deserialize<'de>, L: Deserialize<'de>> Visitor<'de> for ShapeVisitor<M, L> {
    type Value = Shape<M, L>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object, an array or null")
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(Shape::Null)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
        M::deserialize(MapAccessDeserializer::new(map)).map(Shape::Map)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Self::Value, A::Error> {
        L::deserialize(SeqAccessDeserializer::new(list)).map(Shape::List)
    }
}

/// An array of records, or a map of them by id, in the file's order. It holds `MOST` at most.
pub struct Records<T, const MOST: usize> {
    pub records: Vec<T>,
    /// Empty for an array.
    pub keys: Vec<String>,
}

impl<T, const MOST: usize> Records<T, MOST> {
    fn push<E: de::Error>(&mut self, record: T) -> Result<(), E> {
        if self.records.len() == MOST {
            return Err(E::custom(too_long(MOST)));
        }
        self.records.push(record);
        Ok(())
    }
}

impl<'de, T: Deserialize<'de>, const MOST: usize> Deserialize<'de> for Records<T, MOST> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self { records: Vec::new(), keys: Vec::new() })
    }
}

impl<'de, T: Deserialize<'de>, const MOST: usize> Visitor<'de> for Records<T, MOST> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an array or a map of records")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut array: A) -> Result<Self::Value, A::Error> {
        while let Some(record) = array.next_element()? {
            self.push(record)?;
        }
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self::Value, A::Error> {
        while let Some((key, record)) = map.next_entry()? {
            self.keys.push(key);
            self.push(record)?;
        }
        Ok(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_of_small_values_is_refused_unread() {
        let flood = format!("[{}0]", "0,".repeat(limits::OBJECTS + 1));
        assert!(parse::<Vec<Text<'_>>>(&flood, "").unwrap_err().to_string().contains("entries"));
    }

    #[test]
    fn a_name_is_the_same_in_each_spelling() {
        for json in [
            r#""7""#,
            r#""\u0037""#,
            "7",
            r#"{"en": "seven", "fallback": "7"}"#,
            r#"{"fallback_lang": "zh-CN", "texts": {"en": "seven", "zh-CN": "7"}}"#,
            r#"{"fallback": "", "texts": {"ja": "7"}}"#,
        ] {
            assert_eq!(parse::<Text<'_>>(json, "").unwrap().as_str(), "7", "{json}");
        }
    }
}
