//! The solvers in rank order: a list that is cut into blocks, so that a change moves only one.
//!
//! Finding a place is a binary search. A change also adjusts one number per later block, which
//! for a million solvers is about a thousand vector additions.
//!
//! Invariant: there is at least one block, and only a lone one may be empty. A removal joins
//! neighbours that fit in half a block.

use std::ops::Range;

use super::{Best, SubmissionId, User};
use crate::base::prefetch::prefetch;

/// Tests use small blocks, so that a few hundred solvers make many.
const BLOCK: usize = if cfg!(test) { 8 } else { 256 };
/// Blocks grow by this many users, since doubling would leave a third of them empty.
const STEP: usize = 32;

pub struct RankOrder {
    blocks: Vec<Vec<User>>,
    /// The place, from 0, of each block's first user.
    starts: Vec<u32>,
    /// The id of each block's first best, by which a search among equal times picks a block.
    first_ids: Vec<SubmissionId>,
}

/// Tells the id of a user's best.
pub trait IdOf: Fn(User) -> SubmissionId {}
impl<F: Fn(User) -> SubmissionId> IdOf for F {}

impl RankOrder {
    pub fn new(sorted: &[Best]) -> Self {
        let users = |bests: &[Best]| bests.iter().map(|best| best.user).collect();
        let (mut blocks, mut first_ids): (Vec<_>, Vec<_>) =
            sorted.chunks(BLOCK).map(|bests| (users(bests), bests[0].id)).unzip();
        if blocks.is_empty() {
            blocks.push(Vec::new());
            first_ids.push(SubmissionId::default());
        }
        let starts = (0..).step_by(BLOCK).take(blocks.len()).collect();
        Self { blocks, starts, first_ids }
    }

    /// The users from a place to the end.
    pub fn starting_at(&self, place: usize) -> impl Iterator<Item = User> {
        let (block, offset) = self.locate(place);
        let later = self.blocks[block + 1..].iter().flatten();
        self.blocks[block][offset..].iter().chain(later).copied()
    }

    /// Takes the places of equal times, and narrows them to one block: its first place among them,
    /// and its users. All before those have a smaller id than this, and all after them a larger.
    pub fn around(&self, ties: Range<usize>, id: SubmissionId) -> (usize, &[User]) {
        let first = self.locate(ties.start).0;
        let later = self.starts[first + 1..].partition_point(|&start| (start as usize) < ties.end);
        let block = first + self.first_ids[first + 1..][..later].partition_point(|&it| it <= id);
        let (start, users) = (self.starts[block] as usize, &self.blocks[block]);
        let from = ties.start.max(start);
        (from, &users[from - start..users.len().min(ties.end - start)])
    }

    /// Prefetches what an insertion at a place would move.
    pub fn prefetch_from(&self, place: usize) {
        let (block, offset) = self.locate(place);
        prefetch(&self.blocks[block][offset..]);
    }

    /// Prefetches what finds a place, unless it is large enough to be in use anyway.
    pub fn prefetch_index(&self) {
        if self.blocks.len() <= 16 {
            prefetch(&self.starts[..]);
            prefetch(&self.blocks[..]);
        }
    }

    pub fn insert(&mut self, place: usize, user: User, id_of: impl IdOf) {
        let (block, offset) = self.locate(place);
        self.starts[block + 1..].iter_mut().for_each(|start| *start += 1);
        let users = &mut self.blocks[block];
        if users.len() == users.capacity() {
            users.reserve_exact(STEP);
        }
        users.insert(offset, user);
        if offset == 0 {
            self.first_ids[block] = id_of(user);
        }
        if users.len() > BLOCK {
            let right = users.split_off(BLOCK / 2);
            *users = users.to_vec();
            self.first_ids.insert(block + 1, id_of(right[0]));
            self.blocks.insert(block + 1, right);
            self.starts.insert(block + 1, self.starts[block] + BLOCK as u32 / 2);
        }
    }

    pub fn remove(&mut self, place: usize, id_of: impl IdOf) {
        let (block, offset) = self.locate(place);
        self.starts[block + 1..].iter_mut().for_each(|start| *start -= 1);
        let users = &mut self.blocks[block];
        users.remove(offset);
        if users.capacity() > 2 * users.len() + STEP {
            users.shrink_to_fit();
        }
        self.join_if_small(block + 1);
        if offset == 0
            && let Some(&first) = self.blocks[block].first()
        {
            self.first_ids[block] = id_of(first);
        }
        self.join_if_small(block);
    }

    /// Joins a block to the one before it.
    fn join_if_small(&mut self, block: usize) {
        if block > 0
            && let Some([left, right]) = self.blocks.get_mut(block - 1..=block)
            && (left.len() + right.len() <= BLOCK / 2 || left.is_empty() || right.is_empty())
        {
            left.append(right);
            self.blocks.remove(block);
            self.starts.remove(block);
            self.first_ids.remove(block);
        }
    }

    /// The block that has a place, and the offset in it. The place after the end is allowed.
    fn locate(&self, place: usize) -> (usize, usize) {
        let block = self.starts.partition_point(|&start| start as usize <= place) - 1;
        (block, place - self.starts[block] as usize)
    }
}
