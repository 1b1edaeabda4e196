//! Ids, running times and sizes, as programs and spreadsheets write them.

use super::Key;
use super::options::Unit;
use crate::base::limits::log::NAME_LENGTH;
use crate::base::text::{quoted, ungrouped};
use crate::base::{Action, InputError};

/// What the file's form says of the mark in `1,234` and `1.234`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Marks {
    DecimalPoint,
    /// Spreadsheets separate by semicolons where the decimal mark is a comma.
    Unknown,
}

pub fn id(text: &str) -> Result<Key, InputError> {
    let number = text.parse::<i64>().ok().or_else(|| {
        let text = text.strip_prefix('#').unwrap_or(text);
        let text = [".0", ",0", ".00", ",00"]
            .iter()
            .find_map(|zero| text.strip_suffix(zero))
            .unwrap_or(text);
        ungrouped(text).as_deref().unwrap_or(text).parse().ok()
    });
    match number {
        Some(number @ 1..) => Ok(Key::Number(number.unsigned_abs())),
        None if is_word(text) => Ok(Key::Word(text.into())),
        _ => Err(InputError::new(
            format_args!("{} is not a submission's id", quoted(text)),
            "write a whole number from 1 with all its digits, or a word of letters and digits",
        )),
    }
}

/// A spreadsheet's `1E+09` or `1.2E9` has lost digits, and a database's `NULL` is no id.
fn is_word(text: &str) -> bool {
    let is_plain = |it: char| it.is_alphanumeric() || "-_:/.".contains(it);
    let is_rounded = text.contains('.') && text.parse::<f64>().is_ok();
    text.len() <= NAME_LENGTH
        && text.starts_with(char::is_alphanumeric)
        && text.chars().all(is_plain)
        && !is_rounded
        && !is_absent(text)
}

#[derive(Debug, PartialEq, Eq)]
pub enum Fault {
    Malformed,
    NoUnit,
    AmbiguousMark,
}

/// An amount, rounded to the stored unit. A unit in the text goes before the one given.
pub fn amount<U: Unit>(text: &str, unit: Option<U>, marks: Marks) -> Result<u32, Fault> {
    if let Ok(whole) = text.parse()
        && unit.is_some_and(|unit| unit.size() == 1.0)
    {
        return Ok(whole);
    }
    // Kattis shows a run that was stopped as "> 1.00 s".
    let text = text.trim_start_matches('>').trim_start();
    let number = text.trim_end_matches(char::is_alphabetic);
    let unit = match &text[number.len()..] {
        "" => unit,
        name => Some(U::named(name).ok_or(Fault::Malformed)?),
    };
    let is_large = unit.is_none_or(|unit| unit.size() > 1.0);
    let has_one_comma = number.matches(',').count() == 1 && !number.contains('.');
    if is_large && U::COMES_IN_THOUSANDS && has_one_comma && ungrouped(number.trim_end()).is_some()
    {
        return Err(Fault::AmbiguousMark);
    }
    let value = decimal(number.trim_end(), is_large, marks)?;
    let size = match unit {
        Some(unit) => unit.size(),
        None if value == 0.0 => 1.0,
        None => return Err(Fault::NoUnit),
    };
    let rounded = (value * size).round();
    (rounded <= f64::from(u32::MAX)).then_some(rounded as u32).ok_or(Fault::Malformed)
}

/// No run takes thousands of a large unit, such as seconds, so there a lone mark is decimal.
fn decimal(text: &str, is_large_unit: bool, marks: Marks) -> Result<f64, Fault> {
    let plain = match (text.matches([',', '.']).count(), ungrouped(text)) {
        (1, Some(_)) if is_large_unit => text.replace(',', "."),
        (1, Some(_)) if marks == Marks::Unknown => return Err(Fault::AmbiguousMark),
        (1, Some(_)) if text.contains('.') => text.to_owned(),
        (_, Some(digits)) => digits,
        (_, None) => match text.rsplit_once([',', '.']) {
            Some((whole, fraction)) => {
                format!("{}.{fraction}", ungrouped(whole).as_deref().unwrap_or(whole))
            }
            None => text.to_owned(),
        },
    };
    let is_unsigned = plain.starts_with(|c: char| c.is_ascii_digit() || c == '.');
    (plain.parse().ok().filter(|_| is_unsigned)).ok_or(Fault::Malformed)
}

/// Whether it is how databases and data frames write that there is no value.
pub fn is_absent(text: &str) -> bool {
    const MARKS: [&str; 12] =
        ["", "-", "--", "---", "–", "—", "null", "none", "na", "n/a", "nan", "\\n"];
    !text.as_bytes().first().is_some_and(u8::is_ascii_digit)
        && MARKS.iter().any(|mark| mark.eq_ignore_ascii_case(text))
}

/// A count that is rounded, as in `1.2k`, is not read.
pub fn count(text: &str) -> Option<u32> {
    let whole = text.strip_suffix(".0").unwrap_or(text);
    ungrouped(whole).as_deref().unwrap_or(whole).parse().ok()
}

/// A number, or a difficulty in a word. Other words have no known order, and are not read.
pub fn rating(text: &str) -> Option<i32> {
    match &*text.to_lowercase() {
        "low" | "easy" => Some(1),
        "mid" | "medium" => Some(2),
        "high" | "hard" => Some(3),
        text => {
            let text = text.trim_start_matches('*');
            let number = ungrouped(text).as_deref().unwrap_or(text).parse::<f64>().ok();
            number.filter(|it| it.is_finite()).map(|it| it.round() as i32)
        }
    }
}

/// The words in which a bad amount is explained.
pub struct Measure {
    noun: &'static str,
    examples: &'static str,
    headers: &'static str,
    action: Action,
}

pub static RUNTIME: Measure = Measure {
    noun: "running time",
    examples: "127 ms or 0.127 s",
    headers: "runtime_ms or runtime_s",
    action: Action::SetRuntimeUnit,
};

pub static TIME_LIMIT: Measure = Measure {
    noun: "time limit",
    examples: "3000 ms or 3 s",
    headers: "time_limit_ms or time_limit_s",
    action: Action::SetRuntimeUnit,
};

pub static MEMORY: Measure = Measure {
    noun: "size",
    examples: "2048 KB or 2 MB",
    headers: "memory_kb, memory_mb or memory_bytes",
    action: Action::SetMemoryUnit,
};

impl Measure {
    pub fn explain(&self, fault: Fault, text: &str) -> InputError {
        let text = quoted(text);
        match fault {
            Fault::Malformed => InputError::new(
                format_args!("{text} is not a {}", self.noun),
                format_args!("write an amount such as {}, or leave it empty", self.examples),
            ),
            Fault::NoUnit => InputError::new(
                format_args!("{text} has no unit"),
                format_args!("name the field {}", self.headers),
            )
            .offer("to keep its name", self.action.clone()),
            Fault::AmbiguousMark => InputError::new(
                format_args!("the mark in {text} could set off thousands or decimals"),
                "write whole numbers with no mark",
            ),
        }
    }
}
