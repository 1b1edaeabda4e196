//! The world ranklist: from the top, around a user, or for a chosen group.

use askama::Template;

use super::visit::{Outcome, Pager, Visit, render};
use super::{format, links};
use crate::base::limits::request::GROUP;
use crate::site::UserRef;

const ROWS: usize = 50;

#[derive(Template)]
#[template(path = "ranklist.html")]
struct Page<'a> {
    visit: &'a Visit<'a>,
    viewer: Option<UserRef<'a>>,
    /// Nothing for a group, which is shown whole.
    pager: Option<Pager>,
    /// Each user with their place in the world.
    rows: Vec<(usize, UserRef<'a>)>,
    unknown: Vec<&'a str>,
    is_cut: bool,
}

pub fn show(visit: &Visit<'_>) -> Outcome {
    let (site, group) = (visit.site, visit.text("group"));
    let mut page = Page {
        visit,
        viewer: visit.viewer()?,
        pager: None,
        rows: Vec::new(),
        unknown: Vec::new(),
        is_cut: false,
    };
    if group.is_empty() {
        let pager = visit.pager(site.user_count(), ROWS, page.viewer.map(UserRef::position));
        page.rows = (pager.first..).zip(site.ranklist(pager.first..pager.end)).collect();
        page.pager = Some(pager);
        return render(&page);
    }

    // Spaces part names too, unless they are inside somebody's name.
    let entries = group.split([',', ';', '\n']).map(str::trim);
    let mut names = entries.flat_map(|entry| match site.user_meant_by(entry) {
        Some(_) => vec![entry],
        None => entry.split_whitespace().collect(),
    });
    for name in names.by_ref().take(GROUP) {
        match site.user_meant_by(name) {
            Some(user) => page.rows.push((user.position(), user)),
            None => page.unknown.push(name),
        }
    }
    page.is_cut = names.next().is_some();
    page.rows.sort_unstable_by_key(|&(position, _)| position);
    page.rows.dedup_by_key(|&mut (position, _)| position);
    render(&page)
}
