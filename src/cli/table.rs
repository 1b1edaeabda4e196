//! A table for the terminal, aligned by display width and coloured where that is wanted.

use std::io::{self, Write};
use std::iter;

use anstream::{AutoStream, ColorChoice};
use anstyle::Style;

use unicode_width::UnicodeWidthStr;

use super::output::{self, Format};
use crate::base::text;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Align {
    Left,
    Right,
}

pub struct Entry {
    text: String,
    style: Style,
}

impl Entry {
    pub fn styled(text: impl AsRef<str>, style: Style) -> Self {
        Self { text: text::isolated(text.as_ref()).into_owned(), style }
    }

    pub fn plain(text: impl AsRef<str>) -> Self {
        Self::styled(text, Style::new())
    }

    pub fn heading(text: impl AsRef<str>) -> Self {
        Self::styled(text, Style::new().bold())
    }
}

/// Writes rows to standard output's writer. They are made twice, so that none need be kept.
pub fn write(
    out: &mut impl Write,
    columns: &[Align],
    rows: impl Iterator<Item = Vec<Entry>> + Clone,
) -> io::Result<()> {
    const GAP: usize = 2;
    let coloured = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
    let mut widths = vec![0; columns.len()];
    for row in rows.clone() {
        for (width, entry) in widths.iter_mut().zip(&row) {
            *width = entry.text.width().max(*width);
        }
    }
    let spaces = " ".repeat(widths.iter().map(|width| width + GAP).sum());
    for row in rows {
        // Spaces are owed until text follows them, so no line ends in spaces.
        let mut owed = 0;
        for ((entry, &align), &width) in row.iter().zip(columns).zip(&widths) {
            let slack = width - entry.text.width();
            let before = if align == Align::Right { slack } else { 0 };
            owed += before;
            if !entry.text.is_empty() {
                let style = if coloured { entry.style } else { Style::new() };
                write!(out, "{}{style}{}{style:#}", &spaces[..owed], entry.text)?;
                owed = 0;
            }
            owed += slack - before + if width > 0 { GAP } else { 0 };
        }
        writeln!(out)?;
    }
    Ok(())
}

/// Rows under their headings, as CSV or else for the terminal. Numbers are the columns on the right.
pub fn simple(
    out: &mut impl Write,
    format: Format,
    columns: &[(&str, Align)],
    rows: impl Iterator<Item = Vec<String>> + Clone,
) -> io::Result<()> {
    if format == Format::Csv {
        let head = columns.iter().map(|(title, _)| title.to_lowercase().replace(' ', "_"));
        let guarded = |(field, column): (String, &(_, Align))| match column.1 {
            Align::Left => text::guard_formula(&field).into_owned(),
            Align::Right => field,
        };
        let rows = rows.map(|row| Vec::from_iter(row.into_iter().zip(columns).map(guarded)));
        return output::csv(out, iter::once(head.collect()).chain(rows));
    }
    let head = iter::once_with(|| columns.iter().map(|it| Entry::heading(it.0)).collect());
    let rows = rows.map(|row| row.iter().map(Entry::plain).collect());
    write(out, &Vec::from_iter(columns.iter().map(|it| it.1)), head.chain(rows))
}
