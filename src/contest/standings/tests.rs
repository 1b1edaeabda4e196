use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::base::Verdict::{Accepted, CompileError, Pending, TimeLimit, WrongAnswer};
use crate::contest::{Run, When};

const MINUTE: i64 = 60;

fn ranks(contest: &Contest) -> Vec<(u32, &str)> {
    let rows = Standings::new(contest, None).rows;
    rows.iter().map(|row| (row.rank, contest.teams[row.team].name.as_str())).collect()
}

#[test]
fn equal_teams_share_a_rank_and_are_listed_by_name() {
    let contest = Contest::of_runs(&[
        ("Z", 'A', 40 * MINUTE, Accepted),
        ("Y", 'A', 30 * MINUTE, Accepted),
        ("x", 'A', 30 * MINUTE + 5, Accepted),
    ]);
    assert_eq!(ranks(&contest), [(1, "x"), (1, "Y"), (3, "Z")]);
}

#[test]
fn the_last_solve_breaks_a_tie_only_if_the_rule_says_so() {
    let mut contest = Contest::of_runs(&[
        ("X", 'A', 10 * MINUTE, Accepted),
        ("X", 'B', 50 * MINUTE, Accepted),
        ("Y", 'A', 30 * MINUTE, Accepted),
        ("Y", 'B', 30 * MINUTE, Accepted),
    ]);
    assert_eq!(ranks(&contest), [(1, "Y"), (2, "X")]);
    contest.rule.value.tie_break = TieBreak::None;
    assert_eq!(ranks(&contest), [(1, "X"), (1, "Y")]);
}

#[test]
fn the_first_solve_follows_the_verdict_of_an_earlier_run() {
    for (verdict, first) in [(TimeLimit, [false, true]), (Accepted, [true, false])] {
        let contest = Contest::of_runs(&[("X", 'A', 600, verdict), ("Y", 'A', 660, Accepted)]);
        let standings = Standings::new(&contest, None);
        assert_eq!([0, 1].map(|team| standings.is_first_solve(team, 0)), first);
    }
}

#[test]
fn official_ranks_count_official_teams_only() {
    let mut contest = Contest::of_runs(&[
        ("virtual", 'A', 60, Accepted),
        ("virtual", 'B', 60, Accepted),
        ("official", 'A', 60, Accepted),
    ]);
    contest.teams[0].unofficial = true;
    let rows = Standings::new(&contest, None).rows;
    let ranks: Vec<_> = rows.iter().map(|row| (row.rank, row.official_rank)).collect();
    assert_eq!(ranks, [(1, None), (2, Some(1))]);
}

#[test]
fn an_untimed_try_shows_only_once_it_has_certainly_been_made() {
    let minute = ContestTime::from_minutes;
    let mut contest = Contest::of_runs(&[("X", 'B', 100 * MINUTE, Accepted)]);
    for (problem, when) in [(0, When::Unknown), (1, When::Before(minute(100)))] {
        contest.runs.push(Run { team: 0, problem, when, verdict: Verdict::Rejected });
    }
    contest.sort_runs();
    let wrong = |at| {
        let standings = Standings::new(&contest, Some(minute(at)));
        [0, 1].map(|problem| standings.cells.of_team(0)[problem].wrong)
    };
    assert_eq!([99, 100, 299, 300].map(wrong), [[0, 0], [0, 1], [0, 1], [1, 1]]);
}

proptest! {
    #![proptest_config(crate::testing::seeded(256))]

    #[test]
    fn standings_match_a_recount(
        runs in vec((
            select(vec!["P", "Q", "R", "S"]),
            select(vec!['A', 'B', 'C']),
            (0..8i64).prop_map(|half_minutes| half_minutes * 30),
            select(vec![Accepted, Accepted, WrongAnswer, CompileError, Pending]),
        ), 1..40),
        at in 0..250i64,
    ) {
        let mut sent: Vec<_> = runs.iter().filter(|run| run.2 <= at).collect();
        sent.sort_by_key(|run| run.2);
        let recount = |name: &str| {
            let (mut solved, mut penalty, mut last) = (0, 0, None);
            for letter in ['A', 'B', 'C'] {
                let own: Vec<_> = sent.iter().filter(|run| (run.0, run.1) == (name, letter)).collect();
                if let Some(accept) = own.iter().position(|run| run.3 == Accepted) {
                    let wrong = own[..accept].iter().filter(|run| run.3 == WrongAnswer).count();
                    solved += 1;
                    penalty += own[accept].2 / 60 + 20 * wrong as i64;
                    last = last.max(Some(own[accept].2 / 60));
                }
            }
            (Reverse(solved), penalty, last)
        };

        let contest = Contest::of_runs(&runs);
        for row in Standings::new(&contest, Some(ContestTime::from_seconds(at))).rows {
            let own = recount(&contest.teams[row.team].name);
            let ahead = contest.teams.iter().filter(|team| recount(&team.name) < own).count();
            prop_assert_eq!(
                (row.rank as usize, row.solved, row.penalty.minutes()),
                (ahead + 1, own.0.0, own.1)
            );
        }
    }
}
