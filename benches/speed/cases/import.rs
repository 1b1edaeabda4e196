//! Every reader of logs, through `import`. The largest import is in `site`.

use std::io;

use anyhow::{Result, ensure};
use fastrand::Rng;

use crate::bench::{Bench, Lazy, Out};
use crate::figure::{Cost, Figure, median};
use crate::inputs::judge;
use crate::inputs::logs::{self, Runs};
use crate::peers::sqlite;
use crate::process::{measure, output};

type Writer = fn(&mut Out, Runs) -> io::Result<()>;

pub fn run(bench: &Bench) {
    bench.case("import: shuffled CSV", || {
        let count = bench.sized(10_000, 1_000_000);
        let mut runs: Vec<_> = judge::site(count).collect();
        Rng::with_seed(1).shuffle(&mut runs);
        bench.input("shuffled.csv", |out| logs::csv(out, &mut runs.into_iter()))?;
        beside_sqlite(bench, "shuffled.csv", count)
    });

    // Ten times this still fits the limit on one reply of Codeforces.
    let count = bench.sized(2000, 40_000);
    let cost = |write: Writer, other_files: &str| {
        bench.remove("log")?;
        bench.input("log", |out| write(out, &mut judge::site(count)))?;
        let files = format!("{other_files} log");
        let cost = median(|| import(bench, &files))?;
        let again = output(bench.upsolve(&format!("import {files}")))?;
        ensure!(again.contains(&format!("({count} unchanged)")), "rows were lost: {again}");
        Ok(cost)
    };
    let plain = Lazy::new(|| cost(logs::csv, ""));
    let forms: [(&str, Writer, &str); 10] = [
        ("CSV of a second source", logs::csv, "--source campus"),
        ("gzipped CSV", logs::gzipped_csv, ""),
        ("TSV with dates and units", logs::spelt_out, ""),
        ("HUSTOJ's table", logs::hustoj, "--judge hustoj --time-zone UTC"),
        ("QDUOJ's table, with words as ids", logs::qduoj, "--judge qduoj"),
        ("JSON", logs::json, ""),
        ("JSON Lines", logs::json_lines, ""),
        ("AtCoder Problems", logs::atcoder, ""),
        ("Codeforces", logs::codeforces, ""),
        ("uHunt", logs::uhunt, "p.json"),
    ];
    for (name, write, other_files) in forms {
        bench.case(format!("import: {name}"), || {
            bench.input("p.json", logs::uhunt_problems)?;
            let figure = Figure::linear(cost(write, other_files)?, count, "rows");
            Ok(figure.baseline("CSV", plain.get()?.time))
        });
    }
}

/// Into a new `upsolve.db`.
pub fn import(bench: &Bench, files: &str) -> Result<Cost> {
    bench.remove("upsolve.db")?;
    measure(&bench.upsolve(&format!("import {files}")))
}

/// The `sqlite3` shell loads the same file into a table keyed by id, and checks nothing.
pub fn beside_sqlite(bench: &Bench, file: &str, count: usize) -> Result<Figure> {
    const TABLE: &str = "CREATE TABLE log (id INTEGER PRIMARY KEY, time INTEGER, user TEXT, \
        problem TEXT, verdict TEXT, runtime_ms INTEGER, memory_kb INTEGER, language TEXT)";
    const TOTALS: &str = "SELECT count(*), sum(id * runtime_ms % 1000 + time + length(user) \
        + problem + length(verdict) + memory_kb + length(language)) FROM log";
    let figure = Figure::linear(median(|| import(bench, file))?, count, "rows");
    let peer = sqlite(bench, "peer.db", &[TABLE, &format!(".import --skip 1 {file} log")]);
    let Some(peer) = peer.filter(|_| bench.has_slow_peers) else {
        return Ok(figure);
    };
    let theirs = median(|| bench.remove("peer.db").and_then(|()| measure(&peer)))?;
    let totals = |database| sqlite(bench, database, &[TOTALS]).map(output).transpose();
    ensure!(totals("upsolve.db")? == totals("peer.db")?, "the tables differ");
    bench.remove("peer.db")?;
    Ok(figure.peer("sqlite3", Some(theirs)))
}
