//! Styles, scripts and the icon, which are part of the binary.

use axum::Router;
use axum::http::header;
use axum::routing::get;

use crate::report::{BOARD_CSS, BOARD_JS};
use crate::web::App;

const CSS: &str = "text/css; charset=utf-8";
const SCRIPT: &str = "text/javascript; charset=utf-8";
const SITE_CSS: &str =
    concat!(include_str!("../../report/assets/theme.css"), include_str!("assets/site.css"));

const ASSETS: [(&str, &str, &str); 13] = [
    ("site.css", CSS, SITE_CSS),
    ("board.css", CSS, BOARD_CSS),
    ("room.css", CSS, include_str!("assets/room.css")),
    ("coach.css", CSS, include_str!("assets/coach.css")),
    ("board.js", SCRIPT, BOARD_JS),
    ("live.js", SCRIPT, include_str!("assets/live.js")),
    ("practice.js", SCRIPT, include_str!("assets/practice.js")),
    ("room.js", SCRIPT, include_str!("assets/room.js")),
    ("coach.js", SCRIPT, include_str!("assets/coach.js")),
    ("verdicts.js", SCRIPT, include_str!("assets/verdicts.js")),
    ("settings.js", SCRIPT, include_str!("assets/settings.js")),
    ("new-contest.js", SCRIPT, include_str!("assets/new-contest.js")),
    ("icon.svg", "image/svg+xml", include_str!("assets/icon.svg")),
];

pub fn routes() -> Router<App> {
    ASSETS.into_iter().fold(Router::new(), |router, (name, kind, content)| {
        let headers = [(header::CONTENT_TYPE, kind), (header::CACHE_CONTROL, "max-age=3600")];
        router.route(&format!("/assets/{name}"), get(move || async move { (headers, content) }))
    })
}
