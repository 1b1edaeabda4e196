//! What commands share in printing: results go to standard output, notes to standard error.
//!
//! Writers here fail with a plain `io::Error`, which is how a closed pipe is recognised.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};

use anstyle::{AnsiColor, Style};
use clap::ValueEnum;
use serde::Serialize;

use super::flags;
use crate::base::error::from_csv;
use crate::base::{Message, text};

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Csv,
    Json,
}

/// Buffered standard output. Flush it, or a failed write goes unnoticed.
pub fn stdout() -> impl Write {
    BufWriter::with_capacity(1 << 16, io::stdout().lock())
}

/// Passes data on to a terminal line by line, without the characters that would steer it.
pub struct Screened<W> {
    terminal: W,
    line: Vec<u8>,
}

impl<W: Write> Screened<W> {
    pub fn new(terminal: W) -> Self {
        Self { terminal, line: Vec::new() }
    }

    fn end_line(&mut self) -> io::Result<()> {
        let line = std::mem::take(&mut self.line);
        let line = String::from_utf8_lossy(&line);
        line.lines().try_for_each(|line| writeln!(self.terminal, "{}", text::printable(line)))
    }
}

impl<W: Write> Write for Screened<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let end = memchr::memrchr(b'\n', bytes).map(|at| at + 1);
        self.line.extend_from_slice(&bytes[..end.unwrap_or(bytes.len())]);
        end.map_or(Ok(bytes.len()), |end| self.end_line().map(|()| end))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.end_line()?;
        self.terminal.flush()
    }
}

pub fn json(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    if io::stdout().is_terminal() {
        return writeln!(Screened::new(out), "{}", serde_json::to_string(value)?);
    }
    serde_json::to_writer(&mut *out, value)?;
    writeln!(out)
}

/// Writes rows, the header first. Pass users' text through [`text::guard_formula`].
pub fn csv<Row>(out: &mut impl Write, rows: impl IntoIterator<Item = Row>) -> io::Result<()>
where
    Row: IntoIterator<Item: AsRef<str>>,
{
    let out: &mut dyn Write =
        if io::stdout().is_terminal() { &mut Screened::new(out) } else { out };
    let mut writer = csv::Writer::from_writer(out);
    for row in rows {
        for field in row {
            writer.write_field(field.as_ref()).map_err(from_csv)?;
        }
        writer.write_record(None::<&str>).map_err(from_csv)?;
    }
    writer.flush()
}

pub fn note(message: impl Display) {
    tell(AnsiColor::Yellow.on_default().bold(), "note", message);
}

/// A note that may offer something.
pub fn advise(message: &Message) {
    note(flags::worded(message));
}

/// The same, about a file.
pub fn advise_on(name: &str, message: &Message) {
    note(format_args!("{name}: {}", flags::worded(message)));
}

/// Prints all but the last, with which the command fails.
pub fn fail_with(mut errors: Vec<anyhow::Error>) -> anyhow::Result<()> {
    let last = errors.pop();
    errors.iter().for_each(error);
    last.map_or(Ok(()), Err)
}

pub fn error(error: &anyhow::Error) {
    tell(AnsiColor::Red.on_default().bold(), "error", flags::worded_error(error));
}

fn tell(style: Style, label: &str, message: impl Display) {
    let message = message.to_string();
    let lines: Vec<_> = message.lines().map(text::printable).collect();
    // With standard error gone, there is nobody left to tell.
    let _ = writeln!(anstream::stderr(), "{style}{label}:{style:#} {}", lines.join("\n"));
}
