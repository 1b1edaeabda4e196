//! A table as rows of cell texts, whatever file it came from.
//!
//! A cell that spans columns or rows stands in each of its places, so columns line up.

use std::ops::Range;

use super::markup::{self, BREAK};
use crate::base::InputError;
use crate::contest::limits;

/// Where a cell's text is in its grid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place {
    start: u32,
    end: u32,
}

impl Place {
    pub fn bytes(self) -> usize {
        (self.end - self.start) as usize
    }
}

#[derive(Clone, Copy)]
struct RowStart {
    cell: u32,
    text: u32,
    number: u32,
}

#[derive(Default)]
pub struct Grid {
    text: String,
    places: Vec<Place>,
    rows: Vec<RowStart>,
}

#[derive(Clone, Copy)]
pub struct Row<'a> {
    text: &'a str,
    places: &'a [Place],
    own_text: u32,
    /// What messages call the row: its line in a sheet, its position in a page's table.
    pub number: u32,
}

impl Grid {
    pub fn begin_row(&mut self, number: u32) {
        let (cell, text) = (self.places.len() as u32, self.text.len() as u32);
        self.rows.push(RowStart { cell, text, number });
    }

    /// Adds a cell whose text `write` appends.
    pub fn push(&mut self, write: impl FnOnce(&mut String)) -> Place {
        let start = self.text.len() as u32;
        write(&mut self.text);
        let place = Place { start, end: self.text.len() as u32 };
        self.places.push(place);
        place
    }

    /// Adds a cell of text that has no markup.
    pub fn push_plain(&mut self, cell: &str) {
        let unmarked = |c: char| if c != BREAK && c < ' ' { ' ' } else { c };
        self.push(|text| text.extend(cell.chars().map(unmarked)));
    }

    /// As [`Self::push_plain`], for cells that are parts of one text, in order.
    pub fn push_parts<'a>(&mut self, whole: &'a str, cells: impl Iterator<Item = &'a str>) {
        if !markup::is_unmarked(whole) {
            return cells.for_each(|cell| self.push_plain(cell));
        }
        let place = |cell: &str| {
            let start = (self.text.len() + (cell.as_ptr().addr() - whole.as_ptr().addr())) as u32;
            Place { start, end: start + cell.len() as u32 }
        };
        self.places.extend(cells.map(place));
        self.text.push_str(whole);
    }

    /// Refuses a table that is too long, or a file whose tables have too many `cells` in all.
    pub fn check_size(&self, cells: usize) -> Result<(), InputError> {
        limits::at_most(limits::ROWS, self.rows.len(), "rows in a table")?;
        limits::at_most(limits::TABLE_CELLS, cells, "table cells")
    }

    /// Adds a further place of a cell that spans.
    pub fn push_again(&mut self, place: Place) {
        self.places.push(place);
    }

    pub fn cell_count(&self) -> usize {
        self.places.len()
    }

    pub fn row_count(&self) -> usize {
        self.rows.len()
    }

    pub fn row(&self, index: usize) -> Row<'_> {
        let start = self.rows[index];
        let end = self.rows.get(index + 1).map_or(self.places.len(), |next| next.cell as usize);
        Row {
            text: &self.text,
            places: &self.places[start.cell as usize..end],
            own_text: start.text,
            number: start.number,
        }
    }

    pub fn rows(&self) -> impl DoubleEndedIterator<Item = Row<'_>> + ExactSizeIterator + Clone {
        (0..self.rows.len()).map(|index| self.row(index))
    }

    /// A copy of some rows and columns, in which no cell spans.
    pub fn part(&self, rows: Range<usize>, columns: Range<usize>) -> Self {
        let mut part = Self::default();
        for row in rows.map(|index| self.row(index)) {
            part.begin_row(row.number);
            for column in columns.start..columns.end.min(row.width()) {
                part.push(|text| text.push_str(row.own_cell(column)));
            }
        }
        part
    }

    /// Adds the rows of a table that carries on from this one.
    pub fn append(&mut self, next: &Self) {
        let (cells, text) = (self.places.len() as u32, self.text.len() as u32);
        let rows = self.rows.len() as u32;
        self.text.push_str(&next.text);
        let moved = |place: &Place| Place { start: place.start + text, end: place.end + text };
        self.places.extend(next.places.iter().map(moved));
        self.rows.extend(next.rows.iter().map(|row| RowStart {
            cell: row.cell + cells,
            text: row.text + text,
            number: row.number + rows,
        }));
    }

    /// Joins each pair of rows in which the name spans both, and the lower has only numbers.
    pub fn with_split_rows_joined(self, has_words: fn(&str) -> bool) -> Self {
        if !self.rows().any(|row| row.is_lower_half(has_words)) {
            return self;
        }
        let mut joined = Self::default();
        let mut rows = self.rows().peekable();
        while let Some(upper) = rows.next() {
            let lower = rows.next_if(|row| row.is_lower_half(has_words));
            joined.begin_row(upper.number);
            let mut last = Place::default();
            for column in 0..upper.width() {
                if upper.continues_left(column) {
                    joined.push_again(last);
                    continue;
                }
                let below = lower.filter(|lower| !lower.continues_above(column));
                last = joined.push(|text| {
                    text.push_str(upper.own_cell(column));
                    text.extend(below.map(|_| BREAK));
                    text.push_str(below.map_or("", |lower| lower.cell(column)));
                });
            }
        }
        joined
    }
}

impl<'a> Row<'a> {
    pub fn width(self) -> usize {
        self.places.len()
    }

    /// The text in a column; nothing past the row's end, or in the further columns of a span.
    pub fn cell(self, column: usize) -> &'a str {
        if self.continues_left(column) { "" } else { self.spanning(column) }
    }

    /// The text of the cell that covers a column.
    pub fn spanning(self, column: usize) -> &'a str {
        let place = self.places.get(column).copied().unwrap_or_default();
        &self.text[place.start as usize..place.end as usize]
    }

    pub fn cells(self) -> impl Iterator<Item = &'a str> + Clone {
        (0..self.width()).map(move |column| self.cell(column))
    }

    /// The number of cells that are not empty.
    pub fn filled(self) -> usize {
        self.cells().filter(|cell| !cell.is_empty()).count()
    }

    /// All that the row shows, on one line.
    pub fn plain(self) -> String {
        let cells = self.cells().map(markup::plain).filter(|text| !text.is_empty());
        cells.collect::<Vec<_>>().join(" ")
    }

    /// Whether the column is covered by a cell with text that began further left.
    pub fn continues_left(self, column: usize) -> bool {
        let place = self.places.get(column).filter(|place| place.start < place.end);
        column > 0 && place.is_some_and(|place| *place == self.places[column - 1])
    }

    /// The text of a cell that begins here. To copy one into every row that it spans could
    /// multiply a file's text.
    fn own_cell(self, column: usize) -> &'a str {
        if self.continues_above(column) { "" } else { self.cell(column) }
    }

    fn continues_above(self, column: usize) -> bool {
        self.places.get(column).is_some_and(|place| place.start < place.end.min(self.own_text))
    }

    fn is_lower_half(self, has_words: fn(&str) -> bool) -> bool {
        let columns =
            |above| (0..self.width()).filter(move |&at| self.continues_above(at) == above);
        let has_words = |column| has_words(self.cell(column));
        columns(true).count() >= 2 && !columns(false).any(has_words) && columns(true).any(has_words)
    }
}
