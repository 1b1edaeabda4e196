//! One team's contest, looked back on: who finished near it, and what would have changed its rank.
//!
//! Each "what if" changes this team alone. Costs a final board and a pass over the runs.

use std::cmp::Reverse;

use super::standings::{Cell, Row, Score, Standings, solves_in};
use super::{Contest, ContestTime, When};

/// How many other teams count as near: half on each side, where the board has that many.
const NEIGHBOURS: usize = 10;

pub struct Debrief {
    pub own: Row,
    /// The stretch of the final board around the team, with the team.
    pub stretch: Vec<Row>,
    /// In the order in which the team solved them.
    pub solved: Vec<Solved>,
    /// Most solved first; of equals, that which more neighbours solved.
    pub unsolved: Vec<Unsolved>,
    /// What all the wrong tries before solves cost together.
    pub cost: Cost,
    /// Some of the team's wrong tries have no known time.
    pub has_untimed_tries: bool,
}

/// The team and its neighbours on one problem.
pub struct Outcome {
    pub problem: usize,
    pub cell: Cell,
    /// When the neighbours who solved it did so, earliest first.
    pub near_times: Vec<ContestTime>,
}

impl Outcome {
    /// The median of `near_times`.
    pub fn near_median(&self) -> Option<ContestTime> {
        let upper = self.near_times.get(self.near_times.len() / 2)?;
        let lower = self.near_times[(self.near_times.len() - 1) / 2];
        Some(ContestTime::from_millis(lower.millis().midpoint(upper.millis())))
    }
}

pub struct Solved {
    pub outcome: Outcome,
    pub time: ContestTime,
    /// When the first wrong try was sent, if there was one and all of them are timed.
    pub first_wrong: Option<ContestTime>,
    pub cost: Cost,
}

pub struct Unsolved {
    pub outcome: Outcome,
    /// The rank with this problem solved in the last second, after the wrong tries already made.
    pub rank_if_solved: u32,
}

/// What the team would have gained without some wrong tries, had it solved at the same times.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cost {
    pub tries: u32,
    pub penalty: ContestTime,
    pub places: u32,
}

impl Debrief {
    /// `standings` is the final board, and `team` the index of a team that is not disqualified.
    pub fn new(contest: &Contest, standings: &Standings, team: usize) -> Self {
        let counting = standings.rows.partition_point(|row| !contest.teams[row.team].disqualified);
        let rows = &standings.rows[..counting];
        let place = rows.iter().position(|row| row.team == team).expect("every team has a row");
        let start =
            place.saturating_sub(NEIGHBOURS / 2).min(rows.len().saturating_sub(NEIGHBOURS + 1));
        let stretch = &rows[start..rows.len().min(start + NEIGHBOURS + 1)];
        let what_if = WhatIf { contest, standings, own: rows[place] };
        let wrong_tries = first_and_untimed_wrong_tries(contest, team);

        let (mut solved, mut unsolved) = (Vec::new(), Vec::new());
        let mut has_untimed_tries = false;
        for (problem, &cell) in standings.cells.of_team(team).iter().enumerate() {
            let neighbours = stretch.iter().filter(|row| row.team != team);
            let mut near_times: Vec<_> = neighbours
                .filter_map(|row| standings.cells.of_team(row.team)[problem].solved)
                .collect();
            near_times.sort_unstable();
            let outcome = Outcome { problem, cell, near_times };
            let (first, is_untimed) = wrong_tries[problem];
            has_untimed_tries |= is_untimed && cell.wrong > 0;
            match cell.solved {
                Some(time) => solved.push(Solved {
                    outcome,
                    time,
                    first_wrong: first.filter(|_| cell.wrong > 0 && !is_untimed),
                    cost: what_if.cost_of_tries(|other| other == problem),
                }),
                None => {
                    unsolved.push(Unsolved { outcome, rank_if_solved: what_if.rank_with(problem) })
                }
            }
        }
        solved.sort_by_key(|it| it.time);
        unsolved.sort_by_key(|Unsolved { outcome, .. }| {
            Reverse((standings.problems[outcome.problem].solvers, outcome.near_times.len()))
        });
        let cost = what_if.cost_of_tries(|_| true);
        Self {
            own: rows[place],
            stretch: stretch.to_vec(),
            solved,
            unsolved,
            cost,
            has_untimed_tries,
        }
    }
}

/// For each problem, the time of the team's first timed wrong try, and whether any is untimed.
fn first_and_untimed_wrong_tries(
    contest: &Contest,
    team: usize,
) -> Vec<(Option<ContestTime>, bool)> {
    let mut found = vec![(None, false); contest.problems.len()];
    let own_runs = contest.runs.iter().filter(|run| run.team as usize == team);
    for run in own_runs.filter(|run| contest.rule.value.charges(run.verdict)) {
        let (first, is_untimed) = &mut found[usize::from(run.problem)];
        match run.when {
            When::At(time) => *first = first.or(Some(time)),
            When::Before(_) | When::Unknown => *is_untimed = true,
        }
    }
    found
}

/// Rescores the team with better cells.
struct WhatIf<'a> {
    contest: &'a Contest,
    standings: &'a Standings,
    own: Row,
}

impl WhatIf<'_> {
    fn cost_of_tries(&self, is_forgiven: impl Fn(usize) -> bool) -> Cost {
        let mut cells = self.standings.cells.of_team(self.own.team).to_vec();
        let forgiven = (cells.iter_mut().enumerate())
            .filter(|(problem, cell)| cell.solved.is_some() && is_forgiven(*problem));
        let tries = forgiven.map(|(_, cell)| std::mem::take(&mut cell.wrong)).sum();
        let (score, rank) = self.rescore(&cells);
        Cost { tries, penalty: self.own.penalty - score.penalty, places: self.own.rank - rank }
    }

    fn rank_with(&self, problem: usize) -> u32 {
        let mut cells = self.standings.cells.of_team(self.own.team).to_vec();
        cells[problem].solved = Some(self.contest.end() - ContestTime::SECOND);
        self.rescore(&cells).1
    }

    fn rescore(&self, cells: &[Cell]) -> (Score, u32) {
        let rule = &self.contest.rule.value;
        let official = |team: usize, cells| Score::official(rule, &self.contest.teams[team], cells);
        let mut score = official(self.own.team, cells);
        // A try that the jury waived cannot be forgiven again.
        let adjustment = self.contest.teams[self.own.team].adjustment.penalty;
        let is_waiver = adjustment.millis().checked_rem(rule.penalty.millis()) == Some(0);
        let faultless = rule.total(solves_in(cells).map(|(time, _)| (time, 0)));
        let least = Some(faultless).filter(|&it| is_waiver && it <= self.own.penalty);
        score.penalty = score.penalty.max(least.unwrap_or(self.own.penalty.min(ContestTime::ZERO)));
        let is_ahead =
            |row: &Row| official(row.team, self.standings.cells.of_team(row.team)) < score;
        (score, self.standings.rows.partition_point(is_ahead) as u32 + 1)
    }
}

#[cfg(test)]
mod tests;
