//! What others solved around the problems that the user solved last.
//!
//! Each of the user's latest [`ANCHORS`] solves is an anchor. Its latest solvers each show a path:
//! their solves just before and after it. The problems on a path that the user lacks get a vote,
//! which is heavier when they are near the anchor and when the path is like the user's own.
//!
//! The n-th latest anchor takes [`SOLVERS`] / n solvers, which makes at most 930 paths of 24 solves.

use std::hint::select_unpredictable;

use super::reason::Solvers;
use super::tally::{Tally, Votes};
use super::{Reason, SUBMISSIONS_PER_SOLVE};
use crate::site::{ProblemId, ProblemRef, Reach, Site, UserRef};

pub const ANCHORS: usize = 12;
const SOLVERS: usize = 300;
/// A path is like the user's own when it holds some of this many of their latest solves.
const FAMILIAR: usize = 30;
/// The likeness that is added to an anchor's total before votes are divided by it, so that one or
/// two stray paths cannot speak for a whole anchor.
const DOUBT: f32 = 4.0;

/// One side of a path.
pub struct Side {
    pub length: usize,
    /// Of the vote for the nearest problem that the user lacks.
    weight: f32,
    /// Each further vote is this much of the one before.
    fading: f32,
}

pub const AFTER: Side = Side { length: 16, weight: 1.0, fading: 0.85 };
pub const BEFORE: Side = Side { length: 8, weight: 0.25, fading: 0.6 };

pub struct Paths<'a> {
    /// By problem.
    scores: Vec<Score>,
    /// Each anchor, with the number of paths through it.
    anchors: Vec<(ProblemRef<'a>, usize)>,
}

#[derive(Clone, Copy, Default)]
struct Score {
    total: f32,
    /// The one side of one anchor that gave the most.
    best: Source,
}

#[derive(Clone, Copy, Default)]
struct Source {
    votes: Votes,
    anchor: u8,
    is_after: bool,
}

impl<'a> Paths<'a> {
    pub fn around(site: &'a Site, user: UserRef<'a>, solved: &[bool]) -> Self {
        let mut familiarity = vec![0.0; solved.len()];
        for (solve, nth) in user.solves().rev().take(FAMILIAR).zip(1u8..) {
            familiarity[solve.problem_id().index()] = f32::from(nth).sqrt().recip();
        }
        let mut scores = vec![Score::default(); solved.len()];
        let mut anchors = Vec::new();
        let mut after = Tally::new(site.problem_count());
        let mut before = Tally::new(site.problem_count());
        for (solve, anchor) in user.solves().rev().take(ANCHORS).zip(0u8..) {
            let solvers = SOLVERS / (usize::from(anchor) + 1);
            let reach = Reach {
                solvers,
                submissions: solvers * SUBMISSIONS_PER_SOLVE,
                before: BEFORE.length,
                after: AFTER.length,
            };
            let paths = site.adjacent_solves(solve.problem_id(), user.id(), reach);
            anchors.push((solve.problem(), paths.iter().len()));
            let mut total_likeness = DOUBT;
            for (earlier, later) in paths.iter() {
                let likeness = likeness([earlier, later], solved, &familiarity);
                total_likeness += likeness;
                AFTER.vote(&mut after, later.iter(), likeness, solved);
                BEFORE.vote(&mut before, earlier.iter().rev(), likeness, solved);
            }
            let nth = f32::from(anchor + 1);
            let scale = (nth * nth.sqrt() * total_likeness).recip();
            for (tally, is_after) in [(&mut after, true), (&mut before, false)] {
                tally.drain(|problem, mut votes| {
                    votes.weight *= scale;
                    let score = &mut scores[problem.index()];
                    score.total += votes.weight;
                    let source = Source { votes, anchor, is_after };
                    let is_best = votes.weight > score.best.votes.weight;
                    score.best = select_unpredictable(is_best, source, score.best);
                });
            }
        }
        Self { scores, anchors }
    }

    pub fn count(&self) -> usize {
        self.anchors.iter().map(|it| it.1).sum()
    }

    pub fn score(&self, problem: ProblemId) -> f32 {
        self.scores[problem.index()].total
    }

    pub fn reason(&self, problem: ProblemId) -> Option<Reason<'a>> {
        let source = self.scores[problem.index()].best;
        let people = Some(source.votes.count as usize).filter(|&people| people > 0)?;
        let (anchor, of) = self.anchors[usize::from(source.anchor)];
        let side = if source.is_after { Reason::After } else { Reason::Before };
        Some(side(Solvers { anchor, people, of }))
    }
}

impl Side {
    /// Takes the steps from the anchor outwards. A solved problem gets a vote too, which nobody
    /// reads: that is quicker than a branch which goes either way.
    fn vote<'a>(
        &self,
        tally: &mut Tally,
        steps: impl Iterator<Item = &'a ProblemId>,
        likeness: f32,
        solved: &[bool],
    ) {
        let mut weight = likeness * self.weight;
        for &problem in steps {
            tally.vote(problem, weight);
            weight *= [self.fading, 1.0][usize::from(solved[problem.index()])];
        }
    }
}

/// The share of a path, with its anchor, that the user has solved, raised by each problem on it
/// that they solved lately.
fn likeness(sides: [&[ProblemId]; 2], solved: &[bool], familiarity: &[f32]) -> f32 {
    let (mut length, mut shared, mut familiar) = (1, 1, 1.0);
    for side in sides {
        length += side.len();
        for step in side {
            shared += usize::from(solved[step.index()]);
            familiar += familiarity[step.index()];
        }
    }
    familiar * shared as f32 / length as f32
}
