//! Weighted votes for problems. Emptying it costs only as much as filling it did.

use std::mem;

use crate::site::ProblemId;

#[derive(Clone, Copy, Default)]
pub struct Votes {
    pub weight: f32,
    pub count: u32,
}

pub struct Tally {
    by_problem: Vec<Votes>,
    /// The first `breadth` have votes. There is room for one more than there are problems.
    voted_for: Vec<ProblemId>,
    breadth: usize,
}

impl Tally {
    pub fn new(problem_count: usize) -> Self {
        Self {
            by_problem: vec![Votes::default(); problem_count],
            voted_for: vec![ProblemId::from_index(0); problem_count + 1],
            breadth: 0,
        }
    }

    #[inline]
    pub fn vote(&mut self, problem: ProblemId, weight: f32) {
        let votes = &mut self.by_problem[problem.index()];
        // Written always and kept if new, since no processor can guess which.
        self.voted_for[self.breadth] = problem;
        self.breadth += usize::from(votes.count == 0);
        votes.weight += weight;
        votes.count += 1;
    }

    pub fn get(&self, problem: ProblemId) -> Votes {
        self.by_problem[problem.index()]
    }

    /// The number of problems that have votes.
    pub fn breadth(&self) -> usize {
        self.breadth
    }

    /// Hands over each problem that has votes, and forgets them.
    pub fn drain(&mut self, mut take: impl FnMut(ProblemId, Votes)) {
        for &problem in &self.voted_for[..mem::take(&mut self.breadth)] {
            take(problem, mem::take(&mut self.by_problem[problem.index()]));
        }
    }
}
