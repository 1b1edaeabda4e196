//! What the site knows of a user.

use super::log::{Moment, Slot};
use super::ranklist::Standing;
use super::{History, ProblemId, ProblemRef, Site, SubmissionRef, VerdictCounts, bands};
use crate::logs::Profile;
use crate::ranking::User;

/// The spans of uHunt's activity columns: two days, a week, a month, three months and a year.
pub const ACTIVITY_DAYS: [u32; 5] = [2, 7, 31, 92, 365];

#[derive(Default)]
pub struct UserData {
    pub name: Option<Box<str>>,
    /// In order of id.
    pub submissions: Vec<Slot>,
    /// First solves, in order of time.
    pub solves: Vec<Slot>,
    /// Problems with submissions but no solve, in order of id, each with their number.
    pub unsolved: Vec<(ProblemId, u32)>,
    pub verdicts: VerdictCounts,
    /// No submission has a later time, and none a larger id. One that exceeds this in either goes
    /// to the end of the lists in that order, with no row read.
    pub latest: Moment,
}

impl UserData {
    pub fn standing(&self, user: User) -> Standing {
        Standing::new(user, self.solves.len(), self.submissions.len())
    }
}

#[derive(Clone, Copy)]
pub struct UserRef<'a> {
    site: &'a Site,
    id: User,
    pub(super) data: &'a UserData,
}

impl<'a> UserRef<'a> {
    pub(super) fn new(site: &'a Site, id: User) -> Self {
        let data = &site.users[id.index() as usize];
        Self { site, id, data }
    }

    /// The user as rankings know them.
    pub fn id(self) -> User {
        self.id
    }

    /// A positive number that outlasts renames and restarts, and is never given to another.
    pub fn uid(self) -> u32 {
        self.id.index() + 1
    }

    pub fn name(self) -> &'a str {
        self.data.name.as_deref().unwrap_or_default()
    }

    pub fn profile(self) -> Option<&'a Profile> {
        self.site.profiles.get(&self.id)
    }

    /// Their name, if they have none.
    pub fn display_name(self) -> &'a str {
        self.profile().and_then(|it| it.display_name.as_deref()).unwrap_or(self.name())
    }

    /// Their submissions, the latest first.
    pub fn newest(self) -> impl Iterator<Item = SubmissionRef<'a>> {
        let (log, slots) = (&self.site.log, &self.data.submissions);
        let below =
            move |id| slots[..slots.partition_point(|&it| log.id(it) < id)].iter().rev().copied();
        bands::newest_first(log, below).map(move |slot| self.site.submission_at(slot))
    }

    /// In order of id.
    pub fn submissions(self) -> History<'a> {
        self.site.history(&self.data.submissions)
    }

    pub fn verdicts(self) -> &'a VerdictCounts {
        &self.data.verdicts
    }

    pub fn solved_count(self) -> usize {
        self.data.solves.len()
    }

    /// The earliest accepted submission to each solved problem, in order of time.
    pub fn solves(self) -> History<'a> {
        self.site.history(&self.data.solves)
    }

    /// Whether each problem is solved, by [`ProblemId::index`]. It is quicker than asking about each.
    pub fn solved_by_index(self) -> Vec<bool> {
        let mut solved = vec![false; self.site.problem_count()];
        for solve in self.solves() {
            solved[solve.problem_id().index()] = true;
        }
        solved
    }

    pub fn has_solved(self, problem: ProblemId) -> bool {
        self.site.problems[problem.index()].is_solved_by(self.id)
    }

    /// The problems that were tried but not solved, each with the number of submissions.
    pub fn unsolved(self) -> impl ExactSizeIterator<Item = (ProblemRef<'a>, u32)> {
        let unsolved = self.data.unsolved.iter();
        unsolved.map(|&(problem, tries)| (self.site.problem(problem), tries))
    }

    /// It sorts users as the ranklist does.
    pub fn standing(self) -> impl Ord + use<> {
        self.data.standing(self.id)
    }

    /// The place in the world ranklist, from 1.
    pub fn position(self) -> usize {
        self.site.ranklist.ahead_of(self.data.standing(self.id)) + 1
    }

    /// The number of first solves in each of the last [`ACTIVITY_DAYS`] before `now`.
    pub fn activity(self, now: u32) -> [usize; 5] {
        let log = &self.site.log;
        let mut solves = &self.data.solves[..];
        let (latest, _) = self.data.latest;
        if latest > now {
            solves = log.within(solves, 0..i64::from(now) + 1);
        }
        let mut counts = [0; 5];
        for (count, days) in counts.iter_mut().zip(ACTIVITY_DAYS).rev() {
            let start = i64::from(now) - i64::from(days) * 86_400;
            let is_old = |&slot: &Slot| i64::from(log.time(slot)) <= start;
            // Most users have not solved anything for a long while.
            if solves.last().is_none_or(is_old) {
                break;
            }
            solves = &solves[solves.partition_point(is_old)..];
            *count = solves.len();
        }
        counts
    }
}
