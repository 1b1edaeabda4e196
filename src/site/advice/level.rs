//! What the problems' sources say: how hard each is, how many have solved it there, and its tags.
//!
//! A club's few members show few paths, and those are of people of any strength. So advice leans
//! on the sources and on the user's own level, as far as paths are lacking.

use super::Reason;
use crate::site::{ProblemRef, Site, UserRef, topics};

/// The latest solves that tell the user's level, and which sources they use.
const RECENT: usize = 40;
/// The level is the rating that this share of them does not exceed.
const STRETCH: f32 = 0.7;
/// How far from the level a rating is near, in standard deviations of its source's ratings.
const NEAR: f32 = 0.3;
/// With this many paths, they and the sources count equally.
const ENOUGH_PATHS: f32 = 400.0;
const WEIGHT: f32 = 0.1;
const WEAK_TOPIC: f32 = 1.3;
/// How near a problem is that has no rating, at a source that has them.
const UNRATED: f32 = 0.2;

pub struct Levels<'a> {
    sources: Vec<Level<'a>>,
    weak: Vec<&'a str>,
    /// From 0 with many paths to 1 with none.
    need: f32,
}

struct Level<'a> {
    source: &'a str,
    /// The user's, and the standard deviation of the source's.
    rating: Option<(i32, f32)>,
    most_solvers: u32,
    /// Of the user's latest solves.
    share: f32,
}

impl<'a> Levels<'a> {
    /// Nothing if the sources say nothing of the user's latest solves.
    pub fn of(site: &'a Site, user: UserRef<'a>, paths: usize) -> Option<Self> {
        let mut recent: Vec<_> = user.solves().rev().take(RECENT).map(|it| it.problem()).collect();
        recent.sort_by_key(|it| it.source());
        let of_source = recent.chunk_by(|a, b| a.source() == b.source());
        let sources: Vec<_> =
            of_source.filter_map(|own| Level::of(site, own, recent.len())).collect();
        (!sources.is_empty()).then(|| Self {
            sources,
            weak: topics::of(site, user)
                .into_iter()
                .filter(|it| it.1.is_weak())
                .map(|it| it.0)
                .collect(),
            need: ENOUGH_PATHS / (ENOUGH_PATHS + paths as f32),
        })
    }

    fn level(&self, problem: ProblemRef) -> Option<&Level<'a>> {
        self.sources.iter().find(|it| it.source == problem.source())
    }

    fn weak_tag(&self, problem: ProblemRef) -> Option<&'a str> {
        self.weak.iter().copied().find(|weak| problem.tags().iter().any(|it| it == weak))
    }

    /// The problem's own term, and a factor for the other terms, which is small if it is far too hard.
    pub fn weigh(&self, problem: ProblemRef) -> (f32, f32) {
        let Some(level) = self.level(problem) else { return (0.0, 1.0) };
        let bell = |distance: f32| (1.0 + distance * distance).powi(-2);
        let (nearness, reach) = match (level.rating, problem.details().rating) {
            (Some((own, spread)), Some(rating)) => {
                let harder = (rating as f32 - own as f32) / spread;
                (bell(harder / NEAR), bell(harder.max(0.0)))
            }
            (Some(_), None) => (UNRATED, 1.0),
            (None, _) => (1.0, 1.0),
        };
        let fame = (problem.details().solvers.unwrap_or(0) as f32 + 1.0)
            / (level.most_solvers as f32 + 1.0);
        let topic = self.weak_tag(problem).map_or(1.0, |_| WEAK_TOPIC);
        (WEIGHT * self.need * (level.share * fame).sqrt() * nearness * topic, reach.powf(self.need))
    }

    pub fn reason(&self, problem: ProblemRef) -> Option<Reason<'a>> {
        match (self.level(problem)?.rating, problem.details().rating) {
            (Some((level, _)), Some(rating)) => {
                Some(Reason::Rated { rating, level, topic: self.weak_tag(problem) })
            }
            _ => Some(Reason::Elsewhere { solvers: problem.details().solvers? }),
        }
    }
}

impl<'a> Level<'a> {
    /// Takes those of the latest solves that are of one source.
    fn of(site: &'a Site, solved: &[ProblemRef<'a>], recent: usize) -> Option<Self> {
        let source = solved
            .iter()
            .find(|it| it.details().rating.is_some() || it.details().solvers.is_some())?
            .source();
        let mut own: Vec<_> = solved.iter().filter_map(|it| it.details().rating).collect();
        own.sort_unstable();
        let problems: Vec<_> =
            site.problems().filter(|it| it.source() == source).map(ProblemRef::details).collect();
        let all: Vec<_> = problems.iter().filter_map(|it| Some(it.rating? as f32)).collect();
        let mean = all.iter().sum::<f32>() / all.len() as f32;
        let variance = all.iter().map(|it| (it - mean).powi(2)).sum::<f32>() / all.len() as f32;
        let spread = variance.sqrt().max(f32::EPSILON);
        Some(Self {
            source,
            rating: own.get((own.len() as f32 * STRETCH) as usize).map(|&it| (it, spread)),
            most_solvers: problems.iter().filter_map(|it| it.solvers).max().unwrap_or(0),
            share: solved.len() as f32 / recent as f32,
        })
    }
}
