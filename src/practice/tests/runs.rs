//! The clock, and where our runs come from.

use super::*;

#[test]
fn the_clock_runs_pauses_speeds_up_and_stops_at_the_end() {
    let mut practice = practice_of(ghosts(), true);
    let state = |practice: &Practice, second| {
        let ClockState { at, running, .. } = practice.clock_state(wall(second));
        (at.seconds(), running)
    };
    assert_eq!(state(&practice, 99), (0, false));
    set(&mut practice, 100, json!({"running": true}));
    set(&mut practice, 110, json!({"speed": 60}));
    assert_eq!(state(&practice, 112), (130, true));
    set(&mut practice, 112, json!({"running": false}));
    assert_eq!(state(&practice, 500), (130, false));
    set(&mut practice, 500, json!({"running": true}));
    assert_eq!(state(&practice, 9000), (18_000, false));
    set(&mut practice, 9000, json!({"start": EPOCH + 9100, "speed": 1}));
    set(&mut practice, 9010, json!({"speed": 2}));
    assert_eq!([state(&practice, 9040), state(&practice, 9110)], [(-60, true), (20, true)]);
    assert!(practice.set_clock(parsed(json!({"speed": 0})), &Site::default(), wall(0)).is_err());
}

#[test]
fn a_submission_counts_at_the_time_that_the_clock_showed() {
    let plan = json!({"users": ["ann"], "problems": ["100", "101"], "duration": "1:00"});
    let mut practice = parsed::<Plan>(plan).build(1, wall(0)).unwrap();
    set(&mut practice, 100, json!({"running": true}));
    set(&mut practice, 160, json!({"running": false}));
    set(&mut practice, 1000, json!({"running": true, "speed": 10}));
    let sent = [
        (99, "ann", "100"),
        (130, "ann", "100"),
        (130, "bo", "100"),
        (131, "ann", "7"),
        (500, "ann", "101"),
        (1006, "ann", "101"),
        (1353, "ann", "101"),
        (1354, "ann", "101"),
    ];
    let site = site_of((1..).zip(sent).map(|(id, (second, user, problem))| {
        submission(id, second, user, problem, Verdict::WrongAnswer)
    }));
    let runs = practice.own_runs(&site).into_iter();
    let runs: Vec<_> =
        runs.map(|it| (it.run.problem, it.run.when.latest().unwrap().seconds())).collect();
    assert_eq!(runs, [(0, 30), (1, 60), (1, 120), (1, 3590)]);
}

#[test]
fn a_followed_judge_is_matched_by_name_and_may_rejudge() {
    let mut practice = practice_of(ghosts(), true);
    let run = |id, team, verdict| json!({"run": {"id": id, "team": [team, "t7"], "problem": ["b"], "ms": 60_000, "verdict": verdict}});
    let news = json!([run("1", "US", "?"), run("2", "Guests", "AC"), run("3", "Us", "WA"), run("1", "US", "AC"),
        {"removed": {"id": "3"}}, {"start": wall(-30)}]);
    practice.follow(parsed(news), wall(0)).unwrap();
    let counted = |practice: &Practice| {
        let runs = practice.own_runs(&Site::default()).into_iter();
        runs.map(|it| (it.run.team, it.run.problem, it.run.verdict)).collect::<Vec<_>>()
    };
    assert_eq!(counted(&practice), [(0, 1, Verdict::Accepted)]);
    assert!(practice.feed_warnings()[0].contains("\"Guests\""));
    assert_eq!(practice.clock_state(wall(0)).at.seconds(), 30);

    practice
        .change(parsed(json!({"teams": ["Us", {"name": "Them", "members": ["Guests"]}]})))
        .unwrap();
    assert_eq!(counted(&practice), [(0, 1, Verdict::Accepted), (1, 1, Verdict::Accepted)]);
}

#[test]
fn a_judges_contest_that_is_long_over_leaves_the_clock_alone() {
    let mut practice = practice_of(ghosts(), true);
    practice.follow(parsed(json!([{"start": wall(-20_000)}])), wall(0)).unwrap();
    assert!(!practice.clock_state(wall(0)).has_begun());
}

#[test]
fn a_team_with_runs_can_be_renamed_but_not_dropped() {
    let mut practice = practice_of(ghosts(), true);
    enter(&mut practice, (0, 0, 10, Verdict::Accepted));
    assert!(practice.clone().change(parsed(json!({"teams": ["Them"]}))).is_err());
    practice.change(parsed(json!({"rename": {"Us": "Them", "Them": "Us"}}))).unwrap();
    let view = view_at(&mut practice, 20);
    assert_eq!(view.contest.teams[view.standings.rows[0].team].name, "Them");
}

#[test]
fn a_start_that_is_put_off_leaves_no_trace() {
    let mut practice = practice_of(ghosts(), true);
    set(&mut practice, 0, json!({"start": EPOCH + 10}));
    set(&mut practice, 5, json!({"start": EPOCH + 100}));
    assert_eq!(
        (practice.clock.start(), practice.clock.time_of((EPOCH + 50) as u32, minutes(300))),
        (Some(EPOCH + 100), None)
    );
}

fn followed_run(id: &str, team: [&str; 2], problem: &str, minute: i64) -> serde_json::Value {
    json!({"run": {"id": id, "team": team, "problem": [problem], "ms": minute * 60_000, "verdict": "AC"}})
}

fn own_spots(practice: &Practice) -> Vec<(&str, u16)> {
    let runs = practice.own_runs(&Site::default()).into_iter();
    runs.map(|it| (&*practice.setup.teams[it.run.team as usize].name, it.run.problem)).collect()
}

#[test]
fn a_judges_teams_stay_apart_and_keep_their_runs_when_renamed() {
    let mut practice = practice_of(ghosts(), true);
    practice.setup.takes_all = true;
    let news = json!([
        followed_run("1", ["Polytechnic", "1"], "A", 1),
        followed_run("2", ["Polytechnic", "2"], "A", 2),
        followed_run("3", ["Us", "3"], "B", 3)
    ]);
    practice.follow(parsed(news.clone()), wall(0)).unwrap();
    practice.change(parsed(json!({"rename": {"Polytechnic": "Owls", "Us": "Larks"}}))).unwrap();
    practice.follow(parsed(news), wall(0)).unwrap();
    assert_eq!(own_spots(&practice), [("Owls", 0), ("Polytechnic (id:2)", 0), ("Larks", 1)]);
    assert_eq!(practice.setup.teams.len(), 4);
}

#[test]
fn a_mapped_problem_leaves_its_label_and_another_judges_ids_erase_nothing() {
    let mut practice = practice_of(ghosts(), true);
    practice.change(parsed(json!({"problems": {"A": "C"}}))).unwrap();
    let news = json!([
        followed_run("1", ["Us", "1"], "A", 1),
        followed_run("2", ["Us", "1"], "C", 2),
        followed_run("2", ["Them", "5"], "B", 3)
    ]);
    practice.follow(parsed(news), wall(0)).unwrap();
    assert_eq!(own_spots(&practice), [("Us", 0), ("Them", 1)]);
}

#[test]
fn a_run_that_is_sent_again_with_its_tag_counts_once() {
    let mut practice = practice_of(ghosts(), true);
    let run = parsed(json!({"team": "Us", "problem": "A", "verdict": "WA", "tag": "t"}));
    assert_eq!([practice.enter(&run, wall(0)), practice.enter(&run, wall(1))], [Ok(1), Ok(1)]);
}

#[test]
fn a_member_takes_over_a_judges_team_that_joined_by_itself() {
    let mut practice = practice_of(ghosts(), true);
    practice.setup.takes_all = true;
    practice.follow(parsed(json!([followed_run("1", ["team7", "7"], "A", 1)])), wall(0)).unwrap();
    practice.setup.teams[0].members.push("team7".into());
    assert_eq!(own_spots(&practice), [("Us", 0)]);
}

#[test]
fn a_team_that_the_judge_never_declared_is_named_and_does_not_join() {
    let mut practice = practice_of(ghosts(), true);
    practice.setup.takes_all = true;
    let run =
        json!({"run": {"id": "1", "team": ["t9"], "problem": ["A"], "ms": 0, "verdict": "AC"}});
    practice.follow(parsed(json!([run])), wall(0)).unwrap();
    assert!(practice.setup.teams.len() == 2 && practice.feed_warnings()[0].contains("t9"));
}

#[test]
fn a_judges_team_that_the_coach_removed_stays_out() {
    let mut practice = practice_of(ghosts(), true);
    practice.setup.takes_all = true;
    practice.follow(parsed(json!([followed_run("1", ["Jury", "7"], "A", 1)])), wall(0)).unwrap();
    practice.change(parsed(json!({"remove": ["Jury"]}))).unwrap();
    practice.follow(parsed(json!([followed_run("2", ["Jury", "7"], "B", 2)])), wall(0)).unwrap();
    assert_eq!((practice.setup.teams.len(), practice.feed_warnings()), (2, vec![]));
    practice.change(parsed(json!({"add": ["Jury"]}))).unwrap();
    assert_eq!(own_spots(&practice), [("Jury", 0), ("Jury", 1)]);
}

#[test]
fn the_clock_follows_a_judges_start_until_the_coach_sets_it() {
    let mut practice = practice_of(ghosts(), true);
    let start = |practice: &mut Practice, start: Option<i64>, now| {
        practice.follow(parsed(json!([{"start": start.map(wall)}])), wall(now)).unwrap();
        let ClockState { at, running, .. } = practice.clock_state(wall(now));
        (at.seconds(), running)
    };
    assert_eq!(start(&mut practice, Some(0), 120), (120, true));
    assert_eq!(start(&mut practice, Some(900), 130), (-770, true));
    assert_eq!(start(&mut practice, None, 135), (0, false));
    assert_eq!(start(&mut practice, Some(100), 140), (40, true));
    set(&mut practice, 150, json!({"running": false}));
    assert_eq!(start(&mut practice, Some(900), 160), (50, false));
    set(&mut practice, 170, json!({"start": EPOCH + 500}));
    assert_eq!(start(&mut practice, Some(100), 180), (-320, true));
}

#[test]
fn solves_keep_their_times_when_the_systems_clock_steps_back() {
    let plan = json!({"users": ["ann"], "problems": ["100", "101", "102"]});
    let mut started = parsed::<Plan>(plan).build(1, wall(0)).unwrap();
    set(&mut started, 1000, json!({"running": true}));
    let sent = [(990, "102"), (1600, "100"), (-100, "101")];
    let site =
        |count| {
            let sent = (1..).zip(&sent[..count]);
            site_of(sent.map(|(id, &(second, code))| {
                submission(id, second, "ann", code, Verdict::Accepted)
            }))
        };
    let times = |practice: &Practice| {
        let runs = practice.own_runs(&site(3)).into_iter();
        Vec::from_iter(runs.map(|it| (it.run.problem, it.run.when.order().0 / 1000)))
    };

    // At 2000 it is set back to -400, under a running server.
    let mut practice = started.clone();
    practice.outlast_step(wall(2000), &site(2), wall(-400));
    assert_eq!(practice.clock_state(wall(-400)).at.seconds(), 1000);
    assert_eq!(times(&practice), [(0, 600), (1, 1300)]);

    // The server was down meanwhile, and the coach puts the clock right.
    let mut practice = started;
    practice.arrivals = practice.new_arrivals(&site(2), wall(1600));
    practice.set_clock(parsed(json!({"at": "0:16:40"})), &site(2), wall(-400)).unwrap();
    assert_eq!(times(&practice), [(0, 600), (1, 1300)]);
}

#[test]
fn a_submission_that_is_dated_in_the_future_counts_from_its_arrival() {
    let mut practice =
        parsed::<Plan>(json!({"users": ["ann"], "problems": ["100"]})).build(1, wall(0)).unwrap();
    set(&mut practice, 0, json!({"running": true}));
    let site = site_of([submission(1, 3660, "ann", "100", Verdict::Accepted)]);
    practice.arrivals = practice.new_arrivals(&site, wall(60));
    assert_eq!(practice.own_runs(&site)[0].run.when, When::At(minutes(1)));
}

#[test]
fn several_teams_are_removed_by_the_ids_that_they_had() {
    let mut practice = practice_of(ghosts(), true);
    practice.change(parsed(json!({"add": ["Third"]}))).unwrap();
    practice.change(parsed(json!({"remove": ["our-1", "our-2"]}))).unwrap();
    assert_eq!(practice.setup.teams[0].name, "Third");
}
