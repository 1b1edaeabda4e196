//! Settles how one table is to be read, or says why it cannot be.

use std::ops::Range;

use super::doubt::{doubt, example};
use super::grammar::Decoder;
use super::header::{Header, Slot};
use super::layout::{Choice, Layout};
use super::oddity::oddities;
use super::refusal::{self, Refusal};
use super::sample::Sample;
use super::search::{Candidate, Search};
use super::tokens::{NUMBER, Tokens};
use super::totals::Field;
use super::vetting;
use super::words::Role;
use crate::base::remedy::Message;
use crate::contest::inference::penalties_to_try;
use crate::contest::{ContestTime, Rule};
use crate::formats::ReadOptions;

/// How to read every row of a table.
pub struct Plan {
    pub reading: Candidate,
    /// Where the totals are printed, whether or not they agree.
    pub solved: Option<Field>,
    pub total: Option<Field>,
    /// How a typical cell was read, in words.
    pub example: Option<String>,
    pub doubt: Option<Message>,
}

impl Plan {
    /// The usual reading of these columns, for a table whose shape fixes its meaning.
    pub fn fixed(problems: Range<usize>, has_totals: bool) -> Self {
        Self {
            solved: has_totals.then(|| Field::first_in(problems.end)),
            total: has_totals.then(|| Field::first_in(problems.end + 1)),
            reading: Candidate {
                slots: problems.map(|column| Slot::new(column, 1)).collect(),
                layout: Layout::default(),
                arising: Layout::default(),
                penalty: Rule::ICPC.penalty,
                solved: None,
                total: None,
                unread: 0,
            },
            example: None,
            doubt: None,
        }
    }
}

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
    let (mut reading, rivals) =
        most_plausible(finalists, sample).ok_or_else(|| refusal::no_problems(&search))?;
    let doubt = doubt(&reading, &rivals, &search);
    let first_solved = reading.slots[0].column;
    if reading.is_confirmed() && reading.slots != labelled {
        add_unsolved_neighbours(&mut reading, &search);
    }
    if header.width() >= sample.width && reading.slots.len() > 1 {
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
        doubt: None,
    };
    vetting::unless_understood(&plan, &search)?;
    Ok(Plan { doubt: doubt?.or(unsure_of_letters.map(Message::from)), ..plan })
}

/// The readings that the totals support best, all equally.
fn finalists(
    search: &Search<'_>,
    labelled: &[Slot],
    given_penalty: Option<ContestTime>,
) -> Vec<Candidate> {
    let usual = Rule::ICPC.penalty;
    let mut found = if labelled.is_empty() { Vec::new() } else { search.of_slots(labelled, usual) };
    if !found.first().is_some_and(|it| has_every_problem(it, search)) {
        let others = search.of_any_columns(usual);
        if others.first().map(|it| it.evidence().0) > found.first().map(|it| it.evidence().0) {
            found = others;
        }
    }
    if found.is_empty() {
        found = search.of_slots(&unproved_slots(search), usual);
    }
    with_best_penalty(found, search, given_penalty)
}

/// Whether the labelled problems are all that there are, so that no other columns need be tried.
fn has_every_problem(labelled: &Candidate, search: &Search<'_>) -> bool {
    let Search { header, sample, .. } = search;
    let neighbours = [
        labelled.columns().min().and_then(|first| first.checked_sub(1)),
        labelled.columns().max().map(|last| last + 1),
    ];
    let is_no_problem = |column: usize| {
        column >= sample.width || sample.is_text(column) || header.role(column).is_some()
    };
    let is_hemmed_in =
        labelled.total.is_some() && neighbours.into_iter().flatten().all(is_no_problem);
    header.width() >= sample.width
        && labelled.solved.or(labelled.total).is_some_and(|it| it.misses == 0 || is_hemmed_in)
}

/// Tries other costs of a wrong try, where the usual one leaves the penalties unexplained.
fn with_best_penalty(
    mut found: Vec<Candidate>,
    search: &Search<'_>,
    given: Option<ContestTime>,
) -> Vec<Candidate> {
    let sample = search.sample;
    let is_settled = |it: &Candidate| {
        it.unread == 0
            && it.total.is_some_and(|total| total.misses as usize * 4 < sample.rows.len())
    };
    let Some(first) = found.first().filter(|it| !is_settled(it)).cloned() else {
        return found;
    };
    let is_large = |tokens: &Tokens| tokens.values().any(|it| it.value > first.slots.len() as i64);
    let has_penalties =
        sample.columns().any(|column| !first.covers(column) && sample.totals(column).any(is_large));
    let least_odd = found.iter().map(|it| oddities(it, sample)).min().unwrap_or(0);
    let others = penalties_to_try(sample.rows.len()).filter(|_| has_penalties);
    for penalty in given.into_iter().chain(others).filter(|&penalty| penalty != first.penalty) {
        let mut tried = search.of_slots(&first.slots, penalty);
        tried.retain(|it| {
            it.total.is_some()
                && it.evidence() > found[0].evidence()
                && oddities(it, sample) <= least_odd
        });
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

/// Of readings that the totals cannot tell apart, the likeliest, and those that are no odder.
fn most_plausible(
    mut finalists: Vec<Candidate>,
    sample: &Sample<'_>,
) -> Option<(Candidate, Vec<Candidate>)> {
    finalists.sort_by_cached_key(|it| (oddities(it, sample), it.layout.rare_choices()));
    let mut finalists = finalists.into_iter();
    let best = finalists.next().filter(|it| !it.slots.is_empty())?;
    let least_odd = oddities(&best, sample);
    let rivals = finalists
        .filter(|it| it.slots == best.slots && oddities(it, sample) == least_odd)
        .collect();
    Some((best, rivals))
}

/// Totals say nothing of a problem that nobody solved, so those at the edges go by their looks.
fn add_unsolved_neighbours(reading: &mut Candidate, search: &Search<'_>) {
    let Search { header, sample, .. } = search;
    let shapes: Vec<_> = reading.cells(sample).map(|(tokens, _)| tokens.shape()).collect();
    let totals = [reading.solved, reading.total].map(|it| it.map(|it| it.field.column));
    let headings_line_up = header.width() >= sample.width;
    let mut decoder = Decoder::new(reading.layout, reading.penalty);
    let mut is_problem = |slot: Slot| {
        let is_headed = headings_line_up && header.heading(slot.column).is_some();
        let is_other = |column| {
            !sample.columns().contains(&column)
                || totals.contains(&Some(column))
                || sample.is_text(column)
                || headings_line_up
                    && slot.second.is_none()
                    && header.role(column).is_some_and(|role| !matches!(role, Role::Name(_)))
        };
        let looks_right = |tokens: Tokens| {
            decoder.decode(&tokens).is_some_and(|cell| cell.solved.is_none())
                && (is_headed
                    || shapes.contains(&tokens.shape())
                    || !sample.is_all_numbers(slot.column) && !tokens.is_empty())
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
