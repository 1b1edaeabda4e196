//! What the latest solvers of a problem solved just before and after it.
//!
//! On a large site nearly every read here misses the cache. The work is therefore done in stages,
//! each a short loop over all the solvers, so that their misses overlap.

use super::log::Slot;
use super::{ProblemId, Site};
use crate::base::prefetch::prefetch;
use crate::ranking::User;

/// How far to look.
#[derive(Clone, Copy)]
pub struct Reach {
    pub solvers: usize,
    /// Of the problem's latest, in which to find the solvers.
    pub submissions: usize,
    /// Solves on each side.
    pub before: usize,
    pub after: usize,
}

pub struct AdjacentSolves {
    /// Each solver's stretch in turn, with the problem itself.
    problems: Vec<ProblemId>,
    /// For each solver, the number of solves before it and after it.
    lengths: Vec<(usize, usize)>,
}

impl AdjacentSolves {
    /// For each solver, the latest first: the problems before and after, both in order of time.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&[ProblemId], &[ProblemId])> {
        let mut rest = &self.problems[..];
        self.lengths.iter().map(move |&(before, after)| {
            let stretch;
            (stretch, rest) = rest.split_at(before + 1 + after);
            (&stretch[..before], &stretch[before + 1..])
        })
    }
}

impl Site {
    pub fn adjacent_solves(
        &self,
        problem: ProblemId,
        left_out: User,
        reach: Reach,
    ) -> AdjacentSolves {
        let log = &self.log;
        let submissions = self.problems[problem.index()].submissions.iter().rev();
        let solves: Vec<Slot> = (submissions.take(reach.submissions).copied())
            .filter(|&slot| log.is_solve(slot))
            .take(reach.solvers + 1)
            .inspect(|&slot| log.prefetch(slot))
            .collect();
        let solvers: Vec<_> = (solves.into_iter().map(|slot| (slot, log.user(slot))))
            .filter(|&(_, user)| user != left_out)
            .take(reach.solvers)
            .map(|(slot, user)| (slot, &self.users[user.index() as usize].solves))
            .inspect(|&(_, solves)| prefetch(solves))
            .collect();
        for (_, solves) in &solvers {
            // Most lists are this short, and a recent solve is near the end of a longer one.
            prefetch(&solves[solves.len().saturating_sub(128)..]);
        }

        let mut slots = Vec::with_capacity(solvers.len() * (reach.before + 1 + reach.after));
        let stretch = |(slot, solves): (Slot, &Vec<Slot>)| {
            let place = log.place(solves, slot);
            let before = reach.before.min(place);
            let after = reach.after.min(solves.len() - 1 - place);
            slots.extend_from_slice(&solves[place - before..=place + after]);
            (before, after)
        };
        let lengths = solvers.into_iter().map(stretch).collect();

        let problems = log.fetching(&slots).map(|slot| log.problem(slot)).collect();
        AdjacentSolves { problems, lengths }
    }
}
