//! The order in which frozen results are shown, as at a final: always the leftmost frozen cell of
//! the lowest team that has one. Costs O(log teams) a cell.

use std::collections::BinaryHeap;

use serde::Deserialize;

use crate::contest::Contest;
use crate::contest::standings::{Cells, Score};

/// A team and a problem.
pub type Spot = (usize, usize);

/// Where a reveal stands.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reveal {
    /// Every frozen cell, in its turn. What follows `done` would tell the results.
    order: Vec<Spot>,
    done: usize,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Step {
    Next,
    Back,
    /// On to just before the next cell of one of our teams.
    Ours,
    All,
    None,
}

impl Reveal {
    /// `frozen` is the contest with its late verdicts withheld. `hidden` has the cells that they are in.
    pub(super) fn new(frozen: &Contest, truth: &Cells, mut hidden: Vec<Spot>, done: u32) -> Self {
        let (rule, cells) = (&frozen.rule.value, Cells::at_end(frozen));
        hidden.retain(|&(team, problem)| cells.of_team(team)[problem].solved.is_none());
        hidden.sort_unstable();
        hidden.dedup();

        let name_order = frozen.name_order();
        let mut lowest: BinaryHeap<_> = (hidden.chunk_by(|a, b| a.0 == b.0))
            .map(|spots| {
                (Score::new(rule, cells.of_team(spots[0].0)), name_order[spots[0].0], spots)
            })
            .collect();
        let mut order = Vec::with_capacity(hidden.len());
        while let Some((_, place, [spot @ (team, problem), rest @ ..])) = lowest.pop() {
            order.push(*spot);
            if !rest.is_empty() {
                // Left of this cell, the cells that were not frozen are the true ones already.
                let (shown, frozen) = (&truth.of_team(*team)[..=*problem], cells.of_team(*team));
                let row = [shown, &frozen[problem + 1..]].concat();
                lowest.push((Score::new(rule, &row), place, rest));
            }
        }
        Self { done: order.len().min(done as usize), order }
    }

    pub fn shown(&self) -> &[Spot] {
        &self.order[..self.done]
    }

    /// The cell whose turn it is, which the board itself tells.
    pub fn next(&self) -> Option<Spot> {
        self.order.get(self.done).copied()
    }

    pub fn left(&self) -> usize {
        self.order.len() - self.done
    }

    /// What [`Practice::revealed`](super::Practice::revealed) is after a step.
    pub fn after(&self, step: Step, first_own_team: usize) -> u32 {
        let done = match step {
            Step::Next => self.done + 1,
            Step::Back => self.done.saturating_sub(1),
            Step::Ours => (self.done + 1..self.order.len())
                .find(|&turn| self.order[turn].0 >= first_own_team)
                .unwrap_or(self.order.len().saturating_sub(1).max(self.done + 1)),
            Step::All => self.order.len(),
            Step::None => 0,
        };
        if done < self.order.len() { done as u32 } else { u32::MAX }
    }
}
