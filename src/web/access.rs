//! Who may do what. The token may do all. A coach's key runs one contest and may make new ones.
//!
//! A handler takes one of these before its body, which is then read only if they have passed.

use std::collections::HashMap;
use std::sync::Arc;

use axum::extract::{FromRequestParts, Path};
use axum::http::request::Parts;
use axum::http::{StatusCode, header};

use super::rooms::Room;
use super::{ApiError, App};
use crate::base::InputError;
use crate::base::text::quoted;
use crate::service::no_such_contest;

/// The secret that a request carries, or nothing.
fn secret(request: &Parts) -> &str {
    let given = request.headers.get(header::AUTHORIZATION).and_then(|it| it.to_str().ok());
    let given =
        given.and_then(|it| it.split_once(' ')).filter(|it| it.0.eq_ignore_ascii_case("Bearer"));
    given.map_or("", |it| it.1.trim())
}

fn unauthorized(cause: &str, remedy: &str) -> ApiError {
    ApiError::new(StatusCode::UNAUTHORIZED, InputError::new(cause, remedy))
}

/// Proof that a request carries the token.
pub struct Operator;

impl FromRequestParts<App> for Operator {
    type Rejection = ApiError;

    async fn from_request_parts(request: &mut Parts, app: &App) -> Result<Self, ApiError> {
        app.token.is(secret(request)).then_some(Self).ok_or_else(|| {
            let given = request.headers.get(header::AUTHORIZATION);
            unauthorized(
                given.map_or("a write needs the token", |_| "the token is wrong"),
                "send `Authorization: Bearer TOKEN`; the server says where its token is as it starts",
            )
        })
    }
}

/// Whose secret a request carries.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bearer {
    Operator,
    CoachOf(u32),
}

impl FromRequestParts<App> for Bearer {
    type Rejection = ApiError;

    async fn from_request_parts(request: &mut Parts, app: &App) -> Result<Self, ApiError> {
        let given = secret(request);
        if app.token.is(given) {
            return Ok(Self::Operator);
        }
        let id = given.split_once('.').and_then(|(id, _)| id.parse().ok());
        let practice = id.and_then(|id| app.practices.get(id).ok()).map(|entry| entry.practice());
        let practice = practice.filter(|practice| app.token.coach_key(practice).is(given));
        practice.map(|it| Self::CoachOf(it.id)).ok_or_else(|| not_the_coach(given.is_empty()))
    }
}

fn not_the_coach(is_missing: bool) -> ApiError {
    unauthorized(
        if is_missing { "only the coach may do this" } else { "this is not the key or the token" },
        "use the coach's link, or send its part after # or the site's token as `Authorization: Bearer KEY`",
    )
}

/// The number in the path, which may be no contest's.
async fn contest_id(request: &mut Parts, app: &App) -> Result<u32, ApiError> {
    let Path(path) = Path::<HashMap<String, String>>::from_request_parts(request, app).await?;
    let id = path.get("id").map_or("", String::as_str);
    Ok(id.parse().map_err(|_| no_such_contest(quoted(id)))?)
}

/// The room of the contest that the path names.
pub struct Public(pub Arc<Room>);

impl FromRequestParts<App> for Public {
    type Rejection = ApiError;

    async fn from_request_parts(request: &mut Parts, app: &App) -> Result<Self, ApiError> {
        Ok(Self(app.rooms.get(contest_id(request, app).await?)?))
    }
}

/// The id of the contest that the path names, for one who may run it.
pub struct Coach(pub u32);

impl FromRequestParts<App> for Coach {
    type Rejection = ApiError;

    async fn from_request_parts(request: &mut Parts, app: &App) -> Result<Self, ApiError> {
        let bearer = Bearer::from_request_parts(request, app).await?;
        let id = app.practices.get(contest_id(request, app).await?)?.practice().id;
        match bearer {
            Bearer::CoachOf(own) if own != id => Err(not_the_coach(false)),
            _ => Ok(Self(id)),
        }
    }
}
