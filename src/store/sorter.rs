//! Sorts more rows than fit in memory by id, and keeps the order of those with one id.
//!
//! Sorted runs go to a nameless temporary file, at 44 bytes a row, and are merged once.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::{array, env};

use super::error::MAKE_ROOM;
use super::{Error, Result};
use crate::base::Verdict;
use crate::logs::Place;
use crate::ranking::{Millis, SubmissionId, User};
use crate::site::{ProblemId, Row};

const RUN: usize = if cfg!(test) { 300 } else { 1 << 18 };
/// How many rows of each run are in memory during the merge.
const BLOCK: usize = if cfg!(test) { 70 } else { 1 << 9 };

pub type Entry = (Row, Place);
type Packed = [u8; 44];

#[derive(Default)]
pub struct Sorter {
    folder: PathBuf,
    file: Option<File>,
    runs: usize,
    newest: Vec<Packed>,
}

impl Sorter {
    pub fn new(folder: Option<&Path>) -> Self {
        Self { folder: folder.map_or_else(env::temp_dir, Path::to_owned), ..Self::default() }
    }

    pub fn push(&mut self, entry: Entry) -> Result<()> {
        self.newest.push(pack(entry));
        if self.newest.len() == RUN {
            self.spill().map_err(failed)?;
        }
        Ok(())
    }

    fn spill(&mut self) -> io::Result<()> {
        let file = match &mut self.file {
            Some(file) => file,
            None => self.file.insert(tempfile::tempfile_in(&self.folder)?),
        };
        self.newest.sort_by_cached_key(id);
        file.write_all(self.newest.as_flattened())?;
        self.newest.clear();
        self.runs += 1;
        Ok(())
    }

    pub fn drain(mut self, mut take: impl FnMut(Entry) -> Result<()>) -> Result<()> {
        self.newest.sort_by_cached_key(id);
        let spilled = (0..self.runs).map(|run| (run * RUN..(run + 1) * RUN, Vec::new()));
        let mut runs: Vec<_> = (spilled.chain([(0..0, self.newest)]))
            .map(|(unread, block)| Run { unread, block, next: 0 })
            .collect();
        let mut heads = BinaryHeap::new();
        for (index, run) in runs.iter_mut().enumerate() {
            heads.extend(run.peek(self.file.as_ref())?.map(|id| Reverse((id, index))));
        }
        while let Some(mut head) = heads.peek_mut() {
            let run = &mut runs[head.0.1];
            take(unpack(&run.block[run.next]))?;
            run.next += 1;
            match run.peek(self.file.as_ref())? {
                Some(id) => head.0.0 = id,
                None => _ = PeekMut::pop(head),
            }
        }
        Ok(())
    }
}

struct Run {
    /// In rows of the file.
    unread: Range<usize>,
    block: Vec<Packed>,
    next: usize,
}

impl Run {
    /// The next row's id.
    fn peek(&mut self, file: Option<&File>) -> Result<Option<u64>> {
        if self.next == self.block.len()
            && let Some(mut file) = file
        {
            self.block.resize(self.unread.len().min(BLOCK), [0; _]);
            let start = self.unread.start as u64 * size_of::<Packed>() as u64;
            file.seek(SeekFrom::Start(start)).map_err(failed)?;
            file.read_exact(self.block.as_flattened_mut()).map_err(failed)?;
            self.unread.start += self.block.len();
            self.next = 0;
        }
        Ok(self.block.get(self.next).map(id))
    }
}

fn failed(error: io::Error) -> Error {
    let cause = format_args!("cannot sort the rows in a file beside the database: {error}");
    Error::storage(cause, MAKE_ROOM)
}

fn id(packed: &Packed) -> u64 {
    u64::from_le_bytes(array::from_fn(|at| packed[at]))
}

const HAS_RUNTIME: u32 = 1 << 8;
const HAS_MEMORY: u32 = 1 << 9;

fn pack((row, place): Entry) -> Packed {
    let narrow = |number: u64| number.try_into().unwrap_or(u32::MAX);
    let words = [
        row.id.0 as u32,
        (row.id.0 >> 32) as u32,
        row.time,
        row.user.index(),
        row.problem.index() as u32,
        row.verdict as u32
            | row.runtime.map_or(0, |_| HAS_RUNTIME)
            | row.memory_kb.map_or(0, |_| HAS_MEMORY),
        row.runtime.unwrap_or_default().0,
        row.memory_kb.unwrap_or_default(),
        row.language.map_or(0, |index| index + 1),
        narrow(place.line),
        place.element.map_or(0, narrow),
    ];
    let mut packed = [0; _];
    packed.copy_from_slice(words.map(u32::to_le_bytes).as_flattened());
    packed
}

fn unpack(packed: &Packed) -> Entry {
    let words = packed.as_chunks().0;
    let [time, user, problem, flags, runtime, memory, language, line, element] =
        array::from_fn(|at| u32::from_le_bytes(words[at + 2]));
    let row = Row {
        id: SubmissionId(id(packed)),
        time,
        user: User::from_index(user),
        problem: ProblemId::from_index(problem),
        verdict: Verdict::ON_SITE[usize::from(flags as u8)],
        runtime: (flags & HAS_RUNTIME != 0).then_some(Millis(runtime)),
        memory_kb: (flags & HAS_MEMORY != 0).then_some(memory),
        language: language.checked_sub(1),
    };
    let place = Place { line: line.into(), element: (element > 0).then_some(element.into()) };
    (row, place)
}
