//! Judging: one source from the terminal, the sandbox's cost for each test, and a club that submits at once.

use std::io::Write;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::practice::route;
use crate::bench::{Bench, Lazy};
use crate::figure::{Figure, middle, race};
use crate::http::Request;
use crate::process::{measure, output};
use crate::server::Server;

const SOURCE: &str = "#include <bits/stdc++.h>\nint main() { long a, b; std::cin >> a >> b; std::cout << a + b << '\\n'; }\n";
pub const IN_C: &str = "#include <stdio.h>\nint main() { long a, b; scanf(\"%ld %ld\", &a, &b); printf(\"%ld\\n\", a + b); }\n";
const TEAMS: usize = 30;

pub fn run(bench: &Bench) {
    let against_a_loop = |name: &str, source: &str, compiler: &str, tests: usize| {
        bench.case(format!("judge: {name}"), || {
            let package = package(bench, tests)?;
            let judge = || bench.upsolve(&format!("judge {package} {source}"));
            ensure!(output(judge())?.contains("Accepted"), "it is not accepted");
            let script = format!("{compiler} -O2 {source} && for t in {package}/data/*/*.in; do ./a.out < $t > out || exit; done");
            let mut bare = bench.command("sh");
            bare.args(["-c", &script]);
            let (ours, theirs) = race(|| measure(&judge()), || measure(&bare).map(Some))?;
            Ok(Figure::linear(ours, tests, "tests").baseline("a bare loop", theirs.context("it ran")?.time))
        });
    };
    against_a_loop("a new C++ source", "a.cpp", "g++", bench.sized(10, 100));
    against_a_loop("many tests", "a.c", "gcc", bench.sized(100, 2000));

    // At the small size they all submit in one instant.
    let span = Duration::from_secs(bench.sized(0, 60).min(60) as u64);
    let waits = Lazy::new(|| club(bench, span));
    bench.case("judge: 30 teams submit, the median wait", || {
        let waits = waits.get()?.iter().map(|&it| it.into());
        Ok(Figure::constant(middle(waits.collect()).context("some were sent")?, TEAMS, "teams"))
    });
    bench.case("judge: 30 teams submit, the longest wait", || {
        Ok(Figure::constant(*waits.get()?.iter().max().context("some were sent")?, TEAMS, "teams"))
    });
}

pub fn package(bench: &Bench, tests: usize) -> Result<String> {
    let write = |name: &str, text: &str| bench.input(name, |out| out.write_all(text.as_bytes()));
    let package = format!("sums{tests}");
    write(&format!("{package}/.timelimit"), "1")?;
    for test in 0..tests {
        write(&format!("{package}/data/secret/{test}.in"), &format!("{test} 1\n"))?;
        write(&format!("{package}/data/secret/{test}.ans"), &format!("{}\n", test + 1))?;
    }
    write("a.cpp", SOURCE).and_then(|()| write("a.c", IN_C))?;
    write("board.csv", "Team,A,Solved,Penalty\nAnts,2/10,1,30\nBees,1/50,1,50\n")?;
    Ok(package)
}

/// How long each team waits for its verdict on 100 tests, where they submit at random within `span`.
fn club(bench: &Bench, span: Duration) -> Result<Vec<Duration>> {
    let package = package(bench, 100)?;
    output(bench.upsolve(&format!("judge {package} a.cpp")))?;
    let teams = String::from_iter((0..TEAMS).map(|team| format!(" t{team}")));
    let server = Server::start(
        bench,
        &format!("practice board.csv --packages {package} --problems {package} --team{teams}"),
    )?;
    server.time(&[Request::write("POST", &route("clock"), r#"{"running":true}"#)])?;
    let keys = server.json(&Request::write("GET", &route("teams"), ""))?;
    let mut random = fastrand::Rng::with_seed(1);
    let submit = |key: &str, delay: Duration| {
        thread::sleep(delay);
        let (began, body) = (
            Instant::now(),
            json!({"problem": "A", "filename": "a.cpp", "source": SOURCE}).to_string(),
        );
        server.json(&Request::with_key(key, "POST", &route("submissions"), body))?;
        loop {
            match server.json(&Request::with_key(key, "GET", &route("submissions"), ""))?[0]["verdict"].as_str() {
                Some("?") if began.elapsed().as_secs() < 120 => thread::sleep(Duration::from_millis(50)),
                verdict => return (verdict == Some("AC")).then(|| began.elapsed()).context("it is not accepted"),
            }
        }
    };
    thread::scope(|scope| {
        let teams = (0..TEAMS).map(|team| {
            (keys[team]["key"].as_str().unwrap_or_default(), span.mul_f64(random.f64()))
        });
        let teams =
            Vec::from_iter(teams.map(|(key, delay)| scope.spawn(move || submit(key, delay))));
        teams.into_iter().map(|team| team.join().expect("it does not panic")).collect()
    })
}
