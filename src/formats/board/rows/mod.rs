//! Reads every row of a table by its plan: teams become runs, and other rows are passed over.

mod copies;
mod disqualified;
mod sections;

use foldhash::HashMap;

use super::cell::Decoder;
use super::cell::tokens::Tokens;
use super::columns::{Field, Header, Names, Slot, Sum, words};
use super::search::Plan;
use super::table::{Row, markup};
use crate::base::InputError;
use crate::base::text::{counted, quoted};
use crate::contest::{Contest, ContestTime, Printed, Team, limits};
use crate::formats::BoardCell;
use copies::Copies;
use sections::Sections;

pub struct RowReader<'a> {
    pub header: &'a Header<'a>,
    pub plan: &'a Plan,
    pub names: &'a Names,
    /// Every row is a team and is taken as it stands, as in the original task and in a replay.
    pub is_literal: bool,
    /// People leave out ranks and totals; programs do not.
    pub is_typed: bool,
}

/// The results in one row.
struct Results {
    cells: Vec<BoardCell>,
    printed: Printed,
    /// The first problem whose cell has no meaning, or has words that were passed over.
    unread: Option<usize>,
    /// Each total that the board has is there, and is what the cells give.
    is_proved: bool,
}

impl Results {
    /// Whether both totals are printed as zero, whatever the cells hold.
    fn is_zeroed(&self) -> bool {
        (self.printed.solved, self.printed.penalty) == (Some(0), Some(ContestTime::ZERO))
    }
}

/// Cells' texts, with their meaning and whether that leaves something unread.
/// A large board has the same few thousand over and over.
type Meanings<'g> = HashMap<&'g str, (BoardCell, bool)>;
const MOST_MEANINGS: usize = 1 << 13;

enum Kind {
    Team,
    Other,
    /// It has solves, but too little else of a team.
    Doubtful,
}

impl RowReader<'_> {
    pub fn read<'g>(
        &self,
        rows: impl Iterator<Item = Row<'g>>,
        width: usize,
        contest: &mut Contest,
    ) -> Result<Vec<String>, InputError> {
        let mut notes = Vec::new();
        let mut sections = Sections::default();
        let mut copies = Copies::default();
        let mut meanings = Meanings::default();
        let problems = Vec::from_iter(self.plan.reading.columns());
        let telling = Vec::from_iter(problems.iter().copied().chain(self.names.columns()));
        for row in rows {
            let place = |error: InputError| error.at(format_args!("row {}", row.number));
            let results = self.results(row, width, &mut meanings);
            let mut team = self.names.team(row);
            let rank = self.names.rank(row);
            team.disqualified |= self.is_marked_disqualified(row, &team, &results, &problems);
            match self.kind(row, &team, rank, &results) {
                Kind::Team => {}
                Kind::Other => {
                    sections.pass(row);
                    continue;
                }
                Kind::Doubtful => {
                    notes.push(format!(
                        "left out row {} ({}), which looks like a summary or lacks a name",
                        row.number,
                        quoted(&team.name)
                    ));
                    continue;
                }
            }
            let counts = !team.disqualified && !results.is_zeroed();
            if let Some(problem) =
                results.unread.filter(|_| counts && !results.is_proved && !self.is_absent(row))
            {
                return Err(place(self.unread_cell(
                    row,
                    &team,
                    &contest.problems[problem].label,
                    problem,
                )));
            }
            if results
                .cells
                .iter()
                .any(|cell| cell.solved.is_some_and(|time| time < ContestTime::ZERO))
            {
                notes.push(format!(
                    "left out {}, which solved problems before the start",
                    quoted(&team.name)
                ));
                continue;
            }

            let index = contest.teams.len();
            if !self.is_literal {
                if copies.is_copy(
                    telling.iter().map(|&column| row.cell(column)),
                    index,
                    has_solve(&results.cells),
                ) {
                    continue;
                }
                self.names.tidy(&mut team, row);
                sections.enter(&mut team, rank, index);
            }
            for (problem, cell) in (0..).zip(&results.cells) {
                cell.add_runs(&mut contest.runs, index as u32, problem).map_err(place)?;
            }
            team.printed = Some(Printed { rank, ..results.printed });
            contest.teams.push(team);
            limits::at_most(limits::TEAMS, contest.teams.len(), "teams")?;
        }
        if !self.is_literal {
            sections.mark_guests(&mut contest.teams);
            copies.drop_idle_ones(contest);
        }
        if notes.len() > 3 {
            let more = notes.split_off(3).len();
            notes.push(format!("left out {} for such reasons", counted(more, "more row")));
        }
        Ok(notes)
    }

    /// A row with a cell too many or too few is read from its end, if that proves it.
    fn results<'g>(&self, row: Row<'g>, width: usize, meanings: &mut Meanings<'g>) -> Results {
        let results = self.shifted_results(row, 0, meanings);
        let shift = row.width() as isize - width as isize;
        if results.is_proved || shift == 0 || self.is_literal {
            return results;
        }
        Some(self.shifted_results(row, shift, meanings))
            .filter(|it| it.is_proved && has_solve(&it.cells))
            .unwrap_or(results)
    }

    fn shifted_results<'g>(
        &self,
        row: Row<'g>,
        shift: isize,
        meanings: &mut Meanings<'g>,
    ) -> Results {
        let reading = &self.plan.reading;
        let cell =
            |column: usize| column.checked_add_signed(shift).map_or("", |column| row.cell(column));
        let mut decoder = Decoder::new(reading.dialect, reading.penalty);
        let mut unread = None;
        let decode = |(problem, slot): (usize, &Slot)| {
            let mut meaning = || {
                let tokens = slot.tokens(|column| Tokens::of(cell(column)));
                let decoded = decoder.decode(&tokens);
                (decoded.unwrap_or_default(), decoded.is_none() || tokens.has_words)
            };
            let (decoded, is_unread) = match slot.second.is_none() && meanings.len() < MOST_MEANINGS
            {
                true => *meanings.entry(cell(slot.column)).or_insert_with(meaning),
                false => meaning(),
            };
            if is_unread {
                unread.get_or_insert(problem);
            }
            let pending = slot
                .pending
                .and_then(|column| Field::first_in(column).count(&Tokens::of(cell(column))));
            BoardCell { pending: pending.unwrap_or(decoded.pending), ..decoded }
        };
        let cells: Vec<_> = reading.slots.iter().enumerate().map(decode).collect();

        let total = |field: Field| Tokens::of_total(cell(field.column));
        let sum = Sum::new(cells.iter().copied(), reading.penalty);
        let printed = Printed {
            solved: self.plan.solved.and_then(|field| field.count(&total(field))),
            penalty: self.plan.total.and_then(|field| field.time(&total(field), &sum)),
            ..Printed::default()
        };
        let is_proved = self.plan.solved.or(self.plan.total).is_some()
            && (self.plan.solved.is_none() || printed.solved == Some(sum.solved))
            && (self.plan.total.is_none()
                || printed.penalty.is_some_and(|penalty| sum.gives(penalty)));
        Results { cells, printed, unread, is_proved }
    }

    /// Totals that agree make a row a team's, whatever its name. Without them, it goes by its looks.
    fn kind(&self, row: Row<'_>, team: &Team, rank: Option<u32>, results: &Results) -> Kind {
        let Results { cells, printed, .. } = results;
        if self.is_literal {
            return Kind::Team;
        }
        let is_caption = rank.is_none() && row.continues_left(self.names.column);
        let is_anonymous = rank.is_none() && team.name.is_empty() && self.names.is_blank(row);
        if is_caption || is_anonymous && !has_solve(cells) {
            return Kind::Other;
        }
        if results.is_proved || team.disqualified && !team.name.is_empty() {
            return Kind::Team;
        }
        let is_ratio = team.name.contains('/') && !team.name.contains(char::is_alphabetic);
        if is_ratio && self.plan.solved.is_some() || self.header.is_repeated_in(row) {
            return Kind::Other;
        }

        // Nothing if the board prints no totals at all.
        let has_totals = self.plan.solved.or(self.plan.total).map(|_| {
            (self.plan.solved.is_none() || printed.solved.is_some())
                && (self.plan.total.is_none() || printed.penalty.is_some())
        });
        let sums_up = printed.solved.is_some_and(|solved| solved as usize > cells.len());
        let is_summary = words::is_summary(&team.name);
        let is_full = self.plan.reading.slots.iter().all(|slot| !row.cell(slot.column).is_empty());
        let doubtful =
            if has_solve(cells) && results.unread.is_none() { Kind::Doubtful } else { Kind::Other };
        match (rank.is_some(), has_totals) {
            (true, Some(false)) if is_summary => Kind::Other,
            (true, Some(_)) if sums_up && is_summary => Kind::Other,
            (true, Some(false)) if sums_up => doubtful,
            (true, Some(false) | None) if team.name.is_empty() => doubtful,
            (true, _) => Kind::Team,
            (false, Some(_)) if is_summary || sums_up => Kind::Other,
            (false, Some(true)) if !is_anonymous => Kind::Team,
            (false, None) if self.names.has_ranks() && is_summary => Kind::Other,
            // A summary has something to say about every problem.
            (false, None) if !self.names.has_ranks() && !is_anonymous => {
                match (is_summary && is_full, row.width()) {
                    (true, _) => doubtful,
                    (_, 1) if !self.header.is_absent() => Kind::Other,
                    _ => Kind::Team,
                }
            }
            (false, _) if self.is_typed && !is_anonymous && !is_full && has_solve(cells) => {
                Kind::Team
            }
            (false, _) => doubtful,
        }
    }

    /// Whether a row says something like "DNS" instead of any result or total.
    fn is_absent(&self, row: Row<'_>) -> bool {
        let totals =
            [self.plan.solved, self.plan.total].into_iter().flatten().map(|field| field.column);
        let has_digit = |column| row.cell(column).contains(|c: char| c.is_ascii_digit());
        totals.clone().count() > 0 && !totals.chain(self.plan.reading.columns()).any(has_digit)
    }

    fn unread_cell(&self, row: Row<'_>, team: &Team, label: &str, problem: usize) -> InputError {
        let texts: Vec<_> = self.plan.reading.slots[problem]
            .columns()
            .map(|it| markup::plain(row.cell(it)))
            .collect();
        let like =
            self.plan.example.as_ref().map_or(String::new(), |example| format!(" ({example})"));
        InputError::new(
            format_args!(
                "cannot read {} for problem {} of {}",
                quoted(texts.join(" ").trim()),
                quoted(label),
                quoted(&team.name)
            ),
            format_args!(
                "write it like the other cells{like}; if a spreadsheet made it a date, format the column as text and type it again"
            ),
        )
    }
}

fn has_solve(cells: &[BoardCell]) -> bool {
    cells.iter().any(|cell| cell.solved.is_some())
}
