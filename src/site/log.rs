//! Every submission, at a slot that never changes. The site's other lists hold slots.

use std::ops::Range;

use super::ProblemId;
use super::id_index::IdIndex;
pub use super::id_index::Slot;
use super::packed::{Fields, Packed};
use crate::base::Verdict;
use crate::ranking::{Millis, Run, SubmissionId, User};

/// A submission with its names replaced by the database's numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Row {
    pub id: SubmissionId,
    pub time: u32,
    pub user: User,
    pub problem: ProblemId,
    pub verdict: Verdict,
    pub runtime: Option<Millis>,
    pub memory_kb: Option<u32>,
    /// Counts from 0, in order of appearance.
    pub language: Option<u32>,
}

const ID: usize = 0;
const TIME: usize = 1;
const USER: usize = 2;
const PROBLEM: usize = 3;
const VERDICT: usize = 4;
const RUNTIME: usize = 5;

impl Row {
    pub(super) fn is_accepted(&self) -> bool {
        self.verdict == Verdict::Accepted
    }

    /// What it enters in the speed ranking.
    pub(super) fn run(&self) -> Option<Run> {
        let time = self.runtime.filter(|_| self.is_accepted())?;
        Some(Run { time, id: self.id })
    }

    pub(super) fn moment(&self) -> Moment {
        (self.time, self.id)
    }

    #[inline]
    fn fields(&self) -> Fields {
        let optional = |value: Option<u32>| value.map_or(0, |value| u64::from(value) + 1);
        [
            self.id.0,
            self.time.into(),
            self.user.index().into(),
            self.problem.index() as u64,
            self.verdict as u64,
            optional(self.runtime.map(|runtime| runtime.0)),
            optional(self.memory_kb),
            optional(self.language),
        ]
    }

    #[inline(always)]
    fn from_fields([id, time, user, problem, verdict, runtime, memory, language]: Fields) -> Self {
        Self {
            id: SubmissionId(id),
            time: time as u32,
            user: User::from_index(user as u32),
            problem: ProblemId::from_index(problem as u32),
            verdict: Verdict::ON_SITE[verdict as usize],
            runtime: optional(runtime).map(Millis),
            memory_kb: optional(memory),
            language: optional(language),
        }
    }
}

#[inline(always)]
fn optional(field: u64) -> Option<u32> {
    field.checked_sub(1).map(|value| value as u32)
}

/// Orders submissions by time.
pub type Moment = (u32, SubmissionId);

/// A slot is the number of its chunk times this, plus its place in the chunk.
/// Tests use small chunks, so that a hundred submissions fill many.
const CHUNK: usize = if cfg!(test) { 8 } else { 4096 };

/// How many slots ahead of a reader their rows are fetched.
pub const LOOKAHEAD: usize = 16;

/// Rows in slots. At start-up, each thread fills one with a range of ids, in rising order.
#[derive(Default)]
pub struct LogPart {
    chunks: Vec<Packed>,
    /// The chunk that is still filling.
    open: Vec<Fields>,
    /// Those that were passed over.
    pub absent: Vec<(User, SubmissionId)>,
}

impl LogPart {
    #[inline]
    pub fn push(&mut self, row: &Row) {
        self.open.push(row.fields());
        if self.open.len() == CHUNK {
            self.seal();
        }
    }

    fn seal(&mut self) {
        if !self.open.is_empty() {
            self.chunks.push(Packed::new(&self.open));
            self.open.clear();
        }
    }

    #[inline(always)]
    fn field(&self, slot: Slot, field: usize) -> u64 {
        let (chunk, at) = split(slot);
        match self.chunks.get(chunk) {
            Some(chunk) => chunk.field(at, field),
            None => self.open[at][field],
        }
    }

    #[inline]
    fn id(&self, slot: Slot) -> SubmissionId {
        SubmissionId(self.field(slot, ID))
    }
}

#[inline(always)]
fn split(slot: Slot) -> (usize, usize) {
    (slot as usize / CHUNK, slot as usize % CHUNK)
}

fn slot_at(chunk: usize, at: usize) -> Slot {
    Slot::try_from(chunk * CHUNK + at).expect("memory ends before four billion submissions")
}

#[derive(Default)]
pub struct Log {
    rows: LogPart,
    by_id: IdIndex,
    /// A bit for each slot: whether it is its user's first solve of its problem.
    solves: Vec<u64>,
}

impl Log {
    /// Takes parts in order of id.
    pub fn from_parts(parts: Vec<LogPart>) -> Self {
        let mut log = Self::default();
        for mut part in parts {
            part.seal();
            log.rows.chunks.append(&mut part.chunks);
        }
        for slots in log.stretches() {
            log.by_id.insert(slots, |slot| log.rows.id(slot));
        }
        log.solves = vec![0; (log.rows.chunks.len() * CHUNK).div_ceil(64)];
        log
    }

    /// Adds a row whose id is new.
    pub fn push(&mut self, row: &Row) -> Slot {
        let slot = slot_at(self.rows.chunks.len(), self.rows.open.len());
        self.rows.push(row);
        self.by_id.insert(slot..slot + 1, |slot| self.rows.id(slot));
        if slot as usize / 64 == self.solves.len() {
            self.solves.push(0);
        }
        slot
    }

    /// Overwrites a row with one of the same id.
    pub fn set(&mut self, slot: Slot, row: &Row) {
        let (chunk, at) = split(slot);
        match self.rows.chunks.get_mut(chunk) {
            Some(chunk) => chunk.set(at, row.fields()),
            None => self.rows.open[at] = row.fields(),
        }
    }

    /// The slot stays unused until the next start.
    pub fn remove(&mut self, id: SubmissionId) {
        self.by_id.remove(id, |slot| self.rows.id(slot));
    }

    #[inline]
    pub fn find(&self, id: SubmissionId) -> Option<Slot> {
        self.by_id.find(id, |slot| self.rows.id(slot))
    }

    /// No submission has a larger id.
    pub fn largest_id(&self) -> SubmissionId {
        self.by_id.largest
    }

    /// Of a log that has only its parts: all slots, which are then in order of id.
    pub fn stretches(&self) -> Vec<Range<Slot>> {
        let chunks = self.rows.chunks.iter().enumerate();
        chunks.map(|(number, chunk)| slot_at(number, 0)..slot_at(number, chunk.len())).collect()
    }

    /// From the largest id down.
    pub fn slots_below(&self, id: SubmissionId) -> impl Iterator<Item = Slot> {
        self.by_id.slots_below(id, |slot| self.rows.id(slot))
    }

    #[inline(always)]
    pub fn row(&self, slot: Slot) -> Row {
        let (chunk, at) = split(slot);
        Row::from_fields(match self.rows.chunks.get(chunk) {
            Some(chunk) => chunk.get(at),
            None => self.rows.open[at],
        })
    }

    #[inline]
    pub fn id(&self, slot: Slot) -> SubmissionId {
        self.rows.id(slot)
    }

    #[inline]
    pub fn time(&self, slot: Slot) -> u32 {
        self.rows.field(slot, TIME) as u32
    }

    #[inline]
    pub fn moment(&self, slot: Slot) -> Moment {
        (self.time(slot), self.id(slot))
    }

    #[inline]
    pub fn user(&self, slot: Slot) -> User {
        User::from_index(self.rows.field(slot, USER) as u32)
    }

    #[inline]
    pub fn problem(&self, slot: Slot) -> ProblemId {
        ProblemId::from_index(self.rows.field(slot, PROBLEM) as u32)
    }

    #[inline]
    pub fn verdict(&self, slot: Slot) -> Verdict {
        Verdict::ON_SITE[self.rows.field(slot, VERDICT) as usize]
    }

    #[inline]
    pub fn runtime(&self, slot: Slot) -> Option<Millis> {
        optional(self.rows.field(slot, RUNTIME)).map(Millis)
    }

    #[inline]
    pub fn prefetch(&self, slot: Slot) {
        let (chunk, at) = split(slot);
        if let Some(chunk) = self.rows.chunks.get(chunk) {
            chunk.prefetch(at);
        }
    }

    /// The slots in turn, while the rows of later ones are fetched from memory.
    #[inline]
    pub fn fetching(&self, slots: &[Slot]) -> impl Iterator<Item = Slot> {
        slots.iter().take(LOOKAHEAD).for_each(|&slot| self.prefetch(slot));
        slots.iter().enumerate().map(move |(at, &slot)| {
            slots.get(at + LOOKAHEAD).inspect(|&&later| self.prefetch(later));
            slot
        })
    }

    #[inline]
    pub fn is_solve(&self, slot: Slot) -> bool {
        self.solves[slot as usize / 64] >> (slot % 64) & 1 == 1
    }

    #[inline]
    pub fn mark_solve(&mut self, slot: Slot, is_solve: bool) {
        let word = &mut self.solves[slot as usize / 64];
        *word = *word & !(1 << (slot % 64)) | u64::from(is_solve) << (slot % 64);
    }

    /// Where a slot is in a list that holds it, in order of time.
    pub fn place(&self, list: &[Slot], slot: Slot) -> usize {
        // Slots nearly always rise with time, and comparing them reads no rows.
        list.binary_search(&slot).unwrap_or_else(|_| {
            let moment = self.moment(slot);
            list.partition_point(|&other| self.moment(other) < moment)
        })
    }

    /// The part of a list in order of time that falls within some times.
    pub fn within<'a>(&self, list: &'a [Slot], times: Range<i64>) -> &'a [Slot] {
        let before =
            |list: &[Slot], time| list.partition_point(|&slot| i64::from(self.time(slot)) < time);
        let list = &list[before(list, times.start)..];
        &list[..before(list, times.end)]
    }
}

/// Inserts into one of the site's many lists, which would waste a third if they doubled.
#[inline]
pub fn insert_tightly<T>(list: &mut Vec<T>, at: usize, value: T) {
    if list.len() == list.capacity() {
        // Four sizes to a doubling, which are those that allocators do not round up.
        let step = ((list.len() + 1).next_power_of_two() / 8).max(4);
        list.reserve_exact(step - list.len() % step);
    }
    list.insert(at, value);
}
