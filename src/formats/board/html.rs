//! A page's board is in its tables, or else drawn with other elements.

use super::choose::{self, HTML, SMALL_TABLE_CELLS};
use super::columns::Header;
use super::refusal::{self, Refusal};
use super::table::{Grid, Page, drawn, html};
use crate::base::InputError;
use crate::formats::{ReadOptions, Reading};

pub fn read(text: &str, options: &ReadOptions) -> Result<Reading, InputError> {
    let page = html::parse(text)?;
    let cells: usize = page.tables.iter().map(Grid::cell_count).sum();
    let surroundings =
        Page { title: page.title.clone(), prose: page.prose.clone(), ..Page::default() };
    let in_tables = choose::read(page, HTML, options);
    // A small table that reads may only be a legend or a podium.
    if in_tables.is_ok() && cells > SMALL_TABLE_CELLS {
        return in_tables.map_err(|refusal| refusal.error);
    }
    let teams = |reading: &Reading| reading.contest.teams.len();
    match (in_tables, read_drawn(text, surroundings, options)) {
        (Ok(small), Ok(drawn)) if teams(&drawn) > teams(&small) => Ok(drawn),
        (Ok(reading), _) | (_, Ok(reading)) => Ok(reading),
        (Err(refusal), _) | (_, Err(refusal)) if refusal.is_about_a_board => Err(refusal.error),
        (Err(refusal), _) => Err(if cells == 0 { refusal::no_table(text) } else { refusal.error }),
    }
}

fn read_drawn(text: &str, surroundings: Page, options: &ReadOptions) -> Result<Reading, Refusal> {
    let drawn = drawn::parse(text, |grid| Header::find(grid).labelled.len() > 1)?;
    choose::read(
        Page { title: surroundings.title, prose: surroundings.prose, ..drawn },
        HTML,
        options,
    )
}
