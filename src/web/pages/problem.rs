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
    /// The latest first solves, where there is no ranking to show.
    solvers: Vec<SubmissionRef<'a>>,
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
    let searched =
        problem.submissions().rev().take(if ranking.is_empty() { 40 * RANKS } else { 0 });
    let sections = visit
        .site
        .lists()
        .flat_map(|list| list.sections.iter().map(move |section| (list, section)));
    let sections = sections
        .filter(|(_, section)| section.problems.iter().any(|(code, _)| code == problem.code()));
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
        solvers: searched.filter(|run| run.is_first_solve()).take(RANKS).collect(),
        lists: sections
            .map(|(list, section)| (list.name.as_str(), section.headings.join(" › ")))
            .take(LATEST)
            .collect(),
        activity: Timeline::new(&problem.submissions(), &visit.calendar),
        latest: problem.submissions().rev().take(LATEST).collect(),
    })
}
