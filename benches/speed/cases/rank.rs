//! `rank` beside a C++ program, whose output must be the same.

use std::io::Write;

use anyhow::{Result, ensure};
use fastrand::Rng;

use crate::bench::{Bench, Lazy};
use crate::figure::{Figure, median, race};
use crate::inputs::judge;
use crate::peers;
use crate::process::{checksum, measure};

/// The problem, the user and the milliseconds.
type Line = (u32, u32, u32);

pub fn run(bench: &Bench) {
    let has_peer = Lazy::new(|| peers::compile_rank(bench));
    let beside_peer = |name: &str, count, lines: &mut dyn Iterator<Item = Line>| {
        bench.case(format!("rank: {name}"), || {
            write(bench, count, lines, "")?;
            let peer = || {
                let mut peer = bench.command(bench.folder().join("rank"));
                peer.arg("runs");
                Ok::<_, anyhow::Error>(has_peer.get()?.then_some(peer))
            };
            if let Some(peer) = peer()? {
                let ours = bench.upsolve("rank runs");
                ensure!(checksum(ours)? == checksum(peer)?, "the outputs differ");
            }
            let (ours, theirs) = race(
                || measure(&bench.upsolve("rank runs")),
                || peer()?.as_ref().map(measure).transpose(),
            )?;
            Ok(Figure::linear(ours, count, "lines").peer("C++", theirs))
        });
    };
    let judge = |count| judge::accepted(count).map(|run| (run.problem, run.user, run.runtime_ms));
    let mut rng = Rng::with_seed(1);

    let count = bench.sized(90_000, 9_000_000);
    beside_peer("a judge", count, &mut judge(count));

    let count = bench.sized(30_000, 3_000_000);
    let record = |nth| (0, rng.u32(..count as u32 / 3), (9999 - nth * 10_000 / count) as u32);
    beside_peer("one problem, ever faster", count, &mut (0..count).map(record));

    let count = bench.sized(50_000, 500_000);
    let even = |_| (rng.u32(..100), rng.u32(..10_000), rng.u32(..10_000));
    beside_peer("100 problems, even times", count, &mut (0..count).map(even));

    bench.case("rank: long names", || {
        let count = bench.sized(30_000, 3_000_000);
        let cost = |prefix| {
            write(bench, count, &mut judge(count), prefix)?;
            median(|| measure(&bench.upsolve("rank runs")))
        };
        Ok(Figure::linear(cost("участник_")?, count, "lines").baseline("numbers", cost("")?.time))
    });
}

fn write(
    bench: &Bench,
    count: usize,
    lines: &mut dyn Iterator<Item = Line>,
    user_prefix: &str,
) -> Result<()> {
    bench.remove("runs")?;
    bench.input("runs", |out| {
        writeln!(out, "{count}")?;
        for (problem, user, millis) in lines {
            writeln!(out, "{problem} {user_prefix}{user} {}.{:03}", millis / 1000, millis % 1000)?;
        }
        Ok(())
    })
}
