//! A forecast from a season of boards, with the reading of them.

use std::io::{self, Write};

use fastrand::Rng;

use crate::bench::{Bench, Out};
use crate::figure::{Figure, median};
use crate::process::measure;

const TEAMS: usize = 400;
const PROBLEMS: usize = 12;

pub fn run(bench: &Bench) {
    bench.case("forecast", || {
        let boards = bench.sized(4, 100);
        let names = Vec::from_iter((0..boards).map(|board| format!("season/{board}.csv")));
        for (seed, name) in (0..).zip(&names) {
            bench.input(name, |out| board(out, boards * TEAMS / 3, Rng::with_seed(seed)))?;
        }
        let (target, others) = (&names[0], names[1..].join(" "));
        let command = bench.upsolve(&format!("forecast {target} --team t0 --from {others}"));
        Ok(Figure::linear(median(|| measure(&command))?, boards, "boards"))
    });
}

/// Team 0 and a sample of the others, of which twenty make a school.
fn board(out: &mut Out, teams: usize, mut rng: Rng) -> io::Result<()> {
    writeln!(out, "Team,Affiliation,Solved,Penalty,A,B,C,D,E,F,G,H,I,J,K,L")?;
    for team in rng.choose_multiple(1..teams, TEAMS - 1).into_iter().chain([0]) {
        let solved = team % 9 + rng.usize(..4);
        let minutes = Vec::from_iter((0..solved).map(|_| rng.u32(1..300)));
        write!(out, "t{team},School {},{solved},{}", team / 20, minutes.iter().sum::<u32>())?;
        minutes.iter().try_for_each(|minute| write!(out, ",1/{minute}"))?;
        writeln!(out, "{}", ",".repeat(PROBLEMS - solved))?;
    }
    Ok(())
}
