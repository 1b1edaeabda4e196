//! The manual is true: its examples print what it shows, and every command has one in its help.

use crate::support::output;

/// The words of every command, with its help. The program itself comes first.
pub fn helps() -> Vec<(Vec<String>, String)> {
    let (mut commands, mut helps) = (vec![Vec::new()], Vec::new());
    while let Some(command) = commands.pop() {
        let words: Vec<&str> = command.iter().map(String::as_str).chain(["--help"]).collect();
        let help = output(&words, "");
        let listed = help
            .lines()
            .skip_while(|line| *line != "Commands:")
            .skip(1)
            .take_while(|line| !line.is_empty());
        let names = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
        let names = names.filter(|name| !["", "help"].contains(name));
        commands.extend(names.map(|name| [command.as_slice(), &[name.to_owned()]].concat()));
        helps.push((command, help));
    }
    helps
}

#[test]
fn every_command_has_an_example_in_its_help() {
    for (command, help) in helps() {
        let example = help.split_once("Example").map_or("", |(_, example)| example);
        assert!(example.contains(" upsolve "), "{command:?}");
    }
}

#[cfg(unix)]
#[test]
fn every_console_example_prints_what_the_docs_show() {
    use std::path::Path;
    use std::{env, fs};

    let folder = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink(
        fs::canonicalize("examples").unwrap(),
        folder.path().join("examples"),
    )
    .unwrap();
    let binaries = Path::new(env!("CARGO_BIN_EXE_upsolve")).parent().unwrap();
    let search_path = format!("{}:{}", binaries.display(), env::var("PATH").unwrap());
    let pages = fs::read_dir("docs")
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .chain(["README.md".into()]);
    let mut examples = 0;
    for page in pages.filter(|path| path.extension().is_some_and(|it| it == "md")) {
        let text = fs::read_to_string(&page).unwrap();
        let blocks =
            text.split("```console").skip(1).map(|rest| rest.split("\n```").next().unwrap());
        for example in blocks.flat_map(|block| block.split("\n$ ").skip(1)) {
            let end = if example.contains("<<EOF") { "\nEOF\n" } else { "\n" };
            let (command, shown) =
                example.split_at(example.find(end).map_or(example.len(), |at| at + end.len()));
            let mut shell = assert_cmd::Command::new("sh");
            let ran = shell
                .args(["-c", command])
                .env("PATH", &search_path)
                .current_dir(&folder)
                .assert()
                .success();
            let printed = String::from_utf8_lossy(&ran.get_output().stdout);
            assert_eq!(printed.trim_end(), shown.trim_end(), "{}: {command}", page.display());
            examples += 1;
        }
    }
    assert!(examples >= 8, "only {examples} examples were found");
}
