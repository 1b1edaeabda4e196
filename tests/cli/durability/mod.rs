//! Nothing acknowledged is lost, whenever the process is killed and when the disk is full.
//!
//! `UPSOLVE_KILLS=100 cargo test --release durability` is the thorough run. The seeds fix what is
//! sent, and the machine decides how far it has come at each kill.
#![cfg(unix)]

#[cfg(target_os = "linux")]
mod full_disk;
mod killed_import;
#[cfg(target_os = "linux")]
mod killed_judge;
mod killed_server;

use std::path::Path;
use std::{env, fs};

const BOARD: &str =
    "Rank,Team,A,B,Solved,Penalty\n1,Ants,1/10,2/250,2,280\n2,Bees,1/50,3/--,1,50\n";
const HEADER: &str = "id,time,user,problem,verdict,runtime_ms\n";

/// How many kills the thorough run is to make.
fn kills_asked_for() -> Option<usize> {
    env::var("UPSOLVE_KILLS").ok().map(|count| count.parse().unwrap())
}

/// The folder holds only the database's own files and those named.
#[track_caller]
fn assert_no_leftovers(folder: &Path, others: &[&str]) {
    for entry in fs::read_dir(folder).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        let suffix = name.strip_prefix("upsolve.db");
        let is_own = matches!(suffix, Some("" | "-wal" | "-shm" | "-journal" | "-lock" | "-pass"));
        assert!(is_own || others.contains(&&*name), "{name} was left behind");
    }
}

/// Submissions with the ids given, in their order.
fn log_of(ids: impl IntoIterator<Item = u64>, verdict: &str) -> String {
    let row = |id| {
        format!("{id},{},u{},p{},{verdict},{}\n", 1_700_000_000 + id, id % 97, id % 31, id % 13)
    };
    HEADER.to_owned() + &String::from_iter(ids.into_iter().map(row))
}
