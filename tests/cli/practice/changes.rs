//! Changes that come late, twice, or from two devices.

use super::*;

fn ours(server: &Server) -> String {
    rows(server, 1).split(", ").find(|row| row.starts_with("Us")).unwrap().to_owned()
}

#[test]
fn revealed_results_are_locked_until_they_are_reopened() {
    let club = Club::with(BOARD);
    let server = club.practice(&MEMBERS);
    seek(&server, "0:30");
    server.submit(&[sent_now(1, "ann", "100", "AC")]);
    enter(&server, "B", "WA");
    seek(&server, "5:00");
    reveal(&server, "all");
    let results = rows(&server, 1);

    seek(&server, "2:00");
    assert_eq!(rows(&server, 1), "Ants 1 10, Us 1 30, Bees 1 50, Cats 1 90");
    assert_eq!(server.get("/contests/1/debrief/our-1").status, 200);
    server.submit(&[sent_now(2, "ann", "101", "AC"), sent_now(1, "ann", "100", "WA")]);
    let refused = [
        ("POST", "/runs", json!({"team": "Us", "problem": "B", "verdict": "AC"})),
        ("POST", "/runs/1", json!({"verdict": "AC"})),
        ("DELETE", "/runs/1", json!({})),
        ("POST", "", json!({"freeze": 0})),
        ("POST", "", json!({"teams": ["Them", "Us"]})),
        ("POST", "", json!({"add": ["Them"]})),
        ("POST", "", json!({"members": {"Us": []}})),
        ("POST", "", json!({"problems": {"A": "7"}})),
    ];
    for (method, path, body) in refused {
        let error = server.write(method, &format!("{CONTEST}{path}"), &body.to_string()).error(409);
        assert!(error.contains("reopen"), "{error}");
    }
    server.post(CONTEST, &json!({"title": "Week 1", "freeze": "1:00", "problems": ["100", "101"]}));
    assert!(server.desk(1)["warnings"].to_string().contains("since the results were locked"));
    drop(server);

    let server = club.practice(&[&MEMBERS[..], &["--freeze", "0:10"]].concat());
    seek(&server, "5:00");
    assert_eq!((rows(&server, 1), &server.json(CONTEST)["stage"]), (results, &json!("final")));
    reopen(&server);
    assert_eq!(ours(&server), "Us 0 0", "the rejudge counts now, and the later solve never does");
    seek(&server, "4:00");
    enter(&server, "B", "AC");
    seek(&server, "5:00");
    assert_eq!(server.json(CONTEST)["stage"], "revealing");
}

#[test]
fn a_board_that_is_final_with_no_reveal_is_locked_by_looking_back() {
    let club = Club::with(BOARD);
    let server = club.practice(&[&MEMBERS[..], &["--freeze", "0"]].concat());
    seek(&server, "5:00");
    server.post(
        &format!("{CONTEST}/runs"),
        &json!({"team": "Us", "problem": "A", "verdict": "AC", "at": 299}),
    );
    seek(&server, "2:00");
    server.submit(&[sent_now(1, "ann", "101", "AC")]);
    seek(&server, "5:00");
    assert_eq!(ours(&server), "Us 1 299");

    seek(&server, "1:00");
    reopen(&server);
    enter(&server, "B", "AC");
    assert_eq!(ours(&server), "Us 1 60");
}

#[test]
fn a_change_leaves_others_alone_and_a_stale_one_is_refused() {
    let club = Club::with(BOARD);
    let server = club.practice(&["--team", "Us", "Them"]);
    server.post(
        CONTEST,
        &json!({"add": ["Late"], "members": {"Us": ["ann"]}, "problems": {"A": "100"}}),
    );
    server.post(
        CONTEST,
        &json!({"title": "Week 1", "freeze": 30, "was": {"title": "", "freeze": 60}}),
    );
    let summary = server.post(CONTEST, &json!({"remove": ["Them"], "rename": {"Us": "Owls"}}));
    assert_eq!(summary["teams"], json!(["Owls", "Late"]));
    let stale = [
        (json!({"title": ""}), "the title is \"Week 1\" now"),
        (json!({"freeze": 60}), "the freeze is 0:30 now"),
        (json!({"members": {"Us": ["ann"]}}), "no team is called \"Us\" now"),
        (json!({"members": {"Owls": []}}), "are \"ann\" now"),
        (json!({"problems": {"A": ""}}), "is \"100\" now"),
    ];
    for (was, words) in stale {
        let error = server
            .write("POST", CONTEST, &json!({"title": "Lost", "was": was}).to_string())
            .error(409);
        assert!(error.contains(words), "{error}");
    }
    assert_eq!(server.json(CONTEST)["title"], "Week 1");

    let run = format!("{CONTEST}/runs/1");
    server
        .post(&format!("{CONTEST}/runs"), &json!({"team": "Owls", "problem": "A", "verdict": "?"}));
    server.post(&run, &json!({"verdict": "AC", "was": "?"}));
    server.write("POST", &run, r#"{"verdict": "WA", "was": "?"}"#).error(409);
    assert!(
        server.write("DELETE", &format!("{run}?was=%3F"), "").error(409).contains("changed to AC")
    );
    assert_eq!(server.write("DELETE", &format!("{run}?was=AC"), "").status, 204);
}

#[test]
fn the_command_that_followed_a_judge_returns_to_its_finished_practice() {
    let club = Club::with(BOARD);
    append(&club.path("feed.ndjson"), "");
    let server = club.practice(&["--follow", "feed.ndjson"]);
    seek(&server, "5:00");
    reveal(&server, "all");
    drop(server);
    let server = club.practice(&["--follow", "feed.ndjson"]);
    assert_eq!(server.json("/api/v1/contests").as_array().unwrap().len(), 1);
}

#[test]
fn a_likely_slip_in_a_plan_is_pointed_out() {
    let (server, start) = (Server::empty(), jiff::Timestamp::now().as_second() - 3600);
    let plan = json!({"users": ["ann"], "problems": ["100"], "duration": 2, "start": start});
    let notes = server.post("/api/v1/contests", &plan)["notes"].to_string();
    assert!(notes.contains("only 2 minutes") && notes.contains("start is in the past"), "{notes}");
}
