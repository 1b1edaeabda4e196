//! What anyone may ask about contests.

use axum::Json;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, Request, State};
use axum::http::{StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use jiff::Timestamp;
use serde::Serialize;
use serde_json::{Value, json};

use crate::base::InputError;
use crate::base::limits::practice::PICKED_PROBLEMS;
use crate::contest::ContestTime;
use crate::formats::native;
use crate::formats::standings_json::Board;
use crate::practice::picker::{self, Level};
use crate::practice::{Practice, Stage};
use crate::web::access::Viewer;
use crate::web::rooms::{ClockJson, Scene};
use crate::web::{ApiError, App};

#[derive(Serialize)]
pub struct Summary {
    id: u32,
    title: String,
    duration: ContestTime,
    duration_ms: i64,
    freeze: ContestTime,
    clock: ClockJson,
    ghosts: usize,
    teams: Vec<String>,
    locked: bool,
    /// The last moment at which a team may start, if each has its own clock.
    until: Option<Timestamp>,
    has_open_window: bool,
    reveals_itself: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    stage: Option<Stage>,
}

impl Summary {
    pub fn new(practice: &Practice, title: &str, stage: Option<Stage>) -> Self {
        Self {
            id: practice.id,
            title: title.to_owned(),
            duration: practice.length(),
            duration_ms: practice.length().millis(),
            freeze: practice.setup.freeze,
            clock: practice.clock_state(Timestamp::now()).into(),
            ghosts: practice.ghosts.contest().teams.len(),
            teams: practice.setup.teams.iter().map(|team| team.name.clone()).collect(),
            locked: practice.is_locked(),
            until: practice.window.as_ref().map(|it| it.until),
            has_open_window: practice.has_open_window(),
            reveals_itself: practice.setup.reveals_itself,
            stage,
        }
    }

    /// With the clock that a team has.
    pub fn of_team(self, practice: &Practice, team: Option<usize>) -> Self {
        Self { clock: practice.clock_state_for(team, Timestamp::now()).into(), ..self }
    }
}

pub async fn list(State(app): State<App>) -> Json<Vec<Summary>> {
    let (all, now) = (app.practices.all(), Timestamp::now());
    let under_way = app.practices.under_way(now);
    Json(all.iter().map(|it| Summary::new(it, it.title_for(None, &under_way, now), None)).collect())
}

pub async fn summary(viewer: Viewer) -> Json<Summary> {
    let scene = viewer.room.scene(viewer.lane).await;
    let summary =
        Summary::new(&scene.practice, scene.view.contest.shown_title(), Some(scene.view.stage));
    Json(summary.of_team(&scene.practice, scene.team))
}

/// As `standings --format json` prints it.
pub async fn board(app: State<App>, viewer: Viewer) -> Result<Response, ApiError> {
    let write = |it: &Scene| Json(Board::new(&it.view.contest, &it.view.standings)).into_response();
    Ok(app.replies.get(viewer.lane, viewer.scene().await?, "board", write).await)
}

/// `user` may be repeated, which a struct of parameters cannot take.
pub async fn untried(
    State(app): State<App>,
    query: Result<Query<Vec<(String, String)>>, QueryRejection>,
) -> Result<Json<Value>, ApiError> {
    let Query(query) = query?;
    let given = |key| query.iter().filter(move |(name, _)| name == key).map(|(_, it)| it.trim());
    let count = given("count").next().map_or(Some(7), |count| count.parse().ok());
    let count = count.filter(|count| (1..=PICKED_PROBLEMS).contains(count)).ok_or_else(|| {
        InputError::new(
            "this is no count of problems",
            format_args!("ask for 1 to {PICKED_PROBLEMS}"),
        )
    })?;
    let level =
        given("level").next().map_or(Ok(Level::default()), |it| serde_json::from_value(it.into()));
    let level = level.map_err(|error| InputError::new(error, "name one of those levels"))?;

    let site = app.site();
    let user = |name| {
        site.user_named(name).map_err(|cause| {
            ApiError::new(StatusCode::NOT_FOUND, InputError::new(cause, "check the spelling"))
        })
    };
    let mut users = given("user").map(user).collect::<Result<Vec<_>, _>>()?;
    users.sort_by_key(|user| user.uid());
    users.dedup_by_key(|user| user.uid());
    let picked = picker::pick(&site, &users, count, level, &mut fastrand::Rng::new()).into_iter();
    let entry = picked
        .map(|it| json!({"problem": it.code(), "title": it.title(), "solvers": it.solver_count()}));
    Ok(Json(json!({ "problems": entry.collect::<Vec<_>>() })))
}

pub async fn events(viewer: Viewer) -> Result<impl IntoResponse, ApiError> {
    viewer.scene().await?;
    Ok(viewer.room.events(viewer.has_pass))
}

/// Gives a command the finished practice itself, in place of one of its pages.
pub async fn or_results(
    State(app): State<App>,
    viewer: Result<Viewer, ApiError>,
    request: Request,
    page: Next,
) -> Result<Response, ApiError> {
    let accepted = request.headers().get(header::ACCEPT).and_then(|it| it.to_str().ok());
    let vary = [(header::VARY, "Accept")];
    if !accepted.is_some_and(|it| it.contains(native::MEDIA_TYPE)) {
        return Ok((vary, page.run(request).await).into_response());
    }
    let export = async {
        let (viewer, export) = (viewer?, |it: &Scene| it.practice.exported(&it.view));
        Ok::<_, ApiError>(
            app.replies.get(viewer.lane, viewer.results().await?, "native", export).await,
        )
    };
    Ok((vary, [(header::CONTENT_TYPE, native::MEDIA_TYPE)], export.await).into_response())
}
