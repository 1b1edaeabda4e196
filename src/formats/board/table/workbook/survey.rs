//! Walks a workbook's part in little memory, and refuses what would take calamine a great deal.
//!
//! A part that is merely damaged passes, since calamine stops at the same place and says why.

use std::io::{self, BufRead, Read};

use quick_xml::errors::IllFormedError::MismatchedEndTag;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Error, Reader};

use super::{PIECE_AND_MORE, check_piece, unreadable};
use crate::base::InputError;
use crate::contest::limits;

/// The elements that calamine keeps, other than strings.
const KEPT: [&str; 8] =
    ["xf", "font", "fill", "border", "numFmt", "sheet", "definedName", "Relationship"];
/// `BrtSSTItem`.
const STRING_RECORD: u64 = 0x13;

#[derive(Default)]
pub struct Survey {
    /// Nothing of a sheet is kept but its cells, which are counted as they are read.
    is_sheet: bool,
    definitions: usize,
    longest_value: usize,
}

impl Survey {
    pub fn of_sheet() -> Self {
        Self { is_sheet: true, ..Self::default() }
    }

    pub fn xml(&mut self, part: impl BufRead) -> Result<(), InputError> {
        let mut reader = Reader::from_reader(part.take(0));
        reader.config_mut().expand_empty_elements = true;
        let (mut buffer, mut depth, mut cell_depth) = (Vec::new(), 0, None);
        loop {
            buffer.clear();
            if cell_depth.is_none() {
                reader.get_mut().set_limit(PIECE_AND_MORE);
            }
            let event = reader.read_event_into(&mut buffer);
            check_piece(PIECE_AND_MORE - reader.get_ref().limit())?;
            match event {
                Ok(Event::Start(tag)) => {
                    depth += 1;
                    limits::at_most(limits::NESTING, depth, "XML elements inside each other")?;
                    if matches!(tag.local_name().as_ref(), "c" | "si") {
                        cell_depth.get_or_insert(depth);
                    }
                    if !self.is_sheet {
                        self.count(&tag)?;
                    }
                }
                Ok(Event::End(_)) => {
                    cell_depth.take_if(|it| *it == depth);
                    depth -= 1;
                }
                // calamine would read on, unwatched.
                Err(Error::IllFormed(error @ MismatchedEndTag { .. })) => {
                    return Err(unreadable(error));
                }
                Ok(Event::Eof) | Err(_) => return Ok(()),
                Ok(_) => {}
            }
        }
    }

    fn count(&mut self, tag: &BytesStart<'_>) -> Result<(), InputError> {
        let name = tag.local_name();
        // A font's name is in a child of the font.
        let is_kept = KEPT.contains(&name.as_ref());
        if is_kept || matches!(name.as_ref(), "name" | "family") {
            self.longest_value = self.longest_value.max(tag.len());
        }
        self.add(usize::from(is_kept))
    }

    fn add(&mut self, definitions: usize) -> Result<(), InputError> {
        self.definitions += definitions;
        limits::at_most(limits::DEFINITIONS, self.definitions, "styles and names in the workbook")?;
        // Each style gets its own copy of its font and its format, and each sheet of its link.
        let copies = self.definitions.saturating_mul(self.longest_value);
        limits::at_most_bytes(limits::DEFINITION_BYTES, copies, "styles and names in the workbook")
    }

    /// The parts of XLSB are records: a type, a length and that many bytes.
    pub fn records(&mut self, mut part: impl BufRead) -> Result<(), InputError> {
        while let Some((kind, length)) = number(&mut part, 2).zip(number(&mut part, 4)) {
            check_piece(length)?;
            self.add(usize::from(!self.is_sheet && kind != STRING_RECORD))?;
            if io::copy(&mut part.by_ref().take(length), &mut io::sink()).is_err() {
                break;
            }
        }
        Ok(())
    }
}

/// Seven bits to a byte, the lowest first. The eighth says that more follow.
fn number(part: &mut impl BufRead, most_bytes: usize) -> Option<u64> {
    let mut number = 0;
    for (place, byte) in part.bytes().take(most_bytes).enumerate() {
        let byte = byte.ok()?;
        number |= u64::from(byte & 0x7f) << (7 * place);
        if byte < 0x80 || place + 1 == most_bytes {
            return Some(number);
        }
    }
    None
}
