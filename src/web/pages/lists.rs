//! Problem lists, and a user's progress through them.

use askama::Template;
use foldhash::HashMap;

use super::visit::{Outcome, Visit, render};
use super::{format, links};
use crate::base::text::quoted;
use crate::logs::{ProblemList, Section};
use crate::site::{ProblemRef, Site, UserRef};

/// Which problems a user has solved. Reading them once beats a lookup for each problem of a list.
pub struct Solved<'a> {
    site: &'a Site,
    by_index: Vec<bool>,
}

#[derive(Clone, Copy, Default)]
pub struct Progress {
    pub done: usize,
    pub total: usize,
}

impl Progress {
    pub fn add(&mut self, is_done: bool) {
        self.done += usize::from(is_done);
        self.total += 1;
    }
}

impl<'a> Solved<'a> {
    pub fn new(site: &'a Site, user: Option<UserRef<'_>>) -> Self {
        let by_index =
            user.map_or_else(|| vec![false; site.problem_count()], UserRef::solved_by_index);
        Self { site, by_index }
    }

    pub fn has(&self, problem: &ProblemRef<'_>) -> bool {
        self.by_index[problem.id().index()]
    }

    /// The style of a problem in a list, and the marks after its code.
    fn look(&self, problem: &ProblemRef<'_>, is_starred: &bool) -> (&'static str, &'static str) {
        match (self.has(problem), is_starred) {
            (true, true) => ("done", " ★ ✓"),
            (true, false) => ("done", " ✓"),
            (false, true) => ("", " ★"),
            (false, false) => ("", ""),
        }
    }

    /// Through all of the sections' problems, and through the starred ones. One listed twice counts once.
    pub fn progress(&self, sections: &[Section]) -> [Progress; 2] {
        let [mut all, mut starred] = [Progress::default(); 2];
        let mut listed = HashMap::<&str, bool>::default();
        for (code, is_starred) in sections.iter().flat_map(|section| &section.problems) {
            *listed.entry(code).or_default() |= is_starred;
        }
        for (code, is_starred) in listed {
            let is_done = self.site.problem_by_code(code).is_some_and(|problem| self.has(&problem));
            all.add(is_done);
            if is_starred {
                starred.add(is_done);
            }
        }
        [all, starred]
    }

    pub fn through_lists(&self) -> Vec<(&'a ProblemList, Progress)> {
        self.site.lists().map(|list| (list, self.progress(&list.sections)[0])).collect()
    }
}

#[derive(Template)]
#[template(path = "lists.html")]
struct Index<'a> {
    visit: &'a Visit<'a>,
    lists: Vec<(&'a ProblemList, Progress)>,
}

pub fn index(visit: &Visit<'_>) -> Outcome {
    render(&Index { visit, lists: Solved::new(visit.site, None).through_lists() })
}

struct Chapter<'a> {
    title: &'a str,
    sections: &'a [Section],
    all: Progress,
    starred: Progress,
}

#[derive(Template)]
#[template(path = "list.html")]
struct Page<'a> {
    visit: &'a Visit<'a>,
    list: &'a ProblemList,
    viewer: Option<UserRef<'a>>,
    solved: Solved<'a>,
    chapters: Vec<Chapter<'a>>,
}

pub fn show(visit: &Visit<'_>) -> Outcome {
    let list = visit.site.list(&visit.subject);
    let list = list.ok_or_else(|| {
        visit.missing(&format!("There is no list {}.", quoted(&visit.subject)), "")
    })?;
    let viewer = visit.viewer()?;
    let solved = Solved::new(visit.site, viewer);
    let chapters = list.sections.chunk_by(|a, b| a.headings.first() == b.headings.first());
    let chapters = chapters.map(|sections| {
        let [all, starred] = solved.progress(sections);
        let title = sections[0].headings.first().map_or("Problems", String::as_str);
        Chapter { title, sections, all, starred }
    });
    render(&Page { visit, list, viewer, chapters: chapters.collect(), solved })
}
