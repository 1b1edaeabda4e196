//! Every route that writes, on a full site.

use std::cell::Cell;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use serde_json::json;

use super::ingest::batches;
use super::site::Site;
use crate::bench::Lazy;
use crate::figure::{Cost, Figure, median};
use crate::http::Request;
use crate::inputs::judge::{self, CROWDED_CODE, FIRST_CODE, FIRST_TIME, LAST_TIME, Submission};
use crate::inputs::logs;
use crate::process::{measure, output};

/// The submissions in a case, whatever the size of the site.
const ROWS: usize = 20_000;
/// Above the ids of the site, and of those that the live pages were sent.
const FIRST_ID: u64 = 2_000_000_000;

pub fn run(site: &Site) {
    submissions(site);
    let mut list = Vec::new();
    logs::list(&mut list).expect("a vector takes any text");
    let one = |name: &str, request: Request, figure: fn(Cost, _, _) -> Figure| {
        site.bench.case(format!("post: {name}"), || {
            Ok(figure(site.server.get()?.time(&[request])?, site.submissions, "rows"))
        });
    };
    let post = |path: &str, body: &[u8]| Request::write("POST", &format!("/api/v1/{path}"), body);
    let delete = |path: &str| Request::write("DELETE", &format!("/api/v1/{path}"), "");
    one("a title", post("problems", b"problem,title\n100,Sheep\n"), Figure::constant);
    one("a list", post("lists", &[&list[..], b"cp3,Last,,101,\n"].concat()), Figure::constant);
    one("remove a list", delete("lists/cp3"), Figure::constant);
    one("rename a user", post("users/u7/rename", br#"{"to":"bo"}"#), Figure::constant);
    one("merge two users", post("users/u8/merge", br#"{"into":"u9"}"#), Figure::constant);
    one("remove a user", delete("users/u10"), Figure::constant);
    one("a user's groups", post("users", b"user,groups\nu11,juniors\n"), Figure::constant);
    for (edit, field, name) in [
        ("hide_user", "user", "u12"),
        ("show_user", "user", "u12"),
        ("hide_problem", "problem", "2000"),
        ("show_problem", "problem", "2000"),
        ("delete_problem", "problem", "2001"),
    ] {
        let body = json!({"edit": edit, field: name}).to_string();
        let figure = if field == "user" { Figure::constant } else { Figure::linear };
        one(&edit.replace('_', " a "), post("edits", body.as_bytes()), figure);
    }
}

fn submissions(site: &Site) {
    let next_id = Cell::new(FIRST_ID);
    // New runs of the site's own users, later than all others.
    let newest = |count| {
        judge::site(site.submissions).take(count).map(|run| {
            let id = next_id.replace(next_id.get() + 1);
            Submission { id, time: LAST_TIME + id - FIRST_ID + 1000, ..run }
        })
    };
    let post = |runs: &[Submission]| {
        let requests: Vec<_> = batches(runs.iter().copied()).collect();
        site.server.get()?.time(&requests)
    };
    let in_order = Lazy::new(|| median(|| post(&newest(ROWS).collect::<Vec<_>>())));
    let case = |name: &str, cost: &dyn Fn() -> Result<Cost>| {
        site.bench.case(format!("post: 20k {name}"), || {
            let baseline = in_order.get()?.time;
            Ok(Figure::constant(cost()?, site.submissions, "rows")
                .baseline("new CSV rows", baseline))
        });
    };

    site.bench.case("post: one submission", || {
        let cost = median(|| post(&newest(1).collect::<Vec<_>>()))?;
        Ok(Figure::constant(cost, site.submissions, "rows"))
    });
    site.bench.case("post: 20k new CSV rows", || {
        Ok(Figure::constant(*in_order.get()?, site.submissions, "rows"))
    });
    case("new JSON rows", &|| {
        let mut body = b"[".to_vec();
        for (index, run) in newest(ROWS).enumerate() {
            body.extend((index > 0).then_some(b','));
            logs::json_object(&mut body, run)?;
        }
        body.push(b']');
        site.server.get()?.time(&[Request::write("POST", "/api/v1/submissions", body)])
    });
    let as_file = |name: &str| site.bench.input(name, |out| logs::csv(out, &mut newest(ROWS)));
    case("rows, by import beside the server", &|| {
        as_file("beside.csv")?;
        measure(&site.bench.upsolve("import beside.csv"))
    });
    case("rows, from a followed file", &|| {
        as_file("followed.csv")?;
        let (server, last) = (site.server.get()?, format!("[{},", next_id.get() - 1));
        let author = judge::site(site.submissions).nth(ROWS - 1).context("there are runs")?.user;
        let uid = server.json(&Request::get(&format!("/api/uname2uid/u{author}")))?;
        let latest = Request::get(&format!("/api/subs-user-last/{uid}/1"));
        let began = Instant::now();
        output(site.bench.upsolve("source follow followed.csv"))?;
        while !server.json(&latest)?.to_string().contains(&last) {
            ensure!(began.elapsed().as_secs() < 60, "the file is not read");
            thread::sleep(Duration::from_millis(2));
        }
        Ok(began.elapsed().into())
    });
    case("late rows, on HOT", &|| {
        let mut rng = Rng::with_seed(1);
        let late = newest(ROWS).map(|run| Submission {
            time: rng.u64(FIRST_TIME..LAST_TIME),
            problem: CROWDED_CODE,
            ..run
        });
        post(&late.collect::<Vec<_>>())
    });
    // Oldest first, so that each takes away the first solve, and the best with it.
    let rejudge = |runs: Vec<Submission>| {
        let wrong: Vec<_> = runs.iter().map(|&run| Submission { verdict: "WA", ..run }).collect();
        let cost = post(&wrong)?;
        let last = batches(wrong.into_iter().rev().take(1)).next().expect("there are runs");
        let reply = site.server.get()?.json(&last)?;
        ensure!(reply["unchanged"] == 1, "the rejudge was not stored: {reply}");
        Ok(cost)
    };
    case("rejudges, on HOT", &|| {
        let old = judge::site(site.submissions).filter(|run| run.problem == CROWDED_CODE);
        let new =
            newest(ROWS).map(|run| Submission { problem: CROWDED_CODE, verdict: "AC", ..run });
        // A small site has too few old ones.
        let mut runs: Vec<_> = old.filter(|run| run.user > 20).take(ROWS).collect();
        let new: Vec<_> = new.take(ROWS - runs.len()).collect();
        post(&new)?;
        runs.extend(new);
        rejudge(runs)
    });
    site.bench.case("post: rejudge one user's runs on one problem", || {
        let count = site.submissions / 900;
        let runs: Vec<_> = (newest(count).zip(0..))
            .map(|(run, runtime_ms)| Submission {
                user: u32::MAX,
                problem: FIRST_CODE,
                verdict: "AC",
                runtime_ms,
                ..run
            })
            .collect();
        let baseline = post(&runs)?.time;
        Ok(Figure::linear(rejudge(runs)?, count, "runs").baseline("posting them", baseline))
    });
}
