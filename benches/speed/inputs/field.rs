//! A five-hour contest under the ICPC's rule, with every run.

use std::cmp::Reverse;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use anyhow::{Context, Result, ensure};
use fastrand::Rng;

pub const LABELS: [char; 13] = ['A', 'B', 'C', 'D', 'E', 'F', 'G', 'H', 'I', 'J', 'K', 'L', 'M'];
pub const SECONDS: u32 = 5 * 3600;

pub struct Field {
    /// In the final order.
    pub teams: Vec<Team>,
    /// In order of time.
    pub runs: Vec<Run>,
}

pub struct Team {
    /// From 1.
    pub id: usize,
    pub name: String,
    pub cells: [Cell; LABELS.len()],
    pub solved: usize,
    pub penalty: u32,
}

#[derive(Clone, Copy)]
pub struct Cell {
    pub tries: u32,
    /// The second of the solve.
    pub solve: Option<u32>,
}

pub struct Run {
    pub second: u32,
    pub team: usize,
    pub problem: usize,
    pub is_accepted: bool,
}

pub fn team_name(id: usize) -> String {
    const WORDS: [&str; 5] = ["Greedy-Geese", "Żubry", "红黑树", "Null-Pointers", "Otters"];
    format!("{}-{id}", WORDS[id % WORDS.len()])
}

impl Field {
    pub fn new(teams: usize) -> Self {
        let (mut rng, mut runs) = (Rng::with_seed(super::SEED), Vec::new());
        let mut teams: Vec<_> = (1..=teams).map(|id| Team::new(id, &mut rng, &mut runs)).collect();
        teams.sort_by_key(|team| (Reverse(team.solved), team.penalty));
        runs.sort_by_key(|run| run.second);
        Self { teams, runs }
    }

    pub fn solves(&self) -> usize {
        self.teams.iter().map(|team| team.solved).sum()
    }

    /// Checks that the lines of `timeline` have each solve once, with its number of tries.
    pub fn confirm(&self, timeline: &str) -> Result<()> {
        let hash = |solve: (&str, char, u32)| {
            u128::from(BuildHasherDefault::<DefaultHasher>::default().hash_one(solve))
        };
        let mut printed = 0;
        for line in timeline.lines() {
            let fields = line.split('\t').collect::<Vec<_>>().try_into().ok();
            let [_, team, label, tries]: [&str; 4] = fields.context("a line is not a solve")?;
            printed += hash((team.trim_start(), label.parse()?, tries.parse()?));
        }
        let solves = self.teams.iter().flat_map(|team| {
            let solved = LABELS.into_iter().zip(team.cells).filter(|it| it.1.solve.is_some());
            solved.map(|(label, cell)| hash((&team.name, label, cell.tries)))
        });
        ensure!(printed == solves.sum(), "the solves differ from those of the input");
        Ok(())
    }
}

impl Team {
    fn new(id: usize, rng: &mut Rng, runs: &mut Vec<Run>) -> Self {
        let skill = rng.f32();
        let cells = std::array::from_fn(|problem| {
            let chance = 0.55 + 0.6 * skill - 0.075 * problem as f32;
            let is_solved = rng.f32() < chance;
            let tries = if is_solved || rng.f32() < 0.2 { rng.u32(1..=4) } else { 0 };
            let last = rng.u32(300..SECONDS);
            runs.extend((1..=tries).map(|nth| Run {
                second: last - (tries - nth) * 70,
                team: id,
                problem,
                is_accepted: is_solved && nth == tries,
            }));
            Cell { tries, solve: is_solved.then_some(last) }
        });
        let cost = |cell: &Cell| Some(cell.solve? / 60 + 20 * (cell.tries - 1));
        let costs = cells.iter().filter_map(cost);
        Self { id, name: team_name(id), solved: costs.clone().count(), penalty: costs.sum(), cells }
    }
}
