//! Draws problems for a virtual contest from those that none of its users has tried.

use std::cmp::Reverse;

use serde::Deserialize;

use crate::site::{ProblemRef, Site, UserRef};

/// Going by how many people have solved a problem.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Easy,
    Medium,
    Hard,
    /// From the easiest to the hardest, as in a real contest.
    #[default]
    Spread,
}

/// Fewer than `count` only if there are no more. Their order tells nothing.
pub fn pick<'a>(
    site: &'a Site,
    users: &[UserRef<'_>],
    count: usize,
    level: Level,
    random: &mut fastrand::Rng,
) -> Vec<ProblemRef<'a>> {
    let mut is_tried = vec![false; site.problem_count()];
    for user in users {
        let solved = user.solves().map(|solve| solve.problem_id());
        for problem in solved.chain(user.unsolved().map(|(problem, _)| problem.id())) {
            is_tried[problem.index()] = true;
        }
    }
    let mut fresh: Vec<_> =
        site.problems().filter(|it| !is_tried[it.id().index()] && it.details().is_open()).collect();
    fresh.sort_by_key(|problem| Reverse(problem.known_solvers()));
    // One that nobody has solved may be broken, so it only makes up the number.
    fresh.truncate(fresh.partition_point(|it| it.known_solvers() > 0).max(count));

    let count = count.min(fresh.len());
    let third = (fresh.len() / 3).max(count);
    let pool = match level {
        Level::Easy => &fresh[..third],
        Level::Medium => &fresh[(fresh.len() - third) / 2..][..third],
        Level::Hard => &fresh[fresh.len() - third..],
        Level::Spread => &fresh,
    };
    let stratum = |index: usize| index * pool.len() / count..(index + 1) * pool.len() / count;
    let mut picked: Vec<_> = (0..count).map(|index| pool[random.usize(stratum(index))]).collect();
    random.shuffle(&mut picked);
    picked
}
