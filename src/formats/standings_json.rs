//! The board as JSON, for `standings` and for the site's API alike.

use serde::Serialize;

use crate::contest::standings::Standings;
use crate::contest::{Contest, ContestTime};

#[derive(Serialize)]
pub struct Board<'a> {
    title: Option<&'a str>,
    problems: Vec<BoardProblem<'a>>,
    rows: Vec<BoardRow<'a>>,
}

#[derive(Serialize)]
struct BoardProblem<'a> {
    label: &'a str,
    title: Option<&'a str>,
    solved: u32,
    attempts: u64,
    pending: u64,
    first_minute: Option<i64>,
}

#[derive(Serialize)]
struct BoardRow<'a> {
    rank: u32,
    official_rank: Option<u32>,
    disqualified: bool,
    team: &'a str,
    team_id: &'a str,
    affiliation: Option<&'a str>,
    badges: &'a [String],
    solved: u32,
    penalty: i64,
    penalty_seconds: i64,
    cells: Vec<BoardCell>,
}

#[derive(Serialize)]
struct BoardCell {
    minute: Option<i64>,
    attempts: u32,
    pending: u32,
    first: bool,
}

impl<'a> Board<'a> {
    pub fn new(contest: &'a Contest, standings: &Standings) -> Self {
        let problems = contest.problems.iter().zip(&standings.problems);
        let problems = problems.map(|(problem, summary)| BoardProblem {
            label: &problem.label,
            title: problem.title.as_deref(),
            solved: summary.solvers,
            attempts: summary.attempts,
            pending: summary.pending,
            first_minute: summary.first_solve.map(ContestTime::minutes),
        });
        let rows = standings.rows.iter().map(|row| {
            let team = &contest.teams[row.team];
            let cells = standings.cells.of_team(row.team).iter().enumerate();
            let cells = cells.map(|(problem, cell)| BoardCell {
                minute: cell.solved.map(ContestTime::minutes),
                attempts: cell.attempts(),
                pending: cell.pending,
                first: standings.is_first_solve(row.team, problem),
            });
            BoardRow {
                rank: row.rank,
                official_rank: row.official_rank,
                disqualified: team.disqualified,
                team: &team.name,
                team_id: &team.id,
                affiliation: team.affiliation.as_deref(),
                badges: &team.badges,
                solved: row.solved,
                penalty: row.penalty.minutes(),
                penalty_seconds: row.penalty.seconds(),
                cells: cells.collect(),
            }
        });
        Self { title: contest.title.as_deref(), problems: problems.collect(), rows: rows.collect() }
    }
}
