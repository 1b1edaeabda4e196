//! Reads the two files behind a Spotboard page: `contest.json` and `runs.json`.

use serde::{Deserialize, Deserializer, de};
use serde_json::Value;

use super::ledger::Ledger;
use super::{Evidence, Reading};
use crate::base::json::{self, Flag, Records, Text};
use crate::base::{InputError, Verdict, text};
use crate::contest::{ContestTime, Learned, Problem, Rule, Team, VerdictSet, limits};

pub const CONTEST: &str = "contest.json";
pub const RUNS: &str = "runs.json";

#[derive(Deserialize)]
struct Setup<'a> {
    #[serde(borrow, default)]
    title: Text<'a>,
    problems: Records<ProblemRecord<'a>, { limits::PROBLEMS }>,
    teams: Records<TeamRecord<'a>, { limits::TEAMS }>,
}

#[derive(Deserialize)]
struct ProblemRecord<'a> {
    id: Number,
    #[serde(borrow, default)]
    name: Text<'a>,
    #[serde(default)]
    title: Text<'a>,
}

#[derive(Deserialize)]
struct TeamRecord<'a> {
    id: Number,
    #[serde(borrow, default)]
    name: Text<'a>,
    #[serde(default)]
    group: Text<'a>,
}

#[derive(Deserialize)]
struct Feed<'a> {
    time: Option<Clock>,
    #[serde(borrow)]
    runs: Option<Records<RunRecord<'a>, { limits::RUNS }>>,
    /// Some sites serve the file inside the reply of their judge's API.
    data: Option<Box<Feed<'a>>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Clock {
    /// Seconds since the start.
    contest_time: Option<Number>,
    no_more_update: Option<Flag>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct RunRecord<'a> {
    id: Number,
    team: Number,
    problem: Number,
    #[serde(borrow)]
    result: Text<'a>,
    /// In minutes.
    submission_time: Number,
    score: Option<f64>,
}

/// A number with its fraction cut off. It may be in quotes, or be the `id` of an object.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Number(i64);

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = Value::deserialize(deserializer)?;
        let value = value.get("id").unwrap_or(&value);
        let number = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok());
        let number = number.filter(|it| it.is_finite()).map(|it| Self(it.floor() as i64));
        number.ok_or_else(|| de::Error::custom("expected a number"))
    }
}

pub fn read(setup: &[u8], feed: &[u8]) -> Result<Reading, InputError> {
    let mut ledger = Ledger::default();
    add_setup(&mut ledger, &text::decode(setup)).map_err(|error| error.at(CONTEST))?;
    add_runs(&mut ledger, &text::decode(feed)).map_err(|error| error.at(RUNS))?;
    ledger.into_reading("Spotboard folder", Evidence::Board)
}

fn add_setup(ledger: &mut Ledger, text: &str) -> Result<(), InputError> {
    let setup: Setup<'_> = json::parse(text, "a Spotboard folder")?;
    ledger.contest.title = setup.title.filled();
    // Spotboard charges every run that fails. A feeder leaves out those that are free.
    ledger.contest.rule = Learned::stated(Rule { free: VerdictSet::EMPTY, ..Rule::ICPC });
    for ProblemRecord { id, name, title } in setup.problems.records {
        let problem = Problem { label: name.into_string(), title: title.filled() };
        ledger.add_problem(id.0.to_string(), problem)?;
    }
    for TeamRecord { id, name, group } in setup.teams.records {
        let (name, affiliation) = match (group.filled(), name_and_school(name.as_str())) {
            (None, Some((name, school))) => (name, Some(school.to_owned())),
            (group, _) => (name.as_str(), group),
        };
        let (id, name) = (id.0.to_string(), name.trim().to_owned());
        ledger.add_team(Team { id, name, affiliation, ..Team::default() })?;
    }
    Ok(())
}

/// Parts `Name (School)`, as Spotboard does for a team with no group.
fn name_and_school(text: &str) -> Option<(&str, &str)> {
    let (name, school) = text.strip_suffix(')')?.split_once('(')?;
    let is_plain = !name.trim().is_empty() && !school.trim().is_empty() && !school.contains(')');
    is_plain.then_some((name, school.trim()))
}

fn add_runs(ledger: &mut Ledger, text: &str) -> Result<(), InputError> {
    let mut feed: Feed<'_> = json::parse(text, "a Spotboard folder")?;
    if let (None, Some(inner)) = (&feed.runs, feed.data.take()) {
        feed = *inner;
    }
    let Some(Records { records: mut runs, .. }) = feed.runs else {
        return Err(InputError::new("it has no runs", "save the runs.json that the page loads"));
    };
    // Ids order the runs of one minute, and a run that is sent again replaces the earlier one.
    let key = |run: &RunRecord<'_>| (run.id, run.team, run.problem);
    runs.sort_by_key(key);
    for run in runs.chunk_by(|a, b| key(a) == key(b)).filter_map(<[_]>::last) {
        let verdict = match run.result.as_str().trim() {
            result if result.starts_with("Yes") => Verdict::Accepted,
            result if result.is_empty() || result.starts_with("Pending") => Verdict::Pending,
            result => match result.strip_prefix("No") {
                Some(detail) => ledger.verdicts.rejection(detail),
                None => ledger.verdicts.verdict(result),
            },
        };
        ledger.weigh(verdict, run.score)?;
        let time = ContestTime::from_minutes(run.submission_time.0);
        ledger.add_run(&run.team.0.to_string(), &run.problem.0.to_string(), time, verdict)?;
    }
    if let Some(clock) = feed.time {
        set_clock(ledger, &clock);
    }
    Ok(())
}

fn set_clock(ledger: &mut Ledger, clock: &Clock) {
    const QUIET_END: ContestTime = ContestTime::from_minutes(30);
    let last = ledger.contest.runs.iter().filter_map(|run| run.when.latest()).max();
    let (last, usual) = (last.unwrap_or_default(), ledger.contest.length.value);
    let now = clock.contest_time.map(|it| ContestTime::from_seconds(it.0));
    // The files do not state the length, but most feeders stop the clock there: at a round time.
    match now.filter(|&now| (last..=last + usual).contains(&now)) {
        Some(now) if now.seconds() % 300 == 0 => ledger.set_length(Some(now)),
        now => ledger.saved_at = now,
    }
    // Some feeders say this of a final board too.
    let has_stopped = clock.no_more_update == Some(Flag(true));
    if has_stopped && last + QUIET_END < ledger.contest.length.value {
        ledger.note(format_args!("the board may be frozen: it has no runs after {last}"));
    }
}
