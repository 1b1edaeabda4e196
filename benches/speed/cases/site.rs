//! A whole judge: its import, the commands on its database, and then its server.
//!
//! The tenfold one has a user with 100,000 submissions and a problem with a million solvers.

use std::io::{self, BufRead};

use anyhow::{Result, ensure};

use super::{import, live, routes, writes};
use crate::bench::{Bench, Lazy, Scale};
use crate::figure::{Figure, median};
use crate::inputs::{judge, logs};
use crate::peers::sqlite;
use crate::process::{measure, output, read_output};
use crate::server::Server;

pub struct Site<'a> {
    pub bench: &'a Bench<'a>,
    pub submissions: usize,
    pub server: Lazy<'a, Server>,
}

pub fn run(bench: &Bench) {
    let count = bench.sized(90_000, 9_000_000);
    let log = || bench.input("log.csv", |out| logs::csv(out, &mut judge::site(count)));
    bench.case("import: CSV", || {
        log().and_then(|()| import::beside_sqlite(bench, "log.csv", count))
    });
    let database = Lazy::new(|| {
        if !bench.folder().join("upsolve.db").exists() {
            log().and_then(|()| import::import(bench, "log.csv"))?;
        }
        bench.remove("log.csv")?;
        bench.input("p.json", logs::uhunt_problems)?;
        bench.input("list.csv", logs::list)?;
        bench.input("tags.csv", logs::tags)?;
        output(bench.upsolve("import --source main p.json list.csv tags.csv"))
    });

    for format in ["csv", "json"] {
        bench.case(format!("export: {format}"), || {
            database.get()?;
            export(bench, format, count)
        });
    }
    let command = |name: &str, arguments: &str, figure: fn(_, _, _) -> Figure| {
        bench.case(name, || {
            database.get()?;
            Ok(figure(measure(&bench.upsolve(arguments))?, count, "rows"))
        });
    };
    command("next: three users", "next u0 u1 u2", Figure::linear);
    command("user: rename", "user rename u3 ann", Figure::constant);
    command("user: merge", "user merge u4 u5", Figure::linear);
    command("user: remove", "user remove u6", Figure::linear);

    command("user: set", "user set u7 --groups juniors --handle campus=s7", Figure::constant);
    command("problem: merge", "problem merge 3000 3001", Figure::linear);
    command("submission: delete", "submission delete 1000", Figure::constant);
    command("source: list", "source", Figure::constant);
    command("backup", "backup backup.db", Figure::linear);
    bench.remove("backup.db").expect("the folder is the benchmark's own");

    let server = Lazy::new(|| database.get().and_then(|_| Server::start(bench, "serve")));
    let site = Site { bench, submissions: count, server };
    bench.case("serve: start", || Ok(Figure::linear(site.server.get()?.start, count, "rows")));
    routes::run(&site);
    live::home_page(&site);
    writes::run(&site);
}

fn export(bench: &Bench, format: &str, count: usize) -> Result<Figure> {
    let export = || bench.upsolve(&format!("export --format {format}"));
    let figure = Figure::linear(median(|| measure(&export()))?, count, "rows");
    if bench.scale == Scale::Small {
        let lines = |output: &mut io::BufReader<_>| Ok(output.lines().count());
        ensure!(read_output(export(), lines)? > count, "rows were lost");
    }
    let peer = sqlite(bench, "upsolve.db", &["SELECT * FROM log"]);
    let peer = peer.filter(|_| format == "csv" && bench.has_slow_peers);
    Ok(figure.peer("sqlite3", peer.map(|peer| median(|| measure(&peer))).transpose()?))
}
