//! The bests of a problem with many solvers, in three parts that each know one thing.
//!
//! [`ByUser`] knows each user's run, [`Tally`] how many bests have each time, and [`RankOrder`] who
//! stands where. The newest run goes after all its equals, so the first two are enough to rank
//! it. The rank order is therefore made when a question first needs it, and kept current from then on.

use std::array;
use std::ops::Range;
use std::sync::OnceLock;

use super::by_user::{ByUser, Growth, Offer};
use super::rank_order::{IdOf, RankOrder};
use super::tally::Tally;
use super::{Best, Millis, Run, SubmissionId, User};
use crate::base::prefetch::prefetch;

pub struct Many {
    by_user: ByUser,
    tally: Tally,
    rank_order: OnceLock<RankOrder>,
    /// No best has a larger id.
    newest: SubmissionId,
}

impl Many {
    /// Takes bests in order, and keeps the first of each user.
    pub fn from_sorted(mut bests: Vec<Best>) -> Self {
        let mut by_user = ByUser::with_room_for(bests.len());
        bests.retain(|&best| by_user.offer(best, Growth::Quick) == Offer::First);
        by_user.shrink_if_sparse();
        let ties = bests.chunk_by(|a, b| a.time == b.time);
        Self {
            by_user,
            tally: Tally::from_sorted(ties.map(|ties| (ties[0].time, ties.len() as u32))),
            rank_order: RankOrder::new(&bests).into(),
            newest: bests.iter().map(|best| best.id).max().unwrap_or_default(),
        }
    }

    /// Frees the rank order until a question needs it.
    pub fn without_rank_order(mut self) -> Self {
        self.rank_order.take();
        self
    }

    pub fn len(&self) -> usize {
        self.by_user.len()
    }

    /// If the run improves on its user's best, returns the number of solvers ahead of it.
    #[inline]
    pub fn record(&mut self, best: Best) -> Option<usize> {
        if best.id <= self.newest || self.rank_order.get().is_some() {
            return self.record_in_rank_order(best);
        }
        self.count(best, Growth::Quick)
    }

    /// Records a run in all but the rank order. Returns the number of others who are no slower.
    #[inline]
    fn count(&mut self, best: Best, growth: Growth) -> Option<usize> {
        match self.by_user.offer(best, growth) {
            Offer::Ignored => return None,
            Offer::Replaced(old) => self.tally.subtract(old),
            Offer::First => {}
        }
        self.newest = self.newest.max(best.id);
        Some(self.tally.add(best.time))
    }

    #[inline(never)]
    fn record_in_rank_order(&mut self, best: Best) -> Option<usize> {
        let held = self.best(best.user);
        if held.is_some_and(|held| held <= best.run()) {
            return None;
        }
        let ahead = self.count_before(best.run());
        match held {
            Some(held) => self.leave_rank_order(best.user, held),
            // It must be made before the newcomer is counted.
            None => _ = self.rank_order(),
        }
        // Beside the upkeep of the rank order, growing more often costs little.
        self.count(best, Growth::Tight);
        let (rank_order, id_of) = self.rank_order_mut();
        rank_order.insert(ahead, best.user, id_of);
        Some(ahead)
    }

    pub fn remove(&mut self, user: User) -> Option<Run> {
        let run = self.best(user)?;
        self.leave_rank_order(user, run);
        self.by_user.remove(user);
        self.tally.subtract(run.time);
        Some(run)
    }

    fn leave_rank_order(&mut self, user: User, held: Run) {
        let place = self.place(user, held);
        let (rank_order, id_of) = self.rank_order_mut();
        rank_order.remove(place, id_of);
    }

    pub fn best(&self, user: User) -> Option<Run> {
        self.by_user.get(user)
    }

    /// The number of solvers ahead of a user who holds this run.
    pub fn place(&self, user: User, held: Run) -> usize {
        let (first, users) = self.rank_order().around(self.tally.places(held.time), held.id);
        prefetch(users);
        // With no early exit, a chunk is compared in a few vector instructions.
        let holds = |chunk: &[User]| chunk.iter().fold(false, |found, &it| found | (it == user));
        let skipped = 32 * users.chunks(32).take_while(|chunk| !holds(chunk)).count();
        let offset = users.iter().skip(skipped).position(|&other| other == user);
        first + skipped + offset.expect("a solver stands among those with the same time")
    }

    pub fn count_before(&self, run: Run) -> usize {
        const PROBES: usize = 3;
        let ties = self.tally.places(run.time);
        if run.id > self.newest || ties.is_empty() {
            return ties.end;
        }
        let (mut before, mut users) = self.rank_order().around(ties, run.id);
        prefetch(users);
        while !users.is_empty() {
            // Each probe is a cache miss, and those of several probes overlap.
            let probes: [_; PROBES] = array::from_fn(|nth| users.len() * (nth + 1) / (PROBES + 1));
            probes.iter().for_each(|&at| self.by_user.prefetch(users[at]));
            let smaller = probes.iter().filter(|&&at| self.best_of(users[at]).id < run.id).count();
            let start = probes[..smaller].last().map_or(0, |at| at + 1);
            users = &users[start..*probes.get(smaller).unwrap_or(&users.len())];
            before += start;
        }
        before
    }

    pub fn fastest(&self) -> Option<Millis> {
        self.tally.fastest()
    }

    /// The bests at some places, which count from 0 and must exist.
    pub fn range(&self, places: Range<usize>) -> Vec<Best> {
        let users = self.rank_order().starting_at(places.start).take(places.len());
        let users: Vec<_> = users.inspect(|&user| self.by_user.prefetch(user)).collect();
        users.into_iter().map(|user| self.best_of(user)).collect()
    }

    pub fn prefetch_times(&self, runs: usize) {
        self.tally.prefetch_for(runs);
    }

    #[inline]
    pub fn prefetch_user(&self, user: User) {
        self.by_user.prefetch(user);
    }

    /// See [`super::Ranking::prefetch_step`].
    #[inline]
    pub fn prefetch_step(&self, user: User, time: Millis, step: usize) {
        match (step, self.rank_order.get()) {
            (1, rank_order) => {
                self.by_user.prefetch(user);
                self.tally.prefetch_child(time);
                rank_order.inspect(|rank_order| rank_order.prefetch_index());
            }
            (2, Some(rank_order)) => {
                let held = self.best(user).map(|held| held.time);
                held.inspect(|&held| self.tally.prefetch_child(held));
                if held.is_none_or(|held| time < held) {
                    rank_order.prefetch_from(self.tally.places(time).end);
                }
            }
            _ => {}
        }
    }

    fn best_of(&self, user: User) -> Best {
        Best::new(user, self.best(user).expect("a user in the rank order has a best"))
    }

    fn rank_order(&self) -> &RankOrder {
        self.rank_order.get_or_init(|| {
            let mut bests: Vec<_> = self.by_user.bests().collect();
            bests.sort_unstable();
            RankOrder::new(&bests)
        })
    }

    /// The rank order must have been made.
    fn rank_order_mut(&mut self) -> (&mut RankOrder, impl IdOf) {
        let id_of = |user| self.by_user.get(user).expect("a user in the rank order has a best").id;
        (self.rank_order.get_mut().expect("it has been asked for"), id_of)
    }
}
