//! One problem's personal bests in order. No I/O.
//!
//! Invariant: each solver holds exactly one place, that of their smallest [`Run`]. Runs order by
//! (running time, submission id), so the earlier run wins a tie whatever the order of arrival.
//!
//! Up to [`FEW`] solvers are a sorted list, at 16 bytes a best. More are a [`Many`], at 20 to 25
//! bytes, where a query is O(log n) however many times are equal, and a change is nearly so (see
//! [`rank_order`]).

mod by_user;
mod many;
mod rank_order;
mod tally;
#[cfg(test)]
mod tests;

use std::mem;
use std::num::NonZeroU32;
use std::ops::Range;

use crate::base::prefetch::prefetch;
use many::Many;

/// A running time in milliseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Millis(pub u32);

/// A submission's id. Among those of one source, it grows with time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SubmissionId(pub u64);

/// A user, as numbered by the caller in order of appearance. It is hashed without a secret, so
/// the number must not be one that outsiders choose.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct User(NonZeroU32);

impl User {
    /// Panics on `u32::MAX`, the one index that is not available.
    pub fn from_index(index: u32) -> Self {
        Self(NonZeroU32::MIN.checked_add(index).expect("an index is below u32::MAX"))
    }

    pub fn index(self) -> u32 {
        self.0.get() - 1
    }
}

/// An accepted run. The smaller run ranks higher.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Run {
    pub time: Millis,
    pub id: SubmissionId,
}

/// A user's personal best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Best {
    pub time: Millis,
    pub id: SubmissionId,
    pub user: User,
}

impl Best {
    pub fn new(user: User, Run { time, id }: Run) -> Self {
        Self { time, id, user }
    }

    pub fn run(self) -> Run {
        let Self { time, id, .. } = self;
        Run { time, id }
    }
}

/// The speed ranking of one problem. Ranks count from 1.
///
/// A ranking that has only ever been given the newest run sorts its solvers once, when it is
/// first asked who stands where. One from [`from_bests`](Self::from_bests) is sorted already.
#[derive(Default)]
pub struct Ranking(Solvers);

enum Solvers {
    /// At most [`FEW`] bests, sorted.
    Few(Vec<Best>),
    Many(Box<Many>),
}

/// Up to this many solvers, scanning a list is as quick as an index, and half the size.
const FEW: usize = 32;

impl Default for Solvers {
    fn default() -> Self {
        Self::Few(Vec::new())
    }
}

impl From<Many> for Solvers {
    fn from(many: Many) -> Self {
        if many.len() > FEW {
            Self::Many(Box::new(many))
        } else {
            Self::Few(many.range(0..many.len()))
        }
    }
}

impl Ranking {
    /// Builds a ranking with one sort. A user who is given several times keeps the smallest run.
    pub fn from_bests(mut bests: Vec<Best>) -> Self {
        bests.sort_unstable();
        Self(Solvers::from(Many::from_sorted(bests)))
    }

    /// The number of solvers.
    pub fn len(&self) -> usize {
        match &self.0 {
            Solvers::Few(bests) => bests.len(),
            Solvers::Many(many) => many.len(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Takes a run. If it is the user's new best, returns their new rank.
    #[inline]
    pub fn record(&mut self, user: User, run: Run) -> Option<usize> {
        let best = Best::new(user, run);
        let bests = match &mut self.0 {
            Solvers::Many(many) => return many.record(best).map(|ahead| ahead + 1),
            Solvers::Few(bests) => bests,
        };
        match bests.iter().position(|held| held.user == user) {
            Some(place) if bests[place] <= best => return None,
            Some(place) => _ = bests.remove(place),
            // Left to itself, a vector starts with room for four.
            None if bests.is_empty() => bests.reserve_exact(1),
            None => {}
        }
        let ahead = bests.partition_point(|held| *held < best);
        bests.insert(ahead, best);
        if bests.len() > FEW {
            self.0 = Solvers::from(Many::from_sorted(mem::take(bests)).without_rank_order());
        }
        Some(ahead + 1)
    }

    /// Takes the user out and returns the best that they held. To bring an earlier best back
    /// after a rejudge, [`record`](Self::record) it afterwards.
    pub fn remove(&mut self, user: User) -> Option<Run> {
        match &mut self.0 {
            Solvers::Few(bests) => {
                let place = bests.iter().position(|held| held.user == user)?;
                Some(bests.remove(place).run())
            }
            Solvers::Many(many) => {
                let run = many.remove(user);
                if many.len() <= FEW / 2 {
                    self.0 = Solvers::Few(many.range(0..many.len()));
                }
                run
            }
        }
    }

    pub fn best(&self, user: User) -> Option<Run> {
        match &self.0 {
            Solvers::Few(bests) => Some(bests.iter().find(|held| held.user == user)?.run()),
            Solvers::Many(many) => many.best(user),
        }
    }

    pub fn rank(&self, user: User) -> Option<usize> {
        let place = match &self.0 {
            Solvers::Few(bests) => bests.iter().position(|held| held.user == user)?,
            Solvers::Many(many) => many.place(user, many.best(user)?),
        };
        Some(place + 1)
    }

    /// The number of bests smaller than a run, which need not be anyone's best.
    pub fn count_before(&self, run: Run) -> usize {
        match &self.0 {
            Solvers::Few(bests) => bests.partition_point(|held| held.run() < run),
            Solvers::Many(many) => many.count_before(run),
        }
    }

    /// The running time at rank 1.
    pub fn fastest(&self) -> Option<Millis> {
        match &self.0 {
            Solvers::Few(bests) => Some(bests.first()?.time),
            Solvers::Many(many) => many.fastest(),
        }
    }

    /// The holders of those of the ranks that exist, in order: `1..11` is the top ten.
    pub fn range(&self, ranks: Range<usize>) -> Vec<Best> {
        let end = ranks.end.saturating_sub(1).min(self.len());
        let places = ranks.start.saturating_sub(1).min(end)..end;
        match &self.0 {
            Solvers::Few(bests) => bests[places].to_vec(),
            Solvers::Many(many) => many.range(places),
        }
    }

    /// [Records](Self::record) runs in turn, and passes each to `answer` with its result. This is
    /// quicker than one at a time, because it fetches the memory for later runs early.
    #[inline]
    pub fn record_all(
        &mut self,
        runs: impl ExactSizeIterator<Item = (User, Run)> + Clone,
        mut answer: impl FnMut(Run, Option<usize>),
    ) {
        const LOOKAHEAD: usize = 8;
        let mut later = runs.clone().map(|(user, _)| user);
        for user in later.by_ref().take(LOOKAHEAD) {
            self.prefetch(user);
        }
        if let Solvers::Many(many) = &self.0 {
            many.prefetch_times(runs.len());
        }
        for (user, run) in runs {
            if let Some(user) = later.next() {
                self.prefetch(user);
            }
            answer(run, self.record(user, run));
        }
    }

    /// Prefetches what every use of the ranking reads first.
    #[inline]
    pub fn prefetch_head(&self) {
        match &self.0 {
            Solvers::Few(bests) => prefetch(&bests[..]),
            Solvers::Many(many) => prefetch(&**many),
        }
    }

    /// Prefetches for a run that will soon be recorded. Each of the steps 0, 1 and 2 reads what the
    /// one before has fetched, so take a step for many runs before the next.
    #[inline]
    pub fn prefetch_step(&self, user: User, time: Millis, step: usize) {
        match (&self.0, step) {
            (_, 0) => self.prefetch_head(),
            (Solvers::Few(_), _) => {}
            (Solvers::Many(many), _) => many.prefetch_step(user, time, step),
        }
    }

    #[inline]
    fn prefetch(&self, user: User) {
        if let Solvers::Many(many) = &self.0 {
            many.prefetch_user(user);
        }
    }
}
