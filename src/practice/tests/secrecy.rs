//! What the public sees.

use super::*;

/// As a final board gives it: in order of rank, with ids to match, and no times for wrong tries.
pub(super) fn final_board_of(log: &Contest) -> Contest {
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

/// Gives each team a second for each of its solves, as a board does that hides seconds.
pub(super) fn adjusted(mut contest: Contest) -> Contest {
    for row in Standings::new(&contest, None).rows {
        contest.teams[row.team].adjustment.penalty = ContestTime::SECOND * row.solved.into();
    }
    contest
}

/// All of a view that the routes draw on.
pub(super) fn public(view: &View) -> String {
    let board = serde_json::to_string(&Board::new(&view.contest, &view.standings)).unwrap();
    let reveal = (view.reveal.shown(), view.reveal.next(), view.reveal.left());
    format!(
        "{board} {:?}",
        (view.stage, &view.contest, &view.ticker, reveal, view.has_untimed_tries)
    )
}

pub(super) fn verdict() -> impl Strategy<Value = Verdict> {
    prop::sample::select(vec![Verdict::Accepted, Verdict::WrongAnswer, Verdict::CompileError])
}

/// Few distinct times, so that ties are common.
pub(super) fn tries(tens: std::ops::Range<i64>) -> impl Strategy<Value = Vec<Try>> {
    vec((0..5u32, 0..3u16, tens.prop_map(|tens| tens * 10), verdict()), 0..25)
}

pub(super) fn scores(
    contest: &Contest,
    standings: &Standings,
) -> Vec<(u32, String, u32, ContestTime)> {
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
            let log = adjusted(log_of(&[&earlier[..], &later].concat()));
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
            let mut practice = practice_of(adjusted(log_of(&[&earlier[..], &late].concat())), true);
            late.iter().for_each(|&run| enter(&mut practice, run));
            [minute, 300].map(|minute| public(&view_at(&mut practice, minute)))
        });
        prop_assert_eq!(one, other);
    }

    #[test]
    fn the_open_board_is_the_standings_at_that_time(theirs in tries(0..30), ours in tries(0..30), minute in 1..240i64) {
        let mut practice = practice_of(log_of(&theirs), true);
        ours.iter().for_each(|&run| enter(&mut practice, run));
        // In whatever order they were entered, a wrong try comes before a solve of the same time.
        let mut ours = Vec::from_iter(ours.iter().map(|run| (5 + run.0 % 2, run.1, run.2, run.3)));
        ours.sort_by_key(|run| run.3 == Verdict::Accepted);
        let mut whole = log_of(&theirs.iter().copied().chain(ours).collect::<Vec<_>>());
        whole.teams.extend(["Us", "Them"].map(|name| Team { name: name.into(), ..Team::default() }));
        view_at(&mut practice, 300);
        let view = view_at(&mut practice, minute);
        let expected = Standings::new(&whole, Some(minutes(minute)));
        prop_assert_eq!(scores(&view.contest, &view.standings), scores(&whole, &expected));
    }

    #[test]
    fn a_reveal_always_takes_the_lowest_frozen_cell_and_ends_at_the_truth(theirs in tries(20..30), is_log: bool) {
        let mut log = adjusted(log_of(&theirs));
        log.teams[2] = Team { disqualified: true, adjustment: Default::default(), ..log.teams[2].clone() };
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
    fn a_finished_practice_reads_as_its_final_board(theirs in tries(0..32), ours in tries(0..30), is_log: bool) {
        let mut log = adjusted(log_of(&theirs));
        log.teams[2] = Team { disqualified: true, adjustment: Default::default(), ..log.teams[2].clone() };
        let mut practice = practice_of(if is_log { log } else { final_board_of(&log) }, is_log);
        ours.iter().for_each(|&run| enter(&mut practice, run));
        practice.revealed = view_at(&mut practice, 300).reveal.after(Step::All, 5);
        let view = practice.results(&practice.key_at_the_end(&Site::default()), wall(0)).unwrap();
        let file = crate::formats::Source::File(practice.exported(&view));
        let read = crate::formats::read(file, &Default::default()).unwrap().contest;
        prop_assert_eq!(&read.runs, &view.contest.runs);
        prop_assert_eq!(scores(&read, &Standings::new(&read, None)), scores(&view.contest, &view.standings));
    }

    #[test]
    fn a_stored_field_comes_back_whole(theirs in tries(0..30), is_log: bool) {
        let mut log = adjusted(log_of(&theirs));
        log.teams[2] = Team { disqualified: true, adjustment: Default::default(), ..log.teams[2].clone() };
        let ghosts = Ghosts::new(if is_log { log } else { final_board_of(&log) }, kind(is_log));
        prop_assert_eq!(&parsed::<Ghosts>(json!(ghosts)), &ghosts);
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
fn going_back_from_the_end_undoes_a_reveal_only_until_it_is_complete() {
    let late = [(0, 0, 250, Verdict::Accepted), (0, 1, 260, Verdict::Accepted)];
    let left = [Step::Next, Step::All].map(|step| {
        let mut practice = practice_of(log_of(&late), true);
        practice.revealed = view_at(&mut practice, 300).reveal.after(step, 5);
        view_at(&mut practice, 0);
        view_at(&mut practice, 300).reveal.left()
    });
    assert_eq!(left, [2, 0]);
}

#[test]
fn skipping_to_our_next_cell_shows_nothing_if_we_have_none() {
    let late = [0, 1, 2].map(|team| (team, 0, 250, Verdict::Accepted));
    let view = view_at(&mut practice_of(log_of(&late), true), 300);
    assert_eq!(view.reveal.after(Step::Ours, 5), Revealed::default());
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
fn our_seconds_count_where_those_of_the_ghosts_do() {
    let mut board = Contest { hides_seconds: true, ..log_of(&[(0, 0, 35, Verdict::Accepted)]) };
    board.teams[0].adjustment.penalty = ContestTime::from_seconds(10);
    let mut practice = practice_of(board, false);
    practice.setup.freeze = ContestTime::ZERO;
    let run = parsed(json!({"team": "Us", "problem": "A", "verdict": "AC", "at": "0:35:55"}));
    view_at(&mut practice, 300);
    practice.enter(&run, wall(0)).unwrap();
    let view = view_at(&mut practice, 300);
    let seconds = view.standings.rows.iter().take(2).map(|row| row.penalty.seconds());
    assert_eq!(Vec::from_iter(seconds), [35 * 60 + 10, 35 * 60 + 55]);
}

#[test]
fn ghosts_are_the_same_whatever_became_of_their_wrong_tries() {
    let [one, other] = [Verdict::WrongAnswer, Verdict::Waived].map(|verdict| {
        Ghosts::new(log_of(&[(0, 0, 5, verdict), (0, 0, 9, Verdict::Accepted)]), Evidence::Log)
    });
    assert!(one.are_those_of(&other));
    assert!(!one.are_those_of(&Ghosts::new(ghosts(), Evidence::Log)));
}
