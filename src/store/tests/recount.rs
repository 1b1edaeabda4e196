//! A site as a plain map of submissions, from which every answer is counted afresh.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::base::Verdict;
use crate::logs::{Key, Submission};
use crate::ranking::{Run, SubmissionId};
use crate::site::bands;
use crate::site::{ACTIVITY_DAYS, ProblemRef, Site, SubmissionRef, UserRef, VerdictCounts};
use crate::store::Edit;

type Stored = Submission<'static>;

#[derive(Clone, Default)]
pub struct Recount {
    submissions: BTreeMap<SubmissionId, Stored>,
    /// The current name, by each name that it ever had.
    names: BTreeMap<String, String>,
    /// Each name that a removed user had, with each of that user's times.
    removed: Vec<(String, u32)>,
    /// The current code, by each code that it ever had.
    codes: BTreeMap<String, String>,
    deleted: BTreeSet<SubmissionId>,
    deleted_problems: BTreeSet<String>,
    /// Users and problems, whose names never look alike here.
    hidden: BTreeSet<String>,
}

pub fn id(submission: &Stored) -> SubmissionId {
    let Key::Number(id) = submission.id else { panic!("these tests give numbers") };
    SubmissionId(id)
}

/// The changes return whether they are allowed.
impl Recount {
    pub fn submit(&mut self, mut new: Stored) -> bool {
        self.meet(&mut new);
        if let Some(old) = self.submissions.get(&id(&new)) {
            new.language = new.language.or(old.language.clone());
            if old.verdict == new.verdict {
                new.runtime = new.runtime.or(old.runtime);
                new.memory_kb = new.memory_kb.or(old.memory_kb);
            }
        }
        let old = self.submissions.insert(id(&new), new.clone());
        let may_move = |old: &Stored| old.time == new.time && bands::floor(id(old)).0 > 0;
        old.is_none_or(|old| old.problem == new.problem && (old.user == new.user || may_move(&old)))
    }

    /// Gives it the current name and code, and returns whether it is to be stored.
    pub fn meet(&mut self, new: &mut Stored) -> bool {
        new.problem = self
            .codes
            .entry(new.problem.to_string())
            .or_insert_with_key(String::clone)
            .clone()
            .into();
        let is_removed =
            self.removed.iter().any(|(name, time)| *name == new.user && new.time <= *time);
        if is_removed || self.deleted_problems.contains(&*new.problem) {
            return false;
        }
        new.user =
            self.names.entry(new.user.to_string()).or_insert_with_key(String::clone).clone().into();
        !self.deleted.contains(&id(new))
    }

    pub fn edit(&mut self, edit: &Edit) -> bool {
        let is_code = |code: &String| self.codes.get(code) == Some(code);
        match edit {
            Edit::RenameUser { user, to } => !self.is_hidden(user) && self.rename(user, to),
            Edit::MergeUser { user, into } => {
                !self.is_hidden(user) && !self.is_hidden(into) && self.merge(user, into)
            }
            Edit::RemoveUser { user } => self.remove(user),
            Edit::HideUser { user } => {
                self.names.get(user).map(|it| self.hidden.insert(it.clone())).is_some()
            }
            Edit::ShowUser { user } => {
                self.names.get(user).map(|it| self.hidden.remove(it)).is_some()
            }
            Edit::HideProblem { problem } if is_code(problem) => {
                self.hidden.insert(problem.clone()) | true
            }
            Edit::ShowProblem { problem } if is_code(problem) => {
                self.hidden.remove(problem) | self.deleted_problems.remove(problem) | true
            }
            Edit::DeleteProblem { problem } if is_code(problem) => {
                self.submissions.retain(|_, it| it.problem != *problem);
                self.deleted_problems.insert(problem.clone()) | true
            }
            Edit::MergeProblem { problem, into } if is_code(problem) && is_code(into) => {
                self.codes
                    .values_mut()
                    .filter(|it| *it == problem)
                    .for_each(|it| it.clone_from(into));
                let moved = self.submissions.values_mut().filter(|it| it.problem == *problem);
                moved.for_each(|it| it.problem = into.clone().into());
                problem != into && !self.deleted_problems.contains(into)
            }
            Edit::DeleteSubmission { id, .. } => {
                let id = SubmissionId(id.parse().unwrap());
                self.deleted.insert(id) && self.submissions.remove(&id).is_some()
            }
            _ => false,
        }
    }

    fn is_hidden(&self, user: &str) -> bool {
        self.names.get(user).is_some_and(|it| self.hidden.contains(it))
    }

    /// What readers may know.
    pub fn shown(&self) -> Self {
        let mut shown = self.clone();
        shown.submissions.retain(|_, it| {
            !self.hidden.contains(&*it.user) && !self.hidden.contains(&*it.problem)
        });
        shown.names.retain(|_, it| !self.hidden.contains(it));
        shown
            .codes
            .retain(|_, it| !self.hidden.contains(it) && !self.deleted_problems.contains(it));
        shown
    }

    fn rename(&mut self, old: &str, new: &str) -> bool {
        let Some(old) = self.names.get(old).cloned() else {
            return false;
        };
        let is_free = old == new || self.names.values().all(|name| name != new);
        self.removed.retain(|it| it.0 != new || old == new);
        self.names.insert(new.to_owned(), new.to_owned());
        self.relabel(&old, new);
        is_free
    }

    fn merge(&mut self, from: &str, into: &str) -> bool {
        let [Some(from), Some(into)] = [self.present(from), self.names.get(into).cloned()] else {
            return false;
        };
        self.relabel(&from, &into);
        from != into
    }

    fn remove(&mut self, name: &str) -> bool {
        let Some(name) = self.present(name) else {
            return false;
        };
        for (former, _) in self.names.iter().filter(|it| *it.1 == name) {
            let own = self.submissions.values().filter(|it| it.user == name);
            self.removed.extend(own.map(|it| (former.clone(), it.time)));
        }
        self.submissions.retain(|_, it| it.user != name);
        self.names.retain(|_, current| *current != name);
        self.hidden.remove(&name);
        true
    }

    fn present(&self, name: &str) -> Option<String> {
        self.names.get(name).filter(|&present| present == name).cloned()
    }

    fn relabel(&mut self, old: &str, new: &str) {
        for name in self.names.values_mut().filter(|name| *name == old) {
            new.clone_into(name);
        }
        for submission in self.submissions.values_mut().filter(|it| it.user == old) {
            submission.user = new.to_owned().into();
        }
    }

    pub fn get(&self, id: SubmissionId) -> Option<&Stored> {
        self.submissions.get(&id)
    }

    /// The rank and the best of a user on a problem.
    pub fn standing(&self, user: &str, problem: &str) -> Option<(usize, Run)> {
        let user = self.names.get(user)?;
        let mut ranked = (1..).zip(self.ranking(problem));
        ranked.find_map(|(rank, (run, name))| (name == user).then_some((rank, run)))
    }

    pub fn ranking(&self, problem: &str) -> Vec<(Run, &str)> {
        let all = self.submissions.values().filter(|it| it.problem == problem);
        let mut runs: Vec<_> = all.filter_map(|it| Some((run(it)?, &*it.user))).collect();
        runs.sort();
        let mut seen = BTreeSet::new();
        runs.retain(|&(_, user)| seen.insert(user));
        runs
    }

    fn by_time(&self) -> Vec<&Stored> {
        let mut all: Vec<_> = self.submissions.values().collect();
        all.sort_by_key(|it| (it.time, id(it)));
        all
    }

    fn solves(&self) -> Vec<&Stored> {
        let (mut all, mut seen) = (self.by_time(), BTreeSet::new());
        all.retain(|it| it.verdict == Verdict::Accepted && seen.insert((&it.user, &it.problem)));
        all
    }

    pub fn assert_same(&self, site: &Site, now: u32) {
        let (all, solves) = (Vec::from_iter(self.submissions.values()), self.solves());
        assert_eq!(ids(site.newest()), stored_ids(newest_first(&all).iter()));
        let newest = newest_first(&all);
        let newest_solves = newest.iter().filter(|it| solves.contains(it));
        assert_eq!(ids(site.newest().filter(|it| it.is_first_solve())), stored_ids(newest_solves));
        assert_eq!(site.submission_count(), all.len());
        for &stored in &all {
            self.assert_submission(site.submission(id(stored)).unwrap(), stored);
            let next = SubmissionId(id(stored).0 + 1);
            assert_eq!(site.submission(next).is_some(), self.get(next).is_some());
        }
        let codes = BTreeSet::from_iter(self.codes.values().map(String::as_str));
        assert_eq!(BTreeSet::from_iter(site.problems().map(ProblemRef::code)), codes);
        for (code, current) in &self.codes {
            assert_eq!(site.problem_by_code(code).unwrap().code(), current);
        }
        for problem in site.problems() {
            self.assert_problem(site, problem, now);
        }
        for (name, current) in &self.names {
            assert_eq!(site.user_by_name(name).unwrap().name(), current);
        }
        let names = BTreeSet::from_iter(self.names.values().map(String::as_str));
        assert_eq!(BTreeSet::from_iter(site.users().map(UserRef::name)), names);
        let found = site.search_users("U", usize::MAX).into_iter();
        assert_eq!(BTreeSet::from_iter(found.map(UserRef::name)), names);
        assert_eq!(site.user_count(), names.len());
        let mut ranklist: Vec<_> = site.users().collect();
        ranklist.sort_by_key(|it| (Reverse(it.solved_count()), it.submissions().len(), it.uid()));
        let uids: Vec<_> = ranklist.iter().map(|user| user.uid()).collect();
        for (position, user) in (1..).zip(ranklist) {
            assert_user(site, user, &all, &solves, now);
            assert_eq!(user.position(), position);
            let window = site.ranklist(position..position + 3).map(UserRef::uid);
            assert!(window.eq(uids[position - 1..].iter().copied().take(3)));
        }
    }

    fn assert_submission(&self, held: SubmissionRef, stored: &Stored) {
        let read = Submission {
            id: Key::Number(held.id().0),
            time: held.time(),
            user: held.user().name().into(),
            problem: held.problem().code().into(),
            verdict: held.verdict(),
            runtime: held.runtime(),
            memory_kb: held.memory_kb(),
            language: held.language().map(Into::into),
        };
        assert_eq!(read, *stored);
        let ranking = self.ranking(&stored.problem);
        let rank = |run| 1 + ranking.iter().filter(|(best, _)| *best < run).count();
        assert_eq!(held.rank(), run(stored).map(rank));
    }

    fn assert_problem(&self, site: &Site, problem: ProblemRef, now: u32) {
        let (mut own, mut solves) = (self.by_time(), self.solves());
        own.retain(|it| it.problem == problem.code());
        solves.retain(|it| it.problem == problem.code());
        assert_eq!(ids(problem.submissions()), stored_ids(own.iter()));
        assert_eq!(
            ids(problem.submissions().rev().filter(|it| it.is_first_solve())),
            stored_ids(solves.iter().rev())
        );
        assert_eq!(problem.solver_count(), solves.len());
        assert_counts(problem.verdicts(), &own);
        let times = i64::from(now / 3)..i64::from(now / 2);
        let within = own.iter().filter(|it| times.contains(&it.time.into()));
        assert_eq!(ids(problem.submissions_within(times.clone())), stored_ids(within));
        let bests = problem.ranking().range(1..usize::MAX).into_iter();
        let bests: Vec<_> = bests.map(|it| (it.run(), site.user(it.user).name())).collect();
        assert_eq!(bests, self.ranking(problem.code()));
    }
}

fn assert_user(site: &Site, user: UserRef, all: &[&Stored], solves: &[&Stored], now: u32) {
    let (mut own, mut solves) = (all.to_vec(), solves.to_vec());
    own.retain(|it| it.user == user.name());
    solves.retain(|it| it.user == user.name());
    assert_eq!(ids(user.submissions()), stored_ids(own.iter()));
    assert_eq!(ids(user.newest()), stored_ids(newest_first(&own).iter()));
    assert_eq!(ids(user.solves()), stored_ids(solves.iter()));

    assert_counts(user.verdicts(), &own);
    let mut unsolved = BTreeMap::new();
    for problem in site.problems() {
        let is_solved = solves.iter().any(|it| it.problem == problem.code());
        assert_eq!(user.has_solved(problem.id()), is_solved);
        let tries = own.iter().filter(|it| it.problem == problem.code()).count();
        if tries > 0 && !is_solved {
            unsolved.insert(problem.id(), tries as u32);
        }
    }
    assert!((user.unsolved().map(|(problem, tries)| (problem.id(), tries))).eq(unsolved));
    let is_within = |time: u32, days: u32| {
        time <= now && u64::from(time) + u64::from(days) * 86_400 > now.into()
    };
    let recent = |days| solves.iter().filter(|it| is_within(it.time, days)).count();
    assert_eq!(user.activity(now), ACTIVITY_DAYS.map(recent));
}

fn run(submission: &Stored) -> Option<Run> {
    let (time, id) = (submission.runtime?, id(submission));
    (submission.verdict == Verdict::Accepted).then_some(Run { time, id })
}

fn assert_counts(counts: &VerdictCounts, submissions: &[&Stored]) {
    for verdict in Verdict::ON_SITE {
        let count = submissions.iter().filter(|it| it.verdict == verdict).count();
        assert_eq!(counts[verdict] as usize, count);
    }
}

fn ids<'a>(submissions: impl Iterator<Item = SubmissionRef<'a>>) -> Vec<SubmissionId> {
    submissions.map(SubmissionRef::id).collect()
}

fn stored_ids<'a>(submissions: impl Iterator<Item = &'a &'a Stored>) -> Vec<SubmissionId> {
    submissions.map(|submission| id(submission)).collect()
}

/// Again and again, the latest of those that have the largest id of their band.
fn newest_first<'a>(all: &[&'a Stored]) -> Vec<&'a Stored> {
    let (mut left, mut newest) = (all.to_vec(), Vec::new());
    let in_one_band = |a: &&Stored, b: &&Stored| bands::floor(id(a)) == bands::floor(id(b));
    while let Some(next) =
        left.chunk_by(in_one_band).map(|it| it[it.len() - 1]).max_by_key(|it| (it.time, id(it)))
    {
        left.retain(|it| it.id != next.id);
        newest.push(next);
    }
    newest
}
