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
mod examples {
    use std::path::{Path, PathBuf};
    use std::process::{Command, Stdio};
    use std::{env, fs};

    use tempfile::TempDir;

    use crate::server::Server;
    use crate::support::files_under;

    /// A reader's folder, with the project's examples in it.
    struct Reader(TempDir);

    impl Reader {
        fn new() -> Self {
            let folder = tempfile::tempdir().unwrap();
            let examples = fs::canonicalize("examples").unwrap();
            std::os::unix::fs::symlink(examples, folder.path().join("examples")).unwrap();
            Self(folder)
        }

        fn shell(&self, script: &str) -> Command {
            let binaries = Path::new(env!("CARGO_BIN_EXE_upsolve")).parent().unwrap();
            let search_path = format!("{}:{}", binaries.display(), env::var("PATH").unwrap());
            let mut shell = Command::new("sh");
            shell.args(["-ec", script]).current_dir(&self.0).env_remove("UPSOLVE_TOKEN");
            shell.env("PATH", search_path).env("HOME", self.0.path());
            shell
        }

        #[track_caller]
        fn run(&self, script: &str) -> String {
            let ran = self.shell(script).output().unwrap();
            let [stdout, stderr] =
                [ran.stdout, ran.stderr].map(|it| String::from_utf8(it).unwrap());
            assert!(ran.status.success(), "{script}\n{stdout}{stderr}");
            stdout
        }

        /// On a free port of this machine, whatever the example says.
        fn serve(&self, line: &str) -> Server {
            let command = line.split(" #").next().unwrap().split(" --listen").next().unwrap();
            let mut shell = self.shell(&format!("exec {command} --listen 127.0.0.1:0"));
            Server::start(shell.stderr(Stdio::null()))
        }
    }

    /// Each page of the manual, with its blocks of one kind.
    fn blocks(kind: &str) -> Vec<(PathBuf, Vec<String>)> {
        let pages = files_under("docs", "md").into_iter().chain(["README.md".into()]);
        let blocks_of = |page: PathBuf| {
            let text = fs::read_to_string(&page).unwrap();
            let opening = format!("```{kind}\n");
            let blocks =
                text.split(&opening).skip(1).map(|rest| rest.split("\n```").next().unwrap());
            (page, blocks.map(|block| format!("\n{block}")).collect())
        };
        pages.map(blocks_of).collect()
    }

    #[test]
    fn every_console_example_prints_what_the_docs_show() {
        crate::support::needs!("python3");
        let (reader, mut examples) = (Reader::new(), 0);
        for (page, blocks) in blocks("console") {
            for example in blocks.iter().flat_map(|block| block.split("\n$ ").skip(1)) {
                let end = if example.contains("<<EOF") { "\nEOF\n" } else { "\n" };
                let (command, shown) =
                    example.split_at(example.find(end).map_or(example.len(), |at| at + end.len()));
                assert_eq!(
                    reader.run(command).trim_end(),
                    shown.trim_end(),
                    "{}: {command}",
                    page.display()
                );
                examples += 1;
            }
        }
        assert!(examples >= 8, "only {examples} examples were found");
    }

    #[test]
    fn every_shell_example_runs() {
        crate::support::needs!("curl");
        // These need a build, another program, a judge, or a person at the keys.
        const LEFT_OUT: [&str; 4] = ["cargo ", "sqlite3 ", "--follow", "upsolve replay"];
        let mut examples = 0;
        for (_, blocks) in blocks("sh").into_iter().filter(|(_, blocks)| !blocks.is_empty()) {
            let reader = Reader::new();
            reader.run("upsolve import examples/submissions.csv");
            for block in &blocks {
                examples += 1;
                if block.contains("curl ") {
                    let server =
                        reader.serve("upsolve practice examples/scoreboard.html --team Owls");
                    let script = block.replace("127.0.0.1:8080", &server.address);
                    reader
                        .run(&script.replace("curl ", "curl --fail-with-body --noproxy '*' -sS "));
                    continue;
                }
                for line in
                    block.lines().filter(|line| !LEFT_OUT.iter().any(|it| line.contains(it)))
                {
                    match line.starts_with("upsolve serve") || line.starts_with("upsolve practice")
                    {
                        true => assert_eq!(reader.serve(line).get("/healthz").status, 200),
                        false => drop(reader.run(line)),
                    }
                }
            }
        }
        assert!(examples >= 15, "only {examples} examples were found");
    }
}
