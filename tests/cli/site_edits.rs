//! Hiding, holding, merging and deleting, as readers and later imports see them.

use jiff::{SignedDuration, Timestamp};
use serde_json::json;

use crate::server::{Server, columns, submission};
use crate::site::Site;
use crate::support::eventually;

const LOG: &str = "id,time,user,problem,problem_title,verdict,runtime_ms\n1,1700000001,ann,100,Kites,AC,5\n\
    2,1700000002,root,100,Kites,AC,1\n3,1700000003,ann,777,Final exam,AC,9\n4,1700000004,bo,100,Kites,WA,9\n";

fn solves(server: &Server) -> Vec<String> {
    columns(&server.json("/api/rank/1/9"), &["username", "ac", "nos"])
}

#[test]
fn what_is_hidden_is_on_no_route_and_comes_back_whole() {
    let site = Site::new();
    site.add(LOG, &[]);
    let mut server = site.serve();
    site.ok("user hide root");
    site.ok("problem hide 777");
    assert_eq!(
        server
            .submit(&[submission(5, "root", "100", "AC", 0), submission(6, "bo", "777", "AC", 0)]),
        json!([])
    );
    for _restart in 0..2 {
        for route in [
            "/",
            "/problems",
            "/problems/100",
            "/ranklist",
            "/users/ann",
            "/users/bo/next",
            "/search?q=o",
            "/search?q=a",
            "/compare?expression=S",
            "/api/p",
            "/api/poll/0",
            "/api/subs-user/1",
            "/api/subs-user/2",
            "/api/v1/users/bo/next",
        ] {
            let body = server.get(route).body;
            assert!(
                !["root", "Final exam", "/777", ",777,"].iter().any(|it| body.contains(it)),
                "{route}: {body}"
            );
        }
        assert_eq!(
            [server.get("/problems/777").status, server.get("/users/root").status],
            [404; 2]
        );
        assert_eq!(solves(&server), ["ann 1 1", "bo 0 1"]);
        drop(server);
        server = site.serve();
    }
    site.assert_export_reads_back();
    assert!(site.refused("user rename root admin").contains("is hidden"));
    site.ok("user show root");
    site.ok("problem show 777");
    assert_eq!(solves(&server), ["ann 2 2", "root 1 2", "bo 1 2"]);
}

#[test]
fn a_problem_that_its_judge_hides_takes_its_submissions_along() {
    let site = Site::new();
    site.add(LOG, &[]);
    let server = site.serve();
    let judge_says =
        |defunct| site.add(format!("problem_id|title|defunct\n777|Final exam|{defunct}\n"), &[]);
    judge_says("Y");
    assert_eq!(solves(&server)[0], "ann 1 1");
    judge_says("N");
    assert_eq!(solves(&server)[0], "ann 2 2");
    site.ok("problem hide 777");
    judge_says("N");
    assert_eq!(server.get("/problems/777").status, 404, "the operator's word goes first");
    site.ok("problem show 777");
    judge_says("Y");
    assert_eq!(server.get("/problems/777").status, 404);
}

#[test]
fn held_runs_appear_at_their_date() {
    let site = Site::new();
    site.add(LOG, &[]);
    assert!(site.refused("problem hold 777 --until 2020-01-01").contains("has passed"));
    site.ok("problem hold 777 --until 2090-01-01");
    assert_eq!(site.advice("bo"), ["100"]);
    let server = site.serve();
    assert!(server.get("/problems/777").body.contains("held back until"));
    assert_eq!(solves(&server)[0], "ann 1 1");
    let until = Timestamp::now() + SignedDuration::from_secs(3);
    server
        .post("/api/v1/edits", &json!({"edit": "hold_problem", "problem": "777", "until": until}));
    eventually(|| (solves(&server)[0] == "ann 2 2").then_some(()));
    assert!(Timestamp::now().as_second() >= until.as_second());
}

#[test]
fn an_import_undoes_no_deletion_and_no_merge() {
    let site = Site::new();
    site.add(LOG, &[]);
    assert!(site.refused("submission delete 9").contains("no submission \"9\""));
    site.ok("submission delete 2");
    site.ok("problem merge 777 100");
    assert!(site.add(LOG, &[]).contains("(3 unchanged, 1 left out"));
    assert_eq!(site.stored(&["id", "problem"]), ["1 100", "3 100", "4 100"]);
    assert!(site.refused("problem delete 777").contains("is a former code of \"100\""));
    assert_eq!(site.ok("problem delete 100"), "Deleted \"100\" and 3 submissions.\n");
    assert!(site.add(LOG, &[]).contains("(4 left out"));
    site.assert_export_reads_back();
    site.ok("problem show 100");
    assert!(site.add(LOG, &[]).contains("(3 new, 1 left out"));
}

#[test]
fn a_coach_is_warned_of_a_held_problem() {
    let site = Site::new();
    site.add(LOG, &[]);
    let server = site.serve();
    server.post("/api/v1/contests", &json!({"users": ["ann"], "problems": ["100"]}));
    assert_eq!(server.desk(1)["warnings"], json!([]));
    site.ok("problem hold 100 --until 2099-01-01");
    assert!(server.desk(1)["warnings"].to_string().contains("holds back the problem"));
}
