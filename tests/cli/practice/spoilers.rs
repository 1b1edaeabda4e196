//! What the rest of the site might tell of a practice.

use super::*;

/// Every public page and route that draws on the submissions, without the ids of events.
fn site_as_seen(server: &Server) -> Vec<String> {
    let events = server.json("/api/poll/0");
    let events = events.as_array().unwrap().iter().map(|event| event["msg"]["ver"].to_string());
    let routes = [
        "/api/p",
        "/api/p/rank/100/1/9",
        "/api/rank/1/9",
        "/api/solved-bits/1,2",
        "/api/subs-user/2",
        "/api/p/subs/100/0/2000000000",
        "/api/v1/untried?user=bo",
        "/ranklist",
        "/problems",
        "/problems/100",
        "/users/ann/solved",
        "/users/ann/next",
        "/users/ann/submissions",
        "/compare?q=ann",
    ];
    let body = |path| Some(server.get(path)).filter(|reply| reply.status == 200).expect(path).body;
    events.chain(routes.map(body)).collect()
}

#[test]
fn the_site_shows_a_frozen_verdict_as_pending_until_the_reveal() {
    let now = jiff::Timestamp::now().as_second();
    let [accepted, wrong] = ["AC", "WA"].map(|verdict| {
        let club = Club::with(BOARD);
        let server = club.practice(&MEMBERS);
        server.post(&format!("{CONTEST}/clock"), &json!({"start": now - 270 * 60}));
        server.submit(&[
            sent_at(1, now - 60, "bo", "100", "AC"),
            sent_at(2, now - 7200, "ann", "101", "AC"),
        ]);
        server.submit(&[sent_at(3, now - 60, "ann", "100", "PENDING")]);
        server.submit(&[sent_at(3, now - 60, "ann", "100", verdict)]);
        let mut seen = vec![site_as_seen(&server)];
        assert_eq!(server.desk(1)["runs"][0]["verdict"], verdict, "the coach sees it");
        seek(&server, "5:00");
        drop(server);

        let server = club.serve();
        seen.push(site_as_seen(&server));
        assert_eq!(solves(&server), ["bo 1", "ann 1"], "nothing else is withheld");
        reveal(&server, "all");
        let events = server.json("/api/poll/0");
        (seen, solves(&server), events.as_array().unwrap().last().unwrap()["msg"]["ver"].clone())
    });
    assert_eq!(accepted.0, wrong.0);
    assert_eq!(
        (accepted.1, accepted.2, wrong.2),
        (vec!["ann 2".into(), "bo 1".into()], json!(90), json!(70))
    );
}

fn solves(server: &Server) -> Vec<String> {
    crate::server::columns(&server.json("/api/rank/1/9"), &["username", "ac"])
}

#[test]
fn the_site_keeps_a_verdict_for_a_day_after_the_end_or_until_the_contest_is_deleted() {
    let (server, now) = (Server::empty(), jiff::Timestamp::now().as_second());
    let contest = |user: &str, id, end: i64| {
        server.submit(&[sent_at(id, end - 60, user, "100", "AC")]);
        server.post(
            "/api/v1/contests",
            &json!({"users": [user], "problems": ["100"], "start": end - 3600, "duration": 60}),
        );
    };
    contest("ann", 1, now - 23 * 3600);
    contest("bo", 2, now - 24 * 3600 + 2);
    let deadline = Instant::now() + Duration::from_secs(60);
    while solves(&server) != ["bo 1", "ann 0"] {
        assert!(Instant::now() < deadline, "{:?}", solves(&server));
        std::thread::sleep(Duration::from_millis(50));
    }
    server.write("DELETE", CONTEST, "");
    assert_eq!(solves(&server), ["ann 1", "bo 1"]);
}

#[test]
fn the_old_contests_name_and_its_problems_titles_wait_for_their_time() {
    let club = Club::with(&BOARD.replace(",A,B,", ",A: Anthill,B: Bridges,"));
    fs::rename(club.path("board.csv"), club.path("Autumn Open.csv")).unwrap();
    let server = Server::in_folder(
        club.0.path(),
        &[&["practice", "Autumn Open.csv"], &MEMBERS[..]].concat(),
    );
    server.write("POST", "/api/v1/problems", r#"[{"problem": "101", "title": "Ours"}]"#);
    let paths = [
        "/",
        "/contests",
        "/contests/1",
        "/contests/1/coach",
        "/api/v1/contests",
        CONTEST,
        "/api/contests",
        "/api/contests/id/1",
        "/problems",
    ];
    let telling = |words| {
        let bodies =
            paths.iter().map(|path| server.get(path).body).chain([Events::open(&server).message()]);
        bodies.filter(|body| body.contains(words)).count()
    };
    assert_eq!([telling("Autumn"), telling("Anthill")], [0, 0]);
    assert_eq!(server.desk(1)["contest"]["title"], "Autumn Open");
    seek(&server, "4:59");
    assert_eq!(telling("Autumn"), 0);
    assert_eq!(
        [100, 101].map(|code| server.json(&format!("/api/p/num/{code}"))["title"].take()),
        ["Anthill", "Ours"]
    );
    seek(&server, "5:00");
    assert_eq!(telling("Autumn"), 8);
}

#[test]
fn a_practice_that_is_further_on_shows_its_results_only_by_its_own_links() {
    let club = Club::with(BOARD);
    let server = club.practice(&["--team", "Us"]);
    seek(&server, "5:00");
    reveal(&server, "all");
    let mut watcher = Events::open(&server);
    watcher.message();

    // The same field in another format, with another title and length.
    let page = "<title>Other</title><table><tr><th>Team<th>A<th>B<tr><td>ANTS<td>+ 0:10<td>+1 4:10<tr><td>Bees<td>+ 0:50<td>-3</table>";
    fs::write(club.path("board.csv"), page).unwrap();
    let made = club.command(&["--team", "Them", "--duration", "2:00"]).output().unwrap();
    assert!(String::from_utf8(made.stderr).unwrap().contains("contest 1 has the same ghosts"));
    assert_eq!(std::io::read_to_string(watcher.0).unwrap(), "", "an open stream ends");

    let pass = |id| server.desk(id)["pass"].as_str().unwrap().to_owned();
    assert!(
        String::from_utf8(made.stdout)
            .unwrap()
            .contains(&format!("/contests/2?pass={}\n", pass(2)))
    );
    let paths =
        ["/contests/1", "/contests/1/replay", "/contests/1/debrief/1", "/api/v1/contests/1/board"];
    let statuses = |pass: &str| paths.map(|path| server.get(&format!("{path}?pass={pass}")).status);
    assert_eq!(
        [statuses(""), statuses(&pass(2)), statuses(&pass(1))],
        [[403; 4], [403; 4], [200; 4]]
    );
    server.get("/contests/1/events").error(403);
    assert_eq!(server.write("GET", paths[3], "").status, 200, "the token sees all");
    for path in [
        "/contests",
        "/contests/new",
        "/api/v1/contests",
        CONTEST,
        "/api/contests",
        "/api/contests/id/1",
    ] {
        let body = server.get(path).body;
        assert!(
            !body.contains("Ants") && !body.contains(">board<") && !body.contains("\"board\""),
            "{path}"
        );
    }

    server.post("/api/v1/contests/2/clock", &json!({"at": "2:00"}));
    server.post("/api/v1/contests/2/reveal", &json!({"step": "all"}));
    assert_eq!(statuses(""), [200; 4]);
}

#[test]
fn another_contest_shows_a_frozen_verdict_only_once_it_is_revealed() {
    let (server, now) = (Server::empty(), jiff::Timestamp::now().as_second());
    for freeze in [30, 0] {
        server.post("/api/v1/contests", &json!({"users": ["ann"], "problems": ["100"], "start": now - 3660, "duration": 60, "freeze": freeze}));
    }
    server.submit(&[
        sent_at(1, now - 120, "anne", "100", "AC"),
        sent_at(2, now - 9000, "ann", "7", "WA"),
    ]);
    server.write("POST", "/api/v1/users/anne/merge", r#"{"into": "ann"}"#);
    server.post("/api/v1/contests/2/reveal", &json!({"step": "all"}));
    assert_eq!((&*rows(&server, 2), solves(&server)), ("ann 0 0", vec!["ann 0".into()]));
    reveal(&server, "all");
    assert_eq!(rows(&server, 2), "ann 1 59");
}

#[test]
fn a_short_practice_that_is_over_does_not_name_the_contest_of_a_longer_one() {
    let club = Club::with(BOARD);
    let server = club.practice(&["--team", "Us", "--duration", "2:00", "--freeze", "0"]);
    club.command(&["--team", "Them", "--new"]).output().unwrap();
    server.post("/api/v1/contests/2/clock", &json!({"at": "2:30"}));
    seek(&server, "2:00");
    assert_eq!(
        [&server.json(CONTEST)["title"], &server.json(&format!("{CONTEST}/board"))["title"]],
        ["Practice"; 2]
    );
    server.write("DELETE", "/api/v1/contests/2", "");
    assert_eq!(server.json(CONTEST)["title"], "board");
}
