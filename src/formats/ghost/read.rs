//! Reads a `.dat` file. Records may come in any order.

use std::str::FromStr;

use foldhash::HashMap;

use super::{DIVIDER, GUEST};
use crate::base::InputError;
use crate::base::dates::Dates;
use crate::base::text::{self, quoted};
use crate::contest::{
    Contest, ContestTime, Learned, Printed, Problem, Rounding, Rule, Run, Team, VerdictSet, When,
    limits,
};
use crate::formats::verdicts::{VerdictReader, time_inside};
use crate::formats::{Evidence, Reading};

/// Some exporters add a hundred empty teams of this name.
const PADDING_TEAM: &str = "Пополнить команду";

pub fn recognises(bytes: &[u8]) -> bool {
    const OPENING: usize = 2048;
    let (_, records) = split(bytes);
    let opening = &records[..records.len().min(OPENING)];
    opening.contains(&b'@')
        && (text::decode(opening).lines().filter_map(record))
            .any(|(kind, _)| matches!(kind, "contest" | "contlen" | "problems" | "submissions"))
}

/// Parts the table from the records before decoding, since Testsys encodes them differently.
fn split(bytes: &[u8]) -> (&[u8], &[u8]) {
    let divider = memchr::memchr(DIVIDER, bytes)
        .filter(|&at| bytes[at + 1..].trim_ascii_start().starts_with(b"@"));
    bytes.split_at(divider.unwrap_or(0))
}

fn trimmed(line: &str) -> &str {
    line.trim_matches(|c: char| c.is_whitespace() || c == char::from(DIVIDER))
}

/// A line's kind of record, and its fields.
fn record(line: &str) -> Option<(&str, &str)> {
    let line = trimmed(line).strip_prefix('@')?;
    let (kind, fields) = line.split_once([' ', '\t']).unwrap_or((line, ""));
    Some((kind, fields.trim_start()))
}

pub fn read(bytes: &[u8]) -> Result<Reading, InputError> {
    let (table, records) = split(bytes);
    // Only the table's digits are used, so its encoding does not matter.
    let (table, records) = (String::from_utf8_lossy(table), text::decode(records));
    let records = text::with_line_feeds(&records);
    let lines = || (table.matches('\n').count() + 1..).zip(records.lines());
    let heading = || records.lines().take_while(|line| record(line).is_none());

    let mut file = File::default();
    for (number, line) in lines().skip(heading().count()) {
        if !line.starts_with("@s ") {
            file.declare(line).map_err(|error| error.at_line(number))?;
        }
    }
    for (number, line) in lines() {
        if let Some(("s", fields)) = record(line) {
            (file.submit(fields)).map_err(|error| error.at_line(number))?;
        }
    }
    file.take_totals(table.lines().chain(heading()));
    file.into_reading()
}

#[derive(Default)]
struct File<'a> {
    contest: Contest,
    teams: HashMap<&'a str, u32>,
    problems: HashMap<&'a str, u16>,
    penalties: Vec<ContestTime>,
    freeze_begins: Option<ContestTime>,
    stated_submissions: usize,
    is_testsys: bool,
    ignores_compile_errors: bool,
    verdicts: VerdictReader,
}

impl<'a> File<'a> {
    /// Takes in any line but a submission.
    fn declare(&mut self, line: &'a str) -> Result<(), InputError> {
        let (kind, fields) = match record(line) {
            Some(record) => record,
            None if trimmed(line).is_empty() => return Ok(()),
            None => {
                return Err(InputError::new(
                    format_args!("{} is not a record", quoted(line)),
                    "each line starts with @; a name cannot span two lines",
                ));
            }
        };
        let minutes = || number(fields, "a number of minutes").map(ContestTime::from_minutes);
        match kind {
            "contest" => self.contest.title = filled(unquoted(fields)),
            "contlen" => self.contest.length = Learned::stated(minutes()?),
            "freeze" => self.freeze_begins = Some(minutes()?),
            "submissions" => self.stated_submissions = number(fields, "a count")?,
            "startat" => self.contest.start = Dates::default().moment(fields).ok(),
            "now" | "state" => self.is_testsys = true,
            "comment" => self.ignores_compile_errors |= fields.contains("@pragma IgnoreCE"),
            "p" => self.add_problem(fields)?,
            "t" => self.add_team(fields)?,
            _ => {}
        }
        Ok(())
    }

    fn add_problem(&mut self, fields: &'a str) -> Result<(), InputError> {
        let malformed = || malformed("p", fields, "label,title,penalty,0");
        let (label, rest) = fields.split_once(',').ok_or_else(malformed)?;
        let (rest, _) = rest.rsplit_once(',').ok_or_else(malformed)?;
        let (title, penalty) = rest.rsplit_once(',').ok_or_else(malformed)?;
        let (label, index) = (unquoted(label), self.contest.problems.len());
        limits::at_most(limits::PROBLEMS, index + 1, "problems")?;
        if self.problems.insert(label, index as u16).is_some() {
            return Err(repeated("problem", label));
        }
        let penalty: u32 = number(penalty, "a penalty in minutes")?;
        (self.penalties).push(ContestTime::from_minutes(penalty.into()));
        self.contest.problems.push(Problem {
            label: label.to_owned(),
            title: filled(unquoted(title)).filter(|title| title != label),
        });
        Ok(())
    }

    fn add_team(&mut self, fields: &'a str) -> Result<(), InputError> {
        let [id, _, class, name] =
            split_fields(fields).ok_or_else(|| malformed("t", fields, "id,0,1,name"))?;
        let index = self.contest.teams.len();
        limits::at_most(limits::TEAMS, index + 1, "teams")?;
        if self.teams.insert(team_key(id), index as u32).is_some() {
            return Err(repeated("team", id));
        }
        self.contest.teams.push(Team {
            id: unquoted(id).to_owned(),
            name: filled(unquoted(name)).unwrap_or_else(|| id.to_owned()),
            unofficial: class.trim() == GUEST,
            ..Team::default()
        });
        Ok(())
    }

    fn submit(&mut self, fields: &str) -> Result<(), InputError> {
        let [team, problem, _, seconds, outcome] = split_fields(fields)
            .ok_or_else(|| malformed("s", fields, "team,problem,attempt,seconds,verdict"))?;
        let undeclared = |what, kind, id| {
            InputError::new(
                format_args!("there is no {what} {}", quoted(id)),
                format_args!("add its @{kind} line, or remove this one"),
            )
        };
        limits::at_most(limits::RUNS, self.contest.runs.len() + 1, "runs")?;
        let verdict = outcome.split_once(',').map_or(outcome, |it| it.0);
        let verdict = self.verdicts.verdict(unquoted(verdict));
        let time = ContestTime::from_seconds(number(seconds, "a number of seconds")?);
        self.contest.runs.push(Run {
            team: *(self.teams.get(team_key(team))).ok_or_else(|| undeclared("team", "t", team))?,
            problem: *(self.problems.get(unquoted(problem)))
                .ok_or_else(|| undeclared("problem", "p", problem))?,
            when: When::At(time_inside(time, verdict, self.contest.length.value)),
            verdict,
        });
        Ok(())
    }

    /// Reads the printed table, whose rows begin with an id and end in the columns from `=` on.
    fn take_totals<'t>(&mut self, table: impl Iterator<Item = &'t str>) {
        let mut rows = table.map(|line| line.split_whitespace().collect::<Vec<_>>());
        let Some(header) = rows.find(|row| row.contains(&"=") && row.contains(&"Time")) else {
            return;
        };
        self.is_testsys = true;
        let [solved, time, rank] =
            ["=", "Time", "R"].map(|name| header.iter().rev().position(|heading| *heading == name));
        for row in rows {
            let field = |from_end: Option<usize>| row.iter().rev().nth(from_end?)?.parse().ok();
            let team = row.first().and_then(|id| self.teams.get(team_key(id)));
            if let (Some(&team), Some(solved), Some(time)) = (team, field(solved), field(time)) {
                self.contest.teams[team as usize].printed = Some(Printed {
                    solved: Some(solved),
                    penalty: Some(ContestTime::from_minutes(time.into())),
                    rank: field(rank),
                    ..Printed::default()
                });
            }
        }
    }

    fn rule(&self) -> Rule {
        let mut rule = Rule::ICPC;
        rule.penalty = self.penalties.first().copied().unwrap_or(rule.penalty);
        if self.is_testsys {
            rule.rounding = Rounding::TotalDown;
            if !self.ignores_compile_errors {
                rule.free = VerdictSet::EMPTY;
            }
        }
        rule
    }

    fn into_reading(self) -> Result<Reading, InputError> {
        let rule = self.rule();
        let mut contest = self.contest;
        let (found, stated) = (contest.runs.len(), self.stated_submissions);
        if found < stated {
            return Err(InputError::new(
                format_args!("the file ends after {found} of its {stated} submissions"),
                format_args!(
                    "get the whole file, or write \"@submissions {found}\" to go on without the rest"
                ),
            ));
        }
        let mut notes = Vec::from_iter(self.verdicts.note("left pending"));
        if self.penalties.iter().any(|&it| it != rule.penalty) {
            notes.push("the problems have different penalties; the first one's is used".to_owned());
        }

        contest.rule = Learned::stated(rule);
        contest.freeze_length = (self.freeze_begins)
            .map(|begins| contest.length.value - begins)
            .filter(|&freeze| freeze > ContestTime::ZERO);
        let mut has_runs = vec![false; contest.teams.len()];
        for run in &contest.runs {
            has_runs[run.team as usize] = true;
        }
        contest.retain_teams(|index, team| has_runs[index] || team.name != PADDING_TEAM);
        let format = match self.is_testsys {
            true => "Testsys .dat file",
            false => "Gym ghost .dat file",
        };
        Ok(Reading::new(format, Evidence::Log, contest).with_notes(notes))
    }
}

/// The first fields, and all the rest as the last.
fn split_fields<const N: usize>(fields: &str) -> Option<[&str; N]> {
    let mut parts = fields.splitn(N, [',']);
    let parts: [_; N] = std::array::from_fn(|_| parts.next());
    parts[N - 1].map(|_| parts.map(Option::unwrap_or_default))
}

/// Strips one outer pair of quotes. No escape is agreed, so inner ones stay as they are.
fn unquoted(field: &str) -> &str {
    let field = field.trim();
    let inner = field.strip_prefix('"').and_then(|it| it.strip_suffix('"'));
    inner.unwrap_or(field)
}

fn team_key(id: &str) -> &str {
    unquoted(id).trim_start_matches('0')
}

fn filled(text: &str) -> Option<String> {
    (!text.trim().is_empty()).then(|| text.to_owned())
}

fn number<T: FromStr>(field: &str, what: &str) -> Result<T, InputError> {
    unquoted(field).parse().map_err(|_| {
        InputError::new(format_args!("{} is not {what}", quoted(field)), "write a whole number")
    })
}

fn malformed(kind: &str, fields: &str, layout: &str) -> InputError {
    InputError::new(
        format_args!("{} has too few fields", quoted(&format!("@{kind} {fields}"))),
        format_args!(
            "write \"@{kind} {layout}\"; if this is the last line, the file was cut short"
        ),
    )
}

fn repeated(what: &str, id: &str) -> InputError {
    InputError::new(
        format_args!("the {what} {} is declared twice", quoted(id)),
        format_args!("give each {what} its own id"),
    )
}
