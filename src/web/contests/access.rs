//! Who may do what with a contest.
//!
//! The token may do all. A coach's key runs one contest and may make new ones. It is derived from the
//! token, so the database holds no secret, and a new token ends every old link.

use std::collections::HashMap;
use std::sync::Arc;

use axum::extract::{FromRequestParts, Path};
use axum::http::StatusCode;
use axum::http::request::Parts;

use super::hall::no_such_contest;
use super::room::Room;
use crate::base::error::InputError;
use crate::base::text::quoted;
use crate::practice::Practice;
use crate::web::token::{self, Token};
use crate::web::{ApiError, App};

/// The secret part of the coach's link.
pub fn coach_key(app: &App, practice: &Practice) -> Token {
    let purpose = format!("coach {} {}", practice.id, practice.created.as_second());
    app.token().derived(&format!("{}.", practice.id), &purpose)
}

/// The contest that the path names.
pub struct Public(pub Arc<Room>);

impl FromRequestParts<App> for Public {
    type Rejection = ApiError;

    async fn from_request_parts(request: &mut Parts, app: &App) -> Result<Self, ApiError> {
        let Path(path) = Path::<HashMap<String, String>>::from_request_parts(request, app).await?;
        let id = path.get("id").map_or("", String::as_str);
        app.hall().needed(id.parse().map_err(|_| no_such_contest(quoted(id)))?).map(Self)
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
        let given = token::bearer(&request.headers).unwrap_or_default();
        if app.token().is(given) {
            return Ok(Self::Operator);
        }
        let id = given.split_once('.').and_then(|(id, _)| id.parse().ok());
        let practice = id.and_then(|id| app.hall().room(id)).map(|room| room.practice());
        let practice = practice.filter(|practice| coach_key(app, practice).is(given));
        practice.map(|practice| Self::CoachOf(practice.id)).ok_or_else(|| refusal(given.is_empty()))
    }
}

fn refusal(is_missing: bool) -> ApiError {
    let error = InputError::new(
        if is_missing { "only the coach may do this" } else { "this is not the key or the token" },
        "use the coach's link, or send its part after # or the site's token as `Authorization: Bearer KEY`",
    );
    ApiError::new(StatusCode::UNAUTHORIZED, error)
}

/// The contest that the path names, for one who may run it.
pub struct Coach(pub Arc<Room>);

impl FromRequestParts<App> for Coach {
    type Rejection = ApiError;

    async fn from_request_parts(request: &mut Parts, app: &App) -> Result<Self, ApiError> {
        let bearer = Bearer::from_request_parts(request, app).await?;
        let Public(room) = Public::from_request_parts(request, app).await?;
        match bearer {
            Bearer::CoachOf(id) if id != room.practice().id => Err(refusal(false)),
            _ => Ok(Self(room)),
        }
    }
}

impl Coach {
    pub fn id(&self) -> u32 {
        self.0.practice().id
    }
}
