//! Gives users credit for their submissions, in any order, and takes it back: personal bests,
//! first solves, and tries at unsolved problems.

use std::mem;

use super::log::{Slot, insert_tightly};
use super::problem::ProblemData;
use super::{ProblemId, Row, Site};
use crate::ranking::User;

/// What a submission meant to its problem.
#[derive(Clone, Copy)]
pub struct Entry {
    /// The user's rank, if it became their best.
    pub new_rank: Option<usize>,
    was_solved: bool,
}

impl ProblemData {
    /// The problem's half of crediting a row.
    #[inline]
    pub fn enter(&mut self, row: &Row) -> Entry {
        if !row.is_accepted() {
            let was_solved = self.is_solved_by(row.user);
            return Entry { new_rank: None, was_solved };
        }
        let solvers = self.solver_count();
        let new_rank = row.run().and_then(|run| self.ranking.record(row.user, run));
        if new_rank.is_some() {
            if !self.untimed.is_empty() {
                self.untimed.remove(&row.user);
            }
        } else if row.runtime.is_none() && self.ranking.best(row.user).is_none() {
            self.untimed.insert(row.user);
        }
        let was_solved = self.solver_count() == solvers;
        Entry { new_rank, was_solved }
    }
}

impl Site {
    pub(super) fn credit(&mut self, slot: Slot, row: &Row) {
        let entry = self.problems[row.problem.index()].enter(row);
        self.credit_user(slot, row, entry);
    }

    /// The user's half of crediting a row.
    #[inline]
    pub(super) fn credit_user(&mut self, slot: Slot, row: &Row, entry: Entry) {
        if row.is_accepted() {
            self.credit_solve(slot, row, !entry.was_solved);
        } else if !entry.was_solved {
            self.count_tries(row.user, row.problem, 1);
        }
    }

    pub(super) fn count_tries(&mut self, user: User, problem: ProblemId, change: i32) {
        let unsolved = &mut self.users[user.index() as usize].unsolved;
        match unsolved.binary_search_by_key(&problem, |&(problem, _)| problem) {
            Ok(at) => match unsolved[at].1.wrapping_add_signed(change) {
                0 => _ = unsolved.remove(at),
                tries => unsolved[at].1 = tries,
            },
            Err(at) if change > 0 => insert_tightly(unsolved, at, (problem, change.unsigned_abs())),
            Err(_) => {}
        }
    }

    #[inline]
    fn credit_solve(&mut self, slot: Slot, row: &Row, is_new_solver: bool) {
        let (log, user) = (&mut self.log, &mut self.users[row.user.index() as usize]);
        let at = if row.moment() >= user.latest {
            user.solves.len()
        } else {
            (user.solves).partition_point(|&solve| log.moment(solve) < row.moment())
        };
        if is_new_solver {
            let tried = (user.unsolved).binary_search_by_key(&row.problem, |&(id, _)| id);
            if let Ok(tried) = tried {
                user.unsolved.remove(tried);
            }
        } else {
            // Only a late arrival can be earlier than the solve that was thought to be the first.
            let mut later = user.solves[at..].iter();
            match later.position(|&solve| log.problem(solve) == row.problem) {
                Some(offset) => log.mark_solve(user.solves.remove(at + offset), false),
                None => return,
            }
        }
        insert_tightly(&mut user.solves, at, slot);
        log.mark_solve(slot, true);
    }

    /// Takes back a user's credit on a problem that they have solved, until it is
    /// [restored](Self::restore_credit).
    pub(super) fn withdraw_credit(&mut self, user: User, problem: ProblemId) {
        let data = &mut self.users[user.index() as usize];
        let histories = [&data.submissions, &self.problems[problem.index()].submissions];
        let attempts = self.kept_attempts.gather(user, problem, histories, &self.log);
        let first = attempts.first_solve().expect("the problem is solved");
        data.solves.remove(self.log.place(&data.solves, first));
        self.withdraw_solve(first);
    }

    pub(super) fn restore_credit(&mut self, user: User, problem: ProblemId) {
        let attempts = self.kept_attempts.get(user, problem).expect("they have been gathered");
        match attempts.first_solve() {
            None => self.count_tries(user, problem, attempts.tries.cast_signed()),
            Some(first) => {
                for slot in [first].into_iter().chain(attempts.best()) {
                    self.credit(slot, &self.log.row(slot));
                }
            }
        }
    }

    /// Credits in order of time, so that no solve displaces another.
    pub(super) fn credit_all(&mut self, mut slots: Vec<Slot>) {
        slots.sort_by_cached_key(|&slot| self.log.moment(slot));
        for slot in slots {
            self.credit(slot, &self.log.row(slot));
        }
    }

    pub(super) fn withdraw_all_credit(&mut self, user: User) {
        let data = &mut self.users[user.index() as usize];
        data.unsolved = Vec::new();
        for solve in mem::take(&mut data.solves) {
            self.withdraw_solve(solve);
        }
    }

    fn withdraw_solve(&mut self, solve: Slot) {
        let user = self.log.user(solve);
        let problem = &mut self.problems[self.log.problem(solve).index()];
        problem.ranking.remove(user);
        problem.untimed.remove(&user);
        self.log.mark_solve(solve, false);
    }
}
