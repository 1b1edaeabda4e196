//! Styles, scripts and the icon, which are part of the binary.

use axum::Router;
use axum::http::header;
use axum::routing::get;

use crate::base::ui_file;
use crate::web::App;

const CSS: &str = "text/css; charset=utf-8";
const SCRIPT: &str = "text/javascript; charset=utf-8";

const ASSETS: &[(&str, &str, &str)] = &[
    ("site.css", CSS, concat!(ui_file!("common/theme.css"), ui_file!("site/site.css"))),
    ("board.css", CSS, ui_file!("common/board.css")),
    ("board.js", SCRIPT, ui_file!("common/board.js")),
    ("search.js", SCRIPT, ui_file!("common/search.js")),
    ("room.css", CSS, ui_file!("site/room.css")),
    ("coach.css", CSS, ui_file!("site/coach.css")),
    ("controls.css", CSS, ui_file!("site/controls.css")),
    ("statement.css", CSS, ui_file!("site/statement.css")),
    ("judged.css", CSS, ui_file!("site/judged.css")),
    ("team.css", CSS, ui_file!("site/team.css")),
    ("base-path.js", SCRIPT, ui_file!("site/base-path.js")),
    ("live.js", SCRIPT, ui_file!("site/live.js")),
    ("practice.js", SCRIPT, ui_file!("site/practice.js")),
    ("room.js", SCRIPT, ui_file!("site/room.js")),
    ("stream.js", SCRIPT, ui_file!("site/stream.js")),
    ("pins.js", SCRIPT, ui_file!("site/pins.js")),
    ("clicker.js", SCRIPT, ui_file!("site/clicker.js")),
    ("coach.js", SCRIPT, ui_file!("site/coach.js")),
    ("verdicts.js", SCRIPT, ui_file!("site/verdicts.js")),
    ("settings.js", SCRIPT, ui_file!("site/settings.js")),
    ("new-contest.js", SCRIPT, ui_file!("site/new-contest.js")),
    ("standings.js", SCRIPT, ui_file!("site/standings.js")),
    ("problem.js", SCRIPT, ui_file!("site/problem.js")),
    ("submission.js", SCRIPT, ui_file!("site/submission.js")),
    ("submit.js", SCRIPT, ui_file!("site/submit.js")),
    ("team.js", SCRIPT, ui_file!("site/team.js")),
    ("judging.js", SCRIPT, ui_file!("site/judging.js")),
    ("links.js", SCRIPT, ui_file!("site/links.js")),
    ("own-clocks.js", SCRIPT, ui_file!("site/own-clocks.js")),
    ("season.css", CSS, ui_file!("site/season.css")),
    ("club.js", SCRIPT, ui_file!("site/club.js")),
    ("season-coach.js", SCRIPT, ui_file!("site/season-coach.js")),
    ("library.js", SCRIPT, ui_file!("site/library.js")),
    ("upload.js", SCRIPT, ui_file!("site/upload.js")),
    ("ticks.js", SCRIPT, ui_file!("site/ticks.js")),
    ("team-home.js", SCRIPT, ui_file!("site/team-home.js")),
    ("icon.svg", "image/svg+xml", ui_file!("site/icon.svg")),
];

pub fn routes() -> Router<App> {
    ASSETS.iter().fold(Router::new(), |router, &(name, kind, content)| {
        let headers = [(header::CONTENT_TYPE, kind), (header::CACHE_CONTROL, "max-age=3600")];
        router.route(&format!("/assets/{name}"), get(move || async move { (headers, content) }))
    })
}
