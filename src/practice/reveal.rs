//! The order in which frozen results are shown, as at a final: always the leftmost frozen cell of
//! the lowest team that has one. Costs O(log teams) a cell.

use std::collections::BinaryHeap;

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use crate::contest::Contest;
use crate::contest::standings::{Cells, Score};

/// A team and a problem.
pub type Spot = (usize, usize);

/// What the coach has shown. It names the cells, so that a late correction shows and hides no other.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Revealed {
    pub cells: Vec<Spot>,
    /// Whether every other cell is shown too.
    pub is_all: bool,
}

impl Revealed {
    /// `moved` has the new place of each of our teams, unless it is gone.
    pub(super) fn move_own_teams(
        &mut self,
        ghosts: usize,
        moved: impl Iterator<Item = Option<usize>>,
    ) {
        if self.cells.is_empty() {
            return;
        }
        let places: Vec<_> =
            (0..ghosts).map(Some).chain(moved.map(|own| Some(ghosts + own?))).collect();
        self.cells.retain_mut(|(team, _)| {
            places.get(*team).copied().flatten().map(|new| *team = new).is_some()
        });
    }
}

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
    /// On to just before the next cell of one of our teams, if there is one.
    Ours,
    All,
    None,
}

impl Reveal {
    /// `frozen` is the contest as it stood at the freeze, and `late` has the cells of the later runs.
    pub(super) fn new(
        frozen: &Contest,
        truth: &Cells,
        mut late: HashSet<Spot>,
        revealed: &Revealed,
    ) -> Self {
        let (rule, cells) = (&frozen.rule.value, Cells::at_end(frozen));
        late.retain(|&(team, problem)| cells.of_team(team)[problem].solved.is_none());
        let mut order: Vec<_> =
            revealed.cells.iter().copied().filter(|it| late.remove(it)).collect();
        let shown = order.len();
        let mut hidden: Vec<_> = late.into_iter().collect();
        hidden.sort_unstable();

        let tie_order = frozen.tie_order();
        let standing = |spots: &[Spot]| {
            let team = spots[0].0;
            let mut row = truth.of_team(team).to_vec();
            spots.iter().for_each(|&(_, problem)| row[problem] = cells.of_team(team)[problem]);
            (Score::provisional(rule, &frozen.teams[team], &row), tie_order[team])
        };
        let teams = hidden.chunk_by(|a, b| a.0 == b.0);
        let mut lowest: BinaryHeap<_> = teams.map(|spots| (standing(spots), spots)).collect();
        while let Some((_, [spot, rest @ ..])) = lowest.pop() {
            order.push(*spot);
            lowest.extend((!rest.is_empty()).then(|| (standing(rest), rest)));
        }
        Self { done: if revealed.is_all { order.len() } else { shown }, order }
    }

    pub fn shown(&self) -> &[Spot] {
        &self.order[..self.done]
    }

    /// The teams that still have a frozen cell.
    pub(super) fn waiting_teams(&self) -> impl Iterator<Item = usize> {
        self.order[self.done..].iter().map(|&(team, _)| team)
    }

    /// The cell whose turn it is, which the board itself tells.
    pub fn next(&self) -> Option<Spot> {
        self.order.get(self.done).copied()
    }

    pub fn left(&self) -> usize {
        self.order.len() - self.done
    }

    /// It comes after the cell whose turn it is.
    pub fn our_next_turn(&self, first_own_team: usize) -> Option<usize> {
        (self.done + 1..self.order.len()).find(|&turn| self.order[turn].0 >= first_own_team)
    }

    pub fn after(&self, step: Step, first_own_team: usize) -> Revealed {
        let done = match step {
            Step::Next => self.done + 1,
            Step::Back => self.done.saturating_sub(1),
            Step::Ours => self.our_next_turn(first_own_team).unwrap_or(self.done),
            Step::All => self.order.len(),
            Step::None => 0,
        };
        Revealed {
            cells: self.order.iter().copied().take(done).collect(),
            is_all: done >= self.order.len(),
        }
    }
}
