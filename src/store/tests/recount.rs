//! A site as a plain map of submissions, from which every answer is counted afresh.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::base::Verdict;
use crate::logs::Submission;
use crate::ranking::{Run, SubmissionId};
use crate::site::{ACTIVITY_DAYS, ProblemRef, Site, SubmissionRef, UserRef, VerdictCounts};

type Stored = Submission<'static>;

#[derive(Clone, Default)]
pub struct Recount {
    submissions: BTreeMap<SubmissionId, Stored>,
    /// The current name, by each name that it ever had.
    names: BTreeMap<String, String>,
    /// Each name that a removed user had, with each of that user's ids.
    removed: Vec<(String, SubmissionId)>,
}

/// The changes return whether they are allowed.
impl Recount {
    pub fn submit(&mut self, mut new: Stored) -> bool {
        let name = self.names.entry(new.user.to_string());
        new.user = name.or_insert_with_key(String::clone).clone().into();
        if let Some(old) = self.submissions.get(&new.id) {
            new.language = new.language.or(old.language.clone());
            if old.verdict == new.verdict {
                new.runtime = new.runtime.or(old.runtime);
                new.memory_kb = new.memory_kb.or(old.memory_kb);
            }
        }
        let old = self.submissions.insert(new.id, new.clone());
        old.is_none_or(|old| (old.user, old.problem) == (new.user, new.problem))
    }

    pub fn leaves_out(&self, new: &Stored) -> bool {
        self.removed.iter().any(|(name, id)| *name == new.user && new.id <= *id)
    }

    pub fn rename(&mut self, old: &str, new: &str) -> bool {
        let Some(old) = self.names.get(old).cloned() else {
            return false;
        };
        let is_free = old == new || self.names.values().all(|name| name != new);
        self.removed.retain(|it| it.0 != new || old == new);
        self.names.insert(new.to_owned(), new.to_owned());
        self.relabel(&old, new);
        is_free
    }

    pub fn merge(&mut self, from: &str, into: &str) -> bool {
        let [Some(from), Some(into)] = [self.present(from), self.names.get(into).cloned()] else {
            return false;
        };
        self.relabel(&from, &into);
        from != into
    }

    pub fn remove(&mut self, name: &str) -> bool {
        let Some(name) = self.present(name) else {
            return false;
        };
        for (former, _) in self.names.iter().filter(|it| *it.1 == name) {
            let own = self.submissions.values().filter(|it| it.user == name);
            self.removed.extend(own.map(|it| (former.clone(), it.id)));
        }
        self.submissions.retain(|_, it| it.user != name);
        self.names.retain(|_, current| *current != name);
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
        all.sort_by_key(|it| (it.time, it.id));
        all
    }

    fn solves(&self) -> Vec<&Stored> {
        let (mut all, mut seen) = (self.by_time(), BTreeSet::new());
        all.retain(|it| it.verdict == Verdict::Accepted && seen.insert((&it.user, &it.problem)));
        all
    }

    pub fn assert_same(&self, site: &Site, now: u32) {
        let (all, solves) = (Vec::from_iter(self.submissions.values()), self.solves());
        assert_eq!(ids(site.newest()), stored_ids(all.iter().rev()));
        let newest_solves = all.iter().rev().filter(|it| solves.contains(it));
        assert_eq!(ids(site.newest().filter(|it| it.is_first_solve())), stored_ids(newest_solves));
        assert_eq!(site.submission_count(), all.len());
        for &stored in &all {
            self.assert_submission(site.submission(stored.id).unwrap(), stored);
            let next = SubmissionId(stored.id.0 + 1);
            assert_eq!(site.submission(next).is_some(), self.get(next).is_some());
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
            id: held.id(),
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
    let (time, id) = (submission.runtime?, submission.id);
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
    submissions.map(|submission| submission.id).collect()
}
