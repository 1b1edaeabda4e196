//! Scoreboards as grids: saved pages, separated values and workbooks.
//!
//! A file becomes a `Page` of `Grid`s. For each grid, `plan` finds the reading of a `Sample` that
//! the board's own totals confirm, and `rows` applies it to every row. Nothing here knows which
//! program made a page: dialects are rows of the table in `grammar`.

mod choose;
mod colour;
mod copies;
mod doubt;
mod grammar;
mod grid;
mod header;
mod html;
mod labels;
mod layout;
mod markup;
mod names;
mod oddity;
mod page;
mod plan;
mod prose;
mod refusal;
mod rows;
mod sample;
mod search;
mod sections;
mod sheet;
mod split;
mod statement;
mod table;
#[cfg(test)]
mod tests;
mod tokens;
mod totals;
mod vetting;
mod vjudge;
mod words;
mod workbook;
mod write;

pub use layout::{CHOICES, CellLayout, Named};
pub use vjudge::write_vjudge;
pub use workbook::Workbook;
pub use write::{sheet_rows, write_csv};

use super::{Evidence, ReadOptions, Reading};
use crate::base::error::InputError;
use crate::base::separated;
use crate::contest::{Contest, Problem};

/// Reads HTML, or text with separated values.
pub fn read_text(text: &str, options: &ReadOptions) -> Result<Reading, InputError> {
    let start = &text[..text.floor_char_boundary(4096)];
    if start.contains("MIME-Version:") && start.contains("multipart/related") {
        return Err(InputError::new(
            "this is a single-file web archive (MHTML)",
            "open it in a browser and save it as \"Webpage, complete\"",
        ));
    }
    let html = statement::before_end(text);
    if html.len() < text.len() && html.trim().is_empty() {
        return Ok(no_rows());
    }
    let begins_as_html = html.trim_start().starts_with('<');
    let as_sheet = || choose::read(sheet::parse_separated(text)?, "separated values", options);
    let as_html = || match html::parse(html)? {
        page if page.tables.is_empty() => Err(refusal::no_table(html)),
        page => choose::read(page, choose::HTML, options),
    };
    // A page may begin with stray text, and a sheet with a name that looks like a tag.
    match (begins_as_html, html.contains("<td") || html.contains("<TD")) {
        (true, true) => as_html(),
        (true, false) => as_html().or_else(|error| as_sheet().map_err(|_| error)),
        (false, true) => as_sheet().or_else(|_| as_html()),
        (false, false) => {
            as_sheet().map_err(|error| separated::json_below(start.as_bytes()).unwrap_or(error))
        }
    }
}

pub fn read_workbook(
    bytes: &[u8],
    format: Workbook,
    options: &ReadOptions,
) -> Result<Reading, InputError> {
    choose::read(workbook::parse(bytes, format)?, "workbook", options)
}

/// The original task's input with nothing before its `END`.
fn no_rows() -> Reading {
    let problems =
        (0..8).map(|index| Problem { label: Problem::default_label(index), title: None });
    let contest = Contest { problems: problems.collect(), ..Contest::default() };
    Reading { may_be_empty: true, ..Reading::new("HTML scoreboard", Evidence::Board, contest) }
}
