//! Days in one time zone. Dates, the heat map and streaks all use the same one.

use std::borrow::Borrow;

use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};

pub struct Calendar {
    zone: TimeZone,
    pub now: u32,
    pub today: Date,
}

/// Runs of consecutive days with a solve.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Streaks {
    /// It is not over until a whole day has passed without a solve.
    pub current: usize,
    pub longest: usize,
}

impl Calendar {
    pub fn at(zone: TimeZone, now: u32) -> Self {
        Self { today: zone.to_datetime(timestamp(now)).date(), zone, now }
    }

    pub fn zone_name(&self) -> String {
        let offset = || format!("UTC{}", self.zone.to_offset(timestamp(self.now)));
        self.zone.iana_name().map_or_else(offset, String::from)
    }

    pub fn date(&self, time: u32) -> Date {
        self.zone.to_datetime(timestamp(time)).date()
    }

    /// The Unix second at which a day begins.
    pub fn start_of(&self, day: Date) -> i64 {
        self.zone.to_timestamp(day.into()).map_or(i64::MAX, Timestamp::as_second)
    }

    /// The time of day for today, else the date.
    pub fn brief(&self, time: impl Borrow<u32>) -> String {
        let moment = self.zone.to_datetime(timestamp(*time.borrow()));
        if moment.date() == self.today {
            moment.time().to_string()
        } else {
            moment.date().to_string()
        }
    }

    pub fn full(&self, time: impl Borrow<u32>) -> String {
        self.zone.to_datetime(timestamp(*time.borrow())).strftime("%F %T").to_string()
    }

    /// The streaks of solves whose times ascend.
    pub fn streaks(&self, times: impl Iterator<Item = u32>) -> Streaks {
        let (mut streaks, mut last) = (Streaks::default(), None);
        for day in times.map(|time| self.date(time)).take_while(|&day| day <= self.today) {
            if last != Some(day) {
                streaks.current =
                    if last == day.yesterday().ok() { streaks.current + 1 } else { 1 };
                streaks.longest = streaks.longest.max(streaks.current);
                last = Some(day);
            }
        }
        if last < Some(self.today.saturating_sub(1.day())) {
            streaks.current = 0;
        }
        streaks
    }
}

fn timestamp(time: u32) -> Timestamp {
    Timestamp::from_second(time.into()).unwrap_or(Timestamp::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn streaks(zone: &str, times: &[&str], now: &str) -> (usize, usize) {
        let second = |text: &str| text.parse::<Timestamp>().unwrap().as_second() as u32;
        let calendar = Calendar::at(TimeZone::posix(zone).unwrap(), second(now));
        let streaks = calendar.streaks(times.iter().map(|time| second(time)));
        (streaks.current, streaks.longest)
    }

    #[test]
    fn a_streak_depends_on_the_zone() {
        let times = ["2026-01-01T08:00-05", "2026-01-02T23:00-05"];
        assert_eq!(streaks("EST5", &times, "2026-01-03T12:00Z"), (2, 2));
        assert_eq!(streaks("JST-9", &times, "2026-01-03T12:00Z"), (1, 1));
        assert_eq!(streaks("EST5", &times, "2026-01-04T12:00Z"), (0, 2));
    }

    #[test]
    fn a_day_of_25_hours_is_one_day() {
        let times = ["2026-11-01T00:10-04", "2026-11-01T23:50-05", "2026-11-02T00:10-05"];
        assert_eq!(streaks("EST5EDT,M3.2.0,M11.1.0", &times, "2026-11-02T12:00Z"), (2, 2));
    }
}
