//! The problems by their labels, and by what a judge calls them.

use std::collections::BTreeMap;

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use super::Ghosts;
use super::names::Labels;
use crate::base::text::{listed, quoted};
use crate::base::{Action, InputError, names};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged, expecting = "problems are a list of codes, or an object from label to code")]
pub enum Codes {
    /// For every problem. An empty code is none.
    InOrder(Vec<String>),
    ByLabel(BTreeMap<String, String>),
}

impl Codes {
    /// `known` has a place for each problem.
    pub fn apply(self, ghosts: &Ghosts, known: &mut [Option<String>]) -> Result<(), InputError> {
        let count = known.len();
        let codes: Vec<_> = match self {
            Self::InOrder(codes) if codes.len() == count => codes.into_iter().enumerate().collect(),
            Self::InOrder(codes) => {
                return Err(InputError::new(
                    format_args!("the contest has {count} problems, not {}", codes.len()),
                    "give a code for each problem in order",
                )
                .offer("to give only some", Action::LabelProblems));
            }
            Self::ByLabel(codes) => (codes.into_iter())
                .map(|(label, code)| Ok((ghosts.problem_labelled(&label)?, code)))
                .collect::<Result<_, InputError>>()?,
        };
        for (problem, code) in codes {
            let code = (!code.trim().is_empty()).then(|| names::name(&code)).transpose();
            known[problem] = code.map_err(|it| it.at("a problem's code"))?.map(str::to_owned);
        }
        let mut seen = HashSet::default();
        match known.iter().flatten().find(|&code| !seen.insert(code)) {
            None => Ok(()),
            Some(code) => Err(InputError::new(
                format_args!("two problems have the code {}", quoted(code)),
                "name each problem once",
            )),
        }
    }
}

impl Ghosts {
    pub fn problem_labelled(&self, label: &str) -> Result<usize, InputError> {
        let labels = || self.contest().problems.iter().map(|problem| &problem.label);
        Labels::new(self).find(label).ok_or_else(|| {
            InputError::new(
                format_args!("there is no problem {}", quoted(label)),
                format_args!("the problems are {}", listed(labels())),
            )
        })
    }
}
