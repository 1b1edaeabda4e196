//! A way to read a table: a run of problem columns and a dialect.

use std::ops::Range;

use crate::base::Message;
use crate::contest::{ContestTime, Rule};
use crate::formats::BoardCell;
use crate::formats::board::cell::tokens::Tokens;
use crate::formats::board::cell::{CellOptions, Decoder, Dialect};
use crate::formats::board::columns::{Field, Header, Sample, Slot};

/// How well one field of the board matches what a reading computes.
#[derive(Clone, Copy, Debug)]
pub struct Match {
    pub field: Field,
    /// The rows with a solve that agree, those that agree to the second, and those with several solves.
    pub hits: u32,
    pub exact: u32,
    pub added_up: u32,
    pub misses: u32,
    /// The rows that have solves and print a total of zero.
    pub zeroed: u32,
}

#[derive(Clone, Debug)]
pub struct Candidate {
    pub slots: Vec<Slot>,
    pub dialect: Dialect,
    /// The choices that the cells raise.
    pub arising: Dialect,
    pub penalty: ContestTime,
    /// The column of solve counts and the column of penalties that confirm it.
    pub solved: Option<Match>,
    pub total: Option<Match>,
    /// Cells that have no meaning under the dialect.
    pub unread: usize,
}

impl Candidate {
    pub fn columns(&self) -> impl Iterator<Item = usize> {
        self.slots.iter().flat_map(|slot| slot.columns())
    }

    pub fn covers(&self, column: usize) -> bool {
        self.columns().any(|own| own == column)
    }

    pub fn is_confirmed(&self) -> bool {
        self.solved.is_some() || self.total.is_some()
    }

    pub fn is_confirmed_by_both(&self) -> bool {
        self.solved.is_some() && self.total.is_some()
    }

    /// Whether no cell has more than one number, so that none can have both tries and a time.
    pub fn is_bare(&self, sample: &Sample<'_>) -> bool {
        let mut cells = self.slots.iter().flat_map(|&slot| sample.slot(slot));
        cells.all(|tokens| tokens.values().count() < 2)
    }

    /// The sample's cells with their meanings, a problem at a time.
    pub fn cells<'a>(
        &'a self,
        sample: &'a Sample<'_>,
    ) -> impl Iterator<Item = (Tokens, Option<BoardCell>)> + 'a {
        let mut decoder = Decoder::new(self.dialect, self.penalty);
        self.slots
            .iter()
            .flat_map(|&slot| sample.slot(slot))
            .map(move |tokens| (tokens, decoder.decode(&tokens)))
    }
}

pub struct Search<'a> {
    pub header: &'a Header<'a>,
    pub sample: &'a Sample<'a>,
    pub given: CellOptions,
}

impl Search<'_> {
    /// Over rows that are wider than itself, a header says nothing of their columns.
    pub fn header_lines_up(&self) -> bool {
        self.header.width() >= self.sample.width
    }
}

/// How to read every row of a table.
#[derive(Clone, Debug)]
pub struct Plan {
    pub reading: Candidate,
    /// Where the totals are printed, whether or not they agree.
    pub solved: Option<Field>,
    pub total: Option<Field>,
    /// How a typical cell was read, in words.
    pub example: Option<String>,
    pub notes: Vec<Message>,
}

impl Plan {
    /// Whether the column holds a problem or a total.
    pub fn covers(&self, column: usize) -> bool {
        self.reading.covers(column)
            || [self.solved, self.total].iter().flatten().any(|field| field.column == column)
    }

    /// The usual reading of these columns, for a table whose shape fixes its meaning.
    pub fn fixed(problems: Range<usize>, has_totals: bool) -> Self {
        Self {
            solved: has_totals.then(|| Field::first_in(problems.end)),
            total: has_totals.then(|| Field::first_in(problems.end + 1)),
            reading: Candidate {
                slots: problems.map(|column| Slot::new(column, 1)).collect(),
                dialect: Dialect::default(),
                arising: Dialect::default(),
                penalty: Rule::ICPC.penalty,
                solved: None,
                total: None,
                unread: 0,
            },
            example: None,
            notes: Vec::new(),
        }
    }
}
