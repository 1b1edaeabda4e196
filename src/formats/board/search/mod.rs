//! Settles how one table is to be read, or says why it cannot be.
//!
//! [`readings`] lists the ways to read a sample of its rows, [`score`] ranks them, and [`accept`]
//! decides whether the best is good enough.

mod accept;
mod ambiguity;
mod candidate;
mod penalties;
mod points;
mod readings;
mod score;

use crate::base::Message;
use crate::contest::inference::penalties_to_try;
use crate::contest::{ContestTime, Rule};
use crate::formats::ReadOptions;
use crate::formats::board::cell::tokens::{NUMBER, Tokens};
use crate::formats::board::cell::{Choice, Decoder};
use crate::formats::board::columns::words::Role;
use crate::formats::board::columns::{Field, Header, Sample, Slot};
use crate::formats::board::refusal::{self, Refusal};
use ambiguity::example;
pub use candidate::Plan;
use candidate::{Candidate, Search};
pub use penalties::drop_false_penalties;

pub fn settle(
    header: &Header<'_>,
    sample: &Sample<'_>,
    options: &ReadOptions,
) -> Result<Plan, Refusal> {
    let mut search = Search { header, sample, given: options.cells };
    let labelled: Vec<_> = header.labelled.iter().map(|&(slot, _)| slot).collect();
    if let Some(slot) = labelled.first().filter(|slot| slot.second.is_some()) {
        match header.part(slot.column) {
            Some(Role::Tries) => search.given.settle(Choice::TimeFirst, false),
            Some(Role::Penalty) => search.given.settle(Choice::TimeFirst, true),
            _ => {}
        }
    }

    let finalists = finalists(&search, &labelled, options.rule.penalty);
    let (mut reading, rivals) = score::most_plausible(finalists, sample)
        .ok_or_else(|| refusal::no_problems(search.header, search.sample))?;
    let ambiguity = ambiguity::note(&reading, &rivals, &search);
    let first_solved = reading.slots[0].column;
    if reading.is_confirmed() && reading.slots != labelled {
        add_unsolved_neighbours(&mut reading, &search);
    }
    if search.header_lines_up() && reading.slots.len() > 1 {
        let is_spacer = |slot: Slot| {
            header.heading(slot.column).is_none() && sample.slot(slot).all(|it| it.is_empty())
        };
        reading.slots.retain(|&slot| !is_spacer(slot));
    }
    let first = reading.slots.first().ok_or_else(refusal::not_a_board)?.column;
    let unsure_of_letters = (header.is_absent() && first < first_solved).then(|| {
        format!("there is no header, and column {}, in which nobody has a solve, was taken as problem A", first + 1)
    });
    let headed = |role| {
        let has_numbers =
            |column: &usize| sample.totals(*column).any(|tokens| tokens.values().count() > 0);
        let mut columns = sample.columns().filter(|&column| header.role(column) == Some(role));
        columns.find(|column| !reading.covers(*column) && has_numbers(column)).map(Field::first_in)
    };
    let (solved, total) = (reading.solved.map(|it| it.field), reading.total.map(|it| it.field));
    let other_than = |found: Option<Field>| {
        move |field: &Field| found.is_none_or(|it| it.column != field.column)
    };
    let holds_points = |field: Field| {
        sample.totals(field.column).all(|it| {
            field.count(it).is_none_or(|count| count == 0 || count as usize > reading.slots.len())
        })
    };
    let plan = Plan {
        solved: solved.or_else(|| {
            headed(Role::Solved)
                .filter(other_than(total))
                .filter(|&field| total.is_none() || !holds_points(field))
        }),
        total: total.or_else(|| headed(Role::Penalty).filter(other_than(solved))),
        example: example(&reading, sample),
        reading,
        notes: Vec::new(),
    };
    accept::unless_understood(&plan, &search)?;
    let notes = ambiguity?.into_iter().chain(unsure_of_letters.map(Message::from)).collect();
    Ok(Plan { notes, ..plan })
}

/// The readings that the totals support best, all equally.
fn finalists(
    search: &Search<'_>,
    labelled: &[Slot],
    given_penalty: Option<ContestTime>,
) -> Vec<Candidate> {
    let usual = Rule::ICPC.penalty;
    let mut found = if labelled.is_empty() { Vec::new() } else { search.of_slots(labelled, usual) };
    if !found.first().is_some_and(|it| score::has_every_problem(it, search)) {
        let others = search.of_any_columns(&[], usual);
        if score::has_more_agreeing_rows(&others, &found) {
            found = others;
        }
    }
    // A sheet may repeat the labels over working columns, which hold a part of each result.
    if !labelled.is_empty() && found.first().is_none_or(|it| it.is_bare(search.sample)) {
        let mut whole = search.of_any_columns(labelled, usual);
        whole.retain(|it| {
            it.is_confirmed_by_both() && it.slots.len() > 1 && !it.is_bare(search.sample)
        });
        if !whole.is_empty() && !score::has_more_agreeing_rows(&found, &whole) {
            found = whole;
        }
    }
    if found.is_empty() {
        found = search.of_slots(&unproved_slots(search), usual);
    }
    with_best_penalty(found, search, given_penalty)
}

/// Tries other costs of a wrong try, where the usual one leaves the penalties unexplained.
fn with_best_penalty(
    mut found: Vec<Candidate>,
    search: &Search<'_>,
    given: Option<ContestTime>,
) -> Vec<Candidate> {
    let sample = search.sample;
    let is_settled = |it: &Candidate| it.is_settled(sample);
    let Some(first) = found.first().filter(|it| !is_settled(it)).cloned() else {
        return found;
    };
    let is_large = |tokens: &Tokens| tokens.values().any(|it| it.value > first.slots.len() as i64);
    let has_penalties =
        sample.columns().any(|column| !first.covers(column) && sample.totals(column).any(is_large));
    let least_implausibility = found.iter().map(|it| it.implausibility(sample)).min().unwrap_or(0);
    let others = penalties_to_try(sample.rows.len()).filter(|_| has_penalties);
    for penalty in given.into_iter().chain(others).filter(|&penalty| penalty != first.penalty) {
        let mut tried = search.of_slots(&first.slots, penalty);
        tried.retain(|it| it.improves_on(&found[0], least_implausibility, sample));
        if !tried.is_empty() {
            found = tried;
        }
        if is_settled(&found[0]) {
            break;
        }
    }
    found
}

/// With no labels and no totals to go by: the columns after the last text, less any that look like totals.
fn unproved_slots(search: &Search<'_>) -> Vec<Slot> {
    let Search { header, sample, .. } = search;
    let columns: Vec<_> = sample.columns().collect();
    let runs = columns.split(|&column| {
        sample.is_text(column)
            || header.role(column).is_some() && !sample.has_compound_cells(column)
    });
    let mut run = runs.max_by_key(|run| run.len()).unwrap_or_default();
    let is_total = |column: usize| {
        header.heading(column).is_none()
            && sample.is_all_numbers(column)
            && sample.totals(column).all(|it| it.list()[0].kind == NUMBER)
    };
    while let Some(inner) = run
        .split_first()
        .filter(|it| is_total(*it.0))
        .or(run.split_last().filter(|it| is_total(*it.0)))
    {
        run = inner.1;
    }
    run.iter().map(|&column| Slot::new(column, 1)).collect()
}

/// Totals say nothing of a problem that nobody solved, so those at the edges go by their looks.
fn add_unsolved_neighbours(reading: &mut Candidate, search: &Search<'_>) {
    let Search { header, sample, .. } = search;
    let shapes: Vec<_> = reading.cells(sample).map(|(tokens, _)| tokens.shape()).collect();
    let totals = [reading.solved, reading.total].map(|it| it.map(|it| it.field.column));
    let headings_line_up = search.header_lines_up();
    let labelled = || header.labelled.iter().map(|(slot, _)| slot);
    let labels_are_elsewhere = !labelled().any(|slot| reading.covers(slot.column));
    let mut decoder = Decoder::new(reading.dialect, reading.penalty);
    let mut is_problem = |slot: Slot| {
        let is_headed = headings_line_up && header.heading(slot.column).is_some();
        let is_other = |column| {
            !sample.columns().contains(&column)
                || totals.contains(&Some(column))
                || sample.is_text(column)
                || headings_line_up
                    && labels_are_elsewhere
                    && labelled().any(|it| it.column == column)
                || headings_line_up
                    && slot.second.is_none()
                    && header.role(column).is_some_and(|role| !matches!(role, Role::Name(_)))
        };
        let looks_right = |tokens: Tokens| {
            decoder.decode(&tokens).is_some_and(|cell| cell.solved.is_none())
                && (is_headed
                    || shapes.contains(&tokens.shape())
                    || !sample.is_all_numbers(slot.column)
                        && (header.is_absent() || !tokens.is_empty()))
        };
        !slot.columns().any(is_other)
            && (is_headed || !headings_line_up)
            && sample.slot(slot).all(looks_right)
    };
    let width = reading.slots[0].columns().count();
    while let Some(slot) = reading.slots[0]
        .column
        .checked_sub(width)
        .map(|it| Slot::new(it, width))
        .filter(|&it| is_problem(it))
    {
        reading.slots.insert(0, slot);
    }
    while let Some(slot) = reading
        .slots
        .last()
        .map(|last| Slot::new(last.column + width, width))
        .filter(|&it| is_problem(it))
    {
        reading.slots.push(slot);
    }
}
