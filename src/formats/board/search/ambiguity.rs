//! Tells the user how a cell was read, and what else it could mean.

use super::candidate::{Candidate, Search};
use crate::base::text::quoted;
use crate::base::{Action, InputError, Message};
use crate::formats::BoardCell;
use crate::formats::board::cell::{Choice, describe};
use crate::formats::board::columns::Sample;
use crate::formats::board::table::markup;

/// A note on a reading that the totals do not single out; a refusal if a rival is as likely and gives other times.
pub fn note(
    best: &Candidate,
    rivals: &[Candidate],
    search: &Search<'_>,
) -> Result<Option<Message>, InputError> {
    let mut ambiguity = None;
    for rival in rivals {
        let Some(difference) = first_difference(best, rival, search.sample) else { continue };
        if difference.is_in_time && rival.dialect.rare_choices() == best.dialect.rare_choices() {
            return Err(difference.refusal());
        }
        ambiguity.get_or_insert_with(|| difference.note());
    }
    let example = example(best, search.sample).filter(|_| search.given.is_empty());
    if best.dialect.has(Choice::PenaltyAdded) && search.given.is_empty() {
        return Ok(Some(
            Message::new(format_args!(
                "by the totals, times include their penalty, and {}",
                example.unwrap_or_default()
            ))
            .offer("if wrong tries were free instead", Action::SetCells(Some("plain-time".into()))),
        ));
    }
    Ok(ambiguity.or(example.filter(|_| best.total.is_none()).map(|it| {
        Message::new(format_args!("no penalty total confirms that {it}"))
            .offer("for another reading", Action::SetCells(None))
    })))
}

/// A cell that two readings see differently.
struct Difference {
    text: String,
    /// Ours and then theirs, each with the choice that would settle it so.
    meanings: [(String, Action); 2],
    is_in_time: bool,
}

impl Difference {
    fn refusal(self) -> InputError {
        let (text, [(one, first), (other, second)]) = (self.text, self.meanings);
        let cause = format_args!("{text} may be {one} or {other}, and no totals decide");
        InputError::new(cause, "say which is meant")
            .offer("for the first", first)
            .offer("for the second", second)
    }

    fn note(self) -> Message {
        let (text, [(ours, _), (theirs, action)]) = (self.text, self.meanings);
        Message::new(format_args!("no total confirms that {text} is {ours}"))
            .offer(format_args!("if it is {theirs}"), action)
    }
}

/// One whose time differs, if there is one.
fn first_difference(
    ours: &Candidate,
    theirs: &Candidate,
    sample: &Sample<'_>,
) -> Option<Difference> {
    let pairs = ours.cells(sample).zip(theirs.cells(sample)).map(|(a, b)| (a.1, b.1)).enumerate();
    let time = |cell: Option<BoardCell>| cell.and_then(|cell| cell.solved);
    let differing = pairs.filter(|(_, (a, b))| a != b && time(*a).or(time(*b)).is_some());
    let (position, (a, b)) = differing.min_by_key(|(_, (a, b))| time(*a) == time(*b))?;
    let meaning = |cell, this: &Candidate, other: &Candidate| {
        (
            describe(cell),
            Action::SetCells(Some(this.dialect.contrasted_with(other.dialect).to_string())),
        )
    };
    Some(Difference {
        text: cell_text(ours, sample, position),
        meanings: [meaning(a, ours, theirs), meaning(b, theirs, ours)],
        is_in_time: time(a) != time(b),
    })
}

fn cell_text(reading: &Candidate, sample: &Sample<'_>, position: usize) -> String {
    let (slot, row) =
        (reading.slots[position / sample.rows.len()], sample.rows[position % sample.rows.len()]);
    let texts: Vec<_> =
        slot.columns().take(2).map(|column| markup::plain(row.cell(column))).collect();
    quoted(texts.join(" ").trim())
}

/// A solve, after wrong tries if there is one, as printed and as read.
pub fn example(reading: &Candidate, sample: &Sample<'_>) -> Option<String> {
    let solves = reading.cells(sample).enumerate().filter_map(|(position, (_, cell))| {
        Some((position, cell.filter(|it| it.solved.is_some())?))
    });
    let (position, cell) = solves.min_by_key(|(_, cell)| cell.wrong == 0)?;
    Some(format!("{} is {}", cell_text(reading, sample, position), describe(Some(cell))))
}
