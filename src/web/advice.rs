//! `GET /api/v1/users/{name}/next`.

use axum::extract::rejection::{PathRejection, QueryRejection};
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};
use serde::Deserialize;

use super::{ApiError, App};
use crate::base::limits::request::SUGGESTIONS;
use crate::base::text::quoted;
use crate::site::advice::{self, Advice, Request, Strategy};

pub(super) fn routes() -> Router<App> {
    Router::new().route("/api/v1/users/{name}/next", get(next))
}

#[derive(Deserialize)]
struct Options {
    count: Option<usize>,
    #[serde(default)]
    by: Strategy,
    volume: Option<u32>,
}

async fn next(
    State(app): State<App>,
    name: Result<Path<String>, PathRejection>,
    options: Result<Query<Options>, QueryRejection>,
) -> Result<Response, ApiError> {
    let (Path(name), Query(options)) = (name?, options?);
    let request = Request {
        strategy: options.by,
        count: options.count.unwrap_or(10),
        volume: options.volume,
    };
    if !(1..=SUGGESTIONS).contains(&request.count) {
        let message = format_args!("count must be from 1 to {SUGGESTIONS}");
        return Err(ApiError::new(StatusCode::BAD_REQUEST, message));
    }
    let site = app.site();
    let user = site.user_by_name(&name).ok_or_else(|| {
        let message = format!("no user is named {}", quoted(&name));
        ApiError::new(StatusCode::NOT_FOUND, message)
    })?;
    let suggestions = advice::suggest(&site, user, request);
    Ok(Json(Advice::new(user, &suggestions)).into_response())
}
