//! What is being solved now: the site's latest [`SAMPLE`] first solves, the newest counting most.
//!
//! Age is counted in solves and not in seconds, so a club, a busy judge and a log with no clock
//! all have a trend.

use super::tally::Tally;
use super::{Reason, SUBMISSIONS_PER_SOLVE};
use crate::site::{ProblemId, Site, SubmissionRef, UserRef, bands};

pub const SAMPLE: usize = 2000;

/// A solve that this many others have followed counts a quarter.
const FADING: f32 = 400.0;

/// Among fewer problems than this, every share is large and says less, so the trend counts for
/// less. Otherwise it would drown the paths on a small site.
const FULL_BREADTH: f32 = 200.0;

pub struct Trend {
    tally: Tally,
    sampled: usize,
    scale: f32,
}

impl Trend {
    pub fn now(site: &Site, user: UserRef) -> Self {
        let solves = (site.newest().take(SAMPLE * SUBMISSIONS_PER_SOLVE))
            .filter(|submission| submission.is_first_solve())
            .take(SAMPLE);
        let mut tally = Tally::new(site.problem_count());
        let (mut sampled, mut total, mut ends) = (0, 0.0, None);
        for solve in solves {
            let weight = (1.0 + sampled as f32 / FADING).powi(-2);
            tally.vote(solve.problem_id(), weight);
            total += weight;
            sampled += 1;
            ends.get_or_insert((solve, solve)).1 = solve;
        }
        let breadth = (tally.breadth() as f32 / FULL_BREADTH).min(1.0);
        let scale = match (ends, user.solves().next_back()) {
            (Some((newest, oldest)), Some(own)) => breadth * presence(own, newest, oldest) / total,
            _ => 0.0,
        };
        Self { tally, sampled, scale }
    }

    /// The problem's share of the sample, scaled down on a small site or for a user who was away.
    pub fn score(&self, problem: ProblemId) -> f32 {
        self.tally.get(problem).weight * self.scale
    }

    pub fn reason(&self, problem: ProblemId) -> Reason<'static> {
        Reason::Trending { solves: self.tally.get(problem).count as usize, of: self.sampled }
    }
}

/// 1 for a user who has just solved something, falling with the number of samples' spans that have
/// passed since. One who returns is shown where they left off rather than what the regulars do.
fn presence(own: SubmissionRef, newest: SubmissionRef, oldest: SubmissionRef) -> f32 {
    // Ids are the better clock, but only those of one source can be compared.
    let is_mixed =
        [own, oldest].iter().any(|it| bands::floor(it.id()) != bands::floor(newest.id()));
    let clock = |solve: SubmissionRef| if is_mixed { solve.time().into() } else { solve.id().0 };
    let since = |solve| clock(newest).saturating_sub(clock(solve)) as f32;
    let spans_away = since(own) / (since(oldest) + 1.0);
    (1.0 + spans_away).sqrt().recip()
}
