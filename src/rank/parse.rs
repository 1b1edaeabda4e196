//! The grammar of a line. It only accepts or stops; `fault` then says what is wrong.

use wide::u8x32;

pub use crate::base::limits::rank::LONGEST_LINE;
use crate::ranking::Millis;

/// Some whole lines, followed by line feeds so that a block can be read at any position in them.
pub struct Text(Vec<u8>);

impl Text {
    /// Positions fit 16 bits.
    pub const LONGEST: usize = (1 << 16) - Self::PADDING;
    pub const PADDING: usize = 32;

    pub fn new(lines: &[u8]) -> Self {
        assert!(lines.len() <= Self::LONGEST);
        Self([lines, &[b'\n'; Self::PADDING]].concat())
    }

    fn len(&self) -> usize {
        self.0.len() - Self::PADDING
    }

    pub fn word(&self, word: Span) -> &[u8] {
        &self.0[word.start()..][..word.len()]
    }

    /// The `N` bytes from a position, for `N` up to [`PADDING`](Self::PADDING).
    #[inline]
    pub fn block<const N: usize>(&self, at: usize) -> [u8; N] {
        self.0[at..at + N].try_into().expect("the range has N bytes")
    }

    /// The line that has this position, without its line feed.
    pub fn line_around(&self, at: usize) -> &[u8] {
        let start = memchr::memrchr(b'\n', &self.0[..at]).map_or(0, |newline| newline + 1);
        let length = memchr::memchr(b'\n', &self.0[start..]).expect("the padding is line feeds");
        &self.0[start..start + length]
    }

    /// A bit for each of 32 bytes from a position: whether it is in no word.
    #[inline(always)]
    fn breaks_at(&self, at: usize) -> u32 {
        u8x32::from_array(self.block(at)).simd_le(b' ').to_bitmask()
    }

    /// As [`split`](Self::split), if the line fits one block and has one space between its words,
    /// as most do.
    #[inline(always)]
    fn split_short(&self, start: usize) -> Option<([Span; 3], usize)> {
        let block: &[u8; Self::PADDING] = self.0[start..].first_chunk()?;
        let mut breaks = self.breaks_at(start);
        let [first, second, third] = [(); 3].map(|()| {
            let at = breaks.trailing_zeros() as usize;
            breaks &= breaks.wrapping_sub(1);
            at
        });
        let end = third + usize::from(*block.get(third)? == b'\r');
        let separators = [first, second, end].map(|at| block[at % Self::PADDING]);
        let span = |from, to| Span { start: (start + from) as u16, len: (to - from) as u16 };
        (separators == *b"  \n" && first > 0 && second > first + 1 && end < Self::PADDING).then(
            || ([span(0, first), span(first + 1, second), span(second + 1, third)], start + end),
        )
    }

    /// The words of the line at a position, and the position of its line feed. Fails if the line
    /// has more than three, or a control byte.
    #[inline]
    fn split(&self, start: usize) -> Option<([Span; 3], usize)> {
        // Finds the bytes that are in no word a block at a time, and visits only those.
        let (mut block, mut breaks) = (start, self.breaks_at(start));
        let mut next_break = || {
            while breaks == 0 {
                block += Self::PADDING;
                breaks = self.breaks_at(block);
            }
            let at = block + breaks.trailing_zeros() as usize;
            breaks &= breaks - 1;
            at
        };
        let mut words = [Span::default(); 3];
        let mut from = start;
        for word in &mut words {
            loop {
                let at = next_break();
                *word = Span { start: from as u16, len: (at - from) as u16 };
                if self.0[at] == b'\n' {
                    return Some((words, at));
                } else if !is_blank(self.0[at]) {
                    return None;
                }
                from = at + 1;
                if word.len > 0 {
                    break;
                }
            }
        }
        let end = from + self.0[from..].iter().position(|&byte| !is_blank(byte))?;
        (self.0[end] == b'\n').then_some((words, end))
    }
}

pub fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r')
}

/// Where a word is in its [`Text`].
#[derive(Clone, Copy, Default)]
pub struct Span {
    start: u16,
    len: u16,
}

impl Span {
    pub fn start(self) -> usize {
        self.start.into()
    }

    pub fn len(self) -> usize {
        self.len.into()
    }
}

pub struct Line {
    pub problem: Span,
    pub user: Span,
    pub time: Millis,
}

/// Appends the submissions from a position on, passing over blank lines. Fails with the position
/// of the first line that is neither.
pub fn lines(text: &Text, mut start: usize, lines: &mut Vec<Line>) -> Result<(), usize> {
    while start < text.len() {
        let ([problem, user, time], end) =
            text.split_short(start).or_else(|| text.split(start)).ok_or(start)?;
        if end - start > LONGEST_LINE {
            return Err(start);
        }
        if problem.len() > 0 {
            let time = seconds(text.word(time)).ok_or(start)?;
            lines.push(Line { problem, user, time });
        }
        start = end + 1;
    }
    Ok(())
}

/// Reads the line at a position as a lone count. Returns that, and the next line's position.
pub fn count(text: &Text, start: usize) -> Option<(u64, usize)> {
    let line = text.line_around(start);
    let count = str::from_utf8(line).ok()?.trim_ascii().parse().ok()?;
    (line.len() <= LONGEST_LINE).then_some((count, start + line.len() + 1))
}

/// Reads seconds with up to three decimals.
#[inline]
pub fn seconds(word: &[u8]) -> Option<Millis> {
    let digit = |byte: &u8| byte.is_ascii_digit().then(|| u32::from(byte - b'0'));
    let (whole, thousandths) = match word {
        [a, b'.', b, c, d] => {
            let digits = u32::from_le_bytes([*a, *b, *c, *d]) ^ u32::from_le_bytes(*b"0000");
            let are_digits = (digits | digits.wrapping_add(0x0606_0606)) & 0xf0f0_f0f0 == 0;
            // Two digits at a time: the first and the third byte each take in the one after.
            let pairs = digits.wrapping_mul(10).wrapping_add(digits >> 8);
            return are_digits.then_some(Millis((pairs & 0xff) * 100 + (pairs >> 16 & 0xff)));
        }
        [whole @ .., b'.', a, b, c] => (whole, digit(a)? * 100 + digit(b)? * 10 + digit(c)?),
        [whole @ .., b'.', a, b] => (whole, digit(a)? * 100 + digit(b)? * 10),
        [whole @ .., b'.', a] => (whole, digit(a)? * 100),
        [] | [b'.'] => return None,
        [whole @ .., b'.'] | whole => (whole, 0),
    };
    let whole = whole
        .iter()
        .try_fold(0u32, |value, byte| value.checked_mul(10)?.checked_add(digit(byte)?))?;
    whole.checked_mul(1000)?.checked_add(thousandths).map(Millis)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(2000))]

        #[test]
        fn a_short_line_is_split_as_any_other(line in "[a1]{0,14}[ \t]{1,2}b{0,12} [1.]{0,6}[ \r\x01]{0,2}x?") {
            let text = Text::new(line.as_bytes());
            let read = |(words, end): ([Span; 3], _)| (words.map(|word| text.word(word)), end);
            if let Some(short) = text.split_short(0) {
                prop_assert_eq!(Some(read(short)), text.split(0).map(read));
            }
        }

        #[test]
        fn a_leading_zero_changes_no_time(word in "[0-9/:a][.,][0-9/:]{2}[0-9 .?]") {
            prop_assert_eq!(seconds(word.as_bytes()), seconds(format!("0{word}").as_bytes()));
        }
    }
}
