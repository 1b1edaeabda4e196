//! Builds a page's tables as a browser would: implied end tags, spans and nesting.
//!
//! Memory is the text of the cells and eight bytes for each.

use super::grid::{Grid, Place};
use super::markup::{self, BREAK};
use crate::base::InputError;
use crate::base::limits::ROW_BYTES;
use crate::contest::limits;

/// The tables of a page or a workbook, and the text around them.
#[derive(Default)]
pub struct Page {
    pub title: Option<String>,
    pub prose: String,
    pub tables: Vec<Grid>,
    /// The file ends inside a row.
    pub cut_short: bool,
}

impl Page {
    pub fn without_tables(&self) -> Self {
        Self { title: self.title.clone(), prose: self.prose.clone(), ..Self::default() }
    }
}

/// A table this small inside a cell only lays out that cell's content.
const LAYOUT_TABLE_CELLS: usize = 6;
const PROSE_BYTES: usize = 1 << 16;
const HEADER_ROWS: usize = 3;

#[derive(Default)]
pub struct PageBuilder {
    title: Vec<u8>,
    title_is_whole: bool,
    prose: Vec<u8>,
    open: Vec<OpenTable>,
    tables: Vec<Grid>,
    size: Size,
}

/// What a page's tables amount to, which spans can make far more than the file.
#[derive(Default)]
struct Size {
    cells: usize,
    repeated_text: usize,
}

impl Size {
    fn repeat(&mut self, place: Place, grid: &mut Grid) {
        grid.push_again(place);
        self.cells += 1;
        self.repeated_text += place.bytes();
    }

    fn check(&self, grid: &Grid) -> Result<(), InputError> {
        let what = "text repeated by spans and inner tables";
        limits::at_most_bytes(limits::SHARED_TEXT, self.repeated_text, what)?;
        grid.check_size(self.cells)
    }
}

#[derive(Default)]
struct OpenTable {
    grid: Grid,
    /// The next column, while a row is open.
    column: Option<usize>,
    /// The columns and rows that the open cell spans.
    cell: Option<(usize, usize)>,
    text: Vec<u8>,
    /// For each column, the cell that reaches down into it and for how many more rows.
    from_above: Vec<(Place, usize)>,
    /// Rows came with no `<table>` around them.
    is_implied: bool,
}

impl OpenTable {
    /// Fills the columns that cells from above cover, up to the first free one or through `last`.
    fn fill_from_above(&mut self, last: Option<usize>, size: &mut Size) {
        let mut column = self.column.unwrap_or_default();
        while let Some((place, rows)) = self.from_above.get_mut(column) {
            if *rows == 0 && last.is_none_or(|last| column > last) {
                break;
            }
            size.repeat(if *rows > 0 { *place } else { Place::default() }, &mut self.grid);
            *rows = rows.saturating_sub(1);
            column += 1;
        }
        self.column = Some(column);
    }
}

impl PageBuilder {
    fn target(&mut self) -> Option<&mut Vec<u8>> {
        match self.open.last_mut() {
            Some(table) if table.cell.is_some() => Some(&mut table.text),
            _ => Some(&mut self.prose).filter(|prose| prose.len() < PROSE_BYTES),
        }
    }

    pub fn text(&mut self, text: &[u8]) {
        if let Some(target) = self.target() {
            push_without_controls(target, text);
        }
    }

    pub fn mark(&mut self, mark: char) {
        if let Some(target) = self.target() {
            target.push(mark as u8);
        }
    }

    pub fn title(&mut self, text: &[u8]) {
        if !self.title_is_whole && self.title.len() < limits::NAME_LENGTH {
            push_without_controls(&mut self.title, text);
        }
    }

    pub fn end_title(&mut self) {
        self.title_is_whole = true;
    }

    pub fn is_in_cell(&self) -> bool {
        self.open.last().is_some_and(|table| table.cell.is_some())
    }

    pub fn is_near_top(&self) -> bool {
        self.open.last().is_some_and(|table| table.grid.row_count() <= HEADER_ROWS)
    }

    pub fn begin_table(&mut self) -> Result<(), InputError> {
        if !self.is_in_cell() {
            self.end_table()?;
        }
        self.open.push(OpenTable::default());
        limits::at_most(limits::NESTING, self.open.len(), "tables inside each other")
    }

    pub fn begin_cell(&mut self, span: (usize, usize)) -> Result<(), InputError> {
        self.end_cell()?;
        if self.open.is_empty() {
            self.open.push(OpenTable { is_implied: true, ..OpenTable::default() });
        }
        if let Some(table) = self.open.last_mut() {
            if table.column.is_none() {
                table.grid.begin_row(table.grid.row_count() as u32 + 1);
            }
            table.fill_from_above(None, &mut self.size);
            table.cell = Some(span);
        }
        Ok(())
    }

    pub fn end_cell(&mut self) -> Result<(), InputError> {
        let Some(table) = self.open.last_mut() else {
            return Ok(());
        };
        let (Some((columns, rows)), Some(column)) = (table.cell.take(), table.column) else {
            return Ok(());
        };
        let place = table
            .grid
            .push(|out| markup::collapse_into(out, &String::from_utf8_lossy(&table.text)));
        table.text.clear();
        (1..columns).for_each(|_| self.size.repeat(place, &mut table.grid));
        let end = column + columns;
        if rows > 1 {
            limits::at_most(limits::COLUMNS, end, "columns")?;
            table.from_above.resize(table.from_above.len().max(end), Default::default());
            table.from_above[column..end].fill((place, rows - 1));
        }
        table.column = Some(end);
        self.size.cells += 1;
        self.size.check(&table.grid)
    }

    pub fn end_row(&mut self) -> Result<(), InputError> {
        self.end_cell()?;
        let Some(table) = self.open.last_mut() else {
            return Ok(());
        };
        while table.from_above.pop_if(|(_, rows)| *rows == 0).is_some() {}
        if table.column.is_some() {
            table.fill_from_above(table.from_above.len().checked_sub(1), &mut self.size);
        }
        table.column = None;
        self.size.check(&table.grid)
    }

    /// No cell spans from a table's head into its body.
    pub fn end_section(&mut self) -> Result<(), InputError> {
        self.end_row()?;
        if let Some(table) = self.open.last_mut() {
            table.from_above.clear();
        }
        Ok(())
    }

    pub fn end_table(&mut self) -> Result<(), InputError> {
        self.end_row()?;
        let Some(OpenTable { grid, .. }) = self.open.pop() else {
            return Ok(());
        };
        if grid.cell_count() > LAYOUT_TABLE_CELLS || self.open.is_empty() && grid.cell_count() > 1 {
            self.tables.push(grid);
            return limits::at_most(limits::TABLES, self.tables.len(), "tables");
        }
        if let Some(target) = self.target() {
            let before = target.len();
            for cell in grid.rows().flat_map(|row| row.cells()) {
                target.push(BREAK as u8);
                target.extend(cell.bytes().take(PROSE_BYTES));
            }
            self.size.repeated_text += target.len() - before;
        }
        self.size.check(&grid)
    }

    pub fn finish(mut self) -> Result<Page, InputError> {
        let cut_short =
            self.open.last().is_some_and(|table| !table.is_implied && table.column.is_some());
        while !self.open.is_empty() {
            self.end_table()?;
        }
        let collapsed = |raw: &[u8]| {
            let mut text = String::new();
            markup::collapse_into(&mut text, &String::from_utf8_lossy(raw));
            text
        };
        Ok(Page {
            title: Some(collapsed(&self.title)).filter(|title| !title.is_empty()),
            prose: collapsed(&self.prose),
            tables: self.tables,
            cut_short,
        })
    }
}

/// A cell with more text than a row may have only lays out the page, so the rest is dropped.
fn push_without_controls(target: &mut Vec<u8>, text: &[u8]) {
    let room = ROW_BYTES.saturating_sub(target.len());
    markup::push_text(target, &text[..text.len().min(room)]);
}
