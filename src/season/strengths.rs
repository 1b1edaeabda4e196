//! The season on the forecast's one scale: how strong each field is, how well each team did, and where it would place.

use std::hash::BuildHasher;
use std::sync::Arc;

use foldhash::quality::FixedState;
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::forecast::{Field, Forecast, Model, Strength, Who};
use super::outing::mean;
use super::{Outing, Record};
use crate::base::names::folded;

/// With fewer results, a line through them says nothing.
const TREND_RESULTS: usize = 4;

/// What the model calls a team.
pub fn id_of(team: &str) -> u32 {
    FixedState::default().hash_one(folded(team)) as u32
}

/// It costs a fit of the model, so it is kept while its records and its target stand.
pub(super) struct Strengths {
    records: Vec<Arc<Record>>,
    target: Option<usize>,
    /// For each record, with the rating of each of its outings.
    pub fields: Vec<(Strength, Vec<Option<f64>>)>,
    /// By [id](id_of).
    pub forecasts: HashMap<u32, Forecast>,
}

impl Strengths {
    pub fn new(records: Vec<Arc<Record>>, target: Option<usize>) -> Self {
        let fields: Vec<&Field> = records.iter().map(|it| &it.field).collect();
        let model = Model::fit(&fields);
        let counted = HashSet::from_iter(model.counted());
        let of_record = |(index, record): (usize, &Arc<Record>)| {
            let strength = model.field_strength(index);
            let rating = |(_, it): &(_, Outing)| {
                counted.contains(&(index, id_of(&it.team))).then(|| strength.rating_at(it.beaten))
            };
            (strength, record.outings.iter().map(rating).collect())
        };
        let fields = records.iter().enumerate().map(of_record).collect();
        let teams = Vec::from_iter(HashSet::from_iter(counted.iter().map(|it| it.1)));
        let forecast = |&team: &u32| Some((team, model.forecast(target?, Who::Ours(team)).ok()?));
        let forecasts = teams.par_iter().filter_map(forecast).collect();
        Self { records, target, fields, forecasts }
    }

    pub fn is_for(&self, records: &[Arc<Record>], target: Option<usize>) -> bool {
        self.target == target
            && self.records.iter().map(Arc::as_ptr).eq(records.iter().map(Arc::as_ptr))
    }
}

/// The straight line through a team's ratings, in their order.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
pub struct Trend {
    /// From the first result to the last.
    pub change: f64,
    /// Whether that is at least twice its standard error.
    pub is_clear: bool,
}

impl Trend {
    pub fn of(ratings: &[f64]) -> Option<Self> {
        let level = mean(ratings.iter().copied()).filter(|_| ratings.len() >= TREND_RESULTS)?;
        let span = (ratings.len() - 1) as f64;
        let points = || {
            ratings.iter().zip(0..).map(|(rating, at)| (f64::from(at) - span / 2.0, rating - level))
        };
        let spread: f64 = points().map(|(x, _)| x * x).sum();
        let slope = points().map(|(x, y)| x * y).sum::<f64>() / spread;
        let scatter = points().map(|(x, y)| (y - slope * x).powi(2)).sum::<f64>() / (span - 1.0);
        Some(Self {
            change: (slope * span).round(),
            is_clear: slope.abs() > 2.0 * (scatter / spread).sqrt(),
        })
    }

    pub fn words(self) -> String {
        match self.change {
            change if !self.is_clear || change == 0.0 => "no clear trend".to_owned(),
            change => format!("{} {}", if change > 0.0 { "up" } else { "down" }, change.abs()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trend_is_told_only_where_it_stands_out_from_the_scatter() {
        let words = |ratings: &[f64]| Trend::of(ratings).map(Trend::words);
        assert_eq!(words(&[1500.0, 1600.0, 1700.0]), None);
        assert_eq!(words(&[1700.0, 1610.0, 1490.0, 1400.0]).unwrap(), "down 306");
        assert_eq!(words(&[1400.0, 1800.0, 1350.0, 1750.0]).unwrap(), "no clear trend");
        assert_eq!(words(&[1500.0; 5]).unwrap(), "no clear trend");
    }
}
