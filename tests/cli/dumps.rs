//! Dumps of judges' own tables, a user who was removed, and backups.

use std::fs;

use serde_json::json;

use crate::server::{Server, columns, upsolve_in};
use crate::site::Site;

const RUN: &[&str] = &["verdict", "problem", "time", "runtime_ms", "memory_kb", "language"];

#[test]
fn hustoj_has_its_own_numbers_and_quotes_nothing() {
    let site = Site::new();
    let log = "solution_id|problem_id|user_id|nick|time|memory|in_date|result|language|judger\n\
               1001|1000|ann|\"Ann|12|2180|2026-03-01 18:00:00|4|1|LOCAL\n\
               1002|1000|bo|\"Bo|0|0|2026-03-01 18:01:00|10|6|LOCAL\n\
               1003|0|bo|Bo|0|0|2026-03-01 18:02:00|13|6|LOCAL\n\
               1004|1000|bot|Bot|0|0|2026-03-01 18:03:00|6|6|poisoner\n";
    assert!(site.import(log, &["--time-zone", "+08:00"]).1.contains("trial runs were left out"));
    assert_eq!(
        site.stored(RUN),
        ["AC 1000 1772359200 12 2180 C++", "RE 1000 1772359260 0 0 Python"]
    );
    site.import(
        "problem_id|title|time_limit|defunct\n1000|A \\\\ B|1.500|N\n1001|Final exam|1.000|Y\n",
        &[],
    );
    assert_eq!(site.stored(&["title", "time_limit_ms"]), ["A \\ B 1500", "Final exam 1000"]);
    assert_eq!(site.advice("bo"), ["1000"]);
    let saved = |memory| {
        format!(
            "solution_id|problem_id|user_id|memory|in_date|result|language\n9|1000|cy|{memory}|2026-03-01|4.0|1.0\n```\n"
        )
    };
    assert!(site.import(&saved("2.180"), &[]).1.contains("thousands or decimals"));
    site.add(saved("2180.0"), &[]);
    assert_eq!(site.stored(&["verdict", "memory_kb", "language"])[0], "AC 2180 C++");
}

#[test]
fn dmojs_accepts_count_only_in_full_and_its_dates_are_in_utc() {
    let site = Site::new();
    let rows = [
        "D|AC|100|0|0",
        "D|AC|50|0|0",
        "D|AC|100|1|0",
        "D|AC|100|0|1",
        "CE|NULL|0|0|0",
        "G|NULL|0|0|0",
    ];
    let rows = rows.iter().zip(1..).map(|(row, id)| {
        format!("{id}|2026-03-01 10:00:00.123456|ann|kites|0.512|3400.0|100|{row}\n")
    });
    let header = "id|date|user|problem|time|memory|case_total|status|result|case_points|is_pretested|is_archived\n";
    assert_eq!(
        site.import(&(header.to_owned() + &String::from_iter(rows)), &["--time-zone", "+08:00"]),
        (0, "log: 6 submissions (6 new)\n".into())
    );
    assert_eq!(site.stored(&["verdict"]), ["AC", "WA", "PENDING", "OTHER", "CE", "PENDING"]);
    assert_eq!(site.stored(RUN)[0], "AC kites 1772359200 512 3400 null");
    site.import("code|name|is_public|is_organization_private\nkites|Kites|1|0\nexam|Exam|0|0\nours|Ours|1|1\n", &[]);
    site.run(&["user", "set", "bo"]);
    assert_eq!(site.advice("bo"), ["kites"]);
}

#[test]
fn domjudges_contests_keep_their_letters_apart_and_an_invalid_run_is_no_solve() {
    let site = Site::new();
    let log = "submitid|cid|team|problem|submittime|valid|result|runtime\n1|1|Owls|A|1772359200.123400000|1|correct|0.012\n\
               2|2|Owls|A|1772359300.000000000|0|correct|0.5\n3|2|Owls|A|1772359400.000000000|1|NULL|NULL\n";
    site.import(log, &[]);
    assert_eq!(
        site.stored(&["verdict", "problem", "runtime_ms"]),
        ["AC 1-A 12", "OTHER 2-A 500", "PENDING 2-A null"]
    );
}

#[test]
fn a_number_is_a_verdict_only_for_a_known_judge() {
    let (site, log) =
        (Site::new(), "id,time,user,problem,verdict\n1,2026-03-01 18:00,ann,100,10\n");
    let (status, message) = site.import(log, &["--verdict", "4=AC"]);
    assert!(
        status == 1
            && message.contains("line 2, verdict: 10 is another verdict on each judge")
            && message.contains("--judge"),
        "{message}"
    );
    site.import(log, &["--judge", "HUSTOJ", "--time-zone", "Asia/Shanghai"]);
    assert_eq!(site.stored(&["verdict", "time"]), ["RE 1772359200"]);

    let server = Server::in_folder(site.0.path(), &["serve", "--time-zone", "Asia/Shanghai"]);
    assert!(server.write("POST", "/api/v1/submissions", log).error(400).contains("?judge=NAME"));
    server.write("POST", "/api/v1/submissions?judge=uhunt", log);
    assert_eq!(
        site.stored(&["verdict", "time"]),
        ["SE 1772359200"],
        "a posted date is in the site's zone"
    );
}

#[test]
fn stray_quotes_that_would_splice_two_rows_are_refused() {
    let log = "id|user|nick|time|problem|verdict\n1|cy|\"Cy|1772359200|100|WA\n2|cy|\"Cy|1772359260|101|AC\n";
    assert!(Site::new().import(log, &[]).1.contains("line 2: a quote is opened and not closed"));
}

#[test]
fn passing_the_pretests_is_no_solve() {
    let site = Site::new();
    let run = |(id, testset)| {
        json!({"id": id, "creationTimeSeconds": 1_772_359_200, "verdict": "OK", "testset": testset,
        "problem": {"contestId": 700, "index": "A", "name": "Kites"}, "author": {"members": [{"handle": "ann"}]}})
    };
    site.import(
        &json!({"status": "OK", "result": ([(1, "PRETESTS"), (2, "TESTS")].map(run))}).to_string(),
        &[],
    );
    assert_eq!(site.stored(&["verdict"]), ["PENDING", "AC"]);
}

#[test]
fn a_removed_user_does_not_return_with_the_next_import() {
    let site = Site::new();
    let log = "id,time,user,problem,verdict\n1,1772359200,ann,100,AC\n2,1772359200,mal,100,AC\n";
    site.import(log, &[]);
    site.run(&["user", "rename", "mal", "mallory"]);
    site.run(&["user", "remove", "mallory"]);
    assert_eq!(
        site.import(log, &[]).1,
        "log: 2 submissions (1 unchanged, 1 left out as removed or deleted)\n"
    );
    let later = format!("{log}3,1772359300,mal,100,WA\n");
    let server = Server::in_folder(site.0.path(), &["serve"]);
    assert_eq!(server.write("POST", "/api/v1/submissions", &later).json()["left_out"], 1);
    assert_eq!(site.stored(&["id", "user"]), ["1 ann", "3 mal"]);
}

#[test]
fn a_backup_beside_a_server_restores_everything_with_its_links() {
    let site = Site::new();
    site.import("id,time,user,problem,verdict\n1,1772359200,ann,100,AC\n", &[]);
    let board = fs::canonicalize("examples/regional.csv").unwrap();
    let serve = |args: &[&str]| {
        Server::start(
            upsolve_in(site.0.path())
                .env_remove("UPSOLVE_TOKEN")
                .args(args)
                .args(["--listen", "0"]),
        )
    };
    let server = serve(&["practice", board.to_str().unwrap(), "--team", "Owls"]);
    let token = fs::read_to_string(site.0.path().join("upsolve.db-token")).unwrap();
    server.ask(
        token.trim(),
        "/api/v1/contests/1/runs",
        Some(json!({"team": "Owls", "problem": "A", "verdict": "AC"})),
    );
    let state = |server: &Server| {
        ["/api/v1/contests/1/desk", "/api/v1/season/desk", "/api/rank/1/9"]
            .map(|it| server.ask(token.trim(), it, None).json())
    };

    for _ in 0..2 {
        assert_eq!(site.run(&["backup", "copy.db"]), (0, "Wrote copy.db.\n".into()));
    }
    assert_eq!(state(&serve(&["serve", "--db", "copy.db"])), state(&server));
    assert_eq!(state(&server)[0]["run_count"], 1);
    for taken in ["upsolve.db", "copy.db", "log"] {
        assert!(site.run(&["backup", taken]).1.contains("not overwritten"), "{taken}");
    }
    assert!(site.run(&["export"]).1.contains("leaves out the contests"));
}

#[test]
fn a_dump_may_have_the_problems_and_then_the_submissions() {
    let site = Site::new();
    let dump = "problem_id|title|time_limit|defunct\n1000|Kites|1.000|N\n\
                solution_id|problem_id|user_id|in_date|result|time|memory|language|judger\n1|1000|ann|2026-03-01 10:00:00|4|12|2180|1|LOCAL\n";
    site.import(dump, &[]);
    assert_eq!(
        [site.stored(&["title", "time_limit_ms"]), site.stored(RUN)],
        [["Kites 1000"], ["AC 1000 1772359200 12 2180 C++"]]
    );
}

#[test]
fn import_and_user_do_beside_a_server_what_they_do_alone() {
    let header = "id,time,user,problem,verdict";
    let logs = [
        format!(
            "{header},runtime_s\n1,2026-03-01 10:00,a/b?,100,AC,0.5\n2,2026-03-01 10:00,bo,100,WA,\n3,2026-03-01 10:00,..,100,AC,1\n"
        ),
        format!("{header}\n1,2026-03-01 10:00,a/b?,100,pending\n2,2026-03-01 10:00,bo,100,AC\n"),
        format!("{header}\n4,2026-03-01 10:00,cy,100,AC\n2,2026-03-01 10:00,cy,100,AC\n"),
        format!("{header}\n5,2026-03-01 10:00,cy,100,AC\n6,soon,cy,100,AC\n"),
        "list,problem,title\nautumn,100,Kites\n".to_owned(),
        header.to_owned(),
    ];
    let [alone, beside] = [false, true].map(|is_served| {
        let site = Site::new();
        let server = is_served.then(|| Server::in_folder(site.0.path(), &["serve"]));
        // Only the file's own reader knows the line of a conflict.
        let imports = logs
            .each_ref()
            .map(|log| site.import(log, &["--time-zone", "+01:00"]))
            .map(|(code, text)| (code, text.replace("line 3: ", "")));
        let changes = ["rename a/b? ann", "merge bo ann", "remove ..", "remove nobody"];
        let codes = changes
            .map(|it| site.run(&Vec::from_iter(["user"].into_iter().chain(it.split(' ')))).0);
        server.inspect(|it| {
            assert_eq!(columns(&it.json("/api/rank/1/9"), &["username", "nos"]), ["ann 2"])
        });
        (imports, codes, site.run(&["export"]))
    });
    assert_eq!(alone, beside);
    assert_eq!((alone.0.map(|it| it.0), alone.1), ([0, 0, 1, 1, 0, 0], [0, 0, 0, 1]));
}

#[test]
fn import_takes_a_url() {
    let (judge, site) = (Server::empty(), Site::new());
    judge.post("/api/v1/problems", &json!([{"problem": "100", "title": "Kites"}]));
    let url = format!("http://{}/api/p", judge.address);
    assert_eq!(site.run(&["import", &url]), (0, format!("{url}: 1 problem (1 changed)\n")));
    assert!(site.run(&["import", &format!("{url}/nothing/here")]).1.contains("status 404"));
}

#[test]
fn hydros_domains_keep_their_codes_apart_and_its_ids_hold_the_dates() {
    let site = Site::new();
    let record = |id: &str, domain: &str, status: u32| {
        json!({"_id": {"$oid": format!("69a40e20c1d2e3f4a5b6c7{id}")}, "status": status, "uid": 2, "lang": "cc",
               "pid": 1, "domainId": domain, "time": 12.345, "memory": 3400, "testCases": [{"id": 1}],
               "judgeAt": {"$date": "2026-04-01T00:00:00Z"}})
    };
    let mut trial = record("03", "system", 1);
    trial["contest"] = json!({"$oid": "000000000000000000000000"});
    site.add(format!("{}\n{}\n{trial}", record("01", "system", 1), record("02", "class", 11)), &[]);
    assert_eq!(
        site.stored(RUN),
        ["AC 1 1772359200 12 3400 cc", "WA class-1 1772359200 12 3400 cc"]
    );

    let site = Site::new();
    let mut run = record("01", "system", 1);
    run["_id"] = run["_id"]["$oid"].take();
    let page = json!({"page": 1, "rdocs": [run], "udict": {"2": {"uname": "ann"}}, "pdict": {"1": {"pid": "P1000"}}});
    site.add(page, &[]);
    assert_eq!(site.stored(&["id", "user", "problem"]), ["69a40e20c1d2e3f4a5b6c701 ann P1000"]);
    let problem = |id: u32, hidden| {
        json!({"_id": format!("69a00000c1d2e3f4a5b6c70{id}"), "domainId": "system", "docId": id, "pid": format!("P100{id}"),
               "title": "Kites", "nAccept": 4, "difficulty": 3, "tag": ["dp"], "hidden": hidden})
    };
    site.add(json!({"page": 1, "pdocs": [problem(1, false), problem(2, true)], "psdict": {}}), &[]);
    assert_eq!(site.advice("ann --tag DP --max-rating 3"), ["P1001"]);
}

#[test]
fn qduojs_words_are_ids_in_its_dump_and_in_its_api() {
    let site = Site::new();
    let dump = "id,create_time,username,problem,contest_id,result,language,time_cost,memory_cost\n\
                fe9c1f0b7a3d4c2e8b6a5d1f0c9e7a21,2026-03-01 10:00:00.123456+00,ann,1001,,6,C++,,\n\
                12345678901234567890123456789012,2026-03-01 10:01:00.1+00,ann,1001,3,-2,C,,\n";
    site.add(dump, &[]);
    let run = json!({"id": "fe9c1f0b7a3d4c2e8b6a5d1f0c9e7a21", "problem": "1001", "create_time": "2026-03-01T10:00:00.123456Z",
        "user_id": 2, "username": "ann", "result": 0, "language": "C++", "statistic_info": {"time_cost": 12, "memory_cost": 3407872}});
    assert!(
        site.add(json!({"error": null, "data": {"results": [run], "total": 1}}), &[])
            .contains("1 rejudged")
    );
    assert_eq!(
        site.stored(RUN),
        ["AC 1001 1772359200 12 3328 C++", "CE 3-1001 1772359260 null null C"]
    );
    let problem = json!({"id": 3, "_id": "1002", "title": "Kites", "tags": ["dp"], "time_limit": 1000, "difficulty": "Mid",
        "accepted_number": 4, "statistic_info": {"0": 4}, "contest": null, "create_time": "2026-02-01T08:00:00Z", "source": "Spring Cup"});
    site.add(json!({"error": null, "data": {"results": [problem], "total": 1}}), &[]);
    site.add(
        "_id,contest_id,title,time_limit,accepted_number,visible\n1001,3,Exam,1000,0,f\n",
        &[],
    );
    assert_eq!(site.advice("ann"), ["1002"]);
    assert!(
        site.import(r#"{"error": "error", "data": "Limit is needed"}"#, &[])
            .1
            .contains("Limit is needed")
    );
    site.assert_export_reads_back();
}

#[test]
fn dmojs_api_has_seconds_and_gives_no_points_for_a_part() {
    let site = Site::new();
    let run = |id, points| {
        json!({"id": id, "problem": "kites", "user": "ann", "date": "2026-03-01T10:00:00.123456+00:00",
        "language": "CPP17", "time": 0.512, "memory": 3400.0, "points": points, "result": "AC", "contest": null})
    };
    site.add(json!({"api_version": "2.0", "data": {"has_more": false, "objects": [run(1, 5.0), run(2, 0.0)]}}), &[]);
    assert_eq!(
        site.stored(RUN),
        ["AC kites 1772359200 512 3400 CPP17", "WA kites 1772359200 512 3400 CPP17"]
    );
}

#[test]
fn domjudges_feed_keeps_its_freeze_and_takes_deleted_runs_back() {
    let event = |kind: &str, data: serde_json::Value| {
        format!("{}\n", json!({"type": kind, "id": data["id"], "data": data}))
    };
    let run = |id: &str, team: &str, hour: u32| {
        event(
            "submissions",
            json!({"id": id, "team_id": team, "problem_id": "p", "time": format!("2026-03-01T{hour}:00:00.000Z")}),
        ) + &event(
            "judgements",
            json!({"id": id, "submission_id": id, "judgement_type_id": "AC", "max_run_time": 0.012}),
        )
    };
    let mut feed = [
        event("contest", json!({"id": "2", "shortname": "fall"})),
        event("problems", json!([{"id": "p", "label": "A", "name": "Kites"}])),
        event(
            "teams",
            json!([{"id": "5", "name": "Owls"}, {"id": "6", "name": "Jury", "hidden": true}]),
        ),
        event("state", json!({"frozen": "2026-03-01T14:00:00.000Z"})),
        run("1", "5", 10),
        run("2", "6", 11),
        run("3", "5", 14),
    ]
    .concat();
    let (site, keys) = (Site::new(), ["verdict", "user", "problem", "runtime_ms"]);
    site.add(&feed, &[]);
    assert_eq!(site.stored(&keys), ["AC Owls fall-A 12", "PENDING Owls fall-A null"]);
    feed += "{\"type\": \"submissions\", \"id\": \"1\", \"data\": null}\n";
    site.add(
        feed + &event(
            "state",
            json!({"frozen": "2026-03-01T14:00:00.000Z", "thawed": "2026-03-01T16:00:00.000Z"}),
        ),
        &[],
    );
    assert_eq!(site.stored(&keys), ["OTHER Owls fall-A 12", "AC Owls fall-A 12"]);
}
