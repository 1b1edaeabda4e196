//! The slots of the log in order of submission id.
//!
//! Ids mostly arrive rising, so the index holds stretches of slots, not single ones: a history in
//! order costs next to nothing, and a late arrival cuts one stretch in two.
//!
//! Invariant: ids rise within a stretch, and each stretch ends below the next one's first id.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::ranking::SubmissionId;

/// A submission's place in the log, which never changes.
pub type Slot = u32;

#[derive(Default)]
pub struct IdIndex {
    /// By first id. None is empty.
    stretches: BTreeMap<SubmissionId, Range<Slot>>,
    /// No id is larger.
    pub largest: SubmissionId,
}

/// Reads the id in a slot.
pub trait IdOf: Fn(Slot) -> SubmissionId {}
impl<F: Fn(Slot) -> SubmissionId> IdOf for F {}

impl IdIndex {
    #[inline]
    pub fn find(&self, id: SubmissionId, id_of: impl IdOf) -> Option<Slot> {
        if id > self.largest {
            return None;
        }
        let (_, stretch) = self.stretches.range(..=id).next_back()?;
        let slot = first_not_below(stretch.clone(), id, &id_of);
        (slot < stretch.end && id_of(slot) == id).then_some(slot)
    }

    /// Adds slots whose ids rise, and have no known id among them.
    #[inline]
    pub fn insert(&mut self, slots: Range<Slot>, id_of: impl IdOf) {
        let first = id_of(slots.start);
        if first <= self.largest {
            self.cut_before(first, &id_of);
        }
        self.largest = self.largest.max(id_of(slots.end - 1));
        match self.stretches.range_mut(..first).next_back() {
            Some((_, before)) if before.end == slots.start => before.end = slots.end,
            _ => _ = self.stretches.insert(first, slots),
        }
    }

    pub fn remove(&mut self, id: SubmissionId, id_of: impl IdOf) {
        self.cut_before(id, &id_of);
        if let Some(stretch) = self.stretches.remove(&id)
            && stretch.len() > 1
        {
            let rest = stretch.start + 1..stretch.end;
            self.stretches.insert(id_of(rest.start), rest);
        }
    }

    /// From the largest id down.
    pub fn slots_below(&self, id: SubmissionId, id_of: impl IdOf) -> impl Iterator<Item = Slot> {
        let mut stretches = self.stretches.range(..id).rev().map(|it| it.1.clone());
        let cut = stretches.next().map(|it| it.start..first_not_below(it, id, &id_of));
        cut.into_iter().chain(stretches).flat_map(Iterator::rev)
    }

    /// Makes sure that no stretch holds ids both below `id` and not below it.
    fn cut_before(&mut self, id: SubmissionId, id_of: &impl IdOf) {
        if let Some((_, stretch)) = self.stretches.range_mut(..id).next_back() {
            let rest = first_not_below(stretch.clone(), id, id_of)..stretch.end;
            if !rest.is_empty() {
                stretch.end = rest.start;
                self.stretches.insert(id_of(rest.start), rest);
            }
        }
    }
}

/// Ids are mostly spread evenly, so it interpolates. After a few tries it bisects instead, which
/// bounds the cost.
fn first_not_below(slots: Range<Slot>, id: SubmissionId, id_of: &impl IdOf) -> Slot {
    const GUESSES: usize = 6;
    let (mut low, mut high) = (slots.start, slots.end - 1);
    let (mut low_id, mut high_id) = (id_of(low), id_of(high));
    if id <= low_id {
        return low;
    } else if id > high_id {
        return slots.end;
    }
    // From here on, the id is above the low one and not above the high one.
    for tries in 0.. {
        if high - low == 1 || high_id == id {
            break;
        }
        let share = (id.0 - low_id.0) as f64 / (high_id.0 - low_id.0) as f64;
        let step = f64::from(high - low) * if tries < GUESSES { share } else { 0.5 };
        let guess = low + ((step + 0.5) as Slot).clamp(1, high - low - 1);
        match id_of(guess) {
            found if found < id => (low, low_id) = (guess, found),
            found => (high, high_id) = (guess, found),
        }
    }
    high
}
