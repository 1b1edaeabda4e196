//! How a board's entries read in a terminal.

use anstyle::{AnsiColor, Style};

use crate::contest::Team;
use crate::contest::standings::Cell;

/// How much a cell says.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// `2/57`
    Full,
    /// `+1`, which counts the wrong tries
    Tries,
    /// `+`
    Mark,
}

pub fn cell(cell: &Cell, is_first: bool, detail: Detail) -> (String, Style) {
    let (green, tries) = (AnsiColor::Green.on_default(), cell.attempts());
    let (mark, style) = match (cell.solved, cell.pending) {
        (Some(_), _) if is_first => ("*", green.bold().invert()),
        (Some(_), _) => ("+", green),
        (None, 0) if tries == 0 => return (".".to_owned(), Style::new().dimmed()),
        (None, 0) => ("-", AnsiColor::Red.on_default()),
        (None, _) => ("?", AnsiColor::Yellow.on_default()),
    };
    let text = match (detail, cell.solved, cell.pending) {
        (Detail::Full, Some(time), _) if is_first => format!("*{tries}/{}", time.minutes()),
        (Detail::Full, Some(time), _) => format!("{tries}/{}", time.minutes()),
        (Detail::Full, None, 0) => format!("{tries}/--"),
        (Detail::Full, None, pending) => format!("{tries}+{pending}?"),
        (Detail::Tries, Some(_), _) if cell.wrong == 0 => mark.to_owned(),
        (Detail::Tries, Some(_), _) => format!("{mark}{}", cell.wrong),
        (Detail::Tries, None, pending) => format!("{mark}{}", tries + pending),
        (Detail::Mark, ..) => mark.to_owned(),
    };
    (text, style)
}

pub fn name(team: &Team) -> (String, Style) {
    match team.mark() {
        Some(mark) => (format!("{} ({mark})", team.name), Style::new().dimmed()),
        None => (team.name.clone(), Style::new()),
    }
}
