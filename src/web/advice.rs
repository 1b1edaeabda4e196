//! `GET /api/v1/users/{name}/next`.

use axum::extract::rejection::{PathRejection, QueryRejection};
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};

use super::{ApiError, App};
use crate::base::limits::request::SUGGESTIONS;
use crate::site::Filter;
use crate::site::advice::{self, Advice, Request};

pub(super) fn routes() -> Router<App> {
    Router::new().route("/api/v1/users/{name}/next", get(next))
}

async fn next(
    State(app): State<App>,
    name: Result<Path<String>, PathRejection>,
    request: Result<Query<Request>, QueryRejection>,
    filter: Result<Query<Filter>, QueryRejection>,
) -> Result<Response, ApiError> {
    let (Path(name), Query(request), Query(filter)) = (name?, request?, filter?);
    if !(1..=SUGGESTIONS).contains(&request.count) {
        let message = format_args!("count must be from 1 to {SUGGESTIONS}");
        return Err(ApiError::new(StatusCode::BAD_REQUEST, message));
    }
    let site = app.site();
    let user =
        site.user_named(&name).map_err(|cause| ApiError::new(StatusCode::NOT_FOUND, cause))?;
    let suggestions = advice::suggest(&site, user, request, &filter);
    Ok(Json(Advice::new(user, &suggestions)).into_response())
}
