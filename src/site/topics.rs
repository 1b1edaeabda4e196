//! What a user has solved of each tag, beside what someone who solves at the same ratings would have.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::{ProblemRef, Site, UserRef};

/// Less than this is too little to miss.
const LEAST_EXPECTED: f32 = 2.0;
const WEAK_SHARE: f32 = 0.6;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Topic {
    pub solved: usize,
    /// Tried, but not solved.
    pub failed: usize,
    /// If each solve had been of any problem with the same source and rating.
    pub expected: f32,
}

impl Topic {
    pub fn is_weak(&self) -> bool {
        self.expected >= LEAST_EXPECTED && (self.solved as f32) < WEAK_SHARE * self.expected
    }
}

/// The tags that the user has met or might have, the weakest first.
pub fn of<'a>(site: &'a Site, user: UserRef<'a>) -> Vec<(&'a str, Topic)> {
    let tagged: Vec<_> = site.problems().filter(|it| !it.tags().is_empty()).collect();
    if tagged.is_empty() {
        return Vec::new();
    }
    let solved = user.solved_by_index();
    let kind =
        |problem: &ProblemRef<'a>| (problem.details().source.as_deref(), problem.details().rating);
    let mut kinds = HashMap::<_, (f32, f32)>::default();
    for problem in &tagged {
        let (done, all) = kinds.entry(kind(problem)).or_default();
        (*done, *all) = (*done + f32::from(solved[problem.id().index()]), *all + 1.0);
    }
    let mut topics = BTreeMap::<&str, Topic>::new();
    for problem in &tagged {
        let (done, all) = kinds[&kind(problem)];
        for tag in problem.tags().iter().filter(|_| done > 0.0) {
            let topic = topics.entry(tag).or_default();
            topic.solved += usize::from(solved[problem.id().index()]);
            topic.expected += done / all;
        }
    }
    for tag in user.unsolved().flat_map(|(problem, _)| problem.tags()) {
        topics.entry(tag).or_default().failed += 1;
    }
    let mut topics: Vec<_> =
        topics.into_iter().filter(|(_, it)| it.is_weak() || it.solved + it.failed > 0).collect();
    let lack = |it: &Topic| if it.is_weak() { it.expected - it.solved as f32 } else { 0.0 };
    topics.sort_by(|(_, a), (_, b)| lack(b).total_cmp(&lack(a)).then(b.solved.cmp(&a.solved)));
    topics
}
