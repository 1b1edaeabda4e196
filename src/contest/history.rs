//! How the board changed, without a board for each minute.
//!
//! Every score that any team ever held is a *level*, numbered from the best. A team's rank at a
//! time is then one more than the number of teams on a better level, which takes only counting.
//! Building costs a sort of the solves, and rescoring a team at each of its own.

use super::standings::{Cell, Cells, Effect, Score};
use super::timeline::{Solve, solve_order};
use super::{Adjustment, Contest, ContestTime, Run};

pub struct History {
    teams: usize,
    /// Best first. The last is the score of no solves, where every team starts.
    pub levels: Vec<Score>,
    /// Earliest first.
    pub solves: Vec<Solve>,
    /// One for each of the solves, and then one for each team that the official result adjusts.
    pub steps: Vec<Step>,
}

/// A team's move to a level.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub time: ContestTime,
    pub team: usize,
    pub level: u32,
}

impl History {
    /// `cells` are those of the final board.
    pub fn new(contest: &Contest, cells: &Cells) -> Self {
        let rule = &contest.rule.value;
        let solves = solve_order(contest, cells);
        let mut solved_so_far: Vec<Vec<Cell>> = vec![Vec::new(); contest.teams.len()];
        let after_solve = |&Solve { time, team, problem, .. }: &Solve| {
            solved_so_far[team].push(cells.of_team(team)[problem]);
            (time, team, Score::provisional(rule, &contest.teams[team], &solved_so_far[team]))
        };
        let end = contest.settled_at();
        let adjusted = (contest.teams.iter().enumerate())
            .filter(|(_, team)| team.adjustment != Adjustment::NONE)
            .map(|(index, team)| (end, index, Score::official(rule, team, cells.of_team(index))));
        let moves = solves.iter().map(after_solve).chain(adjusted).enumerate();
        let (mut steps, mut scores): (Vec<_>, Vec<_>) = moves
            .map(|(index, (time, team, score))| (Step { time, team, level: 0 }, (score, index)))
            .unzip();
        scores.sort_unstable();

        let mut levels = Vec::new();
        for equal in scores.chunk_by(|a, b| a.0 == b.0) {
            equal.iter().for_each(|&(_, index)| steps[index].level = levels.len() as u32);
            levels.push(equal[0].0);
        }
        levels.push(Score::new(rule, &[]));
        levels.dedup();
        Self { teams: contest.teams.len(), levels, solves, steps }
    }

    /// A team's rank from the start, and from each time at which it changed or the team moved.
    pub fn ranks_of(&self, team: usize) -> Vec<(ContestTime, u32)> {
        let mut ranks = vec![(ContestTime::ZERO, 1)];
        self.play(|moment, census| {
            let (time, rank) = (moment[0].time, census.rank_of(team));
            let has_moved = moment.iter().any(|step| step.team == team);
            if has_moved || ranks.last().is_some_and(|last| last.1 != rank) {
                ranks.pop_if(|last| last.0 >= time);
                ranks.push((time, rank));
            }
        });
        ranks
    }

    /// For each step, its team's rank at that time.
    pub fn ranks_reached(&self) -> Vec<u32> {
        let mut ranks = Vec::with_capacity(self.steps.len());
        self.play(|moment, census| {
            ranks.extend(moment.iter().map(|step| census.rank_of(step.team)));
        });
        ranks
    }

    /// Visits the steps of each time together, once all of them have been taken.
    fn play(&self, mut visit: impl FnMut(&[Step], &Census)) {
        let mut census = Census::new(self.teams, self.levels.len());
        for moment in self.steps.chunk_by(|a, b| a.time == b.time) {
            moment.iter().for_each(|step| census.move_to(step.team, step.level));
            visit(moment, &census);
        }
    }
}

/// How many teams are on each level but the last, as a Fenwick tree. Each call is O(log levels).
struct Census {
    level_of: Vec<u32>,
    tree: Vec<u32>,
}

impl Census {
    fn new(teams: usize, levels: usize) -> Self {
        Self { level_of: vec![levels as u32 - 1; teams], tree: vec![0; levels] }
    }

    fn move_to(&mut self, team: usize, level: u32) {
        for (level, change) in
            [(std::mem::replace(&mut self.level_of[team], level), -1), (level, 1)]
        {
            let mut node = level as usize + 1;
            while let Some(count) = self.tree.get_mut(node) {
                *count = count.wrapping_add_signed(change);
                node += node & node.wrapping_neg();
            }
        }
    }

    fn rank_of(&self, team: usize) -> u32 {
        let (mut node, mut rank) = (self.level_of[team] as usize, 1);
        while node > 0 {
            rank += self.tree[node];
            node &= node - 1;
        }
        rank
    }
}

/// A change to a cell that is still unsolved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Try {
    /// When the board shows it. Without a time of its own, that is once it had certainly been made.
    pub shown: ContestTime,
    pub run: Run,
    /// The cell's counts from then on.
    pub wrong: u32,
    pub pending: u32,
}

/// The tries that a board at some time shows in an unsolved cell, earliest first.
/// `cells` are those of the final board.
pub fn open_tries(contest: &Contest, cells: &Cells) -> Vec<Try> {
    let (end, mut tries) = (contest.end(), Vec::<Try>::new());
    for (run, effect, Cell { wrong, pending, .. }) in Cells::replay(contest) {
        let shown = run.when.latest().unwrap_or(end);
        let solved = cells.of_team(run.team as usize)[usize::from(run.problem)].solved;
        if !matches!(effect, Effect::Wrong | Effect::Pending)
            || solved.is_some_and(|it| it <= shown)
        {
            continue;
        }
        // A cell's untimed tries all appear at once.
        tries.pop_if(|last| last.run == run && run.when.exact().is_none());
        tries.push(Try { shown, run, wrong, pending });
    }
    tries
}

#[cfg(test)]
pub(super) mod tests;
