//! All problems, and the sortable table that other pages show too.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use askama::Template;

use super::visit::{Outcome, Pager, Visit, render};
use super::{format, links};
use crate::site::{Filter, ProblemRef, Site, UserRef};

const ROWS: usize = 100;

type Compare = fn(&ProblemRef<'_>, &ProblemRef<'_>) -> Ordering;

/// Each column's key in the address, its heading, and its first order.
const COLUMNS: [(&str, &str, Compare); 8] = [
    ("code", "Code", by_code),
    ("title", "Title", |a, b| {
        (a.title().is_none(), a.title()).cmp(&(b.title().is_none(), b.title()))
    }),
    ("level", "Level", |a, b| b.known_solvers().cmp(&a.known_solvers())),
    ("rating", "Rating", |a, b| {
        let [a, b] = [a, b].map(|problem| problem.details().rating);
        (a.is_none(), a).cmp(&(b.is_none(), b))
    }),
    ("solvers", "Solvers", |a, b| b.solver_count().cmp(&a.solver_count())),
    ("submissions", "Submissions", |a, b| b.submissions().len().cmp(&a.submissions().len())),
    ("accepted", "Accepted", |a, b| {
        format::acceptance(b.verdicts()).cmp(&format::acceptance(a.verdicts()))
    }),
    ("best", "Best time", |a, b| {
        let [a, b] = [a, b].map(|problem| problem.ranking().fastest());
        (a.is_none(), a).cmp(&(b.is_none(), b))
    }),
];

/// Numbers in codes go in their order: 99, 100, 100A, abc9, abc10.
fn by_code(a: &ProblemRef<'_>, b: &ProblemRef<'_>) -> Ordering {
    fn key(code: &str) -> (&str, usize, &str) {
        let (letters, rest) =
            code.split_at(code.bytes().take_while(|byte| !byte.is_ascii_digit()).count());
        (letters, rest.bytes().take_while(u8::is_ascii_digit).count(), rest)
    }
    match (a.number(), b.number()) {
        (Some(a), Some(b)) => a.cmp(&b),
        _ => key(a.code()).cmp(&key(b.code())),
    }
}

pub struct Heading {
    pub key: &'static str,
    pub title: &'static str,
    pub link: String,
    /// The value of `aria-sort`, for the column that orders the table.
    pub order: Option<&'static str>,
}

/// One page of problems, in the order that the `sort` and `reverse` parameters ask for.
pub struct ProblemTable<'a> {
    pub headings: Vec<Heading>,
    pub pager: Pager,
    pub rows: Vec<ProblemRef<'a>>,
    pub has_ratings: bool,
}

impl<'a> ProblemTable<'a> {
    pub fn new(visit: &Visit<'_>, mut rows: Vec<ProblemRef<'a>>, usual_order: &str) -> Self {
        let named = |name: &str| COLUMNS.into_iter().find(|(key, ..)| *key == name);
        let (sorted_by, _, compare) =
            named(visit.text("sort")).or(named(usual_order)).unwrap_or(COLUMNS[0]);
        let is_reversed = !visit.text("reverse").is_empty();
        let order = |a: &ProblemRef<'_>, b: &ProblemRef<'_>| {
            if is_reversed { compare(b, a) } else { compare(a, b) }.then_with(|| by_code(a, b))
        };
        let has_ratings = rows.iter().any(|it| it.details().rating.is_some());
        let pager = visit.pager(rows.len(), ROWS, None);
        if pager.end <= rows.len() {
            rows.select_nth_unstable_by(pager.end - 1, order);
            rows.truncate(pager.end - 1);
        }
        rows.sort_unstable_by(order);

        let heading = |(key, title, _): (&'static str, &'static str, Compare)| {
            let reverse = if key == sorted_by && !is_reversed { "1" } else { "" };
            let descends = matches!(key, "solvers" | "submissions" | "accepted") != is_reversed;
            let order = if descends { "descending" } else { "ascending" };
            Heading {
                key,
                title,
                link: visit.with(&[("sort", key), ("reverse", reverse), ("from", "")]),
                order: (key == sorted_by).then_some(order),
            }
        };
        let headings =
            COLUMNS.into_iter().filter(|it| has_ratings || it.0 != "rating").map(heading).collect();
        Self { headings, has_ratings, rows: pager.cut(rows.into_iter()), pager }
    }
}

/// What the fields of a filter offer.
#[derive(Default)]
pub struct Choices<'a> {
    pub volumes: BTreeSet<u32>,
    pub sources: BTreeSet<&'a str>,
    pub tags: BTreeSet<&'a str>,
    pub has_ratings: bool,
}

impl<'a> Choices<'a> {
    pub fn of(site: &'a Site) -> Self {
        let mut choices = Self::default();
        for problem in site.problems() {
            choices.volumes.extend(problem.volume());
            choices.sources.insert(problem.source());
            choices.tags.extend(problem.tags().iter().map(String::as_str));
            choices.has_ratings |= problem.details().rating.is_some();
        }
        choices
    }
}

/// A parameter that is garbled counts as absent.
pub fn filter(visit: &Visit<'_>) -> Filter {
    let text = |key| Some(visit.text(key).to_owned()).filter(|it| !it.is_empty());
    let rating = |key| visit.text(key).parse().ok();
    Filter {
        volume: visit.text("volume").parse().ok(),
        source: text("source"),
        tag: text("tag"),
        min_rating: rating("min_rating"),
        max_rating: rating("max_rating"),
    }
}

#[derive(Template)]
#[template(path = "problems.html")]
struct Page<'a> {
    visit: &'a Visit<'a>,
    viewer: Option<UserRef<'a>>,
    choices: Choices<'a>,
    table: ProblemTable<'a>,
}

pub fn show(visit: &Visit<'_>) -> Outcome {
    let viewer = visit.viewer()?;
    let all = visit.site.problems();
    let mut rows: Vec<_> = match (viewer, visit.text("show")) {
        (Some(user), "tried") => user.unsolved().map(|(problem, _)| problem).collect(),
        (Some(user), "unsolved") => all.filter(|problem| !user.has_solved(problem.id())).collect(),
        _ => all.collect(),
    };
    rows.retain(filter(visit).test());
    let table = ProblemTable::new(visit, rows, "code");
    render(&Page { visit, viewer, choices: Choices::of(visit.site), table })
}
