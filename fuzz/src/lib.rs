//! What the targets share.

use std::fs;
use std::io::{Cursor, Write};
use std::path::{Component, Path};

use upsolve::fuzzing::export::{self, Target};
use upsolve::fuzzing::{
    self, Contest, ContestTime, ReadOptions, Source, Standings, audit, timeline,
};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

/// Reads a contest and, if that succeeds, scores it and writes it in one of the formats.
pub fn exercise(input: &[u8]) {
    let file = zipped(input).unwrap_or_else(|| input.to_vec());
    let read = Source::from_reader(&file[..], None)
        .and_then(|source| fuzzing::read(source, &ReadOptions::default()));
    // A few bytes may count millions of tries, which would take all the time.
    if let Some(reading) = read.ok().filter(|it| it.contest.runs.len() < 2_000) {
        score(&reading.contest);
        convert(&reading.contest, input.len());
    }
}

fn score(contest: &Contest) {
    let last = Standings::new(contest, None);
    assert_eq!(last.rows.len(), contest.teams.len());
    let solved = |it: &Standings| it.rows.iter().map(|row| row.solved as usize).sum::<usize>();
    let solves = timeline::solve_order(contest, &last.cells);
    let counting = solves.iter().filter(|it| !contest.teams[it.team].disqualified);
    assert_eq!(solved(&last), counting.count());
    assert!(solved(&Standings::new(contest, Some(ContestTime::from_minutes(60)))) <= solved(&last));
    audit::differences(contest, &last.cells);
}

fn convert(contest: &Contest, choice: usize) {
    let target = match choice % 16 {
        0..4 => Target::Clics,
        4..8 => Target::Srk,
        8..12 => Target::Ghost,
        12..15 => Target::Csv,
        _ => Target::Vjudge,
    };
    let changed = export::convert(contest, target).changed_scores;
    // `convert` rightly refuses a sheet that loses the rule, and a feed with no runs.
    if !matches!(target, Target::Csv | Target::Vjudge) && !contest.runs.is_empty() {
        assert_eq!(changed, None, "{target:?}");
    }
}

/// Several files, each under a line `==> NAME <==` as `tail` prints them.
fn files(input: &[u8]) -> Vec<(String, Vec<u8>)> {
    let mut files = Vec::<(_, Vec<_>)>::new();
    for line in input.split_inclusive(|&byte| byte == b'\n') {
        match line.strip_prefix(b"==> ").and_then(|it| it.strip_suffix(b" <==\n")) {
            Some(name) => files.push((String::from_utf8_lossy(name).into_owned(), Vec::new())),
            None => files.last_mut().into_iter().for_each(|it| it.1.extend(line)),
        }
    }
    files
}

/// Packs such files, so that mutations reach their content and are not stopped by a checksum.
fn zipped(input: &[u8]) -> Option<Vec<u8>> {
    input.starts_with(b"==> ").then_some(())?;
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    for (name, bytes) in files(input) {
        zip.start_file(name, stored).ok()?;
        zip.write_all(&bytes).ok()?;
    }
    Some(zip.finish().ok()?.into_inner())
}

/// A new folder with those of such files that can be written within it.
pub fn folder(input: &[u8]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files(input) {
        if Path::new(&name).components().all(|it| matches!(it, Component::Normal(_))) {
            let path = folder.path().join(name);
            let _ =
                fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(&path, bytes));
        }
    }
    folder
}

/// Runs an input that begins in one of these ways. The fuzzer keeps no other, because anything
/// unknown is read as a board, and every corpus would fill with boards.
pub fn exercise_if_it_begins(input: &[u8], starts: &[&[u8]]) -> libfuzzer_sys::Corpus {
    if !starts.iter().any(|start| input.starts_with(start)) {
        return libfuzzer_sys::Corpus::Reject;
    }
    exercise(input);
    libfuzzer_sys::Corpus::Keep
}
