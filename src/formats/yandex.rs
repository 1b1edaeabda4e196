//! Reads the XML log that a contest's administrator exports from Yandex.Contest.

use jiff::Timestamp;

use super::ledger::Ledger;
use super::xml::{self, Field, Step, Tag};
use super::{Evidence, Reading};
use crate::base::dates::Dates;
use crate::base::{InputError, Verdict};
use crate::contest::{ContestTime, Problem, Team};

pub fn read(text: &str) -> Result<Reading, InputError> {
    let (mut ledger, mut saved) = (Ledger::default(), None);
    xml::walk(text, |path, step| {
        match (path, step) {
            (["events", "submit"], Step::Open(tag)) => add_run(&mut ledger, tag)?,
            (["users", "user"], Step::Open(tag)) => add_user(&mut ledger, tag)?,
            (["problems", "problem"], Step::Open(tag)) => {
                let [label, title] = tag.fields(["title", "longName"])?;
                let problem = Problem { label: label.required()?, title: title.filled() };
                ledger.add_problem(problem.label.clone(), problem)?;
            }
            (["settings", "contestName"], Step::Close(name)) => {
                ledger.contest.title = Field::new("contestName", name).filled();
            }
            (["settings", "duration"], Step::Close(length)) => {
                ledger.set_length(Field::new("duration", length).read(ContestTime::from_clock)?);
            }
            ([], Step::Open(tag)) => {
                let [time] = tag.fields(["generationTime"])?;
                saved = Dates::default().moment(time.text()).ok();
            }
            _ => {}
        }
        Ok(())
    })?;
    ledger.saved_at = saved.zip(ledger.contest.start).map(|(saved, start)| {
        ContestTime::from_millis(saved.as_millisecond() - start.as_millisecond())
    });
    ledger.into_reading("Yandex.Contest log", Evidence::Log)
}

fn add_user(ledger: &mut Ledger, user: Tag<'_>) -> Result<(), InputError> {
    let [id, name, login, kind] =
        user.fields(["id", "displayedName", "loginName", "participationType"])?;
    if kind.text() == "HIDDEN" {
        return ledger.add_hidden_team(id.required()?);
    }
    // An ordinary entrant has no type.
    let team = Team {
        id: id.required()?,
        name: name.or(login).text().into(),
        unofficial: !kind.text().is_empty(),
        disqualified: kind.text() == "DISQUALIFIED",
        badges: Vec::from_iter(kind.filled().map(|kind| kind.to_lowercase())),
        ..Team::default()
    };
    ledger.add_team(team).map(drop)
}

fn add_run(ledger: &mut Ledger, submit: Tag<'_>) -> Result<(), InputError> {
    let [time, instant, problem, user, verdict, score] = submit.fields([
        "contestTime",
        "absoluteTime",
        "problemTitle",
        "userId",
        "verdict",
        "score",
    ])?;
    let verdict = match verdict.text() {
        // `AC` is "accepted for testing", and a crash is the judge's.
        "" | "AC" | "Crash" => Verdict::Pending,
        "PCF" | "PrecompileCheckFailed" => Verdict::CompileError,
        "IG" => Verdict::Waived,
        name => ledger.verdicts.verdict(name),
    };
    ledger.weigh(verdict, score.optional()?)?;
    let (millis, runs) = (time.required()?, ledger.contest.runs.len());
    ledger.add_run(user.text(), problem.text(), ContestTime::from_millis(millis), verdict)?;
    // Each entrant has a clock of its own, and the first run that counts tells when they began.
    if runs == 0 {
        let start = instant.optional::<i64>()?.map(|instant| instant.saturating_sub(millis));
        ledger.contest.start = start.and_then(|start| Timestamp::from_millisecond(start).ok());
    }
    Ok(())
}
