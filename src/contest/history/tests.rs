use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::base::Verdict::{Accepted, CompileError, Pending, WrongAnswer};
use crate::contest::standings::{Standings, solves_in};
use crate::contest::{Rounding, TieBreak, When};

/// Contests of four minutes under every rule, full of ties, with some wrong tries untimed, and with
/// the jury's rulings.
pub fn small_contests() -> impl Strategy<Value = Contest> {
    let run = (
        select(vec!["P", "Q", "R", "S", "T"]),
        select(vec!['A', 'B', 'C']),
        (0..12i64).prop_map(|thirds| thirds * 20),
        select(vec![Accepted, Accepted, WrongAnswer, WrongAnswer, CompileError, Pending]),
    );
    let tie_breaks = select(vec![TieBreak::LastSolve, TieBreak::None]);
    (vec(run, 1..40), select(&Rounding::ALL), tie_breaks, 0..3i64, any::<u64>()).prop_map(
        |(runs, rounding, tie_break, penalty, untimed)| {
            let mut contest = Contest::of_runs(&runs);
            contest.length.value = ContestTime::from_minutes(4);
            let rule = &mut contest.rule.value;
            (rule.rounding, rule.tie_break) = (rounding, tie_break);
            rule.penalty = ContestTime::from_minutes(penalty);
            for (index, run) in contest.runs.iter_mut().enumerate() {
                run.when = match (run.verdict, run.when, untimed >> index & 3) {
                    (WrongAnswer, When::At(time), 0) => When::Before(time),
                    (WrongAnswer, _, 1) => When::Unknown,
                    _ => run.when,
                };
            }
            contest.sort_runs();
            let cells = Cells::at_end(&contest);
            for (index, team) in contest.teams.iter_mut().enumerate() {
                match untimed >> (44 + 4 * index) & 15 {
                    0 => team.disqualified = true,
                    ruling @ 1..6 if solves_in(cells.of_team(index)).count() > 0 => {
                        team.adjustment.penalty =
                            ContestTime::from_seconds(30 * ruling as i64 - 90);
                        team.adjustment.tie_place = ruling as u32 % 2;
                    }
                    _ => {}
                }
            }
            contest
        },
    )
}

fn boards(contest: &Contest) -> impl Iterator<Item = (ContestTime, Standings)> {
    let times = (0..=24).map(|sixths| ContestTime::from_seconds(sixths * 10));
    times.map(|at| (at, Standings::new(contest, Some(at))))
}

proptest! {
    #![proptest_config(crate::testing::seeded(128))]

    #[test]
    fn ranks_and_levels_match_the_board_at_each_time(contest in small_contests()) {
        let history = History::new(&contest, &Cells::at_end(&contest));
        let reached = history.ranks_reached();
        for (at, board) in boards(&contest) {
            for row in board.rows {
                let ranks = history.ranks_of(row.team);
                prop_assert_eq!(ranks.iter().rfind(|it| it.0 <= at).map(|it| it.1), Some(row.rank));

                let last = (history.steps.iter())
                    .rposition(|step| step.team == row.team && step.time <= at);
                let level = last.map_or(history.levels.len() - 1, |it| history.steps[it].level as usize);
                let score = history.levels[level];
                prop_assert_eq!((score.solved.0, score.penalty), (row.solved, row.penalty));
                if let Some(last) = last.filter(|&it| history.steps[it].time == at) {
                    prop_assert_eq!(reached[last], row.rank);
                }
            }
        }
    }

    #[test]
    fn open_tries_match_the_unsolved_cells_at_each_time(contest in small_contests()) {
        let tries = open_tries(&contest, &Cells::at_end(&contest));
        for (at, board) in boards(&contest) {
            for team in 0..contest.teams.len() as u32 {
                let cells = (0..).zip(board.cells.of_team(team as usize));
                for (problem, cell) in cells.filter(|(_, cell)| cell.solved.is_none()) {
                    let last = (tries.iter())
                        .rfind(|it| (it.run.team, it.run.problem) == (team, problem) && it.shown <= at);
                    let counts = last.map_or((0, 0), |it| (it.wrong, it.pending));
                    prop_assert_eq!(counts, (cell.wrong, cell.pending));
                }
            }
        }
    }
}
