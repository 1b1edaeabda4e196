//! Reads the Codeforces API's replies to `contest.standings` and `contest.status`.

use std::collections::BTreeMap;
use std::fmt;

use foldhash::HashMap;
use serde::Deserialize;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};

use super::verdicts::UnknownVerdicts;
use super::{BoardCell, Evidence, Reading};
use crate::base::Verdict;
use crate::base::error::InputError;
use crate::base::json::{self, Text};
use crate::base::text::{counted, quoted};
use crate::contest::limits;
use crate::contest::{Contest, ContestTime, Learned, Printed, Problem, Run, Team, When};

const FIRST_GYM_ID: u64 = 100_000;
const METHODS: &str = "save the reply to contest.standings or contest.status for one contest";

#[derive(Deserialize)]
struct Reply<'a> {
    #[serde(borrow)]
    status: Text<'a>,
    #[serde(default)]
    comment: Text<'a>,
    result: Option<Content<'a>>,
}

enum Content<'a> {
    Standings(Standings<'a>),
    Status(Vec<Submission<'a>>),
}

/// Unlike an untagged enum, this needs no copy of the reply and keeps the place of an error.
impl<'de: 'a, 'a> Deserialize<'de> for Content<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct ByShape;

        impl<'de> Visitor<'de> for ByShape {
            type Value = Content<'de>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("standings or a list of submissions")
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
                Standings::deserialize(MapAccessDeserializer::new(map)).map(Content::Standings)
            }

            fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Self::Value, A::Error> {
                Vec::deserialize(SeqAccessDeserializer::new(list)).map(Content::Status)
            }
        }

        deserializer.deserialize_any(ByShape)
    }
}

#[derive(Deserialize)]
struct Standings<'a> {
    #[serde(borrow)]
    contest: Header<'a>,
    problems: Vec<ProblemRecord<'a>>,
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
struct ProblemRecord<'a> {
    #[serde(borrow)]
    index: Text<'a>,
    #[serde(default)]
    name: Text<'a>,
    #[serde(default)]
    points: f32,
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

/// Ghosts have no id, so a party is known by all of this.
#[derive(Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Party<'a> {
    #[serde(borrow)]
    team_name: Text<'a>,
    members: Vec<Member<'a>>,
    participant_type: Participation,
    ghost: bool,
    start_time_seconds: Option<i64>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
enum Participation {
    #[default]
    Contestant,
    Virtual,
    OutOfCompetition,
    Practice,
    Manager,
}

#[derive(PartialEq, Eq, Hash, Deserialize)]
struct Member<'a> {
    #[serde(borrow)]
    handle: Text<'a>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Submission<'a> {
    id: u64,
    contest_id: Option<u64>,
    relative_time_seconds: i64,
    #[serde(borrow)]
    problem: ProblemRecord<'a>,
    author: Party<'a>,
    verdict: Option<Text<'a>>,
    #[serde(default)]
    points: f32,
}

pub fn read(text: &str) -> Result<Reading, InputError> {
    let reply: Reply<'_> = json::parse(text, "a reply to contest.standings or contest.status")?;
    match reply.result {
        _ if reply.status.as_str() == "FAILED" => Err(InputError::new(
            format_args!("Codeforces refused the request: {:.300}", reply.comment.as_str()),
            "correct the request, and save its reply again",
        )),
        Some(Content::Standings(standings)) => read_standings(&standings),
        Some(Content::Status(submissions)) => read_status(submissions),
        None => Err(InputError::new("this reply has no result", METHODS)),
    }
}

fn by_points() -> InputError {
    InputError::new(
        "this Codeforces contest is scored by points, not by solves and penalty time",
        "only contests of type ICPC (gyms, educational and Div. 3 rounds) have a solve order",
    )
}

impl Party<'_> {
    fn took_part(&self) -> bool {
        !matches!(self.participant_type, Participation::Practice | Participation::Manager)
    }

    fn team(&self) -> Team {
        let handles = self.members.iter().map(|member| member.handle.as_str());
        let handles = handles.collect::<Vec<_>>().join(", ");
        let name = self.team_name.filled().unwrap_or(handles);
        // Ghosts are the contest's original field, among which a star marks a guest.
        let (unofficial, badge) = match self.participant_type {
            _ if self.ghost => (name.starts_with("* "), None),
            Participation::Virtual => (true, Some("virtual")),
            kind => (kind == Participation::OutOfCompetition, None),
        };
        Team {
            id: name.clone(),
            name,
            unofficial,
            badges: badge.map(str::to_owned).into_iter().collect(),
            ..Team::default()
        }
    }
}

impl ProblemRecord<'_> {
    fn problem(&self) -> Problem {
        Problem { label: self.index.as_str().to_owned(), title: self.name.filled() }
    }
}

fn read_standings(standings: &Standings<'_>) -> Result<Reading, InputError> {
    let header = &standings.contest;
    if matches!(header.r#type.as_str(), "CF" | "IOI") {
        return Err(by_points());
    }
    limits::at_most(limits::PROBLEMS, standings.problems.len(), "problems")?;
    let mut contest = Contest {
        title: header.name.filled(),
        start: (header.start_time_seconds).and_then(|it| jiff::Timestamp::from_second(it).ok()),
        freeze_length: (header.freeze_duration_seconds.filter(|&seconds| seconds > 0))
            .map(ContestTime::from_seconds),
        problems: standings.problems.iter().map(|it| it.problem()).collect(),
        ..Contest::default()
    };
    if let Some(seconds) = header.duration_seconds {
        contest.length = Learned::stated(ContestTime::from_seconds(seconds));
    }
    for (number, row) in (1..).zip(&standings.rows) {
        if row.party.took_part() {
            add_row(&mut contest, row).map_err(|error| {
                error.at(format_args!("row {number} ({})", quoted(&row.party.team().name)))
            })?;
        }
    }

    let practising = standings.rows.len() - contest.teams.len();
    let mut reading = Reading::new("Codeforces standings reply", Evidence::Board, contest);
    reading.notes.extend(practice_note(practising, "row"));
    if header.frozen || (header.phase.as_ref()).is_some_and(|it| it.as_str() != "FINISHED") {
        let note = "these standings were saved while frozen or before they were final";
        reading.notes.push(note.to_owned());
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
            _ => return Err(by_points()),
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
        }),
        ..row.party.team()
    });
    Ok(())
}

fn read_status(mut submissions: Vec<Submission<'_>>) -> Result<Reading, InputError> {
    let contest_id = submissions.first().and_then(|it| it.contest_id);
    if submissions.iter().any(|it| it.contest_id != contest_id) {
        return Err(InputError::new("these submissions are from several contests", METHODS));
    }
    if (submissions.iter()).any(|it| it.problem.points > 1.0 || it.points > 1.0) {
        return Err(by_points());
    }
    // Practice runs count here, since they may name problems that nobody tried in the contest.
    let mut problems = BTreeMap::new();
    for submission in &submissions {
        let record = &submission.problem;
        (problems.entry(record.index.as_str().to_owned())).or_insert_with(|| record.problem());
    }
    limits::at_most(limits::PROBLEMS, problems.len(), "problems")?;
    let mut contest = Contest { problems: problems.into_values().collect(), ..Contest::default() };

    let all = submissions.len();
    submissions.retain(|it| it.author.took_part() && it.relative_time_seconds < i32::MAX.into());
    let mut in_order: Vec<_> = submissions.iter().collect();
    in_order.sort_by_cached_key(|it| it.id);
    let mut teams = HashMap::default();
    let mut unknown = UnknownVerdicts::default();
    for submission in in_order {
        let team = *teams.entry(&submission.author).or_insert_with(|| {
            contest.teams.push(submission.author.team());
            contest.teams.len() as u32 - 1
        });
        let label = submission.problem.index.as_str();
        contest.runs.push(Run {
            team,
            problem: (contest.problems).partition_point(|it| it.label.as_str() < label) as u16,
            when: When::At(ContestTime::from_seconds(submission.relative_time_seconds)),
            verdict: match submission.verdict.as_ref().map(Text::as_str) {
                // The last three are failures of the judge.
                None | Some("FAILED" | "CRASHED" | "INPUT_PREPARATION_CRASHED") => Verdict::Pending,
                Some("PARTIAL") => return Err(by_points()),
                Some(name) => unknown.verdict(name),
            },
        });
    }

    let mut reading = Reading::new("Codeforces status reply", Evidence::Log, contest);
    let notes = &mut reading.notes;
    notes.extend(practice_note(all - submissions.len(), "run"));
    notes.extend(unknown.note("left pending"));
    if contest_id.is_some_and(|id| id < FIRST_GYM_ID) {
        let note = "the reply does not state the round's rule, so penalties may not be the \
                    official ones; the reply to contest.standings has those";
        notes.push(note.to_owned());
    }
    Ok(reading)
}

fn practice_note(count: usize, noun: &str) -> Option<String> {
    (count > 0).then(|| format!("left out {} from practice", counted(count, noun)))
}
