//! Runs the binary, and finds the project's files.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

pub fn run(args: &[&str], stdin: impl AsRef<[u8]>) -> Ran {
    let mut command = assert_cmd::cargo_bin_cmd!("upsolve");
    let output = command.args(args).write_stdin(stdin.as_ref()).output().unwrap();
    Ran {
        code: output.status.code().expect("ended by a signal"),
        stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
        stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
    }
}

/// The standard output of a command that must succeed.
#[track_caller]
pub fn output(args: &[&str], stdin: impl AsRef<[u8]>) -> String {
    let ran = run(args, stdin);
    assert_eq!(ran.code, 0, "{}", ran.stderr);
    ran.stdout
}

/// The result of a command that must succeed, asked for with `--format json`.
#[track_caller]
pub fn json(args: &[&str], stdin: impl AsRef<[u8]>) -> serde_json::Value {
    serde_json::from_str(&output(&[args, &["--format", "json"]].concat(), stdin)).unwrap()
}

/// The message of a command that must refuse its input, with a remedy.
#[track_caller]
pub fn refused(args: &[&str], stdin: impl AsRef<[u8]>) -> String {
    let ran = run(args, stdin);
    assert_eq!(ran.code, 1, "{}{}", ran.stdout, ran.stderr);
    assert!(ran.stderr.contains("\nhelp: "), "{}", ran.stderr);
    ran.stderr
}

/// The files with an extension in a folder and in all below it.
pub fn files_under(folder: impl AsRef<Path>, extension: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let found = |path: PathBuf| match path.is_dir() {
        true => files_under(path, extension),
        false => {
            Vec::from_iter(Some(path).filter(|it| it.extension().is_some_and(|it| it == extension)))
        }
    };
    paths.flat_map(found).collect()
}

#[track_caller]
pub fn eventually<T>(mut look: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(90);
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(Instant::now() < deadline, "it never happened");
        std::thread::sleep(Duration::from_millis(30));
    }
}

/// Ends a test early, and says so, unless all of these programs are installed.
macro_rules! needs {
    ($($program:expr),+) => {
        if ![$($program),+].into_iter().all($crate::support::has) {
            return;
        }
    };
}
pub(crate) use needs;

/// If a program is not installed, it says that the test skips what needs it.
pub fn has(program: &str) -> bool {
    let folders = std::env::var_os("PATH").unwrap_or_default();
    let is_there = std::env::split_paths(&folders).any(|it| it.join(program).is_file());
    if !is_there {
        skip(&format!("{program} is not installed"));
    }
    is_there
}

/// `cargo test` would hide what `eprintln!` prints in a test that passes.
pub fn skip(why: &str) {
    let line =
        format!("\nSKIPPED in {}: {why}\n", std::thread::current().name().unwrap_or_default());
    std::io::stderr().write_all(line.as_bytes()).unwrap();
}
