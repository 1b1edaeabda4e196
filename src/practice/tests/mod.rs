mod commands;
mod own_clocks;
mod runs;
mod secrecy;
mod twins;

use proptest::collection::vec;
use proptest::prelude::*;
use serde_json::json;

use super::picker::{self, Level};
use super::*;
use crate::base::Verdict;
use crate::contest::standings::Standings;
use crate::contest::{Contest, Learned, Origin, Problem, Run, Team, When};
use crate::formats::standings_json::Board;
use crate::formats::{BoardCell, Evidence, Reading};
use crate::logs::{Key, Record, Submission};
use crate::ranking::SubmissionId;
use crate::site::Site;
use crate::testing::{seeded, site_of};

const EPOCH: i64 = 1_800_000_000;

fn wall(seconds: i64) -> Timestamp {
    Timestamp::from_second(EPOCH + seconds).unwrap()
}

fn minutes(count: i64) -> ContestTime {
    ContestTime::from_minutes(count)
}

fn parsed<T: serde::de::DeserializeOwned>(value: serde_json::Value) -> T {
    serde_json::from_value(value).unwrap()
}

/// Team, problem, minute and verdict.
type Try = (u32, u16, i64, Verdict);

/// Five ghosts, two of them namesakes, on three problems.
fn ghosts() -> Contest {
    let team = |name: &str| Team { name: name.into(), ..Team::default() };
    let problem = |index| Problem { label: Problem::default_label(index), title: None };
    Contest {
        teams: ["Dogs", "Ants", "Cats", "Ants", "Bees"].map(team).into(),
        problems: (0..3).map(problem).collect(),
        ..Contest::default()
    }
}

fn log_of(tries: &[Try]) -> Contest {
    let run = |&(team, problem, minute, verdict): &Try| Run {
        team,
        problem,
        when: When::At(minutes(minute)),
        verdict,
    };
    let mut contest = Contest { runs: tries.iter().map(run).collect(), ..ghosts() };
    contest.sort_runs();
    contest
}

fn kind(is_log: bool) -> Evidence {
    if is_log { Evidence::Log } else { Evidence::Board }
}

fn practice_of(source: Contest, is_log: bool) -> Practice {
    let plan = Plan {
        ghosts: Some(Ghosts::new(source, kind(is_log))),
        ..parsed(json!({"teams": ["Us", "Them"]}))
    };
    plan.build(1, wall(0)).unwrap()
}

fn set(practice: &mut Practice, second: i64, change: serde_json::Value) {
    practice.set_clock(parsed(change), &Site::default(), wall(second)).unwrap();
}

fn enter(practice: &mut Practice, (team, problem, minute, verdict): Try) {
    let (team, problem) =
        (["Us", "Them"][team as usize % 2], Problem::default_label(problem.into()));
    let run = json!({"team": team, "problem": problem, "verdict": verdict.code(), "at": minute});
    practice.enter(&parsed(run), wall(0)).unwrap();
}

fn view_at(practice: &mut Practice, minute: i64) -> View {
    set(practice, 0, json!({"at": minute}));
    practice.view(&practice.view_key(None, &Site::default(), wall(0)))
}

fn submission(
    id: u64,
    second: i64,
    user: &str,
    problem: &str,
    verdict: Verdict,
) -> Record<'static> {
    Record::Submission(Submission {
        id: Key::Number(id),
        time: (EPOCH + second) as u32,
        user: user.to_owned().into(),
        problem: problem.to_owned().into(),
        verdict,
        runtime: None,
        memory_kb: None,
        language: None,
    })
}
