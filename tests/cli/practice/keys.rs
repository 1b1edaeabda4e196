//! Each key on every route, with every method. The routes are read from the source, so that a new
//! one is tried too, and is taken to be none of a team's until it is listed here.

use std::collections::{BTreeMap, BTreeSet};

use super::*;
use crate::judge::{SUM_IN_SH, write_practice};
use crate::server::columns;
use crate::support::files_under;

/// What a key opens that is closed to the public. Run 1 is another team's.
const A_TEAMS: [&str; 7] = [
    "GET /api/v1/contests/1/team",
    "GET /api/v1/contests/1/problems/A",
    "GET /api/v1/contests/1/submissions",
    "GET /clics/api/contests/1/languages",
    "POST /api/v1/contests/1/start",
    "POST /api/v1/contests/1/submissions",
    "POST /clics/api/contests/1/submissions",
];
const THE_ROSTERS: [&str; 1] = ["GET /api/v1/team"];
const THE_CLUBS: [&str; 6] = [
    "GET /api/v1/season/desk",
    "GET /api/v1/season/boards/1",
    "POST /api/v1/season",
    "POST /api/v1/season/boards",
    "POST /api/v1/contests",
    "POST /api/v1/contests/upload",
];

/// Every path that a file with a router names, for a contest.
fn paths(contest: u32) -> BTreeSet<String> {
    let mut paths = BTreeSet::new();
    for file in files_under("src/web", "rs") {
        let text = fs::read_to_string(&file).unwrap();
        let code = text.split("#[cfg(test)]").next().filter(|it| it.contains(".route("));
        let pieces = Vec::from_iter(code.unwrap_or_default().split('"'));
        for pair in pieces.windows(2) {
            let (before, path) = (pair[0], pair[1]);
            let prefixes: &[_] = match () {
                () if before.ends_with("contest(") => &["/api/v1/contests/{id}"],
                () if !path.starts_with('/')
                    || path.contains([' ', '*'])
                    || path.contains("{{") =>
                {
                    &[]
                }
                () if file.ends_with("clics/mod.rs") && !path.starts_with("/clics") => {
                    &["/clics/api", "/clics/api/v4"]
                }
                () => &[""],
            };
            paths.extend(prefixes.iter().map(|prefix| format!("{prefix}{path}")));
        }
    }
    let id = contest.to_string();
    let filled = |path: String| {
        let value = |part| match part {
            "{id}" => &*id,
            "{label}" => "A",
            "{team}" => "our-2",
            "{name}" if path.starts_with("/assets") => "site.css",
            "{name}" => "ann",
            "{channels}" => "x",
            _ if part.starts_with('{') => "1",
            _ => part,
        };
        Vec::from_iter(path.split('/').map(value)).join("/")
    };
    let of_uhunt = ["/api/contests/id/1", "/api/subs-user/1", "/api/rank/1/9"].map(String::from);
    paths.into_iter().map(filled).filter(|it| it != "/clics/api/v4/").chain(of_uhunt).collect()
}

/// The status and the body. Of a room's stream it is the first message.
fn ask(server: &Server, key: &str, method: &str, path: &str) -> (u16, String) {
    let head = format!("{method} {path}?pass={key} HTTP/1.0\r\nAuthorization: Bearer {key}");
    let stream = server.send(&format!("{head}\r\nContent-Length: 2\r\n\r\n{{}}"));
    let mut lines = BufReader::new(stream).lines().map_while(Result::ok);
    let status = lines.next().unwrap()[9..12].parse().unwrap();
    lines.find(String::is_empty);
    let body = lines.take(if path == "/events" { 0 } else { usize::MAX });
    (status, body.take_while(|it| it != "event: clock").collect())
}

fn try_every_route(more: &[&str]) {
    let club = Club::with(BOARD);
    let args = [&write_practice(club.0.path())[..], &["--team", "Us", "Them"], more].concat();
    let server = Server::in_folder(club.0.path(), &args);
    server.submit(&[submission(1, "ann", "1", "AC", 1)]);
    server.post("/api/v1/season", &json!({"add_team": {"name": "Absent"}}));
    server.post("/api/v1/contests", &json!({"teams": ["Us"], "problems": ["1"]}));
    // Them's result is hidden by the freeze, or because it is later than the clock of Us.
    let clocks = match more {
        [] => vec![json!({"at": "4:30", "running": false})],
        _ => Vec::from(
            [("Them", "4:30"), ("Us", "0:10")]
                .map(|(team, at)| json!({"team": team, "at": at, "running": false})),
        ),
    };
    clocks.iter().for_each(|it| _ = server.post(&format!("{CONTEST}/clock"), it));
    let [us, them] = server.team_keys(1).try_into().unwrap();
    let source = format!("{SUM_IN_SH}# our own idea");
    let program = json!({"problem": "A", "filename": "a.sh", "source": source});
    server.ask(&them, &format!("{CONTEST}/submissions"), Some(program));
    assert_eq!(columns(&server.judged(), &["verdict"]), ["AC"]);

    let season = server.ask(TOKEN, "/api/v1/season/desk", None).json();
    let absent = columns(&season["teams"], &["name", "page"])
        .into_iter()
        .find(|it| it.starts_with("Absent"));
    let absent = absent.unwrap().split_once('#').unwrap().1.to_owned();
    let (guest, clubs) =
        (server.team_keys(2).remove(0), season["key"].as_str().unwrap().to_owned());
    let thems_pass = server.ask(&them, &format!("{CONTEST}/team"), None).json()["pass"].take();
    let mut secrets = vec![TOKEN.into(), key_of(&server, 2), "our own idea".into(), "4321".into()];
    let clubs_secrets = secrets.clone();
    secrets.extend([
        key_of(&server, 1),
        clubs.clone(),
        them,
        us.clone(),
        absent.clone(),
        guest.clone(),
    ]);
    secrets.extend(thems_pass.as_str().filter(|_| !more.is_empty()).map(String::from));
    let keys = [
        (&us, 1, [&A_TEAMS[..], &THE_ROSTERS].concat(), &secrets),
        (&absent, 1, THE_ROSTERS.into(), &secrets),
        (&guest, 1, Vec::new(), &secrets),
        // The second contest is not the club's.
        (&clubs, 2, THE_CLUBS.into(), &clubs_secrets),
    ];
    let stored = || ["upsolve.db", "upsolve.db-wal"].map(|it| fs::read(club.path(it)).unwrap());
    let state = || {
        let paths = ["contests/1/desk", "contests/2/desk", "contests/1/submissions", "season/desk"];
        (paths.map(|it| server.ask(TOKEN, &format!("/api/v1/{it}"), None).body), stored())
    };

    for path in paths(1) {
        assert_eq!(ask(&server, TOKEN, "PATCH", &path).0, 405, "{path} is not a route");
    }
    let replies = || {
        let (before, mut replies) = (state(), BTreeMap::new());
        for (key, contest, own, secrets) in &keys {
            for path in paths(*contest) {
                for method in ["GET", "POST", "DELETE", "PUT"] {
                    let route = format!("{method} {}", path.replace("/v4", ""));
                    let is_own = own.contains(&&*route);
                    if is_own && method == "POST" {
                        continue;
                    }
                    let (status, body) = ask(&server, key, method, &path);
                    let is_open = || method == "GET" && ask(&server, "", method, &path).0 == status;
                    let is_refused = matches!(status, 401 | 403 | 404 | 405);
                    assert!(is_own || is_refused || is_open(), "{key}: {route}: {status} {body}");
                    let shown = secrets.iter().find(|it| it != key && body.contains(&***it));
                    assert_eq!(shown, None, "{key}: {route}: {body}");
                    replies.insert((*key, method, path.clone()), (status, body));
                }
            }
        }
        assert!(state() == before, "something has changed");
        replies
    };

    let with_a_solve = replies();
    server.post(&format!("{CONTEST}/runs/1"), &json!({"verdict": "WA"}));
    for (asked, reply) in replies() {
        if *asked.0 != clubs && asked.2 != "/metrics" {
            assert_eq!(reply, with_a_solve[&asked], "{asked:?}");
        }
    }
    println!("{} paths, {} requests", paths(1).len(), with_a_solve.len());
}

#[test]
fn a_key_opens_only_its_own_routes_during_a_freeze() {
    try_every_route(&[]);
}

#[test]
fn a_key_opens_only_its_own_routes_while_each_team_has_its_clock() {
    try_every_route(&["--until", "2099-01-01"]);
}
