//! Comparing users with a set expression.

use askama::Template;

use super::problems::ProblemTable;
use super::visit::{Outcome, Visit, render};
use super::{format, links};
use crate::site::UserRef;
use crate::site::comparison::{self, Selection};

struct Found<'a> {
    table: ProblemTable<'a>,
    absent: Vec<&'a str>,
    notes: Vec<String>,
}

#[derive(Template)]
#[template(path = "compare.html")]
struct Page<'a> {
    visit: &'a Visit<'a>,
    viewer: Option<UserRef<'a>>,
    /// The problems, or the lines of the error.
    result: Option<Result<Found<'a>, Vec<String>>>,
    /// Expressions to try, each with its meaning.
    examples: Vec<(String, &'static str)>,
}

pub fn show(visit: &Visit<'_>) -> Outcome {
    let (site, expression) = (visit.site, visit.text("q"));
    let result = (!expression.is_empty()).then(|| match comparison::evaluate(site, expression) {
        Ok(Selection { problems, absent, notes }) => {
            Ok(Found { table: ProblemTable::new(visit, problems, "solvers"), absent, notes })
        }
        Err(error) => Err(error.to_string().lines().map(String::from).collect()),
    });

    let viewer = visit.viewer()?;
    let ahead = viewer.map_or(1, |user| user.position().saturating_sub(2).max(1));
    let rivals =
        site.ranklist(ahead..ahead + 3).filter(|user| viewer.is_none_or(|it| it.id() != user.id()));
    let names: Vec<_> =
        viewer.into_iter().chain(rivals).map(|user| comparison::operand(user.name())).collect();
    let examples = match names.as_slice() {
        [own, a, b, ..] => vec![
            (format!("{a} - {own}"), "solved by the first, but not by the second"),
            (format!("({a} + {b}) - {own}"), "solved by either of two, but not by the third"),
            (format!("{own} & {a}"), "solved by both"),
            (format!("S - {own} - {a} - {b}"), "solved by none of a team"),
        ],
        _ => Vec::new(),
    };
    render(&Page { visit, viewer, result, examples })
}
