//! Streams the cells of an OpenDocument spreadsheet.
//!
//! The format says how often a row or a cell repeats. calamine allocates all that it says, which
//! is gigabytes for one stray cell in a far corner; here only filled cells take memory.

use std::io::{BufReader, Cursor, Read};

use calamine::Data;
use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use super::{PIECE_AND_MORE, Sheets, check_piece, shown, unreadable};
use crate::base::InputError;
use crate::contest::limits;

pub fn read(bytes: &[u8], sheets: &mut Sheets) -> Result<(), InputError> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?;
    let content = archive.by_name("content.xml").map_err(unreadable)?;
    let mut reader = Reader::from_reader(BufReader::new(content).take(0));
    reader.config_mut().expand_empty_elements = true;
    let (mut buffer, mut row) = (Vec::new(), Row::default());
    let (mut depth, mut comments) = (0, 0);
    loop {
        buffer.clear();
        if row.cell.is_none() {
            reader.get_mut().set_limit(PIECE_AND_MORE);
        }
        let event = reader.read_event_into(&mut buffer);
        check_piece(PIECE_AND_MORE - reader.get_ref().limit())?;
        match event.map_err(unreadable)? {
            Event::Start(tag) => {
                depth += 1;
                limits::at_most(limits::NESTING, depth, "XML elements inside each other")?;
                comments += usize::from(tag.name().as_ref() == COMMENT);
                if comments == 0 {
                    row.begin(&tag)?;
                }
            }
            Event::End(tag) => {
                depth -= 1;
                match tag.name().as_ref() {
                    COMMENT => comments -= 1,
                    _ if comments > 0 => {}
                    name => row.end(name, sheets)?,
                }
            }
            Event::Text(text) if comments == 0 => row.append(&text),
            Event::GeneralRef(name) if comments == 0 => {
                row.append(&unescape(&format!("&{};", &*name)).map_err(unreadable)?);
            }
            Event::Eof if depth > 0 => return Err(unreadable("its content is cut short")),
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}

const COMMENT: &str = "office:annotation";

/// The row being read. Positions count from 0.
#[derive(Default)]
struct Row {
    number: u32,
    repeats: u32,
    /// The first column, the repeats and the text of each cell that is filled.
    filled: Vec<(u32, u32, String)>,
    column: u32,
    cell: Option<OpenCell>,
}

struct OpenCell {
    repeats: u32,
    /// A number, a time or a date, which stands for whatever is displayed.
    value: Option<Data>,
    displayed: String,
}

impl Row {
    fn begin(&mut self, tag: &BytesStart<'_>) -> Result<(), InputError> {
        let attribute = |name| Some(tag.try_get_attribute(name).ok()??.value.into_owned());
        let repeats = |name| attribute(name).map_or(Ok(1), |it| it.parse().map_err(unreadable));
        match tag.name().as_ref() {
            "table:table-row" => {
                (self.repeats, self.column) = (repeats("table:number-rows-repeated")?, 0);
            }
            "table:table-cell" | "table:covered-table-cell" => {
                let number = attribute("office:value").and_then(|it| it.parse().ok());
                let value = (number.map(Data::Float))
                    .or_else(|| attribute("office:time-value").map(Data::DurationIso))
                    .or_else(|| attribute("office:date-value").map(Data::DateTimeIso));
                let repeats = repeats("table:number-columns-repeated")?;
                self.cell = Some(OpenCell { repeats, value, displayed: String::new() });
            }
            "text:p" | "text:line-break" => self.append("\n"),
            "text:tab" => self.append(" "),
            "text:s" => self.append(&" ".repeat(repeats("text:c")?.min(20) as usize)),
            _ => {}
        }
        Ok(())
    }

    fn append(&mut self, text: &str) {
        if let Some(cell) = &mut self.cell {
            cell.displayed.push_str(text);
        }
    }

    fn end(&mut self, name: &str, sheets: &mut Sheets) -> Result<(), InputError> {
        match name {
            "table:table-cell" | "table:covered-table-cell" => {
                let Some(OpenCell { repeats, value, displayed }) = self.cell.take() else {
                    return Ok(());
                };
                let (text, first) = (value.as_ref().map_or(displayed, shown), self.column);
                self.column = first.saturating_add(repeats);
                if repeats > 0 && !text.trim().is_empty() {
                    limits::at_most(limits::COLUMNS, self.column as usize, "columns")?;
                    self.filled.push((first, self.column - first, text));
                }
            }
            "table:table-row" => {
                let numbers = self.number..self.number.saturating_add(self.repeats);
                self.number = numbers.end;
                for number in numbers.take_while(|_| !self.filled.is_empty()) {
                    for (first, repeats, text) in &self.filled {
                        (*first..first + repeats)
                            .try_for_each(|column| sheets.add((number, column), text))?;
                    }
                }
                self.filled.clear();
            }
            "table:table" => {
                self.number = 0;
                sheets.end_sheet()?;
            }
            _ => {}
        }
        Ok(())
    }
}
