//! Reading submissions: one, a list of them, and their counts by verdict.

use std::ops::Index;

use super::log::{LOOKAHEAD, Slot};
use super::{ProblemId, ProblemRef, Site, UserRef};
use crate::base::Verdict;
use crate::ranking::{Millis, SubmissionId, User};

/// A submission on a site. A field is unpacked only when it is asked for.
#[derive(Clone, Copy)]
pub struct SubmissionRef<'a> {
    pub(super) site: &'a Site,
    slot: Slot,
}

impl Site {
    pub(super) fn submission_at(&self, slot: Slot) -> SubmissionRef<'_> {
        SubmissionRef { site: self, slot }
    }

    pub(super) fn history<'a>(&'a self, slots: &'a [Slot]) -> History<'a> {
        History { site: self, slots }
    }
}

impl<'a> SubmissionRef<'a> {
    pub fn id(self) -> SubmissionId {
        self.site.log.id(self.slot)
    }

    /// Unix seconds.
    pub fn time(self) -> u32 {
        self.site.log.time(self.slot)
    }

    pub fn user_id(self) -> User {
        self.site.log.user(self.slot)
    }

    pub fn user(self) -> UserRef<'a> {
        self.site.user(self.user_id())
    }

    pub fn problem_id(self) -> ProblemId {
        self.site.log.problem(self.slot)
    }

    pub fn problem(self) -> ProblemRef<'a> {
        self.site.problem(self.problem_id())
    }

    pub fn verdict(self) -> Verdict {
        self.site.log.verdict(self.slot)
    }

    pub fn runtime(self) -> Option<Millis> {
        self.site.log.runtime(self.slot)
    }

    pub fn memory_kb(self) -> Option<u32> {
        self.site.log.row(self.slot).memory_kb
    }

    pub fn language(self) -> Option<&'a str> {
        let language = self.site.log.row(self.slot).language?;
        Some(&self.site.languages[language as usize])
    }

    /// uHunt's rule: one more than the number of users, its own included, whose best is ahead of
    /// it. Only an accepted submission with a running time has a rank.
    pub fn rank(self) -> Option<usize> {
        let run = self.site.log.row(self.slot).run()?;
        let (ranking, user) = (self.problem().ranking(), self.user_id());
        // A best is found by its user, which is quicker than by its id.
        if ranking.best(user) == Some(run) {
            return ranking.rank(user);
        }
        Some(ranking.count_before(run) + 1)
    }

    /// Prefetches for its [rank](Self::rank), by the steps of [`crate::ranking::Ranking::prefetch_step`].
    pub fn prefetch_rank(self, step: usize) {
        let row = self.site.log.row(self.slot);
        if let Some(run) = row.run() {
            self.site.problem(row.problem).ranking().prefetch_step(row.user, run.time, step);
        }
    }

    /// Whether it is the earliest accepted submission of its user to its problem.
    pub fn is_first_solve(self) -> bool {
        self.site.log.is_solve(self.slot)
    }

    /// Starts fetching it from memory, for a loop that will soon read it.
    pub fn prefetch(self) {
        self.site.log.prefetch(self.slot);
    }
}

/// A list of submissions. It iterates from either end, and skips or counts in O(1).
#[derive(Clone)]
pub struct History<'a> {
    site: &'a Site,
    slots: &'a [Slot],
}

impl<'a> History<'a> {
    pub fn get(&self, index: usize) -> Option<SubmissionRef<'a>> {
        Some(self.site.submission_at(*self.slots.get(index)?))
    }

    /// As for a slice: the number of leading submissions that pass a test, by bisection.
    pub fn partition_point(&self, mut test: impl FnMut(SubmissionRef<'a>) -> bool) -> usize {
        (self.slots).partition_point(|&slot| test(self.site.submission_at(slot)))
    }

    /// The submissions before an index, and the rest. An index past the end means the end.
    pub fn split_at(&self, index: usize) -> (Self, Self) {
        let (before, rest) = self.slots.split_at(index.min(self.len()));
        (self.site.history(before), self.site.history(rest))
    }
}

impl<'a> Iterator for History<'a> {
    type Item = SubmissionRef<'a>;

    fn next(&mut self) -> Option<Self::Item> {
        self.get(LOOKAHEAD).inspect(|later| later.prefetch());
        Some(self.site.submission_at(*self.slots.split_off_first()?))
    }

    fn nth(&mut self, skipped: usize) -> Option<Self::Item> {
        *self = self.split_at(skipped).1;
        self.next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.slots.len(), Some(self.slots.len()))
    }

    fn count(self) -> usize {
        self.len()
    }

    fn last(mut self) -> Option<Self::Item> {
        self.next_back()
    }
}

impl DoubleEndedIterator for History<'_> {
    fn next_back(&mut self) -> Option<Self::Item> {
        Some(self.site.submission_at(*self.slots.split_off_last()?))
    }

    fn nth_back(&mut self, skipped: usize) -> Option<Self::Item> {
        *self = self.split_at(self.len().saturating_sub(skipped)).0;
        self.next_back()
    }
}

impl ExactSizeIterator for History<'_> {}

/// The number of submissions with each verdict: `counts[Verdict::Accepted]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct VerdictCounts([u32; Verdict::ON_SITE.len()]);

impl VerdictCounts {
    pub fn total(&self) -> usize {
        self.0.iter().map(|&count| count as usize).sum()
    }

    /// The verdicts that occur, in the order of [`Verdict::ON_SITE`].
    pub fn iter(&self) -> impl Iterator<Item = (Verdict, u32)> + use<> {
        let counts = Verdict::ON_SITE.into_iter().zip(self.0);
        counts.filter(|&(_, count)| count > 0)
    }

    #[inline]
    pub(super) fn add(&mut self, verdict: Verdict, change: i32) {
        let count = &mut self.0[verdict as usize];
        *count = count.wrapping_add_signed(change);
    }

    pub(super) fn add_all(&mut self, others: &Self) {
        for (count, other) in self.0.iter_mut().zip(others.0) {
            *count += other;
        }
    }
}

impl Index<Verdict> for VerdictCounts {
    type Output = u32;

    fn index(&self, verdict: Verdict) -> &u32 {
        &self.0[verdict as usize]
    }
}
