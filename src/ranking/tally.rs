//! How many bests have each running time: a B-tree over the distinct times, with counts.
//!
//! Equal times are the norm, so this is far smaller than the bests and mostly stays in the cache.
//! Nodes are fixed arrays that are read whole, which compiles to vector code without branches.
//!
//! Invariant: time 0 always has a slot, so every time has a slot at or before it in each node on
//! its path. A time that nobody holds any longer keeps its slot until the tree is rebuilt.

use std::iter::zip;
use std::ops::Range;
use std::{array, mem};

use wide::u32x4;

use super::Millis;
use crate::base::prefetch::prefetch;

/// Tests use narrow nodes, so that a few hundred times make a deep tree.
const WIDTH: usize = if cfg!(test) { 4 } else { 16 };

pub struct Tally {
    root: Node,
    /// The number of bests, and of slots in the leaves.
    bests: usize,
    slots: usize,
    /// The smallest time that is held, unless none is.
    fastest: Millis,
}

impl Tally {
    /// Takes distinct times in rising order, each with its count.
    pub fn from_sorted(counts: impl Iterator<Item = (Millis, u32)>) -> Self {
        let mut counts: Vec<_> = counts.collect();
        if counts.first().is_none_or(|&(time, _)| time > Millis(0)) {
            counts.insert(0, (Millis(0), 0));
        }
        let leaves = counts.chunks(WIDTH).map(|slots| Node::leaf(slots.iter().copied()));
        let mut level: Vec<_> = leaves.collect();
        while level.len() > 1 {
            let parents = level.len().div_ceil(WIDTH);
            let mut below = level.into_iter();
            let parent = |_| Node::branch(below.by_ref().take(WIDTH).collect());
            level = (0..parents).map(parent).collect();
        }
        let root = level.remove(0);
        Self { bests: root.total() as usize, slots: counts.len(), fastest: root.fastest(), root }
    }

    /// Counts one more best, and returns the number that were already no slower.
    #[inline]
    pub fn add(&mut self, time: Millis) -> usize {
        if self.root.len == WIDTH {
            self.deepen();
        }
        self.bests += 1;
        self.fastest = self.fastest.min(time);
        let (mut node, mut ahead) = (&mut self.root, 0);
        loop {
            let (slot, through) = node.find(time);
            if node.children.is_empty() {
                if node.times[slot] == time {
                    node.counts[slot] += 1;
                } else {
                    node.insert(slot + 1, time, 1);
                    self.slots += 1;
                }
                return (ahead + through) as usize;
            }
            if node.children[slot].len == WIDTH {
                node.split_child(slot);
                continue;
            }
            ahead += through - node.counts[slot];
            node.counts[slot] += 1;
            node = &mut node.children[slot];
        }
    }

    /// Takes back an [`add`](Self::add).
    #[inline]
    pub fn subtract(&mut self, time: Millis) {
        let mut next = Some(&mut self.root);
        while let Some(node) = next {
            let (slot, _) = node.find(time);
            node.counts[slot] -= 1;
            next = node.children.get_mut(slot);
        }
        self.bests -= 1;
        if time == self.fastest {
            self.fastest = self.root.fastest();
        }
        if self.slots > 2 * self.bests {
            self.drop_unheld_times();
        }
    }

    /// The places, from 0, of the bests that have this time. With none, it is empty and starts
    /// at the number of faster bests.
    pub fn places(&self, time: Millis) -> Range<usize> {
        let (mut node, mut ahead) = (&self.root, 0);
        loop {
            let (slot, through) = node.find(time);
            let (start, end) = (ahead + through - node.counts[slot], ahead + through);
            match node.children.get(slot) {
                Some(child) => (node, ahead) = (child, start),
                None if node.times[slot] == time => return start as usize..end as usize,
                None => return end as usize..end as usize,
            }
        }
    }

    pub fn fastest(&self) -> Option<Millis> {
        (self.bests > 0).then_some(self.fastest)
    }

    /// Prefetches the whole tree, if this many runs would visit most of its leaves anyway.
    pub fn prefetch_for(&self, runs: usize) {
        if self.slots <= runs * WIDTH {
            self.root.prefetch_children();
        }
    }

    /// Prefetches the root's child on the way to a time.
    #[inline]
    pub fn prefetch_child(&self, time: Millis) {
        if !self.root.children.is_empty() {
            prefetch(&self.root.children[self.root.find(time).0]);
        }
    }

    #[cold]
    fn deepen(&mut self) {
        let old = mem::replace(&mut self.root, Node::EMPTY);
        self.root = Node::branch(vec![old]);
    }

    #[cold]
    fn drop_unheld_times(&mut self) {
        let mut held = Vec::new();
        self.root.collect_held(&mut held);
        *self = Self::from_sorted(held.into_iter());
    }
}

/// Drops the last value. Each lane is chosen without a branch, and none is read back from a store.
#[inline(always)]
fn insert_in_array(values: [u32; WIDTH], at: usize, value: u32) -> [u32; WIDTH] {
    let shifted: [u32; WIDTH] = array::from_fn(|slot| values[slot.saturating_sub(1)]);
    let (at, value, mut slots) =
        (u32x4::splat(at as u32), u32x4::splat(value), u32x4::from_array([0, 1, 2, 3]));
    let mut result = [0; WIDTH];
    for (result, (&kept, &shifted)) in
        zip(result.as_chunks_mut().0, zip(values.as_chunks().0, shifted.as_chunks().0))
    {
        let moved = slots.simd_gt(at).select(u32x4::from_array(shifted), u32x4::from_array(kept));
        *result = slots.simd_eq(at).select(value, moved).to_array();
        slots += u32x4::splat(4);
    }
    result
}

/// In a branch, a slot has a child's smallest time and the total of its counts.
struct Node {
    times: [Millis; WIDTH],
    counts: [u32; WIDTH],
    len: usize,
    children: Vec<Node>,
}

impl Node {
    const EMPTY: Self =
        Self { times: [Millis(u32::MAX); WIDTH], counts: [0; WIDTH], len: 0, children: Vec::new() };

    fn leaf(slots: impl Iterator<Item = (Millis, u32)>) -> Self {
        let mut node = Self::EMPTY;
        for (time, count) in slots {
            (node.times[node.len], node.counts[node.len]) = (time, count);
            node.len += 1;
        }
        node
    }

    fn branch(children: Vec<Self>) -> Self {
        let slots = Self::leaf(children.iter().map(|child| (child.times[0], child.total())));
        Self { children, ..slots }
    }

    fn slots(&self) -> impl Iterator<Item = (Millis, u32)> {
        zip(self.times, self.counts).take(self.len)
    }

    fn total(&self) -> u32 {
        self.counts.iter().sum()
    }

    /// The largest of times, if none is held.
    fn fastest(&self) -> Millis {
        match self.counts.iter().position(|&count| count > 0) {
            Some(slot) => self.children.get(slot).map_or(self.times[slot], Self::fastest),
            None => Millis(u32::MAX),
        }
    }

    /// The last slot at or before a time, and the total of the counts through that slot.
    #[inline(always)]
    fn find(&self, time: Millis) -> (usize, u32) {
        let (mut slots, mut through) = (u32x4::ZERO, u32x4::ZERO);
        for (times, &counts) in zip(self.times.as_chunks().0, self.counts.as_chunks().0) {
            let is_later = u32x4::from_array(times.map(|held| held.0)).simd_gt(time.0);
            // A lane that is true has all bits set, which is -1.
            slots += is_later;
            through += u32x4::from_array(counts) & !is_later;
        }
        let slots = slots.reduce_add().wrapping_add(WIDTH as u32);
        (self.len.min(slots as usize) - 1, through.reduce_add())
    }

    #[inline(always)]
    fn insert(&mut self, slot: usize, time: Millis, count: u32) {
        self.times = insert_in_array(self.times.map(|held| held.0), slot, time.0).map(Millis);
        self.counts = insert_in_array(self.counts, slot, count);
        self.len += 1;
    }

    #[cold]
    fn split_child(&mut self, slot: usize) {
        let left = &mut self.children[slot];
        let mut right = Self::leaf(left.slots().skip(WIDTH / 2));
        if !left.children.is_empty() {
            right.children = left.children.split_off(WIDTH / 2);
            left.children.shrink_to_fit();
        }
        left.times[WIDTH / 2..].fill(Millis(u32::MAX));
        left.counts[WIDTH / 2..].fill(0);
        left.len = WIDTH / 2;

        self.counts[slot] -= right.total();
        self.insert(slot + 1, right.times[0], right.total());
        // Few sizes, because the allocator sets a page aside for each.
        self.children.reserve_exact(4 - self.children.len() % 4);
        self.children.insert(slot + 1, right);
    }

    fn prefetch_children(&self) {
        prefetch(&self.children[..]);
        if self.children.first().is_some_and(|child| !child.children.is_empty()) {
            self.children.iter().for_each(Self::prefetch_children);
        }
    }

    fn collect_held(&self, held: &mut Vec<(Millis, u32)>) {
        if self.children.is_empty() {
            held.extend(self.slots().filter(|&(_, count)| count > 0));
        }
        for child in &self.children {
            child.collect_held(held);
        }
    }
}
