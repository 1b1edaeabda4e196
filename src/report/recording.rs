//! What the replay's script is given: every change of the board, already scored.
//!
//! It is JSON in columns, deflated, so its size follows the runs and not the contest's length.
//! `ui/report/recording.js` reads it. Teams are in the order that ties are listed in.

use std::io::{BufWriter, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::ZlibEncoder;
use serde::Serialize;

use super::wording;
use crate::base::Verdict;
use crate::contest::history::{History, open_tries};
use crate::contest::standings::Standings;
use crate::contest::{Contest, ContestTime, When};

#[derive(Serialize)]
struct Recording<'a> {
    end: i64,
    problems: Vec<Problem<'a>>,
    /// Name, affiliation and mark.
    teams: Vec<(&'a str, Option<&'a str>, Option<&'a str>)>,
    pinned: Vec<u32>,
    levels: Levels,
    solves: Solves,
    /// When the official result takes effect, and the teams that it moves, each with its level.
    settled_at: i64,
    adjusted: Vec<(u32, u32)>,
    tries: Tries,
}

#[derive(Serialize)]
struct Problem<'a> {
    label: &'a str,
    title: Option<&'a str>,
}

#[derive(Serialize)]
struct Levels {
    solved: Vec<u32>,
    penalty: Vec<String>,
}

/// When and where each of a list of changes shows.
#[derive(Default, Serialize)]
struct Changes {
    /// Milliseconds since the change before.
    wait: Vec<i64>,
    team: Vec<u32>,
    problem: Vec<usize>,
    attempts: Vec<u32>,
    #[serde(skip)]
    last: ContestTime,
}

impl Changes {
    fn push(&mut self, time: ContestTime, team: u32, problem: usize, attempts: u32) {
        self.wait.push((time - std::mem::replace(&mut self.last, time)).millis());
        self.team.push(team);
        self.problem.push(problem);
        self.attempts.push(attempts);
    }
}

#[derive(Default, Serialize)]
struct Solves {
    #[serde(flatten)]
    changes: Changes,
    first: Vec<u8>,
    level: Vec<u32>,
    rank: Vec<u32>,
}

#[derive(Default, Serialize)]
struct Tries {
    #[serde(flatten)]
    changes: Changes,
    pending: Vec<u32>,
    /// 0 for a try of unknown time, 1 for a wrong one, and 2 for one without a verdict.
    kind: Vec<u8>,
}

/// The recording in base64, which is safe anywhere in a page.
pub fn encode(
    contest: &Contest,
    standings: &Standings,
    history: &History,
    pinned: &[usize],
) -> String {
    let places = contest.tie_order();
    let mut teams = vec![("", None, None); places.len()];
    for (team, &place) in contest.teams.iter().zip(&places) {
        teams[place as usize] = (&*team.name, team.affiliation.as_deref(), team.mark());
    }
    let recording = Recording {
        end: contest.end().millis(),
        problems: (contest.problems.iter())
            .map(|it| Problem { label: &it.label, title: it.title.as_deref() })
            .collect(),
        teams,
        pinned: pinned.iter().map(|&team| places[team]).collect(),
        levels: Levels {
            solved: history.levels.iter().map(|it| it.solved.0).collect(),
            penalty: history
                .levels
                .iter()
                .map(|it| wording::penalty(contest, it.penalty))
                .collect(),
        },
        solves: solves(standings, history, &places),
        settled_at: contest.settled_at().millis(),
        adjusted: (history.steps[history.solves.len()..].iter())
            .map(|step| (places[step.team], step.level))
            .collect(),
        tries: tries(contest, standings, &places),
    };
    BASE64_STANDARD.encode(deflated(&recording).expect("memory takes all that is written"))
}

fn solves(standings: &Standings, history: &History, places: &[u32]) -> Solves {
    let mut solves = Solves { rank: history.ranks_reached(), ..Solves::default() };
    for (solve, step) in history.solves.iter().zip(&history.steps) {
        solves.changes.push(solve.time, places[solve.team], solve.problem, solve.attempts);
        solves.first.push(standings.is_first_solve(solve.team, solve.problem).into());
        solves.level.push(step.level);
    }
    solves
}

fn tries(contest: &Contest, standings: &Standings, places: &[u32]) -> Tries {
    let mut tries = Tries::default();
    for open in open_tries(contest, &standings.cells) {
        let run = open.run;
        tries.changes.push(open.shown, places[run.team as usize], run.problem.into(), open.wrong);
        tries.pending.push(open.pending);
        tries.kind.push(match (run.when, run.verdict) {
            (When::Before(_) | When::Unknown, _) => 0,
            (When::At(_), Verdict::Pending) => 2,
            (When::At(_), _) => 1,
        });
    }
    tries
}

fn deflated(recording: &Recording<'_>) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder =
        BufWriter::with_capacity(1 << 16, ZlibEncoder::new(&mut bytes, Compression::new(3)));
    serde_json::to_writer(&mut encoder, recording)?;
    encoder.flush()?;
    encoder.into_inner()?.finish()?;
    Ok(bytes)
}
