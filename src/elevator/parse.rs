//! Reads the seven values of a ride, together from a text or one by one from options.

use std::num::{IntErrorKind, NonZeroU64};

use super::{Detail, Direction, Landing, Ride, TimeOfDay};
use crate::base::InputError;
use crate::base::text::quoted;

type Parsed<T> = Result<T, InputError>;

pub const SEVEN_VALUES: &str = "give seven values, one a line: steps, start floor, top floor, \
                                ^ or v, hour, minute, verbose or quiet";

/// Reads the seven values, which any white space may separate.
pub fn ride(text: &str) -> Parsed<Ride> {
    let mut fields = Fields { words: words(text), line: 0 };
    let steps = fields.read("number of steps", whole_number)?;
    let floor = fields.read("start floor", whole_number)?;
    let floor_line = fields.line;
    let start = Landing::new(floor, fields.read("top floor", positive_number)?)
        .map_err(|error| error.at("start floor").at_line(floor_line))?;
    let ride = Ride {
        steps,
        start,
        heading: fields.read("direction", direction)?,
        time: TimeOfDay::new(fields.read("hour", hour)?, fields.read("minute", minute)?),
        detail: fields.read("detail", detail)?,
    };
    match fields.words.next() {
        None => Ok(ride),
        Some((line, extra)) => {
            let cause = format!("{} comes after the last value", quoted(extra));
            Err(InputError::new(cause, SEVEN_VALUES).at_line(line))
        }
    }
}

/// Whether the text has enough words for a ride.
pub fn is_complete(text: &str) -> bool {
    words(text).count() >= 7
}

/// Each word with the number of its line.
fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..)
        .zip(text.lines())
        .flat_map(|(number, line)| line.split_whitespace().map(move |word| (number, word)))
}

struct Fields<Words> {
    words: Words,
    /// The line of the last word read, or 0.
    line: usize,
}

impl<'a, Words: Iterator<Item = (usize, &'a str)>> Fields<Words> {
    fn read<T>(&mut self, name: &str, parse: fn(&str) -> Parsed<T>) -> Parsed<T> {
        let Some((line, word)) = self.words.next() else {
            let cause = format!("the input ends before the {name}");
            return Err(InputError::new(cause, SEVEN_VALUES).at_line(self.line + 1));
        };
        self.line = line;
        parse(word).map_err(|error| error.at(name).at_line(line))
    }
}

fn refusal(word: &str, fault: &str, remedy: &str) -> InputError {
    InputError::new(format!("{} is {fault}", quoted(word)), remedy)
}

fn number_from(least: u64, word: &str) -> Parsed<u64> {
    let remedy = format!("write a whole number, {least} or more, in digits only");
    match word.parse::<u64>() {
        Ok(number) if number >= least => Ok(number),
        Ok(_) => Err(refusal(word, "too small", &remedy)),
        Err(error) if *error.kind() == IntErrorKind::PosOverflow => {
            let remedy = format!("write a number up to {}", u64::MAX);
            Err(refusal(word, "too large", &remedy))
        }
        Err(_) => Err(refusal(word, "not a whole number", &remedy)),
    }
}

pub fn whole_number(word: &str) -> Parsed<u64> {
    number_from(0, word)
}

pub fn positive_number(word: &str) -> Parsed<NonZeroU64> {
    number_from(1, word).map(|number| NonZeroU64::new(number).expect("at least 1"))
}

pub fn direction(word: &str) -> Parsed<Direction> {
    match word.to_lowercase().as_str() {
        // Keyboards on which the caret is a dead key type the accent "ˆ".
        "^" | "ˆ" | "up" => Ok(Direction::Up),
        "v" | "down" => Ok(Direction::Down),
        _ => Err(refusal(word, "not a direction", "write ^ or up, v or down")),
    }
}

fn detail(word: &str) -> Parsed<Detail> {
    match word.to_lowercase().as_str() {
        "verbose" => Ok(Detail::Verbose),
        "quiet" => Ok(Detail::Quiet),
        _ => Err(refusal(
            word,
            "not a level of detail",
            "write verbose for every stop, or quiet for the start floor only",
        )),
    }
}

fn hour(word: &str) -> Parsed<u8> {
    let hour = word.parse().ok().filter(|&hour| hour < 24);
    hour.ok_or_else(|| refusal(word, "not an hour", "write the hour as a number from 0 to 23"))
}

fn minute(word: &str) -> Parsed<u8> {
    let minute = word.parse().ok().filter(|&minute| minute < 60);
    minute.ok_or_else(|| refusal(word, "not a minute", "write the minute as a number from 0 to 59"))
}

/// Reads `H:MM`.
pub fn time_of_day(word: &str) -> Parsed<TimeOfDay> {
    let (hours, minutes) = word
        .split_once(':')
        .ok_or_else(|| refusal(word, "not a time of day", "write H:MM, such as 9:30"))?;
    Ok(TimeOfDay::new(hour(hours)?, minute(minutes)?))
}
