//! Ids, running times and sizes, as programs and spreadsheets write them.

use super::options::Unit;
use crate::base::InputError;
use crate::base::text::{quoted, ungrouped};
use crate::ranking::SubmissionId;

/// What the file's form says of the mark in `1,234` and `1.234`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Marks {
    DecimalPoint,
    /// Spreadsheets separate by semicolons where the decimal mark is a comma.
    Unknown,
}

pub fn id(text: &str) -> Result<SubmissionId, InputError> {
    let number = text.parse::<i64>().ok().or_else(|| {
        let text = text.strip_prefix('#').unwrap_or(text);
        let text = [".0", ",0", ".00", ",00"]
            .iter()
            .find_map(|zero| text.strip_suffix(zero))
            .unwrap_or(text);
        ungrouped(text).as_deref().unwrap_or(text).parse().ok()
    });
    match number {
        Some(number @ 1..) => Ok(SubmissionId(number.unsigned_abs())),
        _ => Err(InputError::new(
            format_args!("{} is not a submission's id", quoted(text)),
            "write a whole number from 1 to 2^63 - 1, with all its digits",
        )),
    }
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
