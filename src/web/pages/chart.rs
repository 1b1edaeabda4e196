//! The numbers behind the charts. Templates draw them as SVG that stretches, with HTML labels.
//!
//! A chart costs a bisection for each of a bounded number of periods, however long the history.

use std::fmt::Write;
use std::ops::RangeInclusive;

use jiff::civil::{Date, Weekday, date};
use jiff::{Span, ToSpan};

use super::calendar::Calendar;
use crate::site::{ACTIVITY_DAYS, History};

const MOST_PERIODS: i32 = 72;
const YEAR_DAYS: u32 = ACTIVITY_DAYS[ACTIVITY_DAYS.len() - 1];

pub struct Period {
    pub label: String,
    pub count: usize,
}

/// Submissions counted by day, week, month or year, whichever suits the history's length.
pub struct Timeline {
    pub unit: &'static str,
    pub periods: Vec<Period>,
}

impl Timeline {
    /// The history must be in order of time.
    pub fn new(history: &History<'_>, calendar: &Calendar) -> Option<Self> {
        let [first, last] =
            [history.get(0)?, history.clone().last()?].map(|it| calendar.date(it.time()));
        let first = first.min(last.saturating_sub(13.days()));
        let days = (last - first).get_days();
        let quarter = first.with().month((first.month() - 1) / 3 * 3 + 1).day(1).build().ok()?;
        let (unit, start, step, pattern) = match days / MOST_PERIODS {
            0 => ("day", first, 1.day(), "%-d %b %Y"),
            1..7 => ("week", monday_of(first), 7.days(), "%-d %b %Y"),
            7..30 => ("month", first.first_of_month(), 1.month(), "%b %Y"),
            30..91 => ("quarter", quarter, 3.months(), "%b %Y"),
            _ => ("year", first.first_of_year(), 1.year(), "%Y"),
        };
        let period = |(day, count): (Date, usize)| Period {
            label: day.strftime(pattern).to_string(),
            count,
        };
        Some(Self {
            unit,
            periods: counts(history, calendar, start, last, step).map(period).collect(),
        })
    }

    pub fn highest(&self) -> usize {
        self.periods.iter().map(|period| period.count).max().unwrap_or(0)
    }

    pub fn total(&self) -> usize {
        self.periods.iter().map(|period| period.count).sum()
    }

    /// The labels of the first, the middle and the last period.
    pub fn axis(&self) -> [&str; 3] {
        let last = self.periods.len() - 1;
        [0, last / 2, last].map(|index| self.periods[index].label.as_str())
    }

    /// The running total as SVG points, in a box as wide as the periods and as high as the total.
    pub fn curve(&self) -> String {
        let mut left = self.total();
        let mut points = format!("0,{left}");
        for (x, period) in (1..).zip(&self.periods) {
            left -= period.count;
            let _ = write!(points, " {x},{left}");
        }
        points
    }
}

fn monday_of(day: Date) -> Date {
    day.saturating_sub(day.weekday().since(Weekday::Monday).days())
}

/// The first day and the count of each period from `start`, through the one that holds `last`.
fn counts<'a>(
    history: &History<'a>,
    calendar: &Calendar,
    start: Date,
    last: Date,
    step: Span,
) -> impl Iterator<Item = (Date, usize)> {
    let before = |history: &History<'_>, day| {
        let start = calendar.start_of(day);
        history.partition_point(|it| i64::from(it.time()) < start)
    };
    let mut rest = history.split_at(before(history, start)).1;
    start.series(step).take_while(move |&day| day <= last).map(move |day| {
        let count = before(&rest, day.saturating_add(step));
        rest = rest.split_at(count).1;
        (day, count)
    })
}

/// A year in whole weeks, a square for each day.
pub struct HeatMap {
    /// The calendar year, or nothing for the last year as the ranklist counts it.
    pub year: Option<i16>,
    /// From the first solve's year to the last's.
    pub years: RangeInclusive<i16>,
    pub days: Vec<Day>,
    /// The months' names, each at the week in which it begins.
    pub months: Vec<(usize, String)>,
    pub total: usize,
}

pub struct Day {
    pub date: Date,
    pub count: usize,
    /// From 0 for no solve to 4 for the busiest days.
    pub shade: usize,
    /// The first week may begin before the year does.
    pub is_shown: bool,
}

impl HeatMap {
    /// Without a year asked for, one who has solved nothing lately sees their last active year.
    pub fn new(solves: &History<'_>, calendar: &Calendar, asked: Option<usize>) -> Self {
        let today = calendar.today;
        let [first, last] = [solves.get(0), solves.clone().last()]
            .map(|it| it.map_or(today, |it| calendar.date(it.time()).min(today)));
        let years = first.year()..=last.year();
        let up_to = |time| solves.partition_point(|it| it.time() <= time);
        let year_ago = calendar.now.saturating_sub(YEAR_DAYS * 86_400);
        let lately = solves.split_at(up_to(calendar.now)).0.split_at(up_to(year_ago)).1;
        let asked =
            asked.and_then(|year| i16::try_from(year).ok()).filter(|year| years.contains(year));
        let is_idle = solves.len() > 0 && up_to(year_ago) == solves.len();
        let year = asked.or(is_idle.then(|| last.year()));
        let (solves, start, end) = match year {
            Some(year) => (solves, date(year, 1, 1), date(year, 12, 31)),
            None => (&lately, calendar.date(year_ago), today),
        };

        let counts: Vec<_> = counts(solves, calendar, monday_of(start), end, 1.day()).collect();
        let shown = || counts.iter().filter(|&&(date, _)| date >= start).map(|&(_, count)| count);
        let busiest = shown().max().unwrap_or(0).clamp(4, 12);
        let mondays = counts.iter().step_by(7).map(|&(date, _)| date).enumerate();
        let months = mondays.filter(|&(week, monday)| monday.day() <= 7 && week <= 50);
        let day = |&(date, count): &(Date, usize)| Day {
            date,
            count,
            shade: (4 * count).div_ceil(busiest).min(4),
            is_shown: date >= start,
        };
        Self {
            year,
            years,
            months: months
                .map(|(week, monday)| (week, monday.strftime("%b").to_string()))
                .collect(),
            total: shown().sum(),
            days: counts.iter().map(day).collect(),
        }
    }
}
