//! What anyone may ask about contests.

use axum::Json;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use jiff::Timestamp;
use serde::Serialize;
use serde_json::{Value, json};

use crate::base::InputError;
use crate::base::limits::practice::PICKED_PROBLEMS;
use crate::contest::ContestTime;
use crate::practice::picker::{self, Level};
use crate::practice::{Practice, Stage};
use crate::web::access::Public;
use crate::web::rooms::ClockJson;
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
    #[serde(skip_serializing_if = "Option::is_none")]
    stage: Option<Stage>,
}

impl Summary {
    pub fn new(practice: &Practice, stage: Option<Stage>) -> Self {
        Self {
            id: practice.id,
            title: practice.setup.title.clone(),
            duration: practice.length(),
            duration_ms: practice.length().millis(),
            freeze: practice.setup.freeze,
            clock: practice.clock_state(Timestamp::now()).into(),
            ghosts: practice.ghosts.contest().teams.len(),
            teams: practice.setup.teams.iter().map(|team| team.name.clone()).collect(),
            stage,
        }
    }
}

pub async fn list(State(app): State<App>) -> Json<Vec<Summary>> {
    Json(app.practices.all().iter().map(|practice| Summary::new(practice, None)).collect())
}

pub async fn summary(Public(room): Public) -> Json<Summary> {
    let scene = room.scene().await;
    Json(Summary::new(&scene.practice, Some(scene.view.stage)))
}

pub async fn board(Public(room): Public) -> impl IntoResponse {
    ([(header::CONTENT_TYPE, "application/json")], room.scene().await.board_json().await)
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

pub async fn events(Public(room): Public) -> impl IntoResponse {
    room.events()
}
