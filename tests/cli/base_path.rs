//! The site under a path, as a proxy asks for it: with that path, or without.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;

use serde_json::json;

use crate::server::{Server, output_in, submission, upsolve_in};

const BASE: &str = "/club/stats";

#[test]
fn pages_and_redirects_lead_under_the_base_path() {
    let server = Server::with(&["--base-path", "/club/stats/"]);
    server.submit(&[submission(1, "a/b", "100", "AC", 10)]);
    for asked in ["", BASE] {
        let get = |path: &str| server.get(&format!("{asked}{path}"));
        for path in ["/", "/problems/100", "/users/a%2Fb", "/ranklist", "/contests/new", "/season"]
        {
            let reply = get(path);
            assert_eq!(reply.status, 200, "{asked}{path}");
            let strays =
                reply.body.split("=\"/").skip(1).filter(|it| !it.starts_with("club/stats/"));
            assert_eq!(Vec::from_iter(strays), [""; 0], "{path}");
        }
        assert_eq!(get("/nothing").status, 404);
        assert_eq!(get("/ranklist/?from=2").headers["location"], "/club/stats/ranklist?from=2");
        assert_eq!(
            get("/search?q=100&zone=UTC").headers["location"],
            "/club/stats/problems/100?zone=UTC"
        );
        let page = get("/?zone=UTC").body;
        assert!(page.contains(r#"href="/club/stats/ranklist?zone=UTC""#), "{page}");
        assert!(page.contains(r#"href="/club/stats/assets/site.css""#), "{page}");
        let mut lines = BufReader::new(server.stream(&format!("{asked}/events"))).lines();
        let link = lines.find(|it| it.as_ref().unwrap().contains("/users/")).unwrap().unwrap();
        assert!(link.contains(r#"href="/club/stats/users/a%2Fb""#), "{link}");
    }
    assert_eq!(server.get(BASE).status, 200);
    assert_eq!(server.get("/club/statsranklist").status, 404);
}

#[test]
fn users_text_stays_as_it_is() {
    let (plain, mounted) = (Server::empty(), Server::with(&["--base-path", BASE]));
    let name = r#"<a href="/x"> src="/y""#;
    for server in [&plain, &mounted] {
        server.submit(&[submission(1, name, "/100", "AC", 10)]);
    }
    // The last has the text in a field's value.
    for path in ["/ranklist", "/problems", "/search?q=/x"] {
        let page = mounted.get(path).body;
        let own = ["href", "src", "action"].map(|it| format!(" {it}=\""));
        let page = own
            .iter()
            .fold(page, |page, it| page.replace(&format!("{it}{BASE}/"), &format!("{it}/")));
        assert_eq!(page, plain.get(path).body);
    }
}

#[test]
#[cfg(unix)]
fn commands_and_replies_give_links_under_the_servers_base_path() {
    let folder = tempfile::tempdir().unwrap();
    let server =
        Server::in_folder(folder.path(), &["serve", "--base-path", BASE, "--log-requests"]);
    let board = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/scoreboard.html");
    let printed =
        output_in(folder.path(), &["practice", board, "--team", "Owls", "--until", "2099-01-01"])
            + &output_in(folder.path(), &["team", "link"]);
    let site = format!(" http://{}{BASE}/", server.address);
    assert_eq!((printed.lines().count(), printed.matches(&site).count()), (5, 5), "{printed}");

    let made = server.post(
        "/api/v1/contests",
        &json!({"users": ["Larks"], "problems": ["100"], "duration": "2:00"}),
    );
    let [room, coach] = ["room", "coach"].map(|it| made[it].as_str().unwrap());
    assert!(room.starts_with("/club/stats/contests/2?"), "{room}");
    assert!(coach.starts_with("/club/stats/contests/2/coach#"), "{coach}");
    server.get(&coach.replace('#', "%23"));
    assert!(!server.stop().contains(made["key"].as_str().unwrap()));
}

fn refusal(base_path: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    // Were it taken, the address would end the command.
    let args = ["serve", "--listen", "-", "--base-path", base_path];
    String::from_utf8(upsolve_in(folder.path()).args(args).output().unwrap().stderr).unwrap()
}

#[test]
fn a_bad_base_path_has_a_cause_and_a_remedy() {
    for bad in ["stats", "https://example.org/stats"] {
        assert!(refusal(bad).contains("does not begin with /\nhelp: give only the path"), "{bad}");
    }
    for bad in ["//", "//host", "/a//b", "/..", "/a b", "/a?b", "/a\"", "/{a}", "/é"] {
        assert!(refusal(bad).contains("not a plain path\nhelp: put names"), "{bad}");
    }
}

#[test]
fn no_route_can_be_a_base_path() {
    let mut paths = vec![Path::new(env!("CARGO_MANIFEST_DIR")).join("src/web")];
    while let Some(path) = paths.pop() {
        if path.is_dir() {
            paths.extend(path.read_dir().unwrap().map(|it| it.unwrap().path()));
        } else if !path.ends_with("connections.rs") {
            for route in fs::read_to_string(path).unwrap().split(".route(\"/").skip(1) {
                let first = route.split(['/', '"']).next().unwrap();
                let is_refused = || refusal(&format!("/{first}")).contains("site's own addresses");
                assert!(first.is_empty() || is_refused(), "add {first} to base_path::TAKEN");
            }
        }
    }
}
