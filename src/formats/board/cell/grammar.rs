//! What a cell's tokens mean. A dialect is some rows of [`FORMS`] and a [`Dialect`].

use super::dialect::Choice::{self, *};
use super::dialect::Dialect;
use super::tokens::*;
use crate::contest::ContestTime;
use crate::formats::BoardCell;

#[derive(Clone, Copy)]
enum Part {
    /// The time of the solve.
    Solved,
    /// The tries of a solve, usually with the accepted one.
    Tries,
    /// The tries of a solve, usually without the accepted one.
    Signed,
    /// The minutes that the wrong tries of a solve cost.
    Cost,
    /// The tries of an unsolved problem.
    Failed,
    /// The time of the last of those.
    LastTry,
    Waiting,
    Ignored,
}
use Part::*;

const COUNT: Kinds = NUMBER | BRACKETED;
const TIME: Kinds = COUNT | CLOCK;
const FAILURES: Kinds = COUNT | TRIES | MINUS_NUMBER;

type Form = (Option<Choice>, &'static [(Kinds, Part)]);

/// The first form that fits a cell, and whose choice (if any) is taken, gives its meaning.
#[rustfmt::skip]
const FORMS: &[Form] = &[
    // 159                                   3   (3)   -3   3 tries              0:25
    (Some(LoneTime), &[(NUMBER, Solved)]),   (None, &[(FAILURES, Failed)]),      (None, &[(CLOCK, Solved)]),
    // 63 (40)   63 + 40
    (Some(PenaltyShown), &[(TIME, Solved), (COUNT | ADDED | PLUS_NUMBER, Cost)]),
    // 174/1   160(2)
    (Some(TimeFirst), &[(COUNT, Solved), (COUNT, Tries)]),
    (Some(ScoreFirst), &[(NUMBER, Ignored), (CLOCK, Solved)]),
    // 3/79   3 (76)   3⏎113 min   1 (0:19:03)
    (None, &[(COUNT | TRIES, Tries), (TIME | NEGATIVE, Solved)]),
    // 56⏎2 tries   -19⏎1 try
    (None, &[(TIME | MINUS_NUMBER, Solved), (TRIES, Tries)]),
    // 4:22:15 (2)
    (None, &[(CLOCK, Solved), (COUNT, Tries)]),
    // 8/--   ------ (15)
    (None, &[(FAILURES, Failed), (DASH, Ignored)]),
    (None, &[(DASH, Ignored), (FAILURES, Failed)]),
    // 4:26⏎-   -⏎(+6)
    (None, &[(CLOCK, Solved), (DASH, Ignored)]),
    (None, &[(DASH, Ignored), (PLUS_NUMBER, Failed)]),
    // +⏎46:17   +2⏎(1:18)
    (None, &[(PLUS, Ignored), (TIME, Solved)]),
    (None, &[(TIME, Solved), (PLUS, Ignored)]),
    (None, &[(PLUS_NUMBER, Signed), (TIME, Solved)]),
    (None, &[(TIME, Solved), (PLUS_NUMBER, Signed)]),
    (Some(MinusReversed), &[(MINUS_NUMBER, Signed), (TIME, Solved)]),
    (Some(MinusReversed), &[(TIME, LastTry), (MINUS_NUMBER, Failed)]),
    // -1⏎4:51   01:09:56⏎(-1)
    (None, &[(MINUS_NUMBER, Failed), (TIME, LastTry)]),
    (None, &[(TIME, Solved), (MINUS_NUMBER, Signed)]),
    // 1:05 +2
    (Some(WrongTries), &[(TIME, Solved), (ADDED, Signed)]),
    // 1 + 2 tries   2:50 + 20
    (None, &[(NUMBER, Failed), (ADDED | ADDED_TRIES, Waiting)]),
    (None, &[(CLOCK, Solved), (ADDED, Cost)]),
    // Two columns, of which one is empty
    (Some(TimeFirst), &[(NUMBER, Solved), (BLANK, Ignored)]),
    (Some(TimeFirst), &[(BLANK, Ignored), (NUMBER, Failed)]),
    (None, &[(NUMBER, Failed), (BLANK, Ignored)]),
    (None, &[(BLANK, Ignored), (NUMBER, Solved)]),
    // 3 (63 + 40)   2 + 1/79
    (None, &[(NUMBER, Tries), (TIME | MINUS_NUMBER, Solved), (ADDED, Ignored)]),
    (None, &[(NUMBER, Tries), (ADDED, Ignored), (TIME, Solved)]),
    // 190⏎11 + 1 tries   0:43:58 + 0:20:00⏎2 tries
    (None, &[(TIME, Solved), (NUMBER, Tries), (ADDED_TRIES, Ignored)]),
    (None, &[(TIME, Solved), (ADDED, Ignored), (TRIES, Tries)]),
    // 50⏎00:50:52⏎1 try   1 (2)⏎00:50:52
    (None, &[(NUMBER, Ignored), (CLOCK, Solved), (TRIES | BRACKETED, Tries)]),
    (None, &[(NUMBER, Ignored), (CLOCK, Solved), (MINUS_NUMBER, Signed)]),
    (Some(ScoreFirst), &[(NUMBER, Ignored), (BRACKETED | MINUS_NUMBER, Signed), (CLOCK, Solved)]),
    // +⏎2/79   -⏎3/250
    (Some(TimeFirst), &[(PLUS, Ignored), (TIME, Solved), (COUNT, Tries)]),
    (None, &[(PLUS, Ignored), (COUNT | TRIES, Tries), (TIME, Solved)]),
    (None, &[(PLUS, Ignored), (TIME, Solved), (COUNT | TRIES, Tries)]),
    (None, &[(DASH, Ignored), (COUNT, Failed), (TIME, LastTry)]),
    // AC 263 (2 WA)   WA 3:13
    (None, &[(PLUS, Ignored), (TIME, Solved), (MINUS_NUMBER, Signed)]),
    (None, &[(DASH, Ignored), (CLOCK, LastTry)]),
    // +1⏎303 (3)
    (Some(ScoreFirst), &[(PLUS_NUMBER, Ignored), (TIME, Solved), (BRACKETED, Tries)]),
];

/// Reads cells under one dialect, and remembers which choices they raised.
pub struct Decoder {
    dialect: Dialect,
    penalty: ContestTime,
    pub arising: Dialect,
}

impl Decoder {
    pub fn new(dialect: Dialect, penalty: ContestTime) -> Self {
        Self { dialect, penalty, arising: Dialect::default() }
    }

    fn takes(&mut self, choice: Choice) -> bool {
        self.arising.add(choice);
        self.dialect.has(choice)
    }

    /// The cell's meaning, or nothing if it has none under this dialect.
    pub fn decode(&mut self, tokens: &Tokens) -> Option<BoardCell> {
        let has_choice = self.dialect.has(DottedClock) || self.dialect.has(DecimalMinutes);
        if tokens.is_garbled {
            None
        } else if !has_choice && !tokens.has_fraction() {
            self.decode_whole(tokens)
        } else if self.takes(DottedClock) {
            self.decode_whole(&tokens.with_points_as(Token::as_dotted_clock)?)
        } else if self.takes(DecimalMinutes) {
            self.decode_whole(&tokens.with_points_as(|it| Some(it.as_decimal_minutes()))?)
        } else {
            None
        }
    }

    fn decode_whole(&mut self, tokens: &Tokens) -> Option<BoardCell> {
        let list = tokens.list();
        if tokens.has_question_mark {
            return Some(questioned(tokens));
        }
        if let Some(cell) = tokens.styled_pending.then(|| styled_as_pending(list)).flatten() {
            return Some(cell);
        }
        if list.iter().all(|token| token.value == 0 && token.is(COUNT | DASH | BLANK)) {
            return Some(BoardCell { wrong: self.starred(tokens), ..BoardCell::default() });
        }
        let fits = |parts: &[(Kinds, Part)]| {
            parts.len() == list.len()
                && parts.iter().zip(list).all(|(part, token)| token.is(part.0))
        };
        let &(_, parts) = FORMS
            .iter()
            .find(|(choice, parts)| fits(parts) && choice.is_none_or(|it| self.takes(it)))?;
        let mut cell = BoardCell::default();
        for (&(_, part), &token) in parts.iter().zip(list) {
            self.apply(&mut cell, part, token)?;
        }
        cell.wrong = cell.wrong.saturating_add(self.starred(tokens));
        self.adjust(cell, tokens)
    }

    /// The wrong tries that are written as stars. Beside a count, a star is only a mark.
    fn starred(&mut self, tokens: &Tokens) -> u32 {
        let are_tries = tokens.stars > 0 && tokens.values().count() <= 1 && self.takes(Stars);
        if are_tries { tokens.stars.into() } else { 0 }
    }

    fn apply(&mut self, cell: &mut BoardCell, part: Part, token: Token) -> Option<()> {
        let count = || u32::try_from(token.value).ok();
        match part {
            Solved => cell.solved = Some(self.time(token)?),
            LastTry => (cell.last_wrong, cell.wrong) = (Some(self.time(token)?), cell.wrong.max(1)),
            Tries => cell.wrong = count()?.checked_sub((!self.takes(WrongTries)).into())?,
            Signed => {
                cell.wrong =
                    count()?.checked_sub((token.value > 0 && self.takes(SignedAllTries)).into())?
            }
            Cost => {
                let (cost, each) = (token.time(false).millis(), self.penalty.millis());
                (cost.checked_rem(each)? == 0).then_some(())?;
                cell.wrong = u32::try_from(cost / each).ok()?;
            }
            Failed => cell.wrong = count()?,
            Waiting => cell.pending = count()?,
            Ignored => {}
        }
        Some(())
    }

    fn time(&mut self, token: Token) -> Option<ContestTime> {
        let finer = match token.kind {
            DURATION => false,
            SHORT_CLOCK => self.takes(MinutesSeconds),
            LONG_CLOCK if token.time(false).is_whole_minutes() => self.takes(SheetMinutesSeconds),
            LONG_CLOCK if self.dialect.has(SheetMinutesSeconds) => return None,
            LONG_CLOCK => false,
            _ if self.dialect.has(DottedClock) => return self.time(token.as_dotted_clock()?),
            _ => !self.dialect.has(DecimalMinutes) && self.takes(Seconds),
        };
        Some(token.time(finer))
    }

    /// Applies the choices that concern a cell as a whole.
    fn adjust(&mut self, mut cell: BoardCell, tokens: &Tokens) -> Option<BoardCell> {
        if let Some(time) = cell.solved {
            let tries = cell.wrong.saturating_add((!self.dialect.has(WrongTries)).into());
            if time <= ContestTime::ZERO && self.takes(ZeroUnsolved) {
                let counted = tokens.values().count() > 1;
                cell = BoardCell { wrong: if counted { tries } else { 0 }, ..BoardCell::default() };
            } else if (tokens.styled_failed || tokens.styled_pending) && self.takes(ColourDecides) {
                cell = BoardCell { wrong: tries, last_wrong: Some(time), ..BoardCell::default() };
            } else if cell.wrong > 0 && self.takes(PenaltyAdded) {
                let plain = time - self.penalty * cell.wrong.into();
                cell.solved = Some(Some(plain).filter(|&plain| plain >= ContestTime::ZERO)?);
            }
        }
        if tokens.styled_pending && cell.solved.is_none() && cell.pending == 0 && cell.wrong > 0 {
            (cell.wrong, cell.pending) = (cell.wrong - 1, 1);
        }
        Some(cell)
    }
}

/// `?`, `?3`, `3/?` or `2+1?`: tries that wait for a verdict.
fn questioned(tokens: &Tokens) -> BoardCell {
    let count = |token: &Token| u32::try_from(token.value).unwrap_or(u32::MAX);
    let counts: Vec<_> = tokens.values().filter(|token| !token.is(CLOCK)).collect();
    let (wrong, pending) = match counts.as_slice() {
        [judged, waiting] if waiting.is(ADDED | ADDED_TRIES | PLUS_NUMBER) => {
            (count(judged), count(waiting))
        }
        counts => (0, counts.first().map_or(1, count).max(1)),
    };
    BoardCell { wrong, pending, ..BoardCell::default() }
}

/// Nothing, `-2`, `[+1]` or `[+1]⏎(+2)`. Unlike a bare count, a signed one leaves out what waits.
fn styled_as_pending(list: &[Token]) -> Option<BoardCell> {
    let (wrong, pending) = match *list {
        [] => (0, 1),
        [only] if only.is(DASH | MINUS_NUMBER) => (only.value, 1),
        [waiting] if waiting.is(PLUS_NUMBER) => (0, waiting.value),
        [waiting, judged] if waiting.is(DASH | PLUS_NUMBER) && judged.is(PLUS_NUMBER) => {
            (judged.value, waiting.value.max(1))
        }
        _ => return None,
    };
    let (wrong, pending) = (wrong.try_into().ok()?, pending.try_into().ok()?);
    Some(BoardCell { wrong, pending, ..BoardCell::default() })
}

/// A cell's meaning in words, for messages.
pub fn describe(cell: Option<BoardCell>) -> String {
    match cell {
        Some(BoardCell { solved: Some(time), wrong, .. }) => {
            format!("a solve in minute {} on try {}", time.minutes(), u64::from(wrong) + 1)
        }
        _ => "no solve".to_owned(),
    }
}
