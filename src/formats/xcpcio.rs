//! Reads the folder behind an XCPCIO board: `config.json`, `team.json` and `run.json`.

use std::borrow::Cow;

use foldhash::HashMap;
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;

use super::ledger::Ledger;
use super::{Evidence, Folder, Reading};
use crate::base::dates::Dates;
use crate::base::json::{self, Flag, Records, Text};
use crate::base::text::{self, counted};
use crate::base::{InputError, Verdict};
use crate::contest::{Contest, ContestTime, Learned, Problem, Rounding, Rule, Team, limits};

const CONFIG: &str = "config.json";
pub const TEAMS: &str = "team.json";
pub const RUNS: &str = "run.json";
pub const FILES: [&str; 3] = [CONFIG, TEAMS, RUNS];
const ORGANIZATIONS: &str = "organizations.json";

#[derive(Default, Deserialize)]
#[serde(default)]
struct Config<'a> {
    #[serde(borrow)]
    contest_name: Text<'a>,
    start_time: Value,
    end_time: Value,
    freeze_time: Value,
    frozen_time: Option<u32>,
    penalty: Option<u32>,
    problems: Option<Vec<ProblemRecord<'a>>>,
    problem_id: Option<Vec<Text<'a>>>,
    group: Option<HashMap<String, Text<'a>>>,
    /// A list, or the address of one.
    organizations: Value,
    options: Option<Options>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
struct Options {
    submission_timestamp_unit: Unit,
    calculation_of_penalty: Calculation,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Unit {
    #[default]
    Second,
    Millisecond,
    Microsecond,
    Nanosecond,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Calculation {
    #[default]
    InMinutes,
    InSeconds,
    AccumulateInSecondsAndFinallyToTheMinute,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ProblemRecord<'a> {
    #[serde(borrow)]
    id: Text<'a>,
    label: Text<'a>,
    name: Text<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Organization<'a> {
    #[serde(borrow)]
    id: Text<'a>,
    name: Text<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct TeamRecord<'a> {
    #[serde(borrow)]
    id: Text<'a>,
    team_id: Text<'a>,
    name: Text<'a>,
    team_name: Text<'a>,
    organization: Text<'a>,
    organization_id: Text<'a>,
    group: Option<Vec<Text<'a>>>,
    official: Option<Flag>,
    unofficial: Option<Flag>,
    girl: Option<Flag>,
}

#[derive(Deserialize)]
struct RunRecord<'a> {
    #[serde(borrow)]
    team_id: Text<'a>,
    problem_id: Text<'a>,
    timestamp: f64,
    status: Text<'a>,
    is_ignore: Option<Flag>,
}

/// Two of the three files are enough to say which one is missing.
pub fn recognises(folder: &Folder) -> bool {
    let files = [CONFIG, TEAMS, RUNS].map(|name| folder.file(name));
    files.iter().flatten().count() >= 2
}

pub fn read(folder: &Folder) -> Result<Reading, InputError> {
    let (config, teams) = (text_of(folder, CONFIG)?, text_of(folder, TEAMS)?);
    let config: Config<'_> = parse(&config, CONFIG)?;
    let mut ledger = Ledger::default();
    ledger.contest = header(&config).map_err(|error| error.at(CONFIG))?;
    for (id, problem) in problems(&config) {
        ledger.add_problem(id, problem).map_err(|error| error.at(CONFIG))?;
    }
    for team in self::teams(parse(&teams, TEAMS)?, &config, folder)? {
        ledger.add_team(team).map_err(|error| error.at(TEAMS))?;
    }

    let runs = text_of(folder, RUNS)?;
    let runs: Records<RunRecord<'_>, { limits::RUNS }> = parse(&runs, RUNS)?;
    let unit = config.options.unwrap_or_default().submission_timestamp_unit;
    add_runs(&mut ledger, runs.records, unit)
        .and_then(|()| ledger.into_reading("XCPCIO folder", Evidence::Board))
        .map_err(|error| error.at(RUNS))
}

fn text_of<'a>(folder: &'a Folder, name: &str) -> Result<Cow<'a, str>, InputError> {
    folder.file(name).map(text::decode).ok_or_else(|| {
        InputError::new(
            format_args!("this XCPCIO folder has no {name}"),
            format_args!("put {CONFIG}, {TEAMS} and {RUNS} in one folder"),
        )
    })
}

fn parse<'a, T: Deserialize<'a>>(text: &'a str, name: &str) -> Result<T, InputError> {
    json::parse(text, "an XCPCIO folder").map_err(|error| error.at(name))
}

fn header(config: &Config<'_>) -> Result<Contest, InputError> {
    let mut contest = Contest {
        title: config.contest_name.filled(),
        start: instant(&config.start_time, "start_time")?,
        ..Contest::default()
    };
    let end = instant(&config.end_time, "end_time")?;
    let until_end = |from: Option<Timestamp>| {
        Some(ContestTime::from_millis(end?.as_millisecond() - from?.as_millisecond()))
    };
    if let Some(length) = until_end(contest.start) {
        contest.length = Learned::stated(length);
    }
    let seconds = |seconds: u32| ContestTime::from_seconds(seconds.into());
    contest.freeze_length = until_end(instant(&config.freeze_time, "freeze_time")?)
        .or(config.frozen_time.map(seconds))
        .filter(|&freeze| freeze > ContestTime::ZERO);
    contest.rule = Learned::stated(Rule {
        penalty: config.penalty.map_or(Rule::ICPC.penalty, seconds),
        rounding: match config.options.unwrap_or_default().calculation_of_penalty {
            Calculation::InMinutes => Rounding::Down,
            Calculation::InSeconds => Rounding::Seconds,
            Calculation::AccumulateInSecondsAndFinallyToTheMinute => Rounding::TotalDown,
        },
        free: Rule::ICPC.free.with(Verdict::PresentationError),
        ..Rule::ICPC
    });
    Ok(contest)
}

/// Unix seconds (ten digits), milliseconds (any other number), or a written date.
fn instant(value: &Value, field: &str) -> Result<Option<Timestamp>, InputError> {
    let parsed = match (value.as_f64(), value.as_str()) {
        _ if value.is_null() => return Ok(None),
        (Some(seconds @ 1e9..1e10), _) => Timestamp::from_second(seconds as i64).ok(),
        (Some(millis), _) => Timestamp::from_millisecond(millis as i64).ok(),
        (_, text) => Dates::default().moment(text.unwrap_or_default()).ok(),
    };
    parsed.map(Some).ok_or_else(|| {
        InputError::new(
            format_args!("{field} is not a time"),
            "write Unix seconds, or a date such as 2024-04-18T09:00:00+08:00",
        )
    })
}

/// The problems, each with the id that runs know it by.
fn problems(config: &Config<'_>) -> Vec<(String, Problem)> {
    let problem = |label: &Text<'_>, title| Problem { label: label.as_str().to_owned(), title };
    match &config.problems {
        Some(records) => (records.iter())
            .map(|it| (it.id.as_str().to_owned(), problem(&it.label, it.name.filled())))
            .collect(),
        None => (config.problem_id.iter().flatten().enumerate())
            .map(|(index, label)| (index.to_string(), problem(label, None)))
            .collect(),
    }
}

fn teams(
    Records { records, keys }: Records<TeamRecord<'_>, { limits::TEAMS }>,
    config: &Config<'_>,
    folder: &Folder,
) -> Result<Vec<Team>, InputError> {
    let listed = match folder.file(ORGANIZATIONS) {
        Some(bytes) if !config.organizations.is_array() => text::decode(bytes),
        _ if config.organizations.is_array() => config.organizations.to_string().into(),
        _ => "[]".into(),
    };
    let organizations: Vec<Organization<'_>> = parse(&listed, ORGANIZATIONS)?;
    let organizations: HashMap<_, _> = organizations.iter().map(|it| (&it.id, &it.name)).collect();
    let groups = config.group.iter().flat_map(HashMap::values);
    (organizations.values().copied().chain(groups))
        .try_for_each(|name| limits::check_name(name.as_str()))?;
    let group_name = |id: &str| {
        let name = config.group.as_ref().and_then(|names| names.get(id));
        name.and_then(Text::filled).unwrap_or_else(|| id.to_owned())
    };

    let team = |(index, record): (usize, &TeamRecord<'_>)| {
        let id = (record.id.filled().or_else(|| record.team_id.filled()))
            .or_else(|| keys.get(index).cloned())
            .ok_or_else(|| {
                InputError::new("the team has no id", "give it the id that its runs use")
                    .at(format_args!("{TEAMS}, team {}", index + 1))
            })?;
        let mut groups: Vec<_> = record.group.iter().flatten().map(Text::as_str).collect();
        if record.girl == Some(Flag(true)) && !groups.contains(&"girl") {
            groups.push("girl");
        }
        let organization = &record.organization_id;
        Ok(Team {
            name: (record.name.filled().or_else(|| record.team_name.filled()))
                .unwrap_or_else(|| id.clone()),
            id,
            affiliation: (record.organization.filled())
                .or_else(|| organizations.get(organization).unwrap_or(&organization).filled()),
            unofficial: groups.contains(&"unofficial")
                || record.unofficial == Some(Flag(true))
                || record.official == Some(Flag(false)),
            badges: (groups.into_iter())
                .filter(|group| !["official", "unofficial"].contains(group))
                .map(group_name)
                .collect(),
            ..Team::default()
        })
    };
    records.iter().enumerate().map(team).collect()
}

fn add_runs(
    ledger: &mut Ledger,
    mut records: Vec<RunRecord<'_>>,
    unit: Unit,
) -> Result<(), InputError> {
    let to_millis = |count: f64| match unit {
        Unit::Second => (count * 1e3).round(),
        Unit::Millisecond => count,
        Unit::Microsecond => count / 1e3,
        Unit::Nanosecond => count / 1e6,
    };
    records.retain(|run| run.is_ignore != Some(Flag(true)));
    // Runs of equal time go by the file's order, which may be newest first.
    if !records.is_sorted_by_key(|run| run.timestamp)
        && records.is_sorted_by_key(|run| -run.timestamp)
    {
        records.reverse();
    }

    for record in &records {
        let status = record.status.as_str();
        let verdict = own_verdict(status).unwrap_or_else(|| ledger.verdicts.verdict(status));
        let time = ContestTime::from_millis(to_millis(record.timestamp) as i64);
        ledger.add_run(record.team_id.as_str(), record.problem_id.as_str(), time, verdict)?;
    }

    let (all, length) = (records.len(), ledger.contest.length.value);
    let times = || ledger.contest.runs.iter().filter_map(|run| run.when.exact());
    let late = times().filter(|&time| time > length).count();
    let on_the_minute = times().filter(|time| time.is_whole_minutes()).count();
    // XCPCIO puts a solve before the other runs of its instant. Where the times are only minutes,
    // that would waive tries which the contest's own judge charged.
    if on_the_minute * 2 <= all {
        ledger.contest.runs.sort_by_key(|run| (run.when.order(), run.verdict != Verdict::Accepted));
    }

    if late * 2 > all {
        return Err(InputError::new(
            format_args!("{late} of {all} runs come after the end at {length}"),
            format_args!("check end_time and options.submission_timestamp_unit in {CONFIG}"),
        ));
    }
    if late > 0 {
        ledger
            .note(format_args!("counted {} sent after the end at {length}", counted(late, "run")));
    }
    Ok(())
}

/// The statuses whose cost on an XCPCIO board is not the usual one.
fn own_verdict(status: &str) -> Option<Verdict> {
    const OWN: [(&str, Verdict); 4] = [
        ("JE", Verdict::Rejected),
        ("JUDGEMENT_FAILED", Verdict::Rejected),
        ("SECURITY_VIOLATED", Verdict::Waived),
        ("PARTIALLY_CORRECT", Verdict::Waived),
    ];
    let spelled =
        || status.bytes().map(|it| if it == b' ' { b'_' } else { it.to_ascii_uppercase() });
    OWN.into_iter().find(|(name, _)| name.bytes().eq(spelled())).map(|(_, verdict)| verdict)
}
