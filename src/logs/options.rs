//! What a user may say about a file that the file leaves open.

use super::Dialect;

use crate::base::dates::DateOrder;
use encoding_rs::Encoding;
use foldhash::HashMap;
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

/// Those of a followed log are stored.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    /// The source that it belongs to, if not the one that its form suggests.
    pub source: Option<String>,
    /// The judge that it comes from, if its headers do not tell.
    pub judge: Option<&'static Dialect>,
    /// Headers, each with the usual header that it stands for.
    pub columns: Vec<(String, String)>,
    /// Spellings of verdicts, which go before the known ones, each with the site's code for it.
    pub verdicts: Vec<(String, String)>,
    pub runtime_unit: Option<TimeUnit>,
    pub memory_unit: Option<MemoryUnit>,
    /// The zone of dates that name none.
    #[serde(with = "jiff::fmt::serde::tz::optional")]
    pub time_zone: Option<TimeZone>,
    pub date_order: Option<DateOrder>,
    pub encoding: Option<&'static Encoding>,
    /// The name of a list that names none.
    pub list: Option<String>,
    /// The file's name without its extensions, after which a list is named as a last resort.
    #[serde(skip)]
    pub file_stem: Option<String>,
    /// The code of each problem that uHunt has an id for.
    #[serde(skip)]
    pub uhunt_codes: HashMap<u32, String>,
    /// Whether they are uHunt's latest, so that a problem which is not among them has no number.
    #[serde(skip)]
    pub has_all_uhunt_codes: bool,
    /// Whether rows are submissions whatever their headers, so that a missing field is named.
    #[serde(skip)]
    pub only_submissions: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TimeUnit {
    Nanoseconds,
    Microseconds,
    Milliseconds,
    Seconds,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum MemoryUnit {
    Bytes,
    Kilobytes,
    Megabytes,
    Gigabytes,
}

pub(super) trait Unit: Copy + 'static {
    /// In lower case.
    const SPELLINGS: &[(Self, &[&str])];

    /// Whether a run can take thousands of a large unit: megabytes, but not seconds.
    const COMES_IN_THOUSANDS: bool;

    /// Its size in the unit that is stored.
    fn size(self) -> f64;

    fn named(text: &str) -> Option<Self> {
        let is_it = |name: &&str| text.chars().flat_map(char::to_lowercase).eq(name.chars());
        let found = Self::SPELLINGS.iter().find(|it| it.1.iter().any(is_it));
        found.map(|it| it.0)
    }
}

impl Unit for TimeUnit {
    const COMES_IN_THOUSANDS: bool = false;
    const SPELLINGS: &[(Self, &[&str])] = &[
        (Self::Milliseconds, &["ms", "msec", "millis", "milliseconds", "мс"]),
        (Self::Seconds, &["s", "sec", "secs", "second", "seconds", "с"]),
        (Self::Microseconds, &["us", "µs", "μs", "micros", "microseconds"]),
        (Self::Nanoseconds, &["ns", "nanos", "nanoseconds"]),
    ];

    fn size(self) -> f64 {
        match self {
            Self::Nanoseconds => 1e-6,
            Self::Microseconds => 1e-3,
            Self::Milliseconds => 1.0,
            Self::Seconds => 1e3,
        }
    }
}

impl Unit for MemoryUnit {
    const COMES_IN_THOUSANDS: bool = true;
    const SPELLINGS: &[(Self, &[&str])] = &[
        (Self::Kilobytes, &["kb", "kib", "k", "kbytes", "kilobytes", "кб"]),
        (Self::Megabytes, &["mb", "mib", "m", "megabytes", "мб"]),
        (Self::Gigabytes, &["gb", "gib", "g"]),
        (Self::Bytes, &["b", "byte", "bytes"]),
    ];

    fn size(self) -> f64 {
        match self {
            Self::Bytes => 1.0 / 1024.0,
            Self::Kilobytes => 1.0,
            Self::Megabytes => 1024.0,
            Self::Gigabytes => 1024.0 * 1024.0,
        }
    }
}
