//! Builds the site at start-up by counting and sorting, on all cores. It never replays inserts.

use std::mem;

use rayon::prelude::*;

use super::log::{Log, Slot};
use super::problem::ProblemData;
use super::ranklist::Ranklist;
use super::user::UserData;
use super::{Change, LogPart, ProblemId, Site, VerdictCounts};
use crate::base::Verdict;
use crate::ranking::{Best, Ranking, Run, User};

impl Site {
    /// Takes all that is not a submission, and then the submissions in order of id.
    pub fn build(catalogue: &[Change], parts: Vec<LogPart>) -> Self {
        let mut site = Self::default();
        site.apply(catalogue, &mut Vec::new());
        site.log = Log::from_parts(parts);
        let Self { log, users, problems, .. } = &mut site;

        let by_user = || lists(log, users.len(), |slot| log.user(slot).index() as usize);
        let by_problem = || lists(log, problems.len(), |slot| log.problem(slot).index());
        let (by_user, (summaries, by_problem)) =
            rayon::join(by_user, || rayon::join(|| summarise(log, users.len()), by_problem));
        problems.iter_mut().zip(by_problem).for_each(|(problem, list)| problem.submissions = list);
        let threads = rayon::current_num_threads();
        let problems_each = problems.len().div_ceil(16 * threads).max(1);
        let counted: Vec<_> = (problems.par_iter_mut().with_min_len(problems_each))
            .map_init(|| Counter::new(users.len()), |counter, problem| counter.count(log, problem))
            .collect();
        for (index, of_problem) in (0..).zip(counted) {
            for solve in of_problem.solves {
                log.mark_solve(solve, true);
            }
            for (user, tries) in of_problem.unsolved {
                let unsolved = &mut users[user.index() as usize].unsolved;
                unsolved.push((ProblemId::from_index(index), tries));
            }
        }
        (users.par_iter_mut().zip(by_user).zip(summaries))
            .for_each(|((user, submissions), summary)| finish(log, user, submissions, summary));

        site.submission_count = site.problems.iter().map(|it| it.submissions.len()).sum();
        let standings = site.users().map(|user| user.data.standing(user.id()));
        site.ranklist = Ranklist::new(standings.collect());
        site
    }
}

/// Each owner's slots in order of id, with no room to spare.
fn lists(log: &Log, owners: usize, owner: impl Fn(Slot) -> usize) -> Vec<Vec<Slot>> {
    let mut counts = vec![0u32; owners];
    log.slots().for_each(|slot| counts[owner(slot)] += 1);
    let list = |count| Vec::with_capacity(count as usize);
    let mut lists: Vec<_> = counts.into_iter().map(list).collect();
    log.slots().for_each(|slot| lists[owner(slot)].push(slot));
    lists
}

/// Of a user's submissions. It fills one cache line.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Summary {
    verdicts: VerdictCounts,
    latest_time: u32,
    /// Whether a larger id has an earlier time.
    is_out_of_order: bool,
}

fn summarise(log: &Log, users: usize) -> Vec<Summary> {
    let mut summaries = vec![Summary::default(); users];
    log.slots().for_each(|slot| {
        let (summary, time) = (&mut summaries[log.user(slot).index() as usize], log.time(slot));
        summary.verdicts.add(log.verdict(slot), 1);
        summary.is_out_of_order |= time < summary.latest_time;
        summary.latest_time = summary.latest_time.max(time);
    });
    summaries
}

fn finish(log: &Log, user: &mut UserData, submissions: Vec<Slot>, summary: Summary) {
    user.submissions = submissions;
    let last_id = user.submissions.last().map(|&slot| log.id(slot));
    user.latest = (summary.latest_time, last_id.unwrap_or_default());
    user.verdicts = summary.verdicts;
    let solves = user.submissions.iter().filter(|&&slot| log.is_solve(slot));
    user.solves = Vec::with_capacity(solves.clone().count());
    user.solves.extend(solves);
    if summary.is_out_of_order {
        user.solves.sort_by_cached_key(|&slot| log.moment(slot));
    }
    user.unsolved.shrink_to_fit();
}

/// What one problem adds to its users.
struct SolvesAndTries {
    solves: Vec<Slot>,
    unsolved: Vec<(User, u32)>,
}

/// One user's submissions to one problem.
struct Attempt {
    user: User,
    tries: u32,
    first_solve: Option<Slot>,
    best: Option<Run>,
}

/// Counts one problem after another, in the same memory.
struct Counter {
    attempts: Vec<Attempt>,
    /// By user, their place in `attempts`. It is stale unless the attempt there is theirs.
    places: Vec<u32>,
}

impl Counter {
    fn new(users: usize) -> Self {
        Self { attempts: Vec::new(), places: vec![0; users] }
    }

    fn count(&mut self, log: &Log, problem: &mut ProblemData) -> SolvesAndTries {
        if !self.gather(log, problem) {
            (problem.submissions).sort_by_cached_key(|&slot| log.moment(slot));
            self.gather(log, problem);
        }
        let mut bests = Vec::with_capacity(self.attempts.len());
        let mut solves = Vec::with_capacity(self.attempts.len());
        let mut unsolved = Vec::new();
        for attempt in &self.attempts {
            solves.extend(attempt.first_solve);
            match (attempt.best, attempt.first_solve) {
                (Some(run), _) => bests.push(Best::new(attempt.user, run)),
                (None, Some(_)) => _ = problem.untimed.insert(attempt.user),
                (None, None) => unsolved.push((attempt.user, attempt.tries)),
            }
        }
        problem.ranking = Ranking::from_bests(bests);
        SolvesAndTries { solves, unsolved }
    }

    /// Gives up, with `false`, if the submissions are not in order of time.
    fn gather(&mut self, log: &Log, problem: &mut ProblemData) -> bool {
        self.attempts.clear();
        (problem.latest, problem.verdicts) = Default::default();
        for slot in log.fetching(&problem.submissions) {
            let moment = log.moment(slot);
            if moment < mem::replace(&mut problem.latest, moment) {
                return false;
            }
            let verdict = log.verdict(slot);
            problem.verdicts.add(verdict, 1);
            let attempt = self.attempt_of(log.user(slot));
            attempt.tries += 1;
            if verdict == Verdict::Accepted {
                attempt.first_solve.get_or_insert(slot);
                if let Some(time) = log.runtime(slot) {
                    let run = Run { time, id: moment.1 };
                    attempt.best = Some(attempt.best.map_or(run, |best| best.min(run)));
                }
            }
        }
        true
    }

    fn attempt_of(&mut self, user: User) -> &mut Attempt {
        let place = &mut self.places[user.index() as usize];
        if (self.attempts.get(*place as usize)).is_none_or(|attempt| attempt.user != user) {
            *place = self.attempts.len() as u32;
            self.attempts.push(Attempt { user, tries: 0, first_solve: None, best: None });
        }
        &mut self.attempts[*place as usize]
    }
}
