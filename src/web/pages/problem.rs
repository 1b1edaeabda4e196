//! One problem: its speed ranking, its verdicts and its activity.

use askama::Template;

use super::chart::Timeline;
use super::visit::{Outcome, Pager, Visit, render};
use super::{format, links};
use crate::base::text::quoted;
use crate::site::{ProblemRef, SubmissionRef, UserRef};

const RANKS: usize = 25;
const LATEST: usize = 10;

#[derive(Template)]
#[template(path = "problem.html")]
struct Page<'a> {
    visit: &'a Visit<'a>,
    problem: ProblemRef<'a>,
    viewer: Option<UserRef<'a>>,
    viewer_rank: Option<usize>,
    pager: Pager,
    ranked: Vec<(usize, SubmissionRef<'a>)>,
    untimed: Vec<(UserRef<'a>, Option<u32>)>,
    /// Each list that has the problem, with its headings there.
    lists: Vec<(&'a str, String)>,
    activity: Option<Timeline>,
    latest: Vec<SubmissionRef<'a>>,
}

pub fn show(visit: &Visit<'_>) -> Outcome {
    let problem = visit.site.problem_by_code(&visit.subject);
    let problem = problem.ok_or_else(|| {
        visit.missing(&format!("There is no problem {}.", quoted(&visit.subject)), "")
    })?;
    let (ranking, viewer) = (problem.ranking(), visit.viewer()?);
    let viewer_rank = viewer.and_then(|user| ranking.rank(user.id()));
    let pager = visit.pager(ranking.len(), RANKS, viewer_rank);
    let sections = visit
        .site
        .lists()
        .flat_map(|list| list.sections.iter().map(move |section| (list, section)));
    let sections = sections.filter(|(_, section)| {
        section
            .problems
            .iter()
            .any(|(code, _)| [problem.code(), &visit.subject].contains(&code.as_str()))
    });
    let bests = ranking.range(pager.first..pager.end).into_iter();
    render(&Page {
        visit,
        problem,
        viewer,
        viewer_rank,
        ranked: (pager.first..)
            .zip(bests.filter_map(|best| visit.site.submission(best.id)))
            .collect(),
        pager,
        untimed: untimed_solvers(problem),
        lists: sections
            .map(|(list, section)| (list.name.as_str(), section.headings.join(" › ")))
            .take(LATEST)
            .collect(),
        activity: Timeline::new(&problem.submissions(), &visit.calendar),
        latest: problem.submissions().rev().take(LATEST).collect(),
    })
}

/// Some of the solvers whom the ranking lacks: the latest with their dates, and then others.
/// Only recent submissions are searched for a date, since a problem may have millions.
fn untimed_solvers(problem: ProblemRef<'_>) -> Vec<(UserRef<'_>, Option<u32>)> {
    let wanted = problem.untimed_solvers().len().min(RANKS);
    let solves = problem.submissions().rev().take(40 * RANKS).filter(|run| run.is_first_solve());
    let untimed = solves
        .filter(|run| run.runtime().is_none() && problem.ranking().best(run.user_id()).is_none());
    let mut rows: Vec<_> = untimed.take(wanted).map(|run| (run.user(), Some(run.time()))).collect();
    let is_undated = |user: &UserRef<'_>| rows.iter().all(|(dated, _)| dated.id() != user.id());
    let mut others: Vec<_> =
        problem.untimed_solvers().filter(is_undated).take(wanted - rows.len()).collect();
    others.sort_unstable_by_key(|user| user.name());
    rows.extend(others.into_iter().map(|user| (user, None)));
    rows
}
