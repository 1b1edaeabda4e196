//! A practice that each team starts when it likes.

use std::io::{BufRead, BufReader};

use super::*;

const WINDOW: &str = "practice autumn.csv --team Owls Larks --until 2099-01-01";

fn start(server: &Server, key: &str) -> u16 {
    server.ask(key, "/api/v1/contests/1/start", Some(json!({}))).status
}

fn seek(server: &Server, team: &str, at: &str) {
    post(server, 1, "clock", json!({"team": team, "at": at, "running": false}));
}

fn board(server: &Server, key: &str) -> String {
    columns(&server.ask(key, "/api/v1/contests/1/board", None).json()["rows"], &["team", "solved"])
        .join(", ")
}

fn pass(server: &Server, key: &str) -> String {
    server.ask(key, "/api/v1/contests/1/team", None).json()["pass"].as_str().unwrap().to_owned()
}

#[test]
fn each_team_has_its_own_board_until_all_have_finished() {
    const UNTOLD: &str = "Ants 0, Bees 0, Cats 0, Larks 0, Owls 0";
    let club = Club::new();
    let server = club.start(WINDOW);
    let [owls, larks] = ["Owls", "Larks"].map(|it| key(&server, 1, it));
    assert_eq!(["", TOKEN, &owls].map(|key| start(&server, key)), [401, 403, 200]);
    assert!(
        server
            .ask(TOKEN, "/api/v1/contests/1/clock", Some(json!({"running": true})))
            .error(400)
            .contains("team")
    );
    seek(&server, "Owls", "0:30");
    post(&server, 1, "runs", json!({"team": "Owls", "problem": "A", "verdict": "AC"}));
    seek(&server, "Owls", "5:00");
    drop(server);

    let server = club.start(WINDOW);
    assert_eq!(start(&server, &owls), 200);
    assert_eq!(board(&server, &owls), "Ants 2, Owls 1, Bees 1, Cats 1");
    assert_eq!(["", TOKEN, &larks].map(|key| board(&server, key)), [UNTOLD; 3]);
    let room_pass = server.desk(1)["pass"].as_str().unwrap().to_owned();
    for (pass, status) in
        [(pass(&server, &owls), 200), (pass(&server, &larks), 404), (room_pass, 404)]
    {
        for page in ["debrief/our-1", "replay"] {
            assert_eq!(server.get(&format!("/contests/1/{page}?pass={pass}")).status, status);
        }
    }
    let upsolve = |team| {
        server
            .ask(
                TOKEN,
                "/api/v1/contests/1/runs",
                Some(json!({"team": team, "problem": "B", "verdict": "AC", "upsolve": true})),
            )
            .status
    };
    assert_eq!(["Owls", "Larks"].map(upsolve), [200, 400]);
    let homes = [&owls, &larks]
        .map(|key| server.ask(key, "/api/v1/team", None).json()["contests"][0].take());
    assert_eq!(columns(&json!(homes), &["title", "is_over"]), ["autumn true", "Practice false"]);
    assert_eq!((&homes[0]["result"]["rank"], club.results("Owls").len()), (&json!(2), 0));
    assert_eq!(server.json("/api/contests/id/1")["subs"], json!([]));

    start(&server, &larks);
    seek(&server, "Larks", "0:40");
    assert_eq!(board(&server, &larks), "Ants 1, Owls 1, Bees 0, Cats 0, Larks 0");
    seek(&server, "Larks", "5:00");
    assert_eq!(board(&server, ""), "Ants 2, Owls 1, Bees 1, Cats 1, Larks 0");
    assert_eq!(club.results("Owls"), [r#"autumn 2 3 1 30 ["B"]"#]);
}

#[test]
fn the_date_ends_it_for_a_team_that_never_came() {
    let club = Club::new();
    assert!(
        club.notes("practice autumn.csv --team Owls --until 2020-01-01 --listen 0", 1)
            .contains("has passed")
    );
    for date in ["9", "5/6/2099"] {
        assert!(
            club.notes(&format!("practice autumn.csv --team Owls --until {date}"), 1)
                .ends_with("18:00\"\n")
        );
    }
    let server = club.start(&format!("{WINDOW} --time-zone +07:00"));
    assert_eq!(server.json("/api/v1/contests/1")["until"], "2099-01-01T16:59:59Z");
    seek(&server, "Owls", "5:00");
    assert!(
        club.notes("practice autumn.csv --team Owls --until 2020-01-01", 1).contains("has passed")
    );
    fs::write(club.0.path().join("feed"), "").unwrap();
    assert!(
        club.notes("practice autumn.csv --team Owls --follow feed", 1)
            .contains("a clock of its own")
    );
    post(&server, 1, "", json!({"until": jiff::Timestamp::now().as_second() + 1}));
    let larks = key(&server, 1, "Larks");
    drop(server);
    std::thread::sleep(std::time::Duration::from_millis(1100));
    assert_eq!([club.results("Owls").len(), club.results("Larks").len()], [1, 0], "with no server");
    assert_eq!(club.json("library")[0]["seen_by"].as_array().unwrap().len(), 1);
    assert_eq!(start(&club.start(&format!("{WINDOW} --time-zone +07:00")), &larks), 409);
}

#[test]
fn a_stream_that_was_opened_with_a_replaced_link_goes_dark() {
    let club = Club::new();
    let server = club.start(WINDOW);
    seek(&server, "Owls", "1:00");
    let stream = server
        .stream(&format!("/contests/1/events?pass={}", pass(&server, &key(&server, 1, "Owls"))));
    let mut boards =
        BufReader::new(stream).lines().map(Result::unwrap).filter(|it| it.contains("\"stage\""));
    assert!(boards.next().unwrap().contains(r#""stage":"open""#));
    club.run("team link Owls --new");
    assert!(boards.next().unwrap().contains(r#""stage":"waiting""#));
}

#[test]
fn nobody_waits_for_a_team_that_has_left_the_club() {
    let club = Club::new();
    club.run("team add OWLS");
    let server = club.start(WINDOW);
    seek(&server, "Owls", "5:00");
    club.run("team remove Larks");
    assert_eq!(club.results("Owls").len(), 1);
    drop(server);
    assert_eq!(board(&club.start(WINDOW), ""), "Ants 2, Bees 1, Cats 1, OWLS 0");
}
