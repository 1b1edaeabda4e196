//! What a log or a request tells the site.

use std::borrow::Cow;

use crate::base::Verdict;
use crate::ranking::{Millis, SubmissionId};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Record<'a> {
    Submission(Submission<'a>),
    Problem(ProblemInfo),
    List(ProblemList),
    User(UserNames),
}

impl Record<'_> {
    pub fn into_owned(self) -> Record<'static> {
        match self {
            Self::Submission(submission) => Record::Submission(submission.into_owned()),
            Self::Problem(problem) => Record::Problem(problem),
            Self::List(list) => Record::List(list),
            Self::User(user) => Record::User(user),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Submission<'a> {
    pub id: SubmissionId,
    /// Unix seconds.
    pub time: u32,
    pub user: Cow<'a, str>,
    pub problem: Cow<'a, str>,
    pub verdict: Verdict,
    pub runtime: Option<Millis>,
    pub memory_kb: Option<u32>,
    pub language: Option<Cow<'a, str>>,
}

impl Submission<'_> {
    pub fn into_owned(self) -> Submission<'static> {
        Submission {
            user: self.user.into_owned().into(),
            problem: self.problem.into_owned().into(),
            language: self.language.map(|it| it.into_owned().into()),
            ..self
        }
    }
}

/// Facts about a problem. Each one that is given replaces the one stored.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ProblemInfo {
    pub code: String,
    pub title: Option<String>,
    /// An http(s) link to the statement.
    pub url: Option<String>,
    pub time_limit: Option<Millis>,
    /// uHunt's own id, by which its saved replies name the problem.
    pub uhunt_pid: Option<u32>,
}

impl ProblemInfo {
    /// Whether it says more than the code.
    pub fn has_facts(&self) -> bool {
        self.title.is_some()
            || self.url.is_some()
            || self.time_limit.is_some()
            || self.uhunt_pid.is_some()
    }
}

/// A named selection of problems, such as a book's exercises. It replaces a list of its name.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ProblemList {
    pub name: String,
    pub sections: Vec<Section>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Section {
    /// The chapter, then each heading below it: at most three.
    pub headings: Vec<String>,
    /// Codes, each with whether the list stars it.
    pub problems: Vec<(String, bool)>,
}

/// A user, and the names that they had before a rename or a merge.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct UserNames {
    pub name: String,
    pub former: Vec<String>,
}
