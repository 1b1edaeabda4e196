//! The world ranklist: from the top, around a user, or for a chosen group.

use askama::Template;

use super::visit::{Outcome, Pager, Visit, render};
use super::{format, links};
use crate::base::limits::request::GROUP;

use crate::site::{Site, UserRef};

const ROWS: usize = 50;

#[derive(Template)]
#[template(path = "ranklist.html")]
struct Page<'a> {
    visit: &'a Visit<'a>,
    viewer: Option<UserRef<'a>>,
    /// Its name, if it is a stored one.
    group: Option<&'a str>,
    is_world: bool,
    pager: Pager,
    /// Each user with their rank here.
    rows: Vec<(usize, UserRef<'a>)>,
    unknown: Vec<&'a str>,
    is_cut: bool,
}

pub fn show(visit: &Visit<'_>) -> Outcome {
    let (site, group) = (visit.site, visit.text("group"));
    let viewer = visit.viewer()?;
    let (name, stored) = site.group(group).unzip();
    let (mut members, unknown, is_cut) =
        stored.map_or_else(|| named(site, group), |it| (it, Vec::new(), false));
    members.sort_unstable_by_key(|it| it.standing());
    members.dedup_by_key(|it| it.id());
    let is_world = group.is_empty();
    let pager = match is_world {
        true => visit.pager(site.user_count(), ROWS, viewer.map(UserRef::position)),
        false => {
            let own = members.iter().position(|it| viewer.is_some_and(|own| own.id() == it.id()));
            visit.pager(members.len(), GROUP, own.map(|it| it + 1))
        }
    };
    let users = if is_world {
        site.ranklist(pager.first..pager.end).collect()
    } else {
        pager.cut(members.into_iter())
    };
    let rows = (pager.first..).zip(users).collect();
    render(&Page { visit, viewer, group: name, is_world, pager, rows, unknown, is_cut })
}

/// The users whom a text names, the names that are nobody's, and whether there were too many.
fn named<'a>(site: &'a Site, group: &'a str) -> (Vec<UserRef<'a>>, Vec<&'a str>, bool) {
    let (mut users, mut unknown) = (Vec::new(), Vec::new());

    // Spaces part names too, unless they are inside somebody's name.
    let entries = group.split([',', ';', '\n']).map(str::trim);
    let mut names = entries.flat_map(|entry| match site.user_meant_by(entry) {
        Some(_) => vec![entry],
        None => entry.split_whitespace().collect(),
    });
    for name in names.by_ref().take(GROUP) {
        match site.user_meant_by(name) {
            Some(user) => users.push(user),
            None => unknown.push(name),
        }
    }
    (users, unknown, names.next().is_some())
}
