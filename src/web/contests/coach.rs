//! The coach's changes to a practice. Each is on disk when it is answered.

use axum::Json;
use axum::extract::rejection::{PathRejection, QueryRejection};
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::{Value, json};

use super::public::Summary;
use crate::base::Verdict;
use crate::practice::{ClockChange, OwnRun, RunId, Step};
use crate::web::access::Coach;
use crate::web::body::RequestBody;
use crate::web::rooms::ClockJson;
use crate::web::{ApiError, App};

type Reply<T> = Result<Json<T>, ApiError>;
type Done = Result<StatusCode, ApiError>;
pub type RunPath = Result<Path<(String, RunId)>, PathRejection>;

pub async fn set_clock(app: State<App>, Coach(id): Coach, body: RequestBody) -> Reply<ClockJson> {
    let change: ClockChange = body.json(r#"{"at": "1:00", "running": false, "speed": 1}"#)?;
    let team = change.team.clone();
    let practice = app.call(move |it| it.set_clock(id, change)).await?;
    let team = team.and_then(|name| practice.team_named(&name).ok());
    Ok(Json(practice.clock_state_for(team, Timestamp::now()).into()))
}

pub async fn change(app: State<App>, Coach(id): Coach, body: RequestBody) -> Reply<Summary> {
    let changes = body.json(r#"{"title": "Week 3", "freeze": "1:00", "teams": ["Us"]}"#)?;
    let practice = app.call(move |it| it.change_settings(id, changes)).await?;
    Ok(Json(Summary::new(&practice, practice.title(), None)))
}

pub async fn reopen(app: State<App>, Coach(id): Coach) -> Done {
    app.call(move |it| it.reopen(id)).await?;
    Ok(StatusCode::NO_CONTENT)
}

pub async fn remove(app: State<App>, Coach(id): Coach) -> Done {
    let rooms = app.rooms.clone();
    app.call(move |it| it.remove(id).map(|()| rooms.close(id))).await?;
    Ok(StatusCode::NO_CONTENT)
}

pub async fn enter(app: State<App>, Coach(id): Coach, body: RequestBody) -> Reply<Value> {
    let run = body.json(r#"{"team": "Us", "problem": "A", "verdict": "AC"}"#)?;
    let (number, run) = app.call(move |it| it.enter(id, &run)).await?;
    Ok(run_json(number, &run))
}

pub async fn rejudge(
    app: State<App>,
    Coach(id): Coach,
    path: RunPath,
    body: RequestBody,
) -> Reply<Value> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Rejudge {
        verdict: Verdict,
        was: Option<Verdict>,
    }
    let (Path((_, number)), Rejudge { verdict, was }) = (path?, body.json(r#"{"verdict": "AC"}"#)?);
    let run = app.call(move |it| it.rejudge(id, number, verdict, was)).await?;
    Ok(run_json(number, &run))
}

#[derive(Deserialize)]
pub struct Seen {
    was: Option<Verdict>,
}

pub async fn undo(
    app: State<App>,
    Coach(id): Coach,
    path: RunPath,
    query: Result<Query<Seen>, QueryRejection>,
) -> Done {
    let (Path((_, number)), Query(Seen { was })) = (path?, query?);
    app.call(move |it| it.undo(id, number, was)).await?;
    Ok(StatusCode::NO_CONTENT)
}

fn run_json(number: RunId, run: &OwnRun) -> Json<Value> {
    Json(json!({"id": number, "team": run.team.first(), "problem": run.problem.first(),
        "verdict": run.verdict, "at": run.time}))
}

pub async fn follow(app: State<App>, Coach(id): Coach, body: RequestBody) -> Reply<Vec<String>> {
    let updates = body.json(r#"[{"removed": {"id": "17"}}]"#)?;
    Ok(Json(app.call(move |it| it.follow(id, updates)).await?))
}

pub async fn take_pulse(app: State<App>, Coach(id): Coach, body: RequestBody) -> Reply<()> {
    Ok(Json(app.take_pulse(id, body.json("null")?)?))
}

pub async fn reveal(app: State<App>, Coach(id): Coach, body: RequestBody) -> Reply<Value> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Request {
        step: Step,
    }
    let Request { step } = body.json(r#"{"step": "next"}"#)?;
    let (shown, left) = app.call(move |it| it.reveal(id, step)).await?;
    Ok(Json(json!({"shown": shown, "left": left})))
}
