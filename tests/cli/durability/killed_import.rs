//! A killed `import` leaves all of its file or none.

use std::path::Path;
use std::process::Stdio;
use std::time::Instant;
use std::{fs, thread};

use fastrand::Rng;

use super::{assert_no_leftovers, kills_asked_for, log_of};
use crate::server::{output_in, upsolve_in};

/// Nothing if there is no site, or an empty one.
fn contents(folder: &Path) -> Option<Vec<u8>> {
    let ran = upsolve_in(folder).arg("export").output().unwrap();
    let error = String::from_utf8_lossy(&ran.stderr);
    assert!(ran.status.success() || error.contains("there is no site here"), "{error}");
    Some(ran.stdout).filter(|log| log.len() > "[]\n".len())
}

#[test]
fn a_killed_import_leaves_all_or_nothing() {
    // The larger log outgrows SQLite's cache, and is sorted on disk.
    let (kills, rows) = kills_asked_for().map_or((12, 10_000), |kills| (kills, 300_000));
    let (mut random, mut undone) = (Rng::with_seed(1), 0);
    for (is_shuffled, is_filled) in [(false, false), (false, true), (true, false), (true, true)] {
        let logs = tempfile::tempdir().unwrap();
        let (old, new) = (logs.path().join("old.csv"), logs.path().join("new.csv"));
        let mut ids = Vec::from_iter(1..=rows);
        if is_shuffled {
            random.shuffle(&mut ids);
        }
        fs::write(&old, log_of((1..=rows).step_by(7), "WA")).unwrap();
        fs::write(&new, log_of(ids, "AC")).unwrap();
        let import = ["import", new.to_str().unwrap()];
        let fresh_site = || {
            let site = tempfile::tempdir().unwrap();
            if is_filled {
                output_in(site.path(), &["import", old.to_str().unwrap()]);
            }
            site
        };

        let site = fresh_site();
        let (before, began) = (contents(site.path()), Instant::now());
        output_in(site.path(), &import);
        let (duration, after) = (began.elapsed(), contents(site.path()));
        assert!(before != after);

        let mut site = fresh_site();
        for _ in 0..kills.div_ceil(4) {
            let mut command = upsolve_in(site.path());
            let mut process = command.args(import).stdout(Stdio::piped()).spawn().unwrap();
            thread::sleep(duration.mul_f64(random.f64() * 1.1));
            process.kill().unwrap();
            let is_acknowledged = !process.wait_with_output().unwrap().stdout.is_empty();
            assert_no_leftovers(site.path(), &[]);
            let found = contents(site.path());
            if found == after {
                site = fresh_site();
            } else {
                assert!(found == before && !is_acknowledged, "{is_shuffled} {is_filled}");
                undone += 1;
            }
        }
        output_in(site.path(), &import);
        assert!(contents(site.path()) == after);
    }
    println!("{kills} kills: {undone} left nothing of {rows} rows, and the others all");
}
