//! What the site knows of a problem.

use std::ops::Range;

use foldhash::HashSet;

use super::log::{Moment, Slot};
use super::{History, Site, UserRef, VerdictCounts};
use crate::logs::Details;
use crate::ranking::{Millis, Ranking, User};

/// A problem, numbered in order of appearance. Indexes are below [`Site::problem_count`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ProblemId(u32);

impl ProblemId {
    pub fn from_index(index: u32) -> Self {
        Self(index)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ProblemFacts {
    pub code: String,
    /// A positive number that names the problem in uHunt's API. It changes only when an import
    /// gives this problem, or another, that number as its `uhunt_pid`.
    pub pid: u32,
    pub title: Option<String>,
    pub url: Option<String>,
    pub time_limit: Option<Millis>,
    /// Its number on uHunt itself.
    pub uhunt_pid: Option<u32>,
    pub details: Details,
}

#[derive(Default)]
pub struct ProblemData {
    pub facts: ProblemFacts,
    /// See [`ProblemRef::number`].
    pub number: Option<u32>,
    /// In order of time.
    pub submissions: Vec<Slot>,
    /// No submission is later.
    pub latest: Moment,
    pub verdicts: VerdictCounts,
    pub ranking: Ranking,
    /// The solvers who are not in the ranking, for want of a running time.
    pub untimed: HashSet<User>,
}

impl ProblemData {
    pub fn solver_count(&self) -> usize {
        self.ranking.len() + self.untimed.len()
    }

    pub fn is_solved_by(&self, user: User) -> bool {
        self.ranking.best(user).is_some() || self.untimed.contains(&user)
    }
}

pub fn number_of(code: &str) -> Option<u32> {
    match code.as_bytes() {
        [b'0'] => Some(0),
        [b'1'..=b'9', rest @ ..] if rest.len() < 9 => code.parse().ok(),
        _ => None,
    }
}

#[derive(Clone, Copy)]
pub struct ProblemRef<'a> {
    site: &'a Site,
    id: ProblemId,
    data: &'a ProblemData,
}

impl<'a> ProblemRef<'a> {
    pub(super) fn new(site: &'a Site, id: ProblemId) -> Self {
        let data = &site.problems[id.index()];
        Self { site, id, data }
    }

    pub fn id(self) -> ProblemId {
        self.id
    }

    /// See [`ProblemFacts::pid`].
    pub fn pid(self) -> u32 {
        self.data.facts.pid
    }

    pub fn code(self) -> &'a str {
        &self.data.facts.code
    }

    /// The code as a number, as on UVa, if it is written as one: up to nine digits with no zero in
    /// front. Two problems never have the same.
    pub fn number(self) -> Option<u32> {
        self.data.number
    }

    /// Numbered problems fall into volumes of a hundred.
    pub fn volume(self) -> Option<u32> {
        Some(self.number()? / 100)
    }

    pub fn title(self) -> Option<&'a str> {
        self.data.facts.title.as_deref()
    }

    /// An http(s) link to the statement.
    pub fn url(self) -> Option<&'a str> {
        self.data.facts.url.as_deref()
    }

    pub fn time_limit(self) -> Option<Millis> {
        self.data.facts.time_limit
    }

    pub fn details(self) -> &'a Details {
        &self.data.facts.details
    }

    pub fn tags(self) -> &'a [String] {
        self.details().tags.as_deref().unwrap_or_default()
    }

    /// Those here or those at its source, whichever are more.
    pub fn known_solvers(self) -> usize {
        self.solver_count().max(self.details().solvers.unwrap_or(0) as usize)
    }

    /// Distinct users with an accepted submission, with a running time or without.
    pub fn solver_count(self) -> usize {
        self.data.solver_count()
    }

    /// The solvers who are not in the ranking, for want of a running time, in no order.
    pub fn untimed_solvers(self) -> impl ExactSizeIterator<Item = UserRef<'a>> {
        self.data.untimed.iter().map(move |&user| self.site.user(user))
    }

    pub fn verdicts(self) -> &'a VerdictCounts {
        &self.data.verdicts
    }

    pub fn ranking(self) -> &'a Ranking {
        &self.data.ranking
    }

    /// In order of time, then of id.
    pub fn submissions(self) -> History<'a> {
        self.site.history(&self.data.submissions)
    }

    /// Those within some Unix seconds. It takes two bisections, so its `len` counts a month or
    /// any other bucket.
    pub fn submissions_within(self, times: Range<i64>) -> History<'a> {
        (self.site).history(self.site.log.within(&self.data.submissions, times))
    }
}
