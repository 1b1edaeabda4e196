//! The commands that read no input.

use crate::bench::Bench;
use crate::figure::{Figure, median, race};
use crate::process::measure;

pub fn run(bench: &Bench) {
    for arguments in ["--version", "--help"] {
        bench.case(format!("start: {arguments}"), || {
            let empty_program = || measure(&bench.command("true")).map(Some);
            let (cost, empty) = race(|| measure(&bench.upsolve(arguments)), empty_program)?;
            Ok(Figure::constant(cost, 0, "").baseline("`true`", empty.unwrap_or(cost).time))
        });
    }
    let amount = bench.sized(100, 1_000_000);
    let commands = [
        ("schedule", format!("--top 50 --steps {amount}"), "stops"),
        ("odds", format!("odds --cars 2 --top {amount}"), "floors"),
        ("plot", format!("plot --top {amount}"), "floors"),
    ];
    for (name, arguments, unit) in commands {
        bench.case(format!("elevator: {name}"), || {
            let cost = median(|| measure(&bench.upsolve(&format!("elevator {arguments}"))))?;
            let figure = if name == "plot" { Figure::constant } else { Figure::linear };
            Ok(figure(cost, amount, unit))
        });
    }
}
