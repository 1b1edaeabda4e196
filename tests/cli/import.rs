//! `import` and `export`.

use std::fs;

use tempfile::TempDir;

use crate::support::{self, Ran};

const HEADER: &str = "id,time,user,problem,verdict,runtime_ms\n";
const EXAMPLE: &str = "examples/submissions.csv";

/// A site's database in a folder of its own.
struct Site(TempDir);

impl Site {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn path(&self, name: &str) -> String {
        self.0.path().join(name).display().to_string()
    }

    fn run(&self, command: &str, args: &[&str], stdin: &str) -> Ran {
        let database = self.path("site.db");
        support::run(&[&[command, "--db", &database], args].concat(), stdin)
    }

    #[track_caller]
    fn output(&self, command: &str, args: &[&str], stdin: &str) -> String {
        let ran = self.run(command, args, stdin);
        assert_eq!(ran.code, 0, "{}", ran.stderr);
        ran.stdout
    }

    #[track_caller]
    fn refused(&self, command: &str, args: &[&str], stdin: &str) -> String {
        let ran = self.run(command, args, stdin);
        assert_eq!(ran.code, 1, "{}", ran.stderr);
        assert!(ran.stderr.contains("\nhelp: "), "{}", ran.stderr);
        ran.stderr
    }

    fn export(&self) -> String {
        self.output("export", &[], "")
    }

    fn rows(&self) -> Vec<String> {
        let csv = self.output("export", &["--format", "csv"], "");
        csv.lines().skip(1).map(str::to_owned).collect()
    }
}

fn fixture(name: &str) -> String {
    format!("tests/fixtures/logs/{name}.json")
}

#[test]
fn importing_twice_changes_nothing() {
    let site = Site::new();
    let first = site.output("import", &[EXAMPLE], "");
    assert_eq!(first, format!("{EXAMPLE}: 40 submissions (40 new)\n"));
    let before = site.export();
    let second = site.output("import", &[EXAMPLE], "");
    assert_eq!(second, format!("{EXAMPLE}: 40 submissions (40 unchanged)\n"));
    assert_eq!(site.export(), before);
}

#[test]
fn a_known_id_is_a_rejudge_unless_it_is_someone_elses() {
    let site = Site::new();
    site.output("import", &[], &format!("{HEADER}1,5,ann,100,WJ,"));
    let summary = site.output("import", &[], &format!("{HEADER}1,5,ann,100,AC,7"));
    assert_eq!(summary, "standard input: 1 submission (1 rejudged)\n");
    let rows = format!("{HEADER}2,5,bo,100,AC,7\n1,5,bo,100,AC,7\n");
    let message = site.refused("import", &[], &rows);
    assert!(message.contains("line 3: submission 1 is by \"ann\""), "{message}");
    assert_eq!(site.rows(), ["1,5,ann,100,AC,7,,"]);
}

#[test]
fn an_older_or_thinner_log_erases_nothing() {
    let site = Site::new();
    let full = "id,time,user,problem,verdict,runtime_ms,memory_kb,language\n";
    site.output("import", &[], &format!("{full}1,5,ann,100,AC,7,64,Go\n2,6,bo,100,AC,9,32,C"));
    let older = format!("{HEADER}2,6,bo,100,AC,\n1,5,ann,100,In queue,0\n1,5,ann,100,WJ,");
    assert!(site.output("import", &[], &older).contains("(3 unchanged)"));
    assert_eq!(site.rows(), ["1,5,ann,100,AC,7,64,Go", "2,6,bo,100,AC,9,32,C"]);

    // Another verdict is another run of the same program.
    site.output("import", &[], &format!("{HEADER}1,5,ann,100,WA,\n2,6,bo,100,AC,8"));
    assert_eq!(site.rows(), ["1,5,ann,100,WA,,,Go", "2,6,bo,100,AC,8,32,C"]);
}

#[test]
fn a_bad_row_leaves_nothing_of_its_file_and_spares_the_others() {
    let (site, clean) = (Site::new(), Site::new());
    let rows: String = (100..10_100).map(|id| format!("{id},5,u{id},new,AC,1\n")).collect();
    let bad = site.path("bad.csv");
    fs::write(&bad, format!("{HEADER}{rows}99,5,ann,100,Meh,1\n")).unwrap();
    let message = site.refused("import", &[&bad, EXAMPLE], "");
    let expected = "bad.csv was not imported: line 10002, verdict: \"Meh\"";
    assert!(message.contains(expected), "{message}");
    clean.output("import", &[EXAMPLE], "");
    assert_eq!(site.export(), clean.export());
}

#[test]
fn a_missing_file_makes_no_database() {
    let site = Site::new();
    assert!(site.refused("import", &["absent.csv"], "").contains("absent.csv"));
    assert!(site.refused("export", &[], "").contains("no site here"));
    assert_eq!(site.0.path().read_dir().unwrap().count(), 0);
}

#[test]
fn options_say_what_a_file_leaves_open() {
    let site = Site::new();
    let log = "Run ID;User;Task;Result;CPU;Memory;Date\n1;ann;100;-1;0,25;2;01/02/2024 06:00\n";
    let options =
        "--verdict -1=WA --runtime-unit s --memory-unit mb --date-order dmy --time-zone +06:00";
    site.output("import", &Vec::from_iter(options.split(' ')), log);
    assert_eq!(site.rows(), ["1,1706745600,ann,100,WA,250,2048,"]);
    assert_eq!(site.run("import", &["--verdict", "a=b"], log).code, 2);
}

#[test]
fn uhunt_replies_come_in_either_order() {
    let (problems, history) = (fixture("uhunt-p"), fixture("uhunt-subs-user"));
    let apart = Site::new();
    assert!(apart.refused("import", &[&history], "").contains("/api/p"));
    apart.output("import", &[&problems], "");
    apart.output("import", &[&history], "");
    assert_eq!(apart.rows()[1], "9002,1700000200,ann,100,AC,120,,C++11");
    let piped = fs::read_to_string(&history).unwrap();
    for files in [[&*history, &problems], [&problems, &history], ["-", &problems]] {
        let site = Site::new();
        site.output("import", &files, &piped);
        assert_eq!(site.export(), apart.export());
    }
}

#[test]
fn an_export_reads_back_to_the_same_site() {
    let site = Site::new();
    let files =
        ["uhunt-p", "uhunt-cpbook-3", "codeforces-status", "atcoder-submissions"].map(fixture);
    site.output("import", &files.each_ref().map(String::as_str), "");
    let more = r#"{"user": "Zoë \"Z\"", "former_names": ["zoe"]}
        {"id": 1, "time": "1970-08-23T06:15:31Z", "user": "zoe", "problem": "A", "verdict": "AC"}"#;
    site.output("import", &[], more);
    let exported = site.export();
    for kept in ["Señor Blocks", "\"cp3\"", "[\"zoe\"]", "\"uhunt_pid\":37", "502/di"] {
        assert!(exported.contains(kept), "{kept}");
    }
    for name in ["backup.jsonl", "backup.jsonl.gz"] {
        let (backup, copy) = (site.path(name), Site::new());
        site.output("export", &["-o", &backup], "");
        copy.output("import", &[&backup], "");
        assert_eq!(copy.export(), exported);
    }
    assert!(fs::read(site.path("backup.jsonl.gz")).unwrap().starts_with(&[0x1f, 0x8b]));
    let csv = site.run("export", &["-o", &site.path("runs.csv")], "");
    assert!(csv.stderr.contains("CSV leaves out"), "{}", csv.stderr);
}

#[test]
fn an_empty_site_reads_back_too() {
    let site = Site::new();
    site.output("import", &[], HEADER);
    let summary = Site::new().output("import", &[], &site.export());
    assert_eq!(summary, "standard input: nothing to import\n");
}

#[test]
fn csv_has_no_live_formulas_and_reads_back() {
    let (site, copy) = (Site::new(), Site::new());
    let run = r#"{"id": 1, "time": 5, "user": "=1+1", "problem": "@a,b", "verdict": "AC"}"#;
    site.output("import", &[], run);
    assert_eq!(site.rows(), ["1,5,'=1+1,\"'@a,b\",AC,,,"]);
    copy.output("import", &[], &site.output("export", &["--format", "csv"], ""));
    assert_eq!(copy.export(), site.export());
}

#[test]
fn export_never_overwrites_the_database() {
    let site = Site::new();
    site.output("import", &[EXAMPLE], "");
    site.refused("export", &["-o", &site.path("site.db")], "");
    site.refused("export", &["-o", &site.path("absent/backup.jsonl")], "");
    assert_eq!(site.rows().len(), 40);
}

#[test]
fn a_json_key_that_could_be_the_running_time_is_not_dropped_silently() {
    let folder = tempfile::tempdir().unwrap();
    let database = folder.path().join("site.db");
    let row = r#"{"id": 1, "time": 1700000000, "user": "ann", "problem": "100", "verdict": "AC", "took": 5}"#;
    let ran = crate::support::run(&["import", "--db", database.to_str().unwrap(), "-"], row);
    assert!(ran.code == 0 && ran.stderr.contains("were not read: \"took\""), "{}", ran.stderr);
}

#[test]
fn a_second_file_does_not_replace_the_list_that_the_first_has_just_made() {
    let site = Site::new();
    let files = ["a.csv", "b.csv"].map(|name| site.path(name));
    for (file, problem) in files.iter().zip([100, 200]) {
        fs::write(file, format!("chapter,problem\nGraphs,{problem}\n")).unwrap();
    }
    let message = site.refused("import", &["--list", "week", &files[0], &files[1]], "");
    assert!(message.contains("b.csv was not imported"), "{message}");
    assert!(site.export().contains("100"));
}

#[test]
fn an_export_does_not_overwrite_the_token() {
    let site = Site::new();
    site.output("import", &[EXAMPLE], "");
    let token = site.path("site.db-token");
    fs::write(&token, "secret").unwrap();
    site.refused("export", &["-o", &token], "");
    assert_eq!(fs::read_to_string(token).unwrap(), "secret");
}
