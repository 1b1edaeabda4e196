//! The linear mixed model: a score is a team's strength, less its board's level, plus luck.
//!
//! A board's level is the sum of two effects: how good its schools are, and how good the teams are
//! that they sent. A school is expected to be like the boards that it was on, and so is a team.
//! Nothing is thus learned of a board that shares neither.
//!
//! Schools and teams form a tree, so they are integrated out exactly, in one pass. The effects that
//! remain are solved for iteratively, and each step is linear in the number of rows.

use std::ops::Range;

use super::field::Score;
use super::solver::{dot, solve};

/// What is assumed where the boards say little, in squared standard deviations of a field.
const PRIOR: Variances = Variances { school: 0.4, team: 0.3, luck: 0.25 };
/// The prior counts for as much as this many observations.
const PRIOR_WEIGHT: f64 = 20.0;
/// Boards that repeat each other in part must not make contests look free of luck.
const LEAST_LUCK: f64 = 0.1;
/// Of a field's spread, as a share of the usual one. It blurs forecasts far from the middle.
const SPREAD_VARIANCE: f64 = 0.04;
/// A team that only practised was not chosen for any field, and may be of any strength.
const GUEST_VARIANCE: f64 = 3.0;
/// Of the change in a team's strength in a year.
const DRIFT_VARIANCE: f64 = 0.25;
/// Of a poor score, for each squared deviation. It rests on few solves, or on a bad day.
const SLUMP_VARIANCE: f64 = 0.025;
const ROUNDS: usize = 3;

// The places of the effects. Each board's two come after these.
const BASE: usize = 0;
/// Teams that enter more contests are stronger.
const KEENNESS: usize = 1;
/// The club's gain in a year, which would otherwise pass for ever weaker fields.
const PROGRESS: usize = 2;

fn schools_effect(board: usize) -> usize {
    3 + 2 * board
}

fn teams_effect(board: usize) -> usize {
    4 + 2 * board
}

/// Two unlinked boards may differ by about a standard deviation, and a club may gain one in a year.
fn prior_variance(effect: usize) -> f64 {
    if effect == PROGRESS { 1.0 } else { 0.3 }
}

#[derive(Clone, Copy, Debug)]
struct Variances {
    school: f64,
    team: f64,
    luck: f64,
}

#[derive(Clone, Debug)]
pub struct Row {
    pub board: usize,
    pub score: f64,
    /// 1 for an ordinary result, and less for an old, a poor or a blurred one.
    pub weight: f64,
    /// The years from it to the team's latest result.
    pub age: f64,
    pub is_entrant: bool,
}

impl Row {
    pub fn new(board: usize, score: Score, age: f64, is_entrant: bool) -> Self {
        let slump = SLUMP_VARIANCE * (0.5 - score.value).max(0.0).powi(2);
        let doubt = score.blur + slump + DRIFT_VARIANCE * age.powi(2);
        let weight = PRIOR.luck / (PRIOR.luck + doubt);
        Self { board, score: score.value, weight, age, is_entrant }
    }
}

#[derive(Clone, Debug)]
pub struct Team {
    pub rows: Range<usize>,
    is_ours: bool,
    /// The number of contests that it entered.
    entered: f64,
    keenness: f64,
    weight: f64,
}

#[derive(Clone, Debug)]
pub struct Regression {
    pub rows: Vec<Row>,
    pub teams: Vec<Team>,
    /// Ranges of teams. A team with no school is alone in one.
    pub schools: Vec<Range<usize>>,
    variances: Variances,
    effects: Vec<f64>,
    /// Roughly the precision of each effect, which speeds the solver.
    diagonal: Vec<f64>,
}

/// A normal distribution.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    pub mean: f64,
    pub variance: f64,
}

impl Regression {
    pub fn new(boards: usize) -> Self {
        let effects = vec![0.0; schools_effect(boards)];
        let (rows, teams, schools) = Default::default();
        Self { rows, teams, schools, variances: PRIOR, diagonal: effects.clone(), effects }
    }

    /// A school's teams must be added one after another.
    pub fn add_team(&mut self, rows: impl Iterator<Item = Row>, is_ours: bool, joins_school: bool) {
        let start = self.rows.len();
        self.rows.extend(rows);
        let entered = self.rows[start..].iter().filter(|row| row.is_entrant).count() as f64;
        let weight = self.rows[start..].iter().map(|row| row.weight).sum();
        let (rows, keenness) = (start..self.rows.len(), entered.max(1.0).ln());
        self.teams.push(Team { rows, is_ours, entered, keenness, weight });
        match self.schools.last_mut().filter(|_| joins_school) {
            Some(school) => school.end += 1,
            None => self.schools.push(self.teams.len() - 1..self.teams.len()),
        }
    }

    /// Estimates the effects and the variances in turn.
    pub fn fit(&mut self) {
        self.diagonal = self.rough_diagonal();
        for round in 1..=ROUNDS {
            let mut goal = vec![0.0; self.effects.len()];
            let mut scores = Vec::from_iter(self.rows.iter().map(|row| row.score));
            for school in &self.schools {
                self.pull(school, &mut scores, &mut goal);
            }
            let mut effects = self.effects.clone();
            let tolerance = if round < ROUNDS { 1e-2 } else { 1e-4 };
            solve(|it| self.times_precision(it), &self.diagonal, &goal, &mut effects, tolerance);
            self.effects = effects;
            if round < ROUNDS {
                self.variances = self.estimate_variances();
            }
        }
    }

    /// How far the middle of a board is above that of the average board.
    pub fn level(&self, board: usize) -> f64 {
        self.effects[schools_effect(board)] + self.effects[teams_effect(board)]
    }

    /// The score that a team would get on a board, were it to compete as of its latest result.
    pub fn predict(&self, team: usize, board: usize) -> Estimate {
        let school = &self.schools[self.schools.partition_point(|school| school.end <= team)];
        let (team, rows) = (&self.teams[team], self.rows_of(school));
        let own_variance = self.variances.school + self.team_variance(team);
        let mut covariances = vec![self.variances.school; self.rows.len()];
        covariances[team.rows.clone()].fill(own_variance);

        // Given the effects, the team's strength is a weighted sum of its school's rows.
        let (mut weights, mut loads) = (covariances.clone(), vec![0.0; self.effects.len()]);
        self.pull(school, &mut weights, &mut loads);
        let weighted = |of: fn(&Row) -> f64, rows: Range<usize>| -> f64 {
            rows.map(|row| weights[row] * of(&self.rows[row])).sum()
        };
        let explained = dot(&weights[rows.clone()], &covariances[rows.clone()]);
        let drift = DRIFT_VARIANCE * weighted(|row| row.age, team.rows.clone()).powi(2);

        // The loads say how much the forecast depends on each effect, and so on its doubt.
        loads.iter_mut().for_each(|load| *load = -*load);
        let is_entrant = |row: &&Row| row.is_entrant;
        let entries = self.rows[rows.clone()].iter().filter(is_entrant);
        let share = 1.0 / entries.clone().count() as f64;
        entries.for_each(|row| loads[schools_effect(row.board)] += share);
        // This is one more contest entered, which matters as far as its results do not decide.
        let undecided = (1.0 - weighted(|_| 1.0, team.rows.clone())) * team.entered.min(1.0);
        let new_share = undecided / (team.entered + 1.0);
        for row in self.rows[team.rows.clone()].iter().filter(is_entrant) {
            loads[teams_effect(row.board)] += (1.0 - new_share) / team.entered;
        }
        loads[BASE] += team.entered.min(1.0);
        loads[KEENNESS] += team.keenness + undecided * (team.entered.ln_1p() - team.keenness);
        loads[schools_effect(board)] -= 1.0;
        loads[teams_effect(board)] -= 1.0 - new_share;
        let mut spread = vec![0.0; loads.len()];
        solve(|it| self.times_precision(it), &self.diagonal, &loads, &mut spread, 1e-2);

        let mean = weighted(|row| row.score, rows) + dot(&loads, &self.effects);
        let doubt = own_variance - explained + dot(&loads, &spread) + drift;
        // That other teams are steady does not show that ours are.
        let luck = self.variances.luck.max(if team.is_ours { PRIOR.luck } else { 0.0 });
        Estimate { mean, variance: doubt + luck + SPREAD_VARIANCE * mean.powi(2) }
    }

    pub fn rows_of(&self, school: &Range<usize>) -> Range<usize> {
        self.teams[school.start].rows.start..self.teams[school.end - 1].rows.end
    }

    fn team_variance(&self, team: &Team) -> f64 {
        if team.entered > 0.0 { self.variances.team } else { GUEST_VARIANCE }
    }

    /// The effects' posterior precision, times a vector.
    fn times_precision(&self, effects: &[f64]) -> Vec<f64> {
        let mut product =
            Vec::from_iter((0..).zip(effects).map(|(at, it)| it / prior_variance(at)));
        let mut values = vec![0.0; self.rows.len()];
        for school in &self.schools {
            self.expect(school, effects, &mut values);
            self.pull(school, &mut values, &mut product);
        }
        product
    }

    /// Writes the scores that the effects alone would give a school's rows.
    fn expect(&self, school: &Range<usize>, effects: &[f64], values: &mut [f64]) {
        let mean_over_entries = |rows: Range<usize>, effect: fn(usize) -> usize| {
            let entries = self.rows[rows].iter().filter(|row| row.is_entrant);
            let add = |(sum, count), row: &Row| (sum + effects[effect(row.board)], count + 1.0);
            let (sum, count): (f64, f64) = entries.fold((0.0, 0.0), add);
            sum / count.max(1.0)
        };
        let of_school = mean_over_entries(self.rows_of(school), schools_effect);
        for team in &self.teams[school.clone()] {
            let strength = of_school
                + mean_over_entries(team.rows.clone(), teams_effect)
                + effects[BASE] * team.entered.min(1.0)
                + effects[KEENNESS] * team.keenness;
            let progress = if team.is_ours { effects[PROGRESS] } else { 0.0 };
            for (row, value) in self.with_rows(team, values) {
                let level = effects[schools_effect(row.board)] + effects[teams_effect(row.board)];
                *value = strength - progress * row.age - level;
            }
        }
    }

    /// Multiplies a school's values by the inverse of their covariance, and adds to `pulls` the
    /// transpose of [`Self::expect`] times the result.
    fn pull(&self, school: &Range<usize>, values: &mut [f64], pulls: &mut [f64]) {
        let (teams, of_school) = (&self.teams[school.clone()], self.school_of(school, values).mean);
        let entered: f64 = teams.iter().map(|team| team.entered).sum();
        let school_share = of_school / self.variances.school / entered.max(1.0);
        let precision = 1.0 / self.variances.luck;
        for team in teams {
            let (mean, weight) = self.team_of(team, values);
            let pull = weight * (mean - of_school);
            let strength = of_school + pull * self.team_variance(team);
            let team_share = pull / team.entered.max(1.0);
            pulls[BASE] += pull * team.entered.min(1.0);
            pulls[KEENNESS] += pull * team.keenness;
            for (row, value) in self.with_rows(team, values) {
                *value = precision * row.weight * (*value - strength);
                let entry = f64::from(row.is_entrant);
                pulls[schools_effect(row.board)] += entry * school_share - *value;
                pulls[teams_effect(row.board)] += entry * team_share - *value;
                if team.is_ours {
                    pulls[PROGRESS] -= row.age * *value;
                }
            }
        }
    }

    fn with_rows<'a>(
        &'a self,
        team: &Team,
        values: &'a mut [f64],
    ) -> impl Iterator<Item = (&'a Row, &'a mut f64)> {
        self.rows[team.rows.clone()].iter().zip(&mut values[team.rows.clone()])
    }

    /// The mean of a team's values, and its precision as a measure of the school.
    fn team_of(&self, team: &Team, values: &[f64]) -> (f64, f64) {
        let sum: f64 = team.rows.clone().map(|row| self.rows[row].weight * values[row]).sum();
        let variance = self.team_variance(team) * team.weight + self.variances.luck;
        (sum / team.weight, team.weight / variance)
    }

    /// The part of the values that is common to a school.
    fn school_of(&self, school: &Range<usize>, values: &[f64]) -> Estimate {
        let teams = self.teams[school.clone()].iter().map(|team| self.team_of(team, values));
        let add = |(sum, total), (mean, weight)| (sum + mean * weight, total + weight);
        let (sum, precision): (f64, f64) = teams.fold((0.0, 1.0 / self.variances.school), add);
        Estimate { mean: sum / precision, variance: 1.0 / precision }
    }

    /// Each is a sum of squares over its degrees of freedom, as in MacKay's update.
    fn estimate_variances(&self) -> Variances {
        let start = |variance: f64| (variance * PRIOR_WEIGHT, PRIOR_WEIGHT);
        let [mut schools, mut teams, mut luck] = [PRIOR.school, PRIOR.team, PRIOR.luck].map(start);
        let mut residuals = vec![0.0; self.rows.len()];
        for school in &self.schools {
            self.expect(school, &self.effects, &mut residuals);
            self.rows_of(school).for_each(|at| residuals[at] = self.rows[at].score - residuals[at]);
            let common = self.school_of(school, &residuals);
            schools.0 += common.mean.powi(2);
            schools.1 += 1.0 - common.variance / self.variances.school;
            for team in &self.teams[school.clone()] {
                let (mean, weight) = self.team_of(team, &residuals);
                if team.entered > 0.0 {
                    let trust = weight * self.variances.team;
                    teams.0 += (trust * (mean - common.mean)).powi(2);
                    teams.1 += trust * (1.0 - weight * common.variance);
                }
                let square = |(row, it): (&Row, &mut f64)| row.weight * (*it - mean).powi(2);
                luck.0 += self.with_rows(team, &mut residuals).map(square).sum::<f64>();
            }
        }
        // Each board's level may have used up one of the repeated results.
        let mut repeats = vec![false; self.effects.len()];
        let repeated = self.teams.iter().filter(|team| team.rows.len() > 1);
        repeated.flat_map(|it| &self.rows[it.rows.clone()]).for_each(|it| repeats[it.board] = true);
        let levels = repeats.iter().filter(|&&has_some| has_some).count();
        luck.1 += (self.rows.len() - self.teams.len()).saturating_sub(levels) as f64;
        let [school, team, luck] = [schools, teams, luck].map(|(sum, freedom)| sum / freedom);
        Variances { school, team, luck: luck.max(LEAST_LUCK) }
    }

    fn rough_diagonal(&self) -> Vec<f64> {
        let mut diagonal =
            Vec::from_iter((0..self.effects.len()).map(|at| 1.0 / prior_variance(at)));
        for school in &self.schools {
            let rows = &self.rows[self.rows_of(school)];
            let is_shared = rows.iter().any(|row| row.board != rows[0].board);
            for team in &self.teams[school.clone()] {
                diagonal[BASE] += 1.0 / school.len() as f64;
                diagonal[KEENNESS] += team.keenness.powi(2);
                for row in &self.rows[team.rows.clone()] {
                    let link = row.weight * (1.0 - row.weight / team.weight) / PRIOR.luck;
                    diagonal[teams_effect(row.board)] += link;
                    diagonal[schools_effect(row.board)] += link.max(f64::from(is_shared));
                    diagonal[PROGRESS] += f64::from(team.is_ours) * link * row.age.powi(2) / 4.0;
                }
            }
        }
        diagonal
    }
}

#[cfg(test)]
mod tests;
