//! What the problems' sources say: how hard each is, how many have solved it there, and its tags.
//!
//! A club's few members show few paths, and those are of people of any strength. So advice leans
//! on the user's own level, as far as paths are lacking.

use super::Reason;
use crate::site::{ProblemRef, Site, UserRef, topics};

/// The latest solves that tell the user's level, and which sources they use.
const RECENT: usize = 40;
/// The level is the hardness of the solve that this share of them does not exceed.
const STRETCH: f32 = 0.7;
/// How far from the level a problem may be, in standard deviations of its source's problems.
const WIDTH: f32 = 0.45;
/// With this many paths, they and the level count equally.
const ENOUGH_PATHS: f32 = 400.0;
const WEIGHT: f32 = 0.1;
const WEAK_TOPIC: f32 = 1.3;
/// The fit of a problem of which nothing is known, or of a source that the user has not used lately.
const UNKNOWN_FIT: f32 = 0.5;

pub struct Levels<'a> {
    sources: Vec<Level<'a>>,
    weak: Vec<&'a str>,
    /// From 0 with many paths to 1 with none.
    need: f32,
}

struct Level<'a> {
    source: &'a str,
    /// Without ratings, a problem is as hard as its solvers are few.
    is_rated: bool,
    hardness: f32,
    width: f32,
    most_solvers: f32,
    /// Of the user's latest solves.
    share: f32,
}

fn hardness(problem: ProblemRef, is_rated: bool) -> Option<f32> {
    match is_rated {
        true => problem.details().rating.map(|it| it as f32),
        false => problem.details().solvers.map(|it| -(it as f32).ln_1p()),
    }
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

    fn fit(&self, problem: ProblemRef) -> Option<(&Level<'a>, f32)> {
        let level = self.sources.iter().find(|it| it.source == problem.source())?;
        let distance = (hardness(problem, level.is_rated)? - level.hardness) / level.width;
        Some((level, (1.0 + distance * distance).powi(-2)))
    }

    fn weak_tag(&self, problem: ProblemRef) -> Option<&'a str> {
        self.weak.iter().copied().find(|weak| problem.tags().iter().any(|it| it == weak))
    }

    /// The problem's own term, and the factor by which its fit changes the sum of all terms.
    pub fn weigh(&self, problem: ProblemRef) -> (f32, f32) {
        let Some((level, fit)) = self.fit(problem) else {
            return (0.0, UNKNOWN_FIT.powf(self.need));
        };
        let fame =
            (problem.known_solvers() as f32).ln_1p().max(1.0) / level.most_solvers.ln_1p().max(1.0);
        let topic = self.weak_tag(problem).map_or(1.0, |_| WEAK_TOPIC);
        (WEIGHT * self.need * level.share.sqrt() * fame * topic, fit.powf(self.need))
    }

    pub fn reason(&self, problem: ProblemRef) -> Option<Reason<'a>> {
        let (level, _) = self.fit(problem)?;
        let (topic, details) = (self.weak_tag(problem), problem.details());
        Some(match level.is_rated {
            true => Reason::Rated { rating: details.rating?, level: level.hardness as i32, topic },
            false => Reason::Known {
                solvers: details.solvers?,
                level: (-level.hardness).exp_m1().round() as u32,
                topic,
            },
        })
    }
}

impl<'a> Level<'a> {
    /// Takes those of the latest solves that are of one source.
    fn of(site: &'a Site, solved: &[ProblemRef<'a>], recent: usize) -> Option<Self> {
        let (source, is_rated) =
            (solved[0].source(), solved.iter().any(|it| it.details().rating.is_some()));
        let mut own: Vec<_> = solved.iter().filter_map(|&it| hardness(it, is_rated)).collect();
        own.sort_by(f32::total_cmp);
        let level = *own.get((own.len() as f32 * STRETCH) as usize)?;
        let problems: Vec<_> = site.problems().filter(|it| it.source() == source).collect();
        let all: Vec<_> = problems.iter().filter_map(|&it| hardness(it, is_rated)).collect();
        let mean = all.iter().sum::<f32>() / all.len() as f32;
        let variance = all.iter().map(|it| (it - mean).powi(2)).sum::<f32>() / all.len() as f32;
        Some(Self {
            source,
            is_rated,
            hardness: level,
            width: (WIDTH * variance.sqrt()).max(f32::EPSILON),
            most_solvers: problems.iter().map(|it| it.known_solvers()).max()? as f32,
            share: solved.len() as f32 / recent as f32,
        })
    }
}
