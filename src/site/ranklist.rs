//! The world ranklist: a sorted list that is cut into blocks, so that a move shifts only two.
//!
//! Users move with every submission and positions are seldom asked for, so a position is found by
//! adding up the lengths of blocks: about one addition for each sixty users.

use crate::base::prefetch::prefetch;
use crate::ranking::User;

/// Tests use small blocks, so that a few users make many.
const BLOCK: usize = if cfg!(test) { 4 } else { 96 };

/// A user's standing, as one number. The smaller ranks higher.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Standing(u64);

/// Counts above a quarter of a million rank as equal, which leaves room for 268 million users.
const COUNT_BITS: u32 = 18;
const USER_BITS: u32 = u64::BITS - 2 * COUNT_BITS;

impl Standing {
    pub fn new(user: User, solved: usize, submissions: usize) -> Self {
        const MOST: u64 = (1 << COUNT_BITS) - 1;
        let counts =
            MOST.saturating_sub(solved as u64) << COUNT_BITS | MOST.min(submissions as u64);
        Self(counts << USER_BITS | u64::from(user.index()))
    }

    fn user(self) -> User {
        User::from_index(self.0 as u32 % (1 << USER_BITS))
    }
}

#[derive(Default)]
pub struct Ranklist {
    /// None is empty.
    blocks: Vec<Vec<Standing>>,
    /// For each block, a standing that nobody in it exceeds and everyone in later blocks does.
    bounds: Vec<Standing>,
    len: usize,
}

impl Ranklist {
    pub fn new(mut standings: Vec<Standing>) -> Self {
        standings.sort_unstable();
        let blocks: Vec<_> = standings.chunks(BLOCK / 2).map(<[_]>::to_vec).collect();
        Self {
            bounds: blocks.iter().map(|block| block[block.len() - 1]).collect(),
            blocks,
            len: standings.len(),
        }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn insert(&mut self, standing: Standing) {
        if self.blocks.is_empty() {
            *self = Self::new(vec![standing]);
        } else {
            let number = self.block_of(standing);
            self.put(number, standing);
            self.resize(number);
        }
    }

    /// Takes out a standing that is here.
    pub fn remove(&mut self, standing: Standing) {
        let number = self.block_of(standing);
        self.take(number, standing);
        self.resize(number);
    }

    pub fn replace(&mut self, old: Standing, new: Standing) {
        let (from, to) = (self.block_of(old), self.block_of(new));
        prefetch(&self.blocks[from][..]);
        prefetch(&self.blocks[to][..]);
        self.take(from, old);
        self.put(to, new);
        // The later first, since resizing renumbers what follows.
        self.resize(from.max(to));
        if from != to {
            self.resize(from.min(to));
        }
    }

    fn put(&mut self, number: usize, standing: Standing) {
        let at = self.place_in(number, standing);
        self.blocks[number].insert(at, standing);
        self.bounds[number] = self.bounds[number].max(standing);
        self.len += 1;
    }

    fn take(&mut self, number: usize, standing: Standing) {
        let at = self.place_in(number, standing);
        self.blocks[number].remove(at);
        self.len -= 1;
    }

    /// Splits a block that is full, drops one that is empty, or joins a small one to the next.
    fn resize(&mut self, number: usize) {
        match &mut self.blocks[number..] {
            [block, ..] if block.len() == BLOCK => {
                let right = block.split_off(BLOCK / 2);
                self.bounds.insert(number, block[BLOCK / 2 - 1]);
                self.blocks.insert(number + 1, right);
            }
            [block, ..] if block.is_empty() => {
                self.blocks.remove(number);
                self.bounds.remove(number);
            }
            [block, next, ..] if block.len() + next.len() <= BLOCK / 2 => {
                block.append(next);
                self.blocks.remove(number + 1);
                self.bounds.remove(number);
            }
            _ => {}
        }
    }

    /// The number of users ahead of a standing that is here.
    pub fn ahead_of(&self, standing: Standing) -> usize {
        let number = self.block_of(standing);
        self.blocks[..number].iter().map(Vec::len).sum::<usize>() + self.place_in(number, standing)
    }

    /// The users from a place, which counts from 0, to the end.
    pub fn starting_at(&self, mut place: usize) -> impl Iterator<Item = User> {
        let mut blocks = &self.blocks[..];
        while let [first, rest @ ..] = blocks
            && first.len() <= place
        {
            (blocks, place) = (rest, place - first.len());
        }
        let standings = blocks.iter().flatten().skip(place);
        standings.map(|standing| standing.user())
    }

    /// There must be a block. The last takes what exceeds all bounds.
    fn block_of(&self, standing: Standing) -> usize {
        self.bounds[..self.bounds.len() - 1].partition_point(|&bound| bound < standing)
    }

    fn place_in(&self, number: usize, standing: Standing) -> usize {
        self.blocks[number].partition_point(|&other| other < standing)
    }
}
