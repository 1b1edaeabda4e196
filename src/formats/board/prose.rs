//! What the text around a board says about the contest's length and freeze.

use super::table::markup::{BREAK, SEAM};
use crate::contest::ContestTime;

pub struct Prose {
    words: Vec<String>,
}

impl Prose {
    pub fn new(text: &str) -> Self {
        let words =
            text.split(|c: char| c.is_whitespace() || matches!(c, SEAM | BREAK) || c.is_control());
        let words = words.map(|word| word.trim_matches([':', ',', '.', '(', ')']).to_lowercase());
        Self { words: words.filter(|word| !word.is_empty()).collect() }
    }

    /// The words after each place where one of the keywords stands.
    fn after<'a>(&'a self, keywords: &'a [&str]) -> impl Iterator<Item = &'a [String]> {
        let places =
            self.words.iter().enumerate().filter(|(_, word)| keywords.contains(&word.as_str()));
        places.map(|(index, _)| &self.words[index + 1..])
    }

    /// The contest's length, and how much of it had passed when the page was saved.
    pub fn length(&self) -> Option<(ContestTime, Option<ContestTime>)> {
        let clock =
            |word: &String| ContestTime::from_clock(word).filter(|&time| time >= ContestTime::ZERO);
        let next_clock = |keywords| self.after(keywords).find_map(|words| clock(words.first()?));
        // "4:10:00 of 5:00:00"
        let progress = self.words.array_windows().find_map(|[passed, of, length]| {
            ["of", "из"]
                .contains(&of.as_str())
                .then(|| Some((clock(length)?, Some(clock(passed)?))))?
        });
        // "Time elapsed 4:10:00, time remaining 0:50:00"
        let elapsed = || {
            let passed = next_clock(&["elapsed"])?;
            Some((passed + next_clock(&["remaining"])?, Some(passed)))
        };
        let stated = || self.after(&["duration", "length", "продолжительность"]).find_map(span);
        // "Begin: 2020-09-18 14:00, End: 2020-09-19 14:00"
        let between = || {
            let start =
                self.after(&["begin", "begins", "start", "starts", "started"]).find_map(instant)?;
            let end = self.after(&["end", "ends", "ended"]).find_map(instant)?;
            Some(end - start)
        };
        let length = progress.or_else(elapsed).or_else(|| Some((stated().or_else(between)?, None)));
        length.filter(|&(length, _)| {
            length > ContestTime::ZERO && length <= crate::contest::limits::LENGTH
        })
    }

    /// "The scoreboard was frozen with 60 minutes remaining"
    pub fn freeze_length(&self) -> Option<ContestTime> {
        self.after(&["frozen"]).find_map(|words| match words {
            [with, rest @ ..] if with == "with" => span(rest),
            _ => None,
        })
    }
}

/// "5:00", "300 minutes" or "5 hours", at the start of the words.
fn span(words: &[String]) -> Option<ContestTime> {
    let first = words.first()?;
    ContestTime::from_clock(first).or_else(|| {
        let count = i64::from(first.parse::<u32>().ok()?);
        match words.get(1)?.as_str() {
            "minutes" | "mins" | "min" => Some(ContestTime::from_minutes(count)),
            "hours" | "hour" | "h" => Some(
                ContestTime::from_minutes(count * 60)
                    + span(&words[2..words.len().min(4)]).unwrap_or_default(),
            ),
            _ => None,
        }
    })
}

/// A time of day, perhaps after a date, at the start of the words.
fn instant(words: &[String]) -> Option<ContestTime> {
    let words = if words.first()? == "time" { &words[1..] } else { words };
    let clock = |words: &[String]| {
        let is_twelve_hour = words.get(1).is_some_and(|word| word == "am" || word == "pm");
        ContestTime::from_clock(words.first()?).filter(|_| !is_twelve_hour)
    };
    let Ok(date) = words.first()?.parse::<jiff::civil::Date>() else { return clock(words) };
    let since_epoch = date.duration_since(jiff::civil::Date::ZERO).as_secs();
    Some(ContestTime::from_seconds(since_epoch) + clock(&words[1..])?)
}
