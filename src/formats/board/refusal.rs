//! What to tell the user of a table that is not read.

use foldhash::HashSet;

use super::columns::words::{self, Role};
use super::columns::{Header, Sample};
use super::table::{Grid, Row, markup};
use crate::base::text::quoted;
use crate::base::{Action, InputError, Verdict};

/// Why a table was not read. Of a page's tables, the most telling refusal is reported.
pub struct Refusal {
    pub error: InputError,
    pub is_about_a_board: bool,
}

impl From<InputError> for Refusal {
    fn from(error: InputError) -> Self {
        Self { error, is_about_a_board: true }
    }
}

pub const SAVE_INSTEAD: &str =
    "save the full scoreboard, with a time in each solved cell, or the contest's event feed";

pub fn not_a_board() -> Refusal {
    let cause = "no scoreboard here: no table has a row per team and a column per problem";
    Refusal { error: InputError::new(cause, SAVE_INSTEAD), is_about_a_board: false }
}

pub fn no_table(html: &str) -> InputError {
    if html.contains("<script") {
        return InputError::new(
            "the page has no table or list of teams with solve times; a script may draw its board, or it may only link to one",
            "open the board in a browser and save it as \"Webpage, complete\", or give the data file that the script loads",
        );
    }
    InputError::new("the page has no table or list of teams with solve times", SAVE_INSTEAD)
}

pub fn no_problems(header: &Header<'_>, sample: &Sample<'_>) -> Refusal {
    if header.column_with(Role::Solved).is_none() || sample.rows.is_empty() {
        return not_a_board();
    }
    InputError::new("the board has totals only, and no solve times", SAVE_INSTEAD).into()
}

pub fn no_names() -> Refusal {
    InputError::new("the board has no column of team names", "add one, headed Team").into()
}

/// Blames a spreadsheet, if the cells of the labelled problems hold dates.
pub fn dates(header: &Header<'_>, sample: &Sample<'_>) -> Option<Refusal> {
    let columns = || header.labelled.iter().flat_map(|(slot, _)| slot.columns());
    let cells = sample.rows.iter().flat_map(|row| columns().map(|it| markup::plain(row.cell(it))));
    let date = cells.into_iter().find(|text| words::is_date(text))?;
    let cause =
        format_args!("a spreadsheet has turned cells such as 1/30 into dates ({})", quoted(&date));
    let remedy = "give the original file, or format the columns as text and type them again";
    Some(InputError::new(cause, remedy).into())
}

/// Names a judge's log, by its headings or by a column of verdicts that no other column has.
pub fn log(grid: &Grid) -> Option<Refusal> {
    const FIRST: usize = 40;
    let rows = || grid.rows().take(FIRST);
    let holds_verdicts = |column: &usize| {
        let verdict = |row: Row<'_>| Verdict::named(&markup::plain(row.cell(*column)));
        let verdicts: Vec<_> = rows().filter_map(verdict).collect();
        // Any sheet may have a column of "yes" and "no".
        verdicts.len() * 2 > rows().len() && HashSet::from_iter(verdicts).len() > 2
    };
    let is_log = rows().take(3).any(|row| words::head_a_log(row.cells().take(FIRST)))
        || (0..FIRST).filter(holds_verdicts).count() == 1;
    is_log.then(|| {
        let cause = "this is a log of submissions, with a row for each, and not a scoreboard";
        let error = InputError::new(cause, SAVE_INSTEAD);
        error.offer("to add it to the judge site's statistics", Action::Import).into()
    })
}
