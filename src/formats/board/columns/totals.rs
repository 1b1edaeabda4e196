//! Where a board prints its totals, and whether a row's cells give them.

use crate::contest::audit::penalty_agrees;
use crate::contest::{ContestTime, Rounding, Rule};
use crate::formats::BoardCell;
use crate::formats::board::cell::tokens::{
    BRACKETED, CLOCK, LONG_CLOCK, MINUS_NUMBER, NEGATIVE, NUMBER, ROUGH, Token, Tokens,
};

/// One of the values in a column, which may hold two: `9 (911)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Field {
    pub column: usize,
    pub index: usize,
    pub unit: Unit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// Minutes, `h:mm` or `h:mm:ss`.
    Usual,
    /// Seconds, `m:ss` or `h:mm:ss`.
    Finer,
    /// `m:ss`, which a spreadsheet took for `h:mm` and wrote as `m:ss:00`.
    Shifted,
    /// `h.mm`
    Dotted,
    /// Minutes with decimals.
    Decimal,
}

impl Field {
    pub fn first_in(column: usize) -> Self {
        Self { column, index: 0, unit: Unit::Usual }
    }

    pub fn count(self, tokens: &Tokens) -> Option<u32> {
        let token = self.token(tokens).filter(|it| it.is_whole())?;
        u32::try_from(token.value)
            .ok()
            .filter(|_| !token.is(CLOCK | MINUS_NUMBER | NEGATIVE | ROUGH))
    }

    /// The printed penalty. `sum` tells which second its rounded decimals stand for.
    pub fn time(self, tokens: &Tokens, sum: &Sum) -> Option<ContestTime> {
        let token = self.token(tokens)?;
        let is_number = token.is(NUMBER | BRACKETED);
        match self.unit {
            _ if token.is(ROUGH) => sum.abbreviated_as(token, self.unit == Unit::Finer),
            Unit::Dotted if is_number => Some(token.as_dotted_clock()?.time(false)),
            Unit::Decimal if is_number => Some(sum.near(token.as_decimal_minutes().time(false))),
            _ if !token.is_whole() => None,
            Unit::Finer => Some(token.time(!token.is(LONG_CLOCK))),
            Unit::Shifted => Some(token.time(token.is(LONG_CLOCK))),
            _ => Some(token.time(false)),
        }
    }

    fn token(self, tokens: &Tokens) -> Option<Token> {
        tokens.values().nth(self.index).filter(|_| !tokens.is_garbled)
    }
}

/// What a row's cells add up to, under each way of rounding.
pub struct Sum {
    pub solved: u32,
    penalties: [ContestTime; Rounding::ALL.len()],
    in_whole_minutes: bool,
}

impl Sum {
    pub fn new(cells: impl Iterator<Item = BoardCell> + Clone, penalty: ContestTime) -> Self {
        let solves = cells.filter_map(|cell| Some((cell.solved?, cell.wrong)));
        let total = |rounding| Rule { penalty, rounding, ..Rule::ICPC }.total(solves.clone());
        let in_whole_minutes = solves.clone().all(|(time, _)| time.is_whole_minutes());
        Self {
            solved: solves.clone().count() as u32,
            penalties: match in_whole_minutes {
                true => [total(Rounding::Down); Rounding::ALL.len()],
                false => Rounding::ALL.map(total),
            },
            in_whole_minutes,
        }
    }

    /// The penalty that is within a second for each solve of this one, or else this one.
    fn near(&self, printed: ContestTime) -> ContestTime {
        let slack = ContestTime::SECOND * self.solved.into();
        let is_near = |it: &ContestTime| (printed - slack..=printed + slack).contains(it);
        let near = self.penalties.into_iter().filter(is_near);
        near.min_by_key(|&it| (it - printed).millis().abs()).unwrap_or(printed)
    }

    /// The penalty, if it is beyond doubt and could be rounded or cut to the likes of `1.2k`.
    fn abbreviated_as(&self, rough: Token, is_finer: bool) -> Option<ContestTime> {
        let step = [1000, 100, 10].into_iter().find(|step| rough.value % step == 0).unwrap_or(1);
        let moved = |by: i64| Token { value: rough.value + by, ..rough }.time(is_finer);
        Some(self.penalties[0])
            .filter(|it| self.in_whole_minutes && (moved(-step / 2)..moved(step)).contains(it))
    }

    pub fn gives_exactly(&self, printed: ContestTime) -> bool {
        self.penalties.contains(&printed)
    }

    /// Whether the cells give this penalty, perhaps with seconds that they hide.
    pub fn gives(&self, printed: ContestTime) -> bool {
        self.gives_exactly(printed)
            || self.in_whole_minutes
                && penalty_agrees(printed, self.penalties[0], self.solved as usize)
    }
}
