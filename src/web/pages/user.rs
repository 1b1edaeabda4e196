//! A user's overview.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use askama::Template;

use super::calendar::Streaks;
use super::chart::{HeatMap, Timeline};
use super::lists::{Progress, Solved};
use super::visit::{Outcome, Visit, render};
use super::{format, links};
use crate::logs::ProblemList;
use crate::site::topics::{self, Topic};
use crate::site::{ProblemRef, SubmissionRef, UserRef};

const LATEST: usize = 10;
const LATEST_SOLVES: usize = 60;
const MOST_UNSOLVED: usize = 30;
const MOST_TOPICS: usize = 12;
const MOST_VOLUMES: usize = 200;

#[derive(Template)]
#[template(path = "user.html")]
struct Page<'a> {
    visit: &'a Visit<'a>,
    user: UserRef<'a>,
    streaks: Streaks,
    heat: HeatMap,
    progress: Option<Timeline>,
    latest: Vec<SubmissionRef<'a>>,
    solved: Vec<ProblemRef<'a>>,
    unsolved: Vec<(ProblemRef<'a>, u32)>,
    lists: Vec<(&'a ProblemList, Progress)>,
    volumes: Vec<(u32, Progress)>,
    topics: Vec<(&'a str, Topic)>,
}

pub fn show(visit: &Visit<'_>) -> Outcome {
    let user = visit.user_named(&visit.subject)?;
    let calendar = &visit.calendar;
    let solved = Solved::new(visit.site, Some(user));
    let mut volumes = BTreeMap::<u32, Progress>::new();
    for problem in visit.site.problems() {
        if let Some(volume) = problem.volume() {
            volumes.entry(volume).or_default().add(solved.has(&problem));
        }
    }
    let mut unsolved: Vec<_> = user.unsolved().collect();
    unsolved.sort_by_key(|&(_, tries)| Reverse(tries));
    unsolved.truncate(MOST_UNSOLVED);

    render(&Page {
        visit,
        user,
        streaks: calendar.streaks(user.solves().map(SubmissionRef::time)),
        heat: HeatMap::new(&user.solves(), calendar, visit.number("year")),
        progress: Timeline::new(&user.solves(), calendar),
        latest: user.newest().take(LATEST).collect(),
        solved: user.solves().rev().take(LATEST_SOLVES).map(SubmissionRef::problem).collect(),
        unsolved,
        topics: topics::of(visit.site, user).into_iter().take(MOST_TOPICS).collect(),
        lists: solved.through_lists(),
        volumes: volumes.into_iter().take(MOST_VOLUMES).collect(),
    })
}
