//! What the pages say. How they look and behave in a browser is tested in `tests/browser`.

use std::io::{BufRead, BufReader};

use serde_json::{Value, json};

use crate::server::{Server, submission};

/// The page's text, with one space between any two pieces.
#[track_caller]
fn text(server: &Server, path: &str) -> String {
    let reply = server.get(path);
    assert_eq!(reply.status, 200, "{path}");
    let pieces = reply.body.split('<').filter_map(|tag| Some(tag.split_once('>')?.1));
    pieces.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_has(server: &Server, path: &str, expected: &str) {
    let text = text(server, path);
    assert!(text.contains(expected), "{path} lacks {expected:?}:\n{text}");
}

/// ann has 100 and 101, bo has 100 and 200, and ann-lee has 201 and has failed 100.
fn club() -> Server {
    let server = Server::empty();
    server.submit(&[
        submission(1, "ann", "100", "AC", 100),
        submission(2, "bo", "100", "AC", 95),
        submission(3, "ann", "100", "AC", 100),
        submission(4, "ann", "100", "AC", 90),
        submission(5, "ann", "101", "AC", 10),
        submission(6, "bo", "200", "AC", 10),
        submission(7, "ann-lee", "201", "AC", 10),
        submission(8, "ann-lee", "100", "WA", 10),
    ]);
    server
}

#[test]
fn an_empty_site_says_how_to_load_data_and_every_page_works() {
    let server = Server::empty();
    assert_has(&server, "/", "upsolve import submissions.csv");
    for path in ["/problems", "/ranklist", "/compare", "/lists", "/search?q=a", "/compare?q=S"] {
        assert_has(&server, path, "Dates are in");
    }
}

#[test]
fn a_problem_ranks_each_user_once_and_a_user_still_sees_slower_runs() {
    let server = club();
    assert_has(&server, "/problems/100", "1 ann 0.090 best 2023-11-14 2 bo 0.095 +0.005");
    assert_has(&server, "/problems/100?user=ann-lee", "ann-lee has not solved it yet");
    assert_has(
        &server,
        "/users/ann",
        "100 Accepted AC 0.090 best 1 2023-11-14 100 Accepted AC 0.100 +0.010 3",
    );
    assert_has(&server, "/users/ann-lee", "Tried but unsolved with the number of tries 100 ×1");
    assert_has(&server, "/users/bo", "Volumes 1 1/2 2 1/2");
}

#[test]
fn long_tables_open_around_a_user_and_turn_pages() {
    let server = Server::empty();
    let runs: Vec<_> =
        (1..=120).map(|id| submission(id, &format!("u{id}"), "100", "AC", id as u32)).collect();
    server.submit(&runs);
    assert_has(&server, "/problems/100?user=u60", "48–72 of 120");
    assert_has(&server, "/problems/100?from=4000000000", "120–120 of 120");
    assert_has(&server, "/ranklist?user=u60", "35–84 of 120");
    assert!(server.get("/ranklist?user=u60").body.contains("?from=85&#38;user=u60"));
}

#[test]
fn problems_sort_by_any_column_and_filter_by_volume_and_user() {
    let server = club();
    let codes = |query: &str| {
        let text = text(&server, &format!("/problems{query}"));
        let rows = text.split_once("Best time").unwrap().1.split(' ');
        rows.filter(|word| word.len() == 3 && word.parse::<u32>().is_ok())
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(codes(""), "100 101 200 201");
    assert_eq!(codes("?sort=code&reverse=1"), "201 200 101 100");
    assert_eq!(codes("?sort=best"), "101 200 201 100");
    assert_eq!(codes("?volume=2"), "200 201");
    assert_eq!(codes("?user=ann&show=unsolved"), "200 201");
    assert_eq!(codes("?user=ann-lee&show=tried"), "100");
}

#[test]
fn a_group_has_its_own_ranks_and_names_who_is_unknown() {
    let server = club();
    assert_has(
        &server,
        "/ranklist?group=ann-lee,+ann+nobody",
        "1 ann 2 2 4 0 0 0 0 0 2 ann-lee 3 1 2",
    );
    assert_has(&server, "/ranklist?group=ann-lee,+ann+nobody", "Nobody here is called nobody");
}

#[test]
fn set_expressions_select_problems_or_say_what_is_wrong() {
    let server = club();
    let cases = [
        ("(ann %2B bo) - ann-lee", "3 problems"),
        ("ann %26 bo", "1 problem Code"),
        ("ann-bo", "1 problem Code"),
        ("ann-lee-bo", "1 problem Code"),
        ("S - ann - (bo %2B \"ann-lee\")", "0 problems"),
        ("ann %2B cy", "character 7: no user or list is called"),
        ("(ann", "character 5: a bracket is not closed"),
        ("ann)", "character 4: this bracket closes nothing"),
        ("ann bo", "character 5: an operator is missing"),
        ("ann -", "a name is missing"),
        (&"(".repeat(500), "brackets are over 20 deep"),
    ];
    for (expression, expected) in cases {
        let query = expression.replace(' ', "+").replace('"', "%22");
        assert_has(&server, &format!("/compare?q={query}"), expected);
    }
}

#[track_caller]
fn assert_selects(server: &Server, expression: &str, expected: &str) {
    let query = expression.replace('+', "%2B").replace('&', "%26").replace('"', "%22");
    assert_has(server, &format!("/compare?q={}", query.replace(' ', "+")), expected);
}

/// Of the list `week-1`, 100 and 900 are starred, and nobody has submitted 900 or 901.
fn club_with_a_list() -> Server {
    let server = club();
    let list = "problem,starred\n100,yes\n200,\n900,yes\n901,\n";
    assert_eq!(server.write("POST", "/api/v1/lists?name=week-1", list).status, 200);
    server
}

#[test]
fn a_comparison_keeps_the_listed_problems_that_nobody_has_submitted() {
    let server = club_with_a_list();
    assert_selects(&server, "week-1 - ann", "3 problems");
    assert_selects(&server, "week-1 - ann", "with no submissions here 900 901 How");
    assert_selects(&server, "(S - ann) & week-1", "3 problems");
    assert_selects(&server, "week-1 & S", "4 problems");
    assert_selects(&server, "ann & week-1", "1 problem Code");
    assert_selects(&server, "S - week-1", "2 problems");
}

#[test]
fn a_list_with_a_hyphen_has_a_starred_form() {
    let server = club_with_a_list();
    assert_selects(&server, "week-1s", "2 problems");
    assert_selects(
        &server,
        "week-1s-ann",
        "1 problem Listed, but with no submissions here 900 How",
    );
    assert_selects(&server, "week-1-week-1s", "with no submissions here 901 How");
}

#[test]
fn a_new_user_does_not_silently_change_what_an_expression_means() {
    let server = club_with_a_list();
    server.submit(&[submission(9, "S", "100", "AC", 1), submission(10, "week-1s", "100", "AC", 1)]);
    assert_selects(&server, "S", "4 problems Here S means all problems. For the user, write");
    assert_selects(&server, "\"S\"", "1 problem Code");
    assert_selects(
        &server,
        "week-1s",
        "1 problem Here week-1s means the user. For the list, write",
    );
    assert_selects(&server, "\"list:week-1s\"", "2 problems Code");
    assert_has(&server, "/compare?user=S", "S - &#34;S&#34; - ");
}

#[test]
fn a_user_sees_days_in_the_chosen_zone() {
    let server = Server::with(&["--time-zone", "UTC"]);
    let solve = |id, time| json!({"id": id, "time": time, "user": "ann", "problem": format!("p{id}"), "verdict": "AC"});
    server.submit(&[solve(1, "2026-01-01T08:00:00-05:00"), solve(2, "2026-01-02T23:00:00-05:00")]);
    assert_has(&server, "/users/ann?zone=America/New_York", "Longest streak 2 days");
    assert_has(&server, "/users/ann?zone=Asia/Tokyo", "Longest streak 1 day ");
    assert_has(&server, "/users/ann?zone=Asia/Tokyo", "Dates are in Asia/Tokyo");
}

#[test]
fn a_zone_may_be_an_offset_from_utc_as_the_footer_writes_it() {
    let server = club();
    let cases = [
        ("UTC%2B7", "UTC+07"),
        ("UTC+7", "UTC+07"),
        ("+07:00", "UTC+07"),
        ("gmt+%2B5:30", "UTC+05:30"),
        ("UTC-03", "UTC-03"),
        ("UTC%E2%88%923", "UTC-03"),
        ("Etc/GMT+7", "Etc/GMT+7"),
    ];
    for (typed, name) in cases {
        assert_has(&server, &format!("/users/ann?zone={typed}"), &format!("Dates are in {name}."));
    }
    assert_has(&server, "/users/ann?zone=UTC%2B99", "no such time zone");
}

#[test]
fn every_link_form_and_redirect_keeps_the_chosen_zone() {
    const ZONE: &str = "zone=Asia%2FTokyo";
    let server = club();
    server.post("/api/v1/lists", &json!({"list": "cp", "sections": [{"problems": ["100"]}]}));
    let paths = "/? /search?q=n& /problems?user=ann& /problems/100? /users/ann? /users/ann/next? \
        /users/ann/solved? /users/ann/submissions? /lists? /lists/cp? /ranklist? /compare?q=S& \
        /contests? /season? /users/an?";
    for path in paths.split(' ') {
        let page = server.get(&format!("{path}{ZONE}")).body;
        for link in page.split("<a ").skip(1).map(|it| it.split_once('>').unwrap().0) {
            assert!(link.matches(ZONE).count() == 1 || link.contains("\"#"), "{path}: {link}");
        }
        for form in page.split("<form").skip(1).map(|it| it.split_once("</form>").unwrap().0) {
            assert!(form.contains("name=\"zone\" value=\"Asia/Tokyo\""), "{path}: {form}");
        }
    }
    let found = server.get(&format!("/search?q=ann&{ZONE}"));
    assert_eq!(found.headers["location"], format!("/users/ann?{ZONE}"));
    let mut live = BufReader::new(server.stream(&format!("/events?{ZONE}"))).lines();
    let links = live.find(|line| line.as_ref().unwrap().contains("<a ")).unwrap().unwrap();
    assert!(links.contains(ZONE), "{links}");
}

#[test]
fn the_last_year_is_the_same_for_the_heat_map_and_the_ranklist() {
    let server = Server::empty();
    let (now, year) = (jiff::Timestamp::now().as_second(), 365 * 86_400);
    let solve = |(id, age)| json!({"id": id, "time": now - age, "user": "ann", "problem": id, "verdict": "AC"});
    let ages = [year + 86_400, year + 600, year - 600, 60];
    server.submit(&Vec::from_iter((1..).zip(ages).map(solve)));
    assert_has(&server, "/users/ann", "2 solved in the last year");
    assert_has(&server, "/ranklist", "ann 4 4 1 1 1 1 2");
}

#[test]
fn a_log_without_running_times_still_shows_solvers_and_the_last_active_year() {
    let server = Server::empty();
    let solve = |id, time, problem| json!({"id": id, "time": time, "user": "ann", "problem": problem, "verdict": "AC"});
    server.submit(&[
        solve(1, "2018-12-31T12:00:00Z", "a"),
        solve(2, "2019-01-01T12:00:00Z", "b"),
        solve(3, "2019-12-31T12:00:00Z", "c"),
    ]);
    assert_has(&server, "/problems/a", "Latest solvers User Date ann 2018-12-31");
    assert_has(&server, "/users/ann", "2 solved in 2019");
    assert_has(&server, "/users/ann?year=2018", "1 solved in 2018");
    assert_has(&server, "/users/ann?zone=Mars", "no such time zone");
    assert!(
        server.get("/users/ann?zone=%2B06:00").body.contains("/users/ann/solved?zone=%2B06%3A00")
    );
}

#[test]
fn solvers_with_no_running_time_are_shown_beside_the_ranking() {
    let server = Server::empty();
    let untimed = |id: u64, user: &str| json!({"id": id, "time": 1_700_000_000 + id, "user": user, "problem": "100", "verdict": "AC"});
    server.submit(&[untimed(1, "ann"), untimed(2, "bo"), submission(3, "bo", "100", "AC", 5)]);
    assert_has(&server, "/problems/100", "1 bo 0.005");
    assert_has(&server, "/problems/100", "no running time User Date ann 2023-11-14 Verdicts");
    server.submit(&Vec::from_iter((4..1100).map(|id| submission(id, "cy", "100", "WA", 5))));
    assert_has(&server, "/problems/100", "User Date ann earlier Verdicts");
    server.submit(&Vec::from_iter((1100..1130).map(|id| untimed(id, &format!("u{id}")))));
    assert_has(&server, "/problems/100", "u1105 2023-11-14 These are 25 of 31.");
}

#[test]
fn search_leads_straight_to_a_whole_name_and_a_miss_offers_others() {
    let server = club();
    assert_eq!(server.get("/search?q=ann").headers["location"], "/users/ann");
    assert_has(&server, "/search?q=ANN", "ann 2 ann-lee 1");
    let miss = server.get("/users/lee");
    assert!(miss.status == 404 && miss.body.contains("/users/ann-lee"), "{}", miss.body);
    assert_eq!(
        ["/problems/9", "/lists/x", "/nothing"].map(|path| server.get(path).status),
        [404; 3]
    );
}

#[test]
fn a_search_says_when_there_are_more_matches_and_turns_pages() {
    let server = Server::empty();
    let runs = (1..=60).map(|id| submission(id, &format!("u{id}"), "sum", "AC", 1));
    server.submit(&Vec::from_iter(runs));
    assert_has(&server, "/search?q=u", "Matches 1–30. There are more. Next");
    assert!(server.get("/search?q=u").body.contains("?from=31&#38;q=u"));
    assert_has(
        &server,
        "/search?q=u&from=31",
        "Matches 31–60. Top Previous Problems No other code",
    );
    assert_has(&server, "/search?q=u&from=31", "Solved u31 1");
    assert_has(&server, "/search?q=u&from=4000000000", "Solved u60 1");
}

#[test]
fn a_trailing_slash_leads_to_the_page_and_never_to_another_host() {
    let server = club();
    let cases = [("/problems/", "/problems"), ("/users/ann//?year=2023", "/users/ann?year=2023")];
    for (typed, page) in cases {
        assert_eq!(server.get(typed).headers["location"], page);
    }
    for path in ["//judge.example/", "/\\judge.example/", "//"] {
        assert_eq!(server.get(path).status, 404, "{path}");
    }
}

#[test]
fn searches_and_filters_ignore_accents_and_prefer_the_exact_name() {
    let server = Server::empty();
    let names = ["Joséphine", "jose", "josé", "Łukasz Sø", "北京"];
    let runs = (1..).zip(names).map(|(id, name)| submission(id, name, "7", "AC", 1));
    server.submit(&runs.collect::<Vec<_>>());
    assert_has(&server, "/search?q=JOSE", "jose 1 josé 1 Joséphine 1");
    assert_has(&server, "/search?q=JOS%C3%89", "josé 1 jose 1 Joséphine 1");
    assert_has(&server, "/search?q=%E4%BA%AC", "北京 1");
    assert_has(&server, "/search?q=bei", "No name has that in it.");
    assert_has(&server, "/ranklist?group=lukasz+so", "Łukasz Sø");
    let group = server.get("/ranklist?group=JOS%C3%89").body;
    assert!(group.contains("/users/jos%C3%A9") && !group.contains("/users/jose"), "{group}");
    let status = |name| server.get(&format!("/problems?user={name}")).status;
    // The last could be either of two users.
    assert_eq!(["josephine", "joseph", "jos%C3%A8"].map(status), [200, 404, 404]);
}

#[test]
fn markup_in_a_name_or_a_query_stays_text() {
    let server = Server::empty();
    let (name, encoded) = ("\"><script>x</script>", "%22%3E%3Cscript%3Ex%3C%2Fscript%3E");
    let mut run = submission(1, name, name, "AC", 1);
    run["language"] = Value::from(name);
    server.submit(&[run]);
    let paths = [
        "/",
        "/problems?user=N",
        "/problems/N?user=N",
        "/users/N",
        "/users/N/next",
        "/users/N/solved",
        "/users/N/submissions",
        "/ranklist?group=N,Nx",
        "/compare?q=N",
        "/search?q=N",
        "/users/Nx",
    ];
    for path in paths {
        let reply = server.get(&path.replace('N', encoded));
        assert!(reply.body.contains("script&#62;x") && !reply.body.contains("<script>"), "{path}");
        assert!(
            reply.headers["content-security-policy"]
                .to_str()
                .unwrap()
                .starts_with("default-src 'none'")
        );
    }
}

/// The submissions whose rows a stream sends next, and then the table's order.
fn next_change(stream: &mut impl BufRead) -> (Vec<u64>, Value) {
    let mut sent = Vec::new();
    for line in stream.lines().map(Result::unwrap) {
        if let Some(row) = line.strip_prefix("data: <tr data-id=\"") {
            sent.push(row.trim_end_matches("\">").parse().unwrap());
        } else if line.starts_with("data: [") {
            return (sent, line["data: ".len()..].parse().unwrap());
        }
    }
    panic!("the stream ended");
}

#[test]
fn the_event_stream_sends_the_table_and_then_only_the_rows_that_change() {
    let server = club();
    let stream = &mut BufReader::new(server.stream("/events"));
    assert_eq!(next_change(stream).0, [8, 7, 6, 5, 4, 3, 2, 1]);
    server.submit(&[submission(9, "cy", "101", "AC", 5)]);
    assert_eq!(next_change(stream).0, [9, 5]);
    server.write("DELETE", "/api/v1/users/ann", "");
    assert_eq!(next_change(stream), (vec![2], json!(["9", "8", "7", "6", "2"])));
}

#[test]
fn a_name_in_another_letter_case_is_found_where_only_one_user_fits() {
    let server = Server::empty();
    server.submit(
        &[(1, "Michał"), (2, "Bo"), (3, "bO")]
            .map(|(id, user)| submission(id, user, "100", "AC", 0)),
    );
    for start in ["/users/", "/problems?user=", "/compare?q="] {
        let [one, two] =
            ["MICHAL", "bo"].map(|name| server.get(&format!("{start}{name}")).body.to_lowercase());
        let is_refused =
            |page: &str| page.contains("nobody here is called") || page.contains("no user or list");
        assert_eq!([is_refused(&one), is_refused(&two)], [false, true], "{start}");
    }
    assert_eq!(
        ["MICHAL", "bo"].map(|name| server.get(&format!("/api/v1/users/{name}/next")).status),
        [200, 404]
    );
}
