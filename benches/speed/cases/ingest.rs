//! A server that starts empty and is sent a judge's accepted runs, beside Redis.

use std::time::Duration;

use anyhow::{Result, ensure};
use serde::Deserialize;

use crate::bench::{Bench, Lazy};
use crate::figure::{Cost, Figure, timed};
use crate::http::Request;
use crate::inputs::judge::{self, Submission};
use crate::inputs::logs;
use crate::peers::redis::Redis;
use crate::process::is_installed;
use crate::server::Server;

const BATCH: usize = 10_000;

#[derive(Deserialize)]
struct Reply {
    results: Vec<Outcome>,
}

#[derive(Deserialize)]
struct Outcome {
    improved: bool,
    rank: u64,
}

pub fn run(bench: &Bench) {
    let count = bench.sized(20_000, 2_000_000);
    let costs = Lazy::new(|| {
        let (ours, ranks) = post(bench, count)?;
        if !is_installed("redis-server") || !bench.has_slow_peers {
            return Ok((ours, None));
        }
        let mut redis = Redis::start(bench)?;
        let (theirs, their_ranks) = redis.submit(judge::accepted(count))?;
        ensure!(ranks == their_ranks, "the ranks differ");
        redis.stop()?;
        Ok((ours, Some(theirs)))
    });
    bench.case("post: accepted runs, from empty", || {
        let &(ours, theirs) = costs.get()?;
        Ok(Figure::linear(ours, count, "rows").peer("Redis", theirs))
    });
    bench.case("serve: restart after those", || {
        let theirs = costs.get()?.1.map(|_| Redis::start(bench)).transpose()?.map(|it| it.start);
        let ours = Server::start(bench, "serve")?.start;
        Ok(Figure::linear(ours, count, "rows").peer("Redis", theirs))
    });
}

/// Returns the cost, and the sum of the ranks of the new bests.
fn post(bench: &Bench, count: usize) -> Result<(Cost, u64)> {
    let server = Server::start(bench, "serve")?;
    let (mut connection, mut ranks) = (server.connect()?, 0);
    let mut time = Duration::ZERO;
    for request in batches(judge::accepted(count)) {
        let mut reply = Vec::new();
        time += timed(|| connection.ask(&request).map(|body| reply = body.to_vec()))?.time;
        let Reply { results } = serde_json::from_slice(&reply)?;
        ranks += results.iter().filter(|it| it.improved).map(|it| it.rank).sum::<u64>();
    }
    Ok((Cost { time, memory: Some(server.process.peak_memory()?) }, ranks))
}

/// Requests that post the runs as CSV.
pub fn batches(runs: impl Iterator<Item = Submission>) -> impl Iterator<Item = Request> {
    let mut runs = runs.peekable();
    std::iter::from_fn(move || {
        runs.peek()?;
        let mut body = Vec::new();
        logs::csv(&mut body, &mut runs.by_ref().take(BATCH)).expect("a vector takes any text");
        Some(Request::write("POST", "/api/v1/submissions", body))
    })
}
