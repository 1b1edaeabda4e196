//! Advice as `upsolve next` and the API give it.

use serde::Serialize;

use super::{Reason, Suggestion};
use crate::site::UserRef;

#[derive(Serialize)]
pub struct Advice<'a> {
    user: &'a str,
    problems: Vec<Entry<'a>>,
}

#[derive(Serialize)]
struct Entry<'a> {
    problem: &'a str,
    title: Option<&'a str>,
    url: Option<&'a str>,
    solvers: usize,
    source: &'a str,
    rating: Option<i32>,
    tags: &'a [String],
    reason: String,
    evidence: Reason<'a>,
}

impl<'a> Advice<'a> {
    pub fn new(user: UserRef<'a>, suggestions: &[Suggestion<'a>]) -> Self {
        let entry = |&Suggestion { problem, reason }: &Suggestion<'a>| Entry {
            problem: problem.code(),
            title: problem.title(),
            url: problem.url(),
            solvers: problem.solver_count(),
            source: problem.source(),
            rating: problem.details().rating,
            tags: problem.tags(),
            reason: reason.to_string(),
            evidence: reason,
        };
        Self { user: user.name(), problems: suggestions.iter().map(entry).collect() }
    }
}
