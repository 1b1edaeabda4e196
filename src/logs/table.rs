//! Reads separated values.

use std::borrow::Cow;
use std::io::Read;

use csv::ByteRecord;

use super::columns::{self, Kind, Layout};
use super::fields::Field;
use super::numbers::Marks;
use super::options::Options;
use super::rows::{Cells, Row, Rows};
use super::source::{self, Source};
use crate::base::InputError;
use crate::base::limits::log::{COLUMNS, TITLE_ROWS};
use crate::base::separated::{self, Reader};
use crate::base::text::{counted, unguard_formula};

/// Returns the layout of the last header.
pub fn read(source: &mut Source, rows: &mut Rows) -> Result<Layout, InputError> {
    let (separator, header_line, mut layout) = find_header(source.head(), rows.options)?;
    let is_doubtful = separator == b';' || layout.dialect.is_some_and(|it| it.has_whole_amounts);
    let marks = if is_doubtful { Marks::Unknown } else { Marks::DecimalPoint };
    let is_mysql = separator == b'\t'
        && layout.dialect.is_some_and(|it| it.is_mysql)
        && !source.head().starts_with(b"\"");
    let mut reader = Reader::with_quotes(source, separator, !is_mysql);
    while let Some(line) = reader.next_row()? {
        if line <= header_line {
            continue;
        }
        rows.place.line = line;
        if is_mysql && reader.record.as_slice().contains(&b'\\') {
            reader.record = reader.record.iter().map(unescaped).collect();
        }
        let options = rows.options;
        // Files that were joined end to end bring their headers along. In a log such a row fails,
        // but any words will do for a problem's code and title.
        let next_header = |record| header(record, options).filter(|it| it.check(options).is_ok());
        if layout.kind == Kind::Problems
            && let Some(next) =
                next_header(&reader.record).filter(|it| it.known() >= layout.known())
        {
            layout = next;
            continue;
        }
        let row = Row { layout: &layout, cells: Line::new(&reader.record), marks };
        let taken = check(&reader, &layout).and_then(|()| match row.cells.is_filler() {
            true => Ok(()),
            false => {
                if reader.record.len() < layout.headers.len() {
                    (rows.notes)
                        .insert("some rows end early, and their last cells were read as empty");
                }
                rows.take(&row)
            }
        });
        if let Err(error) = taken {
            layout = next_header(&reader.record).ok_or_else(|| error.at_line(line))?;
        }
    }
    Ok(layout)
}

fn find_header(head: &[u8], options: &Options) -> Result<(u8, u64, Layout), InputError> {
    let headings = |row: &ByteRecord| header(row, options).map_or(0, |it| it.known());
    let separator = separated::separator(head, headings);
    let (mut reader, mut candidates) = (Reader::new(head, separator), Vec::new());
    for _ in 0..=TITLE_ROWS {
        let Ok(Some(line)) = reader.next_row() else { break };
        if let Some(layout) = header(&reader.record, options) {
            let is_whole = layout.check(options).is_ok();
            candidates.push((line, layout));
            if is_whole {
                break;
            }
        }
    }
    let is_table = candidates.iter().any(|it| it.1.check(options).is_ok());
    if !is_table && let Some(error) = separated::json_below(head) {
        return Err(error);
    }
    // The first of the best, which if it lacks a field is still the one to complain of.
    let best = (candidates.into_iter()).min_by_key(|it| std::cmp::Reverse(it.1.known()));
    let Some((line, layout)) = best else {
        let other = |cause| InputError::new(cause, "give a log as CSV or JSON");
        return Err(match head.trim_ascii() {
            [] => other("it is empty"),
            [b'<', ..] => other("this is HTML or XML"),
            _ => columns::lacking("no row names the columns", options),
        });
    };
    layout.check(options).map_err(|error| error.at_line(line))?;
    Ok((separator, line, layout))
}

/// `mysql` doubles a backslash, and writes a tab or a line break with one.
fn unescaped(cell: &[u8]) -> Vec<u8> {
    let (mut bytes, mut plain) = (cell.iter().copied().peekable(), Vec::new());
    while let Some(byte) = bytes.next() {
        let escaped = bytes.next_if(|next| byte == b'\\' && b"\\tn".contains(next));
        plain.push(escaped.map_or(byte, |it| if it == b'\\' { it } else { b' ' }));
    }
    plain
}

/// The row as a header, if it names any field.
fn header(record: &ByteRecord, options: &Options) -> Option<Layout> {
    let names = record.iter().take(COLUMNS);
    let names = names.map(|it| String::from_utf8_lossy(it).trim().to_owned());
    Some(Layout::new(names.collect(), options)).filter(|it| it.known() > 0)
}

/// Refuses a row whose cells have slipped, or that has swallowed the next rows.
fn check(reader: &Reader<impl Read>, layout: &Layout) -> Result<(), InputError> {
    let (record, width) = (&reader.record, layout.headers.len());
    let is_row = |line: &[u8]| {
        let mut cells = line.split(|&byte| byte == reader.separator);
        let is_id = |cell: &[u8]| cell.iter().any(u8::is_ascii_digit);
        cells.clone().count() == width
            && (layout.column(Field::Id)).is_none_or(|it| cells.nth(it).is_some_and(is_id))
    };
    let swallows = |cell: &[u8]| cell.split(|&byte| byte == b'\n').skip(1).any(is_row);
    // Two stray quotes in one column join their rows into one that has the right number of cells.
    let count = |byte| memchr::memchr_iter(byte, record.as_slice()).count();
    let is_spliced = || width > 2 && count(reader.separator) == count(b'\n') * (width - 1);
    if reader.spans_lines && (record.iter().any(swallows) || is_spliced()) {
        return Err(separated::unclosed_quote());
    }
    let is_misfit = if record.len() > width {
        record.iter().skip(width).any(|it| !it.trim_ascii().is_empty())
    } else {
        // Some programs leave out empty cells at the end, but a verdict is never one.
        layout.column(Field::Verdict) >= Some(record.len())
    };
    if is_misfit && !Line::new(record).is_filler() {
        let cells = counted(record.len(), "cell");
        return Err(InputError::new(
            format_args!("the row has {cells}, and the header {width}"),
            "complete the row, and put a cell that holds the separator in double quotes",
        ));
    }
    Ok(())
}

struct Line<'a> {
    record: &'a ByteRecord,
    /// All cells, end to end, if they are UTF-8: one check is quicker than one for each.
    text: Option<&'a str>,
}

impl<'a> Line<'a> {
    fn new(record: &'a ByteRecord) -> Self {
        let text = str::from_utf8(record.as_slice()).ok();
        Self { record, text }
    }

    /// An empty row, a rule under the header, a comment, or Markdown's fence.
    fn is_filler(&self) -> bool {
        let all = self.record.as_slice();
        all.iter().all(|byte| b" \t\r-:+\x1a".contains(byte))
            || self.record.len() == 1 && (all.starts_with(b"# ") || all.starts_with(b"```"))
    }
}

impl Cells for Line<'_> {
    #[inline]
    fn cell(&self, column: usize) -> Result<Cow<'_, str>, InputError> {
        let Some(range) = self.record.range(column) else {
            return Ok(Cow::Borrowed(""));
        };
        let text = match self.text.and_then(|text| text.get(range)) {
            Some(text) => text,
            None => str::from_utf8(&self.record[column]).map_err(|_| source::not_utf8())?,
        };
        let is_plain = |byte: Option<&u8>| byte.is_none_or(u8::is_ascii_alphanumeric);
        if is_plain(text.as_bytes().first()) && is_plain(text.as_bytes().last()) {
            return Ok(text.into());
        }
        // The CSV reader takes a quote after a space, as in `1, "Ann"`, for a letter.
        if text.starts_with(' ')
            && let Some(inner) = text.trim().strip_prefix('"').and_then(|it| it.strip_suffix('"'))
        {
            return Ok(inner.trim().replace("\"\"", "\"").into());
        }
        Ok(unguard_formula(text.trim()).trim_start().into())
    }
}
