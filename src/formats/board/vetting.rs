//! Decides whether the best reading of a table is good enough to be used.

use super::layout::Choice;
use super::plan::Plan;
use super::search::Search;
use super::tokens::{NUMBER, Tokens};
use super::{markup, oddity};
use crate::base::error::InputError;
use crate::base::remedy::Action;
use crate::base::text::quoted;

use super::refusal::{Refusal, SAVE_INSTEAD, no_problems, not_a_board};

/// Refuses a reading that the table contradicts, or that nothing supports.
pub fn unless_understood(plan: &Plan, search: &Search<'_>) -> Result<(), Refusal> {
    /// With this many teams, totals that all disagree are not slips.
    const TELLING_TEAMS: usize = 5;
    let (reading, sample) = (&plan.reading, search.sample);
    if reading.total.is_some() {
        return Ok(());
    }
    let solves: Vec<_> = reading
        .cells(sample)
        .filter(|(_, cell)| cell.is_some_and(|it| it.solved.is_some()))
        .collect();
    let has_counts = solves.iter().any(|(tokens, _)| tokens.list().len() > 1);
    let is_labelled = search.header.labelled.len() == reading.slots.len();
    let claimed = |field: Option<super::totals::Field>| {
        let values = field
            .into_iter()
            .flat_map(|it| sample.totals(it.column))
            .filter_map(|it| it.values().next());
        values.filter(|token| token.value > 0).count()
    };
    let has_totals = plan.solved.or(plan.total).is_some();
    if !reading.is_confirmed() && !is_labelled && !has_totals && !has_counts {
        return Err(not_a_board());
    }
    if !search.given.is_empty() && !solves.is_empty() && reading.unread == 0 {
        return Ok(());
    }

    let refuse = |cause: &str, remedy: &str| Err(InputError::new(cause, remedy).into());
    let unless_cells = |cause: &str, remedy: &str, purpose: &str, cells: String| {
        Err(InputError::new(cause, remedy).offer(purpose, Action::SetCells(Some(cells))).into())
    };
    if !reading.is_confirmed() && adds_up_as_points(plan, search) {
        return unless_cells(
            "this is a points contest: its cells hold scores, not tries and solve times",
            "give the board of a pass-or-fail contest",
            "if the numbers are minutes after all",
            "lone-time".into(),
        );
    }
    let lacks_times =
        solves.is_empty() && (!has_totals || claimed(plan.solved) + claimed(plan.total) > 0);
    if lacks_times || reading.unread > solves.len() {
        let cells = sample
            .rows
            .iter()
            .flat_map(|row| reading.columns().map(|column| markup::plain(row.cell(column))));
        return match cells.filter(|text| !text.is_empty()).max_by_key(String::len) {
            Some(text) => refuse(
                &format!("found no solve times in the board's cells, such as {}", quoted(&text)),
                &format!("{SAVE_INSTEAD}; a solve reads like 2/57, or +1 0:57"),
            ),
            None => Err(no_problems(search)),
        };
    }
    if reading.slots.len() == 1 && !is_labelled && !reading.is_confirmed() {
        return Err(no_problems(search));
    }
    if reading.layout.has(Choice::LoneTime) && !reading.is_confirmed() && !has_counts {
        return unless_cells(
            "the cells hold bare numbers, which may be minutes, tries or points, and no totals decide",
            "say what they are",
            "if they are the minutes of solves",
            "lone-time".into(),
        );
    }
    if oddity::is_absurd(reading, sample) {
        let example = plan.example.as_deref().unwrap_or_default();
        return refuse(
            &format!(
                "these do not look like tries and solve times: no total confirms that {example}"
            ),
            "give a row to each team, and to each problem one column, or two side by side for tries and time",
        );
    }
    let shapes: Vec<_> =
        solves.iter().map(|(tokens, _)| tokens.shape()).filter(|shape| shape[1] != 0).collect();
    let is_stray = |column: &usize| {
        !reading.covers(*column)
            && search.header.role(*column).is_none()
            && sample.totals(*column).any(|it| !it.has_words && shapes.contains(&it.shape()))
    };
    if let Some(column) = sample.columns().find(is_stray).filter(|_| !reading.is_confirmed()) {
        return refuse(
            &format!(
                "column {} holds what look like solves, but it stands apart from the problems",
                column + 1
            ),
            "put the problems side by side under A, B, C and so on, or add columns for the solved count and the penalty",
        );
    }
    let contradicting =
        claimed(plan.total).max(if reading.solved.is_none() { claimed(plan.solved) } else { 0 });
    if contradicting >= TELLING_TEAMS {
        let example = plan.example.as_deref().unwrap_or_default();
        return unless_cells(
            "no reading of the cells gives the board's totals",
            "times must count from the contest's start",
            &format!("if {example}"),
            reading.layout.restricted_to(reading.arising).to_string(),
        );
    }
    Ok(())
}

/// Whether some column is the sum of the first numbers of the cells.
fn adds_up_as_points(plan: &Plan, search: &Search<'_>) -> bool {
    let sample = search.sample;
    let points =
        |tokens: &Tokens| tokens.list().first().filter(|it| it.is(NUMBER)).map_or(0, |it| it.value);
    let mut sums = vec![0; sample.rows.len()];
    for &slot in &plan.reading.slots {
        sums.iter_mut().zip(sample.slot(slot)).for_each(|(sum, tokens)| *sum += points(&tokens));
    }
    let is_large = sums.iter().any(|&sum| sum >= 50);
    is_large
        && sample.columns().any(|column| {
            let equal = sample
                .totals(column)
                .zip(&sums)
                .filter(|(tokens, sum)| **sum > 0 && points(tokens) == **sum);
            equal.count() * 2 > sums.iter().filter(|&&sum| sum > 0).count()
        })
}
