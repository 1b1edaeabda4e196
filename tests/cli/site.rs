//! A site's database in a folder, and the commands on it.

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::server::{Server, columns, output_in, upsolve_in};

pub struct Site(pub TempDir);

impl Site {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// Its status, and all that it printed.
    pub fn run(&self, args: &[&str]) -> (i32, String) {
        let ran = upsolve_in(self.0.path()).args(args).output().unwrap();
        (ran.status.code().unwrap(), String::from_utf8([ran.stdout, ran.stderr].concat()).unwrap())
    }

    /// A `|` stands for a tab.
    pub fn import(&self, log: &str, options: &[&str]) -> (i32, String) {
        fs::write(self.0.path().join("log"), log.replace('|', "\t")).unwrap();
        self.run(&[&["import", "log"], options].concat())
    }

    /// The records that have the first key.
    pub fn stored(&self, keys: &[&str]) -> Vec<String> {
        let export = output_in(self.0.path(), &["export"]);
        let records = export.lines().map(|it| serde_json::from_str::<Value>(it).unwrap());
        columns(&Value::from_iter(records.filter(|it| it.get(keys[0]).is_some())), keys)
    }

    /// A command that must succeed, with its words in one text.
    #[track_caller]
    pub fn ok(&self, command: &str) -> String {
        output_in(self.0.path(), &Vec::from_iter(command.split(' ')))
    }

    #[track_caller]
    pub fn refused(&self, command: &str) -> String {
        let (status, message) = self.run(&Vec::from_iter(command.split(' ')));
        assert!(status == 1 && message.contains("\nhelp: "), "{message}");
        message
    }

    #[track_caller]
    pub fn add(&self, log: impl ToString, options: &[&str]) -> String {
        let (status, said) = self.import(&log.to_string(), options);
        assert_eq!(status, 0, "{said}");
        said
    }

    /// The codes of what a user could solve next. Options may follow the name.
    #[track_caller]
    pub fn advice(&self, user: &str) -> Vec<String> {
        let advice: Value =
            serde_json::from_str(&self.ok(&format!("next {user} --format json"))).unwrap();
        columns(&advice[0]["problems"], &["problem"])
    }

    pub fn serve(&self) -> Server {
        Server::in_folder(self.0.path(), &["serve"])
    }

    /// An export must make the same site again.
    #[track_caller]
    pub fn assert_export_reads_back(&self) {
        let (export, copy) = (self.ok("export"), Self::new());
        for _ in 0..2 {
            copy.add(&export, &[]);
            assert_eq!(copy.ok("export"), export);
        }
    }
}

/// An accepted run as Codeforces's API has it. A problem such as `700A` is titled after its letter.
pub fn codeforces_run(id: u64, time: i64, code: &str, handles: &[&str]) -> Value {
    let (contest, index) = code.split_at(code.len() - 1);
    let members = Vec::from_iter(handles.iter().map(|it| json!({"handle": it})));
    json!({"id": id, "creationTimeSeconds": time, "verdict": "OK", "testset": "TESTS", "timeConsumedMillis": 15,
           "problem": {"contestId": contest.parse::<u32>().unwrap(), "index": index, "name": format!("Task {index}")},
           "author": {"members": members, "participantType": "PRACTICE"}})
}

pub fn codeforces_reply(result: impl serde::Serialize) -> Value {
    json!({"status": "OK", "result": result})
}
