//! Whether the best reading of a table is good enough. When in doubt, it is refused.
//!
//! In any table of numbers, some columns agree with others by chance. So a reading must show that
//! the table is a scoreboard, and unless both totals prove it, that its solves are like a contest's.

use foldhash::HashSet;

use super::candidate::{Candidate, Match, Plan, Search};
use super::points;
use super::score::{has_too_many_tries, meanings};
use crate::base::text::quoted;
use crate::base::{Action, InputError};
use crate::contest::ContestTime;
use crate::formats::BoardCell;
use crate::formats::board::cell::Choice;
use crate::formats::board::cell::tokens::{CLOCK, Tokens};
use crate::formats::board::columns::Field;
use crate::formats::board::columns::words::Role;
use crate::formats::board::refusal::{Refusal, SAVE_INSTEAD, no_problems, not_a_board};
use crate::formats::board::table::markup;

/// Fewer solves than this may look like anything.
const TELLING_SOLVES: usize = 4;
/// With this many teams, totals that all disagree are not slips.
const TELLING_TEAMS: usize = 5;

/// Refuses a reading that the table contradicts, or that too little supports.
pub fn unless_understood(plan: &Plan, search: &Search<'_>) -> Result<(), Refusal> {
    let trial = Trial::new(plan, search);
    let reading = &plan.reading;
    let has_totals = plan.solved.or(plan.total).is_some();
    let has_counts = trial.solves.iter().any(|it| it.tokens.list().len() > 1);
    let is_anything = trial.is_labelled() || has_totals || has_counts;
    if is_anything && !search.given.is_empty() && !trial.solves.is_empty() && reading.unread == 0 {
        return Ok(());
    }
    trial.unless_points()?;
    if !is_anything {
        return Err(not_a_board());
    }
    trial.unless_timeless()?;
    trial.unless_chance()?;
    // Allowing for hidden seconds, almost any small numbers give a total that is taken as seconds.
    let is_proved = reading.solved.is_some()
        && reading.total.is_some_and(|it| it.exact * 2 > it.hits || !trial.is_over_at_once())
        && (trial.is_written_as_results || trial.is_headed(reading.total, Role::Penalty));
    if !is_proved {
        trial.unless_absurd()?;
    }
    if reading.total.is_none() {
        trial.unless_contradicted()?;
    }
    Ok(())
}

struct Solve {
    problem: usize,
    tokens: Tokens,
    time: ContestTime,
    wrong: u32,
}

struct Trial<'a> {
    plan: &'a Plan,
    reading: &'a Candidate,
    search: &'a Search<'a>,
    solves: Vec<Solve>,
    /// Most solves are more than numbers in columns: each is a clock, or has its tries beside it.
    is_written_as_results: bool,
}

impl<'a> Trial<'a> {
    fn new(plan: &'a Plan, search: &'a Search<'a>) -> Self {
        let reading = &plan.reading;
        let solve = |(position, (tokens, cell)): (usize, (Tokens, Option<BoardCell>))| {
            let problem = position / search.sample.rows.len();
            Some(Solve { problem, tokens, time: cell?.solved?, wrong: cell?.wrong })
        };
        let solves: Vec<_> = reading.cells(search.sample).enumerate().filter_map(solve).collect();
        let is_result = |Solve { problem, tokens, .. }: &&Solve| {
            tokens.values().any(|it| it.is(CLOCK))
                || tokens.list().len() > 1 && reading.slots[*problem].second.is_none()
        };
        let is_written_as_results = solves.iter().filter(is_result).count() * 2 > solves.len();
        Self { plan, reading, search, solves, is_written_as_results }
    }

    fn is_labelled(&self) -> bool {
        self.search.header.labelled.len() == self.reading.slots.len()
    }

    fn is_headed(&self, total: Option<Match>, role: Role) -> bool {
        total.is_some_and(|it| self.search.header.role(it.field.column) == Some(role))
    }

    /// The rows that print more than zero in a column of totals.
    fn claims(&self, field: Option<Field>) -> usize {
        let cells = field.into_iter().flat_map(|it| self.search.sample.totals(it.column));
        cells.filter_map(|it| it.values().next()).filter(|token| token.value > 0).count()
    }

    fn is_over_at_once(&self) -> bool {
        self.solves.iter().filter(|it| it.time.minutes() < 10).count() * 4 >= self.solves.len() * 3
    }

    /// Whether teams mostly print the same time for a problem, as they would the same points.
    fn times_repeat(&self) -> bool {
        let Self { reading, solves, .. } = self;
        let is_added = reading.dialect.has(Choice::PenaltyAdded);
        let printed =
            |it: &Solve| it.time + reading.penalty * i64::from(if is_added { it.wrong } else { 0 });
        let distinct: HashSet<_> =
            solves.iter().map(|it| (it.problem, printed(it).millis())).collect();
        let values = HashSet::from_iter(distinct.iter().map(|it| it.1)).len();
        solves.len() >= TELLING_SOLVES
            && (distinct.len() * 2 <= solves.len()
                || values <= 10 && values * 4 <= solves.len()
                || solves.iter().all(|it| it.time == solves[0].time))
    }

    /// Whether solves are worth different points, as with `300 0:57` and `500 1:12`.
    fn has_unequal_scores(&self) -> bool {
        const MOST_TRIES: i64 = 30;
        let score = |solve: &Solve| {
            let first = solve.tokens.values().next().filter(|it| !it.is(CLOCK))?.value;
            (first > MOST_TRIES && first != solve.time.minutes()).then_some(first)
        };
        let scores: Vec<_> = self.solves.iter().filter_map(score).collect();
        self.solves.iter().all(|it| it.tokens.values().any(|token| token.is(CLOCK)))
            && scores.len() * 2 > self.solves.len()
            && scores.iter().any(|&it| it != scores[0])
    }

    /// An error that offers the option with which this reading is taken all the same.
    fn doubt(&self, cause: &str, remedy: &str) -> InputError {
        let error = InputError::new(cause, remedy);
        let Some(example) = &self.plan.example else { return error };
        let cells = self.reading.dialect.restricted_to(self.reading.arising);
        error.offer(format_args!("if {example}"), Action::SetCells(Some(cells.to_string())))
    }

    fn unless_points(&self) -> Result<(), Refusal> {
        let reading = self.reading;
        let are_points = |(column, scores): (usize, Vec<i64>)| match reading.total {
            Some(total) if total.field.column != column => self.has_unequal_scores(),
            Some(_) if self.is_headed(reading.total, Role::Penalty) => false,
            Some(_) if points::are_best_when_highest(&scores) => true,
            _ => reading.solved.is_none() || self.times_repeat() || self.has_unequal_scores(),
        };
        if !points::scores(reading, self.search.sample).is_some_and(are_points) {
            return Ok(());
        }
        let cause = "this looks like a points contest: its cells hold scores that add up, not tries and solve times";
        let remedy = "give the board of a pass-or-fail contest";
        if self.is_written_as_results {
            return Err(self.doubt(cause, remedy).into());
        }
        let cells = Action::SetCells(Some("lone-time".into()));
        Err(InputError::new(cause, remedy)
            .offer("if the numbers are minutes after all", cells)
            .into())
    }

    /// A count of solves agrees just as well with cells that hold tries or points.
    fn unless_timeless(&self) -> Result<(), Refusal> {
        let Self { plan, reading, search: Search { header, sample, .. }, solves, .. } = self;
        let is_yet_to_start = plan.solved.or(plan.total).is_some()
            && self.claims(plan.solved) + self.claims(plan.total) == 0;
        if solves.is_empty() && !is_yet_to_start || reading.unread > solves.len() {
            let rows = sample.rows.iter();
            let cells =
                rows.flat_map(|row| reading.columns().map(|it| markup::plain(row.cell(it))));
            let text = cells.filter(|text| !text.is_empty()).max_by_key(String::len);
            let text = quoted(&text.ok_or_else(|| no_problems(header, sample))?);
            return Err(InputError::new(
                format_args!("found no solve times in the board's cells, such as {text}"),
                format_args!("{SAVE_INSTEAD}; a solve reads like 2/57, or +1 0:57"),
            )
            .into());
        }
        let are_bare = !solves.is_empty()
            && reading.dialect.has(Choice::LoneTime)
            && solves.iter().all(|it| it.tokens.list().len() == 1 && it.wrong == 0);
        if are_bare && reading.total.is_none() && (self.is_labelled() || self.has_headed_count()) {
            let cause = "the cells hold bare numbers, which may be minutes, tries or points, and no penalty total decides";
            return Err(self.doubt(cause, "say what they are").into());
        }
        Ok(())
    }

    fn has_headed_count(&self) -> bool {
        self.reading.slots.len() > 1 && self.is_headed(self.reading.solved, Role::Solved)
    }

    /// Columns that no labels mark as problems need other proof that they are.
    fn unless_chance(&self) -> Result<(), Refusal> {
        let Self { reading, search: Search { header, sample, .. }, .. } = self;
        if self.is_labelled() || self.solves.is_empty() && reading.slots.len() > 1 {
            return Ok(());
        }
        // A total that adds nothing up is only a copy of a cell, unless its heading says otherwise.
        let is_total = |total: Option<Match>, role| {
            total.is_some_and(|it| it.added_up > 0) || self.is_headed(total, role)
        };
        let has_count = is_total(reading.solved, Role::Solved);
        let has_penalty = is_total(reading.total, Role::Penalty);
        let charges_tries = reading.penalty >= ContestTime::from_minutes(5)
            && !reading.dialect.has(Choice::PenaltyAdded)
            && self.solves.iter().any(|it| it.wrong > 0);
        let has_total = has_count || has_penalty;
        let is_shown = if self.is_written_as_results {
            reading.is_confirmed_by_both()
                || reading.slots.len() > 1 && (has_total || self.has_failures() || self.has_tries())
        } else {
            reading.total.is_some_and(|it| it.added_up > 0) && (has_count || charges_tries)
                || reading.slots.len() > 1 && has_total && self.has_tries()
        };
        if is_shown {
            return Ok(());
        }
        if reading.slots.len() == 1 || !self.is_written_as_results {
            return Err(no_problems(header, sample));
        }
        let error = self.doubt(
            "no scoreboard here for certain, since no labels or totals show that the columns are problems",
            "head the problems A, B, C and so on, or add columns for the solved count and the penalty",
        );
        Err(error.into())
    }

    /// Whether solves come with numbers that look like tries: often one, but not always.
    fn has_tries(&self) -> bool {
        let solves = self.solves.len();
        let first_tries = self.solves.iter().filter(|it| it.wrong == 0).count();
        solves >= TELLING_SOLVES && (solves.div_ceil(4)..solves).contains(&first_tries)
    }

    /// Whether some team has tried in vain what another has solved.
    fn has_failures(&self) -> bool {
        let sample = self.search.sample;
        self.reading.cells(sample).enumerate().any(|(position, (tokens, cell))| {
            let problem = position / sample.rows.len();
            cell.is_some_and(|it| it.solved.is_none() && it.wrong > 0 && !tokens.has_words)
                && self.solves.iter().any(|it| it.problem == problem)
        })
    }

    /// The solves of a real contest begin early, go on for a while, and seldom coincide.
    fn unless_absurd(&self) -> Result<(), Refusal> {
        let (solves, sample) = (&self.solves, self.search.sample);
        if solves.len() < TELLING_SOLVES {
            return Ok(());
        }
        let cells = meanings(self.reading, sample);
        let counted_once = solves.iter().filter(|it| it.wrong == 0 && it.tokens.list().len() > 1);
        let is_race = sample.rows.len() >= TELLING_TEAMS
            && solves.len() * 10 >= cells.len() * 9
            && counted_once.count() * 4 < solves.len()
            && !self.is_headed(self.reading.solved, Role::Solved);
        let retried = cells.iter().filter(|(_, cell)| cell.wrong > 0).count();
        let oddity = if self.is_over_at_once() {
            "nearly all would be solves in the first ten minutes, so they may count tries"
        } else if solves.iter().all(|it| it.time.minutes() >= 5 * 60) {
            "nothing would be solved for five hours, so they may be times of day"
        } else if self.times_repeat() {
            "teams would keep solving in the same minute, so they may be points"
        } else if retried >= TELLING_SOLVES && has_too_many_tries(&cells) {
            "many problems would take dozens of tries, so they may be points"
        } else if is_race {
            "nearly every team would solve every problem"
        } else {
            return Ok(());
        };
        let cause = format!("the cells do not look like tries and solve times: {oddity}");
        Err(self.doubt(&cause, &format!("{SAVE_INSTEAD}; times count from the start")).into())
    }

    /// With no penalty to confirm it, nothing else in the table may speak against a reading.
    fn unless_contradicted(&self) -> Result<(), Refusal> {
        let Self { plan, reading, search: Search { header, sample, .. }, .. } = self;
        let shapes = self.solves.iter().map(|it| it.tokens.shape());
        let shapes: HashSet<_> = shapes.filter(|shape| shape[1] != 0).collect();
        let is_stray = |column: &usize| {
            !reading.covers(*column)
                && header.role(*column).is_none()
                && sample.totals(*column).any(|it| !it.has_words && shapes.contains(&it.shape()))
        };
        if let Some(column) = sample.columns().find(is_stray).filter(|_| !reading.is_confirmed()) {
            return Err(InputError::new(
                format_args!(
                    "column {} holds what look like solves, but it stands apart from the problems",
                    column + 1
                ),
                "put the problems side by side under A, B, C and so on, or add columns for the solved count and the penalty",
            )
            .into());
        }
        let counts = plan.solved.filter(|_| reading.solved.is_none());
        if self.claims(plan.total).max(self.claims(counts)) >= TELLING_TEAMS {
            let cause = "no reading of the cells gives the board's totals";
            return Err(self.doubt(cause, "times must count from the contest's start").into());
        }
        Ok(())
    }
}
