//! The latest things that happened, taken from what is public.

use serde::Serialize;

use super::reveal::Spot;
use crate::contest::standings::{Cell, Effect, Standings};
use crate::contest::{Contest, ContestTime, When};

const ENTRIES: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Happening {
    Solved,
    First,
    Wrong,
    Pending,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TickerEntry {
    pub team: usize,
    pub problem: usize,
    pub time: Option<ContestTime>,
    pub kind: Happening,
}

fn solve_kind(standings: &Standings, team: usize, problem: usize) -> Happening {
    if standings.is_first_solve(team, problem) { Happening::First } else { Happening::Solved }
}

/// Everyone's solves and pending tries, and our own wrong ones.
pub fn of_runs(
    contest: &Contest,
    standings: &Standings,
    first_own_team: usize,
) -> Vec<TickerEntry> {
    let entries = contest.runs.iter().rev().filter_map(|run| {
        let When::At(time) = run.when else { return None };
        let (team, problem) = (run.team as usize, usize::from(run.problem));
        let solved = standings.cells.of_team(team)[problem].solved;
        let mut before = Cell { solved: solved.filter(|&it| it < time), ..Cell::default() };
        let kind = match before.take(run, &contest.rule.value) {
            Effect::Solve => solve_kind(standings, team, problem),
            Effect::Pending => Happening::Pending,
            Effect::Wrong | Effect::Free if team >= first_own_team => Happening::Wrong,
            _ => return None,
        };
        Some(TickerEntry { team, problem, time: Some(time), kind })
    });
    let mut entries: Vec<_> = entries.take(ENTRIES).collect();
    entries.dedup();
    entries
}

pub fn of_reveal(standings: &Standings, shown: &[Spot]) -> Vec<TickerEntry> {
    let entry = |&(team, problem): &Spot| {
        let cell = standings.cells.of_team(team)[problem];
        let kind = match cell.solved {
            Some(_) => solve_kind(standings, team, problem),
            None if cell.pending > 0 => Happening::Pending,
            None => Happening::Wrong,
        };
        TickerEntry { team, problem, time: cell.solved, kind }
    };
    shown.iter().rev().take(ENTRIES).map(entry).collect()
}
