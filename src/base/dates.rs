//! Moments, from a Unix time or a date as people and programs write it.

use jiff::Timestamp;
use jiff::civil::{Date, DateTime, Time};
use jiff::fmt::temporal::Pieces;
use jiff::tz::{Offset, TimeZone};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::error::InputError;
use super::json;
use super::remedy::Action;
use super::text::{quoted, ungrouped};

const YEAR_1980: u32 = 315_532_800;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

/// Reads the dates of one file.
#[derive(Default)]
pub struct Dates {
    /// Of dates that name none.
    zone: Option<TimeZone>,
    /// As given, or as the first date with a day over 12 showed.
    order: Option<DateOrder>,
    pub assumed_utc: bool,
    /// Some number was taken as Unix seconds before 1980.
    pub saw_small_number: bool,
}

impl Dates {
    pub fn new(zone: Option<TimeZone>, order: Option<DateOrder>) -> Self {
        Self { zone, order, ..Self::default() }
    }

    pub fn moment(&mut self, text: &str) -> Result<Timestamp, InputError> {
        match whole_part(text) {
            Some(number) => self.number(number, text),
            None => self.written(text),
        }
    }

    /// Unix seconds.
    pub fn seconds(&mut self, text: &str) -> Result<u32, InputError> {
        if let Ok(seconds @ YEAR_1980..) = text.parse() {
            return Ok(seconds);
        }
        u32::try_from(self.moment(text)?.as_second()).map_err(|_| {
            let cause = format_args!("{} is not between 1970 and 2106", quoted(text));
            InputError::new(cause, REMEDY)
        })
    }

    /// Since 1980, the ranges of the units and of dates such as 20240131 do not overlap.
    fn number(&mut self, number: i64, text: &str) -> Result<Timestamp, InputError> {
        let unix = |seconds| Timestamp::from_second(seconds).map_err(|_| malformed(text));
        let since_1980 = i64::from(YEAR_1980)..=i64::from(u32::MAX);
        let mut units = [1, 1_000, 1_000_000, 1_000_000_000].into_iter();
        if let Some(unit) = units.find(|unit| since_1980.contains(&(number / unit))) {
            return unix(number / unit);
        }
        if matches!(text.len(), 8 | 12 | 14)
            && let Ok(moment) = DateTime::strptime("%Y%m%d%H%M%S", format!("{text:0<14}"))
            && (1980..2100).contains(&moment.year())
        {
            return self.in_zone(moment, None).ok_or_else(|| malformed(text));
        }
        if text.contains(['.', ',']) && number < 100_000 {
            return Err(InputError::new(
                format_args!("{} may be a spreadsheet's count of days", quoted(text)),
                "format the column as dates such as 2024-01-31 14:05:00, and save it again",
            ));
        }
        self.saw_small_number = true;
        unix(number)
    }

    fn written(&mut self, text: &str) -> Result<Timestamp, InputError> {
        if let Ok(pieces) = Pieces::parse(text) {
            let zone = match pieces.to_numeric_offset() {
                Some(offset) => Some(TimeZone::fixed(offset)),
                None => pieces.to_time_zone().map_err(|_| malformed(text))?,
            };
            let moment = DateTime::from_parts(pieces.date(), pieces.time().unwrap_or_default());
            return self.in_zone(moment, zone).ok_or_else(|| malformed(text));
        }
        let parts = Parts::of(&text.to_lowercase()).ok_or_else(|| malformed(text))?;
        let moment = DateTime::from_parts(self.date(&parts, text)?, parts.clock);
        let zone = parts.offset.map(TimeZone::fixed);
        self.in_zone(moment, zone).ok_or_else(|| malformed(text))
    }

    fn date(&mut self, parts: &Parts, text: &str) -> Result<Date, InputError> {
        let (year, month, day) = match (parts.month, &parts.numbers[..]) {
            (Some(month), &[year @ (100..), day] | &[day, year]) => (year, month, day),
            (None, &[year @ (100..), month, day]) => (year, month, day),
            (None, &[first, second, year]) => match self.order_of(first, second, parts, text)? {
                DateOrder::DayFirst => (year, second, first),
                DateOrder::MonthFirst => (year, first, second),
            },
            _ => return Err(malformed(text)),
        };
        let year = match year {
            0..70 => year + 2000,
            70..100 => year + 1900,
            _ => year,
        };
        let date = || Date::new(year, month.try_into().ok()?, day.try_into().ok()?).ok();
        date().ok_or_else(|| malformed(text))
    }

    fn order_of(
        &mut self,
        first: i16,
        second: i16,
        parts: &Parts,
        text: &str,
    ) -> Result<DateOrder, InputError> {
        // With a year of two digits, 24/01/31 would pass for the 24th.
        let has_full_year = parts.numbers.last().is_some_and(|&year| year >= 100);
        let shown = match (first, second) {
            _ if !has_full_year => None,
            (13.., _) => Some(DateOrder::DayFirst),
            (_, 13..) => Some(DateOrder::MonthFirst),
            _ => None,
        };
        let cause = match (self.order, shown) {
            (Some(order), Some(shown)) if order != shown => {
                "has its day and month in another order than was given or seen before"
            }
            (Some(order), _) | (_, Some(order)) => return Ok(*self.order.insert(order)),
            _ if has_full_year && first == second => return Ok(DateOrder::DayFirst),
            _ if has_full_year && parts.is_dotted => {
                return Ok(*self.order.insert(DateOrder::DayFirst));
            }
            _ => "could have the day or the month first",
        };
        let error =
            InputError::new(format_args!("{} {cause}", quoted(text)), "write dates as 2024-01-31");
        Err(if self.order.is_some() {
            error
        } else {
            error.offer("to say which comes first", Action::SetDateOrder)
        })
    }

    fn in_zone(&mut self, moment: DateTime, zone: Option<TimeZone>) -> Option<Timestamp> {
        let zone = zone.as_ref().or(self.zone.as_ref());
        self.assumed_utc |= zone.is_none();
        zone.map_or_else(|| Offset::UTC.to_timestamp(moment), |it| it.to_timestamp(moment)).ok()
    }
}

/// A moment in a request. It must name its zone, since the sender's need not be the server's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Moment(pub Timestamp);

impl<'de> Deserialize<'de> for Moment {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (text, mut dates) = (json::typed(deserializer)?, Dates::default());
        dates.moment(&text).ok().filter(|_| !dates.assumed_utc).map(Self).ok_or_else(|| {
            de::Error::custom(format_args!(
                "{} is not a moment: write Unix seconds, or a time with its offset, \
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

/// A moment as a user types it. A day alone is its noon or, for a last day, its end.
pub fn typed_moment(text: &str, zone: TimeZone, is_last_day: bool) -> Result<Moment, InputError> {
    const REMEDY: &str = "write the year first, as in 2030-05-17 or \"2030-05-17 18:00\"";
    let mut dates = Dates::new(Some(zone.clone()), None);
    let moment = dates.moment(text.trim()).map_err(|it| InputError::new(it.cause(), REMEDY))?;
    if dates.saw_small_number {
        return Err(InputError::new(malformed(text).cause(), REMEDY));
    }
    if !lacks_clock(text.trim()) {
        return Ok(Moment(moment));
    }
    let day = zone.to_datetime(moment).date();
    let time = if is_last_day { day.at(23, 59, 59, 0) } else { day.at(12, 0, 0, 0) };
    zone.to_timestamp(time).map(Moment).map_err(|_| malformed(text))
}

/// A zone as a user types it. `UTC+7` is east of Greenwich, as people mean it and POSIX does not.
pub fn time_zone(text: &str) -> Result<TimeZone, &'static str> {
    let lower = text.to_ascii_lowercase().replace('−', "-");
    let offset = ["utc", "gmt"].iter().find_map(|it| lower.strip_prefix(it)).unwrap_or(&lower);
    (offset_of(offset.trim_start()).map(TimeZone::fixed))
        .or_else(|| TimeZone::get(text).ok())
        .ok_or("write a name such as Asia/Dhaka, or an offset such as +06:00")
}

const REMEDY: &str = "write Unix seconds, or a date such as 2024-01-31T14:05:00+01:00";

fn malformed(text: &str) -> InputError {
    InputError::new(format_args!("{} is not a date", quoted(text)), REMEDY)
}

/// The whole part of a number, with or without a fraction or groups.
fn whole_part(text: &str) -> Option<i64> {
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let digits = |text: &str| match is_digits(text) {
        true => text.parse().ok(),
        false => ungrouped(text).filter(|it| it.len() > 6)?.parse().ok(),
    };
    digits(text).or_else(|| {
        let (whole, fraction) = text.rsplit_once(['.', ','])?;
        digits(whole).filter(|_| is_digits(fraction))
    })
}

/// The date of a time in 1970 whose Unix seconds could be read as a date such as 20240131.
pub fn written_if_mistakable(seconds: u32) -> Option<String> {
    let moment = || Timestamp::from_second(seconds.into()).ok();
    let is_mistakable = (19_800_000..21_000_000).contains(&seconds);
    Some(is_mistakable.then(moment)??.to_string())
}

/// Whether it is a time of day with no date.
pub fn is_clock(text: &str) -> bool {
    (text.split_once(':')).is_some_and(|(hour, _)| hour.parse::<u8>().is_ok())
}

/// Whether it is a date with no time of day. Of numbers, only one such as 20240131 is.
pub fn lacks_clock(text: &str) -> bool {
    !text.contains(':') && (text.len() == 8 || whole_part(text).is_none())
}

/// Whether it is a date rather than a running time.
pub fn is_moment(text: &str) -> bool {
    whole_part(text).map_or_else(
        || {
            !is_clock(text) && text.contains([':', '/'])
                || text.matches('-').count() == 2 && text.len() > 2
        },
        |number| number >= i64::from(YEAR_1980),
    )
}

/// A written date, before its numbers are told apart.
#[derive(Default)]
struct Parts {
    numbers: Vec<i16>,
    month: Option<i16>,
    /// Only the day comes first in 01.02.2024.
    is_dotted: bool,
    clock: Time,
    offset: Option<Offset>,
}

impl Parts {
    /// A word that is not understood, such as the ambiguous zone "CST", makes it no date.
    fn of(text: &str) -> Option<Self> {
        const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday";

        let mut parts = Self::default();
        let (before, after) = match text.find(':') {
            Some(colon) => {
                let before = text[..colon].trim_end_matches(|c: char| c.is_ascii_digit());
                (before, parts.take_clock(&text[before.len()..])?)
            }
            None => (text, ""),
        };
        parts.is_dotted = before.matches('.').count() >= 2;
        let breaks = |c: char| !c.is_alphanumeric() || matches!(c, '年' | '月' | '日');
        for word in before.split(breaks).chain(after.split(breaks)) {
            let digits = ["st", "nd", "rd", "th", "t"].iter().find_map(|it| word.strip_suffix(it));
            if let Ok(number) = digits.unwrap_or(word).parse() {
                parts.numbers.push(number);
            } else if let Ok(date @ 19_700_101..=21_061_231) = word.parse::<i32>() {
                (parts.numbers)
                    .extend([date / 10_000, date / 100 % 100, date % 100].map(|it| it as i16));
            } else if let Some(index) = among(MONTHS, word) {
                parts.month = Some(index as i16 + 1);
            } else if !matches!(word, "" | "at") && among(WEEKDAYS, word).is_none() {
                return None;
            }
        }
        Some(parts)
    }

    /// Reads the time of day and its zone, and returns what follows them.
    fn take_clock<'t>(&mut self, text: &'t str) -> Option<&'t str> {
        let rest = text.trim_start_matches(|c: char| c.is_ascii_digit() || ":.,".contains(c));
        let clock = text[..text.len() - rest.len()].split(['.', ',']).next()?;
        let numbers: Vec<i8> = clock.split(':').map(|it| it.parse().ok()).collect::<Option<_>>()?;
        let (mut hour, minute, second) = match numbers[..] {
            [hour, minute] => (hour, minute, 0),
            [hour, minute, second] => (hour, minute, second),
            _ => return None,
        };
        let mut rest = rest.trim_start();
        for (half, start) in [("am", 0), ("a.m.", 0), ("pm", 12), ("p.m.", 12)] {
            if let Some(after) = rest.strip_prefix(half) {
                hour = (hour <= 12).then_some(hour % 12 + start)?;
                rest = after.trim_start();
            }
        }
        self.clock = Time::new(hour, minute, second, 0).ok()?;
        if let Some(after) = ["utc", "gmt", "z"].iter().find_map(|it| rest.strip_prefix(it)) {
            self.offset = Some(Offset::UTC);
            rest = after.trim_start();
        }
        if rest.starts_with(['+', '-']) {
            let offset = rest.split(' ').next()?;
            self.offset = Some(offset_of(offset)?);
            // After an offset, a zone's name adds nothing.
            rest = rest[offset.len()..].trim_end_matches(|c: char| !c.is_ascii_digit());
        }
        Some(rest)
    }
}

/// Reads `+3`, `-0500` or `+05:30`.
fn offset_of(text: &str) -> Option<Offset> {
    let digits = text.strip_prefix(['+', '-'])?.replace(':', "");
    let number = i32::from(digits.parse::<u16>().ok()?);
    let (hours, minutes) = match digits.len() {
        ..=2 => (number, 0),
        _ => (number / 100, number % 100),
    };
    let sign = if text.starts_with('-') { -1 } else { 1 };
    let offset = Offset::from_seconds(sign * (hours * 3600 + minutes * 60));
    offset.ok().filter(|_| minutes < 60)
}

const MONTHS: &str =
    "january february march april may june july august september october november december";

/// Whether it is the English name of a month, or its first three letters or more.
pub fn is_month(word: &str) -> bool {
    among(MONTHS, &word.to_ascii_lowercase()).is_some()
}

fn among(names: &str, word: &str) -> Option<usize> {
    names.split(' ').position(|name| word.len() >= 3 && name.starts_with(word))
}
