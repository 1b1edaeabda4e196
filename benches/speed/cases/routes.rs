//! Every route that reads, and every page.
//!
//! In a path, `USER`, `UID` and `PID` take many values in turn, so that little is in the cache.
//! `BUSY` is the busiest user and `BUSYID` their uid. `HOT` is the problem with the most solvers,
//! and `MID` half of their number.

use anyhow::{Result, ensure};
use fastrand::Rng;

use super::site::Site;
use crate::figure::Figure;
use crate::http::Request;
use crate::inputs::judge::{self, BUSIEST_USER, CROWDED_CODE, FIRST_CODE, LAST_TIME, PROBLEMS};

const ROUTES: [&str; 25] = [
    "/healthz",
    "/metrics",
    "/api/uname2uid/USER",
    "/api/p",
    "/api/p/id/PID",
    "/api/p/num/PID",
    "/api/p/subs/HOT/0/NOW/100",
    "/api/p/rank/PID/1/20",
    "/api/p/rank/HOT/MID/20",
    "/api/p/rank/HOT/MID/100",
    "/api/p/ranklist/HOT/UID/10/10",
    "/api/p/count/HOT/NOW/20/12",
    "/api/subs-user/UID",
    "/api/subs-user-last/BUSYID/100",
    "/api/subs-pids/UID/PID/0",
    "/api/subs-nums/UID/PID/0",
    "/api/solved-bits/BUSYID",
    "/api/rank/1/100",
    "/api/ranklist/UID/10/10",
    "/api/poll/0",
    "/api/cpbook/3",
    "/api/contests",
    "/api/v1/untried?user=BUSY",
    "/api/v1/users/USER/next",
    "/api/v1/users/BUSY/next",
];

const PAGES: [&str; 19] = [
    "/",
    "/search?q=77",
    "/problems",
    "/problems?user=BUSY&sort=solvers",
    "/problems?tag=t3&min_rating=1500",
    "/problems/PID",
    "/problems/HOT?user=USER",
    "/users/USER",
    "/users/BUSY",
    "/users/USER/next",
    "/users/BUSY/solved?sort=gap",
    "/users/BUSY/submissions",
    "/lists?user=BUSY",
    "/lists/cp3?user=BUSY",
    "/ranklist",
    "/ranklist?user=USER",
    "/ranklist?group=u20,u21,USER,BUSY",
    "/compare?q=BUSY-USER",
    "/assets/site.css",
];

pub fn run(site: &Site) {
    for (kind, paths) in [("route", &ROUTES[..]), ("page", &PAGES[..])] {
        for path in paths {
            site.bench.case(format!("{kind}: {path}"), || {
                site.server.get()?.query(&requests(site, path)?, site.submissions, "rows")
            });
        }
    }
    site.bench.case("route: /api/subs-user/BUSYID", || {
        let (server, requests) = (site.server.get()?, requests(site, "/api/subs-user/BUSYID")?);
        let rows = server.json(&requests[0])?["subs"].as_array().map_or(0, Vec::len);
        ensure!(rows == site.submissions / 900, "the history has {rows} rows");
        Ok(Figure::linear(server.query(&requests, rows, "rows")?.cost, rows, "rows"))
    });
}

fn requests(site: &Site, path: &str) -> Result<Vec<Request>> {
    let busy = format!("u{BUSIEST_USER}");
    let busy_uid = site.server.get()?.json(&Request::get(&format!("/api/uname2uid/{busy}")))?;
    let solvers = site.submissions / 90;
    let path = (path.replace("BUSYID", &busy_uid.to_string()).replace("BUSY", &busy))
        .replace("HOT", &CROWDED_CODE.to_string())
        .replace("MID", &(solvers / 2).to_string())
        .replace("NOW", &LAST_TIME.to_string());
    let mut rng = Rng::with_seed(1);
    // The first users are renamed and removed by other cases.
    let users = 20..judge::user_count(site.submissions).min(solvers as u32);
    let request = |_| {
        let path = (path.replace("USER", &format!("u{}", rng.u32(users.clone()))))
            .replace("UID", &rng.u32(users.clone()).to_string())
            .replace("PID", &(FIRST_CODE + rng.u32(..PROBLEMS)).to_string());
        Request::get(&path)
    };
    Ok((0..2000).map(request).collect())
}
