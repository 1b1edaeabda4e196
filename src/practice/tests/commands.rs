//! Making a practice, and asking for it again.

use super::*;

#[test]
fn the_freeze_is_the_sources_else_the_last_hour() {
    let freeze = |length, stated: Option<i64>| {
        let (length, freeze_length) = (Learned::stated(minutes(length)), stated.map(minutes));
        practice_of(Contest { length, freeze_length, ..ghosts() }, true).setup.freeze.minutes()
    };
    assert_eq!(
        [freeze(300, Some(30)), freeze(300, Some(0)), freeze(120, None), freeze(65, None)],
        [30, 0, 60, 13]
    );
}

#[test]
fn a_shorter_practice_is_frozen_for_the_same_share() {
    let freeze = |length, stated: Option<i64>| {
        let mut reading = Reading::new(
            "",
            Evidence::Log,
            Contest { freeze_length: stated.map(minutes), ..ghosts() },
        );
        reading.contest.length = Learned::new(minutes(length), Origin::Given);
        Ghosts::read(reading, None).0.usual_freeze().minutes()
    };
    let freezes = [(120, None), (120, Some(60)), (150, Some(30)), (120, Some(0)), (360, Some(60))];
    assert_eq!(freezes.map(|(length, stated)| freeze(length, stated)), [24, 24, 15, 0, 60]);
}

#[test]
fn shadows_have_runs_only_on_the_problems_that_they_saw() {
    let mut past =
        practice_of(log_of(&[(0, 0, 10, Verdict::Accepted), (0, 1, 20, Verdict::Accepted)]), true);
    past.change(parsed(json!({"problems": ["100", "101", "102"]}))).unwrap();
    let results = view_at(&mut past, 300).contest;
    let solves = |problems| {
        let mut plan: Plan = parsed(json!({"problems": problems}));
        let note = plan.shadow(&past, results.clone()).ok()?;
        let runs = plan.ghosts?.contest.runs.into_iter();
        Some((
            Vec::from_iter(runs.map(|run| (run.problem, run.when.order().0 / 60_000))),
            note.is_some(),
        ))
    };
    assert_eq!(solves(json!(null)), Some((vec![(0, 10), (1, 20)], false)));
    assert_eq!(solves(json!(["101", "100"])), Some((vec![(1, 10), (0, 20)], false)));
    assert_eq!(solves(json!(["7", "8", "100"])), Some((vec![(2, 10)], true)));
    assert_eq!(solves(json!({"A": "7"})), Some((vec![(1, 20)], true)));
    assert_eq!(solves(json!(["7", "8", "9"])), None);
}

#[test]
fn the_picker_leaves_out_what_anyone_has_tried() {
    // Problem n has n solvers.
    let solves =
        (1..=9).flat_map(|problem| (0..problem).map(move |user| (format!("u{user}"), problem)));
    let solves = solves.map(|(user, problem)| (user, problem, Verdict::Accepted));
    let tried = [("ann", 9, Verdict::WrongAnswer), ("bo", 4, Verdict::Accepted)];
    let all =
        solves.chain(tried.map(|(user, problem, verdict)| (user.to_owned(), problem, verdict)));
    let site = site_of((1..).zip(all).map(|(id, (user, problem, verdict))| {
        submission(id, 0, &user, &problem.to_string(), verdict)
    }));
    let users = ["ann", "bo"].map(|name| site.user_by_name(name).unwrap());
    let picked = |count, level| {
        let picked = picker::pick(&site, &users, count, level, &mut fastrand::Rng::with_seed(1));
        let mut codes: Vec<_> = picked.iter().map(|problem| problem.code()).collect();
        codes.sort_unstable();
        codes.concat()
    };
    assert_eq!(picked(100, Level::Spread), "1235678");
    assert_eq!(
        [Level::Easy, Level::Medium, Level::Hard].map(|level| picked(3, level)),
        ["678", "356", "123"]
    );
}

fn command(options: serde_json::Value) -> Plan {
    Plan {
        ghosts: Some(Ghosts::new(ghosts(), Evidence::Log)),
        command: Some(Wish::Resume),
        ..parsed(options)
    }
}

#[test]
fn a_command_returns_to_the_practice_of_its_own_teams() {
    let made = |id, options| Arc::new(command(options).build(id, wall(0)).unwrap());
    let mut done =
        command(json!({"follows": true, "feed": "week1", "freeze": 0})).build(3, wall(0)).unwrap();
    set(&mut done, 0, json!({"at": 300}));
    let uploaded = Practice { id: 4, ..practice_of(ghosts(), true) };
    let all = [
        made(1, json!({"teams": ["Owls"]})),
        made(2, json!({"teams": ["Larks", "Wrens"]})),
        done.into(),
        uploaded.into(),
    ];
    let earlier = |options, among: &[_]| command(options).earlier(among, wall(0));
    assert_eq!(earlier(json!({"teams": ["owls"]}), &all), Ok(Some(1)));
    assert_eq!(earlier(json!({"teams": ["Wrens", "Late"]}), &all), Ok(Some(2)));
    assert!(earlier(json!({"teams": ["Late"]}), &all).is_err());
    assert_eq!(earlier(json!({"teams": ["Us", "Them"]}), &all[2..]), Ok(None));
    assert_eq!(earlier(json!({"follows": true, "feed": "week1"}), &all[2..]), Ok(Some(3)));
    assert_eq!(earlier(json!({"follows": true, "feed": "week2"}), &all[2..]), Ok(None));
}

#[test]
fn the_same_command_keeps_what_the_coach_changed_since() {
    let options =
        json!({"teams": [{"name": "Owls", "members": ["ann"]}], "freeze": 30, "title": "Week 1"});
    let mut practice = command(options.clone()).build(1, wall(0)).unwrap();
    set(&mut practice, 0, json!({"at": 1}));
    practice
        .change(parsed(json!({"rename": {"Owls": "Larks"}, "freeze": 45, "title": "Final"})))
        .unwrap();
    let before = practice.setup.clone();
    command(options).apply_to(&mut practice, wall(0)).unwrap();
    assert_eq!(practice.setup, before);
}

#[test]
fn a_command_does_not_lift_a_freeze_that_has_begun() {
    let mut practice = command(json!({"teams": ["Owls"]})).build(1, wall(0)).unwrap();
    set(&mut practice, 0, json!({"at": 260}));
    let notes = command(json!({"teams": ["Owls"], "freeze": 30})).apply_to(&mut practice, wall(0));
    assert_eq!((practice.setup.freeze, notes.unwrap().len()), (minutes(60), 1));
}
