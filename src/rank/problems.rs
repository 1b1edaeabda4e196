//! Ranks a batch of submissions.
//!
//! Problems do not affect each other, so a batch is sorted by problem, keeping its order within
//! each. A ranking is then fetched into the cache once a batch, and the cores share the problems.
//! The cost follows the size of the batch, not the number of problems seen.

use std::mem;
use std::num::NonZeroU32;

use rayon::prelude::*;

use crate::base::prefetch::prefetch;
use crate::ranking::{Millis, Ranking, Run, SubmissionId, User};

/// How many answers ahead of the printer their memory is asked for.
const LOOKAHEAD: usize = 32;

pub struct Submission {
    pub problem: u32,
    pub user: User,
    pub time: Millis,
}

/// Where a new personal best stands.
#[derive(Clone, Copy)]
pub struct Standing {
    pub fastest: Millis,
    pub rank: NonZeroU32,
}

/// The outcome of each submission of a batch.
pub struct Answers {
    by_problem: Vec<Option<Standing>>,
    /// For each submission in order of arrival, its index in `by_problem`.
    indices: Vec<u32>,
}

impl Answers {
    /// By order of arrival, with nothing for a submission that was ignored. It is quickest in
    /// that order.
    #[inline]
    pub fn get(&self, at: usize) -> Option<Standing> {
        if let Some(&later) = self.indices.get(at + LOOKAHEAD) {
            prefetch(&self.by_problem[later as usize]);
        }
        self.by_problem[self.indices[at] as usize]
    }
}

#[derive(Default)]
pub struct Problems {
    rankings: Vec<Ranking>,
    /// The counting sort's place in each problem; all zero between batches.
    cursors: Vec<u32>,
    last_id: u64,
}

/// A batch sorted by problem.
struct Sorted {
    /// Each problem in the batch, with its number of runs.
    groups: Vec<(usize, usize)>,
    runs: Vec<(User, Millis)>,
    indices: Vec<u32>,
}

impl Problems {
    /// Takes the number of problems so far.
    pub fn rank(&mut self, batch: Vec<Vec<Submission>>, problems: usize) -> Answers {
        self.rankings.resize_with(problems, Ranking::default);
        self.cursors.resize(problems, 0);
        let Sorted { groups, runs, indices } = self.sort(batch);
        let mut by_problem = vec![None; runs.len()];

        let (mut runs_left, mut answers_left) = (&runs[..], &mut by_problem[..]);
        let mut jobs: Vec<_> = groups
            .iter()
            .map(|&(problem, len)| Job {
                ranking: mem::take(&mut self.rankings[problem]),
                runs: runs_left.split_off(..len).expect("groups cover the runs"),
                answers: answers_left.split_off_mut(..len).expect("groups cover the runs"),
            })
            .collect();
        let last_id = self.last_id;
        // Problems differ widely in size, so the cores take them a few at a time.
        jobs.par_chunks_mut(groups.len() / 256 + 1).with_max_len(1).for_each(|mut jobs| {
            while let Some(job) = jobs.split_off_first_mut() {
                jobs.first().inspect(|next| next.ranking.prefetch_head());
                job.run(last_id);
            }
        });
        for (job, (problem, _)) in jobs.into_iter().zip(groups) {
            self.rankings[problem] = job.ranking;
        }
        self.last_id += runs.len() as u64;
        Answers { by_problem, indices }
    }

    fn sort(&mut self, batch: Vec<Vec<Submission>>) -> Sorted {
        let mut groups = Vec::new();
        let cursors = &mut self.cursors[..];
        for submissions in &batch {
            for problem in submissions.iter().map(|submission| submission.problem as usize) {
                if cursors[problem] == 0 {
                    groups.push((problem, 0));
                }
                cursors[problem] += 1;
            }
        }
        let mut total = 0;
        for (problem, len) in &mut groups {
            *len = mem::replace(&mut cursors[*problem], total as u32) as usize;
            total += *len;
        }
        let mut runs = vec![(User::from_index(0), Millis(0)); total];
        let mut indices = Vec::with_capacity(total);
        for submissions in batch {
            indices.extend(submissions.iter().map(|submission| {
                let cursor = &mut cursors[submission.problem as usize];
                runs[*cursor as usize] = (submission.user, submission.time);
                mem::replace(cursor, *cursor + 1)
            }));
        }
        for &(problem, _) in &groups {
            cursors[problem] = 0;
        }
        Sorted { groups, runs, indices }
    }
}

/// One problem's share of a batch.
struct Job<'a> {
    ranking: Ranking,
    runs: &'a [(User, Millis)],
    answers: &'a mut [Option<Standing>],
}

impl Job<'_> {
    /// Ids only order the runs of one problem, so each job counts on from the same `last_id`.
    fn run(&mut self, last_id: u64) {
        let runs = self.runs.iter().enumerate().map(|(at, &(user, time))| {
            let id = SubmissionId(last_id + 1 + at as u64);
            (user, Run { time, id })
        });
        let mut fastest = self.ranking.fastest().unwrap_or(Millis(u32::MAX));
        let mut at = 0;
        self.ranking.record_all(runs, |run, rank| {
            fastest = fastest.min(run.time);
            let rank = rank.and_then(|rank| NonZeroU32::new(rank as u32));
            self.answers[at] = rank.map(|rank| Standing { fastest, rank });
            at += 1;
        });
    }
}
