//! Separated values, for boards and logs alike: which separator, and rows of a bounded length.

use std::cmp::Reverse;
use std::io::{Chain, Read, Take};

use csv::ByteRecord;

use crate::base::error::{InputError, from_csv};
use crate::base::limits::{self, ROW_BYTES};

const SEPARATORS: [u8; 4] = *b",\t;|";
const BUFFER: usize = 1 << 16;
const QUOTING: &str = "put the cell in double quotes, and double each quote inside it";

/// The separator under which a header appears or, failing that, the most rows split most.
///
/// `headings` counts the cells of a row that the caller knows as headings.
pub fn separator(text: &[u8], headings: impl Fn(&ByteRecord) -> usize) -> u8 {
    let start = &text[..text.len().min(BUFFER)];
    let fitness = |separator| {
        let mut reader = Reader::new(start, separator);
        let (mut known, mut splits) = (0, Vec::new());
        while splits.len() <= limits::log::TITLE_ROWS
            && let Ok(Some(_)) = reader.next_row()
        {
            if reader.record.len() > 1 {
                known = known.max(headings(&reader.record));
                splits.push(reader.record.len() - 1);
            }
        }
        splits.sort_unstable();
        // One heading alone could be a word in a title.
        (known.max(1), splits.get(splits.len() / 2).map_or(0, |usual| usual * splits.len()))
    };
    let present: Vec<_> = SEPARATORS.into_iter().filter(|it| start.contains(it)).collect();
    match present[..] {
        [only] => only,
        _ => present.into_iter().min_by_key(|&it| Reverse(fitness(it))).unwrap_or(b','),
    }
}

/// The fault of what is no table because it is JSON, below a comment or the fence of a code block.
pub fn json_below(text: &[u8]) -> Option<InputError> {
    let is_json = |line: &[u8]| {
        matches!(line.trim_ascii(), [b'{' | b'['] | [b'{' | b'[', b'"' | b'{' | b'[', ..])
    };
    let index =
        text.split(|&byte| byte == b'\n').take(limits::log::TITLE_ROWS).position(is_json)?;
    let error = InputError::new("JSON begins here, after other text", "remove what is above it");
    Some(error.at_line(index + 1))
}

pub fn unclosed_quote() -> InputError {
    InputError::new("a quote is opened and not closed", QUOTING)
}

/// Cuts text into rows at line feeds. A carriage return stays at the end of the last cell.
pub struct Reader<R> {
    csv: csv::Reader<Take<Chain<R, &'static [u8]>>>,
    pub separator: u8,
    /// The last row read.
    pub record: ByteRecord,
    pub spans_lines: bool,
}

impl<R: Read> Reader<R> {
    pub fn new(text: R, separator: u8) -> Self {
        Self::with_quotes(text, separator, true)
    }

    /// Without quotes, a `"` is a letter like any other.
    pub fn with_quotes(text: R, separator: u8, has_quotes: bool) -> Self {
        let mut builder = csv::ReaderBuilder::new();
        builder.delimiter(separator).quoting(has_quotes).buffer_capacity(BUFFER);
        builder.has_headers(false).flexible(true);
        // With every row ending in a line feed, its line follows from the reader's position.
        builder.terminator(csv::Terminator::Any(b'\n'));
        Self {
            csv: builder.from_reader(text.chain(&b"\n"[..]).take(0)),
            separator,
            record: ByteRecord::new(),
            spans_lines: false,
        }
    }

    /// Reads a row, and returns the line on which it begins.
    pub fn next_row(&mut self) -> Result<Option<u64>, InputError> {
        let start = self.csv.position().line();
        // A quote that is never closed must not draw the whole file into memory.
        self.csv.get_mut().set_limit((ROW_BYTES + 2 * BUFFER) as u64);
        let found = (self.csv.read_byte_record(&mut self.record))
            .map_err(|error| InputError::unreadable(from_csv(error)).at_line(start))?;
        if self.csv.get_ref().limit() == 0 || self.record.as_slice().len() > ROW_BYTES {
            let mib = ROW_BYTES >> 20;
            let cause = format!("the row is longer than {mib} MiB, or a quote in it is not closed");
            return Err(InputError::new(cause, QUOTING).at_line(start));
        }
        let end = self.csv.position().line();
        let breaks = match end - start {
            0 | 1 => 0,
            _ => memchr::memchr_iter(b'\n', self.record.as_slice()).count() as u64,
        };
        self.spans_lines = breaks > 0;
        Ok(found.then(|| start.max(end - 1 - breaks)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_header_outweighs_the_commas_in_names() {
        let text = b"Team;Time\nAnn, Bo, Cy;5\nDi, Ed, Flo;7\n";
        let headings = |row: &ByteRecord| row.iter().filter(|it| it.starts_with(b"T")).count();
        assert_eq!(separator(text, headings), b';');
        assert_eq!(separator(text, |_| 0), b',');
    }
}
