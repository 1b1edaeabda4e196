//! Reads YAML, within its limits.

use std::fmt;

use serde::de::{self, DeserializeOwned, DeserializeSeed, VariantAccess};

use super::InputError;
use super::limits::contest::{YAML_BRACKETS, YAML_BYTES, YAML_EXPANDED, at_most};

pub fn check_size(text: &str) -> Result<(), InputError> {
    at_most(YAML_BYTES >> 10, text.len().div_ceil(1 << 10), "KiB of YAML")?;
    at_most(YAML_BRACKETS, text.matches(['[', '{']).count(), "brackets")?;
    if !text.contains('&') {
        return Ok(());
    }
    let mut size = 0;
    let counted = Size(&mut size).deserialize(yaml_serde::Deserializer::from_str(text));
    at_most(
        YAML_EXPANDED >> 10,
        size.div_ceil(1 << 10),
        "KiB of YAML, with its aliases written out",
    )?;
    counted.map_err(malformed)
}

pub fn parse<T: DeserializeOwned>(text: &str) -> Result<T, InputError> {
    check_size(text)?;
    yaml_serde::from_str(text).map_err(malformed)
}

fn malformed(error: yaml_serde::Error) -> InputError {
    InputError::new(error, "correct the YAML")
}

/// Counts values and their bytes without keeping them, and fails once they pass the limit.
struct Size<'a>(&'a mut usize);

impl<'de> DeserializeSeed<'de> for Size<'_> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, values: D) -> Result<(), D::Error> {
        *self.0 += 1;
        if *self.0 > YAML_EXPANDED {
            Err(de::Error::custom(""))
        } else {
            values.deserialize_any(self)
        }
    }
}

macro_rules! without_bytes {
    ($($visit:ident($($kind:ty)?)),*) => {
        $(fn $visit<E>(self $(, _: $kind)?) -> Result<(), E> { Ok(()) })*
    };
}

impl<'de> de::Visitor<'de> for Size<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    without_bytes! {
        visit_unit(), visit_none(), visit_bool(bool), visit_f64(f64),
        visit_i64(i64), visit_u64(u64), visit_i128(i128), visit_u128(u128)
    }

    fn visit_str<E>(self, text: &str) -> Result<(), E> {
        *self.0 += text.len();
        Ok(())
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        while items.next_element_seed(Size(self.0))?.is_some() {}
        Ok(())
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut pairs: A) -> Result<(), A::Error> {
        while pairs.next_key_seed(Size(self.0))?.is_some() {
            pairs.next_value_seed(Size(self.0))?;
        }
        Ok(())
    }

    fn visit_enum<A: de::EnumAccess<'de>>(self, tagged: A) -> Result<(), A::Error> {
        tagged.variant_seed(Size(self.0))?.1.newtype_variant_seed(self)
    }
}
