//! A few rows from all over a table, on which readings are tried. Its size is bounded.

use std::ops::Range;

use super::header::{Header, Slot};
use super::words;
use crate::formats::board::cell::tokens::Tokens;
use crate::formats::board::table::markup::{self, IMAGE};
use crate::formats::board::table::{Grid, Row};

const MOST_ROWS: usize = 60;
const FEWEST_ROWS: usize = 8;
const MOST_CELLS: usize = 2000;

pub struct Sample<'a> {
    pub rows: Vec<Row<'a>>,
    /// The usual number of columns.
    pub width: usize,
    cells: Vec<Vec<Tokens>>,
    totals: Vec<Vec<Tokens>>,
    is_text: Vec<bool>,
}

impl<'a> Sample<'a> {
    /// Half of the rows come from the top, where the solves are.
    pub fn new(grid: &'a Grid, header: &Header<'_>) -> Self {
        let body = header.end..grid.row_count();
        let usual_width = grid.cell_count() / grid.row_count().max(1);
        let half = (MOST_CELLS / usual_width.max(1)).clamp(FEWEST_ROWS, MOST_ROWS) / 2;
        let rest = body.clone().skip(half);
        let spread = rest.clone().step_by(rest.len().div_ceil(half).max(1));
        let rows = body.take(half).chain(spread).map(|index| grid.row(index));
        let mut rows: Vec<_> =
            rows.filter(|&row| could_be_team(row) && !header.is_repeated_in(row)).collect();

        // A team may well be called "First Blood" or "404", and the sample can do without it.
        let is_summary = |row: Row<'_>| {
            row.cells()
                .map(markup::plain)
                .find(|text| Tokens::of(text).has_words)
                .is_none_or(|it| words::is_summary(&it))
        };
        leave_out_unless_all(&mut rows, is_summary);

        // The totals of a disqualified team need not be what its cells give.
        leave_out_unless_all(&mut rows, |row| row.cells().any(words::marks_disqualified));

        let mut widths: Vec<_> = rows.iter().map(|row| row.width()).collect();
        widths.sort_unstable();
        let width = widths.get(widths.len() / 2).copied().unwrap_or(0);
        let widest = widths.last().copied().unwrap_or(0).max(header.width());
        let lexed = |lex: fn(&str) -> Tokens| {
            rows.iter()
                .map(|row| (0..widest).map(|column| lex(row.cell(column))).collect())
                .collect()
        };
        let (cells, totals): (_, Vec<Vec<Tokens>>) = (lexed(Tokens::of), lexed(Tokens::of_total));
        let is_text_column = |column: usize| {
            let cells =
                rows.iter().zip(&totals).map(|(row, tokens)| (row.cell(column), &tokens[column]));
            cells.filter(|(text, tokens)| is_text(text, tokens)).count() * 2 > rows.len()
        };
        Self { is_text: (0..widest).map(is_text_column).collect(), cells, totals, rows, width }
    }

    pub fn columns(&self) -> Range<usize> {
        0..self.cells.first().map_or(0, Vec::len)
    }

    pub fn totals(&self, column: usize) -> impl Iterator<Item = &Tokens> + Clone {
        self.totals.iter().filter_map(move |row| row.get(column))
    }

    /// Each row's cell for a problem.
    pub fn slot(&self, slot: Slot) -> impl Iterator<Item = Tokens> {
        self.cells
            .iter()
            .map(move |row| slot.tokens(|column| row.get(column).copied().unwrap_or_default()))
    }

    /// Whether a column holds words, pictures or fractions rather than results.
    pub fn is_text(&self, column: usize) -> bool {
        self.is_text.get(column) == Some(&true)
    }

    /// Whether some cell has two numbers, which a rank or a plain total does not.
    pub fn has_compound_cells(&self, column: usize) -> bool {
        self.totals(column).any(|tokens| tokens.list().len() > 1 && !tokens.has_words)
    }

    /// Whether every row has one number in a column, as with a rank or a total.
    pub fn is_all_numbers(&self, column: usize) -> bool {
        self.totals(column).all(|tokens| {
            !tokens.has_words && tokens.list().len() == 1 && tokens.values().count() == 1
        })
    }
}

fn leave_out_unless_all(rows: &mut Vec<Row<'_>>, is_unfit: impl Fn(Row<'_>) -> bool) {
    if !rows.iter().copied().all(&is_unfit) {
        rows.retain(|&row| !is_unfit(row));
    }
}

fn is_text(cell: &str, tokens: &Tokens) -> bool {
    tokens.has_words
        || tokens.is_garbled
        || tokens.has_fraction() && tokens.list().len() == 1
        || tokens.is_empty() && cell.contains(|c: char| c == IMAGE || !c.is_ascii())
}

fn could_be_team(row: Row<'_>) -> bool {
    let is_result = |c: char| c.is_ascii_digit() || matches!(c, '+' | '✓' | '✔');
    row.filled() >= 2 && row.cells().any(|cell| cell.contains(is_result))
}
