//! Writes an srk ranklist, a row to a line.

use std::collections::BTreeSet;

use serde::Serialize;
use serde_json::{Value, json};

use super::result_name;
use super::schema::{Direction, Duration, Outcome, Unit};
use crate::base::Verdict;
use crate::contest::standings::{self, Cell, Standings};
use crate::contest::{Contest, ContestTime, Rounding, Rule, Run};
use crate::formats::written::Written;

const VERSION: &str = "0.3.12";
const MARKER_COLOURS: [&str; 7] = ["blue", "green", "orange", "purple", "pink", "red", "yellow"];

#[derive(Serialize)]
struct Row<'a> {
    user: User<'a>,
    score: Score,
    statuses: Vec<Status>,
}

#[derive(Serialize)]
struct User<'a> {
    id: &'a str,
    name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    organization: Option<&'a str>,
    official: bool,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    markers: &'a [String],
}

#[derive(Serialize)]
struct Score {
    value: u32,
    time: Duration,
}

#[derive(Serialize)]
struct Status {
    result: Option<Outcome>,
    #[serde(skip_serializing_if = "Option::is_none")]
    time: Option<Duration>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tries: Option<u32>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    solutions: Vec<Solution>,
}

#[derive(Serialize)]
struct Solution {
    result: &'static str,
    time: Duration,
}

type TimedRun = (ContestTime, Run);

pub fn write(contest: &Contest) -> Written {
    let standings = Standings::new(contest, None);
    let mut runs = contest.runs_with_invented_times();
    runs.sort_by_key(|(_, run)| (run.team, run.problem));

    let mut bytes = b"{\n".to_vec();
    for (key, value) in header(contest, &standings) {
        bytes.extend(format!("\"{key}\":{value},\n").bytes());
    }
    bytes.extend(b"\"rows\":[");
    for (index, ranked) in standings.rows.iter().enumerate() {
        bytes.extend(if index == 0 { "\n" } else { ",\n" }.bytes());
        let first = runs.partition_point(|(_, run)| (run.team as usize) < ranked.team);
        let row = row(contest, &standings, ranked, &runs[first..]);
        serde_json::to_writer(&mut bytes, &row).expect("a row is plain data, written to memory");
    }
    bytes.extend(b"\n]\n}\n");
    Written { bytes, notes: Vec::new() }
}

fn header(contest: &Contest, standings: &Standings) -> [(&'static str, Value); 7] {
    let about = json!({
        "title": contest.shown_title(),
        "startAt": contest.start.unwrap_or_default().to_string(),
        "duration": Duration(contest.end()),
        "frozenDuration": Duration(contest.freeze_length.map_or(ContestTime::ZERO, |freeze| {
            // Overtime moves the end, and must not move the moment of the freeze.
            freeze + (contest.end() - contest.length.value)
        })),
    });
    let problems = contest.problems.iter().zip(&standings.problems);
    let problems = problems.map(|(problem, summary)| {
        let submitted = summary.attempts + summary.pending;
        let mut entry = json!({
            "alias": problem.label,
            "statistics": {"accepted": summary.solvers, "submitted": submitted},
        });
        if let Some(title) = &problem.title {
            entry["title"] = json!(title);
        }
        entry
    });
    let badges: BTreeSet<_> = contest.teams.iter().flat_map(|team| &team.badges).collect();
    let markers = (badges.iter().zip(MARKER_COLOURS.iter().cycle()))
        .map(|(badge, colour)| json!({"id": badge, "label": badge, "style": colour}));
    let mut series = vec![json!({
        "title": "#",
        "rule": {"preset": "Normal", "options": {"includeOfficialOnly": true}},
    })];
    if contest.teams.iter().any(|team| team.unofficial) {
        series.push(json!({"title": "R#", "rule": {"preset": "Normal"}}));
    }
    [
        ("type", json!("general")),
        ("version", json!(VERSION)),
        ("contest", about),
        ("problems", problems.collect()),
        ("series", series.into()),
        ("markers", markers.collect()),
        ("sorter", sorter(&contest.rule.value)),
    ]
}

fn sorter(rule: &Rule) -> Value {
    let named = Verdict::NAMED_REJECTIONS.into_iter();
    let free = named.filter(|&it| !rule.charges(it)).map(result_name);
    let free = ["FB", "AC", "?"].into_iter().chain(free).chain(["UKE"]);
    let (precision, direction) = match rule.rounding {
        Rounding::Down => (Unit::Min, Direction::Floor),
        Rounding::Up => (Unit::Min, Direction::Ceil),
        Rounding::Nearest => (Unit::Min, Direction::Round),
        Rounding::Seconds | Rounding::TotalDown => (Unit::S, Direction::Floor),
    };
    let mut config = json!({
        "penalty": Duration(rule.penalty),
        "noPenaltyResults": free.map(Some).chain([None]).collect::<Vec<_>>(),
        "timePrecision": precision,
        "timeRounding": direction,
    });
    if rule.rounding == Rounding::TotalDown {
        config["rankingTimePrecision"] = json!(Unit::Min);
        config["rankingTimeRounding"] = json!(Direction::Floor);
    }
    json!({"algorithm": "ICPC", "config": config})
}

/// `runs` are in order of team and problem, and begin with this team's.
fn row<'a>(
    contest: &'a Contest,
    standings: &Standings,
    ranked: &standings::Row,
    mut runs: &[TimedRun],
) -> Row<'a> {
    let (team, rule) = (&contest.teams[ranked.team], contest.rule.value);
    let cells = standings.cells.of_team(ranked.team);
    let statuses = cells.iter().enumerate().map(|(problem, cell)| {
        let here = |(_, run): &&TimedRun| {
            (run.team as usize, usize::from(run.problem)) == (ranked.team, problem)
        };
        let own;
        (own, runs) = runs.split_at(runs.iter().take_while(here).count());
        let is_first = standings.is_first_solve(ranked.team, problem);
        status(cell, own, is_first, rule.rounding)
    });
    // srk stores the exact total, and rounds it only to compare teams.
    let rounding = match rule.rounding {
        Rounding::TotalDown => Rounding::Seconds,
        other => other,
    };
    Row {
        user: User {
            id: &team.id,
            name: &team.name,
            organization: team.affiliation.as_deref(),
            official: team.mark().is_none(),
            markers: &team.badges,
        },
        score: Score {
            value: ranked.solved,
            time: Duration(
                standings::Score::official(&Rule { rounding, ..rule }, team, cells).penalty,
            ),
        },
        statuses: statuses.collect(),
    }
}

fn status(cell: &Cell, runs: &[TimedRun], is_first: bool, rounding: Rounding) -> Status {
    // Other readers would round a fraction of a second up to a whole minute.
    let duration = |time: ContestTime| match rounding {
        Rounding::Up => Duration(time.floor_to_second()),
        _ => Duration(time),
    };
    let (result, tries) = match cell {
        Cell { solved: Some(_), .. } if is_first => (Some(Outcome::FirstSolve), cell.attempts()),
        Cell { solved: Some(_), .. } => (Some(Outcome::Solved), cell.attempts()),
        Cell { pending: 1.., .. } => (Some(Outcome::Frozen), cell.wrong + cell.pending),
        Cell { wrong: 1.., .. } => (Some(Outcome::Rejected), cell.wrong),
        _ => (None, 0),
    };
    let last_timed = runs.last().filter(|(_, run)| is_timed(run));
    let time = cell.solved.or(last_timed.map(|&(time, _)| time));
    let listed = if is_only_counted(cell, runs) { &[] } else { runs };
    let solution = |&(time, run): &TimedRun| Solution {
        result: match run.verdict {
            Verdict::Accepted if is_first && Some(time) == cell.solved => "FB",
            verdict => result_name(verdict),
        },
        time: duration(time),
    };
    Status {
        result,
        time: result.and(time).map(duration),
        tries: result.and(Some(tries)),
        solutions: listed.iter().map(solution).collect(),
    }
}

fn is_timed(run: &Run) -> bool {
    run.when.exact().is_some()
}

/// Whether the cell's count and time say all that is known of its runs, so that listing them
/// would only add invented times. Readers ignore the count of a cell that lists any run, and
/// take a time of zero for none.
fn is_only_counted(cell: &Cell, runs: &[TimedRun]) -> bool {
    let counted = match cell.pending {
        0 => cell.attempts(),
        _ if cell.solved.is_none() && !runs.iter().any(|(_, run)| is_timed(run)) => cell.pending,
        _ => return false,
    };
    let Some(((time, last), earlier)) = runs.split_last() else {
        return true;
    };
    counted as usize == runs.len()
        && *time > ContestTime::ZERO
        && !earlier.iter().any(|(_, run)| is_timed(run))
        && (!earlier.is_empty() || !is_timed(last))
}
