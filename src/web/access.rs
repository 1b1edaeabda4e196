//! Who may do what. A team's key reads the problems and submits. The token may do all. A coach's key runs one contest and may make new ones. A
//! pass shows one contest's results while they are kept from the public.
//!
//! A handler takes one of these before its body, which is then read only if they have passed.

use std::collections::HashMap;
use std::sync::Arc;

use axum::extract::{FromRequestParts, Path};
use axum::http::request::Parts;
use axum::http::{StatusCode, header};

use super::rooms::{Room, Scene};
use super::{ApiError, App};
use crate::base::InputError;
use crate::base::text::quoted;
use crate::practice::Practice;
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

/// One who asks about the contest that the path names.
pub struct Viewer {
    pub room: Arc<Room>,
    /// Whether the request carries that contest's pass, one of its keys, or the token.
    pub has_pass: bool,
}

impl FromRequestParts<App> for Viewer {
    type Rejection = ApiError;

    async fn from_request_parts(request: &mut Parts, app: &App) -> Result<Self, ApiError> {
        let room = app.rooms.get(contest_id(request, app).await?)?;
        let mut pairs = request.uri.query().unwrap_or_default().split('&');
        let given = pairs.find_map(|pair| pair.strip_prefix("pass="));
        let has_pass = given.is_some_and(|given| app.token.pass(&room.entry.practice()).is(given))
            || !secret(request).is_empty() && Party::from_request_parts(request, app).await.is_ok();
        Ok(Self { room, has_pass })
    }
}

impl Viewer {
    pub async fn scene(&self) -> Result<Arc<Scene>, ApiError> {
        let scene = self.room.scene().await;
        if scene.is_guarded && !self.has_pass {
            let error = InputError::new(
                "these results are not public for now",
                "open the link that the coach has for the room, which ends in ?pass=…",
            );
            return Err(ApiError::new(StatusCode::FORBIDDEN, error));
        }
        Ok(scene)
    }
}

/// The id of the contest that the path names, for one who may run it.
pub struct Coach(pub u32);

impl FromRequestParts<App> for Coach {
    type Rejection = ApiError;

    async fn from_request_parts(request: &mut Parts, app: &App) -> Result<Self, ApiError> {
        let id = app.practices.get(contest_id(request, app).await?)?.practice().id;
        match Bearer::from_request_parts(request, app).await? {
            Bearer::CoachOf(own) if own != id => Err(not_the_coach(false)),
            _ => Ok(Self(id)),
        }
    }
}

/// One of the teams of the contest that the path names, or its coach.
pub struct Party {
    pub practice: Arc<Practice>,
    /// Nothing for the coach.
    pub team: Option<usize>,
}

impl Party {
    pub fn with_key(app: &App, practice: Arc<Practice>, key: &str) -> Option<Self> {
        let team = (0..practice.setup.teams.len())
            .find(|&team| app.token.team_key(&practice, team).is(key))?;
        Some(Self { practice, team: Some(team) })
    }

    pub fn team(&self) -> Result<usize, ApiError> {
        let error = || {
            InputError::new(
                "only a team can do this",
                "use the team's key, which is the part of its link after #",
            )
        };
        self.team.ok_or_else(|| ApiError::new(StatusCode::FORBIDDEN, error()))
    }
}

impl FromRequestParts<App> for Party {
    type Rejection = ApiError;

    async fn from_request_parts(request: &mut Parts, app: &App) -> Result<Self, ApiError> {
        let practice = app.practices.get(contest_id(request, app).await?)?.practice();
        if Coach::from_request_parts(request, app).await.is_ok() {
            return Ok(Self { practice, team: None });
        }
        Self::with_key(app, practice, secret(request)).ok_or_else(|| {
            unauthorized("this is not the key of any of this contest's teams", "ask the coach for your team's link, and send its part after # as `Authorization: Bearer KEY`")
        })
    }
}

/// The contests that a request's key is for, in order of id. Without a key, it is all of them.
pub struct Listed {
    pub practices: Vec<Arc<Practice>>,
    pub is_for_a_team: bool,
}

impl FromRequestParts<App> for Listed {
    type Rejection = ApiError;

    async fn from_request_parts(request: &mut Parts, app: &App) -> Result<Self, ApiError> {
        let bearer = Bearer::from_request_parts(request, app).await;
        let (key, mut practices) = (secret(request), app.practices.all());
        let is_for_a_team = bearer.is_err() && !key.is_empty();
        if is_for_a_team {
            practices.retain(|it| Party::with_key(app, it.clone(), key).is_some());
            if practices.is_empty() {
                return Err(not_the_coach(false));
            }
        } else if let Ok(Bearer::CoachOf(id)) = bearer {
            practices.retain(|it| it.id == id);
        }
        Ok(Self { practices, is_for_a_team })
    }
}
