//! How a reading is scored.
//!
//! The totals that it reproduces come first. Of readings that they support equally, the one most
//! like a real contest wins.

use std::cmp::Reverse;

use super::candidate::{Candidate, Match, Search};
use crate::contest::{ContestTime, Rule};
use crate::formats::BoardCell;
use crate::formats::board::cell::tokens::{MINUS_NUMBER, Tokens};
use crate::formats::board::cell::{Choice, Decoder, Dialect};
use crate::formats::board::columns::words::Role;
use crate::formats::board::columns::{Field, Sample, Slot, Sum, Unit};

impl Candidate {
    /// Greater is better. It counts rows, not solves, so that inventing solves gains nothing.
    fn evidence(&self) -> (u32, Reverse<(u32, usize)>, u32) {
        let rows = |found: Option<Match>| found.map_or(0, |it| it.hits - it.misses);
        let exact = self.total.map_or(0, |total| total.exact);
        let zeroed = self.solved.iter().chain(&self.total).map(|it| it.zeroed).sum();
        (2 * rows(self.solved) + 3 * rows(self.total), Reverse((zeroed, self.unread)), exact)
    }

    /// Whether it explains the penalties so well that no other cost of a wrong try need be tried.
    pub fn is_settled(&self, sample: &Sample<'_>) -> bool {
        self.unread == 0
            && self.total.is_some_and(|total| total.misses as usize * 4 < sample.rows.len())
    }

    /// In how many ways it describes a contest unlike any real one.
    pub fn implausibility(&self, sample: &Sample<'_>) -> usize {
        let cells = meanings(self, sample);
        let solves = || cells.iter().filter(|(_, cell)| cell.solved.is_some());
        let last =
            solves().filter_map(|(_, cell)| cell.solved).max().map_or(60, ContestTime::minutes);
        let first_tries = || {
            solves().filter(|(_, cell)| cell.wrong == 0).map(|(tokens, _)| tokens.values().count())
        };
        let signs = [
            !(15..=48 * 60).contains(&last),
            has_too_many_tries(&cells),
            solves().count() > 0 && first_tries().count() == 0,
            // A board counts a first try as 1, or shows no count for it, but not both.
            first_tries().min() != first_tries().max(),
            // The count of wrong tries inside a solved cell may be styled as wrong.
            solves().any(|(tokens, _)| {
                tokens.styled_failed && !tokens.values().any(|it| it.is(MINUS_NUMBER))
            }),
        ];
        signs.into_iter().filter(|&holds| holds).count()
    }

    /// Whether it is reason enough to take another cost of a wrong try.
    pub fn improves_on(
        &self,
        other: &Self,
        least_implausibility: usize,
        sample: &Sample<'_>,
    ) -> bool {
        self.total.is_some()
            && self.evidence() > other.evidence()
            && self.implausibility(sample) <= least_implausibility
    }
}

pub fn keep_best(candidates: &mut Vec<Candidate>) {
    let best = candidates.iter().map(Candidate::evidence).max();
    candidates.retain(|candidate| Some(candidate.evidence()) == best);
}

/// Each list holds readings that score the same.
pub fn has_more_agreeing_rows(these: &[Candidate], those: &[Candidate]) -> bool {
    these.first().map(|it| it.evidence().0) > those.first().map(|it| it.evidence().0)
}

impl Search<'_> {
    /// Rules out readings that agree with some column of a table too easily to mean anything.
    fn is_possible(
        &self,
        decoded: &[Vec<Option<BoardCell>>],
        dialect: Dialect,
        penalty: ContestTime,
    ) -> bool {
        const SHORTEST_CONTEST: ContestTime = ContestTime::from_minutes(10);
        let is_finer = self.chooses_any(
            dialect,
            &[Choice::Seconds, Choice::MinutesSeconds, Choice::SheetMinutesSeconds],
        );
        let last =
            || decoded.iter().flatten().filter_map(|cell| cell.and_then(|it| it.solved)).max();
        !(is_finer && last() < Some(SHORTEST_CONTEST)
            || self.chooses_any(dialect, &[Choice::LoneTime]) && decoded.len() < 2
            || self.chooses_any(dialect, &[Choice::PenaltyAdded]) && penalty != Rule::ICPC.penalty)
    }

    /// Scores a reading, unless it is ruled out.
    pub fn weigh(
        &self,
        slots: &[Slot],
        decoded: &[Vec<Option<BoardCell>>],
        dialect: Dialect,
        penalty: ContestTime,
    ) -> Option<Candidate> {
        if !self.is_possible(decoded, dialect, penalty) {
            return None;
        }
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
            () if dialect.has(Choice::DottedClock) => &[Unit::Dotted, Unit::Usual],
            () if dialect.has(Choice::DecimalMinutes) => &[Unit::Decimal],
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
            && self.chooses_any(dialect, &[Choice::LoneTime, Choice::DecimalMinutes]);
        let total = self.strongest(times, Role::Penalty).filter(|_| !may_be_points);
        // Fractions are more often points than times, so only a penalty can vouch for them.
        let has_fractions =
            self.chooses_any(dialect, &[Choice::DottedClock, Choice::DecimalMinutes]);
        // Taking the penalty out of a time can void a solve, and so mend a count that is too low.
        let unread = decoded.iter().flatten().filter(|cell| cell.is_none()).count();
        let voids_solves = unread > 0 && self.chooses_any(dialect, &[Choice::PenaltyAdded]);
        (total.is_some() || !has_fractions && !voids_solves).then(|| Candidate {
            slots: slots.to_vec(),
            dialect,
            arising: Dialect::default(),
            penalty,
            solved,
            total,
            unread,
        })
    }

    /// Compares a field with each row's sum; it matches if most rows with a solve agree.
    fn matches(
        &self,
        field: Field,
        role: Role,
        sums: &[Sum],
        agrees: impl Fn(&Tokens, &Sum) -> Option<(bool, bool)>,
    ) -> Option<Match> {
        let is_headed = self.header.role(field.column) == Some(role);
        let mut found = Match { field, hits: 0, exact: 0, added_up: 0, misses: 0, zeroed: 0 };
        let mut not_added_up = 0;
        for (tokens, sum) in self.sample.totals(field.column).zip(sums) {
            match agrees(tokens, sum) {
                Some((true, exactly)) if sum.solved > 0 => {
                    found.hits += 1;
                    found.exact += u32::from(exactly);
                    found.added_up += u32::from(sum.solved > 1);
                }
                Some((true, _)) => {}
                // A coach may leave totals out, but a column that is mostly empty proves nothing.
                None if sum.solved == 0 || is_headed => {}
                Some(_) if tokens.values().all(|it| it.value == 0) => found.zeroed += 1,
                _ => {
                    found.misses += 1;
                    not_added_up += u32::from(sum.solved > 1);
                }
            }
            if found.misses as usize * 2 > sums.len() {
                return None;
            }
        }
        // A jury zeroes a few teams, and those say nothing of the reading.
        let excused = match () {
            () if is_headed => found.hits,
            () if self.sample.is_all_numbers(field.column) => found.hits.div_ceil(3),
            () => 0,
        };
        found.misses += found.zeroed.saturating_sub(excused);
        // The time of the last solve is the penalty too, but only of teams with one solve.
        if found.added_up == 0 && not_added_up > u32::from(is_headed) {
            return None;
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

    /// Whether a reading lies beside the labelled problems, or leaves out solves of theirs.
    fn contradicts_labels(&self, candidate: &Candidate) -> bool {
        let labelled = &self.header.labelled;
        // Where the rows lack a problem that the header has, their totals stand under its label.
        let holds_totals = |slot: &Slot| {
            [candidate.solved, candidate.total]
                .iter()
                .all(|total| total.is_some_and(|it| it.field.column == slot.column))
        };
        let left_out: Vec<_> = labelled
            .iter()
            .filter(|(slot, _)| !candidate.slots.contains(slot) && !holds_totals(slot))
            .collect();
        let mut decoder = Decoder::new(candidate.dialect, candidate.penalty);
        let mut cells = left_out.iter().flat_map(|&&(slot, _)| self.sample.slot(slot));
        labelled.len() > 1 && left_out.len() == labelled.len()
            || cells.any(|tokens| decoder.decode(&tokens).is_none_or(|cell| cell.solved.is_some()))
    }

    /// Whether the dialect takes one of these choices, and the user did not make it.
    fn chooses_any(&self, dialect: Dialect, choices: &[Choice]) -> bool {
        choices.iter().any(|&it| dialect.has(it) && !self.given.taken().has(it))
    }

    /// Narrows down readings of columns that no labels single out.
    pub fn keep_best_confirmed(&self, found: &mut Vec<Candidate>, heeds_labels: bool) {
        // A part of some neighbouring cell may well equal a small count of solves.
        let is_vouched_for = |it: &Candidate| {
            let is_no_chance =
                |solved: Match| solved.misses == 0 && solved.hits >= 3 && it.slots.len() >= 3;
            it.total.is_some()
                || it.solved.is_some_and(|solved| {
                    is_no_chance(solved) || self.sample.is_all_numbers(solved.field.column)
                })
        };
        let heeds_labels = heeds_labels && self.header_lines_up();
        found.retain(|it| is_vouched_for(it) && !(heeds_labels && self.contradicts_labels(it)));
        keep_best(found);
        // With few rows, a small part of the problems may agree with some column by chance.
        let size = |it: &Candidate| (it.slots.len(), Reverse(it.columns().count()));
        let largest = found.iter().map(size).max();
        found.retain(|it| Some(size(it)) == largest);
    }
}

/// Whether the labelled problems are all that there are, so that no other columns need be tried.
pub fn has_every_problem(labelled: &Candidate, search: &Search<'_>) -> bool {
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
    // A count that is always one agrees with the tries in a neighbouring cell too.
    let is_whole = |total: Match| total.misses == 0 && total.added_up > 0 || is_hemmed_in;
    search.header_lines_up() && labelled.solved.or(labelled.total).is_some_and(is_whole)
}

/// Of readings that the totals cannot tell apart, the likeliest, and those that are no odder.
pub fn most_plausible(
    mut finalists: Vec<Candidate>,
    sample: &Sample<'_>,
) -> Option<(Candidate, Vec<Candidate>)> {
    finalists.sort_by_cached_key(|it| (it.implausibility(sample), it.dialect.rare_choices()));
    let mut finalists = finalists.into_iter();
    let best = finalists.next().filter(|it| !it.slots.is_empty())?;
    let least_implausibility = best.implausibility(sample);
    let rivals = finalists
        .filter(|it| it.slots == best.slots && it.implausibility(sample) == least_implausibility)
        .collect();
    Some((best, rivals))
}

pub fn meanings(reading: &Candidate, sample: &Sample<'_>) -> Vec<(Tokens, BoardCell)> {
    reading.cells(sample).filter_map(|(tokens, cell)| Some((tokens, cell?))).collect()
}

pub fn has_too_many_tries(cells: &[(Tokens, BoardCell)]) -> bool {
    const MANY: u32 = 15;
    let tried = || cells.iter().filter(|(_, cell)| cell.solved.is_some() || cell.wrong > 0);
    tried().filter(|(_, cell)| cell.wrong >= MANY).count() * 3 > tried().count()
}
