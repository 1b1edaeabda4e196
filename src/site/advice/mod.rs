//! What a user might solve next, and why.
//!
//! Invariant: advice is a function of the site as it is now. Nothing is trained or kept, so it
//! follows every submission, rejudge and merge, and takes no memory between queries.
//!
//! A query reads samples of bounded size (see [`paths`] and [`trend`]), the user's own solves and
//! a few figures for each problem. The number of submissions on the site does not enter.

mod json;
mod level;
mod paths;
mod reason;
mod tally;
#[cfg(test)]
mod tests;
mod trend;

use std::cmp::{Ordering, Reverse};

pub use json::Advice;
pub use reason::Reason;

use super::{Filter, ProblemId, ProblemRef, Site, UserRef};

/// How much each source counts. Before weighting, the paths from the user's latest solve give a
/// problem at most 1, the trend sums to 1, and popularity is the share of users who solved it.
const TREND_WEIGHT: f32 = 8.0;
const POPULARITY_WEIGHT: f32 = 0.3;

/// A source looks at this many submissions for each first solve that it wants, and then makes do
/// with fewer: a flood of wrong answers must not slow a query down.
const SUBMISSIONS_PER_SOLVE: usize = 10;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Strategy {
    /// What suits the user's latest solves, and what is being solved now
    #[default]
    Personal,
    /// The most solvers first, as on uHunt
    MostSolved,
}

/// It deserializes from the API's query.
#[derive(Clone, Copy, Debug, serde::Deserialize)]
#[serde(default)]
pub struct Request {
    #[serde(rename = "by")]
    pub strategy: Strategy,
    pub count: usize,
}

impl Default for Request {
    fn default() -> Self {
        Self { strategy: Strategy::default(), count: 10 }
    }
}

#[derive(Clone, Copy)]
pub struct Suggestion<'a> {
    pub problem: ProblemRef<'a>,
    pub reason: Reason<'a>,
}

/// Problems that the user has not solved, the best first. Fewer than asked for means that no
/// others are left.
pub fn suggest<'a>(
    site: &'a Site,
    user: UserRef<'a>,
    request: Request,
    filter: &Filter,
) -> Vec<Suggestion<'a>> {
    let solved = user.solved_by_index();
    let is_personal = request.strategy == Strategy::Personal && user.solved_count() > 0;
    let evidence = is_personal.then(|| {
        let paths = paths::Paths::around(site, user, &solved);
        Evidence {
            levels: level::Levels::of(site, user, paths.count()),
            paths,
            trend: trend::Trend::now(site, user),
            users: site.user_count() as f32,
        }
    });

    let unsolved = (0..site.problem_count() as u32)
        .filter(|&index| !solved[index as usize])
        .map(|index| site.problem(ProblemId::from_index(index)));
    let mut candidates: Vec<Candidate> = unsolved
        .filter(|problem| problem.details().is_open())
        .filter(filter.test())
        .map(|problem| Candidate {
            score: evidence.as_ref().map_or(0.0, |it| it.score(problem)),
            problem,
        })
        .collect();
    if request.count < candidates.len() {
        candidates.select_nth_unstable_by(request.count, Candidate::order);
        candidates.truncate(request.count);
    }
    candidates.sort_unstable_by(Candidate::order);

    let explained = |Candidate { problem, .. }| Suggestion {
        problem,
        reason: (evidence.as_ref().and_then(|it| it.reason(problem)))
            .unwrap_or_else(|| Reason::popular(problem)),
    };
    candidates.into_iter().map(explained).collect()
}

struct Evidence<'a> {
    paths: paths::Paths<'a>,
    trend: trend::Trend,
    levels: Option<level::Levels<'a>>,
    users: f32,
}

impl<'a> Evidence<'a> {
    /// From paths, the trend and popularity.
    fn terms(&self, problem: ProblemRef) -> [f32; 3] {
        [
            self.paths.score(problem.id()),
            TREND_WEIGHT * self.trend.score(problem.id()),
            POPULARITY_WEIGHT * problem.solver_count() as f32 / self.users,
        ]
    }

    fn score(&self, problem: ProblemRef) -> f32 {
        let (own, factor) = self.levels.as_ref().map_or((0.0, 1.0), |it| it.weigh(problem));
        self.terms(problem).iter().sum::<f32>() * factor + own
    }

    /// That of the largest term, unless it is popularity.
    fn reason(&self, problem: ProblemRef) -> Option<Reason<'a>> {
        let [paths, trend, popularity] = self.terms(problem);
        if let Some(levels) = self.levels.as_ref().filter(|it| {
            let (own, factor) = it.weigh(problem);
            own > factor * popularity.max(paths).max(trend)
        }) {
            levels.reason(problem)
        } else if popularity >= paths.max(trend) {
            None
        } else if paths >= trend {
            self.paths.reason(problem.id())
        } else {
            Some(self.trend.reason(problem.id()))
        }
    }
}

struct Candidate<'a> {
    score: f32,
    problem: ProblemRef<'a>,
}

impl Candidate<'_> {
    /// Ties go by code, numbers in their order, so that the order of imports does not matter.
    fn order(&self, other: &Self) -> Ordering {
        let tie_break = |Self { problem, .. }: &Self| {
            let code = problem.code();
            (Reverse((problem.solver_count(), problem.known_solvers())), code.len(), code)
        };
        (other.score.total_cmp(&self.score)).then_with(|| tie_break(self).cmp(&tie_break(other)))
    }
}
