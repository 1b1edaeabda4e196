//! Chooses problems by what their sources say of them.

use std::fmt::Display;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, de};

use super::ProblemRef;
use crate::base::names::folded;
use crate::logs::MAIN;

/// It deserializes from a query, where a form leaves a field empty to ask for nothing.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Filter {
    /// See [`ProblemRef::volume`].
    #[serde(deserialize_with = "filled")]
    pub volume: Option<u32>,
    #[serde(deserialize_with = "filled")]
    pub source: Option<String>,
    #[serde(deserialize_with = "filled")]
    pub tag: Option<String>,
    #[serde(deserialize_with = "filled")]
    pub min_rating: Option<i32>,
    #[serde(deserialize_with = "filled")]
    pub max_rating: Option<i32>,
}

fn filled<'de, D: Deserializer<'de>, T: FromStr<Err: Display>>(
    field: D,
) -> Result<Option<T>, D::Error> {
    let text = String::deserialize(field)?;
    (!text.is_empty()).then(|| text.trim().parse().map_err(de::Error::custom)).transpose()
}

impl Filter {
    pub fn test(&self) -> impl Fn(&ProblemRef) -> bool {
        let [source, tag] = [&self.source, &self.tag].map(|it| it.as_deref().map(folded));
        move |problem| {
            let rating = problem.details().rating;
            self.volume.is_none_or(|it| problem.volume() == Some(it))
                && source.as_ref().is_none_or(|it| it == problem.source())
                && self.min_rating.is_none_or(|least| rating.is_some_and(|it| it >= least))
                && self.max_rating.is_none_or(|most| rating.is_some_and(|it| it <= most))
                && tag.as_ref().is_none_or(|tag| problem.tags().iter().any(|it| folded(it) == *tag))
        }
    }
}

impl<'a> ProblemRef<'a> {
    pub fn source(self) -> &'a str {
        self.details().source.as_deref().unwrap_or(MAIN)
    }
}
