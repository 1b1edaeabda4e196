//! The choices that give a cell its meaning. The same text means different things on different boards.

use std::fmt;
use std::str::FromStr;

use crate::base::text::quoted;

/// A way in which a board may differ from `tries/minute`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    TimeFirst,
    WrongTries,
    MinutesSeconds,
    // The rest are rare, and are chosen only on evidence.
    LoneTime,
    Seconds,
    PenaltyAdded,
    PenaltyShown,
    SignedAllTries,
    ZeroUnsolved,
    MinusReversed,
    ScoreFirst,
    ColourDecides,
    SheetMinutesSeconds,
    Stars,
    DottedClock,
    DecimalMinutes,
}

/// A choice, with its names when not taken and when taken, and what taking it means.
pub type Named = (Choice, &'static str, &'static str, &'static str);

pub const CHOICES: &[Named] = &[
    (Choice::TimeFirst, "tries-first", "time-first", "79/3 is minute 79"),
    (Choice::WrongTries, "all-tries", "wrong-tries", "2/79 is the third try"),
    (Choice::MinutesSeconds, "h:mm", "m:ss", "4:26 is minute 4"),
    (Choice::LoneTime, "lone-tries", "lone-time", "79 alone is a solve"),
    (Choice::Seconds, "minutes", "seconds", "1/180 is minute 3"),
    (Choice::PenaltyAdded, "plain-time", "penalty-added", "3/100 is minute 60"),
    (Choice::PenaltyShown, "tries-shown", "penalty-shown", "79 (40) is the third try"),
    (Choice::SignedAllTries, "signed-wrong-tries", "signed-all-tries", "+2 is the second try"),
    (Choice::ZeroUnsolved, "zero-solved", "zero-unsolved", "3/0 is three wrong tries"),
    (
        Choice::MinusReversed,
        "minus-usual",
        "minus-reversed",
        "-2 1:05 is a solve, and 1:05 -2 is not",
    ),
    (Choice::ScoreFirst, "no-score", "score-first", "1 0:45 begins with a score"),
    (
        Choice::ColourDecides,
        "text-decides",
        "colour-decides",
        "a cell styled as wrong is not a solve",
    ),
    (Choice::SheetMinutesSeconds, "h:mm:ss", "m:ss:00", "46:17:00 is minute 46"),
    (Choice::Stars, "stars-ignored", "stars", "1:19** is the third try"),
    (Choice::DottedClock, "no-dotted-clock", "h.mm", "4.23 is 4:23"),
    (Choice::DecimalMinutes, "whole-minutes", "decimal-minutes", "4.5 is 0:04:30"),
];

/// A set of choices that are taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Dialect(u64);

const _: () = assert!(CHOICES.len() <= u64::BITS as usize);

impl Dialect {
    const COMMON: u64 = 0b111;
    const MOST_RARE_CHOICES: u32 = 2;

    pub fn has(self, choice: Choice) -> bool {
        self.0 & 1 << choice as u64 != 0
    }

    pub fn add(&mut self, choice: Choice) {
        self.0 |= 1 << choice as u64;
    }

    /// How unusual the dialect is. Boards that add the penalty to the time count all tries.
    pub fn rare_choices(self) -> u32 {
        let is_unheard_of = self.has(Choice::PenaltyAdded) && self.has(Choice::WrongTries);
        (self.0 & !Self::COMMON).count_ones() + u32::from(is_unheard_of)
    }

    /// The options that say how this dialect differs from another.
    pub fn contrasted_with(self, other: Self) -> CellOptions {
        CellOptions { fixed: Self(self.0 ^ other.0), taken: Self(self.0 & !other.0) }
    }

    /// The options that name this dialect's answer to each choice that arises.
    pub fn restricted_to(self, arising: Self) -> CellOptions {
        CellOptions { fixed: Self((arising.0 & Self::COMMON | self.0).max(1)), taken: self }
    }
}

/// The choices that the user, or a header, has settled. The totals settle the others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CellOptions {
    fixed: Dialect,
    taken: Dialect,
}

impl CellOptions {
    /// Lists the words with their meanings.
    pub fn help() -> String {
        let line = |(_, usual, other, meaning): &Named| format!("{usual}, or {other}: {meaning}");
        Vec::from_iter(CHOICES.iter().map(line)).join("\n")
    }

    pub fn is_empty(self) -> bool {
        self.fixed.0 == 0
    }

    pub fn taken(self) -> Dialect {
        self.taken
    }

    /// Settles a choice, unless it is settled already.
    pub fn settle(&mut self, choice: Choice, taken: bool) {
        if taken && !self.fixed.has(choice) {
            self.taken.add(choice);
        }
        self.fixed.add(choice);
    }

    /// Every answer to the choices that arise and are still open, the plainest first.
    pub fn dialects(self, arising: Dialect) -> impl Iterator<Item = Dialect> {
        let open = arising.0 & !self.fixed.0;
        let next_subset = move |&set: &u64| (set != open).then(|| set.wrapping_sub(open) & open);
        std::iter::successors(Some(0), next_subset)
            .filter(|&set| Dialect(set).rare_choices() <= Dialect::MOST_RARE_CHOICES)
            .map(move |set| Dialect(set | self.taken.0))
    }
}

impl FromStr for CellOptions {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut options = Self::default();
        for word in text.to_lowercase().split(',').map(str::trim) {
            let named =
                CHOICES.iter().find(|(_, usual, other, _)| word == *usual || word == *other);
            let &(choice, _, other, _) = named.ok_or_else(|| {
                format!("instead of {}, choose from\n{}", quoted(word), Self::help())
            })?;
            if options.fixed.has(choice) && options.taken.has(choice) != (word == other) {
                return Err(format!("leave out {word}, which contradicts an earlier word"));
            }
            options.settle(choice, word == other);
        }
        Ok(options)
    }
}

impl fmt::Display for CellOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let settled = CHOICES.iter().filter(|(choice, ..)| self.fixed.has(*choice));
        let names = settled
            .map(|&(choice, usual, other, _)| if self.taken.has(choice) { other } else { usual });
        f.write_str(&names.collect::<Vec<_>>().join(","))
    }
}
