//! Keeps the site equal to the database, change by change.

use std::mem;

use super::log::{Slot, insert_tightly};
use super::problem::{ProblemData, number_of};
use super::solves::Entry;
use super::user::UserData;
use super::{Followed, ProblemFacts, ProblemId, Row, Site, Target};
use crate::base::names::folded;
use crate::logs::{ProblemList, Profile};
use crate::ranking::{Millis, SubmissionId, User};

/// Something that the database has accepted. The store has checked it and given out its numbers,
/// so applying it cannot fail.
#[derive(Clone, Debug)]
pub enum Change {
    /// A known id, which has the same user and problem, is a rejudge.
    Submission(Row),
    /// One that is no news: it was hidden, or has another user or problem now.
    Restore(Row),
    Delete(SubmissionId),
    /// The next user, a new name for one, or a hidden one who returns. A user with no name is absent.
    User(User, Option<Box<str>>),
    FormerName(User, Box<str>),
    /// A former name that is nobody's again.
    FreeName(Box<str>),
    Profile(User, Box<Profile>),
    Merge {
        from: User,
        into: User,
    },
    /// One who is hidden, too.
    Remove(User),
    /// The next problem, or new facts for one.
    Problem(ProblemId, Box<ProblemFacts>),
    /// The next language.
    Language(Box<str>),
    /// A list with no sections removes the list of its name.
    List(Box<ProblemList>),
    Follow(Box<Followed>),
    Unfollow(Box<(String, Target)>),
}

/// How things stood just after a submission.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    pub id: SubmissionId,
    /// Whether it was new or differed from the stored one.
    pub changed: bool,
    /// Whether it bettered its user's best.
    pub improved: bool,
    /// The problem's best time.
    pub fastest: Option<Millis>,
    /// The user's rank on the problem.
    pub rank: Option<usize>,
}

impl Outcome {
    #[inline]
    pub(super) fn of(row: &Row, problem: &ProblemData, new_rank: Option<usize>) -> Self {
        Self {
            id: row.id,
            changed: true,
            improved: new_rank.is_some(),
            fastest: problem.ranking.fastest(),
            rank: new_rank.or_else(|| problem.ranking.rank(row.user)),
        }
    }
}

impl Site {
    /// Applies changes in turn, and adds an outcome for each submission among them. It is quickest
    /// with a few hundred at a time.
    pub fn apply(&mut self, changes: &[Change], outcomes: &mut Vec<Outcome>) {
        let are_newest = self.are_newest(changes);
        let mut newest = Vec::new();
        for change in changes {
            match change {
                Change::Submission(row) | Change::Restore(row) if self.ignores(row) => {
                    self.absent_rows.insert((row.user, row.id));
                }
                Change::FormerName(user, _) | Change::Profile(user, _) | Change::Remove(user)
                    if self.absent_users.contains(user) => {}
                Change::Restore(row) => {
                    self.absent_rows.remove(&(row.user, row.id));
                    let row = self.screen(row);
                    self.submit(&row);
                }
                Change::Delete(id) => _ = self.log.find(*id).map(|slot| self.delete(slot)),
                Change::Profile(user, profile) => self.set_profile(*user, Profile::clone(profile)),
                Change::Follow(followed) => {
                    _ = self.followed.insert(followed.key(), *followed.clone())
                }
                Change::Unfollow(key) => _ = self.followed.remove(key),
                Change::Submission(row) => match self.screen(row) {
                    row if are_newest => newest.push(row),
                    row => outcomes.push(self.submit(&row)),
                },
                Change::User(user, name) => self.name_user(*user, name.clone()),
                Change::FormerName(user, name) => {
                    self.users_by_name.insert(name.clone(), *user);
                }
                Change::FreeName(name) => _ = self.users_by_name.remove(name),
                Change::Merge { from, into } => self.merge(*from, *into),
                Change::Remove(user) => self.remove(*user),
                Change::Problem(id, facts) => self.describe(*id, facts),
                Change::Language(name) => self.languages.push(name.clone()),
                Change::List(list) if list.sections.is_empty() => _ = self.lists.remove(&list.name),
                Change::List(list) => _ = self.lists.insert(list.name.clone(), *list.clone()),
            }
        }
        self.add_newest(&newest, outcomes);
        self.settle_late();
    }

    /// Whether all submissions follow the known ones, and no other change depends on them.
    fn are_newest(&self, changes: &[Change]) -> bool {
        let mut last = self.log.largest_id();
        changes.iter().all(|change| match change {
            Change::Submission(row) => mem::replace(&mut last, row.id) < row.id,
            Change::Merge { .. } | Change::Remove(_) | Change::Restore(_) | Change::Delete(_) => {
                false
            }
            Change::Problem(_, facts) => facts.details.is_open(),
            _ => true,
        })
    }

    fn submit(&mut self, row: &Row) -> Outcome {
        let mut changed = true;
        let new_rank = match self.log.find(row.id) {
            None => {
                let entry = self.problems[row.problem.index()].enter(row);
                self.change_user(row.user, |site| site.add(row, entry));
                entry.new_rank
            }
            Some(slot) if self.log.row(slot) == *row => {
                changed = false;
                None
            }
            Some(slot) => self.change_user(row.user, |site| site.rejudge(slot, row)),
        };
        let outcome = Outcome::of(row, &self.problems[row.problem.index()], new_rank);
        Outcome { changed, ..outcome }
    }

    /// Makes a change to a user, and moves them in the ranklist to match.
    #[inline]
    pub(super) fn change_user<T>(&mut self, user: User, change: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.users[user.index() as usize].standing(user);
        let result = change(self);
        let after = self.users[user.index() as usize].standing(user);
        if after != before {
            self.ranklist.replace(before, after);
        }
        result
    }

    /// Adds a new row, which has entered its problem's ranking.
    #[inline]
    pub(super) fn add(&mut self, row: &Row, entry: Entry) {
        let slot = self.log.push(row);
        self.submission_count += 1;
        let user = &mut self.users[row.user.index() as usize];
        let at = if row.id > user.latest.1 {
            user.submissions.len()
        } else {
            (user.submissions).partition_point(|&other| self.log.id(other) < row.id)
        };
        insert_tightly(&mut user.submissions, at, slot);
        self.place_in_time(slot, row);
        self.count_verdict(row, 1);
        self.kept_attempts.add(slot, row);
        self.credit_user(slot, row, entry);
    }

    /// If the row betters what its user held before, returns their rank.
    fn rejudge(&mut self, slot: Slot, row: &Row) -> Option<usize> {
        self.settle_late();
        let old = self.log.row(slot);
        let held = self.problems[row.problem.index()].ranking.best(row.user);
        let had_credit = self.log.is_solve(slot) || held.is_some_and(|held| held.id == row.id);
        if had_credit {
            self.withdraw_credit(row.user, row.problem);
        }
        if old.time == row.time {
            self.log.set(slot, row);
        } else {
            let submissions = &mut self.problems[row.problem.index()].submissions;
            submissions.remove(self.log.place(submissions, slot));
            self.log.set(slot, row);
            self.place_in_time(slot, row);
        }
        self.count_verdict(&old, -1);
        self.count_verdict(row, 1);
        self.kept_attempts.remove(slot, &old);
        self.kept_attempts.add(slot, row);
        if had_credit {
            self.restore_credit(row.user, row.problem);
        } else if row.is_accepted() {
            self.credit(slot, row);
        }
        let ranking = &self.problems[row.problem.index()].ranking;
        row.run().filter(|&run| held.is_none_or(|held| run < held))?;
        ranking.rank(row.user)
    }

    #[inline]
    fn place_in_time(&mut self, slot: Slot, row: &Row) {
        let problem = &mut self.problems[row.problem.index()];
        if row.moment() > problem.latest {
            problem.latest = row.moment();
            let end = problem.submissions.len();
            insert_tightly(&mut problem.submissions, end, slot);
        } else {
            self.late.push(slot);
        }
        let latest = &mut self.users[row.user.index() as usize].latest;
        *latest = (latest.0.max(row.time), latest.1.max(row.id));
    }

    #[inline]
    pub(super) fn count_verdict(&mut self, row: &Row, change: i32) {
        (self.users[row.user.index() as usize].verdicts).add(row.verdict, change);
        (self.problems[row.problem.index()].verdicts).add(row.verdict, change);
    }

    fn name_user(&mut self, user: User, name: Option<Box<str>>) {
        let index = user.index() as usize;
        if index == self.users.len() {
            self.users.push(UserData::default());
        }
        if name.is_none() {
            self.absent_users.insert(user);
        } else if self.users[index].name.is_none() {
            self.absent_users.remove(&user);
            self.ranklist.insert(self.users[index].standing(user));
        }
        (self.user_search).set(index, name.as_deref().unwrap_or_default());
        if let Some(name) = &name {
            self.users_by_name.insert(name.clone(), user);
        }
        self.users[index].name = name;
    }

    fn set_profile(&mut self, user: User, profile: Profile) {
        let old = self.profiles.remove(&user).unwrap_or_default();
        for group in old.groups.iter().flatten().map(|it| folded(it)) {
            if self.groups.get_mut(&group).is_some_and(|it| it.1.remove(&user) && it.1.is_empty()) {
                self.groups.remove(&group);
            }
        }
        for group in profile.groups.iter().flatten() {
            self.groups
                .entry(folded(group))
                .or_insert_with(|| (group.clone(), Default::default()))
                .1
                .insert(user);
        }
        if profile.display_name != old.display_name {
            self.display_search
                .set(user.index() as usize, profile.display_name.as_deref().unwrap_or_default());
        }
        if profile != Profile::default() {
            self.profiles.insert(user, profile);
        }
    }

    fn merge(&mut self, from: User, into: User) {
        let gone = self.take_user(from);
        // Only their absent rows are left to be found.
        let absent = Vec::from_iter(self.stored_ids(from));
        self.absent_rows.extend(absent.into_iter().map(|id| (into, id)));
        for user in self.users_by_name.values_mut() {
            if *user == from {
                *user = into;
            }
        }
        self.change_user(into, |site| {
            site.withdraw_all_credit(into);
            for &slot in &gone.submissions {
                let row = site.log.row(slot);
                site.log.set(slot, &Row { user: into, ..row });
            }
            let data = &mut site.users[into.index() as usize];
            data.verdicts.add_all(&gone.verdicts);
            data.latest.0 = data.latest.0.max(gone.latest.0);
            data.latest.1 = data.latest.1.max(gone.latest.1);
            data.submissions.extend(gone.submissions);
            data.submissions.sort_by_key(|&slot| site.log.id(slot));
            let slots = data.submissions.clone();
            site.credit_all(slots);
        });
    }

    fn remove(&mut self, user: User) {
        let mut slots = self.take_user(user).submissions;
        self.submission_count -= slots.len();
        self.users_by_name.retain(|_, named| *named != user);
        let log = &mut self.log;
        for &slot in &slots {
            self.absent_rows.insert((user, log.id(slot)));
            log.remove(log.id(slot));
        }
        slots.sort_by_cached_key(|&slot| (log.problem(slot), log.moment(slot)));
        for slots in slots.chunk_by(|&a, &b| log.problem(a) == log.problem(b)) {
            let problem = &mut self.problems[log.problem(slots[0]).index()];
            for &slot in slots {
                problem.verdicts.add(log.verdict(slot), -1);
            }
            let mut doomed = slots.iter().peekable();
            (problem.submissions).retain(|slot| doomed.next_if_eq(&slot).is_none());
        }
    }

    /// Takes a user out of the ranklist, the rankings and the search.
    fn take_user(&mut self, user: User) -> UserData {
        self.settle_late();
        self.kept_attempts.forget();
        let index = user.index() as usize;
        self.ranklist.remove(self.users[index].standing(user));
        self.withdraw_all_credit(user);
        self.user_search.set(index, "");
        self.set_profile(user, Profile::default());
        self.absent_users.insert(user);
        mem::take(&mut self.users[index])
    }

    fn describe(&mut self, id: ProblemId, facts: &ProblemFacts) {
        if id.index() == self.problems.len() {
            self.problems
                .push(ProblemData { number: number_of(&facts.code), ..Default::default() });
            self.problems_by_code.insert(facts.code.as_str().into(), id);
        }
        let old = mem::replace(&mut self.problems[id.index()].facts, facts.clone());
        if self.problems_by_pid.get(&old.pid) == Some(&id) {
            self.problems_by_pid.remove(&old.pid);
        }
        let listed = Some(facts).filter(|it| it.details.is_listed());
        self.problems_by_pid.extend(listed.map(|it| (it.pid, id)));
        self.code_search.set(id.index(), listed.map_or("", |it| &it.code));
        self.title_search
            .set(id.index(), listed.and_then(|it| it.title.as_deref()).unwrap_or_default());
        match facts.details.is_open() {
            true => _ = self.closed_problems.remove(&id),
            false => self.close(id),
        }
    }
}
