//! Builds the site at start-up by counting and sorting, on all cores. It never replays inserts.
//!
//! Jumping about in a large log misses every cache. So the log is read in order and dealt out in two
//! steps, to groups of users and then to each user, and the users' solves are dealt to their problems.

use std::mem;
use std::ops::Range;

use rayon::prelude::*;

use super::log::{LOOKAHEAD, Log, Slot};
use super::problem::ProblemData;
use super::ranklist::Ranklist;
use super::user::UserData;
use super::{Change, LogPart, ProblemId, Site};
use crate::base::Verdict;
use crate::base::deal::deal;
use crate::ranking::{Best, Millis, Ranking, Run, User};

/// So many users' rows mostly fit a core's own cache.
const GROUP: usize = if cfg!(test) { 4 } else { 512 };

impl Site {
    /// Takes all that is not a submission, and then the submissions in order of id.
    pub fn build(catalogue: &[Change], mut parts: Vec<LogPart>) -> Self {
        let absent_rows = parts.iter_mut().flat_map(|it| mem::take(&mut it.absent)).collect();
        let (mut site, mut log) = (Self { absent_rows, ..Self::default() }, Log::from_parts(parts));
        let users = catalogue.iter().filter(|it| matches!(it, Change::User(..))).count();
        let list_problems = || {
            site.apply(catalogue, &mut Vec::new());
            list_submissions(&log, &mut site.problems);
        };
        let ((), groups) = rayon::join(list_problems, || by_group(&log, users));

        let groups = site.users.par_chunks_mut(GROUP).zip(groups).enumerate();
        let count_group =
            |counter: &mut Counter, (group, (users, rows)): (_, (&mut [_], Vec<Vec<_>>))| {
                let rows =
                    deal(GROUP, rows.iter().flatten(), |it: &&Brief| it.in_group.into(), |&it| it);
                for (index, (data, rows)) in (group * GROUP..).zip(users.iter_mut().zip(rows)) {
                    counter.count(&log, User::from_index(index as u32), data, rows);
                }
                Vec::from_iter(counter.solved.drain(..))
            };
        let problems = site.problems.len();
        let solved: Vec<_> = groups.map_init(|| Counter::new(problems), count_group).collect();
        let solves = site.users.iter().flat_map(|user| &user.solves);
        let by_problem =
            move || deal(problems, solved.iter().flatten(), |it| it.0.index(), |it| it.1);
        let (solved, ()) =
            rayon::join(by_problem, || solves.for_each(|&slot| log.mark_solve(slot, true)));
        (site.problems.par_iter_mut().zip(solved).with_max_len(problems / 256 + 1))
            .for_each(|(problem, solved)| rank(&log, problem, &solved));

        site.log = log;
        site.submission_count = site.problems.iter().map(|it| it.submissions.len()).sum();
        let standings = site.users().map(|user| user.data.standing(user.id()));
        site.ranklist = Ranklist::new(standings.collect());
        site
    }
}

fn slots(stretches: &[Range<Slot>]) -> impl Iterator<Item = Slot> + Clone {
    stretches.iter().flat_map(Range::clone)
}

fn list_submissions(log: &Log, problems: &mut [ProblemData]) {
    let (stretches, mut is_in_order) = (log.stretches(), vec![true; problems.len()]);
    let problem_of = |slot: &Slot| log.problem(*slot).index();
    slots(&stretches).for_each(|slot| {
        let (index, moment) = (problem_of(&slot), log.moment(slot));
        let problem = &mut problems[index];
        problem.verdicts.add(log.verdict(slot), 1);
        is_in_order[index] &= problem.latest < moment;
        problem.latest = problem.latest.max(moment);
    });
    let lists = deal(problems.len(), slots(&stretches), problem_of, |slot| slot);
    (problems.par_iter_mut().zip(lists).zip(is_in_order)).for_each(
        |((problem, list), is_in_order)| {
            problem.submissions = list;
            if !is_in_order {
                problem.submissions.sort_by_cached_key(|&slot| log.moment(slot));
            }
        },
    );
}

/// What a user's counts need of a row.
#[derive(Clone, Copy)]
struct Brief {
    slot: Slot,
    time: u32,
    problem: ProblemId,
    runtime: Millis,
    is_timed: bool,
    verdict: Verdict,
    in_group: u16,
}

/// Each group's rows in order of id, in several pieces.
fn by_group(log: &Log, users: usize) -> Vec<Vec<Vec<Brief>>> {
    let (stretches, mut groups) = (log.stretches(), vec![Vec::new(); users.div_ceil(GROUP)]);
    let user_of = |slot| log.user(slot).index() as usize;
    let brief = |slot| Brief {
        slot,
        time: log.time(slot),
        problem: log.problem(slot),
        runtime: log.runtime(slot).unwrap_or_default(),
        is_timed: log.runtime(slot).is_some(),
        verdict: log.verdict(slot),
        in_group: (user_of(slot) % GROUP) as u16,
    };
    let shares = stretches.par_chunks(stretches.len() / (4 * rayon::current_num_threads()) + 1);
    let deal_share = |share| deal(groups.len(), slots(share), |&slot| user_of(slot) / GROUP, brief);
    for pieces in shares.map(deal_share).collect::<Vec<_>>() {
        groups.iter_mut().zip(pieces).for_each(|(group, piece)| group.push(piece));
    }
    groups
}

#[derive(Clone, Copy)]
struct Solver {
    user: User,
    /// It is [`UNTIMED`] if none of their solves has a running time.
    best: (Millis, Slot),
}

const UNTIMED: (Millis, Slot) = (Millis(u32::MAX), Slot::MAX);

/// One user's submissions to one problem.
#[derive(Clone, Copy)]
struct Attempt {
    tries: u32,
    is_solved: bool,
    best: (Millis, Slot),
}

/// Counts one user after another, in the same memory.
struct Counter {
    /// By problem. All are untried between users.
    attempts: Vec<Attempt>,
    tried: Vec<ProblemId>,
    solved: Vec<(ProblemId, Solver)>,
}

impl Counter {
    const UNTRIED: Attempt = Attempt { tries: 0, is_solved: false, best: UNTIMED };

    fn new(problems: usize) -> Self {
        Self { attempts: vec![Self::UNTRIED; problems], tried: Vec::new(), solved: Vec::new() }
    }

    fn count(&mut self, log: &Log, user: User, data: &mut UserData, mut rows: Vec<Brief>) {
        let Some(last_id) = rows.last().map(|row| log.id(row.slot)) else { return };
        data.submissions = rows.iter().map(|row| row.slot).collect();
        rows.sort_by_key(|row| row.time);
        data.latest = (rows[rows.len() - 1].time, last_id);
        rows.retain(|row| {
            data.verdicts.add(row.verdict, 1);
            let attempt = &mut self.attempts[row.problem.index()];
            if attempt.tries == 0 {
                self.tried.push(row.problem);
            }
            attempt.tries += 1;
            let is_accepted = row.verdict == Verdict::Accepted;
            let run = if is_accepted && row.is_timed { (row.runtime, row.slot) } else { UNTIMED };
            attempt.best = attempt.best.min(run);
            is_accepted && !mem::replace(&mut attempt.is_solved, true)
        });
        data.solves = rows.iter().map(|row| row.slot).collect();
        data.unsolved.reserve_exact(self.tried.len() - rows.len());
        for problem in self.tried.drain(..) {
            match mem::replace(&mut self.attempts[problem.index()], Self::UNTRIED) {
                Attempt { is_solved: true, best, .. } => {
                    self.solved.push((problem, Solver { user, best }))
                }
                Attempt { tries, .. } => data.unsolved.push((problem, tries)),
            }
        }
        data.unsolved.sort_unstable_by_key(|&(problem, _)| problem);
    }
}

fn rank(log: &Log, problem: &mut ProblemData, solved: &[Solver]) {
    let mut bests = Vec::with_capacity(solved.len());
    for (at, &Solver { user, best }) in solved.iter().enumerate() {
        solved.get(at + LOOKAHEAD).inspect(|later| log.prefetch(later.best.1));
        match best {
            UNTIMED => _ = problem.untimed.insert(user),
            (time, slot) => bests.push(Best::new(user, Run { time, id: log.id(slot) })),
        }
    }
    problem.ranking = Ranking::from_bests(bests);
}
