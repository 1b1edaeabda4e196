use proptest::collection::vec;
use proptest::prelude::*;
use serde_json::json;

use super::picker::{self, Level};
use super::*;
use crate::contest::standings::Standings;
use crate::contest::{Contest, Learned, Origin, Problem, Run, Team, Verdict, When};
use crate::formats::standings_json::Board;
use crate::formats::{BoardCell, Evidence};
use crate::judge::site::Site;
use crate::judge::{self, Record, Submission};
use crate::ranking::SubmissionId;
use crate::store::site_of;
use crate::testing::seeded;

const EPOCH: i64 = 1_800_000_000;

fn wall(seconds: i64) -> Timestamp {
    Timestamp::from_second(EPOCH + seconds).unwrap()
}

fn minutes(count: i64) -> ContestTime {
    ContestTime::from_minutes(count)
}

fn parsed<T: serde::de::DeserializeOwned>(value: serde_json::Value) -> T {
    serde_json::from_value(value).unwrap()
}

/// Team, problem, minute and verdict.
type Try = (u32, u16, i64, Verdict);

/// Five ghosts, two of them namesakes, on three problems.
fn ghosts() -> Contest {
    let team = |name: &str| Team { name: name.into(), ..Team::default() };
    let problem = |index| Problem { label: Problem::default_label(index), title: None };
    Contest {
        teams: ["Dogs", "Ants", "Cats", "Ants", "Bees"].map(team).into(),
        problems: (0..3).map(problem).collect(),
        ..Contest::default()
    }
}

fn log_of(tries: &[Try]) -> Contest {
    let run = |&(team, problem, minute, verdict): &Try| Run {
        team,
        problem,
        when: When::At(minutes(minute)),
        verdict,
    };
    let mut contest = Contest { runs: tries.iter().map(run).collect(), ..ghosts() };
    contest.sort_runs();
    contest
}

/// As a final board gives it: in order of rank, with ids to match, and no times for wrong tries.
fn final_board_of(log: &Contest) -> Contest {
    let (standings, mut board) = (Standings::new(log, None), ghosts());
    for (place, row) in standings.rows.iter().enumerate() {
        board.teams[place] = Team { id: place.to_string(), ..log.teams[row.team].clone() };
        for (problem, cell) in (0..).zip(standings.cells.of_team(row.team)) {
            let cell = BoardCell { solved: cell.solved, wrong: cell.wrong, ..BoardCell::default() };
            cell.add_runs(&mut board.runs, place as u32, problem).unwrap();
        }
    }
    board.sort_runs();
    board
}

fn kind(is_log: bool) -> Evidence {
    if is_log { Evidence::Log } else { Evidence::Board }
}

fn practice_of(source: Contest, is_log: bool) -> Practice {
    let plan = Plan {
        field: Some(Field::new(source, kind(is_log))),
        ..parsed(json!({"teams": ["Us", "Them"]}))
    };
    plan.build(1, wall(0)).unwrap()
}

fn set(practice: &mut Practice, second: i64, change: serde_json::Value) {
    practice.set_clock(parsed(change), wall(second)).unwrap();
}

fn enter(practice: &mut Practice, (team, problem, minute, verdict): Try) {
    let (team, problem) =
        (["Us", "Them"][team as usize % 2], Problem::default_label(problem.into()));
    let run = json!({"team": team, "problem": problem, "verdict": verdict.code(), "at": minute});
    practice.enter(&parsed(run), wall(0)).unwrap();
}

fn view_at(practice: &mut Practice, minute: i64) -> View {
    set(practice, 0, json!({"at": minute}));
    practice.view(&practice.sight(&Site::default(), wall(0)))
}

/// All of a view that the routes draw on.
fn public(view: &View) -> String {
    let board = serde_json::to_string(&Board::new(&view.contest, &view.standings)).unwrap();
    let reveal = (view.reveal.shown(), view.reveal.next(), view.reveal.left());
    format!(
        "{board} {:?}",
        (view.stage, &view.contest, &view.ticker, reveal, view.has_untimed_tries)
    )
}

fn verdict() -> impl Strategy<Value = Verdict> {
    prop::sample::select(vec![Verdict::Accepted, Verdict::WrongAnswer, Verdict::CompileError])
}

/// Few distinct times, so that ties are common.
fn tries(tens: std::ops::Range<i64>) -> impl Strategy<Value = Vec<Try>> {
    vec((0..5u32, 0..3u16, tens.prop_map(|tens| tens * 10), verdict()), 0..25)
}

fn scores(contest: &Contest, standings: &Standings) -> Vec<(u32, String, u32, ContestTime)> {
    let rows = standings.rows.iter();
    rows.map(|row| (row.rank, contest.teams[row.team].name.clone(), row.solved, row.penalty))
        .collect()
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn what_happens_later_does_not_show(
        earlier in tries(0..13), later in [tries(13..30), tries(13..30)], is_log: bool, minute in 0..=125i64,
    ) {
        let [one, other] = later.map(|later| {
            let log = log_of(&[&earlier[..], &later].concat());
            let mut practice = practice_of(if is_log { log } else { final_board_of(&log) }, is_log);
            later.iter().for_each(|&run| enter(&mut practice, run));
            public(&view_at(&mut practice, minute))
        });
        prop_assert_eq!(one, other);
    }

    #[test]
    fn verdicts_after_the_freeze_do_not_show(
        earlier in tries(0..24), late in tries(24..30), verdicts in vec(verdict(), 25), minute in 230..=300i64,
    ) {
        let rejudged: Vec<_> = late.iter().zip(verdicts).map(|(run, it)| (run.0, run.1, run.2, it)).collect();
        let [one, other] = [late, rejudged].map(|late| {
            let mut practice = practice_of(log_of(&[&earlier[..], &late].concat()), true);
            late.iter().for_each(|&run| enter(&mut practice, run));
            [minute, 300].map(|minute| public(&view_at(&mut practice, minute)))
        });
        prop_assert_eq!(one, other);
    }

    #[test]
    fn the_open_board_is_the_standings_at_that_time(theirs in tries(0..30), ours in tries(0..30), minute in 1..240i64) {
        let mut practice = practice_of(log_of(&theirs), true);
        ours.iter().for_each(|&run| enter(&mut practice, run));
        let ours = ours.iter().map(|run| (5 + run.0 % 2, run.1, run.2, run.3));
        let mut whole = log_of(&theirs.iter().copied().chain(ours).collect::<Vec<_>>());
        whole.teams.extend(["Us", "Them"].map(|name| Team { name: name.into(), ..Team::default() }));
        view_at(&mut practice, 300);
        let view = view_at(&mut practice, minute);
        let expected = Standings::new(&whole, Some(minutes(minute)));
        prop_assert_eq!(scores(&view.contest, &view.standings), scores(&whole, &expected));
    }

    #[test]
    fn a_reveal_always_takes_the_lowest_frozen_cell_and_ends_at_the_truth(theirs in tries(20..30), is_log: bool) {
        let log = log_of(&theirs);
        let mut practice = practice_of(if is_log { log.clone() } else { final_board_of(&log) }, is_log);
        let mut view = view_at(&mut practice, 300);
        while view.stage == Stage::Revealing {
            let lowest = view.standings.rows.iter().rev().find_map(|row| {
                let mut cells = view.standings.cells.of_team(row.team).iter();
                Some((row.team, cells.position(|cell| cell.pending > 0)?))
            });
            prop_assert_eq!(view.reveal.next(), lowest);
            practice.revealed = view.reveal.after(Step::Next, view.first_own_team);
            view = view_at(&mut practice, 300);
        }
        let ghosts_only = |(_, name, solved, penalty): (u32, String, _, _)| {
            (!["Us", "Them"].contains(&&*name)).then_some((name, solved, penalty))
        };
        let [shown, truth] = [scores(&view.contest, &view.standings), scores(&log, &Standings::new(&log, None))]
            .map(|scores| scores.into_iter().filter_map(ghosts_only).collect::<Vec<_>>());
        prop_assert_eq!(shown, truth);
    }

    #[test]
    fn a_stored_field_comes_back_whole(theirs in tries(0..30), is_log: bool) {
        let log = log_of(&theirs);
        let field = Field::new(if is_log { log } else { final_board_of(&log) }, kind(is_log));
        prop_assert_eq!(&parsed::<Field>(json!(field)), &field);
    }
}

#[test]
fn a_final_board_does_not_betray_a_late_solve_by_having_its_time() {
    let [solved, failed] = [Verdict::Accepted, Verdict::WrongAnswer].map(|verdict| {
        let log = log_of(&[(0, 0, 245, Verdict::WrongAnswer), (0, 0, 250, verdict)]);
        let mut practice = practice_of(final_board_of(&log), false);
        [260, 300].map(|minute| view_at(&mut practice, minute))
    });
    assert_eq!(solved.each_ref().map(public), failed.each_ref().map(public));
    assert_eq!(solved.map(|view| view.standings.problems[0].pending), [0, 2]);
}

#[test]
fn going_back_from_the_end_hides_what_was_revealed() {
    let mut practice = practice_of(log_of(&[(0, 0, 250, Verdict::Accepted)]), true);
    practice.revealed = view_at(&mut practice, 300).reveal.after(Step::All, 5);
    assert_eq!(view_at(&mut practice, 300).stage, Stage::Final);
    view_at(&mut practice, 0);
    assert_eq!(view_at(&mut practice, 300).stage, Stage::Revealing);
}

#[test]
fn a_shorter_practice_stops_the_ghosts_too() {
    let mut source = log_of(&[(0, 0, 100, Verdict::Accepted), (0, 1, 200, Verdict::Accepted)]);
    source.length = Learned::new(minutes(180), Origin::Given);
    let view = view_at(&mut practice_of(final_board_of(&source), false), 300);
    assert_eq!(view.standings.rows[0].solved, 2, "with no length given, overtime counts");
    let view = view_at(&mut practice_of(source, false), 180);
    assert_eq!((view.stage, view.standings.rows[0].solved), (Stage::Final, 1));
}

#[test]
fn the_freeze_is_the_sources_else_the_last_hour() {
    let freeze = |length, stated: Option<i64>| {
        let (length, freeze_length) = (Learned::stated(minutes(length)), stated.map(minutes));
        practice_of(Contest { length, freeze_length, ..ghosts() }, true).setup.freeze.minutes()
    };
    assert_eq!(
        [freeze(300, Some(30)), freeze(300, Some(0)), freeze(120, None), freeze(60, None)],
        [30, 0, 60, 12]
    );
}

#[test]
fn the_clock_runs_pauses_speeds_up_and_stops_at_the_end() {
    let mut practice = practice_of(ghosts(), true);
    let face = |practice: &Practice, second| {
        let Face { at, running, .. } = practice.face(wall(second));
        (at.seconds(), running)
    };
    assert_eq!(face(&practice, 99), (0, false));
    set(&mut practice, 100, json!({"running": true}));
    set(&mut practice, 110, json!({"speed": 60}));
    assert_eq!(face(&practice, 112), (130, true));
    set(&mut practice, 112, json!({"running": false}));
    assert_eq!(face(&practice, 500), (130, false));
    set(&mut practice, 500, json!({"running": true}));
    assert_eq!(face(&practice, 9000), (18_000, false));
    set(&mut practice, 9000, json!({"start": EPOCH + 9100, "speed": 1}));
    set(&mut practice, 9010, json!({"speed": 2}));
    assert_eq!([face(&practice, 9040), face(&practice, 9110)], [(-60, true), (20, true)]);
    assert!(practice.set_clock(parsed(json!({"speed": 0})), wall(0)).is_err());
}

fn submission(
    id: u64,
    second: i64,
    user: &str,
    problem: &str,
    verdict: judge::Verdict,
) -> Record<'static> {
    Record::Submission(Submission {
        id: SubmissionId(id),
        time: (EPOCH + second) as u32,
        user: user.to_owned().into(),
        problem: problem.to_owned().into(),
        verdict,
        runtime: None,
        memory_kb: None,
        language: None,
    })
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
        submission(id, second, user, problem, judge::Verdict::WrongAnswer)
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
        {"removed": "3"}, {"start": EPOCH - 30}]);
    practice.follow(parsed(news), wall(0)).unwrap();
    let counted = |practice: &Practice| {
        let runs = practice.own_runs(&Site::default()).into_iter();
        runs.map(|it| (it.run.team, it.run.problem, it.run.verdict)).collect::<Vec<_>>()
    };
    assert_eq!(counted(&practice), [(0, 1, Verdict::Accepted)]);
    assert!(practice.feed_warnings()[0].contains("\"Guests\""));
    assert_eq!(practice.face(wall(0)).at.seconds(), 30);

    practice
        .change(parsed(json!({"teams": ["Us", {"name": "Them", "members": ["Guests"]}]})))
        .unwrap();
    assert_eq!(counted(&practice), [(0, 1, Verdict::Accepted), (1, 1, Verdict::Accepted)]);
}

#[test]
fn a_judges_contest_that_is_long_over_leaves_the_clock_alone() {
    let mut practice = practice_of(ghosts(), true);
    practice.follow(parsed(json!([{"start": EPOCH - 20_000}])), wall(0)).unwrap();
    assert!(!practice.face(wall(0)).has_begun());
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
fn the_picker_leaves_out_what_anyone_has_tried() {
    // Problem n has n solvers.
    let solves =
        (1..=9).flat_map(|problem| (0..problem).map(move |user| (format!("u{user}"), problem)));
    let solves = solves.map(|(user, problem)| (user, problem, judge::Verdict::Accepted));
    let tried = [("ann", 9, judge::Verdict::WrongAnswer), ("bo", 4, judge::Verdict::Accepted)];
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

#[test]
fn a_log_that_was_made_from_a_board_does_not_betray_a_late_solve_either() {
    let [solved, failed] = [Verdict::Accepted, Verdict::WrongAnswer].map(|verdict| {
        let tries =
            [(1, 0, 20, Verdict::WrongAnswer), (1, 0, 40, Verdict::Accepted), (0, 0, 250, verdict)];
        let mut rebuilt = final_board_of(&log_of(&tries));
        let timed = rebuilt.runs_with_invented_times().into_iter();
        rebuilt.runs = timed.map(|(time, run)| Run { when: When::At(time), ..run }).collect();
        let mut practice = practice_of(rebuilt, true);
        [260, 300].map(|minute| public(&view_at(&mut practice, minute)))
    });
    assert_eq!(solved, failed);
}

#[test]
fn a_correction_during_the_reveal_shows_no_other_cell() {
    let mut practice =
        practice_of(log_of(&[(0, 0, 10, Verdict::Accepted), (0, 1, 250, Verdict::Accepted)]), true);
    enter(&mut practice, (1, 0, 260, Verdict::WrongAnswer));
    practice.revealed = view_at(&mut practice, 300).reveal.after(Step::Next, 5);
    practice.change(parsed(json!({"teams": ["Them"]}))).unwrap();
    assert_eq!(view_at(&mut practice, 300).reveal.shown(), [(5, 0)]);
    practice.runs.clear();
    assert_eq!(view_at(&mut practice, 300).reveal.left(), 1);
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

fn command(options: serde_json::Value) -> Plan {
    Plan {
        field: Some(Field::new(ghosts(), Evidence::Log)),
        command: Some(Wish::Resume),
        ..parsed(options)
    }
}

#[test]
fn a_command_returns_to_the_practice_of_its_own_teams() {
    let made = |id, options| Arc::new(command(options).build(id, wall(0)).unwrap());
    let mut done = command(json!({"follows": true, "freeze": 0})).build(3, wall(0)).unwrap();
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
    assert_eq!(earlier(json!({"follows": true}), &all[2..]), Ok(None));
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
fn nobody_is_first_to_solve_while_an_earlier_try_is_frozen() {
    let tries = [
        (0, 1, 10, Verdict::Accepted),
        (0, 0, 245, Verdict::Accepted),
        (2, 0, 260, Verdict::Accepted),
    ];
    let mut practice = practice_of(log_of(&tries), true);
    let firsts = [(); 2].map(|()| {
        practice.revealed = view_at(&mut practice, 300).reveal.after(Step::Next, 5);
        view_at(&mut practice, 300).standings.problems[0].first_solve
    });
    assert_eq!(firsts, [None, Some(minutes(245))]);
}

#[test]
fn a_command_does_not_lift_a_freeze_that_has_begun() {
    let mut practice = command(json!({"teams": ["Owls"]})).build(1, wall(0)).unwrap();
    set(&mut practice, 0, json!({"at": 260}));
    let notes = command(json!({"teams": ["Owls"], "freeze": 30})).apply_to(&mut practice, wall(0));
    assert_eq!((practice.setup.freeze, notes.unwrap().len()), (minutes(60), 1));
}
