//! Writes the answers.
//!
//! Fields are short and of uneven length, so each is stored as one fixed-size block, whose spare
//! bytes the next field overwrites. That is several times quicker than `write!`.

use std::io::{self, Write};

use super::parse::{LONGEST_LINE, Line, Span, Text};
use super::problems::{Answers, Standing};
use super::read::Chunk;
use crate::ranking::Millis;

/// The buffer is written out once it holds this much.
const FULL: usize = 1 << 16;
/// Longer words are copied by their length.
const SHORT_WORD: usize = 16;

pub struct Printer {
    buffer: Vec<u8>,
}

impl Default for Printer {
    fn default() -> Self {
        // The last answer may start just short of `FULL`, and is little longer than its line.
        Self { buffer: vec![0; FULL + 2 * LONGEST_LINE] }
    }
}

impl Printer {
    /// Prints and flushes a batch, freeing each chunk once it is done.
    pub fn print(
        &mut self,
        batch: Vec<Chunk>,
        answers: &Answers,
        output: &mut impl Write,
    ) -> io::Result<()> {
        let mut page = Page { bytes: &mut self.buffer, len: 0 };
        let mut passed = 0;
        for chunk in batch {
            for (at, line) in (passed..).zip(&chunk.lines) {
                let standing = answers.get(at);
                page.answer(&chunk.text, line, standing);
                if page.len >= FULL {
                    output.write_all(&page.bytes[..page.len])?;
                    page.len = 0;
                }
            }
            passed += chunk.lines.len();
        }
        output.write_all(&page.bytes[..page.len])?;
        output.flush()
    }
}

struct Page<'a> {
    bytes: &'a mut [u8],
    len: usize,
}

impl Page<'_> {
    #[inline(always)]
    fn answer(&mut self, text: &Text, line: &Line, standing: Option<Standing>) {
        let Some(Standing { fastest, rank }) = standing else {
            return self.put(b"submission ignored\n");
        };
        self.word(text, line.problem);
        self.word(text, line.user);
        self.time(line.time);
        self.time(fastest);
        self.number(rank.get());
        self.put(b"\n");
    }

    /// Stores the whole block, and keeps its first `len` bytes.
    #[inline(always)]
    fn put_part(&mut self, block: &[u8], len: usize) {
        self.bytes[self.len..self.len + block.len()].copy_from_slice(block);
        self.len += len;
    }

    #[inline(always)]
    fn put(&mut self, bytes: &[u8]) {
        self.put_part(bytes, bytes.len());
    }

    #[inline(always)]
    fn word(&mut self, text: &Text, word: Span) {
        if word.len() <= SHORT_WORD {
            self.put_part(&text.block::<SHORT_WORD>(word.start()), word.len());
        } else {
            self.put(text.word(word));
        }
        self.put(b" ");
    }

    #[inline(always)]
    fn time(&mut self, Millis(millis): Millis) {
        if let Some(&[a, b, c, d]) = FOUR_DIGITS.get(millis as usize) {
            return self.put_part(&[a, b'.', b, c, d, b' ', 0, 0], 6);
        }
        self.number(millis / 1000);
        let [_, a, b, c] = FOUR_DIGITS[millis as usize % 1000];
        self.put(&[b'.', a, b, c, b' ']);
    }

    #[inline(always)]
    fn number(&mut self, number: u32) {
        if number < 100_000_000 {
            let four = |value: u32| u64::from(u32::from_le_bytes(FOUR_DIGITS[value as usize]));
            let digits = four(number / 10_000) | four(number % 10_000) << 32;
            let zeros = (digits ^ u64::from_le_bytes(*b"0000000\0")).trailing_zeros() as usize / 8;
            self.put_part(&(digits >> (8 * zeros)).to_le_bytes(), 8 - zeros);
        } else {
            self.put(number.to_string().as_bytes());
        }
    }
}

/// "0000" to "9999".
static FOUR_DIGITS: [[u8; 4]; 10_000] = {
    let mut table = [[0; 4]; 10_000];
    let mut value = 0;
    while value < table.len() {
        let digits = [value / 1000, value / 100 % 10, value / 10 % 10, value % 10];
        table[value] = [
            b'0' + digits[0] as u8,
            b'0' + digits[1] as u8,
            b'0' + digits[2] as u8,
            b'0' + digits[3] as u8,
        ];
        value += 1;
    }
    table
};
