//! Keeps a column from passing for the penalty by its heading or its place alone.

use super::candidate::Plan;
use crate::base::Message;
use crate::contest::{ContestTime, Rule};
use crate::formats::board::columns::{Sample, Sum};

/// Forgets penalties that confirm nothing and are far from what the cells give. They may be in
/// another unit, or be the times of the last solves.
pub fn drop_false_penalties(plan: &mut Plan, sample: &Sample<'_>) {
    let reading = &plan.reading;
    let Some(field) = plan.total.filter(|_| reading.total.is_none()) else { return };
    let cells: Vec<_> = reading.cells(sample).map(|(_, cell)| cell.unwrap_or_default()).collect();
    let compared = |(row, tokens)| {
        let cells = cells.iter().copied().skip(row).step_by(sample.rows.len());
        let sum = Sum::new(cells.clone(), reading.penalty);
        let printed = field.time(tokens, &sum).filter(|&it| it > ContestTime::ZERO)?;
        let solves = cells.filter_map(|cell| Some((cell.solved?, cell.wrong)));
        let total = |penalty| Rule { penalty, ..Rule::ICPC }.total(solves.clone());
        // A jury may waive every wrong try, or add a few.
        let most = total(reading.penalty) + Rule::ICPC.penalty * (2 + i64::from(sum.solved));
        Some((sum.solved, (total(ContestTime::ZERO)..=most).contains(&printed)))
    };
    let mut rows: Vec<_> = sample.totals(field.column).enumerate().filter_map(compared).collect();
    // Only several solves tell a sum from one of its terms.
    if rows.iter().filter(|(solved, _)| *solved > 1).count() > 1 {
        rows.retain(|(solved, _)| *solved > 1);
    }
    if rows.iter().filter(|(_, is_near)| *is_near).count() * 2 < rows.len() {
        plan.total = None;
        plan.notes.push(Message::new(format_args!(
            "column {} is far from the penalties that the cells give, so it is not taken for them",
            field.column + 1
        )));
    }
}
