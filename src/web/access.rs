//! Who may do what. The token may do all. The club's key runs the season and its practices. A coach's
//! key runs one contest and may make new ones. A team's key reads the problems and submits. A pass
//! shows one contest's results while they are kept from the public.
//!
//! A handler takes one of these before its body, which is then read only if they have passed.

use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::Arc;

use axum::extract::{FromRequestParts, Path};
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode, header};

use super::rooms::{Room, Scene};
use super::turns::Lane;
use super::{ApiError, App};
use crate::base::InputError;
use crate::base::text::quoted;
use crate::practice::{Practice, Stage, Tie};
use crate::season::ClubTeam;
use crate::service::{Error, no_such_contest};

/// The secret that a request carries, or nothing.
fn secret(request: &Parts) -> &str {
    bearer(&request.headers)
}

pub fn bearer(headers: &HeaderMap) -> &str {
    let given = headers.get(header::AUTHORIZATION).and_then(|it| it.to_str().ok());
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
        app.is_operators(secret(request)).then_some(Self).ok_or_else(|| {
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
    Club,
    CoachOf(u32),
}

impl FromRequestParts<App> for Bearer {
    type Rejection = ApiError;

    async fn from_request_parts(request: &mut Parts, app: &App) -> Result<Self, ApiError> {
        let given = secret(request);
        if app.is_operators(given) {
            return Ok(Self::Operator);
        }
        if app.token.club_key().is(given) {
            return Ok(Self::Club);
        }
        let id = given.split_once('.').and_then(|(id, _)| id.parse().ok());
        let practice = id.and_then(|id| app.practices.get(id).ok()).map(|entry| entry.practice());
        let practice = practice.filter(|practice| app.token.coach_key(practice).is(given));
        practice.map(|it| Self::CoachOf(it.id)).ok_or_else(|| not_the_coach(given.is_empty()))
    }
}

impl Bearer {
    fn may_run(self, practice: &Practice) -> bool {
        match self {
            Self::Operator => true,
            Self::Club => practice.is_in_the_season(),
            Self::CoachOf(id) => id == practice.id,
        }
    }

    /// Whether the practices that it makes are the club's.
    pub fn is_of_the_club(self, app: &App) -> bool {
        let Self::CoachOf(id) = self else { return true };
        app.practices.get(id).is_ok_and(|it| it.practice().setup.tie == Tie::Full)
    }
}

/// Proof that a request carries the club's key or the token.
pub struct ClubCoach(pub Bearer);

impl FromRequestParts<App> for ClubCoach {
    type Rejection = ApiError;

    async fn from_request_parts(request: &mut Parts, app: &App) -> Result<Self, ApiError> {
        match Bearer::from_request_parts(request, app).await {
            Ok(bearer @ (Bearer::Operator | Bearer::Club)) => Ok(Self(bearer)),
            _ => Err(unauthorized(
                "only the club's coach may do this",
                "use the season's link that `upsolve practice` prints, or the site's token",
            )),
        }
    }
}

/// The team of the roster whose key a request carries.
pub struct OnTheRoster(pub ClubTeam);

impl FromRequestParts<App> for OnTheRoster {
    type Rejection = ApiError;

    async fn from_request_parts(request: &mut Parts, app: &App) -> Result<Self, ApiError> {
        let club = app.club();
        let team = club.teams().find(|team| app.token.team_key(team).is(secret(request)));
        team.cloned().map(Self).ok_or_else(|| {
            unauthorized(
                "this link is not a team's: it may be cut short, or have been replaced",
                "ask the coach for yours",
            )
        })
    }
}

impl FromRequestParts<App> for Lane {
    type Rejection = Infallible;

    async fn from_request_parts(request: &mut Parts, app: &App) -> Result<Self, Infallible> {
        let has_key = !secret(request).is_empty()
            && (Bearer::from_request_parts(request, app).await.is_ok()
                || OnTheRoster::from_request_parts(request, app).await.is_ok());
        Ok(if has_key { Self::Key } else { Self::Public })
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
    /// A team with a clock of its own has a room of its own.
    pub room: Arc<Room>,
    /// Whether the request carries that contest's pass, one of its keys, or the token.
    pub has_pass: bool,
    pub lane: Lane,
}

impl FromRequestParts<App> for Viewer {
    type Rejection = ApiError;

    async fn from_request_parts(request: &mut Parts, app: &App) -> Result<Self, ApiError> {
        let room = app.rooms.get(contest_id(request, app).await?)?;
        let practice = room.entry.practice();
        let party = match secret(request) {
            "" => None,
            _ => Party::from_request_parts(request, app).await.ok(),
        };
        let mut pairs = request.uri.query().unwrap_or_default().split('&');
        let given = pairs.find_map(|pair| pair.strip_prefix("pass="));
        let own_clocks = practice.window.as_ref().map_or(0, |_| practice.setup.teams.len());
        let by_pass = || {
            given.and_then(|given| {
                (0..own_clocks).find(|&team| app.team_pass(&practice, team).is(given))
            })
        };
        let team = party
            .as_ref()
            .and_then(|it| Some((&it.practice, it.team?)))
            .or_else(|| Some((&practice, by_pass()?)));
        let has_pass = party.is_some()
            || team.is_some()
            || given.is_some_and(|given| app.token.pass(&practice).is(given));
        let lane = match has_pass {
            true if party.is_some() || team.is_some() => Lane::Key,
            true => Lane::Pass,
            false => Lane::Public,
        };
        let own_room = team
            .filter(|_| own_clocks > 0)
            .map(|(practice, team)| app.rooms.of_team(&room, practice, team));
        Ok(Self { room: own_room.unwrap_or(room), has_pass, lane })
    }
}

impl Viewer {
    pub async fn scene(&self) -> Result<Arc<Scene>, ApiError> {
        self.admitted_to(self.room.scene(self.lane).await)
    }

    /// The public's final scene, once all of it has been shown.
    pub async fn results(&self) -> Result<Arc<Scene>, ApiError> {
        let (scene, is_final) =
            (self.scene().await?, |it: &Arc<Scene>| it.view.stage == Stage::Final);
        if scene.team.is_none() && is_final(&scene) {
            return Ok(scene);
        }
        // The coach may be looking back.
        let results = self.room.at_the_end(self.lane).await.filter(is_final);
        self.admitted_to(results.ok_or_else(|| Error::Conflict(scene.practice.unfinished()))?)
    }

    fn admitted_to(&self, scene: Arc<Scene>) -> Result<Arc<Scene>, ApiError> {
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
        let practice = app.practices.get(contest_id(request, app).await?)?.practice();
        let may_run = Bearer::from_request_parts(request, app).await?.may_run(&practice);
        may_run.then_some(Self(practice.id)).ok_or_else(|| not_the_coach(false))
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
        let team =
            (0..practice.setup.teams.len()).find(|&team| app.team_key(&practice, team).is(key))?;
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
pub struct Listed(pub Vec<Party>);

impl FromRequestParts<App> for Listed {
    type Rejection = ApiError;

    async fn from_request_parts(request: &mut Parts, app: &App) -> Result<Self, ApiError> {
        let bearer = Bearer::from_request_parts(request, app).await.ok();
        let (key, practices) = (secret(request), app.practices.all().into_iter());
        if bearer.is_some() || key.is_empty() {
            let practices = practices.filter(|it| bearer.is_none_or(|bearer| bearer.may_run(it)));
            return Ok(Self(practices.map(|practice| Party { practice, team: None }).collect()));
        }
        let parties = Vec::from_iter(practices.filter_map(|it| Party::with_key(app, it, key)));
        if parties.is_empty() { Err(not_the_coach(false)) } else { Ok(Self(parties)) }
    }
}
