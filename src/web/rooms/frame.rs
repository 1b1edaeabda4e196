//! A view as the room's page is sent it: whole, or as what changed since the one before.
//!
//! A row is `[team, position, is tied with the row above, solved, penalty, cells]`, and a cell is 0 or
//! `[minute, attempts, pending, is first]`. Rows that are not sent keep their order among themselves,
//! so a change costs what changed, however large the board.

use serde::Serialize;
use serde_json::{Value, json};

use crate::contest::ContestTime;
use crate::contest::standings::{Cell, Standings};
use crate::practice::{ClockState, View};

#[derive(Serialize)]
struct Message<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    field: Option<FieldJson<'a>>,
    rows: Vec<RowJson>,
    #[serde(flatten)]
    news: Value,
}

#[derive(Serialize, PartialEq)]
struct FieldJson<'a> {
    title: Option<&'a str>,
    duration_ms: i64,
    freeze_ms: Option<i64>,
    /// Label, title and code.
    problems: Vec<(&'a str, Option<&'a str>, Option<&'a str>)>,
    /// Name, affiliation, and mark.
    teams: Vec<(&'a str, Option<&'a str>, Option<&'a str>)>,
    first_own_team: usize,
    /// Which of the practice's teams those are.
    own_teams: &'a [usize],
}

type RowJson = (usize, usize, u8, u32, String, Vec<CellJson>);

#[derive(Serialize)]
#[serde(untagged)]
enum CellJson {
    Untried(u8),
    Tried(Option<i64>, u32, u32, u8),
}

#[derive(Serialize)]
pub struct ClockJson {
    at: ContestTime,
    at_ms: i64,
    running: bool,
    speed: f64,
}

impl From<ClockState> for ClockJson {
    fn from(ClockState { at, running, speed }: ClockState) -> Self {
        Self { at: at.floor_to_second(), at_ms: at.millis(), running, speed }
    }
}

pub fn whole(view: &View) -> String {
    let rows = (0..view.standings.rows.len()).map(|position| row(view, position));
    written(&Message { field: Some(field(view)), rows: rows.collect(), news: news(view) })
}

/// Nothing, if the public can see no difference.
pub fn change(old: &View, new: &View) -> Option<String> {
    if field(old) != field(new) {
        return Some(whole(new));
    }
    let (before, after) = (&old.standings, &new.standings);
    let mut was_tied = vec![false; before.rows.len()];
    for (position, row) in before.rows.iter().enumerate() {
        was_tied[row.team] = is_tied(before, position);
    }
    let differs = |&position: &usize| {
        let team = after.rows[position].team;
        let is_first_differs =
            |it| before.is_first_solve(team, it) != after.is_first_solve(team, it);
        before.cells.of_team(team) != after.cells.of_team(team)
            || old.contest.teams[team].adjustment != new.contest.teams[team].adjustment
            || was_tied[team] != is_tied(after, position)
            || (0..after.problems.len()).any(is_first_differs)
    };
    let rows: Vec<_> = (0..after.rows.len()).filter(differs).map(|it| row(new, it)).collect();
    let message = Message { field: None, rows, news: news(new) };
    (!message.rows.is_empty() || message.news != news(old)).then(|| written(&message))
}

fn written(message: &Message) -> String {
    serde_json::to_string(message).expect("a message has no keys but strings")
}

fn field(view: &View) -> FieldJson<'_> {
    let contest = &view.contest;
    let problems = contest.problems.iter().zip(&view.codes);
    let teams = contest.teams.iter().map(|it| (&*it.name, it.affiliation.as_deref(), it.mark()));
    FieldJson {
        title: contest.title.as_deref(),
        duration_ms: contest.length.value.millis(),
        freeze_ms: contest.freeze_length.map(ContestTime::millis),
        problems: problems
            .map(|(it, code)| (&*it.label, it.title.as_deref(), code.as_deref()))
            .collect(),
        teams: teams.collect(),
        first_own_team: view.first_own_team,
        own_teams: &view.own_teams,
    }
}

fn is_tied(standings: &Standings, position: usize) -> bool {
    standings.rows[position].rank as usize <= position
}

fn row(view: &View, position: usize) -> RowJson {
    let (standings, row) = (&view.standings, &view.standings.rows[position]);
    let cell = |(problem, cell): (usize, &Cell)| match *cell == Cell::default() {
        true => CellJson::Untried(0),
        false => CellJson::Tried(
            cell.solved.map(ContestTime::minutes),
            cell.attempts(),
            cell.pending,
            standings.is_first_solve(row.team, problem).into(),
        ),
    };
    let cells = standings.cells.of_team(row.team).iter().enumerate().map(cell).collect();
    let penalty = view.contest.rule.value.penalty_text(row.penalty);
    (row.team, position, is_tied(standings, position).into(), row.solved, penalty, cells)
}

/// What is small enough to go with every message.
fn news(view: &View) -> Value {
    let ticker = view.ticker.iter().map(|entry| {
        json!([entry.team, entry.problem, entry.time.map(|time| time.to_string()), entry.kind])
    });
    json!({
        "stage": view.stage,
        "solvers": view.standings.problems.iter().map(|it| it.solvers).collect::<Vec<_>>(),
        "ticker": ticker.collect::<Vec<_>>(),
        "reveal": {"last": view.reveal.shown().last(), "next": view.reveal.next(), "left": view.reveal.left()},
        "has_untimed_tries": view.has_untimed_tries,
        "is_looking_back": view.is_looking_back,
    })
}
