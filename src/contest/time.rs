//! Time on a contest's clock.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, Mul, Sub};
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::base::json;
use crate::base::text::quoted;

/// Milliseconds since the contest began, or a span of them. Arithmetic saturates.
///
/// Displays as `H:MM`, as `H:MM:SS` with `{:#}`, and with milliseconds with `{:#.3}`. Each drops what
/// is finer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ContestTime(i64);

impl ContestTime {
    pub const ZERO: Self = Self(0);
    pub const SECOND: Self = Self(1000);
    pub const MINUTE: Self = Self(60_000);

    pub const fn from_millis(millis: i64) -> Self {
        Self(millis)
    }

    pub const fn from_seconds(seconds: i64) -> Self {
        Self(seconds.saturating_mul(Self::SECOND.0))
    }

    pub const fn from_minutes(minutes: i64) -> Self {
        Self(minutes.saturating_mul(Self::MINUTE.0))
    }

    pub const fn millis(self) -> i64 {
        self.0
    }

    /// Whole seconds, rounded down.
    pub const fn seconds(self) -> i64 {
        self.0.div_euclid(Self::SECOND.0)
    }

    /// Whole minutes, rounded down.
    pub const fn minutes(self) -> i64 {
        self.0.div_euclid(Self::MINUTE.0)
    }

    #[must_use]
    pub const fn floor_to_second(self) -> Self {
        Self::from_seconds(self.seconds())
    }

    #[must_use]
    pub const fn floor_to_minute(self) -> Self {
        Self::from_minutes(self.minutes())
    }

    pub fn is_whole_minutes(self) -> bool {
        self == self.floor_to_minute()
    }

    /// In minutes, or as `H:MM:SS` if it has seconds.
    pub fn as_penalty(self) -> String {
        if self.is_whole_minutes() { self.minutes().to_string() } else { format!("{self:#}") }
    }

    /// Reads `H:MM` or `H:MM:SS`, with an optional sign and fraction of a second.
    pub fn from_clock(text: &str) -> Option<Self> {
        let (sign, text) = text.strip_prefix('-').map_or((1, text), |rest| (-1, rest));
        let (hours, rest) = text.split_once(':')?;
        let (minutes, seconds) = rest.split_once(':').unwrap_or((rest, "00"));
        let (seconds, fraction) = seconds.split_once('.').unwrap_or((seconds, "0"));
        let sexagesimal = |part: &str| digits(part).filter(|&n| n < 60 && part.len() == 2);
        digits(fraction)?;
        let millis = fraction.bytes().chain(*b"00").take(3);
        let millis = millis.fold(0, |sum, digit| sum * 10 + i64::from(digit - b'0'));
        let time = Self::from_minutes(digits(hours)?) * 60
            + Self::from_minutes(sexagesimal(minutes)?)
            + Self::from_seconds(sexagesimal(seconds)?)
            + Self(millis);
        Some(time * sign)
    }
}

fn digits(text: &str) -> Option<i64> {
    text.bytes().all(|byte| byte.is_ascii_digit()).then(|| text.parse().ok())?
}

/// A time as a user types it: `H:MM`, `H:MM:SS` or minutes.
impl FromStr for ContestTime {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        (digits(text).map(Self::from_minutes))
            .or_else(|| Self::from_clock(text))
            .filter(|&time| time >= Self::ZERO)
            .ok_or("write H:MM, H:MM:SS or minutes, such as 4:30 or 270")
    }
}

impl fmt::Display for ContestTime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.0 < 0 { "-" } else { "" };
        let seconds = self.0.unsigned_abs() / 1000;
        write!(f, "{sign}{}:{:02}", seconds / 3600, seconds / 60 % 60)?;
        if f.alternate() {
            write!(f, ":{:02}", seconds % 60)?;
        }
        if f.precision().is_some() {
            write!(f, ".{:03}", self.0.unsigned_abs() % 1000)?;
        }
        Ok(())
    }
}

/// As a user types it, and stored so.
impl<'de> Deserialize<'de> for ContestTime {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = json::typed(deserializer)?;
        let refusal =
            |help| de::Error::custom(format_args!("{} is not a time: {help}", quoted(&text)));
        text.parse().map_err(refusal)
    }
}

impl Serialize for ContestTime {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self == self.floor_to_second() {
            true => serializer.collect_str(&format_args!("{self:#}")),
            false => serializer.collect_str(&format_args!("{self:#.3}")),
        }
    }
}

/// For a time that programs exchange, which may be negative.
#[derive(Serialize, Deserialize)]
#[serde(remote = "ContestTime")]
pub struct InMillis(i64);

impl Add for ContestTime {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl Sub for ContestTime {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl Mul<i64> for ContestTime {
    type Output = Self;

    fn mul(self, factor: i64) -> Self {
        Self(self.0.saturating_mul(factor))
    }
}

impl Sum for ContestTime {
    fn sum<I: Iterator<Item = Self>>(times: I) -> Self {
        times.fold(Self::ZERO, Add::add)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typed_times_mean_the_same_in_each_spelling() {
        for text in ["90", "1:30", "01:30:00", "1:30:00.000"] {
            assert_eq!(text.parse(), Ok(ContestTime::from_minutes(90)), "{text}");
        }
        for text in ["", "-5", "-0:10", "1:5", "1:60", "1:30:", "1.5", "+1:30", "1:30:00.x"] {
            assert!(text.parse::<ContestTime>().is_err(), "{text}");
        }
    }

    #[test]
    fn the_sign_covers_the_whole_clock_time() {
        let time = ContestTime::from_clock("-0:12:05.25").unwrap();
        assert_eq!(time.millis(), -725_250);
        assert_eq!(format!("{time} {time:#}"), "-0:12 -0:12:05");
    }
}
