//! Reads each sheet of a workbook as a table, a cell at a time where the format allows.

mod ods;
mod parts;
mod survey;

use std::io::Cursor;

use calamine::{Cell, Data, DataRef, DataType, Reader, Xls, XlsOptions, Xlsb, Xlsx, XlsxError};

use super::grid::Grid;
use super::page::Page;
use crate::base::InputError;
use crate::contest::{ContestTime, limits};
use parts::Parts;

#[derive(Clone, Copy)]
pub enum Workbook {
    Xlsx,
    Xlsb,
    Xls,
    Ods,
}

pub fn parse(bytes: &[u8], format: Workbook) -> Result<Page, InputError> {
    let mut sheets = Sheets::default();
    match format {
        Workbook::Xlsx => Parts::watch(bytes, format, |parts| xlsx(parts, &mut sheets)),
        Workbook::Xlsb => Parts::watch(bytes, format, |parts| xlsb(parts, &mut sheets)),
        Workbook::Xls => xls(bytes, &mut sheets),
        Workbook::Ods => ods::read(bytes, &mut sheets),
    }?;
    sheets.end_sheet()?;
    Ok(Page { tables: sheets.whole, ..Page::default() })
}

fn unreadable(error: impl std::fmt::Display) -> InputError {
    let cause = format_args!("cannot open the workbook: {:.200}", error.to_string());
    InputError::new(cause, "save it again as XLSX or CSV, without a password")
}

/// Enough to read of a piece to know that it is too long.
const PIECE_AND_MORE: u64 = limits::WORKBOOK_PIECE as u64 + 1;

fn check_piece(bytes: u64) -> Result<(), InputError> {
    limits::at_most_bytes(limits::WORKBOOK_PIECE, bytes as usize, "data in one cell or tag")
}

/// calamine finds a sheet by comparing its name with those of all the others.
fn checked(names: Vec<String>) -> Result<Vec<String>, InputError> {
    limits::at_most(limits::SHEETS, names.len(), "sheets")?;
    names.iter().try_for_each(|name| limits::check_name(name))?;
    Ok(names)
}

fn xlsx(parts: &Parts<'_>, sheets: &mut Sheets) -> Result<(), InputError> {
    let mut workbook = Xlsx::new(parts.file()).map_err(unreadable)?;
    parts.begin_sheets();
    for name in checked(workbook.sheet_names())? {
        match workbook.worksheet_cells_reader(&name) {
            Err(XlsxError::NotAWorksheet(_)) => {}
            cells => {
                let mut cells = cells.map_err(unreadable)?;
                sheets.add_sheet(|| cells.next_cell().map_err(unreadable))?;
            }
        }
    }
    Ok(())
}

fn xlsb(parts: &Parts<'_>, sheets: &mut Sheets) -> Result<(), InputError> {
    let mut workbook = Xlsb::new(parts.file()).map_err(unreadable)?;
    parts.begin_sheets();
    for name in checked(workbook.sheet_names())? {
        let mut cells = workbook.worksheet_cells_reader(&name).map_err(unreadable)?;
        sheets.add_sheet(|| cells.next_cell().map_err(unreadable))?;
    }
    Ok(())
}

fn xls(bytes: &[u8], sheets: &mut Sheets) -> Result<(), InputError> {
    let mut options = XlsOptions::default();
    options.max_cells = limits::XLS_CELLS;
    let mut workbook = Xls::new_with_options(Cursor::new(bytes), options).map_err(unreadable)?;
    for name in checked(workbook.sheet_names())? {
        let range = workbook.worksheet_range(&name).map_err(unreadable)?;
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, value) in range.used_cells() {
            sheets.add((top + row as u32, left + column as u32), &shown(value))?;
        }
        sheets.end_sheet()?;
    }
    Ok(())
}

/// Gathers filled cells, which come row by row, and counts them against the limits.
#[derive(Default)]
struct Sheets {
    whole: Vec<Grid>,
    grid: Grid,
    row: Option<u32>,
    column: u32,
    cells: usize,
    /// Cells may share a string, so their text can be far more than the file.
    text: usize,
}

impl Sheets {
    fn add_sheet<'a>(
        &mut self,
        mut next: impl FnMut() -> Result<Option<Cell<DataRef<'a>>>, InputError>,
    ) -> Result<(), InputError> {
        while let Some(cell) = next()? {
            match cell.get_value() {
                DataRef::SharedString(text) => self.add(cell.get_position(), text)?,
                value if value.is_empty() => {}
                value => self.add(cell.get_position(), &shown(&value.clone().into()))?,
            }
        }
        self.end_sheet()
    }

    fn add(&mut self, (row, column): (u32, u32), text: &str) -> Result<(), InputError> {
        if self.row.replace(row) != Some(row) {
            self.grid.begin_row(row.saturating_add(1));
            self.column = 0;
        }
        self.cells += column.saturating_sub(self.column) as usize + 1;
        self.text += text.len();
        self.grid.check_size(self.cells)?;
        limits::at_most_bytes(limits::SHARED_TEXT, self.text, "text in the workbook's cells")?;
        (self.column..column).for_each(|_| self.grid.push_plain(""));
        self.grid.push_plain(text.trim());
        self.column = column.saturating_add(1);
        Ok(())
    }

    fn end_sheet(&mut self) -> Result<(), InputError> {
        if self.row.take().is_some() {
            self.whole.push(std::mem::take(&mut self.grid));
        }
        limits::at_most(limits::SHEETS, self.whole.len(), "sheets")
    }
}

/// A value as text. Times count days; more than a year of them is a date.
fn shown(value: &Data) -> String {
    let clock = |seconds: f64| format!("{:#}", ContestTime::from_seconds(seconds.round() as i64));
    match value {
        Data::DateTime(time) if time.as_f64() <= 366.0 => clock(time.as_f64() * 86_400.0),
        Data::DateTime(date) => {
            let (year, month, day, ..) = date.to_ymd_hms_milli();
            format!("date {year}-{month:02}-{day:02}")
        }
        Data::DateTimeIso(date) => format!("date {date}"),
        Data::DurationIso(iso) => match iso.parse::<jiff::SignedDuration>() {
            Ok(duration) => clock(duration.as_secs_f64()),
            Err(_) => iso.clone(),
        },
        other => other.to_string(),
    }
}
