//! Reads the grid of separated values.

use std::mem;

use super::grid::Grid;
use super::page::Page;
use crate::base::InputError;
use crate::base::separated::{self, Reader};
use crate::base::text::{self, with_line_feeds};
use crate::contest::limits;

/// Headings that are known help to tell the separator.
pub fn parse_separated(text: &str, is_heading: fn(&str) -> bool) -> Result<Page, InputError> {
    let text = with_line_feeds(text);
    let separator = separated::separator(text.as_bytes(), |row| {
        let cells = row.iter().take(limits::COLUMNS).map(String::from_utf8_lossy);
        cells.filter(|cell| is_heading(cell)).count()
    });
    let (mut grid, mut reader) = (Grid::default(), Reader::new(text.as_bytes(), separator));
    while let Some(line) = reader.next_row()? {
        let record = &reader.record;
        let swallows_rows = |field: &[u8]| {
            field.contains(&b'\n')
                && memchr::memchr_iter(separator, field).count() >= record.len().max(3)
        };
        if reader.spans_lines && record.iter().any(swallows_rows) {
            return Err(separated::unclosed_quote().at_line(line));
        }
        if record.as_slice() == b"\r" && record.len() == 1 {
            continue;
        }
        grid.begin_row(line as u32);
        // The text was cut only at ASCII, so a row is checked once and not cell by cell.
        let row = str::from_utf8(record.as_slice()).expect("it was text");
        let (row, mut start) = (row.strip_suffix('\r').unwrap_or(row), 0);
        let cells = record.iter().map(|field| {
            let end = row.len().min(start + field.len());
            text::unguard_formula(row[mem::replace(&mut start, end)..end].trim())
        });
        grid.push_parts(row, cells);
        grid.check_size(grid.cell_count())?;
    }
    Ok(Page { tables: vec![grid], ..Page::default() })
}
