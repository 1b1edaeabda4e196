//! What a table's header says about its columns. It guides the search, but proves nothing.

use super::labels::{self, Label};
use super::words::{self, Role};
use crate::contest::Problem;
use crate::formats::board::cell::tokens::Tokens;
use crate::formats::board::table::{Grid, Row, markup};

/// The header is among this many first rows.
const SEARCHED_ROWS: usize = 40;

/// The columns of one problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot {
    pub column: usize,
    /// A second column, where tries and time stand apart.
    pub second: Option<usize>,
    pub pending: Option<usize>,
}

impl Slot {
    pub fn new(column: usize, width: usize) -> Self {
        Self { column, second: (width > 1).then_some(column + 1), pending: None }
    }

    pub fn columns(self) -> impl Iterator<Item = usize> {
        [self.column].into_iter().chain(self.second).chain(self.pending)
    }

    pub fn tokens(self, of_column: impl Fn(usize) -> Tokens) -> Tokens {
        let first = of_column(self.column);
        self.second.map_or(first, |second| first.joined(of_column(second)))
    }
}

#[derive(Default)]
pub struct Header<'a> {
    rows: Vec<Row<'a>>,
    /// The column and the first line of each row's filled cells.
    lines: Vec<Vec<(usize, Option<String>)>>,
    roles: Vec<Option<Role>>,
    /// Problems whose labels run in sequence, as A, B, C or 1, 2, 3 do.
    pub labelled: Vec<(Slot, Problem)>,
    /// The index of the first row below the header.
    pub end: usize,
}

impl<'a> Header<'a> {
    pub fn find(grid: &'a Grid) -> Self {
        let mut header = Self::default();
        let mut runs = Vec::new();
        for (index, row) in grid.rows().enumerate().take(SEARCHED_ROWS) {
            let outline = Outline::of(row);
            if outline.is_header() {
                header.add(row, &outline.roles);
                header.end = index + 1;
                runs.push(outline.labels);
            } else if outline.numbers >= 2
                || outline.numbers > 0 && outline.filled > 2 && !header.is_absent()
            {
                break;
            }
        }

        let rows_with_labels = runs.len();
        runs.retain(|run| !header.is_sheet_lettering(run, grid));
        if runs.len() < rows_with_labels
            && header.roles.iter().all(Option::is_none)
            && runs.is_empty()
        {
            return Self { end: header.end, ..Self::default() };
        }
        let run = runs.into_iter().max_by_key(Vec::len).unwrap_or_default();
        let spacing = run.array_windows().map(|[a, b]| b.column - a.column).min();
        let slot = |label: &Label| header.slot(label.column, spacing.unwrap_or(label.width));
        header.labelled = run.into_iter().map(|label| (slot(&label), label.problem)).collect();
        header
    }

    /// A lower heading overrules the one above it.
    fn add(&mut self, row: Row<'a>, roles: &[Option<Role>]) {
        self.roles.resize(self.roles.len().max(roles.len()), None);
        for (old, new) in self.roles.iter_mut().zip(roles) {
            *old = new.or(*old);
        }
        self.rows.push(row);
        let filled = row.cells().enumerate().filter(|(_, cell)| !cell.is_empty());
        self.lines.push(filled.map(|(column, cell)| (column, first_line(cell))).collect());
    }

    /// A spreadsheet's own column letters run over the ranks and names too.
    fn is_sheet_lettering(&self, run: &[Label], grid: &Grid) -> bool {
        let is_name = |cell: &str| {
            let text = markup::plain(cell);
            text.matches(char::is_alphabetic).count() > 3
                && !text.contains(|c: char| c.is_ascii_digit())
        };
        let below = || grid.rows().skip(self.end).take(5);
        run.iter().take(3).any(|&Label { column, .. }| {
            let names = below().filter(|row| is_name(row.cell(column))).count();
            matches!(self.role(column), Some(Role::Name(_) | Role::Rank))
                || names * 5 > below().count() * 3
        })
    }

    fn slot(&self, column: usize, width: usize) -> Slot {
        let with_role = |role| (column..column + width).find(|&at| self.part(at) == Some(role));
        match (with_role(Role::Tries), with_role(Role::Penalty)) {
            (Some(tries), Some(time)) => Slot {
                column: tries.min(time),
                second: Some(tries.max(time)),
                pending: with_role(Role::Pending),
            },
            _ => Slot::new(column, width),
        }
    }

    /// Which of a problem's columns this is, by a heading such as "tries" or "A time".
    pub fn part(&self, column: usize) -> Option<Role> {
        self.role(column).or_else(|| words::without_part(&self.heading(column)?).1)
    }

    /// The row and the column of the heading over the names.
    pub fn name_heading(&self) -> Option<(Row<'a>, usize)> {
        let column = self.roles.iter().position(|role| matches!(role, Some(Role::Name(_))))?;
        let row = self.rows.iter().rfind(|row| words::role(row.cell(column)).is_some())?;
        Some((*row, column))
    }

    /// Whether another header row labels its problems differently.
    pub fn has_other_problems_in(&self, row: Row<'_>) -> bool {
        let own = self.labelled.iter().map(|(_, problem)| &problem.label);
        let other = labels::longest_run(row);
        other.len() > 1 && !other.iter().map(|label| &label.problem.label).eq(own)
    }

    pub fn height(&self) -> usize {
        self.rows.len()
    }

    pub fn is_absent(&self) -> bool {
        self.rows.is_empty()
    }

    pub fn width(&self) -> usize {
        self.roles.len()
    }

    pub fn role(&self, column: usize) -> Option<Role> {
        self.roles.get(column).copied().flatten()
    }

    pub fn column_with(&self, role: Role) -> Option<usize> {
        self.roles.iter().position(|it| *it == Some(role))
    }

    /// The first line of the lowest heading over a column.
    pub fn heading(&self, column: usize) -> Option<String> {
        self.rows.iter().rev().find_map(|row| first_line(row.spanning(column)))
    }

    /// Whether a row repeats the header.
    pub fn is_repeated_in(&self, row: Row<'_>) -> bool {
        self.lines.iter().any(|own| {
            let shared = own.iter().take_while(|(column, _)| *column < row.width());
            let same = shared.filter(|(column, line)| *line == first_line(row.cell(*column)));
            same.count() * 2 > own.len()
        })
    }

    /// The problems in these slots: as the header labels them, else lettered from A.
    ///
    /// Over rows of a greater `width` than its own, the header does not line up.
    pub fn problems(&self, slots: &[Slot], width: usize) -> Vec<Problem> {
        if self.labelled.len() == slots.len() {
            return self.labelled.iter().map(|(_, problem)| problem.clone()).collect();
        }
        let named = |slot: &Slot| {
            let headings =
                self.rows.iter().rev().filter_map(|row| first_line(row.spanning(slot.column)));
            let mut labels = headings.map(|heading| match slot.second {
                Some(_) => words::without_part(&heading).0.to_owned(),
                None => heading,
            });
            labels.find(|label| !label.is_empty())
        };
        let labels = slots.iter().map(named).collect::<Option<Vec<_>>>();
        let labels = labels
            .filter(|labels| self.width() >= width && labels.array_windows().all(|[a, b]| a != b));
        let labels =
            labels.unwrap_or_else(|| (0..slots.len()).map(Problem::default_label).collect());
        labels.into_iter().map(|label| Problem { label, title: None }).collect()
    }
}

fn first_line(cell: &str) -> Option<String> {
    markup::lines(cell, markup::is_shown).into_iter().next()
}

/// What one of the first rows holds, by which it is a header, a team's row, or neither.
struct Outline {
    roles: Vec<Option<Role>>,
    labels: Vec<Label>,
    /// Cells with a known heading, with numbers and no words, and with anything at all.
    known: usize,
    numbers: usize,
    filled: usize,
    /// It has `7-1`, `7-2` and `7-3`, which one at a time look like results.
    counts_up: bool,
}

impl Outline {
    fn of(row: Row<'_>) -> Self {
        let roles: Vec<_> =
            (0..row.width()).map(|column| words::role(row.spanning(column))).collect();
        let is_number = |cell: &str| {
            let tokens = Tokens::of(cell);
            !tokens.has_words && tokens.values().count() > 0
        };
        // `AC (57)` is a result, although `AC` is a heading.
        let is_known = |&at: &usize| {
            roles[at].is_some() && !row.continues_left(at) && !is_number(row.cell(at))
        };
        let counts_up = |at: usize| {
            let stem = |part: usize| {
                Some(
                    markup::plain(row.cell(at + part - 1))
                        .strip_suffix(&format!("-{part}"))?
                        .to_owned(),
                )
            };
            stem(1).is_some_and(|first| {
                first.ends_with(|c: char| c.is_ascii_digit())
                    && (2..=3).all(|part| stem(part).as_ref() == Some(&first))
            })
        };
        Self {
            labels: labels::longest_run(row),
            known: (0..row.width()).filter(is_known).count(),
            numbers: row.cells().filter(|cell| is_number(cell)).count(),
            filled: row.filled(),
            counts_up: (0..row.width()).any(counts_up),
            roles,
        }
    }

    fn is_header(&self) -> bool {
        let Self { known, numbers, filled, counts_up, .. } = *self;
        let labels = self.labels.len();
        if self.labels.first().is_some_and(Label::is_number) {
            // A team's row may have 1, 2, 3 in it, but then it has other numbers too.
            known > 0 && labels >= numbers || labels >= 3 && labels == filled
        } else if numbers == 0 {
            known > 0 && self.roles.len() > 1 || labels >= 2
        } else {
            known >= 3 || labels >= 3 || counts_up
        }
    }
}
