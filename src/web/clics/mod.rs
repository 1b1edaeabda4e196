//! As much of the CLICS Contest API as DOMjudge's `submit` client and the ICPC Resolver ask for.

mod dialect;
mod read;
mod submit;

use axum::routing::{get, post};
use axum::{Json, Router};
use serde_json::json;

use super::App;
pub use dialect::translate;

pub fn routes() -> Router<App> {
    let about = async || {
        Json(json!({
            "version": "2023-06",
            "version_url": "https://ccs-specs.icpc.io/2023-06/contest_api",
            "provider": {"name": "upsolve", "version": env!("CARGO_PKG_VERSION")},
        }))
    };
    let api = Router::new()
        .route("/", get(about))
        .route("/contests", get(read::contests))
        .route("/contests/{id}", get(read::contest))
        .route("/contests/{id}/problems", get(read::problems))
        .route("/contests/{id}/languages", get(read::languages))
        .route("/contests/{id}/event-feed", get(read::event_feed))
        .route("/contests/{id}/submissions", post(submit::submit));
    // `submit` sends its user here, without the team's key.
    let verdict = async || "The verdict is on your team's page. Open the link from your coach.\n";
    Router::new()
        .route("/clics/api/", get(about))
        .nest("/clics/api", api.clone())
        .nest("/clics/api/v4", api)
        .route("/clics/team/submission/{run}", get(verdict))
}
