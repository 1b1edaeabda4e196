//! Several judges on one site: their ids, codes, handles, tags and ratings.

use serde_json::{Value, json};

use crate::server::{Server, columns};
use crate::site::{Site, codeforces_reply, codeforces_run};

const PLAIN: &str = "id,time,user,problem,verdict\n";
const START: i64 = 1_772_359_200;
const UHUNT_P: &str = r#"[[1,1001,"Other Cheese",447,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,3000,1,0]]"#;

fn history(server: &Server, path: &str) -> Vec<i64> {
    let rows = server.json(path)["subs"].take();
    let mut times =
        Vec::from_iter(rows.as_array().unwrap().iter().map(|it| it[4].as_i64().unwrap() - START));
    times.sort_unstable();
    times
}

#[test]
fn one_id_on_several_judges_is_several_submissions_in_order_of_time() {
    for is_served in [false, true] {
        let site = Site::new();
        let server = is_served.then(|| site.serve());
        site.add(format!("{PLAIN}7,{},ann,1001,AC\n8,{},ann,1002,AC\n", START + 1, START + 4), &[]);
        let other = format!("{PLAIN}7,{},ann,1001,WA\n", START + 3);
        assert!(site.import(&other.replace("ann", "bo"), &[]).1.contains("add --source NAME"));
        site.add(other, &["--source", "Campus"]);
        site.add(codeforces_reply([codeforces_run(7, START + 2, "700A", &["ann"])]), &[]);
        assert_eq!(
            site.stored(&["id", "source_name", "problem"]),
            ["7 null 1001", "8 null 1002", "7 campus campus:1001", "7 codeforces 700A"]
        );
        let server = server.unwrap_or_else(|| site.serve());
        for page in ["/", "/users/ann/submissions"] {
            let page = server.get(page).body;
            let places =
                [">1002<", ">campus:1001<", ">700A<", ">1001<"].map(|it| page.find(it).unwrap());
            assert!(places.is_sorted(), "{page}");
        }
        assert_eq!(history(&server, "/api/subs-user-last/1/2"), [3, 4]);
        assert_eq!(history(&server, "/api/subs-user/1/7"), [2, 3, 4]);
        site.add(format!("{PLAIN}1,{},ann,1001,WA\n", START + 5), &[]);
        assert_eq!(history(&server, "/api/subs-user/1"), [1, 2, 3, 4, 5]);
        site.assert_export_reads_back();
        let copy = Site::new();
        copy.add(site.ok("export --format csv"), &[]);
        assert_eq!(copy.ok("export --format csv"), site.ok("export --format csv"));
    }
}

#[test]
fn words_of_one_second_stay_apart_and_a_rounded_number_is_no_word() {
    let site = Site::new();
    let rows =
        String::from_iter((0..2500).map(|it| format!("1e{it},{},ann,100,AC\n", START + it / 2400)));
    for fate in ["2500 new", "2500 unchanged"] {
        assert!(site.add(format!("{PLAIN}{rows}"), &[]).contains(fate));
    }
    for id in ["1.2E+09", "1.5", "NULL", "0"] {
        assert!(
            site.import(&format!("{PLAIN}{id},{START},ann,100,AC\n"), &[])
                .1
                .contains("not a submission's id"),
            "{id}"
        );
    }
}

#[test]
fn the_first_self_hosted_judge_is_the_main_source_and_uhunt_is_only_if_it_comes_first() {
    let site = Site::new();
    site.add(
        format!("id,time,user,problem,problem_title,verdict\n1,{START},ann,1001,Sum of Two,AC\n"),
        &[],
    );
    site.add(UHUNT_P, &[]);
    site.add(
        "solution_id|problem_id|user_id|in_date|result\n1|1001|ann|2026-03-01 10:00:00|6\n",
        &[],
    );
    site.add(
        format!("submitid|team|problem|submittime|valid|result\n1|Owls|1001|{START}|1|correct\n"),
        &[],
    );
    assert_eq!(
        site.stored(&["title", "problem"]),
        ["Sum of Two 1001", "Other Cheese uhunt:1001", "null domjudge:1001"]
    );
    assert_eq!(site.stored(&["verdict", "source_name"]), ["WA null", "AC domjudge"]);
    assert_eq!(site.serve().json("/api/p/num/1001")["pid"], 1);
    site.assert_export_reads_back();

    for (code, listed) in [("1002", "uhunt:1001"), ("7", "uhunt:1001"), ("10055", "1001")] {
        let site = Site::new();
        site.add(format!("{PLAIN}1,{START},ann,{code},AC\n"), &[]);
        site.add(UHUNT_P, &[]);
        assert_eq!(site.advice("ann"), [listed]);
    }
    let mirror = Site::new();
    mirror.add(UHUNT_P, &[]);
    mirror.add(format!("{PLAIN}1,{START},ann,1001,AC\n"), &[]);
    assert_eq!(mirror.stored(&["title", "problem"]), ["Other Cheese 1001"]);
}

#[test]
fn what_a_plain_log_has_brought_from_codeforces_does_not_come_twice() {
    let site = Site::new();
    site.add(format!("{PLAIN}7,{START},ann_cf,700A,WA\n"), &[]);
    let reply = codeforces_reply([codeforces_run(7, START, "700A", &["ann_cf"])]);
    assert!(site.add(&reply, &[]).contains("1 rejudged"));
    site.ok("user set ann --handle codeforces=ann_cf");
    assert!(site.add(&reply, &[]).contains("1 unchanged"));
    assert_eq!(site.stored(&["id", "user", "verdict"]), ["7 ann AC"]);
}

#[test]
fn both_divisions_share_a_problem_and_a_team_credits_its_members() {
    for is_served in [false, true] {
        let site = Site::new();
        let server = is_served.then(|| site.serve());
        // The twins have solves before their titles are known.
        site.add(format!("{PLAIN}1,{START},ann,601A,AC\n2,{START},bo,602A,AC\n"), &[]);
        let runs = [
            (3, "601A", &["di"][..]),
            (4, "602A", &["eli"]),
            (5, "700A", &["bo"]),
            (6, "100001B", &["ann", "cy"]),
        ];
        let reply = codeforces_reply(
            runs.map(|(id, code, handles)| codeforces_run(id, START, code, handles)),
        );
        site.add(&reply, &[]);
        assert!(site.add(&reply, &[]).contains("(5 unchanged)"));
        assert_eq!(site.advice("ann"), ["700A"]);
        assert_eq!(site.advice("cy"), ["601A", "700A"]);
        let server = server.unwrap_or_else(|| site.serve());
        assert_eq!(
            columns(&server.json("/api/v1/users/cy/next")["problems"], &["solvers"]),
            ["4", "1"]
        );
        assert!(server.get("/problems/602A").body.contains("601A"));
        site.assert_export_reads_back();
        assert!(site.ok("submission delete 6 --source codeforces").contains("2 submissions"));
    }
}

#[test]
fn a_handle_brings_its_submissions_and_a_stranger_keeps_theirs() {
    let site = Site::new();
    let server = site.serve();
    site.add(format!("{PLAIN}1,{START},ann,100,AC\n"), &[]);
    let log = format!("{PLAIN}1,{START},S042,1,AC\n2,{START},ann,2,AC\n");
    let owners = || {
        site.add(&log, &["--source", "campus"]);
        let solves = columns(&server.json("/api/rank/1/9"), &["username", "ac"]);
        (site.stored(&["id", "user"]).join(", "), solves.join(", "))
    };
    site.add(&log, &["--source", "campus"]);
    assert_eq!(
        site.ok("user set ann --handle campus=s042"),
        "Changed \"ann\". Took over 1 submission.\n"
    );
    assert_eq!(site.stored(&["id", "user"])[1], "1 ann");
    assert_eq!(owners(), ("1 ann, 1 ann, 2 campus:ann".into(), "ann 2, campus:ann 1".into()));
    assert!(!server.get("/users/ann").body.contains("s042"), "it may be a student's number");
    assert!(site.refused("user set bo --handle campus=S042").contains("is the handle of \"ann\""));
    site.assert_export_reads_back();
    site.ok("user set ann --handle campus=");
    assert_eq!(owners(), ("1 ann, 1 S042, 2 ann".into(), "ann 2, S042 1".into()));
}

#[test]
fn a_sheet_of_members_gives_groups_and_display_names() {
    let site = Site::new();
    site.add(format!("{PLAIN}1,{START},ann,100,AC\n2,{START},bo,100,AC\n3,{START},bo,101,AC\n4,{START},cy,101,AC\n"), &[]);
    let server = site.serve();
    site.add(
        "Our club\n\nUser;Full name;Group\nann;Ann <Kay>;Juniors, 2026\nbo;;juniors\ndi;Di;\n",
        &[],
    );
    let page = server.get("/ranklist?group=juniors").body;
    let places = ["Ranklist of <bdi>Juniors", ">bo<", ">Ann &#60;Kay&#62;<"]
        .map(|it| page.find(it).expect(it));
    assert!(places.is_sorted() && !page.contains(">cy<"));
    assert!(server.get("/search?q=kay").body.contains("/users/ann"));
    assert_eq!(
        columns(&server.json("/api/ranklist/1/0/0"), &["name", "username"]),
        ["Ann <Kay> ann"]
    );
    site.ok("user merge ann cy");
    site.ok("user set bo --groups ");
    let page = server.get("/ranklist?group=Juniors").body;
    assert!(page.contains("title=\"cy\"") && !page.contains(">bo<"));
    site.assert_export_reads_back();

    let offline = Site::new();
    offline.add(
        "Name,Codeforces,AtCoder\nAnn Kay,https://codeforces.com/profile/ann_cf?locale=en,@annk\n",
        &[],
    );
    assert_eq!(
        offline.stored(&["handles", "user"]),
        [r#"{"atcoder":["annk"],"codeforces":["ann_cf"]} Ann Kay"#]
    );
    offline.add("user,campus-2 handle\ncy,s1\ncy,s2\n", &[]);
    assert_eq!(offline.stored(&["handles"])[1], r#"{"campus-2":["s1","s2"]}"#);
    assert!(offline.ok("user set bo --handle codeforce=bo").contains("has no source"));
    assert_eq!(offline.import("ID,Zeit,User,Aufgabe,Ergebnis,Name\n1,2,a,b,c,d\n", &[]).0, 1);
    assert!(offline.refused("user set bo --handle codeforces=b&o").contains("is not a handle"));
}

#[test]
fn a_small_club_is_advised_by_level_and_by_weak_topics() {
    let site = Site::new();
    let code = |at: u32| json!({"contestId": 100 + 10 * at, "index": "A"});
    let with = |mut all: Value, more: Value| {
        all.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        all
    };
    let (rating, tag) = (|at| 800 + at / 20 * 200, |at| ["math", "graphs"][at as usize % 2]);
    let problems = (0..200).map(|at| {
        with(code(at), json!({"name": format!("P{at}"), "rating": rating(at), "tags": [tag(at)]}))
    });
    let counts = (0..200).map(|at| with(code(at), json!({"solvedCount": 50_000 - 200 * at})));
    site.add(codeforces_reply(json!({"problems": Vec::from_iter(problems), "problemStatistics": Vec::from_iter(counts)})), &[]);
    let solves =
        (80..92).step_by(2).map(|at| ("ann", at)).chain([("pro", 190), ("ace", 190), ("ace", 80)]);
    site.add(
        PLAIN.to_owned()
            + &String::from_iter(solves.zip(1..).map(|((user, at), id)| {
                format!("{id},{},{user},{}A,AC\n", START + id, 100 + 10 * at)
            })),
        &[],
    );

    let server = site.serve();
    let advice = server.json("/api/v1/users/ann/next?count=5")["problems"].take();
    assert_eq!(columns(&advice, &["rating", "tags"]), [r#"1600 ["graphs"]"#; 5]);
    assert_eq!(
        advice[0]["reason"],
        "rated 1600, and your harder solves are about 1600; you have solved few on graphs"
    );
    assert_eq!(site.advice("ann --tag math --min-rating 2600 --count 1"), ["2000A"]);
    assert!(site.refused("next ann --tag maths").contains("no problem fits"));
    assert!(
        server
            .get("/users/ann")
            .body
            .contains("graphs</bdi></a> <span class=\"warn small\">· weak")
    );
    let page = server.get("/problems?tag=graphs&min_rating=2600&max_rating=&source=").body;
    assert_eq!(page.matches("<bdi class=\"code\">").count(), 10);
}

#[test]
fn one_title_makes_no_twins_of_problems_that_are_rated_apart_or_both_in_the_problem_set() {
    let site = Site::new();
    let problem = |contest: u32, name, rating: u32| json!({"contestId": contest, "index": "A", "name": name, "rating": rating});
    let run = |id, problem| json!({"id": id, "creationTimeSeconds": START, "problem": problem, "author": {"members": [{"handle": "ann"}]}});
    site.add(
        codeforces_reply([
            run(1, problem(20, "Gift", 1100)),
            run(2, problem(21, "Gift", 3000)),
            run(3, problem(39, "Kites", 900)),
        ]),
        &[],
    );
    let problems =
        [problem(13, "Fence", 2600), problem(14, "Fence", 2600), problem(30, "Kites", 900)];
    let counts = [13, 14, 30].map(|it| json!({"contestId": it, "index": "A", "solvedCount": 9}));
    site.add(
        format!(
            r#"{{"result": {{"problems": {}, "problemStatistics": {}}}}}"#,
            json!(problems),
            json!(counts)
        ),
        &[],
    );
    assert_eq!(site.stored(&["id", "problem"]), ["1 20A", "2 21A", "3 30A"]);
    assert_eq!(site.ok("export").matches("same_as").count(), 1);
}

#[test]
fn a_log_is_taken_again_after_any_change_of_handles_and_ends_as_if_they_had_come_first() {
    let log = PLAIN.to_owned()
        + &String::from_iter(
            ["s1", "s2", "bo", "ann"]
                .iter()
                .zip(1..)
                .map(|(user, id)| format!("{id},{START},{user},{id},AC\n")),
        );
    for (edits, owners) in [
        ("set ann --handle campus=s1;merge ann bo", "bo s2 campus:bo bo"),
        ("set cy --handle campus=S1;set cy --handle campus=", "s1 s2 bo ann"),
        ("set ann --handle campus=s1,bo;set ann --handle campus=s1", "ann s2 bo campus:ann"),
        ("rename s1 sam;set sam --handle campus=s9;set sam --handle campus=s1", "sam s2 bo ann"),
        ("set cy --handle campus=s1;set cy --handle campus=s2", "s1 cy bo ann"),
    ] {
        let site = Site::new();
        let server = site.serve();
        site.add(&log, &["--source", "campus"]);
        edits.split(';').for_each(|it| drop(site.ok(&format!("user {it}"))));
        site.add(&log, &["--source", "campus"]);
        assert_eq!(
            site.stored(&["verdict", "user"]).join(" ").replace("AC ", ""),
            owners,
            "{edits}"
        );
        let ranklist = server.json("/api/rank/1/99");
        drop(server);
        assert_eq!(ranklist, site.serve().json("/api/rank/1/99"), "{edits}");
    }
}

#[test]
fn a_file_may_give_a_handle_after_its_runs() {
    let site = Site::new();
    let run = |id| codeforces_run(id, START, "700A", &["ann_cf"]);
    site.add(run(1), &[]);
    site.add(
        format!(
            "{}\n{}\n{}",
            run(2),
            json!({"user": "ann", "handles": {"codeforces": ["ANN_CF"]}}),
            run(3)
        ),
        &[],
    );
    assert_eq!(site.stored(&["id", "user"]), ["1 ann", "2 ann", "3 ann"]);
    site.ok("user remove ann");
    assert!(site.add(codeforces_run(1, START, "700A", &["Ann_Cf"]), &[]).contains("1 left out"));
}

#[test]
fn codeforces_leaves_a_problem_of_our_own_alone_and_a_table_of_problems_is_no_sheet_of_users() {
    let site = Site::new();
    site.add("code,name,group,solvers\n10A,Campus sum,Sums,1.2k\n", &[]);
    for fate in ["1 new", "1 unchanged"] {
        assert!(site.add(codeforces_run(1, START, "10A", &["ann"]), &[]).contains(fate));
    }
    assert_eq!(site.stored(&["title", "problem"]), ["Campus sum 10A", "Task A codeforces:10A"]);
    assert_eq!(site.stored(&["user"]), ["ann", "ann"]);
}

#[test]
fn correcting_a_public_handle_hides_its_submissions_and_loses_none() {
    let site = Site::new();
    site.add(codeforces_reply([1, 2].map(|id| codeforces_run(id, START, "700A", &["bo"]))), &[]);
    site.ok("user set ann --handle codeforces=bo");
    let said = site.ok("user set ann --handle codeforces=ann_cf");
    assert!(said.contains("Set aside the old handle's 2 submissions"), "{said}");
    let (owners, hidden) = (|| site.stored(&["id", "user"]), || site.stored(&["hidden", "user"]));
    assert_eq!(owners(), ["1 codeforces:bo", "2 codeforces:bo"]);
    assert_eq!(hidden(), ["true codeforces:bo"]);

    // The stranger's name becomes a former name of the member, who must not be hidden with it.
    site.ok("user show codeforces:bo");
    site.ok("user set cy --handle codeforces=bo");
    assert_eq!(owners(), ["1 cy", "2 cy"]);
    site.ok("user set cy --handle codeforces=c");
    assert_eq!(hidden(), ["true codeforces:bo"]);
    site.ok("user set cy --handle codeforces=BO");
    assert_eq!(owners(), ["1 cy", "2 cy"]);
}

#[test]
fn the_runs_of_several_old_handles_go_to_none_of_their_next_owners() {
    let site = Site::new();
    let reply = codeforces_reply(
        [(1, "x"), (2, "y")].map(|it| codeforces_run(it.0, START, "700A", &[it.1])),
    );
    site.ok("user set ann --handle codeforces=x,y");
    site.add(&reply, &[]);
    site.ok("user set ann --handle codeforces=y");
    site.ok("user set bo --handle codeforces=x");
    assert_eq!(site.stored(&["id", "user"]), ["1 codeforces:x+y", "2 codeforces:x+y"]);
    site.ok("user remove ann");
    assert!(site.add(&reply, &[]).contains("(1 rejudged, 1 left out"));
}

#[cfg(unix)]
#[test]
fn a_followed_address_with_a_password_is_kept_from_other_users() {
    use std::fs::{Permissions, metadata, set_permissions};
    use std::os::unix::fs::PermissionsExt;

    let site = Site::new();
    site.ok("user set ann");
    let database = site.0.path().join("upsolve.db");
    set_permissions(&database, Permissions::from_mode(0o644)).unwrap();
    site.ok("source follow http://ann:secret@127.0.0.1:1/runs");
    assert_eq!(metadata(&database).unwrap().permissions().mode() & 0o777, 0o600);
}
