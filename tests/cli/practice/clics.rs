//! The CLICS API, asked as DOMjudge's `submit` client and the ICPC Resolver ask it.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::*;
use crate::server::{Reply, columns, output_in};

const TITLED: &str = "Rank,Team,A: Anthill,B: Bridges,Solved,Penalty\n1,Ants,1/10,2/250,2,280\n2,Bees,1/50,3/--,1,50\n3,Cats,,1/90,1,90\n";
const FEED: &str = "/contests/1/event-feed";

fn login(key: &str) -> String {
    format!("Basic {}", BASE64_STANDARD.encode(format!("anyone:{key}")))
}

fn get(server: &Server, key: &str, path: &str) -> Reply {
    server.request("GET", &format!("/clics/api{path}"), &[("Authorization", &login(key))], "")
}

/// `files` are names with their sources.
fn submit(
    server: &Server,
    key: &str,
    [problem, language]: [&str; 2],
    files: &[[&str; 2]],
) -> Reply {
    let part = |name: &str, text: &str| {
        format!("--cut\r\nContent-Disposition: form-data; name={name}\r\n\r\n{text}\r\n")
    };
    let mut form = part("\"problem\"", problem) + &part("\"language\"", language);
    for [name, source] in files {
        form += &part(&format!("\"code[]\"; filename=\"{name}\""), source);
    }
    let headers =
        [("Authorization", &*login(key)), ("Content-Type", "multipart/form-data; boundary=cut")];
    server.request("POST", "/clics/api/contests/1/submissions", &headers, &(form + "--cut--\r\n"))
}

#[track_caller]
fn assert_refused(reply: &Reply, status: u16, words: &str) {
    assert_eq!((reply.status, &reply.json()["code"]), (status, &json!(status)), "{}", reply.body);
    assert!(reply.json()["message"].as_str().unwrap().contains(words), "{}", reply.body);
}

fn team_key(server: &Server, id: u32) -> String {
    server.team_keys(id).remove(0)
}

/// A practice of the team Us, where both problems ask for twice a number.
fn judged(club: &Club) -> Server {
    for package in ["one", "two"] {
        for (name, text) in [
            ("problem.yaml", "name: Twice\n"),
            (".timelimit", "5\n"),
            ("data/secret/1.in", "21\n"),
            ("data/secret/1.ans", "42\n"),
        ] {
            let path = club.path(&format!("set/{package}/{name}"));
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
    }
    club.practice(&["--team", "Us", "--packages", "set", "--problems", "one,two"])
}

#[cfg(target_os = "linux")]
#[test]
fn a_team_submits_in_the_language_that_it_names() {
    crate::support::needs!("python3");
    let club = Club::with(TITLED);
    let server = judged(&club);
    let key = team_key(&server, 1);
    let send = |name| submit(&server, &key, ["B", "python3"], &[[name, "print(2 * int(input()))"]]);
    assert_eq!(columns(&get(&server, &key, "/contests").json(), &["id", "shortname"]), ["1 1"]);
    let languages = get(&server, &key, "/v4/contests/1/languages").json();
    let languages = columns(&languages, &["id", "extensions", "entry_point_required"]);
    assert!(languages.contains(&r#"python3 ["py","py3"] false"#.to_owned()), "{languages:?}");
    assert_refused(&send("b.py"), 409, "has not begun");

    seek(&server, "0:20");
    let sent = send("b.c").json();
    assert!(sent["time"].as_str().unwrap().parse::<jiff::Timestamp>().is_ok());
    let fields = ["id", "team_id", "problem_id", "language_id", "contest_time"];
    assert_eq!(columns(&json!([sent]), &fields), ["1 our-1 B python3 0:20:00.000"]);
    await_rows(&server, "Ants 1 10, Us 1 20, Bees 0 0, Cats 0 0");
    assert!(server.get("/clics/team/submission/1").body.contains("your team's page"));
}

#[test]
fn a_wrong_submission_is_refused_with_the_reason_and_leaves_no_run() {
    let club = Club::with(TITLED);
    let server = judged(&club);
    let (key, file) = (&*team_key(&server, 1), ["a.py", "print(1)"]);
    seek(&server, "0:20");
    for (key, choice, files, status, words) in [
        (key, ["A", "python3"], 2, 400, "one source file, and this has 2"),
        (key, ["A", "python3"], 0, 400, "one source file, and this has 0"),
        (key, ["Z", "python3"], 1, 400, "\"A\", \"B\""),
        (key, ["A", "cobol"], 1, 400, "there is no language \"cobol\""),
        ("a guess", ["A", "python3"], 1, 401, "as the password"),
        (TOKEN, ["A", "python3"], 1, 403, "only a team"),
    ] {
        assert_refused(&submit(&server, key, choice, &vec![file; files]), status, words);
    }
    let path = "/clics/api/contests/1/submissions";
    let as_json = server.request("POST", path, &[("Authorization", &login(key))], "{}");
    assert_refused(&as_json, 400, "multipart form");
    assert_refused(&server.get(path), 405, "another method");
    assert_refused(&get(&server, key, "/contests/1/scoreboard"), 404, "no such route");
    assert_eq!(server.desk(1)["run_count"], 0);
}

#[test]
fn all_but_the_coach_get_the_same_bytes_whatever_the_future_and_the_freeze_hold() {
    let other =
        TITLED.replace("1/10,2/250,2,280", "1/10,2/--,1,10").replace("3/--,1,50", "3/245,2,335");
    let [one, other] = [(TITLED, "AC"), (&other, "WA")].map(|(board, verdict)| {
        let club = Club::with(board);
        let server = club.practice(&["--team", "Us"]);
        let keys = [String::new(), team_key(&server, 1)];
        let look = || {
            let paths = [
                "",
                "/contests",
                "/contests/1",
                "/contests/1/problems",
                "/contests/1/languages",
                FEED,
            ];
            let replies =
                keys.iter().flat_map(|key| paths.map(|path| get(&server, key, path).body));
            replies.collect::<String>()
        };
        let waiting = look();
        seek(&server, "4:30");
        enter(&server, "A", verdict);
        let frozen = look();
        seek(&server, "5:00");
        [waiting, frozen, look()]
    });
    assert_eq!(one, other);
    let tells = |word| one.each_ref().map(|it| it.contains(word));
    assert_eq!(tells("Anthill"), [false, true, true]);
    assert_eq!(tells(r#""name":"board""#), [false, false, true]);
}

#[test]
fn a_key_lists_its_own_contests_and_opens_a_guarded_one() {
    let club = Club::with(TITLED);
    let server = club.practice(&["--team", "Us"]);
    for team in ["Us", "Them"] {
        output_in(
            club.0.path(),
            &["practice", "board.csv", "--new", "--team", team, "--listen", "0"],
        );
    }
    let [us, them] = [1, 3].map(|id| team_key(&server, id));
    let ids = |key: &str| columns(&get(&server, key, "/contests").json(), &["id"]).concat();
    assert_eq!(
        ["", TOKEN, &key_of(&server, 2), &us, &them].map(ids),
        ["123", "123", "2", "12", "3"]
    );
    assert_refused(&get(&server, "a guess", "/contests"), 401, "as the password");

    seek(&server, "1:00");
    assert_eq!(ids(&us), "1", "only the one that is on");
    let status = |key: &str| get(&server, key, "/contests/1/problems").status;
    assert_eq!(["", &them, &key_of(&server, 2), &us].map(status), [403, 403, 403, 200]);
    let elsewhere = [("Authorization", &*login(TOKEN))];
    server.request("GET", &format!("{CONTEST}/desk"), &elsewhere, "").error(401);
}

#[test]
fn the_coach_gets_every_verdict_once_the_time_is_up_and_the_room_stays_frozen() {
    let club = Club::with(TITLED);
    let server = club.practice(&["--team", "Us"]);
    let coach = key_of(&server, 1);
    seek(&server, "4:30");
    enter(&server, "A", "AC");
    assert_refused(&get(&server, &coach, FEED), 409, "when the time is up");
    seek(&server, "5:00");
    for key in ["", &team_key(&server, 1)] {
        assert_refused(&get(&server, key, FEED), 401, "the coach's");
    }

    let feed = get(&server, &coach, FEED).body;
    assert_eq!(rows(&server, 1), "Ants 1 10, Bees 1 50, Cats 1 90, Us 0 0");
    fs::write(club.path("feed.ndjson"), &feed).unwrap();
    let board = output_in(club.0.path(), &["standings", "feed.ndjson", "--format", "json"]);
    let board: Value = serde_json::from_str(&board).unwrap();
    reveal(&server, "all");
    assert_eq!(
        columns(&board["rows"], &["team", "solved", "penalty"]).join(", "),
        rows(&server, 1)
    );
    assert_eq!(get(&server, TOKEN, FEED).body, feed);

    let last: Value = serde_json::from_str(feed.lines().last().unwrap()).unwrap();
    assert!(last["data"]["finalized"].is_string() && last["data"]["end_of_updates"].is_string());
    let resumed = format!("{FEED}?since_token={}", last["token"].as_str().unwrap());
    assert_refused(&get(&server, &coach, &resumed), 400, "cannot be resumed");
}

#[test]
fn the_feed_leaves_out_a_disqualified_ghost() {
    let club = Club::with("Team,A,Solved,Penalty\nAnts,1/50,1,50\nCrows (DQ),1/10,1,10\n");
    let server = club.practice(&["--team", "Us"]);
    seek(&server, "5:00");
    let feed = get(&server, TOKEN, FEED).body;
    assert!(feed.contains("Ants") && !feed.contains("Crows"), "{feed}");
}
