//! `scoreboard.json`: a cell per team and problem, with ids in place of names.

use foldhash::{HashMap, HashSet};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::assemble::Frame;
use super::malformed;
use super::objects::{Collection, Objects, State, Team};
use super::scalars::{Minutes, Text, Whole};
use crate::base::text::quoted;
use crate::base::{InputError, json};
use crate::contest::{Contest, ContestTime, Origin, Printed, Problem, Rounding, limits};
use crate::formats::reading::scored_by_points;
use crate::formats::{BoardCell, Evidence, Reading};

pub const NO_NAMES: &str =
    "the scoreboard has ids but no team names; for names, give teams.json with it";

#[derive(Deserialize)]
#[serde(expecting = "a scoreboard")]
pub struct Scoreboard {
    state: Option<State>,
    #[serde(deserialize_with = "json::list")]
    rows: Vec<Row>,
}

#[derive(Deserialize)]
#[serde(expecting = "a row")]
struct Row {
    #[serde(default)]
    rank: Whole<u32>,
    #[serde(alias = "team")]
    team_id: Text,
    #[serde(default)]
    score: Score,
    problems: Option<Vec<Cell>>,
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "a score")]
struct Score {
    num_solved: Whole<u32>,
    total_time: Minutes,
    /// Points.
    score: Option<IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "a team's result on a problem")]
struct Cell {
    problem_id: Text,
    label: Text,
    /// With the accepted try.
    num_judged: Whole<u32>,
    num_pending: Whole<u32>,
    solved: Option<bool>,
    time: Minutes,
}

impl Cell {
    /// What to call the problem. The oldest form has no id, and the standard one no label.
    fn problem_label(&self) -> &Text {
        self.label.filled().map_or(&self.problem_id, |_| &self.label)
    }

    fn pending(&self) -> u32 {
        self.num_pending.0.unwrap_or(0)
    }

    fn is_solved(&self) -> bool {
        (self.solved).unwrap_or(self.time.0 > Some(ContestTime::ZERO))
    }

    fn counts(&self, time: Option<ContestTime>) -> Result<BoardCell, InputError> {
        let solved = self.is_solved();
        if solved && time.is_none() {
            return Err(no_solve_times());
        }
        Ok(BoardCell {
            solved: time.filter(|_| solved),
            wrong: self.num_judged.0.unwrap_or(0).saturating_sub(solved.into()),
            pending: self.pending(),
            last_wrong: None,
        })
    }
}

fn no_solve_times() -> InputError {
    InputError::new(
        "this scoreboard does not say when its problems were solved",
        "give the contest's event feed, or a saved scoreboard page",
    )
}

impl Scoreboard {
    pub fn parse(text: &str) -> Result<Self, InputError> {
        json::check_size(text)?;
        let board = match text.trim_start().starts_with('[') {
            true => serde_json::from_str(text).map(|rows| Self { state: None, rows }),
            false => serde_json::from_str(text),
        };
        let board: Self = board.map_err(malformed)?;
        let has_points = |row: &Row| row.score.score.is_some() && row.score.total_time.0.is_none();
        if board.rows.iter().any(has_points) {
            return Err(scored_by_points());
        }
        Ok(board)
    }

    fn cells(&self) -> impl Iterator<Item = &Cell> {
        self.rows.iter().flat_map(|row| &row.problems).flatten()
    }

    fn last_solve(&self) -> Option<ContestTime> {
        let solved = self.cells().filter(|cell| cell.is_solved());
        solved.filter_map(|cell| cell.time.0).max()
    }

    pub fn has_pending(&self) -> bool {
        (self.cells()).any(|cell| cell.pending() > 0 && !cell.is_solved())
    }

    /// DOMjudge, when it scores by the second, puts seconds where minutes belong.
    fn counts_seconds(&self, contest: &Contest) -> bool {
        let length = contest.length.value;
        contest.length.origin == Origin::Stated
            && (self.last_solve()).is_some_and(|last| last > length * 2 && last < length * 60)
    }

    /// Gives each of the contest's teams the totals of its row.
    pub fn print_totals(&self, contest: &mut Contest) {
        let in_seconds = self.counts_seconds(contest);
        if in_seconds {
            contest.rule.value.rounding = Rounding::Seconds;
        }
        let rows: HashMap<_, _> = self.rows.iter().map(|it| (&*it.team_id.0, it)).collect();
        for team in &mut contest.teams {
            team.printed = rows.get(&*team.id).map(|row| Printed {
                solved: row.score.num_solved.0,
                penalty: time(row.score.total_time, in_seconds),
                rank: row.rank.0,
                ..Printed::default()
            });
        }
    }

    /// The contest that the cells tell, with what `objects` know of its teams and problems.
    pub fn reading(mut self, format: &str, mut objects: Objects) -> Result<Reading, InputError> {
        let claims_solves = self.rows.iter().any(|row| row.score.num_solved.0 > Some(0));
        if claims_solves && self.last_solve() <= Some(ContestTime::ZERO) {
            return Err(no_solve_times());
        }
        if objects.teams.is_empty() {
            objects.notes.push(NO_NAMES.to_owned());
        }
        if let Some(state) = self.state.take() {
            objects.state = state;
        }
        self.list_teams(&mut objects.teams)?;

        let Frame { mut contest, team_of, problem_of } = Frame::new(&objects)?;
        let unlisted = self.cells().filter(|it| !problem_of.contains_key(&it.problem_id));
        let by_label = add_problems(&mut contest.problems, unlisted.map(Cell::problem_label))?;
        let in_seconds = self.counts_seconds(&contest);
        for row in &self.rows {
            let Some(&team) = team_of.get(&row.team_id) else {
                continue;
            };
            for cell in row.problems.iter().flatten() {
                let listed = problem_of.get(&cell.problem_id).copied();
                let problem = listed.unwrap_or_else(|| by_label[&*cell.problem_label().0]);
                cell.counts(time(cell.time, in_seconds))
                    .and_then(|counts| counts.add_runs(&mut contest.runs, team, problem))
                    .map_err(|error| error.at(format_args!("team {}", quoted(&row.team_id.0))))?;
            }
        }
        self.print_totals(&mut contest);
        Ok(Reading::new(format, Evidence::Board, contest).with_notes(objects.notes))
    }

    /// Makes the teams those of the rows, in their order.
    fn list_teams(&self, teams: &mut Collection<Team>) -> Result<(), InputError> {
        let known = std::mem::take(teams);
        for Row { team_id: id, .. } in &self.rows {
            if teams.get(id).is_some() {
                let id = quoted(&id.0);
                return Err(malformed(format_args!("team {id} has two rows")));
            }
            let team = known
                .get(id)
                .cloned()
                .unwrap_or_else(|| Team { id: id.clone(), ..Team::default() });
            teams.put(team).map_err(malformed)?;
        }
        Ok(())
    }
}

/// Adds the problems that only the cells name, and returns every label's index.
fn add_problems<'a>(
    problems: &mut Vec<Problem>,
    labels: impl Iterator<Item = &'a Text>,
) -> Result<HashMap<String, u16>, InputError> {
    let listed = problems.len();
    let mut seen: HashSet<_> = problems.iter().map(|it| it.label.clone()).collect();
    for label in labels {
        if label.filled().is_none() {
            return Err(malformed("a cell names no problem"));
        }
        if !seen.contains(&*label.0) {
            seen.insert(label.0.to_string());
            problems.push(Problem { label: label.0.to_string(), title: None });
        }
    }
    limits::at_most(limits::PROBLEMS, problems.len(), "problems")?;
    // Rows may leave out untried problems, so short labels tell the order best.
    if problems[listed..].iter().all(|it| it.label.len() <= 2) {
        problems[listed..].sort_by_key(|it| (it.label.parse::<u8>().ok(), it.label.clone()));
    }
    Ok(problems.iter().map(|it| it.label.clone()).zip(0..).collect())
}

fn time(written: Minutes, in_seconds: bool) -> Option<ContestTime> {
    written.0.map(|time| match in_seconds {
        true => ContestTime::from_seconds(time.minutes()),
        false => time,
    })
}
