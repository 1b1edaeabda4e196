//! Each solver's best run, by user: a hash table that stays nearly full.
//!
//! It is most of a ranking's memory and cache misses. Unlike the standard table it can have any
//! size, which saves up to a third, and it can prefetch.
//!
//! Invariant: buckets fill from the front, and every bucket from a user's home up to the one
//! that holds them is full.

use std::mem;

use wide::u32x16;

use super::{Best, Millis, Run, SubmissionId, User};
use crate::base::prefetch::prefetch;

const SLOTS: usize = 16;
/// The average number of filled slots at which the table grows.
const CROWDED: usize = 13;

/// Below this many buckets, rehashing costs more than the memory that small steps would save.
const SMALL: usize = 64;

/// How a table grows.
#[derive(Clone, Copy)]
pub enum Growth {
    Quick,
    /// Later and by less, which saves a seventh of the memory.
    Tight,
}

/// A column to a cache line, so that one line and a few vector instructions find a user.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
struct Bucket {
    users: [Option<User>; SLOTS],
    times: [Millis; SLOTS],
    /// The lower halves.
    ids: [u32; SLOTS],
}

impl Bucket {
    /// The slot that holds the user, else the first empty one.
    #[inline]
    fn slot_for(&self, user: User) -> Option<usize> {
        let users = u32x16::from_array(self.users.map(|held| held.map_or(0, |held| held.0.get())));
        let fits = (users.simd_eq(user.0.get()) | users.simd_eq(0)).to_bitmask();
        (fits != 0).then_some(fits.trailing_zeros() as usize % SLOTS)
    }
}

/// What became of a run.
#[derive(PartialEq, Eq)]
pub enum Offer {
    First,
    /// With the time that the user held.
    Replaced(Millis),
    Ignored,
}

pub struct ByUser {
    buckets: Box<[Bucket]>,
    /// The upper halves of each bucket's ids. It is empty until an id has one, as few judges' do.
    upper_ids: Vec<[u32; SLOTS]>,
    len: usize,
}

impl ByUser {
    pub fn with_room_for(users: usize) -> Self {
        Self::with_buckets(buckets_for(users))
    }

    fn with_buckets(buckets: usize) -> Self {
        Self { buckets: vec![Bucket::default(); buckets].into(), upper_ids: Vec::new(), len: 0 }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn get(&self, user: User) -> Option<Run> {
        let (at, slot) = self.locate(user);
        self.buckets[at].users[slot].map(|_| self.run(at, slot))
    }

    /// Keeps the run, unless its user holds one that is no larger.
    #[inline]
    pub fn offer(&mut self, best: Best, growth: Growth) -> Offer {
        let (at, slot) = self.locate(best.user);
        if self.buckets[at].users[slot].is_some() {
            let held = self.run(at, slot);
            if held <= best.run() {
                return Offer::Ignored;
            }
            self.set(at, slot, best);
            return Offer::Replaced(held.time);
        }
        self.set(at, slot, best);
        self.len += 1;
        let (crowded, sizes) = match growth {
            Growth::Quick if self.buckets.len() < SMALL => (CROWDED, 1),
            Growth::Quick => (CROWDED, 2),
            Growth::Tight => (CROWDED + 1, 4),
        };
        if self.len > self.buckets.len() * crowded {
            self.resize(next_size(self.buckets.len(), sizes));
        }
        Offer::First
    }

    pub fn bests(&self) -> impl Iterator<Item = Best> {
        (0..self.buckets.len()).flat_map(|at| self.bests_in(at))
    }

    /// Takes out a user who is here.
    pub fn remove(&mut self, user: User) {
        // Anyone up to the first bucket with a gap may have passed the freed slot: insert them anew.
        let mut displaced = Vec::new();
        let mut at = self.locate(user).0;
        loop {
            displaced.extend(self.bests_in(at).filter(|best| best.user != user));
            if mem::take(&mut self.buckets[at]).users[SLOTS - 1].is_none() {
                break;
            }
            at = self.after(at);
        }
        displaced.into_iter().for_each(|best| self.reinsert(best));
        self.len -= 1;
        self.shrink_if_sparse();
    }

    pub fn shrink_if_sparse(&mut self) {
        if self.len / CROWDED < self.buckets.len() / 2 {
            self.resize(buckets_for(self.len));
        }
    }

    #[inline]
    pub fn prefetch(&self, user: User) {
        prefetch(&self.buckets[self.home(user)]);
    }

    /// Fibonacci hashing, scaled to the table. Scaling allows any size, and keeps users in the
    /// same order at every size, so that a resize runs through memory in sequence.
    fn home(&self, user: User) -> usize {
        let hash = user.index().wrapping_mul(0x9e37_79b9);
        ((u64::from(hash) * self.buckets.len() as u64) >> 32) as usize
    }

    fn after(&self, at: usize) -> usize {
        if at + 1 == self.buckets.len() { 0 } else { at + 1 }
    }

    /// The bucket and slot where the user is, or would go.
    #[inline]
    fn locate(&self, user: User) -> (usize, usize) {
        let mut at = self.home(user);
        loop {
            match self.buckets[at].slot_for(user) {
                Some(slot) => return (at, slot),
                None => at = self.after(at),
            }
        }
    }

    #[inline(always)]
    fn run(&self, at: usize, slot: usize) -> Run {
        let upper = self.upper_ids.get(at).map_or(0, |halves| u64::from(halves[slot]));
        let bucket = &self.buckets[at];
        Run {
            time: bucket.times[slot],
            id: SubmissionId(upper << 32 | u64::from(bucket.ids[slot])),
        }
    }

    fn bests_in(&self, at: usize) -> impl Iterator<Item = Best> {
        let users = self.buckets[at].users.iter().enumerate();
        users.map_while(move |(slot, &user)| Some(Best::new(user?, self.run(at, slot))))
    }

    #[inline(always)]
    fn set(&mut self, at: usize, slot: usize, best: Best) {
        let bucket = &mut self.buckets[at];
        bucket.users[slot] = Some(best.user);
        bucket.times[slot] = best.time;
        bucket.ids[slot] = best.id.0 as u32;
        let upper = (best.id.0 >> 32) as u32;
        if upper > 0 || !self.upper_ids.is_empty() {
            self.set_upper_id(at, slot, upper);
        }
    }

    #[cold]
    fn set_upper_id(&mut self, at: usize, slot: usize, upper: u32) {
        self.upper_ids.resize(self.buckets.len(), [0; SLOTS]);
        self.upper_ids[at][slot] = upper;
    }

    fn reinsert(&mut self, best: Best) {
        let (at, slot) = self.locate(best.user);
        self.set(at, slot, best);
    }

    #[cold]
    fn resize(&mut self, buckets: usize) {
        let old = mem::replace(self, Self::with_buckets(buckets));
        // Counting beats searching a bucket that has only just been written to.
        let mut filled = vec![0u8; self.buckets.len()];
        old.bests().for_each(|best| {
            let mut at = self.home(best.user);
            while usize::from(filled[at]) == SLOTS {
                at = self.after(at);
            }
            self.set(at, filled[at].into(), best);
            filled[at] += 1;
        });
        self.len = old.len;
    }
}

fn buckets_for(users: usize) -> usize {
    users / CROWDED + 1
}

/// With two sizes to a doubling, it grows by a quarter or more and fills 8, 12, 16, 24 cache lines
/// and so on. Allocators round up neither these nor those with four.
fn next_size(buckets: usize, sizes: usize) -> usize {
    const LINES: usize = size_of::<Bucket>() / align_of::<Bucket>();
    let least = LINES * (buckets + buckets / (2 * sizes) + 1);
    least.next_multiple_of(least.next_power_of_two().div_ceil(2 * sizes)) / LINES
}
