//! An invented board in each dialect, against a snapshot of how it is read or why it is refused.

use std::fs;

use crate::support::run;

const FOLDER: &str = "tests/fixtures/dialects";

#[test]
fn each_dialect_reads_as_it_did() {
    for entry in fs::read_dir(FOLDER).unwrap() {
        let path = entry.unwrap().path();
        let stem = path.file_stem().unwrap().to_str().unwrap();
        // A board that needs an option has it in its name, after `@`.
        let (name, option) = stem.split_once('@').map_or((stem, None), |it| (it.0, Some(it.1)));
        let [check, standings] = ["check", "standings"].map(|command| {
            run(&Vec::from_iter([command].into_iter().chain(option)), fs::read(&path).unwrap())
        });
        assert_eq!(standings.code == 1, name.starts_with("refused-"), "{name}: {}", check.stderr);
        let reading = [standings.stderr, check.stdout, standings.stdout].concat();
        insta::assert_snapshot!(name, reading, "notes, then `check`, then `standings`");
    }
}
