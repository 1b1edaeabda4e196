//! Saved replies of Codeforces: `user.status`, `contest.status` and `problemset.problems`.

use super::columns::Judge;
use super::json_stream::{AS_SENT, Item, scalar};
use super::numbers;
use super::rows::Rows;
use crate::base::codeforces::{self, FIRST_GYM, Problem};
use crate::base::{InputError, Verdict, names};
use crate::logs::{ProblemInfo, Record, Submission};
use crate::ranking::Millis;

pub fn submission(item: &Item, rows: &mut Rows) -> Result<(), InputError> {
    let run: codeforces::Submission = item.parse("a Codeforces submission")?;
    let problem = facts(&run.problem)?;
    if rows.is_new(&problem.code) {
        rows.emit(Record::Problem(problem.clone()))?;
    }
    let handles = run.author.handles();
    let user = match run.author.team_name.filled() {
        Some(team) if handles.len() != 1 => {
            (rows.notes).insert("a team's submissions are filed under the team's name");
            team
        }
        _ => handles.join(" + "),
    };
    let verdict = match run.verdict_name() {
        "OK" if run.is_tested_in_part() => Ok(Verdict::Pending),
        name => rows.verdict(name, Some(Judge::Codeforces), None),
    };
    let language = run.programming_language.as_ref().map(|it| names::name(it.as_str()));
    let time = run.creation_time_seconds.and_then(|it| it.try_into().ok());
    rows.emit(Record::Submission(Submission {
        id: numbers::id(&run.id.to_string())?,
        time: time.ok_or_else(|| InputError::new("creationTimeSeconds is not a time", AS_SENT))?,
        user: names::name(&user).map_err(|it| it.at("author"))?.into(),
        problem: problem.code.into(),
        verdict: verdict.map_err(|it| it.at("verdict"))?,
        runtime: run.time_consumed_millis.and_then(|it| it.try_into().ok()).map(Millis),
        memory_kb: (run.memory_consumed_bytes).and_then(|it| it.div_ceil(1024).try_into().ok()),
        language: language.transpose()?.map(Into::into),
    }))
}

pub fn problem(item: &Item, rows: &mut Rows) -> Result<(), InputError> {
    let problem: Problem = item.parse("a Codeforces problem")?;
    rows.emit(Record::Problem(facts(&problem)?))
}

pub fn refusal(item: &Item, _: &mut Rows) -> Result<(), InputError> {
    let comment = item.get("comment").map(scalar).transpose()?;
    Err(codeforces::refusal(&comment.unwrap_or_default()))
}

fn facts(problem: &Problem) -> Result<ProblemInfo, InputError> {
    let index = problem.index.as_str();
    // A few contests number their problems, and 921 with 01 must not read as 92101.
    let joint = if index.starts_with(|c: char| c.is_ascii_digit()) { "-" } else { "" };
    let (set, path) = match (problem.contest_id, &problem.problemset_name) {
        (Some(id @ FIRST_GYM..), _) => (id.to_string(), format!("gym/{id}/problem")),
        (Some(id), _) => (id.to_string(), format!("contest/{id}/problem")),
        (None, Some(set)) => (set.to_string(), format!("problemsets/{set}/problem/99999")),
        (None, None) => return Err(InputError::new("the problem has no contestId", AS_SENT)),
    };
    Ok(ProblemInfo {
        code: names::name(&format!("{set}{joint}{index}"))?.to_owned(),
        title: names::title(problem.name.as_str())?,
        url: Some(names::link(&format!("https://codeforces.com/{path}/{index}"))?),
        ..ProblemInfo::default()
    })
}
