//! Replies that readers share.

use super::*;

const NATIVE: (&str, &str) = ("Accept", "application/vnd.upsolve.contest+json");

#[test]
fn a_shared_reply_follows_every_change() {
    let club = Club::with(BOARD);
    let server = club.practice(&["--team", "Us"]);
    let results = || {
        let pages = ["replay", "debrief/our-1"].map(|it| server.get(&format!("/contests/1/{it}")));
        pages.into_iter().chain([server.request("GET", "/contests/1", &[NATIVE], "")])
    };
    let finish = || {
        seek(&server, "5:00");
        assert!(results().all(|it| it.status != 200));
        reveal(&server, "all");
    };
    let retitle = |title: &str| {
        server.post(CONTEST, &json!({ "title": title }));
        let others = [&format!("{CONTEST}/board"), "/api/contests/id/1"].map(|it| server.get(it));
        assert!(results().chain(others).all(|it| it.status == 200 && it.body.contains(title)));
    };
    seek(&server, "1:00");
    enter(&server, "A", "AC");
    finish();
    for title in ["Week 1", "Week 2"] {
        retitle(title);
        assert!(server.get("/api/v1/season").body.contains(title));
    }
    let bodies = || Vec::from_iter(results().map(|it| it.body));
    let at_the_end = bodies();
    seek(&server, "0:30");
    assert_eq!(bodies(), at_the_end);
    assert_eq!(rows(&server, 1), "Ants 1 10, Bees 0 0, Cats 0 0, Us 0 0");
    retitle("Week 3");

    reopen(&server);
    seek(&server, "1:00");
    assert!(results().all(|it| it.status != 200));
    assert!(!server.get("/api/v1/season").body.contains("Week"));
    finish();
}

#[test]
fn a_shared_reply_follows_the_sites_numbers() {
    let club = Club::with(BOARD);
    let server = club.practice(&MEMBERS);
    seek(&server, "1:00");
    let problems = || server.json("/api/contests/id/1")["problems"].take();
    assert_ne!(problems()[0], 100);
    server.submit(&[submission(1, "bob", "100", "AC", 10)]);
    assert_eq!(problems()[0], 100);
}

/// That is why they can be shared under any base path and in any zone.
#[test]
fn the_pages_that_are_one_file_have_no_address_of_the_sites() {
    let club = Club::with(BOARD);
    let server = club.practice(&["--team", "Us"]);
    seek(&server, "5:00");
    reveal(&server, "all");
    for page in ["replay", "debrief/our-1"].map(|it| server.get(&format!("/contests/1/{it}"))) {
        assert!(page.status == 200 && !page.body.contains("=\"/"));
    }
}
