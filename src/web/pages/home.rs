//! The home page, and the search.

use std::sync::Arc;

use askama::Template;
use axum::response::{IntoResponse, Redirect};
use jiff::Timestamp;

use super::live::ROWS;
use super::visit::{Outcome, Pager, Visit, render};
use super::{format, links};
use crate::practice::Practice;
use crate::site::{ProblemRef, SubmissionRef, UserRef};

#[derive(Template)]
#[template(path = "home.html")]
struct Home<'a> {
    visit: &'a Visit<'a>,
    newest: Vec<SubmissionRef<'a>>,
    /// The latest few that are not over.
    contests: Vec<Arc<Practice>>,
}

pub fn show(visit: &Visit<'_>) -> Outcome {
    let (practices, now) = (visit.practices.all().into_iter().rev(), Timestamp::now());
    let contests = practices.filter(|practice| !practice.is_over(now)).take(3).collect();
    render(&Home { visit, newest: visit.site.newest().take(ROWS).collect(), contests })
}

#[derive(Template)]
#[template(path = "search.html")]
struct Search<'a> {
    visit: &'a Visit<'a>,
    users: Vec<UserRef<'a>>,
    problems: Vec<ProblemRef<'a>>,
    /// Its total stops one past this page, since counting every match would be slow.
    pager: Pager,
}

/// A text that is exactly one user's name or one problem's code leads straight there.
pub fn search(visit: &Visit<'_>) -> Outcome {
    const ROWS_FOUND: usize = 30;
    let (site, text) = (visit.site, visit.text("q"));
    let address = match (site.user_by_name(text), site.problem_by_code(text)) {
        _ if text.is_empty() => "/".to_owned(),
        (Some(user), None) => links::user(user.name()),
        (None, Some(problem)) => links::problem(problem.code()),
        _ => {
            let limit = visit.number("from").unwrap_or(1).max(1) + ROWS_FOUND;
            let (users, problems) =
                (site.search_users(text, limit), site.search_problems(text, limit));
            let pager = visit.pager(users.len().max(problems.len()), ROWS_FOUND, None);
            let (users, problems) = (pager.cut(users.into_iter()), pager.cut(problems.into_iter()));
            return render(&Search { visit, users, problems, pager });
        }
    };
    Ok(Redirect::to(&address).into_response())
}
