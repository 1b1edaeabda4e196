//! Says what is wrong with a line that was not accepted.

use super::parse::{self, LONGEST_LINE};
use super::words::is_unfit;
use crate::base::InputError;
use crate::base::text::{counted, quoted};

const SHAPE: &str =
    "write a problem, a user and seconds with spaces between, such as: 100 ann 0.127";
const SECONDS: &str = "write seconds with a point and up to three decimals, such as 0.127";

/// `is_first` tells that no submission came before the line.
pub fn explain(line: &[u8], is_first: bool) -> InputError {
    if line.contains(&0) {
        let cause =
            "the line has zero bytes, as binary files and UTF-16 without a byte order mark do";
        return InputError::new(cause, "save the input as UTF-8 text");
    }
    if line.trim_ascii().contains(&b'\r') {
        let cause = "a carriage return is in the middle of the line";
        return InputError::new(cause, "save the input with LF or CRLF line ends");
    }
    if line.len() > LONGEST_LINE {
        let cause = format!("the line is longer than {LONGEST_LINE} bytes");
        return InputError::new(cause, "put each submission on a line of its own");
    }
    let Ok(line) = str::from_utf8(line) else {
        return InputError::new("the line is not UTF-8", "save the input as UTF-8 text");
    };
    let is_blank = |c: char| u8::try_from(c).is_ok_and(parse::is_blank);
    if let Some(unfit) = line.chars().find(|&c| !is_blank(c) && is_unfit(c)) {
        let code = u32::from(unfit);
        let cause = format!(
            "{} has the control or invisible character U+{code:04X}",
            quoted(line.trim_ascii())
        );
        return InputError::new(cause, "remove it, or type a plain space in its place");
    }
    match line.split_ascii_whitespace().collect::<Vec<_>>()[..] {
        [_, _, time] if parse::seconds(time.as_bytes()).is_none() => bad_time(time, is_first),
        [_, _, _] => InputError::new(
            "there are more than 4 billion different words",
            "split the input by problem",
        ),
        ref words => bad_shape(line.trim_ascii(), words.len(), is_first),
    }
}

fn bad_shape(line: &str, words: usize, is_first: bool) -> InputError {
    let remedy = if line.bytes().all(|byte| byte.is_ascii_digit()) {
        "a count may only be the first line, and must be the number of submissions"
    } else if line.matches([',', ';', '|']).count() >= 2 {
        "separate the problem, the user and the seconds with spaces or tabs, and nothing else"
    } else if is_first && !line.contains(|c: char| c.is_ascii_digit()) {
        "if this line is a title or a header, remove it"
    } else {
        SHAPE
    };
    let cause = format!("{} has {}, not 3", quoted(line), counted(words, "word"));
    InputError::new(cause, remedy)
}

fn bad_time(time: &str, is_first: bool) -> InputError {
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let (whole, decimals) = time.split_once(['.', ',']).unwrap_or((time, ""));
    let (cause, remedy) = if !time.contains(|c: char| c.is_ascii_digit()) && is_first {
        (
            "is not a running time",
            "if this line is a header, remove it; else give seconds, such as 0.127",
        )
    } else if !is_digits(whole) || !is_digits(decimals) || time.len() == 1 {
        ("is not a running time", SECONDS)
    } else if time.contains(',') {
        ("has a comma, which could mark decimals or thousands", SECONDS)
    } else if decimals.len() > 3 {
        ("has more than three decimals", SECONDS)
    } else {
        ("is above the longest running time, 4294967.295", SECONDS)
    };
    InputError::new(format_args!("{} {cause}", quoted(time)), remedy)
}
