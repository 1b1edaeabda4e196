//! Numbers the distinct words of a column from 0, in order of appearance.
//!
//! This is a hash table with linear probing, written out because the time goes in cache misses
//! and the standard table cannot be asked to prefetch. A word is checked once, when it is first
//! seen, so text in any script costs no more than ASCII.

use std::hash::BuildHasher;
use std::iter::zip;
use std::mem;

use foldhash::quality::RandomState;

use super::parse::{Span, Text};
use crate::base::prefetch::prefetch;
use crate::base::text;

/// The most words whose memory is asked for at once.
pub const GROUP: usize = 64;

/// A word of up to eight bytes is its own key, with its first byte lowest. A longer word's key is
/// its hash with that byte zero, which no word starts with.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[repr(Rust, packed(4))] // A slot takes 12 bytes instead of 16.
struct Key(u64);

impl Key {
    const VACANT: Self = Self(0);

    fn is_hash(self) -> bool {
        self.0 as u8 == 0
    }
}

#[derive(Clone, Copy, Default)]
struct Slot {
    key: Key,
    /// A short word's number, or where a long word is in `long`.
    value: u32,
}

pub struct Words {
    /// At most half full, with a power of two as its length.
    slots: Vec<Slot>,
    long: LongWords,
    len: u32,
    hasher: RandomState,
}

impl Default for Words {
    fn default() -> Self {
        Self {
            slots: vec![Slot::default(); 512],
            long: LongWords::default(),
            len: 0,
            hasher: RandomState::default(),
        }
    }
}

impl Words {
    pub fn len(&self) -> usize {
        self.len as usize
    }

    /// Numbers a [`GROUP`] of words at most. Returns how many precede the first that is not fit
    /// to be echoed.
    #[inline]
    pub fn number_all(
        &mut self,
        text: &Text,
        words: impl Iterator<Item = Span> + Clone,
        numbers: &mut [u32; GROUP],
    ) -> usize {
        let (mut keys, mut has_long) = ([(Key::VACANT, 0); GROUP], false);
        for (word, (key, hash)) in zip(words.clone(), &mut keys) {
            *key = self.key(text, word);
            *hash = self.hash(*key);
            has_long |= key.is_hash();
            prefetch(&self.slots[self.wrap(*hash)]);
        }
        if has_long {
            for (_, &(key, hash)) in zip(words.clone(), &keys).filter(|(_, it)| it.0.is_hash()) {
                self.long.prefetch(self.slots[self.probe(key, hash)].value);
            }
        }
        let mut count = 0;
        for (word, &(key, hash)) in zip(words, &keys) {
            let Some(number) = self.number(text, word, key, hash) else { break };
            numbers[count] = number;
            count += 1;
        }
        count
    }

    #[inline(always)]
    fn key(&self, text: &Text, word: Span) -> Key {
        if word.len() <= 8 {
            Key(u64::from_le_bytes(text.block(word.start())) & u64::MAX >> (64 - 8 * word.len()))
        } else {
            self.long_key(text.word(word))
        }
    }

    #[inline(never)]
    fn long_key(&self, word: &[u8]) -> Key {
        Key(self.hasher.hash_one(word) << 9 | 0x100)
    }

    fn hash(&self, Key(key): Key) -> usize {
        self.hasher.hash_one(key) as usize
    }

    fn wrap(&self, at: usize) -> usize {
        at & (self.slots.len() - 1)
    }

    /// The first slot from `at` on that is vacant or has the key.
    #[inline]
    fn probe(&self, key: Key, mut at: usize) -> usize {
        loop {
            at = self.wrap(at);
            if self.slots[at].key == key || self.slots[at].key == Key::VACANT {
                return at;
            }
            at += 1;
        }
    }

    #[inline(always)]
    fn number(&mut self, text: &Text, word: Span, key: Key, mut at: usize) -> Option<u32> {
        loop {
            at = self.probe(key, at);
            let slot = self.slots[at];
            if slot.key == Key::VACANT {
                return self.add(text.word(word), key, at);
            } else if !key.is_hash() {
                return Some(slot.value);
            } else if let Some(number) = self.long.number_if(slot.value, text.word(word)) {
                return Some(number);
            }
            at += 1;
        }
    }

    #[cold]
    fn add(&mut self, word: &[u8], key: Key, at: usize) -> Option<u32> {
        if !word.iter().all(u8::is_ascii_graphic) && str::from_utf8(word).ok()?.contains(is_unfit) {
            return None;
        }
        let number = self.len;
        self.len = number.checked_add(1)?;
        let value = if key.is_hash() { self.long.push(word, number)? } else { number };
        self.slots[at] = Slot { key, value };
        if self.len as usize > self.slots.len() / 2 {
            self.grow();
        }
        Some(number)
    }

    fn grow(&mut self) {
        // A small table costs little, and a sparse one seldom needs a second probe.
        let factor = if self.slots.len() < 1 << 15 { 8 } else { 2 };
        let larger = vec![Slot::default(); factor * self.slots.len()];
        for slot in mem::replace(&mut self.slots, larger) {
            if slot.key != Key::VACANT {
                let at = self.probe(Key::VACANT, self.hash(slot.key));
                self.slots[at] = slot;
            }
        }
    }
}

/// Words end to end in units of four bytes, each after its number and its length.
#[derive(Default)]
struct LongWords(Vec<[u8; 4]>);

impl LongWords {
    /// Returns where the word starts, if that fits 32 bits.
    fn push(&mut self, word: &[u8], number: u32) -> Option<u32> {
        let start = self.0.len();
        self.0.extend([number, word.len() as u32].map(u32::to_ne_bytes));
        self.0.resize(start + 2 + word.len().div_ceil(4), [0; 4]);
        self.0[start + 2..].as_flattened_mut()[..word.len()].copy_from_slice(word);
        start.try_into().ok()
    }

    /// The number of the word at `start`, if it is this word.
    #[inline]
    fn number_if(&self, start: u32, word: &[u8]) -> Option<u32> {
        let (&[number, len], rest) = self.0[start as usize..].split_first_chunk()?;
        let held = &rest.as_flattened()[..u32::from_ne_bytes(len) as usize];
        (held == word).then_some(u32::from_ne_bytes(number))
    }

    fn prefetch(&self, start: u32) {
        // The first two cache lines, or what there is of them.
        let rest = &self.0[start as usize..];
        prefetch(&rest[..rest.len().min(32)]);
    }
}

/// Whether a character would steer a terminal, or make two words that look the same differ.
pub fn is_unfit(character: char) -> bool {
    let mut bytes = [0; 4];
    let alone = &*character.encode_utf8(&mut bytes);
    text::printable(alone) != alone
        || character.is_whitespace()
        || matches!(character, '\u{200b}' | '\u{feff}')
}
