//! A user's other tabs: what to solve next, the solved problems, and all submissions.

use std::cmp::Reverse;

use askama::Template;

use super::visit::{Outcome, Pager, Visit, render};
use super::{format, links, problems};
use crate::ranking::Millis;
use crate::site::advice::{self, Request, Strategy, Suggestion};
use crate::site::{SubmissionRef, UserRef};

const ROWS: usize = 50;

#[derive(Template)]
#[template(path = "user_next.html")]
struct Next<'a> {
    visit: &'a Visit<'a>,
    user: UserRef<'a>,
    is_personal: bool,
    choices: problems::Choices<'a>,
    suggestions: Vec<Suggestion<'a>>,
}

pub fn next(visit: &Visit<'_>) -> Outcome {
    let user = visit.user_named(&visit.subject)?;
    let is_personal = visit.text("by") != "most-solved";
    let request = Request {
        strategy: if is_personal { Strategy::Personal } else { Strategy::MostSolved },
        count: visit.number("count").unwrap_or(25).clamp(1, 100),
    };
    let suggestions = advice::suggest(visit.site, user, request, &problems::filter(visit));
    render(&Next {
        visit,
        user,
        is_personal,
        choices: problems::Choices::of(visit.site),
        suggestions,
    })
}

struct Solve<'a> {
    first: SubmissionRef<'a>,
    best: Option<Millis>,
    behind: Option<Millis>,
}

#[derive(Template)]
#[template(path = "user_solved.html")]
struct Solved<'a> {
    visit: &'a Visit<'a>,
    user: UserRef<'a>,
    pager: Pager,
    rows: Vec<Solve<'a>>,
}

pub fn solved<'a>(visit: &Visit<'a>) -> Outcome {
    let user = visit.user_named(&visit.subject)?;
    let row = |first: SubmissionRef<'a>| {
        let best = first.problem().ranking().best(user.id()).map(|run| run.time);
        Solve { first, best, behind: format::behind(first.problem(), best) }
    };
    let pager = visit.pager(user.solved_count(), ROWS, None);
    let rows = if visit.text("sort") == "gap" {
        let mut rows: Vec<_> = user.solves().rev().map(row).collect();
        rows.sort_by_key(|row| Reverse(row.behind));
        pager.cut(rows.into_iter())
    } else {
        pager.cut(user.solves().rev()).into_iter().map(row).collect()
    };
    render(&Solved { visit, user, pager, rows })
}

#[derive(Template)]
#[template(path = "user_submissions.html")]
struct Submissions<'a> {
    visit: &'a Visit<'a>,
    user: UserRef<'a>,
    pager: Pager,
    rows: Vec<SubmissionRef<'a>>,
}

pub fn submissions(visit: &Visit<'_>) -> Outcome {
    let user = visit.user_named(&visit.subject)?;
    let pager = visit.pager(user.submissions().len(), ROWS, None);
    render(&Submissions { visit, user, rows: pager.cut(user.newest()), pager })
}
