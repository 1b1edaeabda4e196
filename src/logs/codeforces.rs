//! Saved replies of Codeforces: `user.status`, `contest.status` and `problemset.problems`.

use super::json_stream::{AS_SENT, Item, scalar};
use super::rows::Rows;
use super::{numbers, people};
use crate::base::codeforces::{self, FIRST_GYM, Problem};
use crate::base::{InputError, Verdict, names};
use crate::logs::{Details, Judge, Key, ProblemInfo, Record, Submission};
use crate::ranking::Millis;
use serde::Deserialize;

pub fn submission(item: &Item, rows: &mut Rows) -> Result<(), InputError> {
    let run: codeforces::Submission = item.parse("a Codeforces submission")?;
    let code = code(&run.problem)?;
    rows.enter(Some(Judge::Codeforces.name()), None)?;
    if rows.is_new(&code) {
        rows.emit(
            facts(&run.problem, item.get("problem").map_or(&[], |it| it.get().as_bytes()))?.into(),
        )?;
    }
    let verdict = match run.verdict_name() {
        "OK" if run.is_tested_in_part() => Ok(Verdict::Pending),
        name => rows.verdict(name, Some(Judge::Codeforces), None),
    };
    let language = run.programming_language.as_ref().map(|it| names::name(it.as_str()));
    let time = run.creation_time_seconds.and_then(|it| it.try_into().ok());
    let submission = Submission {
        id: numbers::id(&run.id.to_string())?,
        time: time.ok_or_else(|| InputError::new("creationTimeSeconds is not a time", AS_SENT))?,
        user: "".into(),
        problem: code.as_str().into(),
        verdict: verdict.map_err(|it| it.at("verdict"))?,
        runtime: run.time_consumed_millis.and_then(|it| it.try_into().ok()).map(Millis),
        memory_kb: (run.memory_consumed_bytes).and_then(|it| it.div_ceil(1024).try_into().ok()),
        language: language.transpose()?.map(Into::into),
    };
    let mut members = run.author.handles();
    // A gym's ghost has only its team's name.
    if members.is_empty() {
        members.push(run.author.team_name.as_str());
    }
    for &member in &members {
        let user = names::name(member).map_err(|it| it.at("author"))?;
        // Each member of a team gets the run, under an id of their own.
        let own_id = || Key::Word(format!("{}/{}", run.id, user.to_lowercase()).into());
        let id = if members.len() > 1 { own_id() } else { submission.id.clone() };
        rows.emit(Record::Submission(Submission { id, user: user.into(), ..submission.clone() }))?;
    }
    Ok(())
}

pub fn problem(item: &Item, rows: &mut Rows) -> Result<(), InputError> {
    let problem: Problem = item.parse("a Codeforces problem")?;
    rows.enter(Some(Judge::Codeforces.name()), None)?;
    rows.emit(facts(&problem, item.text)?.into())
}

pub fn refusal(item: &Item, _: &mut Rows) -> Result<(), InputError> {
    let comment = item.get("comment").map(scalar).transpose()?;
    Err(codeforces::refusal(&comment.unwrap_or_default()))
}

/// The name of its contest or set, and where on the site that has its problems.
fn set_of(problem: &Problem) -> Result<(String, String), InputError> {
    Ok(match (problem.contest_id, &problem.problemset_name) {
        (Some(id @ FIRST_GYM..), _) => (id.to_string(), format!("gym/{id}/problem")),
        (Some(id), _) => (id.to_string(), format!("contest/{id}/problem")),
        (None, Some(set)) => (set.to_string(), format!("problemsets/{set}/problem/99999")),
        (None, None) => return Err(InputError::new("the problem has no contestId", AS_SENT)),
    })
}

fn code(problem: &Problem) -> Result<String, InputError> {
    let index = problem.index.as_str();
    // A few contests number their problems, and 921 with 01 must not read as 92101.
    let joint = if index.starts_with(|c: char| c.is_ascii_digit()) { "-" } else { "" };
    names::name(&format!("{}{joint}{index}", set_of(problem)?.0)).map(str::to_owned)
}

/// `json` is the problem's object, whose further fields are read only here.
fn facts(problem: &Problem, json: &[u8]) -> Result<ProblemInfo, InputError> {
    #[derive(Default, Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct More {
        rating: Option<i32>,
        tags: Option<Vec<String>>,
        solved_count: Option<u32>,
    }
    let More { rating, tags, solved_count } = serde_json::from_slice(json).unwrap_or_default();
    let (path, index) = (set_of(problem)?.1, problem.index.as_str());
    let tags = tags.map(people::labels).transpose()?;
    Ok(ProblemInfo {
        code: code(problem)?,
        title: names::title(problem.name.as_str())?,
        url: Some(names::link(&format!("https://codeforces.com/{path}/{index}"))?),
        details: Details { tags, rating, solvers: solved_count, ..Details::default() },
        ..ProblemInfo::default()
    })
}

/// Whether two problems of one title are one. The divisions of a round are contests with
/// neighbouring ids, and its mirrors may come a little later.
pub fn are_twins([one, other]: [(&str, &Details); 2]) -> bool {
    let contest = |code: &str| {
        let id = code.split(|it: char| !it.is_ascii_digit()).next()?.parse::<u64>().ok();
        id.filter(|&id| id < FIRST_GYM)
    };
    let farthest = if one.1.rating.is_some() { 50 } else { 3 };
    // The problem set has each problem once, and it alone counts solvers.
    one.1.solvers.and(other.1.solvers).is_none()
        && one.1.rating == other.1.rating
        && contest(one.0)
            .zip(contest(other.0))
            .is_some_and(|(a, b)| (1..=farthest).contains(&a.abs_diff(b)))
}
