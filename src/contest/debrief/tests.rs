use proptest::prelude::*;

use super::*;
use crate::base::Verdict;
use crate::base::Verdict::{Accepted, WrongAnswer};
use crate::contest::Run;
use crate::contest::history::tests::small_contests;

fn debrief(contest: &Contest, team: usize) -> Debrief {
    Debrief::new(contest, &Standings::new(contest, None), team)
}

/// The jury has ruled only on the other teams.
fn contests() -> impl Strategy<Value = Contest> {
    small_contests().prop_map(|mut contest| {
        (contest.teams[0].disqualified, contest.teams[0].adjustment) = Default::default();
        contest
    })
}

/// The first team's row on the final board of a contest with other runs.
fn replayed(contest: &Contest, runs: impl Iterator<Item = Run>) -> Row {
    let mut contest = Contest { runs: runs.collect(), ..contest.clone() };
    contest.sort_runs();
    *Standings::new(&contest, None).rows.iter().find(|row| row.team == 0).unwrap()
}

#[test]
fn neighbours_come_from_one_side_at_the_ends_of_the_board() {
    let names: Vec<_> = (0..30).map(|team| team.to_string()).collect();
    let runs: Vec<_> =
        (0..).zip(&names).map(|(at, name)| (&**name, 'A', at * 60, Accepted)).collect();
    let contest = Contest::of_runs(&runs);
    for (team, ranks) in [(1, 1..=11), (14, 10..=20), (29, 20..=30)] {
        assert!(debrief(&contest, team).stretch.iter().map(|row| row.rank).eq(ranks), "{team}");
    }
    let median = debrief(&contest, 14).solved[0].outcome.near_median();
    assert_eq!(median, Some(ContestTime::from_minutes(14)));
}

#[test]
fn the_first_wrong_try_is_given_only_if_all_are_timed() {
    let runs =
        [("X", 'A', 60, WrongAnswer), ("X", 'A', 90, WrongAnswer), ("X", 'A', 600, Accepted)];
    let mut contest = Contest::of_runs(&runs);
    let seen = |contest: &Contest| {
        let debrief = debrief(contest, 0);
        (debrief.solved[0].first_wrong, debrief.has_untimed_tries)
    };
    assert_eq!(seen(&contest), (Some(ContestTime::MINUTE), false));
    contest.runs[1].when = When::Before(ContestTime::from_minutes(10));
    assert_eq!(seen(&contest), (None, true));
}

proptest! {
    #![proptest_config(crate::testing::seeded(256))]

    #[test]
    fn costs_match_a_contest_without_those_tries(contest in contests()) {
        let debrief = debrief(&contest, 0);
        let each = debrief.solved.iter().map(|it| (Some(it.outcome.problem as u16), it.cost));
        for (problem, cost) in each.chain([(None, debrief.cost)]) {
            let is_forgiven = |run: &Run| {
                run.team == 0 && run.verdict == WrongAnswer && problem.is_none_or(|it| it == run.problem)
            };
            let row = replayed(&contest, contest.runs.iter().copied().filter(|run| !is_forgiven(run)));
            prop_assert_eq!(cost.penalty, debrief.own.penalty - row.penalty);
            prop_assert_eq!(cost.penalty, contest.rule.value.penalty * cost.tries.into());
            prop_assert_eq!(cost.places, debrief.own.rank - row.rank);
        }
    }

    #[test]
    fn a_late_solve_ranks_as_in_a_contest_that_has_it(contest in contests()) {
        let last_second = contest.end() - ContestTime::SECOND;
        for Unsolved { outcome, rank_if_solved } in debrief(&contest, 0).unsolved {
            let problem = outcome.problem as u16;
            let timed = contest.runs.iter().map(|&run| match run.when {
                When::Unknown if (run.team, run.problem) == (0, problem) => {
                    Run { when: When::Before(last_second), ..run }
                }
                _ => run,
            });
            let accept = Run { team: 0, problem, when: When::At(last_second), verdict: Verdict::Accepted };
            prop_assert_eq!(rank_if_solved, replayed(&contest, timed.chain([accept])).rank);
        }
    }
}
