//! Rows of numbers, each field in as few bits as its range within these rows needs.
//!
//! Neighbouring submissions have ids and times that rise at an even pace, so only their distance
//! from that line is kept. A row's fields stay together, so reading one costs a single cache miss.

use std::array;

use crate::base::prefetch::prefetch;

pub const FIELDS: usize = 8;
/// So many of the first fields may follow a line.
const RISING: usize = 2;
/// Only the first field may need more than 56 bits: each is read as eight whole bytes.
pub type Fields = [u64; FIELDS];

pub struct Packed {
    bytes: Box<[u8]>,
    len: u32,
    /// Bytes to a row.
    stride: u32,
    /// Each field's smallest value, its first bit within a row, and the mask of its bits.
    bases: Fields,
    starts: [u16; FIELDS],
    masks: Fields,
    /// What each row adds to the first fields.
    slopes: [u32; RISING],
}

impl Packed {
    pub fn new(rows: &[Fields]) -> Self {
        let slopes = array::from_fn(|field| slope(rows, field));
        let (mut bases, mut tops) = ([u64::MAX; FIELDS], [0; FIELDS]);
        for (at, row) in rows.iter().enumerate() {
            let row: Fields = array::from_fn(|field| row[field] - rise(&slopes, at, field));
            bases = array::from_fn(|field| bases[field].min(row[field]));
            tops = array::from_fn(|field| tops[field].max(row[field]));
        }
        let (mut starts, mut masks, mut bits) = ([0; FIELDS], [0; FIELDS], 0);
        for field in 0..FIELDS {
            let spare = tops[field].saturating_sub(bases[field]).leading_zeros();
            (starts[field], masks[field]) = (bits as u16, u64::MAX.unbounded_shr(spare));
            bits += u64::BITS - spare;
        }
        let stride = bits.div_ceil(8);
        let mut packed = Self {
            bytes: vec![0; rows.len() * stride as usize + size_of::<u64>()].into(),
            len: rows.len() as u32,
            stride,
            bases,
            starts,
            masks,
            slopes,
        };
        // Field by field, because a write that overlaps the one before it stalls the processor.
        for field in (0..FIELDS).filter(|&field| masks[field] != 0) {
            for (at, row) in rows.iter().enumerate() {
                packed.write(at, field, row[field]);
            }
        }
        packed
    }

    pub fn len(&self) -> usize {
        self.len as usize
    }

    #[inline(always)]
    pub fn field(&self, at: usize, field: usize) -> u64 {
        let (byte, shift) = self.locate(at, field);
        self.base(at, field) + (self.word(byte) >> shift & self.masks[field])
    }

    #[inline(always)]
    pub fn get(&self, at: usize) -> Fields {
        let mut row = [0; FIELDS];
        for (field, value) in row.iter_mut().enumerate() {
            *value = self.field(at, field);
        }
        row
    }

    /// A value outside its field's range has all rows packed anew.
    pub fn set(&mut self, at: usize, row: Fields) {
        let fits = |field: usize| {
            let excess = row[field].checked_sub(self.base(at, field));
            excess.is_some_and(|excess| excess <= self.masks[field])
        };
        if (0..FIELDS).all(fits) {
            (0..FIELDS).for_each(|field| self.write(at, field, row[field]));
        } else {
            let mut rows: Vec<_> = (0..self.len()).map(|at| self.get(at)).collect();
            rows[at] = row;
            *self = Self::new(&rows);
        }
    }

    #[inline]
    pub fn prefetch(&self, at: usize) {
        // A row may lie across two cache lines.
        prefetch(&self.bytes[at * self.stride as usize]);
        prefetch(&self.bytes[(at + 1) * self.stride as usize]);
    }

    #[inline(always)]
    fn write(&mut self, at: usize, field: usize, value: u64) {
        let (byte, shift) = self.locate(at, field);
        let others = self.word(byte) & !(self.masks[field] << shift);
        let word = others | (value - self.base(at, field)) << shift;
        self.bytes[byte..byte + 8].copy_from_slice(&word.to_le_bytes());
    }

    #[inline(always)]
    fn base(&self, at: usize, field: usize) -> u64 {
        self.bases[field] + rise(&self.slopes, at, field)
    }

    #[inline(always)]
    fn locate(&self, at: usize, field: usize) -> (usize, u16) {
        let start = self.starts[field];
        (at * self.stride as usize + usize::from(start / 8), start % 8)
    }

    #[inline(always)]
    fn word(&self, byte: usize) -> u64 {
        let bytes = self.bytes[byte..byte + 8].try_into();
        u64::from_le_bytes(bytes.expect("eight bytes make a word"))
    }
}

#[inline(always)]
fn rise(slopes: &[u32; RISING], at: usize, field: usize) -> u64 {
    slopes.get(field).map_or(0, |&slope| u64::from(slope) * at as u64)
}

/// The pace from the first row to the last, unless that would take a row below zero.
fn slope(rows: &[Fields], field: usize) -> u32 {
    let [first, .., last] = rows else { return 0 };
    let slope = last[field].saturating_sub(first[field]) / (rows.len() as u64 - 1);
    let is_above =
        |&slope: &u32| (0..).zip(rows).all(|(at, row)| row[field] >= at * u64::from(slope));
    u32::try_from(slope).ok().filter(is_above).unwrap_or(0)
}
