//! Reads YAML, within its limits.

use serde::de::DeserializeOwned;

use super::InputError;
use super::limits::contest::{YAML_BRACKETS, YAML_BYTES, at_most};

pub fn check_size(text: &str) -> Result<(), InputError> {
    at_most(YAML_BYTES >> 10, text.len().div_ceil(1 << 10), "KiB of YAML")?;
    at_most(YAML_BRACKETS, text.matches(['[', '{']).count(), "brackets")
}

pub fn parse<T: DeserializeOwned>(text: &str) -> Result<T, InputError> {
    check_size(text)?;
    yaml_serde::from_str(text).map_err(|error| InputError::new(error, "correct the YAML"))
}
