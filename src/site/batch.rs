//! Adds a batch of the newest submissions, which is how nearly all of them come.
//!
//! A submission touches some thirty scattered cache lines, each found through another. Going down
//! one level at a time for a whole batch lets the waits overlap. Most of them are in the rankings,
//! which are independent of each other, so two threads share those.

use super::problem::ProblemData;
use super::solves::Entry;
use super::{Outcome, Row, Site};
use crate::base::prefetch::prefetch;

/// Fewer submissions are not worth waking a thread for.
const SHARED_FROM: usize = if cfg!(test) { 8 } else { 100 };

/// A problem, and its rows with their places in the batch.
type Group<'a> = (&'a mut ProblemData, &'a [(usize, &'a Row)]);

impl Site {
    /// Takes rows whose ids rise from above all that are known.
    pub(super) fn add_newest(&mut self, rows: &[Row], outcomes: &mut Vec<Outcome>) {
        // Only the rankings that have work are borrowed, in order, so that they can be shared out.
        let mut by_problem: Vec<_> = rows.iter().enumerate().collect();
        by_problem.sort_unstable_by_key(|&(at, row)| (row.problem, at));
        let (mut own, mut other) = (Vec::new(), Vec::new());
        let (mut problems, mut passed) = (self.problems.iter_mut(), 0);
        let groups = by_problem.chunk_by(|a, b| a.1.problem == b.1.problem);
        for (number, group) in groups.enumerate() {
            let index = group[0].1.problem.index();
            let problem = problems.nth(index - passed).expect("the problem is known");
            passed = index + 1;
            prefetch(problem);
            // The other thread starts later, so it gets a little less than half.
            let is_other = rows.len() >= SHARED_FROM && number % 7 % 2 == 1;
            if is_other { &mut other } else { &mut own }.push((problem, group));
        }

        let (mut entered, mut entered_by_other) = (Vec::new(), Vec::new());
        rayon::in_place_scope(|scope| {
            if !other.is_empty() {
                scope.spawn(|_| entered_by_other = enter_all(other));
            }
            let users = || rows.iter().map(|row| &self.users[row.user.index() as usize]);
            users().for_each(prefetch);
            entered = enter_all(own);
            let ends = users().flat_map(|user| [user.submissions.last(), user.solves.last()]);
            ends.flatten().for_each(prefetch);
        });
        entered.append(&mut entered_by_other);
        entered.sort_unstable_by_key(|&(at, ..)| at);

        for row in rows {
            let submissions = &self.problems[row.problem.index()].submissions;
            submissions.last().inspect(|&slot| prefetch(slot));
        }
        for (row, (_, entry, outcome)) in rows.iter().zip(entered) {
            self.change_user(row.user, |site| site.add(row, entry));
            outcomes.push(outcome);
        }
    }
}

fn enter_all(groups: Vec<Group>) -> Vec<(usize, Entry, Outcome)> {
    for step in 0..3 {
        for (problem, rows) in &groups {
            for (_, row) in *rows {
                let time = row.runtime.unwrap_or_default();
                problem.ranking.prefetch_step(row.user, time, step);
            }
        }
    }
    let mut entered = Vec::with_capacity(2 * groups.len());
    for (problem, rows) in groups {
        for &(at, row) in rows {
            let entry = problem.enter(row);
            entered.push((at, entry, Outcome::of(row, problem, entry.new_rank)));
        }
    }
    entered
}
