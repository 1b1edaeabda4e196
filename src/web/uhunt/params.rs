//! Reads the parts of a path as leniently as uHunt's clients need, and holds the API's limits.

use std::borrow::Cow;
use std::fmt::Display;
use std::num::IntErrorKind;
use std::ops::Range;

use axum::http::StatusCode;
use percent_encoding::percent_decode_str;

use crate::base::limits::request::{LIST_ITEMS, ROWS};
use crate::base::text::quoted;
use crate::web::ApiError;

/// The message says what to ask instead.
pub fn refusal(message: impl Display) -> ApiError {
    ApiError::new(StatusCode::BAD_REQUEST, message)
}

pub fn no_such_path() -> ApiError {
    let message = "this uHunt route takes other parameters; docs/reference/uhunt.md lists them";
    ApiError::new(StatusCode::NOT_FOUND, message)
}

pub fn text(part: &str) -> Cow<'_, str> {
    percent_decode_str(part).decode_utf8_lossy()
}

pub fn number(part: &str) -> Result<i64, ApiError> {
    whole_number(&text(part))
}

/// Drops a point and the digits after it. A number that is too large becomes the largest.
fn whole_number(text: &str) -> Result<i64, ApiError> {
    let whole = match text.trim().split_once('.') {
        Some((whole, fraction)) if fraction.bytes().all(|it| it.is_ascii_digit()) => whole,
        _ => text.trim(),
    };
    whole.parse::<i64>().or_else(|error| match error.kind() {
        IntErrorKind::PosOverflow => Ok(i64::MAX),
        IntErrorKind::NegOverflow => Ok(i64::MIN),
        _ => Err(refusal(format!("{} is not a whole number", quoted(text)))),
    })
}

/// A negative number is no rows.
pub fn count(part: &str) -> Result<usize, ApiError> {
    Ok(usize::try_from(number(part)?.max(0)).unwrap_or(usize::MAX))
}

/// Numbers between commas, each once, in the order given.
pub fn numbers(part: &str) -> Result<Vec<i64>, ApiError> {
    let mut numbers = Vec::new();
    let list = text(part);
    let items = list.split(',').filter(|item| !item.trim().is_empty());
    check_list(items.clone().count())?;
    for item in items {
        let number = whole_number(item)?;
        if !numbers.contains(&number) {
            numbers.push(number);
        }
    }
    Ok(numbers)
}

/// The ranks from `first` on, among those up to `last`.
pub fn ranks_from(first: usize, count: usize, last: usize) -> Result<Range<usize>, ApiError> {
    let ranks = first.max(1)..first.saturating_add(count).min(last + 1);
    check_rows(ranks.len())?;
    Ok(ranks)
}

/// A rank with its neighbours, among those up to `last`.
pub fn ranks_around(
    rank: usize,
    [above, below]: [usize; 2],
    last: usize,
) -> Result<Range<usize>, ApiError> {
    let above = above.min(rank - 1);
    ranks_from(rank - above, below.saturating_add(above + 1), last)
}

pub fn check_list(length: usize) -> Result<(), ApiError> {
    if length > LIST_ITEMS {
        let cause = format!("a list has {length} items; ask for {LIST_ITEMS} at a time");
        return Err(refusal(cause));
    }
    Ok(())
}

/// An answer is refused rather than cut short, which a client could not tell from its end.
pub fn check_rows(rows: usize) -> Result<(), ApiError> {
    if rows > ROWS {
        let cause = format!("the answer would have {rows} rows; ask for {ROWS} at a time");
        return Err(refusal(cause));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_as_clients_send_them() {
        for text in ["123", "123.", "123.75", "+123", "%20123", "0123"] {
            assert_eq!(number(text).unwrap(), 123, "{text}");
        }
        assert_eq!(number(&"9".repeat(30)).unwrap(), i64::MAX);
        assert_eq!(count("-1").unwrap(), 0);
        assert_eq!(numbers("3%2C1,3,%202.,").unwrap(), vec![3, 1, 2]);
        for text in ["", ".", "undefined", "12a", "1.2.3", "1.5e9"] {
            assert!(number(text).is_err(), "{text}");
        }
    }

    #[test]
    fn only_rows_that_exist_count_against_the_limit() {
        assert_eq!(ranks_from(0, usize::MAX, 5).unwrap(), 1..6);
        assert_eq!(ranks_around(3, [usize::MAX; 2], 5).unwrap(), 1..6);
        assert_eq!(ranks_around(3, [1, 0], 5).unwrap(), 2..4);
        assert_eq!(ranks_from(1, ROWS, 1 << 20).unwrap(), 1..ROWS + 1);
        assert!(ranks_from(1, ROWS + 1, 1 << 20).is_err());
    }
}
