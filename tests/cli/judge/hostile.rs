//! Packages that are broken, too large, or lead outside. All that they aim at is the test's own.

use std::io::{Cursor, Write};
use std::os::unix::fs::symlink;

use zip::write::SimpleFileOptions;

use super::*;
use crate::limits::claiming;
use crate::server::upsolve_in;

const PRIVATE: &str = "not for any package";
/// Its date has passed, so it ends even if it takes the set.
const PRACTICE: &str = "practice board.csv --team Us --until 2020-01-01 --listen 0 --packages";
const TEST: [(&str, &str); 3] =
    [("problem.yaml", ""), ("data/secret/1.in", "1 1"), ("data/secret/1.ans", "2")];

/// A text that begins with `->` makes a link.
pub fn zip(files: Files) -> Vec<u8> {
    let (mut zip, options) =
        (zip::ZipWriter::new(Cursor::new(Vec::new())), SimpleFileOptions::default());
    for &(name, text) in files {
        match text.strip_prefix("->") {
            Some(target) => zip.add_symlink(name, target, options).unwrap(),
            None => {
                zip.start_file(name, options).unwrap();
                zip.write_all(text.as_bytes()).unwrap();
            }
        }
    }
    zip.finish().unwrap().into_inner()
}

impl Desk {
    /// With a private file beside the set, where `TMPDIR` is too.
    fn guarded(files: Files) -> Self {
        let desk = Self::with(files);
        let own = [("board.csv", BOARD), ("sh.yaml", ONLY_SH), ("a.sh", SUM_IN_SH)];
        write_all(desk.0.path(), &[&own[..], &[("private/file", PRIVATE)]].concat());
        desk
    }

    /// All that a command prints. It must leave nothing, and neither show nor change the private file.
    #[track_caller]
    fn said(&self, command: &str, code: i32) -> String {
        let count = || ["", "private"].map(|it| fs::read_dir(self.path(it)).unwrap().count());
        let (before, mut upsolve) = (count(), upsolve_in(self.0.path()));
        let ran =
            upsolve.args(command.split(' ')).args(["--languages", "sh.yaml"]).output().unwrap();
        let said = String::from_utf8([ran.stdout, ran.stderr].concat()).unwrap();
        assert!(ran.status.code() == Some(code) && !said.contains(PRIVATE), "{command}: {said}");
        assert_eq!(
            (count(), &*fs::read_to_string(self.path("private/file")).unwrap()),
            (before, PRIVATE)
        );
        said
    }

    #[track_caller]
    fn assert_refused(&self, package: &str, words: &str) {
        for command in
            [format!("judge {package} a.sh"), format!("{PRACTICE} set --problems A=sums,B=")]
        {
            let said = self.said(&command, 1);
            assert!(said.contains(words) && said.contains("\nhelp: "), "{command}: {said}");
        }
    }
}

#[test]
fn a_broken_or_swollen_package_is_refused_with_the_reason() {
    let long = "x".repeat(100_000);
    let aliases = format!("a: &a {long}\nname: [{}]", "*a,".repeat(999));
    let (constant, uses) = (format!("constants: {{k: {long}}}"), "{{k}}".repeat(9999));
    let packages: [(Files, _); 8] = [
        (&[("problem.yaml", "name: [")], "problem.yaml: "),
        (&[("problem.yaml", "limits: {memory: 0}")], "limits.memory"),
        (&[("problem.yaml", "limits: {time_limit: .nan}")], "is no time limit"),
        (&[(".timelimit", "soon")], "is no number"),
        (&[("problem.yaml", &aliases)], "aliases written out"),
        (&[("domjudge-problem.ini", &long.repeat(3))], "256 KiB"),
        (&[("problem.yaml", &constant), ("data/testdata.yaml", &uses)], "constants are filled in"),
        (&[(&format!("data/secret/{}1.in", "a/".repeat(16)), "")], "16 folders"),
    ];
    for (files, words) in packages {
        Desk::guarded(files).assert_refused("set/sums", words);
    }

    let desk = Desk::guarded(&[]);
    fs::File::create(desk.path("set/sums/data/secret/1.in"))
        .unwrap()
        .set_len((1 << 30) + 1)
        .unwrap();
    desk.assert_refused("set/sums", "data/secret/1.in: more than 1024 MiB");

    // Filled in one after another, these would come to 2^40 copies.
    let doubling =
        (10..50).map(|it| format!("\n  k{it}: '{0}{0}'", format!("{{{{k{}}}}}", it + 1)));
    let settings =
        format!("name: &n !t Sums\nsource: *n\nconstants:{}", String::from_iter(doubling));
    let desk = Desk::guarded(&[("problem.yaml", &settings), ("data/testdata.yaml", "# {{k10}}")]);
    assert!(desk.said("judge set/sums a.sh", 0).contains("Accepted"));
}

#[test]
fn no_link_in_a_folder_leads_out_or_on_for_ever() {
    for (link, target) in [
        ("problem.yaml", "private/file"),
        (".timelimit", "private/file"),
        ("domjudge-problem.ini", "private/file"),
        ("data/testdata.yaml", "private/file"),
        ("data/secret/1.ans", "private/file"),
        ("data/secret/more", "private"),
        ("output_validator", "private"),
    ] {
        let desk = Desk::guarded(&[]);
        let link = desk.path("set/sums").join(link);
        let _ = fs::remove_file(&link);
        symlink(desk.path(target), link).unwrap();
        desk.assert_refused("set/sums", "leads out of the package");
    }

    let desk = Desk::guarded(&[]);
    symlink(".", desk.path("set/sums/data/secret/again")).unwrap();
    desk.assert_refused("set/sums", "16 folders");
    for (folder, words) in
        [("data/secret", "files among the tests"), ("output_validator", "files in a program")]
    {
        let desk = Desk::guarded(&[("many/0", ""), (&format!("{folder}/v.sh"), "")]);
        for name in 1..230 {
            fs::write(desk.path(&format!("set/sums/many/{name}")), "").unwrap();
            symlink(desk.path("set/sums/many"), desk.path(&format!("set/sums/{folder}/{name}")))
                .unwrap();
        }
        assert!(desk.said("judge set/sums a.sh", 1).contains(words));
    }
}

#[test]
fn no_zip_leads_out_or_unpacks_without_end() {
    let desk = Desk::guarded(&[]);
    fs::remove_dir_all(desk.path("set/sums")).unwrap();
    let private = desk.path("private").display().to_string();
    let with = |files: Files| zip(&[files, &TEST].concat());
    let put = |bytes: &[u8]| fs::write(desk.path("set/sums.zip"), bytes).unwrap();
    // It is unpacked three folders below TMPDIR.
    let cases = [
        (with(&[("../../../private/file", "")]), "Invalid file path"),
        (with(&[("..\\..\\..\\private\\new", "")]), "Invalid file path"),
        (with(&[("out", &format!("->{private}")), ("out/file", "")]), "escapes"),
        (with(&[(".timelimit", "->../../../private/file")]), "escapes"),
        // The first link stays inside until the second is made.
        (with(&[("out", "->a/a/a/../../../private"), ("a", "->.")]), "escape"),
        (
            with(&[
                ("a/a/a/a", ""),
                ("b", "->a/a/a"),
                ("out", "->b/../../../private"),
                ("./b", "->."),
            ]),
            "unpacked",
        ),
        (with(&[("data", "a file where a folder is needed")]), "unpacked"),
        (with(&[])[..99].to_vec(), "cannot be unpacked"),
        (claiming(zip(&[("problem.yaml", &"#".repeat(99_999))]), 9), "cannot be unpacked"),
    ];
    for (bytes, words) in cases {
        put(&bytes);
        desk.assert_refused("set/sums.zip", words);
    }

    // An absolute path counts from the top, and of two entries for one file the later stands.
    put(&with(&[(&format!("{private}/file"), ""), ("data\\secret\\1.ans", "3")]));
    assert!(desk.said("judge set/sums.zip a.sh", 0).contains("Accepted"));

    // This claims exactly the limit, which the ZIP around it counts towards.
    let names = Vec::from_iter((0..8).map(|it| it.to_string()));
    let mut bomb = zip(&Vec::from_iter(names.iter().map(|it| (&**it, ""))));
    let entries =
        Vec::from_iter((0..bomb.len()).filter(|&at| bomb[at..].starts_with(b"PK\x01\x02")));
    entries.iter().for_each(|at| bomb[at + 27] = 0x80);
    put(&crate::sources::zipped([("sums.zip".into(), bomb.clone())]));
    let said = desk.said(&format!("{PRACTICE} set/sums.zip"), 1);
    assert!(said.contains("sums.zip: more than 16 GiB"), "{said}");
    bomb[entries[0] + 24] = 1;
    put(&bomb);
    desk.assert_refused("set/sums.zip", "more than 16 GiB");

    write_package(&desk.path("set/other"), &[]);
    desk.assert_refused("set/sums.zip", "more than 16 GiB");
}
