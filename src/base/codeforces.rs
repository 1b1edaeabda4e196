//! The objects of the Codeforces API, from which both contests and logs are read.

use serde::Deserialize;

use super::error::InputError;
use super::json::Text;

/// Contests from this id on are gyms.
pub const FIRST_GYM: u64 = 100_000;

/// A contest has no use for the fields of type `Number`, and is quicker to skip them.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Submission<'a, Number = u64> {
    pub id: u64,
    pub contest_id: Option<u64>,
    pub creation_time_seconds: Option<Number>,
    /// From the author's own start. A run in practice has the largest `i32`.
    pub relative_time_seconds: Option<i64>,
    #[serde(borrow)]
    pub problem: Problem<'a>,
    pub author: Party<'a>,
    pub programming_language: Option<Text<'a>>,
    verdict: Option<Text<'a>>,
    testset: Option<Text<'a>>,
    pub time_consumed_millis: Option<Number>,
    pub memory_consumed_bytes: Option<Number>,
    pub points: Option<f32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Problem<'a> {
    pub contest_id: Option<u64>,
    pub problemset_name: Option<Box<str>>,
    #[serde(borrow)]
    pub index: Text<'a>,
    #[serde(default)]
    pub name: Text<'a>,
    pub points: Option<f32>,
}

/// Ghosts have no id, so a party is known by all of this.
#[derive(Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Party<'a> {
    #[serde(borrow)]
    pub team_name: Text<'a>,
    members: Vec<Member<'a>>,
    pub participant_type: Participation,
    pub ghost: bool,
    start_time_seconds: Option<i64>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Participation {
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

impl<Number> Submission<'_, Number> {
    pub fn verdict_name(&self) -> &str {
        self.verdict.as_ref().map_or("TESTING", Text::as_str)
    }

    /// Whether it has run only on the tests that are used during a round.
    pub fn is_tested_in_part(&self) -> bool {
        matches!(self.testset.as_ref().map(Text::as_str), Some("PRETESTS" | "SAMPLES"))
    }
}

impl Party<'_> {
    pub fn handles(&self) -> Vec<&str> {
        self.members.iter().map(|member| member.handle.as_str()).collect()
    }
}

/// Here it is the judge that has `FAILED`. `REJECTED` is a wrong try: a gym's ghosts have no other.
pub fn usual_spelling(verdict: &str) -> &str {
    if verdict == "FAILED" { "judge error" } else { verdict }
}

/// The error for a reply whose status is `FAILED`.
pub fn refusal(comment: &str) -> InputError {
    let cause = format_args!("Codeforces refused the request: {comment:.300}");
    InputError::new(cause, "correct the request or the handle")
}
