//! The board at a time. All scoring is here and in the rule.
//!
//! Costs one pass over the runs and a sort of the teams, and holds a cell per team and problem.

use std::cmp::Reverse;

use super::{Adjustment, Contest, ContestTime, Rounding, Rule, Run, Team, TieBreak};
use crate::base::Verdict;

/// One team's state on one problem. Runs after the solve change nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cell {
    pub solved: Option<ContestTime>,
    /// Tries that the rule charges.
    pub wrong: u32,
    pub pending: u32,
}

/// What a run did to its cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Solve,
    Wrong,
    Pending,
    /// Nothing, since the rule does not charge it.
    Free,
    /// Nothing, since the problem was solved before.
    Late,
}

impl Cell {
    /// Counts the cell's next run.
    #[inline]
    pub fn take(&mut self, run: &Run, rule: &Rule) -> Effect {
        let effect = match run.verdict {
            _ if self.solved.is_some() => return Effect::Late,
            Verdict::Accepted => Effect::Solve,
            Verdict::Pending => Effect::Pending,
            verdict if rule.charges(verdict) => Effect::Wrong,
            _ => Effect::Free,
        };
        self.solved = run.when.latest().filter(|_| effect == Effect::Solve);
        self.wrong += u32::from(effect == Effect::Wrong);
        self.pending += u32::from(effect == Effect::Pending);
        effect
    }

    /// Charged tries, with the accepted one.
    pub fn attempts(&self) -> u32 {
        self.wrong + u32::from(self.solved.is_some())
    }

    /// Pending tries that could still be a solve.
    pub fn open_runs(&self) -> u32 {
        if self.solved.is_some() { 0 } else { self.pending }
    }
}

/// The time of each solve among these cells, with the wrong tries before it.
pub fn solves_in(cells: &[Cell]) -> impl Iterator<Item = (ContestTime, u32)> + Clone {
    cells.iter().filter_map(|cell| Some((cell.solved?, cell.wrong)))
}

/// Every team's cells, not yet ranked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cells {
    problems: usize,
    cells: Vec<Cell>,
}

impl Cells {
    /// Counts the runs known to have been sent by `at`, or all of them.
    pub fn new(contest: &Contest, rule: &Rule, at: Option<ContestTime>) -> Self {
        let mut cells = Self::untried(contest);
        let cut = at.filter(|&at| at < contest.end());
        let sent = |latest: Option<_>| cut.is_none_or(|cut| latest.is_some_and(|time| time <= cut));
        for run in contest.runs.iter().take_while(|run| sent(run.when.latest())) {
            cells.of_run(run).take(run, rule);
        }
        cells
    }

    /// Each run in turn, with its effect and its cell as it then stood.
    pub fn replay(contest: &Contest) -> impl Iterator<Item = (Run, Effect, Cell)> {
        let mut cells = Self::untried(contest);
        contest.runs.iter().map(move |run| {
            let cell = cells.of_run(run);
            (*run, cell.take(run, &contest.rule.value), *cell)
        })
    }

    fn untried(contest: &Contest) -> Self {
        let problems = contest.problems.len();
        Self { problems, cells: vec![Cell::default(); contest.teams.len() * problems] }
    }

    fn of_run(&mut self, run: &Run) -> &mut Cell {
        &mut self.cells[run.team as usize * self.problems + usize::from(run.problem)]
    }

    /// The cells of the final board, under the contest's own rule.
    pub fn at_end(contest: &Contest) -> Self {
        Self::new(contest, &contest.rule.value, None)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Cell> {
        self.cells.iter()
    }

    pub fn open_runs(&self) -> usize {
        self.iter().map(|cell| cell.open_runs() as usize).sum()
    }

    pub fn solves_after(&self, time: ContestTime) -> usize {
        self.iter().filter(|cell| cell.solved > Some(time)).count()
    }

    /// Each team's, from the cells alone.
    pub fn scores(&self, rule: &Rule) -> Vec<Score> {
        self.cells.chunks(self.problems.max(1)).map(|cells| Score::new(rule, cells)).collect()
    }

    pub fn of_team(&self, team: usize) -> &[Cell] {
        &self.cells[team * self.problems..][..self.problems]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Row {
    /// An index into the contest's teams.
    pub team: usize,
    /// Equal teams share a rank, and the next ranks are skipped.
    pub rank: u32,
    /// The rank among official teams, if this is one.
    pub official_rank: Option<u32>,
    pub solved: u32,
    pub penalty: ContestTime,
}

/// What the whole field did on one problem.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ProblemSummary {
    pub solvers: u32,
    pub attempts: u64,
    pub pending: u64,
    pub first_solve: Option<ContestTime>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Standings {
    /// Best first; equal teams in [`Contest::tie_order`].
    pub rows: Vec<Row>,
    pub cells: Cells,
    pub problems: Vec<ProblemSummary>,
    /// In ascending order.
    disqualified: Vec<usize>,
}

impl Standings {
    /// The board at a time, or the final one.
    pub fn new(contest: &Contest, at: Option<ContestTime>) -> Self {
        let cells = Cells::new(contest, &contest.rule.value, at);
        let mut problems = vec![ProblemSummary::default(); contest.problems.len()];
        let (disqualified, counting): (Vec<_>, Vec<_>) =
            (0..contest.teams.len()).partition(|&team| contest.teams[team].disqualified);
        for team in counting {
            for (summary, cell) in problems.iter_mut().zip(cells.of_team(team)) {
                summary.solvers += u32::from(cell.solved.is_some());
                summary.attempts += u64::from(cell.attempts());
                summary.pending += u64::from(cell.pending);
                summary.first_solve = summary.first_solve.into_iter().chain(cell.solved).min();
            }
        }
        let is_settled = at.is_none_or(|at| at >= contest.settled_at());
        Self { rows: ranked_rows(contest, &cells, is_settled), cells, problems, disqualified }
    }

    /// Whether nobody solved the problem before this team.
    pub fn is_first_solve(&self, team: usize, problem: usize) -> bool {
        let solved = self.cells.of_team(team)[problem].solved;
        solved.is_some()
            && solved == self.problems[problem].first_solve
            && self.disqualified.binary_search(&team).is_err()
    }
}

/// What a team is ranked by; smaller is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score {
    pub solved: Reverse<u32>,
    pub penalty: ContestTime,
    pub tie_place: u32,
    pub tie_break: Option<ContestTime>,
}

impl Score {
    /// While the contest runs.
    pub fn provisional(rule: &Rule, team: &Team, cells: &[Cell]) -> Self {
        Self::new(rule, if team.disqualified { &[] } else { cells })
    }

    /// Once it is over.
    pub fn official(rule: &Rule, team: &Team, cells: &[Cell]) -> Self {
        let score = Self::provisional(rule, team, cells);
        let Adjustment { penalty, tie_place } = team.adjustment;
        Self { penalty: score.penalty + penalty, tie_place, ..score }
    }

    /// From the cells alone.
    pub fn new(rule: &Rule, cells: &[Cell]) -> Self {
        let (mut solved, mut last_solve) = (0, None);
        let penalty = rule.total(solves_in(cells).inspect(|&(time, _)| {
            (solved, last_solve) = (solved + 1, last_solve.max(Some(time)));
        }));
        Self {
            solved: Reverse(solved),
            penalty,
            tie_place: 0,
            tie_break: match (rule.tie_break, rule.rounding) {
                (TieBreak::None, _) => None,
                (TieBreak::LastSolve, Rounding::TotalDown) => {
                    last_solve.map(ContestTime::floor_to_minute)
                }
                (TieBreak::LastSolve, rounding) => last_solve.map(|time| rounding.of_solve(time)),
            },
        }
    }
}

fn ranked_rows(contest: &Contest, cells: &Cells, is_settled: bool) -> Vec<Row> {
    let scoring = if is_settled { Score::official } else { Score::provisional };
    let score = |team| scoring(&contest.rule.value, &contest.teams[team], cells.of_team(team));
    let places = contest.tie_order().into_iter().enumerate();
    let mut order: Vec<_> = places.map(|(team, place)| (score(team), place, team)).collect();
    order.sort_unstable();

    let mut rows = Vec::with_capacity(order.len());
    let mut officials = 0;
    for tied in order.chunk_by(|a, b| a.0 == b.0) {
        let (rank, official_rank) = (rows.len() as u32 + 1, officials + 1);
        for &(score, _, team) in tied {
            let official = contest.teams[team].mark().is_none();
            officials += u32::from(official);
            rows.push(Row {
                team,
                rank,
                official_rank: official.then_some(official_rank),
                solved: score.solved.0,
                penalty: score.penalty,
            });
        }
    }
    rows
}

#[cfg(test)]
mod tests;
