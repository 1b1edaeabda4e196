//! Fits the board to the screen's width. Widths hold for the whole contest, so nothing jumps.

use std::ops::Range;

use super::board_text::{self, Detail};
use super::canvas::width;
use crate::contest::Contest;
use crate::contest::standings::{Cell, Standings};

/// The widest that each column's entries get.
pub struct Widest {
    rank: usize,
    name: usize,
    solved: usize,
    penalty: usize,
    /// With full cells, and with tries alone.
    problems: Vec<(usize, usize)>,
    /// Of every problem, when cells are mere marks.
    mark: usize,
}

/// A space stands before each column.
pub struct Columns {
    pub detail: Detail,
    /// Of the rank, the name, the count of solves and the penalty.
    pub headings: [&'static str; 4],
    pub widths: [usize; 4],
    /// The problems that fit, and their widths.
    pub problems: Range<usize>,
    pub cell_widths: Vec<usize>,
}

impl Widest {
    pub fn new(contest: &Contest, last: &Standings) -> Self {
        const LONGEST_LABEL: usize = 8;
        let digits = |count: usize| count.to_string().len();
        let column = |problem: usize, detail| {
            let entry = |cell: &Cell, is_first| board_text::cell(cell, is_first, detail).0.len();
            let cells = (0..contest.teams.len()).map(|team| {
                let cell = last.cells.of_team(team)[problem];
                let before_solve = entry(&Cell { solved: None, ..cell }, false);
                entry(&cell, last.is_first_solve(team, problem)).max(before_solve)
            });
            let label = width(&contest.problems[problem].label).min(LONGEST_LABEL);
            let count = last.problems[problem].solvers;
            let solvers = solvers(count, detail).len().max(digits(count.min(999) as usize));
            // The least width keeps a problem that nobody will solve from standing out.
            let least = if detail == Detail::Full { "1/100".len() } else { "+1".len() };
            cells.chain([label, solvers]).fold(least, usize::max)
        };
        let penalties =
            last.rows.iter().map(|row| contest.rule.value.penalty_text(row.penalty).len());
        Self {
            rank: digits(contest.teams.len()),
            name: contest.teams.iter().map(|it| width(&board_text::name(it).0)).fold(0, usize::max),
            solved: digits(contest.problems.len()),
            penalty: penalties.fold(0, usize::max),
            problems: (0..contest.problems.len())
                .map(|problem| (column(problem, Detail::Full), column(problem, Detail::Tries)))
                .collect(),
            mark: contest.problems.iter().map(|it| width(&it.label).min(3)).fold(1, usize::max),
        }
    }

    /// The most detail that leaves the names readable. If no form has room for every problem,
    /// they begin as near to `first_problem` as they can.
    pub fn fit(&self, screen: usize, first_problem: usize) -> Columns {
        const LONG: [&str; 4] = ["Rank", "Team", "Solved", "Penalty"];
        const SHORT: [&str; 4] = ["#", "Team", "=", "Pen"];
        let all = 0..self.problems.len();
        let forms =
            [(Detail::Full, LONG, 32), (Detail::Full, SHORT, 24), (Detail::Tries, SHORT, 14)];
        for (detail, headings, least_name) in forms {
            let columns = self.columns(screen, detail, headings, all.clone());
            if columns.widths[1] >= self.name.max("Team".len()).min(least_name) {
                return columns;
            }
        }
        const LEAST_NAME: usize = 10;
        let free = screen.saturating_sub(taken(&self.leading(SHORT)) + LEAST_NAME);
        let count = (free / (1 + self.mark)).min(all.len());
        let first = first_problem.min(all.len() - count);
        self.columns(screen, Detail::Mark, SHORT, first..first + count)
    }

    /// The widths of the four leading columns, with none for the names yet.
    fn leading(&self, [rank, _, solved, penalty]: [&str; 4]) -> [usize; 4] {
        [
            self.rank.max(rank.len()),
            0,
            self.solved.max(solved.len()),
            self.penalty.max(penalty.len()),
        ]
    }

    fn columns(
        &self,
        screen: usize,
        detail: Detail,
        headings: [&'static str; 4],
        problems: Range<usize>,
    ) -> Columns {
        let cell_width = |&(full, tries): &(usize, usize)| match detail {
            Detail::Full => full,
            Detail::Tries => tries,
            Detail::Mark => self.mark,
        };
        let cell_widths: Vec<_> = self.problems[problems.clone()].iter().map(cell_width).collect();
        let mut widths = self.leading(headings);
        let free = screen.saturating_sub(taken(&widths) + taken(&cell_widths));
        widths[1] = free.min(self.name.max("Solved by".len()));
        Columns { detail, headings, widths, problems, cell_widths }
    }
}

/// A problem's count of solvers, in thousands where room is short.
pub fn solvers(count: u32, detail: Detail) -> String {
    match count {
        1000.. if detail != Detail::Full => format!("{}k", count / 1000),
        _ => count.to_string(),
    }
}

fn taken(widths: &[usize]) -> usize {
    widths.iter().map(|width| 1 + width).sum()
}
