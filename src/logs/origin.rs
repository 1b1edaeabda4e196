//! Which source a record belongs to, and what a source's names and handles may be.

use serde::{Deserialize, Serialize};

use crate::base::InputError;
use crate::base::limits::log::SOURCE_LENGTH;
use crate::base::text::quoted;

/// The source of all that names no other.
pub const MAIN: &str = "main";

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Origin {
    /// As the operator has named it.
    #[serde(rename = "source_name")]
    pub source: Option<String>,
    /// The software or the public judge that the records' form shows.
    pub judge: Option<String>,
    /// Whether users and problems are named as on the site, as an export names them.
    #[serde(skip)]
    pub has_site_names: bool,
}

/// A judge whose users' histories are public.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Judge {
    AtCoder,
    Codeforces,
    Uhunt,
}

impl Judge {
    pub const ALL: [Self; 3] = [Self::AtCoder, Self::Codeforces, Self::Uhunt];

    pub const fn name(self) -> &'static str {
        match self {
            Self::AtCoder => "atcoder",
            Self::Codeforces => "codeforces",
            Self::Uhunt => "uhunt",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|it| it.name() == name)
    }

    /// Whether no other judge has codes like its own, such as `1874F` and `abc100_b`.
    pub fn has_distinct_codes(self) -> bool {
        self != Self::Uhunt
    }
}

/// It goes before problems' codes, so it is short and plain.
pub fn source_name(text: &str) -> Result<String, InputError> {
    let name = text.trim().to_lowercase();
    let is_plain = name.chars().all(|it| it.is_alphanumeric() || matches!(it, '-' | '_' | '.'));
    if is_plain && (1..=SOURCE_LENGTH).contains(&name.chars().count()) {
        return Ok(name);
    }
    Err(InputError::new(
        format_args!("{} cannot be a source's name", quoted(text)),
        format_args!("use up to {SOURCE_LENGTH} letters, digits and hyphens, such as campus"),
    ))
}
