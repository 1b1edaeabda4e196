//! Problem labels in a header row: `A`, `B`, `C` or `1`, `2`, `3`, and what boards add to them.

use super::words;
use crate::contest::Problem;
use crate::formats::board::table::Row;
use crate::formats::board::table::markup::{self, SEAM, TOOLTIP};

/// Where a label stands in its series.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Position {
    /// `B2` is the second letter, part 2.
    Letter {
        letter: u32,
        part: u32,
    },
    Number(u32),
}

impl Position {
    fn of(code: &str) -> Option<Self> {
        let (letters, digits) = split_where(code, |c| c.is_ascii_digit());
        let is_word = letters.len() > 2 || letters.len() == 2 && has_lower_case(letters);
        if letters.is_empty() || is_word {
            return code.parse().ok().map(Self::Number);
        }
        let add = |sum, letter: u8| sum * 26 + u32::from(letter.to_ascii_uppercase() - b'@');
        let part = if digits.is_empty() { 0 } else { digits.parse().ok()? };
        Some(Self::Letter { letter: letters.bytes().fold(0, add), part })
    }

    /// A contest may skip a few letters, where problems were withdrawn or are another division's.
    fn leads_to(self, next: Self) -> bool {
        match (self, next) {
            (Self::Letter { letter, part }, Self::Letter { letter: next, part: next_part }) => {
                (letter, part) < (next, next_part) && next - letter <= 4
            }
            (Self::Number(number), Self::Number(next)) => next.checked_sub(number) == Some(1),
            _ => false,
        }
    }
}

pub struct Label {
    pub column: usize,
    /// The columns that carry this label.
    pub width: usize,
    pub problem: Problem,
    position: Position,
}

impl Label {
    /// Reads `A`, `A2`, `Problem A`, `A: camper`, `A (3/11)`, `a-server`, `A tries`, `07` or `P7`.
    fn in_column(row: Row<'_>, column: usize) -> Option<Self> {
        let cell = row.spanning(column);
        let text = heading(cell)?;
        let (code, rest) = split_where(&text, |c| !c.is_ascii_alphanumeric());
        let position = Position::of(code)?;
        // `44 / 58` and `1:05` only begin as a label does.
        let goes_on_as_number = matches!(position, Position::Number(_))
            && rest.starts_with(['/', ':', '.', '%'])
            && rest[1..].trim().starts_with(|c: char| !c.is_alphabetic());
        if goes_on_as_number
            || rest.starts_with(char::is_alphanumeric)
            || words::role(&text).is_some()
        {
            return None;
        }

        let name = split_where(rest, |c| c == '(').0.trim_matches([' ', ':', '-', '.']);
        let is_short_name = has_lower_case(code) && !name.is_empty();
        let title = (!is_short_name && name.contains(char::is_alphabetic)).then(|| name.to_owned());
        let problem = Problem {
            label: if is_short_name { &text } else { code }.to_owned(),
            title: title_in_tooltip(cell, code).or(title),
        };
        Some(Self { column, width: 1, problem, position })
    }

    pub fn is_number(&self) -> bool {
        matches!(self.position, Position::Number(_))
    }
}

/// The longest run of labels in sequence, evenly spaced but for spacer columns.
pub fn longest_run(row: Row<'_>) -> Vec<Label> {
    let mut labels: Vec<Label> = Vec::new();
    for label in (0..row.width()).filter_map(|column| Label::in_column(row, column)) {
        match labels.last_mut() {
            Some(last)
                if (last.position, last.column + last.width) == (label.position, label.column) =>
            {
                last.width += 1
            }
            _ => labels.push(label),
        }
    }
    let mut runs: Vec<Vec<Label>> = Vec::new();
    for label in labels {
        match runs.last_mut().filter(|run| continues(run, &label)) {
            Some(run) => run.push(label),
            None => runs.push(vec![label]),
        }
    }
    runs.retain(|run| run.len() > 1 || run[0].position == Position::Letter { letter: 1, part: 0 });
    // Of equal runs the first wins, since a sheet's working columns follow its results.
    runs.into_iter().rev().max_by_key(Vec::len).unwrap_or_default()
}

fn continues(run: &[Label], next: &Label) -> bool {
    const WIDEST_PROBLEM: usize = 3;
    let last = &run[run.len() - 1];
    let gap = next.column - last.column;
    let is_evenly_spaced = match run {
        [first, second, ..] => gap.abs_diff(second.column - first.column) <= 1,
        _ => gap <= WIDEST_PROBLEM,
    };
    is_evenly_spaced && last.position.leads_to(next.position)
}

/// The line of a cell that could be a label, without "Problem" before it or "tries" after it.
fn heading(cell: &str) -> Option<String> {
    let lines = markup::lines(cell, markup::is_shown);
    let line =
        lines.iter().map(|line| words::without_problem(line)).find(|line| !line.is_empty())?;
    // In `<b>A</b><small>14/120</small>`, the seam ends the label.
    let first_piece = cell.split(SEAM).map(markup::plain).find(|piece| !piece.is_empty());
    let letter = first_piece.filter(|piece| piece.len() == 1 && line.contains('/'));
    Some(letter.unwrap_or_else(|| words::without_part(line).0.to_owned()))
}

/// Reads `problem 'A - Absurd Roads'`.
fn title_in_tooltip(cell: &str, code: &str) -> Option<String> {
    let tooltip = markup::aside(cell, TOOLTIP)?;
    let title = words::without_problem(&tooltip);
    let title = title.strip_prefix('\'').and_then(|it| it.strip_suffix('\'')).unwrap_or(title);
    Some(title.strip_prefix(&format!("{code} - ")).unwrap_or(title).to_owned())
}

fn split_where(text: &str, test: fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(test).unwrap_or(text.len()))
}

fn has_lower_case(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_lowercase())
}
