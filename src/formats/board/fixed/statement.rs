//! The shape of the original task: rank, name, eight `tries/minute` cells, solved and penalty.

use crate::formats::board::table::{Row, markup};

pub const PROBLEMS: std::ops::Range<usize> = 2..10;
pub const NAME_COLUMN: usize = 1;

/// The text before the line `END`. Elsewhere in a page, such a line is a team's name.
pub fn before_end(html: &str) -> &str {
    let lower_ends = |text: &str, end: &str| {
        text.get(text.len().saturating_sub(end.len())..)
            .is_some_and(|it| it.eq_ignore_ascii_case(end))
    };
    let is_bare = html.trim_start().get(..3).is_some_and(|start| start.eq_ignore_ascii_case("<tr"));
    let ends = memchr::memmem::find_iter(html.as_bytes(), "END").find(|&at| {
        let before = html[..at].trim_end_matches([' ', '\t']);
        let after = html[at + 3..].trim_start_matches([' ', '\t']);
        let is_line = (before.is_empty() || before.ends_with(['\n', '\r']))
            && (after.is_empty() || after.starts_with(['\n', '\r']));
        is_line && {
            let before = before.trim_end();
            is_bare
                || before.is_empty()
                || lower_ends(before, "</tr>")
                || lower_ends(before, "</table>")
        }
    });
    &html[..ends.unwrap_or(html.len())]
}

pub fn has_shape(row: Row<'_>) -> bool {
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let is_cell = |column| {
        let text = markup::plain(row.cell(column));
        let parts = text.split_once('/');
        text.is_empty()
            || parts
                .is_some_and(|(tries, time)| is_number(tries) && (time == "--" || is_number(time)))
    };
    let is_total = |column| markup::plain(row.cell(column)).parse::<i64>().is_ok();
    row.width() == PROBLEMS.end + 2
        && PROBLEMS.into_iter().all(is_cell)
        && is_total(PROBLEMS.end)
        && is_total(PROBLEMS.end + 1)
}
