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
    reason: String,
    evidence: Evidence<'a>,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Evidence<'a> {
    After { problem: &'a str, people: usize, of: usize },
    Before { problem: &'a str, people: usize, of: usize },
    Trending { solves: usize, of: usize },
    Popular { solvers: usize },
}

impl<'a> Advice<'a> {
    pub fn new(user: UserRef<'a>, suggestions: &[Suggestion<'a>]) -> Self {
        let entry = |&Suggestion { problem, reason }: &Suggestion<'a>| Entry {
            problem: problem.code(),
            title: problem.title(),
            url: problem.url(),
            solvers: problem.solver_count(),
            reason: reason.to_string(),
            evidence: reason.into(),
        };
        Self { user: user.name(), problems: suggestions.iter().map(entry).collect() }
    }
}

impl<'a> From<Reason<'a>> for Evidence<'a> {
    fn from(reason: Reason<'a>) -> Self {
        match reason {
            Reason::After { anchor, people, of } => {
                Self::After { problem: anchor.code(), people, of }
            }
            Reason::Before { anchor, people, of } => {
                Self::Before { problem: anchor.code(), people, of }
            }
            Reason::Trending { solves, of } => Self::Trending { solves, of },
            Reason::Popular { solvers } => Self::Popular { solvers },
        }
    }
}
