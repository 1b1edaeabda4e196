use fastrand::Rng;
use jiff::{SignedDuration, Timestamp};

use super::*;
use crate::base::Verdict;
use crate::contest::{Contest, ContestTime, Problem, Run, Team, When};

const LUCK: f64 = 0.5;

fn normal(rng: &mut Rng) -> f64 {
    (0..12).map(|_| rng.f64()).sum::<f64>() - 6.0
}

/// A board of (name, how well it did), on which doing better is solving sooner.
fn board(teams: &[(String, f64)]) -> Contest {
    let mut contest = Contest { problems: vec![Problem::default()], ..Contest::default() };
    for (team, (name, result)) in (0..).zip(teams) {
        contest.teams.push(Team { name: name.clone(), ..Team::default() });
        let when = When::At(ContestTime::from_millis((9e6 - 8e5 * result) as i64));
        contest.runs.push(Run { team, problem: 0, when, verdict: Verdict::Accepted });
    }
    contest.sort_runs();
    contest
}

/// The board, with our teams' results in a practice of it.
fn practised(ghosts: &[(String, f64)], ours: &[f64], week: i64) -> Field {
    let date = Timestamp::UNIX_EPOCH + SignedDuration::from_hours(week * 7 * 24);
    let guest = |row| Guest { row, team: row as u32, date, is_entrant: false };
    let named = ours.iter().enumerate().map(|(team, &result)| (format!("Ours {team}"), result));
    let teams = Vec::from_iter(named.chain(ghosts.iter().cloned()));
    Field::new(&board(&teams), &Vec::from_iter((0..ours.len()).map(guest)))
}

fn word(rng: &mut Rng) -> String {
    (0..8).map(|_| rng.lowercase()).collect()
}

/// Teams of (name, strength), as widely spread as a field with its luck.
fn teams(rng: &mut Rng, count: usize, level: f64) -> Vec<(String, f64)> {
    let spread = 0.6 + 0.5 * rng.f64();
    (0..count).map(|_| (word(rng), level + spread * normal(rng))).collect()
}

fn play(rng: &mut Rng, teams: &[(String, f64)]) -> Vec<(String, f64)> {
    teams.iter().map(|(name, strength)| (name.clone(), strength + LUCK * normal(rng))).collect()
}

fn forecast(fields: &[Field], who: Who) -> Forecast {
    Model::fit(&Vec::from_iter(fields)).forecast(0, who).unwrap()
}

/// How often the range holds, and its mean width, for clubs of four improving teams.
fn clubs(count: u64, practices: i64, shared: usize) -> (f64, f64) {
    let (mut held, mut width) = (0.0, 0.0);
    for seed in 0..count {
        let rng = &mut Rng::with_seed(seed);
        let level = 0.8 * normal(rng);
        let rivals = teams(rng, 60, level);
        let target = play(rng, &rivals);
        let club = [(); 4].map(|()| (0.8 * normal(rng), 0.5 + 0.4 * normal(rng)));
        let results = |rng: &mut Rng, week: i64| {
            club.map(|(start, gain)| start + gain * week as f64 / 52.0 + LUCK * normal(rng))
        };
        let mut fields = vec![Field::new(&board(&target), &[])];
        for week in 0..practices {
            let (size, level) = ([3, 15, 40][rng.usize(..3)], 0.8 * normal(rng));
            let mut ghosts = teams(rng, size, level);
            ghosts.extend(rng.choose_multiple(rivals.iter().cloned(), shared));
            fields.push(practised(&play(rng, &ghosts), &results(rng, week), week));
        }
        let model = Model::fit(&Vec::from_iter(&fields));
        for (team, result) in (0..).zip(results(rng, practices)) {
            let forecast = model.forecast(0, Who::Ours(team)).unwrap();
            let place = 1 + target.iter().filter(|rival| rival.1 > result).count();
            held += f64::from((forecast.low..=forecast.high).contains(&place));
            width += (forecast.high - forecast.low) as f64 / 60.0;
        }
    }
    (held / (4 * count) as f64, width / (4 * count) as f64)
}

#[test]
fn a_club_gets_an_honest_range_which_links_narrow() {
    for practices in [1, 8] {
        let (alone, linked) = (clubs(100, practices, 0), clubs(100, practices, 25));
        assert!(
            [alone, linked].iter().all(|it| (0.72..0.9).contains(&it.0)),
            "{alone:?} {linked:?}"
        );
        assert!(alone.1 > 1.15 * linked.1, "{alone:?} {linked:?}");
    }
}

#[test]
#[ignore = "prints the table in docs/reference/forecast.md"]
fn the_range_holds_for_every_kind_of_club() {
    for (practices, shared) in [1, 5, 30].into_iter().flat_map(|it| [(it, 0), (it, 25)]) {
        let (held, width) = clubs(1000, practices, shared);
        println!("{practices} practices, {shared} shared: holds {held:.2}, {width:.2} wide");
        assert!((0.74..0.9).contains(&held));
    }
}

#[test]
fn names_that_recur_by_chance_make_no_link() {
    let rng = &mut Rng::with_seed(1);
    let ranked = |name: &mut dyn FnMut(usize) -> String| {
        Vec::from_iter((0..60).map(|place| (name(place), place as f64 / -20.0)))
    };
    let numbered = ranked(&mut |place| format!("Equipo {place}"));
    let lettered = Vec::from_iter(('A'..='Z').map(|it| (format!("Lag {it}"), normal(rng))));
    let slower = Vec::from_iter(numbered.iter().map(|(name, it)| (name.clone(), it - 1.0)));
    let (here, mut there) = (teams(rng, 60, 0.0), teams(rng, 60, 0.0));
    (0..8).for_each(|team| there[team].0 = here[team].0.clone());
    for (target, other) in
        [(numbered, slower), (lettered.clone(), play(rng, &lettered)), (here, there)]
    {
        let fields = [Field::new(&board(&target), &[]), practised(&other, &[0.0], 0)];
        assert_eq!(forecast(&fields, Who::Ours(0)).basis.linked, 0);
    }
}

#[test]
fn teams_link_boards_that_spell_their_schools_differently() {
    let rng = &mut Rng::with_seed(1);
    let teams = teams(rng, 40, 0.0);
    let fields = ["Uczelnia", "College"].map(|word| {
        let mut contest = board(&play(rng, &teams));
        for (number, team) in contest.teams.iter_mut().enumerate() {
            team.affiliation = Some(format!("{word} {number}"));
        }
        Field::new(&contest, &[])
    });
    let Forecast { field, basis, .. } = forecast(&fields, Who::Named(&teams[0].0));
    assert_eq!((field, basis.results, basis.on_target, basis.shared_teams), (39, 2, 1, 39));
}

#[test]
fn a_practice_of_the_target_is_on_its_scale_and_a_copy_adds_nothing() {
    let ghosts = teams(&mut Rng::with_seed(1), 100, 0.0);
    let place = 1 + ghosts.iter().filter(|ghost| ghost.1 > 0.3).count();
    let mut fields = vec![Field::new(&board(&ghosts), &[]), practised(&ghosts[..90], &[0.3], 0)];
    let once = forecast(&fields, Who::Ours(0));
    assert!(once.rank.abs_diff(place) <= 3 && once.high - once.low > 30, "{place} {once:?}");
    assert_eq!(once.basis.sentence(), "It rests on 1 result on this very board.");
    fields.push(fields[0].clone());
    assert_eq!(forecast(&fields, Who::Ours(0)), once);
}

#[test]
fn ratings_follow_a_club_that_improves_on_unlinked_boards() {
    let rng = &mut Rng::with_seed(1);
    let mut fields = Vec::from_iter((0..26).map(|at| {
        let results = [(); 4].map(|()| at as f64 / 13.0 - 1.0 + LUCK * normal(rng));
        let ghosts = teams(rng, 40, 0.0);
        practised(&play(rng, &ghosts), &results, 2 * at)
    }));
    fields.push(Field::new(&board(&teams(rng, 40, 0.0)), &[]));
    let model = Model::fit(&Vec::from_iter(&fields));
    let mean = |weeks: std::ops::Range<usize>| {
        let results = model
            .appearances
            .iter()
            .filter(|it| it.entry.ours.is_some() && weeks.contains(&it.field));
        results
            .map(|it| model.field_strength(it.field).rating + DEVIATION * it.score.value)
            .sum::<f64>()
            / 20.0
    };
    // The true gain is 485.
    assert!(mean(21..26) - mean(0..5) > 250.0, "{} {}", mean(0..5), mean(21..26));
    assert!(!model.field_strength(0).is_linked, "only the club joins it to the others");
    let apart = model.field_strength(26);
    assert!(!apart.is_linked && (apart.rating - 1500.0).abs() < 1.0, "{apart:?}");
}

#[test]
fn a_no_break_space_makes_no_other_team() {
    assert_eq!(field::name_key("Null\u{a0}pointers"), field::name_key("Null Pointers"));
}

#[test]
fn odd_boards_give_a_range_within_the_field() {
    let tied = Vec::from_iter(["a", "b", "c"].map(|name| (name.to_owned(), 0.0)));
    let idle = Contest { runs: Vec::new(), ..board(&tied) };
    let mut marked = board(&tied);
    (marked.teams[0].disqualified, marked.teams[1].unofficial) = (true, true);
    let targets =
        [(board(&[]), 0), (board(&tied[..1]), 1), (board(&tied), 3), (idle, 3), (marked, 2)];
    for (target, size) in targets {
        for ghosts in [&tied[..0], &tied[..1], &tied] {
            let fields = [Field::new(&target, &[]), practised(ghosts, &[0.0], 0)];
            let model = Model::fit(&Vec::from_iter(&fields));
            let Forecast { low, rank, high, field, .. } = model.forecast(0, Who::Ours(0)).unwrap();
            assert!([1, low, rank, high, size + 1].is_sorted() && field == size);
            assert!(model.field_strength(1).rating_at(0.5).is_finite());
            assert!(model.forecast(0, Who::Ours(1)).is_err());
        }
    }
    assert!(Model::fit(&[]).regression.rows.is_empty());
}
