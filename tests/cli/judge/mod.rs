//! `upsolve judge`, on invented packages.

mod hostile;
mod packages;
pub mod sandbox;
mod verdicts;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

use crate::support::{has, needs};

pub const SUM: &str = "print(sum(map(int, input().split())))\n";
pub const SUM_IN_SH: &str = "read a b; echo $((a + b))\n";
/// A table of languages whose only one is on every machine, and costs next to nothing.
const ONLY_SH: &str = "{c: , cpp: , java: , kotlin: , python3: , rust: , sh: {name: Shell, extensions: [sh], \
    find: command -v sh, version: 'true', compile: '{tool} -n {main}', run: '{tool} {folder}/{main}', sample: ':'}}";
const BOARD: &str =
    "Rank,Team,A,B,Solved,Penalty\n1,Ants,1/10,2/250,2,280\n2,Bees,1/50,3/--,1,50\n";

pub type Files<'a> = &'a [(&'a str, &'a str)];

pub fn write_all(folder: &Path, files: Files) {
    for (name, text) in files {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
}

/// A package that asks for a sum, unless `files` say otherwise.
pub fn write_package(folder: &Path, files: Files) {
    let usual = [
        ("problem.yaml", "limits:\n  memory: 256\n"),
        (".timelimit", "1"),
        ("data/sample/1.in", "1 2\n"),
        ("data/sample/1.ans", "3\n"),
        ("data/secret/1.in", "4000 321\n"),
        ("data/secret/1.ans", "4321\n"),
    ];
    write_all(folder, &[&usual, files].concat());
}

/// Writes what a practice in `sh` needs, and returns its arguments. Both problems ask for a sum,
/// and B has a validator of its own.
pub fn write_practice(folder: &Path) -> Vec<&'static str> {
    write_all(folder, &[("board.csv", BOARD), ("sh.yaml", ONLY_SH)]);
    write_package(&folder.join("set/sums"), &[(".timelimit", "100")]);
    let validator = "read said; read right < $2; [ \"$said\" = $right ] && exit 42; exit 43";
    write_package(
        &folder.join("set/checked"),
        &[(".timelimit", "100"), ("output_validators/v.sh", validator)],
    );
    "practice board.csv --packages set --problems sums,checked --languages sh.yaml"
        .split(' ')
        .collect()
}

struct Desk(TempDir);

impl Desk {
    fn with(files: Files) -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        write_package(&desk.path("set/sums"), files);
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_upsolve"));
        command
            .current_dir(&self.0)
            .arg("judge")
            .args(args)
            .env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"));
        command
    }

    fn run(&self, name: &str, source: &str) -> Output {
        fs::write(self.path(name), source).unwrap();
        self.command(&["set/sums", name, "--format", "json"]).output().unwrap()
    }

    #[track_caller]
    fn report(&self, name: &str, source: &str) -> Value {
        let ran = self.run(name, source);
        assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
        serde_json::from_slice::<Value>(&ran.stdout).unwrap()[0].take()
    }

    #[track_caller]
    fn assert_verdicts(&self, name: &str, cases: &[(&str, &str)]) {
        for (source, verdict) in cases {
            let report = self.report(name, source);
            assert_eq!(report["verdict"], *verdict, "{source}\n{report}");
        }
    }

    /// The message of a judging that must end without a verdict.
    #[track_caller]
    fn fault(&self) -> String {
        let ran = self.run("a.py", SUM);
        assert_eq!((ran.status.code(), ran.stdout.len() <= 3), (Some(1), true), "{ran:?}");
        String::from_utf8(ran.stderr).unwrap()
    }

    /// The exit code and all that is printed, for the jury's solutions.
    fn jury(&self) -> (i32, String) {
        let ran = self.command(&["set/sums"]).output().unwrap();
        (ran.status.code().unwrap(), String::from_utf8([ran.stdout, ran.stderr].concat()).unwrap())
    }
}

/// A C program that does something first, and then gives the sum.
fn c_after(action: &str) -> String {
    let headers = [
        "errno",
        "fcntl",
        "pthread",
        "signal",
        "stdio",
        "stdlib",
        "string",
        "time",
        "unistd",
        "sys/ptrace",
        "sys/resource",
        "sys/stat",
        "sys/wait",
    ];
    let headers = headers.map(|it| format!("#include <{it}.h>\n")).concat();
    format!(
        "{headers}void *spin(void *ms) {{ struct timespec t; do clock_gettime(CLOCK_THREAD_CPUTIME_ID, &t); \
         while (t.tv_sec * 1000 + t.tv_nsec / 1000000 < (long)ms); return 0; }}\n\
         int main(void) {{ {action}; int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); }}\n"
    )
}
