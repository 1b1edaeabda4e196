//! Splits a cell into its numbers, times and signs, without deciding what they mean.

mod lexer;

use std::borrow::Cow;

use crate::contest::ContestTime;
use crate::formats::board::table::markup::{self, BREAK, FAILED, PENDING};

/// A set of token kinds, one bit each.
pub type Kinds = u16;

/// `3`
pub const NUMBER: Kinds = 1;
/// `(3)`
pub const BRACKETED: Kinds = 1 << 1;
/// `3 tries`
pub const TRIES: Kinds = 1 << 2;
/// `+3`
pub const PLUS_NUMBER: Kinds = 1 << 3;
/// `-3` or `(-3)`
pub const MINUS_NUMBER: Kinds = 1 << 4;
/// The end of `1/-3`
pub const NEGATIVE: Kinds = 1 << 5;
/// The end of `63 + 40`, or of `0:43:58 + 0:20:00`
pub const ADDED: Kinds = 1 << 6;
/// The end of `1 + 2 tries`
pub const ADDED_TRIES: Kinds = 1 << 7;
/// `4:26`
pub const SHORT_CLOCK: Kinds = 1 << 8;
/// `4:26:05`
pub const LONG_CLOCK: Kinds = 1 << 9;
/// `113 min` or `1h 53m`
pub const DURATION: Kinds = 1 << 10;
/// `+` or `✓`
pub const PLUS: Kinds = 1 << 11;
/// `--` or `✗`
pub const DASH: Kinds = 1 << 12;
/// The empty one of a problem's two columns
pub const BLANK: Kinds = 1 << 13;
/// `1k` or `1.2k`, in a total
pub const ROUGH: Kinds = 1 << 14;

pub const CLOCK: Kinds = SHORT_CLOCK | LONG_CLOCK | DURATION;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Token {
    pub kind: Kinds,
    /// Without its sign. For a clock, milliseconds, if it begins with hours.
    pub value: i64,
    /// What follows a number's point, if it has one.
    pub thousandths: Option<u16>,
}

impl Token {
    fn new(kind: Kinds, value: i64) -> Self {
        Self { kind, value, thousandths: None }
    }

    pub fn is_whole(self) -> bool {
        self.thousandths.unwrap_or(0) == 0
    }

    /// `4.23` as `4:23`. A spreadsheet shortens `4.20` to `4.2`, and `4.00` to `4`.
    pub fn as_dotted_clock(self) -> Option<Self> {
        let thousandths = i64::from(self.thousandths.unwrap_or(0));
        (thousandths % 10 == 0 && thousandths < 600)
            .then(|| Self::new(SHORT_CLOCK, self.value * HOUR + thousandths / 10 * MINUTE))
    }

    /// `4.5` as minutes, to the nearest second.
    pub fn as_decimal_minutes(self) -> Self {
        let seconds = (i64::from(self.thousandths.unwrap_or(0)) * 60 + 500) / 1000;
        Self::new(DURATION, self.value * MINUTE + seconds * 1000)
    }

    pub fn is(self, kinds: Kinds) -> bool {
        self.kind & kinds != 0
    }

    /// The time that this is, with numbers as minutes and clocks beginning with hours; or,
    /// if `finer`, with numbers as seconds and clocks beginning with minutes.
    pub fn time(self, finer: bool) -> ContestTime {
        let millis = if self.is(CLOCK) { self.value } else { self.value * MINUTE };
        let sign = if self.is(MINUS_NUMBER | NEGATIVE) { -1 } else { 1 };
        ContestTime::from_millis(
            sign * if finer && !self.is(DURATION) { millis / 60 } else { millis },
        )
    }
}

const MINUTE: i64 = ContestTime::MINUTE.millis();
const HOUR: i64 = 60 * MINUTE;
const DAY: i64 = 24 * HOUR;

const MOST_TOKENS: usize = 4;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tokens {
    tokens: [Token; MOST_TOKENS],
    count: u8,
    /// There are too many tokens for any cell, or a number that is too large.
    pub is_garbled: bool,
    /// There are words other than units.
    pub has_words: bool,
    pub has_question_mark: bool,
    pub stars: u8,
    pub styled_failed: bool,
    pub styled_pending: bool,
}

impl Tokens {
    pub fn of(text: &str) -> Self {
        lexer::read(text, false)
    }

    /// Reads a total, which may group or abbreviate its thousands.
    pub fn of_total(text: &str) -> Self {
        let groups = || text.split([',', '.', ' ', '\'', '\u{a0}', '\u{202f}']);
        let fits = |(index, group): (usize, &str)| {
            (group.len() == 3 || index == 0 && matches!(group.len(), 1 | 2))
                && group.bytes().all(|b| b.is_ascii_digit())
        };
        if text.len() > 4 && groups().enumerate().all(fits) {
            return Self::of(&groups().collect::<String>());
        }
        lexer::read(text, true)
    }

    /// The tokens of a problem that has two columns.
    pub fn joined(mut self, second: Self) -> Self {
        let blank = Token::new(BLANK, 0);
        let is_number = |tokens: &Self| matches!(tokens.list(), [only] if only.is(NUMBER));
        if self.count == 0 && is_number(&second) {
            self.push(blank);
        }
        let ends_blank = second.count == 0 && is_number(&self);
        second
            .list()
            .iter()
            .chain(ends_blank.then_some(&blank))
            .for_each(|&token| self.push(token));
        self.is_garbled |= second.is_garbled;
        self.stars = self.stars.saturating_add(second.stars);
        self.has_words |= second.has_words;
        self.has_question_mark |= second.has_question_mark;
        self
    }

    pub fn list(&self) -> &[Token] {
        &self.tokens[..self.count.into()]
    }

    /// Whether a number is not whole. A spreadsheet writes 39 as 39.00.
    pub fn has_fraction(&self) -> bool {
        self.list().iter().any(|token| !token.is_whole())
    }

    /// With each number that has a point read as a time, if each can be.
    pub fn with_points_as(mut self, time: fn(Token) -> Option<Token>) -> Option<Self> {
        for token in self.tokens.iter_mut().filter(|token| token.thousandths.is_some()) {
            *token = time(Some(*token).filter(|it| it.is(NUMBER | BRACKETED))?)?;
        }
        Some(self)
    }

    /// The tokens that have a value.
    pub fn values(&self) -> impl Iterator<Item = Token> + '_ {
        self.list().iter().copied().filter(|token| !token.is(PLUS | DASH | BLANK))
    }

    /// The kinds in order, as one comparable value.
    pub fn shape(&self) -> [Kinds; MOST_TOKENS] {
        self.tokens.map(|token| token.kind)
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0 && !self.has_words && !self.is_garbled
    }

    fn push(&mut self, token: Token) {
        match self.tokens.get_mut(usize::from(self.count)) {
            Some(free) => (*free, self.count) = (token, self.count + 1),
            None => self.is_garbled = true,
        }
    }

    fn last(&mut self) -> Option<&mut Token> {
        self.tokens[..self.count.into()].last_mut()
    }
}
