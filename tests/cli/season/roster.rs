//! Teams that last, and their keys.

use super::*;

fn home(server: &Server, key: &str) -> Option<Value> {
    let reply = server.ask(key, "/api/v1/team", None);
    assert_eq!(reply.status == 200, server.ask(key, "/api/v1/contests/1/team", None).status == 200);
    (reply.status == 200).then(|| reply.json())
}

#[test]
fn a_team_keeps_its_results_and_its_link_through_a_renaming() {
    let (club, server) = Club::with_a_practice("");
    reveal(&server);
    let larks = key(&server, 1, "Larks");
    club.run("season add regional.csv --team Larks=Hill_1");
    club.run("team rename larks Skylarks");
    club.run("practice winter.csv --roster");
    post(&server, 2, "", json!({"rename": {"Skylarks": "Woodlarks"}}));
    drop(server);
    assert!(club.notes("team rename Woodlarks owls", 1).contains("--merge"));
    assert!(
        club.notes("team rename Woodlarks Owls --merge", 1)
            .contains("contest 1: two teams are called")
    );
    club.run("team rename Woodlarks Larks_2");

    let server = club.start("practice winter.csv --roster");
    let page = home(&server, &larks).unwrap();
    assert_eq!(page["name"], "Larks 2");
    assert_eq!(
        columns(&page["contests"], &["title", "progress"]),
        ["Practice Not started", "autumn Over"]
    );
    assert_eq!(columns(&page["results"], &["contest", "rank"]), ["regional 2", "autumn 2"]);
    assert_eq!(columns(&server.json("/api/v1/contests"), &["teams"]), [r#"["Owls","Larks 2"]"#; 2]);
}

#[test]
fn a_misspelt_team_is_merged_into_the_right_one() {
    let (club, server) = Club::with_a_practice("");
    reveal(&server);
    assert!(
        club.notes("practice winter.csv --team Owsl", 0).contains(r#"new on the roster: "Owsl""#)
    );
    club.run("team rename Owsl Owls --merge");
    assert_eq!(key(&server, 2, "Owls"), key(&server, 1, "Owls"));
    assert_eq!(columns(&club.json("team list"), &["team"]), ["Larks", "Owls"]);
}

#[test]
fn a_link_ends_when_it_is_replaced_or_its_team_is_removed() {
    let (club, server) = Club::with_a_practice("");
    reveal(&server);
    let first = key(&server, 1, "Owls");
    let printed = club.run("team link Owls --new");
    let second = key(&server, 1, "Owls");
    assert!(
        printed.ends_with(&format!("For Owls: http://{}/team#{second}\n", server.address)),
        "{printed}"
    );
    assert_eq!([&first, &second].map(|it| home(&server, it).is_some()), [false, true]);

    club.run("team remove Owls");
    post(&server, 1, "", json!({"title": "Week 1"}));
    assert_eq!(columns(&club.json("season")["teams"], &["team"]), ["Larks"]);
    assert!(club.notes("team rename Larks Owls", 1).contains("has or had another team"));
    club.run("team add OWLS");
    assert_eq!(club.results("Owls"), ["Week 1 1 3 2 35 []"]);
    assert_eq!([&first, &second].map(|it| home(&server, it).is_some()), [false; 2]);
}

#[test]
fn only_the_clubs_coach_gets_at_the_club() {
    let (club, server) = Club::with_a_practice("");
    let virtual_contest =
        server.post("/api/v1/contests", &json!({"users": ["ann"], "problems": ["100"]}));
    let stranger = virtual_contest["key"].as_str().unwrap();
    let (team, coach) =
        (key(&server, 1, "Owls"), server.desk(1)["key"].as_str().unwrap().to_owned());
    for key in ["", &team, &coach, stranger] {
        for (path, body) in [
            ("/desk", None),
            ("/boards/board-1", None),
            ("/boards", Some(json!({}))),
            ("", Some(json!({"remove_team": "Owls"}))),
        ] {
            server.ask(key, &format!("/api/v1/season{path}"), body).error(401);
        }
    }
    let upload = |key: &str| {
        let path = "/api/v1/contests/upload?plan=%7B%22teams%22:%5B%22Owls%22,%22Guests%22%5D%7D";
        let board = fs::read_to_string(club.0.path().join("winter.csv")).unwrap();
        server.request("POST", path, &[("Authorization", &format!("Bearer {key}"))], &board).json()
            ["id"]
            .as_u64()
            .unwrap() as u32
    };
    assert_ne!(key(&server, upload(stranger), "Owls"), team);
    assert_eq!(columns(&club.json("team list"), &["team"]), ["Larks", "Owls"]);
    assert_eq!(key(&server, upload(&coach), "Owls"), team);

    let desk = server.ask(TOKEN, "/api/v1/season/desk", None).json();
    let statuses = [1, 2].map(|id| {
        server
            .ask(desk["key"].as_str().unwrap(), &format!("/api/v1/contests/{id}/desk"), None)
            .status
    });
    assert_eq!(statuses, [200, 401], "the club's key runs its practices, and no other contest");
}

#[test]
fn a_team_that_takes_a_name_as_it_is_freed_joins_the_roster() {
    let (club, server) = Club::with_a_practice("");
    let owls = key(&server, 1, "Owls");
    post(&server, 1, "", json!({"rename": {"Owls": "Hawks", "Larks": "Owls"}}));
    assert_eq!(columns(&club.json("team list"), &["team"]), ["Hawks", "Larks", "Owls"]);
    assert_eq!([key(&server, 1, "Hawks") == owls, key(&server, 1, "Owls") == owls], [true, false]);
}

#[test]
fn the_same_command_returns_to_its_practice_though_the_roster_has_grown() {
    let club = Club::new();
    club.run("team add Owls");
    let command = "practice autumn.csv --roster --until 2099-01-01";
    post(&club.start(command), 1, "clock", json!({"team": "Owls", "at": "5:00"}));
    club.run("team add Wrens");
    assert_eq!(
        columns(&club.start(command).json("/api/v1/contests"), &["id", "teams"]),
        [r#"1 ["Owls"]"#]
    );
}

#[test]
fn commands_beside_a_server_need_no_copy_of_its_token() {
    let (club, server) = Club::with_a_practice("");
    let link = || {
        upsolve_in(club.0.path())
            .env_remove("UPSOLVE_TOKEN")
            .args(["team", "link", "Owls"])
            .output()
            .unwrap()
    };
    assert!(String::from_utf8(link().stdout).unwrap().contains(&key(&server, 1, "Owls")));
    let pass = fs::read_to_string(club.0.path().join("upsolve.db-pass")).unwrap();
    drop(server);
    assert!(String::from_utf8(link().stderr).unwrap().contains("UPSOLVE_TOKEN, which is not set"));
    club.start("serve").ask(pass.trim(), "/api/v1/season/desk", None).error(401);
}
