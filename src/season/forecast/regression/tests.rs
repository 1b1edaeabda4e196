use fastrand::Rng;

use super::*;

const BOARDS: usize = 5;

/// A row's covariates and its random parts, with their variances, straight from the definition.
fn terms(model: &Regression, team: usize, board: usize, age: f64) -> Vec<(f64, f64)> {
    let school = model.schools.iter().position(|it| it.contains(&team)).unwrap();
    let own = &model.teams[team];
    let mut effects = vec![0.0; model.effects.len()];
    for (rows, effect) in [
        (model.rows_of(&model.schools[school]), schools_effect as fn(usize) -> usize),
        (own.rows.clone(), teams_effect),
    ] {
        let entries = Vec::from_iter(model.rows[rows].iter().filter(|row| row.is_entrant));
        entries.iter().for_each(|row| effects[effect(row.board)] += 1.0 / entries.len() as f64);
        effects[effect(board)] -= 1.0;
    }
    effects[BASE] = f64::from(own.entered > 0.0);
    effects[KEENNESS] = own.keenness;
    effects[PROGRESS] = -age * f64::from(own.is_ours);
    let schools =
        (0..model.schools.len()).map(|it| (f64::from(it == school), model.variances.school));
    let teams = (0..model.teams.len()).map(|it| (f64::from(it == team), model.team_variance(own)));
    effects.into_iter().zip((0..).map(prior_variance)).chain(schools).chain(teams).collect()
}

/// Conditions the joint normal distribution of all rows and the forecast on each row in turn.
fn by_conditioning(model: &Regression, team: usize, board: usize) -> Estimate {
    let teams = model.teams.iter().enumerate();
    let rows =
        teams.flat_map(|(team, it)| model.rows[it.rows.clone()].iter().map(move |row| (team, row)));
    let mut all = Vec::from_iter(rows.map(|(team, row)| terms(model, team, row.board, row.age)));
    all.push(terms(model, team, board, 0.0));
    let covariance = |a: &[(f64, f64)], b: &[(f64, f64)]| -> f64 {
        a.iter().zip(b).map(|(a, b)| a.0 * b.0 * a.1).sum()
    };
    let mut matrix =
        Vec::from_iter(all.iter().map(|a| Vec::from_iter(all.iter().map(|b| covariance(a, b)))));
    let mut means = vec![0.0; all.len()];
    for (at, row) in model.rows.iter().enumerate() {
        let (known, surprise) = (matrix[at].clone(), row.score - means[at]);
        let variance = known[at] + model.variances.luck / row.weight;
        for ((mean, line), shared) in means.iter_mut().zip(&mut matrix).zip(&known) {
            *mean += shared / variance * surprise;
            line.iter_mut().zip(&known).for_each(|(it, other)| *it -= shared * other / variance);
        }
    }
    let last = model.rows.len();
    let luck = model.variances.luck + SPREAD_VARIANCE * means[last].powi(2);
    Estimate { mean: means[last], variance: matrix[last][last] + luck }
}

#[test]
fn a_prediction_is_that_of_the_joint_normal_distribution() {
    for seed in 0..40 {
        let (mut rng, mut model) = (Rng::with_seed(seed), Regression::new(BOARDS));
        // Team 0 entered nothing and has fresh results, so no keenness or drift is added.
        for team in 0..rng.usize(1..20) {
            let rows = Vec::from_iter((0..rng.usize(1..4)).map(|_| Row {
                board: rng.usize(..BOARDS),
                score: 4.0 * rng.f64() - 2.0,
                weight: 0.2 + 0.8 * rng.f64(),
                age: rng.f64() * f64::from(team > 0),
                is_entrant: team > 0 && rng.u8(..5) > 0,
            }));
            model.add_team(rows.into_iter(), team > 0 && rng.bool(), rng.bool());
        }
        model.fit();
        let (fast, slow) = (model.predict(0, 0), by_conditioning(&model, 0, 0));
        assert!((fast.mean - slow.mean).abs() < 0.005, "{seed}: {fast:?}, {slow:?}");
        assert!((fast.variance / slow.variance - 1.0).abs() < 0.01, "{seed}: {fast:?}, {slow:?}");
    }
}
