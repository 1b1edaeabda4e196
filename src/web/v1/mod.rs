//! The routes that change the site. Each needs the token, and answers once the change is on disk.

mod catalogue;
mod edits;
mod submissions;
mod users;

use axum::Router;
use axum::routing::{delete, post};

use super::App;

pub fn routes() -> Router<App> {
    Router::new()
        .route("/api/v1/submissions", post(submissions::post))
        .route("/api/v1/import", post(submissions::import))
        .route("/api/v1/problems", post(catalogue::post))
        .route("/api/v1/users", post(catalogue::post))
        .route("/api/v1/edits", post(edits::post))
        .route("/api/v1/lists", post(catalogue::post))
        .route("/api/v1/lists/{name}", delete(catalogue::remove_list))
        .route("/api/v1/users/{name}", delete(users::remove))
        .route("/api/v1/users/{name}/rename", post(users::rename))
        .route("/api/v1/users/{name}/merge", post(users::merge))
}
