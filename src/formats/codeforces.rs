//! Reads the Codeforces API's replies to `contest.standings` and `contest.status`.

use std::collections::BTreeMap;

use foldhash::HashMap;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::verdicts::VerdictReader;
use super::{BoardCell, Evidence, Reading};
use crate::base::InputError;
use crate::base::codeforces::{self, FIRST_GYM, Participation, Party, Submission};
use crate::base::json::{self, Shape, Text};
use crate::base::text::{counted, quoted};
use crate::contest::{Contest, ContestTime, Learned, Printed, Problem, Run, Team, When, limits};
use crate::formats::reading::scored_by_points;

const METHODS: &str = "save the reply to contest.standings or contest.status for one contest";

#[derive(Deserialize)]
struct Reply<'a> {
    #[serde(borrow)]
    status: Text<'a>,
    #[serde(default)]
    comment: Text<'a>,
    result: Option<Shape<Standings<'a>, Vec<Submission<'a, IgnoredAny>>>>,
}

#[derive(Deserialize)]
struct Standings<'a> {
    #[serde(borrow)]
    contest: Header<'a>,
    problems: Vec<codeforces::Problem<'a>>,
    #[serde(deserialize_with = "json::list")]
    rows: Vec<Row<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Header<'a> {
    #[serde(borrow)]
    name: Text<'a>,
    r#type: Text<'a>,
    phase: Option<Text<'a>>,
    frozen: bool,
    duration_seconds: Option<i64>,
    freeze_duration_seconds: Option<i64>,
    start_time_seconds: Option<i64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Row<'a> {
    #[serde(borrow)]
    party: Party<'a>,
    rank: Option<u32>,
    points: f64,
    penalty: i64,
    problem_results: Vec<ProblemResult>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ProblemResult {
    points: f32,
    #[serde(default)]
    rejected_attempt_count: u32,
    best_submission_time_seconds: Option<i64>,
}

pub fn read(text: &str) -> Result<Reading, InputError> {
    let reply: Reply<'_> = json::parse(text, "a reply to contest.standings or contest.status")?;
    match reply.result {
        _ if reply.status.as_str() == "FAILED" => Err(codeforces::refusal(reply.comment.as_str())),
        Some(Shape::Map(standings)) => read_standings(&standings),
        Some(Shape::List(submissions)) => read_status(submissions),
        _ => Err(InputError::new("this reply has no result", METHODS)),
    }
}

fn took_part(party: &Party<'_>) -> bool {
    !matches!(party.participant_type, Participation::Practice | Participation::Manager)
}

fn team(party: &Party<'_>) -> Team {
    let name = party.team_name.filled().unwrap_or_else(|| party.handles().join(", "));
    // Ghosts are the contest's original field, among which a star marks a guest.
    let (unofficial, badge) = match party.participant_type {
        _ if party.ghost => (name.starts_with("* "), None),
        Participation::Virtual => (true, Some("virtual".to_owned())),
        kind => (kind == Participation::OutOfCompetition, None),
    };
    Team { id: name.clone(), name, unofficial, badges: Vec::from_iter(badge), ..Team::default() }
}

fn problem(problem: &codeforces::Problem<'_>) -> Problem {
    Problem { label: problem.index.as_str().to_owned(), title: problem.name.filled() }
}

fn read_standings(standings: &Standings<'_>) -> Result<Reading, InputError> {
    let header = &standings.contest;
    if matches!(header.r#type.as_str(), "CF" | "IOI") {
        return Err(scored_by_points());
    }
    limits::at_most(limits::PROBLEMS, standings.problems.len(), "problems")?;
    let mut contest = Contest {
        title: header.name.filled(),
        start: (header.start_time_seconds).and_then(|it| jiff::Timestamp::from_second(it).ok()),
        freeze_length: (header.freeze_duration_seconds.filter(|&seconds| seconds > 0))
            .map(ContestTime::from_seconds),
        problems: standings.problems.iter().map(problem).collect(),
        ..Contest::default()
    };
    if let Some(seconds) = header.duration_seconds {
        contest.length = Learned::stated(ContestTime::from_seconds(seconds));
    }
    for (number, row) in (1..).zip(&standings.rows) {
        if took_part(&row.party) {
            add_row(&mut contest, row).map_err(|error| {
                error.at(format_args!("row {number} ({})", quoted(&team(&row.party).name)))
            })?;
        }
    }

    let practising = standings.rows.len() - contest.teams.len();
    let mut reading = Reading::new("Codeforces standings reply", Evidence::Board, contest)
        .with_notes(practice_note(practising, "row"));
    if header.frozen || (header.phase.as_ref()).is_some_and(|it| it.as_str() != "FINISHED") {
        reading.note("these standings were saved while frozen or before they were final");
    }
    Ok(reading)
}

fn add_row(contest: &mut Contest, row: &Row<'_>) -> Result<(), InputError> {
    if row.problem_results.len() != contest.problems.len() {
        let results = counted(row.problem_results.len(), "result");
        let problems = counted(contest.problems.len(), "problem");
        return Err(InputError::new(format_args!("{results} for {problems}"), METHODS));
    }
    for (problem, result) in (0..).zip(&row.problem_results) {
        let solved = match (result.points, result.best_submission_time_seconds) {
            (0.0, _) => None,
            (1.0, Some(seconds)) => Some(ContestTime::from_seconds(seconds)),
            (1.0, None) => return Err(InputError::new("a solve has no time", METHODS)),
            _ => return Err(scored_by_points()),
        };
        let cell =
            BoardCell { solved, wrong: result.rejected_attempt_count, ..BoardCell::default() };
        cell.add_runs(&mut contest.runs, contest.teams.len() as u32, problem)?;
    }
    contest.teams.push(Team {
        printed: Some(Printed {
            solved: Some(row.points as u32),
            penalty: Some(ContestTime::from_minutes(row.penalty)),
            rank: row.rank.filter(|&rank| rank > 0),
            ..Printed::default()
        }),
        ..team(&row.party)
    });
    Ok(())
}

fn read_status(mut submissions: Vec<Submission<'_, IgnoredAny>>) -> Result<Reading, InputError> {
    let contest_id = submissions.first().and_then(|it| it.contest_id);
    if submissions.iter().any(|it| it.contest_id != contest_id) {
        return Err(InputError::new("these submissions are from several contests", METHODS));
    }
    if (submissions.iter()).any(|it| it.problem.points > Some(1.0) || it.points > Some(1.0)) {
        return Err(scored_by_points());
    }
    // Practice runs count here, since they may name problems that nobody tried in the contest.
    let mut problems = BTreeMap::new();
    for submission in &submissions {
        let record = &submission.problem;
        (problems.entry(record.index.as_str().to_owned())).or_insert_with(|| problem(record));
    }
    limits::at_most(limits::PROBLEMS, problems.len(), "problems")?;
    let mut contest = Contest { problems: problems.into_values().collect(), ..Contest::default() };

    let all = submissions.len();
    submissions.retain(|it| {
        took_part(&it.author) && it.relative_time_seconds.is_some_and(|time| time < i32::MAX.into())
    });
    let mut in_order: Vec<_> = submissions.iter().collect();
    in_order.sort_by_cached_key(|it| it.id);
    let mut teams = HashMap::default();
    let mut verdicts = VerdictReader::default();
    for submission in in_order {
        let team = *teams.entry(&submission.author).or_insert_with(|| {
            contest.teams.push(team(&submission.author));
            contest.teams.len() as u32 - 1
        });
        let label = submission.problem.index.as_str();
        contest.runs.push(Run {
            team,
            problem: (contest.problems).partition_point(|it| it.label.as_str() < label) as u16,
            when: When::At(ContestTime::from_seconds(
                submission.relative_time_seconds.unwrap_or_default(),
            )),
            verdict: match submission.verdict_name() {
                "PARTIAL" => return Err(scored_by_points()),
                name => verdicts.verdict(codeforces::usual_spelling(name)),
            },
        });
    }

    let mut notes = Vec::from_iter(practice_note(all - submissions.len(), "run"));
    notes.extend(verdicts.note("left pending"));
    if contest_id.is_some_and(|id| id < FIRST_GYM) {
        let note = "the reply does not state the round's rule, so penalties may not be the \
                    official ones; the reply to contest.standings has those";
        notes.push(note.to_owned());
    }
    Ok(Reading::new("Codeforces status reply", Evidence::Log, contest).with_notes(notes))
}

fn practice_note(count: usize, noun: &str) -> Option<String> {
    (count > 0).then(|| format!("left out {} from practice", counted(count, noun)))
}
