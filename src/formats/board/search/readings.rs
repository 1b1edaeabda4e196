//! Lists the readings of a sample, and keeps those that score best.
//!
//! Only choices that the cells raise are varied, so a real board has a few dozen readings.

use std::ops::Range;

use super::candidate::{Candidate, Search};
use super::score::keep_best;
use crate::contest::ContestTime;
use crate::formats::BoardCell;
use crate::formats::board::cell::{Decoder, Dialect};
use crate::formats::board::columns::Slot;
use crate::formats::board::columns::words::Role;

/// Ranks, totals and the like may adjoin the problems, up to this many on each side.
const MOST_NEIGHBOURS: usize = 7;
/// Enough for every dialect of a real board. On a far wider table, only the plainer are tried.
const MOST_DECODED_CELLS: usize = 400_000;

/// The sample's cells under one dialect, a problem at a time.
type Decoded = Vec<Vec<Option<BoardCell>>>;

impl Search<'_> {
    /// The best readings of exactly these problems.
    pub fn of_slots(&self, slots: &[Slot], penalty: ContestTime) -> Vec<Candidate> {
        let all = 0..slots.len();
        self.best(slots, penalty, |_| vec![all.clone()])
    }

    /// The best readings of any run of columns outside `excluded`, which the totals confirm.
    pub fn of_any_columns(&self, excluded: &[Slot], penalty: ContestTime) -> Vec<Candidate> {
        let columns: Vec<_> = self.sample.columns().collect();
        let lines_up = self.header_lines_up();
        let is_other = |column| {
            lines_up
                && self.sample.is_all_numbers(column)
                && match self.header.role(column) {
                    // Beside a column of tries, "time" is one problem's.
                    Some(Role::Penalty) => [column.saturating_sub(1), column + 1]
                        .iter()
                        .all(|&it| self.header.role(it) != Some(Role::Tries)),
                    role => matches!(role, Some(Role::Rank | Role::Solved)),
                }
        };
        let is_excluded = |column| excluded.iter().any(|it| it.columns().any(|at| at == column));
        let runs = columns.split(|&it| self.sample.is_text(it) || is_other(it) || is_excluded(it));
        let Some(run) = runs.max_by_key(|run| run.len()) else {
            return Vec::new();
        };

        let mut found = Vec::new();
        for (width, offset) in [(1, 0), (2, 0), (2, 1)] {
            let starts = run.get(offset..).unwrap_or_default().chunks_exact(width);
            let slots: Vec<_> = starts.map(|columns| Slot::new(columns[0], width)).collect();
            found.extend(self.best(&slots, penalty, cores));
        }
        self.keep_best_confirmed(&mut found, excluded.is_empty());
        found
    }

    fn best(
        &self,
        slots: &[Slot],
        penalty: ContestTime,
        ranges: impl Fn(&Decoded) -> Vec<Range<usize>>,
    ) -> Vec<Candidate> {
        let tokens: Vec<Vec<_>> =
            slots.iter().map(|&slot| self.sample.slot(slot).collect()).collect();
        let (mut found, mut tried, mut arising) = (Vec::new(), Vec::new(), Dialect::default());
        // One choice can raise another, so the list of dialects grows while it is worked off.
        let mut untried = Vec::from_iter(self.given.dialects(arising));
        let most = MOST_DECODED_CELLS / (slots.len() * self.sample.rows.len()).max(1);
        while tried.len() <= most
            && let Some(dialect) = untried.pop()
        {
            tried.push(dialect);
            let mut decoder = Decoder::new(dialect, penalty);
            decoder.arising = arising;
            let decoded: Decoded = tokens
                .iter()
                .map(|slot| slot.iter().map(|it| decoder.decode(it)).collect())
                .collect();
            if std::mem::replace(&mut arising, decoder.arising) != arising {
                untried = self.given.dialects(arising).filter(|it| !tried.contains(it)).collect();
                untried.reverse();
            }
            let weigh = |range: Range<usize>| {
                self.weigh(&slots[range.clone()], &decoded[range], dialect, penalty)
            };
            found.extend(ranges(&decoded).into_iter().filter_map(weigh));
            keep_best(&mut found);
        }
        found.iter_mut().for_each(|candidate| candidate.arising = arising);
        found
    }
}

/// The runs of problems that begin and end with one that somebody solved.
fn cores(decoded: &Decoded) -> Vec<Range<usize>> {
    let is_solved =
        |slot: &usize| decoded[*slot].iter().flatten().any(|cell| cell.solved.is_some());
    let solved: Vec<_> = (0..decoded.len()).filter(is_solved).collect();
    let edges = |from_end: bool| {
        let near = |slot: &&usize| if from_end { decoded.len() - 1 - **slot } else { **slot } <= MOST_NEIGHBOURS;
        let outermost = if from_end { solved.last() } else { solved.first() };
        solved
            .iter()
            .filter(move |slot| near(slot) || Some(*slot) == outermost)
            .copied()
            .collect::<Vec<_>>()
    };
    let lasts = edges(true);
    let ranges =
        edges(false).into_iter().flat_map(|first| lasts.iter().map(move |last| first..last + 1));
    ranges.filter(|range| !range.is_empty()).collect()
}
