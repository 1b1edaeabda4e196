//! Tells the user how a cell was read, and what else it could mean.

use super::grammar::describe;
use super::layout::Choice;
use super::markup;
use super::refusal::{self, Refusal};
use super::sample::Sample;
use super::search::{Candidate, Search};
use crate::base::remedy::{Action, Message};
use crate::base::text::quoted;
use crate::formats::BoardCell;

/// A note on a reading that the totals do not single out; a refusal if a rival is as likely and gives other times.
pub fn doubt(
    best: &Candidate,
    rivals: &[Candidate],
    search: &Search<'_>,
) -> Result<Option<Message>, Refusal> {
    let mut doubt = None;
    for rival in rivals {
        let Some((text, ours, theirs, times_differ)) = first_difference(best, rival, search.sample)
        else {
            continue;
        };
        let (option, other_option) =
            (best.layout.contrasted_with(rival.layout), rival.layout.contrasted_with(best.layout));
        if times_differ && rival.layout.rare_choices() == best.layout.rare_choices() {
            return Err(refusal::ambiguous(&text, [(ours, option), (theirs, other_option)]));
        }
        doubt.get_or_insert_with(|| {
            Message::new(format_args!("no total confirms that {text} is {ours}")).offer(
                format_args!("if it is {theirs}"),
                Action::SetCells(Some(other_option.to_string())),
            )
        });
    }
    if best.layout.has(Choice::PenaltyAdded) && search.given.is_empty() {
        let example = example(best, search.sample).unwrap_or_default();
        return Ok(Some(
            Message::new(format_args!("by the totals, times include their penalty, and {example}"))
                .offer(
                    "if wrong tries were free instead",
                    Action::SetCells(Some("plain-time".into())),
                ),
        ));
    }
    let is_unproved = best.total.is_none() && search.given.is_empty();
    let example = example(best, search.sample).filter(|_| is_unproved);
    Ok(doubt.or(example.map(|example| {
        Message::new(format_args!("no penalty total confirms that {example}"))
            .offer("for another reading", Action::SetCells(None))
    })))
}

fn cell_text(reading: &Candidate, sample: &Sample<'_>, position: usize) -> String {
    let (slot, row) =
        (reading.slots[position / sample.rows.len()], sample.rows[position % sample.rows.len()]);
    let texts: Vec<_> =
        slot.columns().take(2).map(|column| markup::plain(row.cell(column))).collect();
    quoted(texts.join(" ").trim())
}

/// A cell that two readings see differently: its text, both meanings, and whether the time differs.
fn first_difference(
    ours: &Candidate,
    theirs: &Candidate,
    sample: &Sample<'_>,
) -> Option<(String, String, String, bool)> {
    let pairs = ours.cells(sample).zip(theirs.cells(sample)).map(|(a, b)| (a.1, b.1)).enumerate();
    let time = |cell: Option<BoardCell>| cell.and_then(|cell| cell.solved);
    let differing = pairs.filter(|(_, (a, b))| a != b && time(*a).or(time(*b)).is_some());
    let (position, (a, b)) = differing.min_by_key(|(_, (a, b))| time(*a) == time(*b))?;
    Some((cell_text(ours, sample, position), describe(a), describe(b), time(a) != time(b)))
}

/// A solve, after wrong tries if there is one, as printed and as read.
pub fn example(reading: &Candidate, sample: &Sample<'_>) -> Option<String> {
    let solves = reading.cells(sample).enumerate().filter_map(|(position, (_, cell))| {
        Some((position, cell.filter(|it| it.solved.is_some())?))
    });
    let (position, cell) = solves.min_by_key(|(_, cell)| cell.wrong == 0)?;
    Some(format!("{} is {}", cell_text(reading, sample, position), describe(Some(cell))))
}
