//! Where a team would place in a contest, from its results on other boards.
//!
//! `docs/reference/forecast.md` describes the model and how well it does.

mod basis;
mod boards;
mod field;
mod identity;
mod regression;
mod solver;

use std::cmp::Reverse;

pub use basis::Basis;
use boards::Appearance;
pub use field::{Field, Guest};
use regression::{Regression, Row};

use crate::base::InputError;
use crate::base::text::{first_few, quoted};

/// The standard deviations on each side of the mean that hold 80% of a normal distribution.
const RANGE: f64 = 1.2816;
/// The rating of the middle of the average board, and a standard deviation within a field.
const MIDDLE: f64 = 1500.0;
const DEVIATION: f64 = 300.0;
const SECONDS_IN_A_YEAR: f64 = 365.25 * 86_400.0;

#[derive(Clone, Copy, Debug)]
pub enum Who<'a> {
    /// By the club's id.
    Ours(u32),
    /// By its name on the boards, or as `name @ school`.
    Named(&'a str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Forecast {
    /// The team is as likely to do better as to do worse.
    pub rank: usize,
    /// The best place of the 80% range.
    pub low: usize,
    pub high: usize,
    /// The number of other teams on the target.
    pub field: usize,
    #[serde(flatten)]
    pub basis: Basis,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Strength {
    /// Of the field's middle team.
    pub rating: f64,
    /// It is in the largest group of linked boards, and so can be compared with most others.
    pub is_linked: bool,
}

impl Strength {
    /// The rating of a result that beats this share of the field.
    pub fn rating_at(self, share: f64) -> f64 {
        self.rating + DEVIATION * field::normal_score(share)
    }
}

/// All fields and teams on one scale. A field is named by its index among those that were fitted.
pub struct Model<'a> {
    fields: Vec<&'a Field>,
    /// Each field's.
    boards: Vec<usize>,
    /// Each board's.
    is_linked: Vec<bool>,
    /// In the order of the regression's rows.
    appearances: Vec<Appearance<'a>>,
    regression: Regression,
}

impl<'a> Model<'a> {
    pub fn fit(fields: &[&'a Field]) -> Self {
        Self::fit_for(fields, &[])
    }

    /// Takes each of these names for one team on all boards that give it no school.
    pub fn fit_for(fields: &[&'a Field], names: &[&str]) -> Self {
        let boards = boards::of_fields(fields);
        let rows = boards::appearances(fields, &boards);
        let vouched = Vec::from_iter(names.iter().map(|name| field::name_key(name)));
        let identities = identity::identify(&rows, fields.len(), &vouched);
        let mut order = Vec::from_iter(identities.into_iter().zip(0..));
        order.sort_unstable();
        let appearances = Vec::from_iter(order.iter().map(|&(_, row): &(_, usize)| rows[row]));

        let (mut regression, mut last_school) = (Regression::new(fields.len()), None);
        for team in order.chunk_by(|a, b| a.0 == b.0) {
            let results = &appearances[regression.rows.len()..][..team.len()];
            let (is_ours, school) = (results[0].entry.ours.is_some(), team[0].0.school);
            regression.add_team(
                rows_of(results),
                is_ours,
                school.is_some() && school == last_school,
            );
            last_school = school;
        }
        regression.fit();

        let groups = basis::groups(&regression, fields.len(), None);
        let mut sizes = vec![0; fields.len()];
        groups.iter().for_each(|&group| sizes[group] += 1);
        let largest = groups.iter().min_by_key(|&&group| Reverse(sizes[group]));
        let is_linked = groups.iter().map(|it| Some(it) == largest && sizes[*it] > 1).collect();
        Self { fields: fields.to_vec(), boards, is_linked, appearances, regression }
    }

    /// A team's own row on the target counts as one of its results, and not as a rival.
    pub fn forecast(&self, target: usize, who: Who) -> Result<Forecast, InputError> {
        let board = self.boards[target];
        let team = match who {
            Who::Named(name) => self.named(name, board)?,
            Who::Ours(id) => {
                let is_it = |&team: &usize| self.results(team)[0].entry.ours == Some(id);
                (0..self.regression.teams.len()).find(is_it).ok_or_else(|| {
                    InputError::new("the team has no result yet", "let it finish a contest first")
                })?
            }
        };
        let is_rival = |it: &Appearance| {
            it.entry.is_entrant && self.results(team).iter().all(|own| own.key() != it.key())
        };
        let rivals = Vec::from_iter(boards::scored(&self.fields, target, board).filter(is_rival));
        let estimate = self.regression.predict(team, board);
        let place = |deviations: f64| {
            let score = estimate.mean + deviations * estimate.variance.sqrt();
            // Nobody is behind a team that solved nothing.
            1 + rivals.iter().filter(|it| it.score.value > score && it.entry.merit > 0.0).count()
        };
        Ok(Forecast {
            rank: place(0.0),
            low: place(RANGE),
            high: place(-RANGE),
            field: rivals.len(),
            basis: Basis::new(&self.regression, self.fields.len(), team, board),
        })
    }

    pub fn field_strength(&self, field: usize) -> Strength {
        let board = self.boards[field];
        Strength {
            rating: MIDDLE + DEVIATION * self.regression.level(board),
            is_linked: self.is_linked[board],
        }
    }

    /// Each of the club's results that counts, as its field and its team. A second go at a board does not.
    pub fn counted(&self) -> impl Iterator<Item = (usize, u32)> {
        self.appearances.iter().filter_map(|it| Some((it.field, it.entry.ours?)))
    }

    fn results(&self, team: usize) -> &[Appearance<'a>] {
        &self.appearances[self.regression.teams[team].rows.clone()]
    }

    fn named(&self, typed: &str, target: usize) -> Result<usize, InputError> {
        let teams_with = |test: &dyn Fn(&field::Entry) -> bool| {
            let passes = |&team: &usize| self.results(team).iter().any(|it| test(it.entry));
            Vec::from_iter((0..self.regression.teams.len()).filter(passes))
        };
        let key = field::name_key(typed);
        let mut teams = teams_with(&|entry| entry.name_key == key);
        if let Some((name, school)) = typed.rsplit_once('@').filter(|_| teams.is_empty()) {
            let keys = (field::name_key(name), field::school_key(school));
            teams = teams_with(&|entry| (entry.name_key, entry.school_key) == keys);
        }
        let is_elsewhere = |&team: &usize| self.results(team).iter().any(|it| it.board != target);
        if teams.iter().any(is_elsewhere) {
            teams.retain(is_elsewhere);
        }
        let in_full = |&team: &usize| {
            let entry = self.results(team)[0].entry;
            quoted(format!("{} @ {}", entry.name, entry.school.as_deref().unwrap_or("")).trim())
        };
        match teams[..] {
            [team] => Ok(team),
            [] => Err(InputError::new(
                format_args!("no board has a team named {}", quoted(typed)),
                "write its whole name as the boards do, in any letter case",
            )),
            _ => {
                let mut choices = Vec::from_iter(teams.iter().map(in_full));
                choices.sort();
                Err(InputError::new(
                    format_args!("{} teams are named {}", teams.len(), quoted(typed)),
                    format_args!("add the school, as in {}", first_few(choices)),
                ))
            }
        }
    }
}

fn rows_of(results: &[Appearance]) -> impl Iterator<Item = Row> {
    let latest = results.iter().filter_map(|it| it.entry.date).max();
    results.iter().map(move |&Appearance { board, entry, score, .. }| {
        let seconds = latest.zip(entry.date).map_or(0, |(a, b)| a.as_second() - b.as_second());
        Row::new(board, score, seconds as f64 / SECONDS_IN_A_YEAR, entry.is_entrant)
    })
}

#[cfg(test)]
mod tests;
