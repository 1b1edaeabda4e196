//! One user's submissions to one problem, for a rejudge that takes away their first solve or best.
//!
//! The site has no index of them, so they are gathered from the shorter of the two histories.
//! Rejudges come in crowds, so what was gathered is kept and kept current: then even 100,000 runs
//! of one user on one problem cost O(log n) each.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::log::{Log, Moment, Slot};
use super::{ProblemId, Row};
use crate::ranking::{Run, User};

/// When this many pairs are kept, all are forgotten.
const MOST_KEPT: usize = if cfg!(test) { 3 } else { 4096 };

#[derive(Default)]
pub struct Attempts {
    pub tries: u32,
    accepted: BTreeSet<(Moment, Slot)>,
    timed: BTreeSet<(Run, Slot)>,
}

impl Attempts {
    pub fn first_solve(&self) -> Option<Slot> {
        self.accepted.first().map(|&(_, slot)| slot)
    }

    pub fn best(&self) -> Option<Slot> {
        self.timed.first().map(|&(_, slot)| slot)
    }

    fn add(&mut self, slot: Slot, row: &Row) {
        self.tries += 1;
        self.accepted.extend(row.is_accepted().then_some((row.moment(), slot)));
        self.timed.extend(row.run().map(|run| (run, slot)));
    }

    fn remove(&mut self, slot: Slot, row: &Row) {
        self.tries -= 1;
        self.accepted.remove(&(row.moment(), slot));
        row.run().inspect(|&run| _ = self.timed.remove(&(run, slot)));
    }
}

#[derive(Default)]
pub struct KeptAttempts(HashMap<(User, ProblemId), Attempts>);

impl KeptAttempts {
    /// Takes the user's history and the problem's.
    pub fn gather(
        &mut self,
        user: User,
        problem: ProblemId,
        [one, other]: [&Vec<Slot>; 2],
        log: &Log,
    ) -> &Attempts {
        if self.0.len() == MOST_KEPT && self.get(user, problem).is_none() {
            self.forget();
        }
        self.0.entry((user, problem)).or_insert_with(|| {
            let mut attempts = Attempts::default();
            let is_theirs = |&slot: &Slot| log.problem(slot) == problem && log.user(slot) == user;
            let shorter = if one.len() < other.len() { one } else { other };
            log.fetching(shorter)
                .filter(is_theirs)
                .for_each(|slot| attempts.add(slot, &log.row(slot)));
            attempts
        })
    }

    pub fn get(&self, user: User, problem: ProblemId) -> Option<&Attempts> {
        self.0.get(&(user, problem))
    }

    #[inline]
    pub fn add(&mut self, slot: Slot, row: &Row) {
        if let Some(attempts) = self.0.get_mut(&(row.user, row.problem)) {
            attempts.add(slot, row);
        }
    }

    pub fn remove(&mut self, slot: Slot, row: &Row) {
        if let Some(attempts) = self.0.get_mut(&(row.user, row.problem)) {
            attempts.remove(slot, row);
        }
    }

    pub fn forget(&mut self) {
        self.0.clear();
    }
}
