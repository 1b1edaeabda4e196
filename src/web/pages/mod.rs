//! The pages that visitors see. Each is a plain function from a [`Visit`] to HTML.
//!
//! Pages work without scripts, load nothing from other hosts, and show a bounded number of rows.

mod calendar;
mod chart;
mod compare;
mod format;
mod home;
mod links;
mod lists;
mod live;
mod problem;
mod problems;
mod ranklist;
mod user;
mod user_tables;
mod visit;

use axum::Router;
use axum::http::header;
use axum::routing::{MethodRouter, get};

use super::App;
use visit::page;

const SITE_CSS: &str =
    concat!(include_str!("../../report/assets/theme.css"), include_str!("assets/site.css"));

pub fn routes() -> Router<App> {
    Router::new()
        .route("/", page(home::show))
        .route("/search", page(home::search))
        .route("/problems", page(problems::show))
        .route("/problems/{code}", page(problem::show))
        .route("/users/{name}", page(user::show))
        .route("/users/{name}/next", page(user_tables::next))
        .route("/users/{name}/solved", page(user_tables::solved))
        .route("/users/{name}/submissions", page(user_tables::submissions))
        .route("/lists", page(lists::index))
        .route("/lists/{name}", page(lists::show))
        .route("/ranklist", page(ranklist::show))
        .route("/compare", page(compare::show))
        .route("/events", get(live::events))
        .route("/assets/site.css", asset("text/css; charset=utf-8", SITE_CSS))
        .route(
            "/assets/live.js",
            asset("text/javascript; charset=utf-8", include_str!("assets/live.js")),
        )
        .route("/assets/icon.svg", asset("image/svg+xml", include_str!("assets/icon.svg")))
        .fallback(page(|visit| Err(visit.missing("There is no such page.", ""))))
}

fn asset(kind: &'static str, content: &'static str) -> MethodRouter<App> {
    let headers = [(header::CONTENT_TYPE, kind), (header::CACHE_CONTROL, "max-age=3600")];
    get(move || async move { (headers, content) })
}
