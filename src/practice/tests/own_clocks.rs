//! What each team and the public see, where teams have their own clocks.

use super::secrecy::{adjusted, final_board_of, public, scores, tries, verdict};
use super::*;

const TEAMS: [&str; 3] = ["Us", "Them", "Others"];
const UNTIL: i64 = 10 * 86_400;
const VIEWERS: [Option<usize>; 4] = [None, Some(0), Some(1), Some(2)];

/// Each team's second of starting and the minute at which it is paused, unless it has not started.
type Clocks = [Option<(i64, i64)>; 3];

fn clocks() -> impl Strategy<Value = Clocks> {
    let minute = prop::sample::select(vec![10, 120, 240, 250, 290, 300]);
    prop::array::uniform3(prop::option::weighted(0.8, (0..3i64, minute)))
}

fn window_of(source: Contest, is_log: bool) -> Practice {
    let plan = json!({"teams": TEAMS, "until": EPOCH + UNTIL});
    Plan { ghosts: Some(Ghosts::new(source, kind(is_log))), ..parsed(plan) }
        .build(1, wall(0))
        .unwrap()
}

fn played(theirs: &[Try], ours: &[Try], clocks: Clocks, is_log: bool) -> Practice {
    let log = adjusted(log_of(theirs));
    let mut practice = window_of(if is_log { log } else { final_board_of(&log) }, is_log);
    for (team, (second, minute)) in (0..).zip(clocks).filter_map(|(team, it)| Some((team, it?))) {
        practice.start(team, &Site::default(), wall(second)).unwrap();
        set(&mut practice, 5, json!({"team": TEAMS[team], "at": minute, "running": false}));
    }
    for &(team, problem, minute, verdict) in ours {
        let (team, problem) = (TEAMS[team as usize % 3], Problem::default_label(problem.into()));
        let run =
            json!({"team": team, "problem": problem, "verdict": verdict.code(), "at": minute});
        practice.enter(&parsed(run), wall(5)).unwrap();
    }
    practice.ripen(Some(&Site::default()), wall(9));
    practice
}

fn view_of(practice: &Practice, viewer: Option<usize>, second: i64) -> View {
    practice.view(&practice.view_key(viewer, &Site::default(), wall(second)))
}

/// The rule, stated anew: the last minute of a ghost's or a team's runs that a viewer may know.
fn known_until(clocks: Clocks, viewer: Option<usize>, team: Option<usize>) -> i64 {
    let own = viewer.and_then(|it| clocks[it]);
    match (own, team.map(|it| clocks[it])) {
        (Some((_, minute)), None) => minute,
        (Some((began, minute)), Some(Some((other, reach)))) if other <= began => minute.min(reach),
        _ => -1,
    }
}

fn is_open(clocks: &Clocks) -> bool {
    clocks.iter().any(|it| it.is_none_or(|(_, minute)| minute < 300))
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn no_viewer_can_tell_what_it_may_not_know(
        theirs in [tries(0..30), tries(0..30)], ours in [tries(0..30), tries(0..30)],
        clocks in clocks().prop_filter("still open", is_open), verdicts in vec(verdict(), 25),
    ) {
        for viewer in VIEWERS {
            let is_frozen = known_until(clocks, viewer, None) < 300;
            // The known runs of one world, with other verdicts in the freeze, and the unknown runs of another.
            let mixed = |worlds: &[Vec<Try>; 2], is_ours: bool| {
                let is_known = |run: &&Try| run.2 <= known_until(clocks, viewer, is_ours.then_some(run.0 as usize % 3));
                let known = worlds[0].iter().filter(is_known).zip(&verdicts);
                let known = known.map(|(&run, &other)| (run.0, run.1, run.2, if is_frozen && run.2 >= 240 { other } else { run.3 }));
                Vec::from_iter(known.chain(worlds[1].iter().filter(|run| !is_known(run)).copied()))
            };
            let [one, other] = [played(&theirs[0], &ours[0], clocks, true), played(&mixed(&theirs, false), &mixed(&ours, true), clocks, true)];
            prop_assert_eq!(public(&view_of(&one, viewer, 9)), public(&view_of(&other, viewer, 9)), "{:?}", viewer);
        }
    }

    #[test]
    fn no_viewer_can_tell_how_far_a_later_team_has_got(
        theirs in tries(0..30), ours in tries(0..30), clocks in clocks().prop_filter("still open", is_open), is_log: bool,
    ) {
        for viewer in VIEWERS {
            let earlier = std::array::from_fn(|team| clocks[team].filter(|_| known_until(clocks, viewer, Some(team)) >= 0));
            let [one, other] = [clocks, earlier].map(|clocks| public(&view_of(&played(&theirs, &ours, clocks, is_log), viewer, 9)));
            prop_assert_eq!(one, other, "{:?}", viewer);
        }
    }

    #[test]
    fn a_team_sees_all_that_it_may_know(theirs in tries(0..30), ours in tries(0..30), clocks in clocks().prop_filter("still open", is_open)) {
        let practice = played(&theirs, &ours, clocks, true);
        for viewer in (0..3).filter(|&it| clocks[it].is_some_and(|it| it.1 < 240 || it.1 == 300)) {
            let known = |team| known_until(clocks, Some(viewer), team);
            let mut ours = Vec::from_iter(ours.iter().filter(|run| run.2 <= known(Some(run.0 as usize % 3))).map(|run| (5 + run.0 % 3, run.1, run.2, run.3)));
            ours.sort_by_key(|run| run.3 == Verdict::Accepted);
            let mut whole = log_of(&Vec::from_iter(theirs.iter().copied().filter(|run| run.2 <= known(None)).chain(ours)));
            whole.teams.extend(TEAMS.map(|name| Team { name: name.into(), ..Team::default() }));
            whole.retain_teams(|team, _| team < 5 || known(Some(team - 5)) >= 0);
            let mut view = view_of(&practice, Some(viewer), 9);
            prop_assert_eq!(view.stage, if known(None) == 300 { Stage::Final } else { Stage::Open });
            crate::contest::official::drop_adjustments(&mut view.contest);
            prop_assert_eq!(scores(&view.contest, &Standings::new(&view.contest, None)), scores(&whole, &Standings::new(&whole, None)));
        }
    }
}

fn stage_at(practice: &mut Practice, second: i64) -> Stage {
    practice.ripen(Some(&Site::default()), wall(second));
    view_of(practice, None, second).stage
}

#[test]
fn a_team_that_starts_at_the_last_moment_gets_its_time_before_anyone_sees_the_board() {
    let mut practice = window_of(log_of(&[(0, 0, 250, Verdict::Accepted)]), true);
    practice.start(1, &Site::default(), wall(UNTIL - 1)).unwrap();
    assert!(practice.start(0, &Site::default(), wall(UNTIL)).is_err());
    assert_eq!(stage_at(&mut practice, UNTIL + 17_998), Stage::Waiting);
    assert_eq!(stage_at(&mut practice, UNTIL + 17_999), Stage::Final);
    let view = view_of(&practice, Some(0), UNTIL + 17_999);
    assert_eq!(
        (view.own_teams, &*view.contest.teams[5].id),
        (vec![1], "our-2"),
        "the others took no part"
    );
    assert!(!practice.is_locked(), "late verdicts still count");
    stage_at(&mut practice, UNTIL + 2 * 86_400);
    assert!(practice.is_locked());
}

#[test]
fn a_paused_team_holds_the_results_up_for_a_day() {
    let mut practice = played(&[], &[], [Some((0, 10)), None, None], true);
    let last = UNTIL + 18_000 + 86_400;
    assert_eq!(
        [last, last + 1].map(|it| stage_at(&mut practice, it)),
        [Stage::Waiting, Stage::Final]
    );
}

#[test]
fn a_latecomer_gets_a_clock_and_sees_nothing_before_it() {
    let mut practice = played(&[(0, 0, 10, Verdict::Accepted)], &[], [Some((0, 300)); 3], true);
    assert_eq!(stage_at(&mut practice, 10), Stage::Final);
    practice.change(parsed(json!({"add": ["Late"], "rename": {"Us": "We"}}))).unwrap();
    assert_eq!(stage_at(&mut practice, 11), Stage::Waiting);
    assert_eq!(
        [0, 3].map(|team| view_of(&practice, Some(team), 11).stage),
        [Stage::Final, Stage::Waiting]
    );
}

#[test]
fn a_shared_start_can_reveal_itself() {
    let mut practice = practice_of(log_of(&[(0, 0, 250, Verdict::Accepted)]), true);
    practice.change(parsed(json!({"reveals_itself": true}))).unwrap();
    set(&mut practice, 0, json!({"running": true}));
    assert_eq!(
        [17_999, 18_000].map(|it| stage_at(&mut practice, it)),
        [Stage::Frozen, Stage::Final]
    );
}

#[test]
fn a_submission_to_the_site_is_timed_by_its_teams_clock_and_kept_from_the_others() {
    let mut practice = window_of(log_of(&[]), true);
    let changes = json!({"members": {"Us": ["ann"], "Them": ["bo"]}, "problems": ["100", "", ""]});
    practice.change(parsed(changes)).unwrap();
    for (team, second) in [(0, 0), (1, 86_400)] {
        practice.start(team, &Site::default(), wall(second)).unwrap();
    }
    let sent =
        [(1, 600, "ann"), (2, 600, "bo"), (3, 86_400 + 1200, "bo"), (4, 86_400 + 1200, "ann")];
    let site = site_of(
        sent.map(|(id, second, user)| submission(id, second, user, "100", Verdict::Accepted)),
    );
    let runs = practice.own_runs(&site).into_iter().map(|it| (it.run.team, it.run.when));
    assert_eq!(Vec::from_iter(runs), [(0, When::At(minutes(10))), (1, When::At(minutes(20)))]);
    assert!(practice.has_secrets(wall(90_000)));
    assert_eq!(Vec::from_iter(practice.frozen_submissions(&site)), [1, 3].map(SubmissionId));
}
