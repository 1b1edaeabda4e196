//! Every name holds markup, quotes, a formula, terminal escapes and a change of direction, and
//! stays text in every output. Each check also looks for the names, so an empty output fails.
#![cfg(target_os = "linux")]

use std::collections::BTreeSet;
use std::fs;
use std::io::{BufRead, BufReader, Cursor};
use std::process::{Command, Stdio};

use calamine::Reader;
use html5gum::{DefaultEmitter, Token, Tokenizer};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::server::{Server, TOKEN, submission, upsolve_in};

/// Every hostile name has it, and no escaping changes it.
const MARK: &str = "EVIL";
const OVERRIDE: char = '\u{202e}';

/// For the site, which refuses control characters in a name.
fn name(of: &str) -> String {
    format!("={MARK}{of}\" evil=\"' evil='></script></title><evil>&lt;,{OVERRIDE}א<!--?#%")
}

fn with_escapes(of: &str) -> String {
    name(of) + "\x1b]0;t\x07\x1b[2J\u{9b}2J\r."
}

/// As much of it as a file can be called.
fn file_name(of: &str) -> String {
    with_escapes(of).replace('/', "")
}

fn encoded(name: &str) -> String {
    utf8_percent_encode(name, NON_ALPHANUMERIC).to_string()
}

#[track_caller]
fn assert_cannot_steer(text: &str, place: &str) {
    let steers = |c: char| c == OVERRIDE || c.is_control() && !matches!(c, '\n' | '\t');
    assert!(!text.contains(steers), "{place}: {text:?}");
}

#[track_caller]
fn assert_has_no_formula(csv: &str, place: &str) {
    let mut rows =
        csv::ReaderBuilder::new().has_headers(false).flexible(true).from_reader(csv.as_bytes());
    for row in rows.records().map(Result::unwrap) {
        assert!(row.iter().all(|cell| !cell.starts_with('=')), "{place}: {row:?}");
    }
}

/// Parses it as a browser would, and returns the addresses that it links to.
#[track_caller]
fn assert_markup_is_text(html: &str, place: &str) -> Vec<String> {
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    let mut links = Vec::new();
    for token in Tokenizer::new_with_emitter(html, emitter).flatten() {
        match token {
            Token::StartTag(tag) => {
                let attribute = |name: &str| tag.attributes.get(name.as_bytes());
                assert!(*tag.name != b"evil" && attribute("evil").is_none(), "{place}: {tag:?}");
                let link = attribute("href").filter(|_| *tag.name == b"a");
                links.extend(link.map(|link| String::from_utf8_lossy(link).into_owned()));
            }
            Token::Comment(comment) => panic!("{place}: {comment:?}"),
            _ => {}
        }
    }
    assert!(!html.contains("<evil"), "{place}");
    links
}

/// A folder with a contest, a log, problems and a list.
struct Files(TempDir);

impl Files {
    fn new() -> Self {
        let row = |team, solved, minutes, statuses: Value| {
            json!({"user": {"id": with_escapes(team), "name": with_escapes(team), "organization": with_escapes("school")},
                   "score": {"value": solved, "time": [minutes, "min"]}, "statuses": statuses})
        };
        let solve = |minute| json!({"result": "AC", "time": [minute, "min"], "tries": 2});
        let miss = json!({"result": "RJ", "tries": 1});
        let problem = |it| json!({"alias": name(it), "title": with_escapes(it)});
        // The last total is wrong, so that notes and `check` name a team.
        let contest = json!({
            "type": "general", "version": "0.3.12", "series": [], "problems": [problem("A"), problem("B")],
            "contest": {"title": with_escapes("title"), "startAt": "2024-04-06T09:00:00Z", "duration": [5, "h"]},
            "sorter": {"algorithm": "ICPC", "config": {"penalty": [20, "min"], "timePrecision": "min"}},
            "rows": [row("ants", 2, 300, json!([solve(10), solve(250)])), row("bees", 1, 70, json!([solve(50), miss])),
                     row("cats", 1, 999, json!([miss, solve(90)]))],
        });
        let now = jiff::Timestamp::now().as_second();
        let runs = [("ann", "P", "AC"), ("ann", "Q", "WA"), ("bo", "P", "AC"), ("bo", "Q", "AC")];
        let runs = runs.into_iter().zip(1..).map(|((user, problem, verdict), id)| {
            let mut run = submission(id, &name(user), &name(problem), verdict, 10);
            (run["language"], run["time"]) =
                (name("language").into(), (now - 1000 + id as i64).into());
            run[with_escapes("column")] = 1.into();
            run
        });
        let url = format!("https://judge.example/{}", name("url"));
        let problems = ["P", "Q"]
            .map(|it| json!({"problem": name(it), "title": with_escapes("title"), "url": url}));
        let section = json!({"headings": [with_escapes("chapter"), name("section")], "problems": [name("P"), name("Q"), name("absent")]});
        let files = Self(tempfile::tempdir().unwrap());
        for (file, content) in [
            ("contest", contest),
            ("log", runs.collect()),
            ("problems", json!(problems)),
            ("list", json!({"list": name("list"), "sections": [section]})),
            ("bad", json!([submission(9, &with_escapes("user"), "P", "AC", 0)])),
        ] {
            fs::write(files.0.path().join(file_name(file)), content.to_string()).unwrap();
        }
        files
    }

    /// `@of` is a file, and `=of` a name.
    fn arguments(command: &str) -> Vec<String> {
        let word = |word: &str| match word.split_at(1) {
            ("@", of) => file_name(of),
            ("=", of) => name(of),
            _ => word.to_owned(),
        };
        command.split(' ').map(word).collect()
    }

    /// Returns standard output, having checked the notes and the errors.
    #[track_caller]
    fn run(&self, command: &str, code: i32) -> Vec<u8> {
        let ran = upsolve_in(self.0.path()).args(Self::arguments(command)).output().unwrap();
        let notes = String::from_utf8(ran.stderr).unwrap();
        assert_eq!(ran.status.code(), Some(code), "{command}: {notes}");
        assert_cannot_steer(&notes, command);
        assert!(notes.contains(MARK) || !ran.stdout.is_empty(), "{command}: {notes}");
        ran.stdout
    }

    #[track_caller]
    fn text(&self, command: &str, code: i32) -> String {
        let text = String::from_utf8(self.run(command, code)).unwrap();
        assert!(text.contains(MARK), "{command}: {text}");
        text
    }

    /// What a terminal is sent, by way of util-linux's `script`.
    #[track_caller]
    fn on_a_terminal(&self, command: &str) -> String {
        let quote = |word: &String| format!("'{}'", word.replace('\'', r"'\''"));
        let words =
            [vec![env!("CARGO_BIN_EXE_upsolve").to_owned()], Self::arguments(command)].concat();
        let line = Vec::from_iter(words.iter().map(quote)).join(" ");
        let mut script = Command::new("script");
        script.args(["-qc", &line, "/dev/null"]).envs([("NO_COLOR", "1"), ("SHELL", "/bin/sh")]);
        let shown = script.current_dir(&self.0).stdin(Stdio::null()).output().unwrap().stdout;
        let shown = String::from_utf8(shown).unwrap().replace("\r\n", "\n");
        assert!(shown.contains(MARK), "{command}: {shown}");
        shown
    }
}

#[test]
fn names_stay_text_in_every_command() {
    crate::support::needs!("script");
    let files = Files::new();
    assert_cannot_steer(&files.text("import @log @problems @list", 0), "import");
    for command in ["team add =us --members =ann", "season add @contest --team EVILus=EVILbees"] {
        assert_cannot_steer(&files.text(command, 0), command);
    }
    let tables = [
        ("team list", 0),
        ("season", 0),
        ("library", 0),
        ("timeline @contest", 0),
        ("standings @contest", 0),
        ("check @contest", 1),
        ("next =ann", 0),
    ];
    for (command, code) in tables {
        assert_cannot_steer(&files.text(command, code), command);
        let (csv, json) = (format!("{command} --format csv"), format!("{command} --format json"));
        assert_has_no_formula(&files.text(&csv, code), &csv);
        serde_json::from_str::<Value>(&files.text(&json, code)).expect(&json);
        for command in [csv, json] {
            assert_cannot_steer(&files.on_a_terminal(&command), &command);
        }
    }

    for target in ["clics", "srk", "ghost", "csv", "vjudge"] {
        let command = format!("convert @contest --to {target}");
        let written = files.run(&command, 0);
        fs::write(files.0.path().join(target), &written).unwrap();
        assert_cannot_steer(&files.text(&format!("standings {target}"), 0), &command);
        if target == "vjudge" {
            let mut workbook = calamine::Xlsx::new(Cursor::new(written)).unwrap();
            let sheet = workbook.sheet_names().remove(0);
            assert_eq!(workbook.worksheet_formula(&sheet).unwrap().used_cells().count(), 0);
        } else {
            assert_cannot_steer(&files.on_a_terminal(&command), &command);
        }
    }
    for command in ["convert @contest --to csv", "export --format csv"] {
        assert_has_no_formula(&files.text(command, 0), command);
    }
    for command in ["export", "export --format csv"] {
        assert_cannot_steer(&files.on_a_terminal(command), command);
    }
    for command in ["convert @contest --to html", "debrief @contest --team EVILbees"] {
        let page = files.text(command, 0);
        assert_markup_is_text(&page, command);
        assert!(page.contains(r#""Content-Security-Policy" content="default-src 'none'"#));
    }

    for command in [
        "replay @contest --speed 100000",
        "user rename =ann =anna",
        "user merge =anna =bo",
        "user remove =bo",
    ] {
        assert_cannot_steer(&files.text(command, 0), command);
    }
    for command in [
        "import @bad",
        "import @missing",
        "timeline @missing",
        "timeline @log",
        "timeline @contest @log",
        "timeline @contest --team @nobody",
        "debrief @contest --team EVIL",
        "convert @contest --to csv -o @contest",
        "next @nobody",
        "export --db @missing",
        "user remove @nobody",
        "rank @log",
        "elevator @log",
    ] {
        files.run(command, 1);
    }
    for command in ["rank @contest @log", "standings --at @log"] {
        files.run(command, 2);
    }
}

/// The first events of a stream, up to one with a name.
fn events(server: &Server, path: &str) -> String {
    let (mut stream, mut text) = (BufReader::new(server.stream(path)), String::new());
    while !(text.contains(MARK) && text.ends_with("\n\n")) {
        assert_ne!(stream.read_line(&mut text).unwrap(), 0);
    }
    let is_field =
        |line: &str| ["data:", "event:", "id:", "retry:"].iter().any(|it| line.starts_with(it));
    assert!(text.split(['\r', '\n']).all(|line| line.is_empty() || is_field(line)), "{text}");
    text.lines().filter_map(|line| line.strip_prefix("data:")).collect::<Vec<_>>().join("\n")
}

#[test]
fn names_stay_text_and_secrets_stay_secret_all_over_the_site() {
    let files = Files::new();
    files.run("import --db @site @log @problems @list", 0);
    let arguments = Files::arguments("practice @contest --db @site --log-requests --team =us");
    let server =
        Server::in_folder(files.0.path(), &Vec::from_iter(arguments.iter().map(String::as_str)));
    let contest = |rest| format!("/api/v1/contests/1/{rest}");
    server.post(
        &contest("runs"),
        &json!({"team": name("us"), "problem": name("A"), "verdict": "AC", "at": 5}),
    );
    server.post(&contest("clock"), &json!({"at": "5:00"}));
    server.post(&contest("reveal"), &json!({"step": "all"}));
    server.write("POST", &contest("reopen"), "");
    let start = jiff::Timestamp::now().as_second() - 2000;
    let plan = json!({"title": name("title"), "users": [name("ann")], "problems": [name("P")], "start": start});
    server.post("/api/v1/contests", &plan);
    let refusal = json!({"team": with_escapes("nobody"), "problem": "A", "verdict": "AC"});
    assert!(server.write("POST", &contest("runs"), &refusal.to_string()).error(400).contains(MARK));
    let keys = [1, 2].map(|id| server.desk(id)["key"].as_str().unwrap().to_owned());
    let assert_no_secret = |text: &str, place: &str| {
        assert!(keys.iter().all(|key| !text.contains(key)) && !text.contains(TOKEN), "{place}");
    };
    server
        .request(
            "POST",
            "/api/v1/submissions",
            &[("Authorization", &format!("Bearer {}", keys[0]))],
            "",
        )
        .error(401);

    let (ann, nobody) = (encoded(&name("ann")), encoded(&with_escapes("nobody")));
    let missing = [
        "/",
        "/users/",
        "/problems/",
        "/lists/",
        "/contests/",
        "/contests/1/debrief/",
        "/problems?user=",
    ];
    let missing = missing.map(|start| format!("{start}{nobody}"));
    let queries = ["/search?q=", "/compare?q=", "/ranklist?group=", "/?zone=", "/problems?sort="];
    let queries = queries.map(|start| [&ann, &nobody, MARK].map(|it| format!("{start}{it}")));
    let mut unseen = Vec::from_iter(missing.iter().chain(queries.as_flattened()).cloned());
    unseen.extend(
        ["/", "/contests/1/coach", "/contests/1/debrief/our-1", "/contests/1/replay"]
            .map(String::from),
    );
    // One page for each path and set of parameters.
    let (mut seen, mut named) = (BTreeSet::new(), BTreeSet::new());
    while let Some(address) = unseen.pop() {
        let reply = server.get(&address);
        assert_no_secret(&format!("{:?}{}", reply.headers, reply.body), &address);
        if reply.status == 303 {
            continue;
        }
        assert_eq!(reply.status, if missing.contains(&address) { 404 } else { 200 }, "{address}");
        let policy = reply.headers["content-security-policy"].to_str().unwrap();
        assert!(
            policy.starts_with("default-src 'none'") && !policy.contains("unsafe"),
            "{address}"
        );
        assert_eq!(reply.headers["referrer-policy"], "no-referrer", "{address}");
        let path = address.split('?').next().unwrap();
        if reply.status == 200 && reply.body.contains(MARK) {
            named.insert(path.to_owned());
        }
        for link in assert_markup_is_text(&reply.body, &address) {
            let link = link.split('#').next().unwrap();
            let link =
                if link.starts_with('?') { format!("{path}{link}") } else { link.to_owned() };
            let kind = Vec::from_iter(link.split('&').map(|pair| pair.split('=').next()))
                .into_iter()
                .flatten();
            if link.starts_with('/') && seen.insert(String::from_iter(kind)) {
                unseen.push(link);
            }
        }
    }
    assert!(named.len() >= 24, "{named:#?}");

    let routes = [
        "p",
        "p/id/1",
        "p/subs/1/0/4000000000",
        "p/rank/1/1/9",
        "p/ranklist/1/1/2/2",
        "subs-user/1",
        "subs-pids/1,2/1/0",
        "rank/1/9",
        "ranklist/1/2/2",
        "poll/0",
        "contests",
        "contests/id/1",
        "contests/id/2",
        &format!("cpbook/{}", encoded(&name("list"))),
        &format!("solved-bits?unames={}", encoded(&json!([name("ann")]).to_string())),
        &format!("v1/users/{ann}/next"),
        &format!("v1/users/{nobody}/next"),
        &format!("v1/contests/{nobody}"),
        "v1/contests",
        "v1/contests/1",
        "v1/contests/1/board",
        "v1/untried",
        "v1/season",
    ];
    for route in routes {
        let reply = server.get(&format!("/api/{route}"));
        assert!(reply.json().to_string().contains(MARK), "{route}: {}", reply.body);
        let headers = ["content-type", "x-content-type-options"].map(|name| &reply.headers[name]);
        assert_eq!(headers, ["application/json", "nosniff"], "{route}");
        assert_no_secret(&reply.body, route);
    }

    let (rows, room) = (events(&server, "/events"), events(&server, "/contests/1/events"));
    assert_markup_is_text(&rows, "/events");
    assert!(room.lines().all(|data| serde_json::from_str::<Value>(data).is_ok()), "{room}");
    assert_no_secret(&(rows + &room), "events");

    let mut raw =
        BufReader::new(server.send(&format!("GET /{MARK}{OVERRIDE}\u{9b} HTTP/1.1\r\n\r\n")));
    raw.read_line(&mut String::new()).unwrap();
    let log = server.stop();
    assert!(log.contains(MARK));
    assert_cannot_steer(&log, "the log");
    assert_no_secret(&log, "the log");
}
