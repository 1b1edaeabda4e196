//! The order in which problems were solved.

use super::standings::Cells;
use super::{Contest, ContestTime, by_minute};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Solve {
    pub time: ContestTime,
    pub team: usize,
    pub problem: usize,
    /// Charged tries, with the accepted one.
    pub attempts: u32,
}

/// Every solve, earliest first. Solves at the same time go by team name, then by problem.
pub fn solve_order(contest: &Contest, cells: &Cells) -> Vec<Solve> {
    let mut solves = Vec::new();
    for team in contest.by_name(|_| false) {
        solves.extend(cells.of_team(team).iter().enumerate().filter_map(|(problem, cell)| {
            Some(Solve { time: cell.solved?, team, problem, attempts: cell.attempts() })
        }));
    }
    by_minute::sort(&mut solves, |solve| (solve.time.millis(), false));
    solves
}
