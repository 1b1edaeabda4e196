//! The totals choose: tries each reading of a sample, and scores it by the totals that it reproduces.
//!
//! A reading is a run of problem columns and a [`Layout`]. Only choices that the cells
//! raise are varied, so a real board has a few dozen readings.

use std::cmp::Reverse;
use std::ops::Range;

use super::grammar::Decoder;
use super::header::{Header, Slot};
use super::layout::{CellLayout, Choice, Layout};
use super::sample::Sample;
use super::tokens::Tokens;
use super::totals::{Field, Sum, Unit};
use super::words::Role;
use crate::contest::{ContestTime, Rule};
use crate::formats::BoardCell;

/// Ranks, totals and the like may adjoin the problems, up to this many on each side.
const MOST_NEIGHBOURS: usize = 7;
/// Enough for every layout of a real board. On a far wider table, only the plainer are tried.
const MOST_DECODED_CELLS: usize = 400_000;

/// How well one field of the board matches what a reading computes.
#[derive(Clone, Copy, Debug)]
pub struct Match {
    pub field: Field,
    /// The rows with a solve that agree, those that agree to the second, and the rows that do not.
    hits: u32,
    exact: u32,
    pub misses: u32,
}

#[derive(Clone, Debug)]
pub struct Candidate {
    pub slots: Vec<Slot>,
    pub layout: Layout,
    /// The choices that the cells raise.
    pub arising: Layout,
    pub penalty: ContestTime,
    /// The column of solve counts and the column of penalties that confirm it.
    pub solved: Option<Match>,
    pub total: Option<Match>,
    /// Cells that have no meaning under the layout.
    pub unread: usize,
}

impl Candidate {
    /// Greater is better. It counts rows, not solves, so that inventing solves gains nothing.
    pub fn evidence(&self) -> (u32, Reverse<usize>, u32) {
        let rows = |found: Option<Match>| found.map_or(0, |it| it.hits - it.misses);
        let exact = self.total.map_or(0, |total| total.exact);
        (2 * rows(self.solved) + 3 * rows(self.total), Reverse(self.unread), exact)
    }

    pub fn columns(&self) -> impl Iterator<Item = usize> {
        self.slots.iter().flat_map(|slot| slot.columns())
    }

    pub fn covers(&self, column: usize) -> bool {
        self.columns().any(|own| own == column)
    }

    pub fn is_confirmed(&self) -> bool {
        self.solved.is_some() || self.total.is_some()
    }

    /// The sample's cells with their meanings.
    pub fn cells<'a>(
        &'a self,
        sample: &'a Sample<'_>,
    ) -> impl Iterator<Item = (Tokens, Option<BoardCell>)> + 'a {
        let mut decoder = Decoder::new(self.layout, self.penalty);
        self.slots
            .iter()
            .flat_map(|&slot| sample.slot(slot))
            .map(move |tokens| (tokens, decoder.decode(&tokens)))
    }
}

pub struct Search<'a> {
    pub header: &'a Header<'a>,
    pub sample: &'a Sample<'a>,
    pub given: CellLayout,
}

/// The sample's cells under one layout, a problem at a time.
type Decoded = Vec<Vec<Option<BoardCell>>>;

impl Search<'_> {
    /// The best readings of exactly these problems.
    pub fn of_slots(&self, slots: &[Slot], penalty: ContestTime) -> Vec<Candidate> {
        let all = 0..slots.len();
        self.best(slots, penalty, |_| vec![all.clone()])
    }

    /// The best readings of any run of columns, which the totals confirm.
    pub fn of_any_columns(&self, penalty: ContestTime) -> Vec<Candidate> {
        let columns: Vec<_> = self.sample.columns().collect();
        let lines_up = self.header.width() >= self.sample.width;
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
        let runs = columns.split(|&column| self.sample.is_text(column) || is_other(column));
        let Some(run) = runs.max_by_key(|run| run.len()) else {
            return Vec::new();
        };
        // A part of some neighbouring cell may well equal a small count of solves.
        let is_vouched_for = |it: &Candidate| {
            let is_no_chance =
                |solved: Match| solved.misses == 0 && solved.hits >= 3 && it.slots.len() >= 3;
            it.total.is_some()
                || it.solved.is_some_and(|solved| {
                    is_no_chance(solved) || self.sample.is_all_numbers(solved.field.column)
                })
        };
        let mut found = Vec::new();
        for (width, offset) in [(1, 0), (2, 0), (2, 1)] {
            let starts = run.get(offset..).unwrap_or_default().chunks_exact(width);
            let slots: Vec<_> = starts.map(|columns| Slot::new(columns[0], width)).collect();
            found.extend(self.best(&slots, penalty, cores).into_iter().filter(is_vouched_for));
        }
        found.retain(|it| !(lines_up && self.contradicts_labels(it)));
        keep_best(&mut found);
        // With few rows, a small part of the problems may agree with some column by chance.
        let size = |it: &Candidate| (it.slots.len(), Reverse(it.columns().count()));
        let largest = found.iter().map(size).max();
        found.retain(|it| Some(size(it)) == largest);
        found
    }

    /// Whether a reading lies beside the labelled problems, or leaves out solves of theirs.
    fn contradicts_labels(&self, candidate: &Candidate) -> bool {
        let labelled = &self.header.labelled;
        let left_out: Vec<_> =
            labelled.iter().filter(|(slot, _)| !candidate.slots.contains(slot)).collect();
        let mut decoder = Decoder::new(candidate.layout, candidate.penalty);
        let mut cells = left_out.iter().flat_map(|&&(slot, _)| self.sample.slot(slot));
        labelled.len() > 1 && left_out.len() == labelled.len()
            || cells.any(|tokens| decoder.decode(&tokens).is_none_or(|cell| cell.solved.is_some()))
    }

    fn best(
        &self,
        slots: &[Slot],
        penalty: ContestTime,
        ranges: impl Fn(&Decoded) -> Vec<Range<usize>>,
    ) -> Vec<Candidate> {
        let tokens: Vec<Vec<_>> =
            slots.iter().map(|&slot| self.sample.slot(slot).collect()).collect();
        let (mut found, mut tried, mut arising) = (Vec::new(), Vec::new(), Layout::default());
        // One choice can raise another, so the list of layouts grows while it is worked off.
        let mut untried = Vec::from_iter(self.given.layouts(arising));
        let most = MOST_DECODED_CELLS / (slots.len() * self.sample.rows.len()).max(1);
        while tried.len() <= most
            && let Some(layout) = untried.pop()
        {
            tried.push(layout);
            let mut decoder = Decoder::new(layout, penalty);
            decoder.arising = arising;
            let decoded: Decoded = tokens
                .iter()
                .map(|slot| slot.iter().map(|it| decoder.decode(it)).collect())
                .collect();
            if std::mem::replace(&mut arising, decoder.arising) != arising {
                untried = self.given.layouts(arising).filter(|it| !tried.contains(it)).collect();
                untried.reverse();
            }
            for range in ranges(&decoded)
                .into_iter()
                .filter(|range| self.is_possible(&decoded[range.clone()], layout, penalty))
            {
                let weighed = self.weigh(&slots[range.clone()], &decoded[range], layout, penalty);
                // Fractions are more often points than times, so only a penalty can vouch for them.
                let has_fractions = [Choice::DottedClock, Choice::DecimalMinutes]
                    .into_iter()
                    .any(|choice| self.is_chosen(layout, choice));
                found.extend(Some(weighed).filter(|it| it.total.is_some() || !has_fractions));
            }
            keep_best(&mut found);
        }
        found.iter_mut().for_each(|candidate| candidate.arising = arising);
        found
    }

    /// Whether the layout takes a choice that the user did not make.
    fn is_chosen(&self, layout: Layout, choice: Choice) -> bool {
        layout.has(choice) && !self.given.taken().has(choice)
    }

    /// Rules out readings that agree with some column of a table too easily to mean anything.
    fn is_possible(
        &self,
        decoded: &[Vec<Option<BoardCell>>],
        layout: Layout,
        penalty: ContestTime,
    ) -> bool {
        const SHORTEST_CONTEST: ContestTime = ContestTime::from_minutes(10);
        let is_chosen = |choice| self.is_chosen(layout, choice);
        let is_finer = [Choice::Seconds, Choice::MinutesSeconds, Choice::SheetMinutesSeconds]
            .into_iter()
            .any(is_chosen);
        let last =
            || decoded.iter().flatten().filter_map(|cell| cell.and_then(|it| it.solved)).max();
        !(is_finer && last() < Some(SHORTEST_CONTEST)
            || is_chosen(Choice::LoneTime) && decoded.len() < 2
            || is_chosen(Choice::PenaltyAdded) && penalty != Rule::ICPC.penalty)
    }

    fn weigh(
        &self,
        slots: &[Slot],
        decoded: &[Vec<Option<BoardCell>>],
        layout: Layout,
        penalty: ContestTime,
    ) -> Candidate {
        let sum = |row: usize| Sum::new(decoded.iter().filter_map(|slot| slot[row]), penalty);
        let sums: Vec<_> = (0..self.sample.rows.len()).map(sum).collect();
        let columns = || slots.iter().flat_map(|slot| slot.columns());
        let inside = columns().min().unwrap_or(1)..=columns().max().unwrap_or(0);
        let is_total = |column: &usize| {
            !inside.contains(column)
                && (!self.sample.is_text(*column) || self.sample.is_all_numbers(*column))
                && self.header.role(*column) != Some(Role::Rank)
        };
        let fields = |units: &'static [Unit]| {
            let places = self
                .sample
                .columns()
                .filter(is_total)
                .flat_map(|column| [(column, 0), (column, 1)]);
            places.flat_map(move |(column, index)| {
                units.iter().map(move |&unit| Field { column, index, unit })
            })
        };

        let counts = fields(&[Unit::Usual]).filter_map(|field| {
            self.matches(field, Role::Solved, &sums, |tokens, sum| {
                field.count(tokens).map(|count| (count == sum.solved, true))
            })
        });
        let solved = self.strongest(counts, Role::Solved);
        let times = fields(match () {
            () if layout.has(Choice::DottedClock) => &[Unit::Dotted, Unit::Usual],
            () if layout.has(Choice::DecimalMinutes) => &[Unit::Decimal],
            () => &[Unit::Shifted, Unit::Finer, Unit::Usual],
        });
        let times = times.filter(|field| {
            solved.is_none_or(|it| (it.field.column, it.field.index) != (field.column, field.index))
        });
        let times = times.filter_map(|field| {
            self.matches(field, Role::Penalty, &sums, |tokens, sum| {
                field.time(tokens, sum).map(|time| (sum.gives(time), sum.gives_exactly(time)))
            })
        });
        // Bare numbers that add up to a total may as well be points; a solve count tells.
        let may_be_points = solved.is_none()
            && [Choice::LoneTime, Choice::DecimalMinutes]
                .iter()
                .any(|&it| self.is_chosen(layout, it));
        Candidate {
            slots: slots.to_vec(),
            layout,
            arising: Layout::default(),
            penalty,
            solved,
            total: self.strongest(times, Role::Penalty).filter(|_| !may_be_points),
            unread: decoded.iter().flatten().filter(|cell| cell.is_none()).count(),
        }
    }

    /// Compares a field with each row's sum; it matches if most rows with a solve agree.
    fn matches(
        &self,
        field: Field,
        role: Role,
        sums: &[Sum],
        agrees: impl Fn(&Tokens, &Sum) -> Option<(bool, bool)>,
    ) -> Option<Match> {
        let mut found = Match { field, hits: 0, exact: 0, misses: 0 };
        for (tokens, sum) in self.sample.totals(field.column).zip(sums) {
            match agrees(tokens, sum) {
                Some((true, exactly)) if sum.solved > 0 => {
                    found.hits += 1;
                    found.exact += u32::from(exactly);
                }
                Some((true, _)) => {}
                // A coach may leave totals out, but a column that is mostly empty proves nothing.
                None if sum.solved == 0 || self.header.role(field.column) == Some(role) => {}
                _ => found.misses += 1,
            }
            if found.misses as usize * 2 > sums.len() {
                return None;
            }
        }
        // A count of solves is a small number, which other columns often hit by chance.
        let needed = if role == Role::Solved { 2 * found.misses } else { found.misses + 1 };
        (found.hits >= needed.max(1)).then_some(found)
    }

    fn strongest(&self, matches: impl Iterator<Item = Match>, role: Role) -> Option<Match> {
        let is_headed = |it: &Match| self.header.role(it.field.column) == Some(role);
        matches.max_by_key(|it| {
            (it.hits - it.misses, it.exact, is_headed(it), Reverse(it.field.column))
        })
    }
}

fn keep_best(candidates: &mut Vec<Candidate>) {
    let best = candidates.iter().map(Candidate::evidence).max();
    candidates.retain(|candidate| Some(candidate.evidence()) == best);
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
