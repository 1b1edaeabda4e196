//! The judge site in memory: an index of the database that answers every query at once. No I/O.
//!
//! Invariant: everything here equals a recount of the stored rows, in whatever order they came, with
//! those that are [`withheld`] as pending ones, and without those that are [`absent`].
//! Queries are O(log n) or bounded by what they return. A submission takes 9 to 16 bytes in the
//! [`log`], and 4 in each list that holds its slot: its user's, its problem's and, if it is a
//! first solve, its user's solves.

mod absent;
mod adjacent_solves;
pub mod advice;
mod attempts;
pub mod bands;
mod batch;
mod build;
mod change;
pub mod comparison;
pub mod demo;
mod filter;
mod followed;
mod id_index;
mod late;
mod log;
mod near_names;
mod packed;
mod problem;
mod ranklist;
mod search;
mod solves;
mod submission;
pub mod topics;
mod user;
mod withheld;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use foldhash::{HashMap, HashSet};

pub use adjacent_solves::Reach;
pub use change::{Change, Outcome};
pub use filter::Filter;
pub use followed::{Followed, Progress, SourceState, Target};
pub use log::{LogPart, Row};
pub use problem::{ProblemFacts, ProblemId, ProblemRef};
pub use submission::{History, SubmissionRef, VerdictCounts};
pub use user::{ACTIVITY_DAYS, UserRef};
pub use withheld::Secrecy;

use crate::base::names::folded;
use crate::base::text::quoted;
use crate::logs::{ProblemList, Profile};
use crate::ranking::{SubmissionId, User};
use attempts::KeptAttempts;
use log::{Log, Slot};
use problem::ProblemData;
use ranklist::Ranklist;
use search::Names;
use user::UserData;

#[derive(Default)]
pub struct Site {
    log: Log,
    /// By [`User::index`]. One who was merged or removed leaves an entry with no name.
    users: Vec<UserData>,
    /// Former names too.
    users_by_name: HashMap<Box<str>, User>,
    user_search: Names,
    /// Of the users who have one.
    profiles: HashMap<User, Profile>,
    display_search: Names,
    /// By folded name, each with one spelling of it.
    groups: BTreeMap<String, (String, BTreeSet<User>)>,
    /// Those with no name: the merged, the removed and the hidden.
    absent_users: HashSet<User>,
    /// See [`Self::stored_ids`].
    absent_rows: BTreeSet<(User, SubmissionId)>,
    ranklist: Ranklist,
    /// By [`ProblemId::index`].
    problems: Vec<ProblemData>,
    problems_by_code: HashMap<Box<str>, ProblemId>,
    /// Only those that are listed.
    problems_by_pid: BTreeMap<u32, ProblemId>,
    /// Those whose submissions are not shown.
    closed_problems: HashSet<ProblemId>,
    followed: BTreeMap<(String, Target), Followed>,
    code_search: Names,
    title_search: Names,
    languages: Vec<Box<str>>,
    lists: BTreeMap<String, ProblemList>,
    submission_count: usize,
    /// Those that are yet to enter their problems' lists. It is empty between changes.
    late: Vec<Slot>,
    kept_attempts: KeptAttempts,
    withheld: withheld::Withheld,
}

impl Site {
    pub fn submission_count(&self) -> usize {
        self.submission_count
    }

    pub fn submission(&self, id: SubmissionId) -> Option<SubmissionRef<'_>> {
        Some(self.submission_at(self.log.find(id)?))
    }

    /// Every submission, the latest first.
    pub fn newest(&self) -> impl Iterator<Item = SubmissionRef<'_>> {
        bands::newest_first(&self.log, |id| self.log.slots_below(id))
            .map(|slot| self.submission_at(slot))
    }

    pub fn user_count(&self) -> usize {
        self.ranklist.len()
    }

    /// Panics unless the user comes from this site as it is now, as those in a ranking do.
    pub fn user(&self, user: User) -> UserRef<'_> {
        UserRef::new(self, user)
    }

    /// A former name finds its user too.
    pub fn user_by_name(&self, name: &str) -> Option<UserRef<'_>> {
        Some(self.user(*self.users_by_name.get(name)?))
    }

    /// For a name that must be someone's. The error is the cause, without a remedy.
    pub fn user_named(&self, name: &str) -> Result<UserRef<'_>, String> {
        self.user_meant_by(name).ok_or_else(|| format!("no user is named {}", quoted(name)))
    }

    pub fn user_by_uid(&self, uid: u32) -> Option<UserRef<'_>> {
        let index = uid.checked_sub(1)?;
        self.users.get(index as usize)?.name.as_ref()?;
        Some(self.user(User::from_index(index)))
    }

    /// In order of uid.
    pub fn users(&self) -> impl Iterator<Item = UserRef<'_>> {
        (1..=self.users.len() as u32).filter_map(|uid| self.user_by_uid(uid))
    }

    /// Users whose name or display name holds the text, case and accents aside: whole names, beginnings, the rest.
    pub fn search_users(&self, text: &str, limit: usize) -> Vec<UserRef<'_>> {
        let found =
            search::find(&[&self.user_search, &self.display_search], text, limit).into_iter();
        found.map(|at| self.user(User::from_index(at))).collect()
    }

    /// The holders of those positions of the world ranklist that exist: `1..11` is the top ten.
    /// More solves come first, then fewer submissions, then the smaller uid.
    pub fn ranklist(&self, positions: Range<usize>) -> impl Iterator<Item = UserRef<'_>> {
        let first = positions.start.max(1);
        let users = self.ranklist.starting_at(first - 1);
        let users = users.take(positions.end.saturating_sub(first));
        users.map(|user| self.user(user))
    }

    /// Their names, in order.
    pub fn groups(&self) -> impl ExactSizeIterator<Item = &str> {
        self.groups.values().map(|it| it.0.as_str())
    }

    /// Its name and its members. Letter case does not matter.
    pub fn group(&self, name: &str) -> Option<(&str, Vec<UserRef<'_>>)> {
        let (name, members) = self.groups.get(&folded(name))?;
        Some((name, members.iter().map(|&it| self.user(it)).collect()))
    }

    /// With those that are not listed, so every [index](ProblemId::index) is below it.
    pub fn problem_count(&self) -> usize {
        self.problems.len()
    }

    /// Panics unless the id comes from this site.
    pub fn problem(&self, id: ProblemId) -> ProblemRef<'_> {
        ProblemRef::new(self, id)
    }

    /// The code of a merged problem finds the one that stayed.
    pub fn problem_by_code(&self, code: &str) -> Option<ProblemRef<'_>> {
        let mut problem = self.problem(*self.problems_by_code.get(code)?);
        // A database that was edited by hand could hold a circle.
        for _ in 0..self.problems.len() {
            let Some(other) = &problem.details().same_as else { break };
            problem = self.problem(*self.problems_by_code.get(&**other)?);
        }
        problem.details().is_listed().then_some(problem)
    }

    /// Whether the code is taken by a problem that readers may not know of.
    pub fn hides_problem(&self, code: &str) -> bool {
        self.problems_by_code.contains_key(code) && self.problem_by_code(code).is_none()
    }

    pub fn problem_by_pid(&self, pid: u32) -> Option<ProblemRef<'_>> {
        Some(self.problem(*self.problems_by_pid.get(&pid)?))
    }

    /// In order of pid.
    pub fn problems(&self) -> impl ExactSizeIterator<Item = ProblemRef<'_>> + Clone {
        self.problems_by_pid.values().map(|&id| self.problem(id))
    }

    /// Problems whose code or title holds the text, ordered as by [`Self::search_users`].
    pub fn search_problems(&self, text: &str, limit: usize) -> Vec<ProblemRef<'_>> {
        let found = search::find(&[&self.code_search, &self.title_search], text, limit);
        let problem = |at| self.problem(ProblemId::from_index(at));
        found.into_iter().map(problem).collect()
    }

    /// In order of name. A list may hold codes that the site does not know.
    pub fn lists(&self) -> impl ExactSizeIterator<Item = &ProblemList> {
        self.lists.values()
    }

    pub fn list(&self, name: &str) -> Option<&ProblemList> {
        self.lists.get(name)
    }
}
