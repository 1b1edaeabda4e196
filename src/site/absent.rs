//! Takes submissions out of the site: one that is deleted, or all those of a problem that closes.
//!
//! The database still has the rows of a hidden user or problem. The site keeps only their ids, until
//! the store gives them back.

use super::log::Slot;
use super::{ProblemId, ProblemRef, Row, Site};
use crate::ranking::{SubmissionId, User};

impl Site {
    #[inline]
    pub(super) fn ignores(&self, row: &Row) -> bool {
        self.absent_users.contains(&row.user) || self.closed_problems.contains(&row.problem)
    }

    /// The ids of all that the database has of a user, and perhaps of some that it has no longer.
    pub fn stored_ids(&self, user: User) -> impl Iterator<Item = SubmissionId> {
        let shown =
            self.users.get(user.index() as usize).into_iter().flat_map(|it| &it.submissions);
        let absent =
            self.absent_rows.range((user, SubmissionId(0))..=(user, SubmissionId(u64::MAX)));
        shown.map(|&slot| self.log.id(slot)).chain(absent.map(|it| it.1))
    }

    /// The problems whose submissions were to be held back only until now.
    pub fn due_problems(&self, now: u32) -> impl Iterator<Item = ProblemRef<'_>> {
        let closed = self.closed_problems.iter().map(|&id| self.problem(id));
        closed.filter(move |it| it.details().held_until.is_some_and(|until| until <= now))
    }

    pub(super) fn close(&mut self, problem: ProblemId) {
        self.closed_problems.insert(problem);
        self.settle_late();
        // From the end, so that the rest of the list need not move.
        while let Some(&slot) = self.problems[problem.index()].submissions.last() {
            self.absent_rows.insert((self.log.user(slot), self.log.id(slot)));
            self.delete(slot);
        }
    }

    pub(super) fn delete(&mut self, slot: Slot) {
        self.settle_late();
        let row = self.log.row(slot);
        self.change_user(row.user, |site| {
            let is_solved = site.problems[row.problem.index()].is_solved_by(row.user);
            match is_solved {
                true => site.withdraw_credit(row.user, row.problem),
                false => site.count_tries(row.user, row.problem, -1),
            }
            let of_user = &mut site.users[row.user.index() as usize].submissions;
            of_user.remove(of_user.partition_point(|&other| site.log.id(other) < row.id));
            let of_problem = &mut site.problems[row.problem.index()].submissions;
            of_problem.remove(site.log.place(of_problem, slot));
            site.kept_attempts.remove(slot, &row);
            site.count_verdict(&row, -1);
            if is_solved {
                site.restore_credit(row.user, row.problem);
            }
        });
        self.log.remove(row.id);
        self.withheld.forget(row.id);
        self.submission_count -= 1;
    }
}
