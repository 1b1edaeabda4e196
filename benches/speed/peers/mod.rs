//! Other programs that do the same jobs. One that is not installed is left out of the table.

pub mod redis;

use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};

use crate::bench::Bench;
use crate::figure::Cost;
use crate::process::{is_installed, output};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/speed/peers");

/// Compiles `rank.cpp` to `./rank`, and tells whether there was a compiler.
pub fn compile_rank(bench: &Bench) -> Result<bool> {
    if !is_installed("g++") {
        return Ok(false);
    }
    let mut compiler = bench.command("g++");
    compiler.args(["-O3", "-march=native", "-o", "rank"]).arg(format!("{FOLDER}/rank.cpp"));
    output(compiler).map(|_| true)
}

/// The time that a C parser takes only to parse a file, and the number of solves that it holds.
pub fn parse(bench: &Bench, parser: &str, file: &str) -> Result<Option<(Cost, usize)>> {
    if !is_installed("python3") {
        return Ok(None);
    }
    let mut python = bench.command("python3");
    python.arg(format!("{FOLDER}/parse.py")).args([parser, file]);
    let report = output(python)?;
    if report.is_empty() {
        return Ok(None);
    }
    let (seconds, solves) = report.trim().split_once(' ').context("the report is cut short")?;
    Ok(Some((Duration::from_secs_f64(seconds.parse()?).into(), solves.parse()?)))
}

pub fn sqlite(bench: &Bench, database: &str, statements: &[&str]) -> Option<Command> {
    let mut shell = bench.command("sqlite3");
    shell.args(["-init", "/dev/null", "-bail", "-csv", database]).args(statements);
    is_installed("sqlite3").then_some(shell)
}
