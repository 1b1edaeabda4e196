//! A page's board is in its tables, or else drawn with other elements.

use super::choose::{self, HTML, SMALL_TABLE_CELLS};
use super::columns::Header;
use super::refusal::{self, Refusal};
use super::table::{Drawing, Grid, Page, html};
use crate::base::InputError;
use crate::formats::{ReadOptions, Reading};

pub fn read(text: &str, options: &ReadOptions) -> Result<Reading, InputError> {
    let page = html::parse(text)?;
    let largest = page.tables.iter().map(Grid::cell_count).max();
    let surroundings = page.without_tables();
    let in_tables = choose::read(page, HTML, options);
    // A small table that reads may only be a legend, a podium or one row.
    if in_tables.is_ok() && largest > Some(SMALL_TABLE_CELLS) {
        return in_tables.map_err(|refusal| refusal.error);
    }
    let drawn = match Drawing::parse(text, |grid| Header::find(grid).labelled.len() > 1) {
        Ok(drawing) => read_drawn(&drawing, &surroundings, options),
        // Old tables leave so many tags open that the limit on nesting says nothing of them.
        Err(error) => Err(Refusal { error, is_about_a_board: largest.is_none() }),
    };
    let teams = |reading: &Reading| reading.contest.teams.len();
    match (in_tables, drawn) {
        (Ok(small), Ok(drawn)) if teams(&drawn) > teams(&small) => Ok(drawn),
        (Ok(reading), _) | (_, Ok(reading)) => Ok(reading),
        (Err(refusal), _) | (_, Err(refusal)) if refusal.is_about_a_board => Err(refusal.error),
        (Err(refusal), _) => {
            Err(if largest.is_none() { refusal::no_table(text) } else { refusal.error })
        }
    }
}

/// Reads the largest drawn grid that is a board. The others are mostly its own rows, cut otherwise.
fn read_drawn(
    drawing: &Drawing,
    surroundings: &Page,
    options: &ReadOptions,
) -> Result<Reading, Refusal> {
    for layout in drawing.layouts() {
        let (grid, cut_short) = drawing.grid(layout)?;
        let header = Header::find(&grid);
        let is_headed = header.labelled.len() > 1
            && (0..header.width()).any(|column| header.role(column).is_some());
        let page = Page { tables: vec![grid], cut_short, ..surroundings.without_tables() };
        let reading = choose::read(page, HTML, options);
        // Any list makes a grid. Without a header, it takes both totals to show that it is a board.
        if is_headed || reading.as_ref().is_ok_and(has_both_totals) {
            return reading;
        }
    }
    Err(refusal::not_a_board())
}

/// One row or one problem agrees with some numbers by chance.
fn has_both_totals(reading: &Reading) -> bool {
    let printed = reading.contest.teams.iter().filter_map(|team| team.printed);
    printed.filter(|it| it.solved.is_some() && it.penalty.is_some()).count() > 1
        && reading.contest.problems.len() > 1
}
