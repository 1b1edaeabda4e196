//! What a log or a request tells the site.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

use super::Origin;
use crate::base::Verdict;
use crate::ranking::Millis;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Record<'a> {
    /// Where the records after it come from.
    Origin(Origin),
    Submission(Submission<'a>),
    Problem(Box<ProblemInfo>),
    List(ProblemList),
    User(Box<UserInfo>),
}

impl Record<'_> {
    pub fn into_owned(self) -> Record<'static> {
        match self {
            Self::Origin(origin) => Record::Origin(origin),
            Self::Submission(submission) => Record::Submission(submission.into_owned()),
            Self::Problem(problem) => Record::Problem(problem),
            Self::List(list) => Record::List(list),
            Self::User(user) => Record::User(user),
        }
    }
}

/// A submission's id at its source.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(untagged)]
pub enum Key {
    /// It grows with time.
    Number(u64),
    Word(Box<str>),
}

impl Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Word(word) => word.fmt(f),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Submission<'a> {
    pub id: Key,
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
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct ProblemInfo {
    pub code: String,
    pub title: Option<String>,
    /// An http(s) link to the statement.
    pub url: Option<String>,
    pub time_limit: Option<Millis>,
    /// uHunt's own id, by which its saved replies name the problem.
    pub uhunt_pid: Option<u32>,
    pub details: Details,
}

/// What a source or the operator says of a problem. This is stored.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Details {
    /// Nothing for the main source.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tags: Option<Vec<String>>,
    /// On its source's own scale, where more is harder.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rating: Option<i32>,
    /// At its source.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub solvers: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hidden_by_judge: Option<bool>,
    /// The operator's word, which goes before the judge's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hidden: Option<bool>,
    /// The Unix second until which its submissions are not shown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub held_until: Option<u32>,
    /// The code of the problem that it was merged into.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub same_as: Option<String>,
    /// Its code is kept, so that no import brings it back.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub deleted: bool,
}

impl Details {
    /// Whether readers may know of the problem.
    pub fn is_listed(&self) -> bool {
        self.hidden.or(self.hidden_by_judge) != Some(true)
            && self.same_as.is_none()
            && !self.deleted
    }

    /// Whether they may also know its submissions.
    pub fn is_open(&self) -> bool {
        self.is_listed() && self.held_until.is_none()
    }
}

impl ProblemInfo {
    /// Whether it says more than the code.
    pub fn has_facts(&self) -> bool {
        self.title.is_some()
            || self.url.is_some()
            || self.time_limit.is_some()
            || self.uhunt_pid.is_some()
            || self.details != Details::default()
    }
}

/// A named selection of problems, such as a book's exercises. It replaces a list of its name.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct ProblemList {
    pub name: String,
    pub sections: Vec<Section>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Section {
    /// The chapter, then each heading below it: at most three.
    pub headings: Vec<String>,
    /// Codes, each with whether the list stars it.
    pub problems: Vec<(String, bool)>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct UserInfo {
    pub name: String,
    /// The names that they had before a rename or a merge.
    pub former: Vec<String>,
    pub profile: Profile,
}

/// What the operator says of a user. This is stored. In a change, what is given replaces what is
/// stored, and an empty value removes it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Profile {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub display_name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub groups: Option<BTreeSet<String>>,
    /// By the name of their source.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub handles: BTreeMap<String, BTreeSet<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hidden: Option<bool>,
}

impl Profile {
    pub fn is_hidden(&self) -> bool {
        self.hidden == Some(true)
    }
}

impl From<ProblemInfo> for Record<'_> {
    fn from(problem: ProblemInfo) -> Self {
        Self::Problem(Box::new(problem))
    }
}
