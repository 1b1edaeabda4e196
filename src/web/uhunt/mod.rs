//! uHunt's read API, in its own shapes and open to pages of any origin.
//!
//! No answer holds the site for longer than it takes to write a limited number of rows (see
//! [`params`]) or one row for each problem. Whole histories go out in [slices](histories).

mod book;
mod codes;
mod contests;
mod histories;
mod params;
mod poll;
mod problems;
mod shapes;
mod users;

use std::convert::Infallible;

use axum::Router;
use axum::body::Body;
use axum::extract::{Query, State};
use axum::http::{HeaderValue, StatusCode, Uri, header};
use axum::response::IntoResponse;
use axum::routing::get;
use futures_util::{StreamExt, stream};
use serde::Deserialize;

use super::json::Json;
use super::turns::Lane;
use super::{ApiError, App};
use histories::Histories;

const FAMILIES: [&str; 12] = [
    "/api/uname2uid",
    "/api/p",
    "/api/subs-user",
    "/api/subs-user-last",
    "/api/subs-pids",
    "/api/subs-nums",
    "/api/solved-bits",
    "/api/ranklist",
    "/api/rank",
    "/api/poll",
    "/api/cpbook",
    "/api/contests",
];

pub fn routes() -> Router<App> {
    let paths = (FAMILIES.into_iter())
        .flat_map(|family| ["", "/", "/{*rest}"].map(|rest| format!("{family}{rest}")))
        .chain(["/poll/{session}/{channels}".to_owned()]);
    paths.fold(Router::new(), |router, path| router.route(&path, get(reply).options(preflight)))
}

async fn reply(State(app): State<App>, lane: Lane, uri: Uri) -> impl IntoResponse {
    let headers = [
        (header::CONTENT_TYPE, HeaderValue::from_static("application/json")),
        (header::ACCESS_CONTROL_ALLOW_ORIGIN, HeaderValue::from_static("*")),
    ];
    (headers, answer(app, lane, &uri).await)
}

async fn preflight() -> impl IntoResponse {
    let headers = [
        (header::ACCESS_CONTROL_ALLOW_ORIGIN, "*"),
        (header::ACCESS_CONTROL_ALLOW_METHODS, "GET, HEAD"),
        (header::ACCESS_CONTROL_ALLOW_HEADERS, "*"),
        (header::ACCESS_CONTROL_MAX_AGE, "86400"),
    ];
    (StatusCode::NO_CONTENT, headers)
}

#[derive(Deserialize)]
struct Options {
    sid: Option<String>,
    unames: Option<String>,
}

async fn answer(app: App, lane: Lane, uri: &Uri) -> Result<Body, ApiError> {
    let path: Vec<_> = uri.path().trim_end_matches('/').split('/').skip(1).collect();
    let options = || Query::<Options>::try_from_uri(uri).map(|query| query.0);
    let mut json = Json::new();
    let out = &mut json;
    match path[..] {
        ["api", "p", ref rest @ ..] => problems::answer(out, &app.site(), rest)?,
        ["api", "uname2uid", name] => users::uid(out, &app.site(), &params::text(name)),
        ["api", "rank", first, count] => {
            users::ranklist_from(out, &app.site(), [first, count], app.now())?;
        }
        ["api", "ranklist", uid, above, below] => {
            users::ranklist_around(out, &app.site(), [uid, above, below], app.now())?;
        }
        ["api", "solved-bits", uids] => users::solved_by_uids(out, &app.site(), uids)?,
        ["api", "solved-bits"] => {
            let names = options()?.unames.unwrap_or_default();
            users::solved_by_names(out, &app.site(), &names)?;
        }
        ["api", family, ref rest @ ..] if family.starts_with("subs-") => {
            let histories = Histories::asked(&app.site(), family, rest, options()?.sid)?;
            return Ok(sliced(app, histories));
        }
        ["api", "poll", last_seen] => poll::api(out, &app, last_seen).await?,
        ["poll", _session, channels] => poll::page(out, &app, channels).await?,
        ["api", "cpbook", edition] => book::answer(out, &app.site(), &params::text(edition)),
        ["api", "contests"] => contests::list(out, &app),
        ["api", "contests", "id", id] => {
            return Ok(contests::one(app, lane, params::number(id)?).await);
        }
        _ => return Err(params::no_such_path()),
    }
    Ok(json.into_bytes().into())
}

/// Most histories are one slice. A longer one is written only as fast as its client reads.
fn sliced(app: App, mut histories: Histories) -> Body {
    let slice = move |histories: &mut Histories| {
        let mut out = Json::new();
        let is_last = histories.write_slice(&mut out, &app.site());
        (out.into_bytes(), is_last)
    };
    let (first, is_last) = slice(&mut histories);
    if is_last {
        return first.into();
    }
    let rest = stream::unfold(Some((histories, slice)), async |unfinished| {
        let (mut histories, slice) = unfinished?;
        tokio::task::yield_now().await;
        let (bytes, is_last) = slice(&mut histories);
        Some((bytes, (!is_last).then_some((histories, slice))))
    });
    Body::from_stream(stream::iter([first]).chain(rest).map(Ok::<_, Infallible>))
}
