//! The workbook of a VJudge replay. It has no header and no totals, so its shape must vouch for it.

use crate::contest::Contest;
use crate::contest::standings::Standings;
use crate::formats::board::cell::tokens::{LONG_CLOCK, MINUS_NUMBER, NUMBER, Tokens};
use crate::formats::board::table::Grid;
use crate::formats::written::Written;

pub fn has_shape(grid: &Grid) -> bool {
    let mut results =
        grid.rows().flat_map(|row| row.cells().skip(1)).filter(|cell| !cell.is_empty()).peekable();
    results.peek().is_some()
        && results.all(|cell| {
            let tokens = Tokens::of(cell);
            let is_solve = tokens.shape() == [LONG_CLOCK, NUMBER, 0, 0] && cell.contains('/');
            let is_failure = tokens.shape() == [MINUS_NUMBER, 0, 0, 0] && cell.starts_with('(');
            !tokens.has_words && (is_solve || is_failure)
        })
}

/// Writes a row per team: its name, then `h:mm:ss/tries` or `(-tries)` for each problem.
pub fn write_vjudge(contest: &Contest) -> Written {
    /// A user of VJudge reports this limit.
    const MOST_TEAMS: usize = 2000;
    let bytes = workbook(contest).expect("a contest's limits are within a sheet's");
    let too_many = (contest.teams.len() > MOST_TEAMS).then(|| {
        format!(
            "VJudge is reported to take {MOST_TEAMS} teams at most; all {} are written",
            contest.teams.len()
        )
    });
    Written { bytes, notes: too_many.into_iter().map(Into::into).collect() }
}

fn workbook(contest: &Contest) -> Result<Vec<u8>, rust_xlsxwriter::XlsxError> {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    // A fixed date keeps the output the same from run to run.
    let created = rust_xlsxwriter::ExcelDateTime::from_ymd(2000, 1, 1)?;
    workbook.set_properties(&rust_xlsxwriter::DocProperties::new().set_creation_datetime(&created));
    let sheet = workbook.add_worksheet();
    let standings = Standings::new(contest, None);
    for (line, row) in (0..).zip(&standings.rows) {
        sheet.write_string(line, 0, &contest.teams[row.team].name)?;
        for (column, cell) in (1..).zip(standings.cells.of_team(row.team)) {
            match (cell.solved, cell.attempts()) {
                (Some(time), tries) => {
                    sheet.write_string(line, column, format!("{time:#}/{tries}"))?
                }
                (None, 0) => continue,
                (None, tries) => sheet.write_string(line, column, format!("(-{tries})"))?,
            };
        }
    }
    workbook.save_to_buffer()
}
