//! Tells a sheet of points from a board of minutes, which add up to a total in the same way.

use super::candidate::Candidate;
use crate::formats::board::cell::tokens::{NUMBER, Tokens};
use crate::formats::board::columns::Sample;

/// In thousandths. Smaller sums are more likely counts of solves or tries.
const LEAST_BEST_SCORE: i64 = 50_000;

/// The first number of each cell of a column, in thousandths.
fn points(sample: &Sample<'_>, column: usize) -> Vec<i64> {
    let of_cell = |tokens: &Tokens| {
        let first = tokens.list().first().filter(|it| it.is(NUMBER) && !tokens.has_words);
        first.map_or(0, |it| it.value * 1000 + i64::from(it.thousandths.unwrap_or(0)))
    };
    sample.totals(column).map(of_cell).collect()
}

/// Each row's sum of some columns, and how many of them it has points in.
struct Sums(Vec<(i64, u32)>);

impl Sums {
    fn new(sample: &Sample<'_>) -> Self {
        Self(vec![(0, 0); sample.rows.len()])
    }

    fn add(&mut self, column: &[i64]) {
        for ((sum, terms), &points) in self.0.iter_mut().zip(column) {
            (*sum, *terms) = (*sum + points, *terms + u32::from(points > 0));
        }
    }

    /// Rows with one term are passed over, since a column may merely repeat another.
    fn give(&self, scores: &[i64]) -> bool {
        let rows = || self.0.iter().zip(scores).filter(|((_, terms), _)| *terms > 1);
        rows().filter(|((sum, _), score)| sum == *score).count() * 2 > rows().count()
    }
}

/// A column that is the plain sum of the problems, or of the columns beside it, with its scores.
pub fn scores(reading: &Candidate, sample: &Sample<'_>) -> Option<(usize, Vec<i64>)> {
    let columns: Vec<_> = sample.columns().map(|column| points(sample, column)).collect();
    let mut of_problems = Sums::new(sample);
    reading.slots.iter().for_each(|slot| of_problems.add(&points(sample, slot.column)));
    let is_sum = |&(at, scores): &(usize, &Vec<i64>)| {
        let sums_nearest = |neighbours: Vec<&Vec<i64>>| {
            let mut sums = Sums::new(sample);
            neighbours.into_iter().any(|column| {
                sums.add(column);
                sums.give(scores)
            })
        };
        scores.iter().any(|&score| score >= LEAST_BEST_SCORE)
            && (of_problems.give(scores)
                || sums_nearest(columns[..at].iter().rev().collect())
                || sums_nearest(columns[at + 1..].iter().collect()))
    };
    columns.iter().enumerate().find(is_sum).map(|(at, scores)| (at, scores.clone()))
}

/// Whether the rows run from the highest score down, as penalties do only by chance.
pub fn are_best_when_highest(scores: &[i64]) -> bool {
    let falls = scores.array_windows().filter(|[above, below]| above > below).count();
    falls >= 4 && scores.is_sorted_by(|above, below| above >= below)
}
