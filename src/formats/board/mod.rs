//! Scoreboards as grids: saved pages, separated values and workbooks.
//!
//! A file goes through a folder for each stage. [`table`] makes grids of it, [`cell`] gives a text its
//! possible meanings, and [`columns`] looks a grid over. [`search`] then finds the reading that the
//! board's own totals confirm, and [`rows`] applies it. Nothing here knows which program made a page.

mod cell;
mod choose;
mod columns;
mod fixed;
mod html;
mod prose;
mod read;
mod refusal;
mod rows;
mod search;
mod table;
#[cfg(test)]
mod tests;
mod write;

pub use cell::{CHOICES, CellOptions, Named};
pub use fixed::vjudge::write_vjudge;
pub use read::Precedent;
pub use table::Workbook;
pub use write::{sheet_rows, write_csv};

use super::{Evidence, ReadOptions, Reading};
use crate::base::{InputError, separated};
use crate::contest::{Contest, Problem};
use columns::words;
use fixed::statement;
use table::{sheet, workbook};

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
    let is_heading = |cell: &str| words::role(cell).is_some();
    let as_sheet = || {
        let sheet = sheet::parse_separated(text, is_heading)?;
        choose::read(sheet, "separated values", options).map_err(|refusal| refusal.error)
    };
    let as_html = || html::read(html, options);
    // A page may begin with stray text, and a sheet with a name that looks like a tag.
    match (begins_as_html, html.contains("<td") || html.contains("<TD")) {
        (true, true) => as_html(),
        (true, false) => as_html().or_else(|error| as_sheet().map_err(|_| error)),
        (false, true) => as_sheet().or_else(|_| as_html()),
        (false, false) => as_sheet().or_else(|error| {
            let error = separated::json_below(start.as_bytes()).unwrap_or(error);
            if html.contains("</") { as_html().map_err(|_| error) } else { Err(error) }
        }),
    }
}

pub fn read_workbook(
    bytes: &[u8],
    format: Workbook,
    options: &ReadOptions,
) -> Result<Reading, InputError> {
    choose::read(workbook::parse(bytes, format)?, "workbook", options)
        .map_err(|refusal| refusal.error)
}

/// The original task's input with nothing before its `END`.
fn no_rows() -> Reading {
    let problems =
        (0..8).map(|index| Problem { label: Problem::default_label(index), title: None });
    let contest = Contest { problems: problems.collect(), ..Contest::default() };
    Reading { may_be_empty: true, ..Reading::new("HTML scoreboard", Evidence::Board, contest) }
}
