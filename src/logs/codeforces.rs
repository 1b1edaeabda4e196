//! Saved replies of Codeforces: `user.status`, `contest.status` and `problemset.problems`.

use serde::Deserialize;

use super::columns::Judge;
use super::json_stream::Item;
use super::numbers;
use super::rows::Rows;
use crate::base::error::InputError;
use crate::base::names;
use crate::base::text::quoted;
use crate::logs::{ProblemInfo, Record, Submission};
use crate::ranking::Millis;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Run {
    id: u64,
    creation_time_seconds: u32,
    problem: Problem,
    author: Party,
    programming_language: Option<String>,
    verdict: Option<String>,
    time_consumed_millis: Option<u32>,
    memory_consumed_bytes: Option<u64>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Problem {
    contest_id: Option<u32>,
    problemset_name: Option<String>,
    index: String,
    name: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Party {
    members: Vec<Member>,
    team_name: Option<String>,
}

#[derive(Deserialize)]
struct Member {
    handle: String,
}

pub fn submission(item: &Item, rows: &mut Rows) -> Result<(), InputError> {
    let run: Run = item.parse("a Codeforces submission")?;
    let problem = run.problem.facts()?;
    if rows.is_new(&problem.code) {
        rows.emit(Record::Problem(problem.clone()))?;
    }
    let handles: Vec<_> = run.author.members.into_iter().map(|it| it.handle).collect();
    let user = match run.author.team_name {
        Some(team) if handles.len() != 1 => {
            (rows.notes).insert("a team's submissions are filed under the team's name");
            team
        }
        _ => handles.join(" + "),
    };
    let verdict = run.verdict.as_deref().unwrap_or("TESTING");
    let verdict = rows.verdict(verdict, Some(Judge::Codeforces));
    let language = run.programming_language.as_deref().map(names::name);
    rows.emit(Record::Submission(Submission {
        id: numbers::id(&run.id.to_string())?,
        time: run.creation_time_seconds,
        user: names::name(&user).map_err(|it| it.at("author"))?.into(),
        problem: problem.code.into(),
        verdict: verdict.map_err(|it| it.at("verdict"))?,
        runtime: run.time_consumed_millis.map(Millis),
        memory_kb: (run.memory_consumed_bytes).and_then(|it| it.div_ceil(1024).try_into().ok()),
        language: language.transpose()?.map(Into::into),
    }))
}

pub fn problem(item: &Item, rows: &mut Rows) -> Result<(), InputError> {
    let problem: Problem = item.parse("a Codeforces problem")?;
    rows.emit(Record::Problem(problem.facts()?))
}

pub fn refusal(item: &Item, _: &mut Rows) -> Result<(), InputError> {
    #[derive(Deserialize)]
    struct Refusal {
        comment: String,
    }
    let Refusal { comment } = item.parse("a reply of Codeforces")?;
    let cause = format_args!("Codeforces refused the request: {}", quoted(&comment));
    Err(InputError::new(cause, "ask again, and save the new reply"))
}

impl Problem {
    fn facts(&self) -> Result<ProblemInfo, InputError> {
        const FIRST_GYM: u32 = 100_000;
        let index = &self.index;
        // A few contests number their problems, and 921 with 01 must not read as 92101.
        let joint = if index.starts_with(|c: char| c.is_ascii_digit()) { "-" } else { "" };
        let (set, path) = match (self.contest_id, &self.problemset_name) {
            (Some(id @ FIRST_GYM..), _) => (id.to_string(), format!("gym/{id}/problem")),
            (Some(id), _) => (id.to_string(), format!("contest/{id}/problem")),
            (None, Some(set)) => (set.clone(), format!("problemsets/{set}/problem/99999")),
            (None, None) => {
                let remedy = "compare it with the reply as the judge sent it";
                return Err(InputError::new("the problem has no contestId", remedy));
            }
        };
        Ok(ProblemInfo {
            code: names::name(&format!("{set}{joint}{index}"))?.to_owned(),
            title: names::title(self.name.as_deref().unwrap_or_default())?,
            url: Some(names::link(&format!("https://codeforces.com/{path}/{index}"))?),
            ..ProblemInfo::default()
        })
    }
}
