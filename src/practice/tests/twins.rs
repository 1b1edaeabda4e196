//! Practices of the same field.

use super::*;

/// Teams of the same names whatever the seed, of which the first solve most and soonest.
fn field(seed: u64, teams: u32) -> Contest {
    let (mut random, mut tries) = (fastrand::Rng::with_seed(seed), Vec::new());
    for (team, problem) in (0..teams).flat_map(|team| (0..10).map(move |problem| (team, problem))) {
        let usual = i64::from(problem + 1) * i64::from(15 + 90 * team / teams);
        tries.push((team, problem, random.i64(usual / 2..=usual * 3 / 2), Verdict::Accepted));
    }
    tries.retain(|run| run.2 < 300);
    Contest {
        teams: (0..teams)
            .map(|team| Team { name: format!("Team {team}"), ..Team::default() })
            .collect(),
        problems: (0..10)
            .map(|it| Problem { label: Problem::default_label(it), title: None })
            .collect(),
        ..log_of(&tries)
    }
}

fn are_twins(one: Contest, other: Contest) -> bool {
    Ghosts::new(one, Evidence::Log).are_the_field_of(&Ghosts::new(other, Evidence::Board))
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_field_is_known_in_any_guise(
        seed: u64, teams in 10..200u32, length in 90..=300i64, is_renamed: bool, is_thinned: bool, late in 0..=1i64,
    ) {
        let mut other = field(seed, teams);
        other.length = Learned::new(minutes(length), Origin::Given);
        other.runs.iter_mut().for_each(|run| run.when = When::At(run.when.exact().unwrap() + minutes(late)));
        other.retain_teams(|team, _| !is_thinned || team % 3 != 1);
        for team in &mut other.teams {
            team.name = if is_renamed { format!("School of {}", team.name) } else { team.name.to_uppercase() };
        }
        prop_assert!(are_twins(field(seed, teams), other));
    }

    #[test]
    fn the_same_teams_in_another_contest_are_another_field(seed: u64, teams in [10..300u32, 10..300u32]) {
        prop_assert!(!are_twins(field(seed, teams[0]), field(!seed, teams[1])));
    }
}

#[test]
fn the_practice_that_has_shown_more_is_guarded_while_the_other_is_under_way() {
    // A clock's minute, the freeze, and the steps of the reveal.
    let practice = |id, (minute, freeze, steps): (i64, i64, &[Step])| {
        let mut practice = Practice { id, ..practice_of(field(1, 20), true) };
        practice.setup.freeze = minutes(freeze);
        for &step in steps {
            practice.revealed = view_at(&mut practice, minute).reveal.after(step, 20);
        }
        view_at(&mut practice, minute);
        Arc::new(practice)
    };
    let guarded = |one, other, second| {
        let all = [practice(1, one), practice(2, other)];
        all.each_ref().map(|it| it.is_guarded(&all, wall(second)))
    };
    let (frozen, shown) = ((300, 60, &[][..]), (300, 60, &[Step::All][..]));
    assert_eq!(guarded((0, 60, &[]), (0, 60, &[]), 0), [false, false]);
    assert_eq!(guarded((10, 60, &[]), (0, 60, &[]), 0), [true, false]);
    assert_eq!(guarded((270, 0, &[]), (270, 60, &[]), 0), [true, false]);
    assert_eq!(guarded((260, 0, &[]), (270, 60, &[]), 0), [true, true]);
    assert_eq!(guarded((300, 60, &[Step::Next]), frozen, 0), [true, false]);
    assert_eq!(guarded(shown, frozen, 0), [true, false]);
    assert_eq!(guarded(shown, frozen, 25 * 3600), [false, false]);
    assert_eq!(guarded(shown, shown, 0), [false, false]);
}
