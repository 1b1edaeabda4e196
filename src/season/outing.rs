//! How one of our teams did in one contest, beside the teams that finished near it.

use jiff::Timestamp;

use crate::contest::standings::{Cell, Row, Standings, solves_in};
use crate::contest::{Contest, ContestTime};

/// How many teams count as near, and how many as just above.
const NEAR: usize = 10;

#[derive(Debug, PartialEq)]
pub struct Outing {
    pub team: String,
    pub date: Timestamp,
    /// Among the others alone.
    pub rank: u32,
    /// How many others there were.
    pub field: usize,
    /// The share of the field that it beat, in which it and its equals count as halves.
    pub beaten: f64,
    pub solved: u32,
    pub penalty: ContestTime,
    pub cells: Vec<Cell>,
    /// How many teams count as just above it. For the winner, they are those just below.
    pub above: usize,
    /// For each problem, how many of those solved it.
    pub solvers_above: Vec<usize>,
    /// In the order of [`HABITS`]: ours, and the mean of the teams near it.
    pub habits: [Option<[f64; 2]>; HABITS.len()],
}

pub struct Habit {
    pub key: &'static str,
    pub title: &'static str,
    pub is_more_better: bool,
    /// From a team's cells, the start of the last hour, and whether each problem is easy.
    measure: fn(&[Cell], ContestTime, &[bool]) -> Option<f64>,
}

pub const HABITS: [Habit; 4] = [
    Habit {
        key: "first_solve",
        title: "First solve, minute",
        is_more_better: false,
        measure: |cells, _, _| Some(solves_in(cells).min()?.0.minutes() as f64),
    },
    Habit {
        key: "wrong_tries",
        title: "Wrong tries per solve",
        is_more_better: false,
        measure: |cells, _, _| mean(solves_in(cells).map(|(_, wrong)| wrong.into())),
    },
    Habit {
        key: "last_hour",
        title: "Solves in the last hour",
        is_more_better: true,
        measure: |cells, late, _| Some(solves_in(cells).filter(|it| it.0 >= late).count() as f64),
    },
    Habit {
        key: "easy_missed",
        title: "Easy problems missed",
        is_more_better: false,
        measure: |cells, _, easy| {
            Some(
                cells
                    .iter()
                    .zip(easy)
                    .filter(|&(cell, &easy)| easy && cell.solved.is_none())
                    .count() as f64,
            )
        },
    },
];

pub(super) fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), it| (sum + it, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

impl Outing {
    /// `own` is an index into the contest's teams. It is placed among the teams before `rivals`.
    pub fn new(
        contest: &Contest,
        standings: &Standings,
        own: usize,
        rivals: usize,
        team: String,
        date: Timestamp,
    ) -> Self {
        let own = standings.rows.iter().find(|row| row.team == own).expect("every team has a row");
        let is_rival = |row: &&Row| {
            row.team < rivals && row.team != own.team && !contest.teams[row.team].disqualified
        };
        let others = Vec::from_iter(standings.rows.iter().filter(is_rival));
        let ahead = others.partition_point(|row| row.rank < own.rank);
        let behind = others.len() - others.partition_point(|row| row.rank <= own.rank);
        let cells_of = |row: &&Row| standings.cells.of_team(row.team);
        let from = |start: usize| Vec::from_iter(others[start..].iter().take(NEAR).map(cells_of));
        let near = from(ahead.saturating_sub(NEAR / 2).min(others.len().saturating_sub(NEAR)));
        let mut above = from(ahead.saturating_sub(NEAR));
        above.truncate(if ahead == 0 { NEAR } else { ahead });

        let solvers = |teams: &[&[Cell]]| {
            let count =
                |problem: usize| teams.iter().filter(|it| it[problem].solved.is_some()).count();
            Vec::from_iter((0..contest.problems.len()).map(count))
        };
        let easy = Vec::from_iter(solvers(&near).iter().map(|count| count * 2 > near.len()));
        let (cells, late) = (cells_of(&own), contest.length.value - ContestTime::from_minutes(60));
        let habits = HABITS.map(|Habit { measure, .. }| {
            let theirs = mean(near.iter().filter_map(|cells| measure(cells, late, &easy)));
            Some([measure(cells, late, &easy)?, theirs?])
        });
        Self {
            team,
            date,
            rank: ahead as u32 + 1,
            field: others.len(),
            beaten: (behind as f64 + (others.len() + 1 - ahead - behind) as f64 / 2.0)
                / (others.len() + 1) as f64,
            solved: own.solved,
            penalty: own.penalty,
            cells: cells.to_vec(),
            above: above.len(),
            solvers_above: solvers(&above),
            habits,
        }
    }

    /// Why the team should upsolve a problem.
    pub fn reason_for(&self, problem: usize) -> String {
        let side = if self.rank == 1 { "below" } else { "above" };
        match (self.solvers_above[problem], self.above) {
            (_, 1) => format!("the team just {side} solved it"),
            (solvers, teams) => format!("{solvers} of the {teams} teams just {side} solved it"),
        }
    }

    /// A team that sent nothing most likely did not come, so its result says nothing of it.
    pub fn has_runs(&self) -> bool {
        self.cells.iter().any(|cell| *cell != Cell::default())
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::base::Verdict;
    use crate::testing::seeded;

    fn outing_of(contest: &Contest, team: usize, rivals: usize) -> Outing {
        Outing::new(
            contest,
            &Standings::new(contest, None),
            team,
            rivals,
            String::new(),
            Timestamp::UNIX_EPOCH,
        )
    }

    proptest! {
        #![proptest_config(seeded(100))]

        #[test]
        fn a_place_is_that_on_a_board_without_our_other_teams(runs in vec((0..25u8, 0..4u8, 0..6i64, any::<bool>()), 1..60), rivals in 0..25usize) {
            let names = Vec::from_iter((0..25).map(|it| it.to_string()));
            let run = |&(team, problem, tens, is_right): &(u8, u8, i64, bool)| {
                (&*names[usize::from(team)], char::from(b'A' + problem), tens * 600, if is_right { Verdict::Accepted } else { Verdict::WrongAnswer })
            };
            let mut contest = Contest::of_runs(&Vec::from_iter(runs.iter().map(run)));
            let (ours, rivals) = (contest.teams.len() - 1, rivals.min(contest.teams.len() - 1));
            let outing = outing_of(&contest, ours, rivals);
            contest.retain_teams(|team, _| team < rivals || team == ours);
            let alone = Standings::new(&contest, None);
            let own = alone.rows.iter().find(|row| row.team == rivals).unwrap();
            prop_assert_eq!((outing.rank, outing.field, outing.solved, outing.penalty), (own.rank, rivals, own.solved, own.penalty));
            let above = alone.rows.iter().rev().filter(|row| row.rank < own.rank).take(10);
            let solvers = |problem: usize| above.clone().filter(|row| alone.cells.of_team(row.team)[problem].solved.is_some()).count();
            if own.rank > 1 {
                prop_assert_eq!(outing.solvers_above, Vec::from_iter((0..contest.problems.len()).map(solvers)));
            }
        }
    }

    #[test]
    fn habits_are_set_against_the_teams_near() {
        let (right, wrong) = (Verdict::Accepted, Verdict::WrongAnswer);
        let contest = Contest::of_runs(&[
            ("Ants", 'A', 600, right),
            ("Ants", 'B', 15_000, right),
            ("Bees", 'B', 1800, right),
            ("Us", 'A', 1000, wrong),
            ("Us", 'A', 2400, right),
        ]);
        let habits = [[40.0, 20.0], [1.0, 0.0], [0.0, 0.5], [1.0, 0.0]].map(Some);
        assert_eq!(outing_of(&contest, 2, 2).habits, habits);
    }
}
