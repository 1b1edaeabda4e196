//! The coach's changes to a practice. Each is on disk when it is answered.

use std::sync::Arc;
use std::time::Instant;

use axum::Json;
use axum::extract::rejection::PathRejection;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::{Value, json};

use super::access::Coach;
use super::hall;
use super::public::{ClockJson, Summary};
use crate::base::Verdict;
use crate::base::error::InputError;
use crate::practice::{NewRun, Practice, RunId, Stage, Step};
use crate::web::body::RequestBody;
use crate::web::{ApiError, App};

type Reply<T> = Result<Json<T>, ApiError>;
type RunPath = Result<Path<(String, RunId)>, PathRejection>;

pub async fn set_clock(
    State(app): State<App>,
    coach: Coach,
    body: RequestBody,
) -> Reply<ClockJson> {
    let change = body.json(r#"{"at": "1:00", "running": false, "speed": 1}"#)?;
    let set = move |practice: &mut Practice| Ok(practice.set_clock(change, Timestamp::now())?);
    let (practice, ()) = hall::change(app, coach.id(), set).await?;
    Ok(Json(practice.clock_state(Timestamp::now()).into()))
}

pub async fn change(State(app): State<App>, coach: Coach, body: RequestBody) -> Reply<Summary> {
    let changes = body.json(r#"{"title": "Week 3", "freeze": "1:00", "teams": ["Us"]}"#)?;
    let change = |practice: &mut Practice| {
        practice.command.iter_mut().for_each(|command| command.is_overruled = true);
        Ok(practice.change(changes)?)
    };
    let (practice, ()) = hall::change(app, coach.id(), change).await?;
    Ok(Json(Summary::new(&practice, None)))
}

pub async fn remove(State(app): State<App>, coach: Coach) -> Result<StatusCode, ApiError> {
    hall::remove(app, coach.id()).await.map(|()| StatusCode::NO_CONTENT)
}

pub async fn enter(State(app): State<App>, coach: Coach, body: RequestBody) -> Reply<Value> {
    let run: NewRun = body.json(r#"{"team": "Us", "problem": "A", "verdict": "AC"}"#)?;
    let now = Timestamp::now();
    let (practice, id) = hall::change(app, coach.id(), move |it| Ok(it.enter(&run, now)?)).await?;
    Ok(run_json(&practice, id))
}

pub async fn rejudge(
    State(app): State<App>,
    coach: Coach,
    path: RunPath,
    body: RequestBody,
) -> Reply<Value> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Rejudge {
        verdict: Verdict,
    }
    let (Path((_, id)), Rejudge { verdict }) = (path?, body.json(r#"{"verdict": "AC"}"#)?);
    let rejudge = move |practice: &mut Practice| {
        check_entered(practice, id)?;
        practice.runs.entry(id).and_modify(|run| Arc::make_mut(run).verdict = verdict);
        Ok(())
    };
    Ok(run_json(&hall::change(app, coach.id(), rejudge).await?.0, id))
}

pub async fn undo(
    State(app): State<App>,
    coach: Coach,
    path: RunPath,
) -> Result<StatusCode, ApiError> {
    let Path((_, id)) = path?;
    let undo = move |it: &mut Practice| check_entered(it, id).map(|()| it.runs.remove(&id));
    hall::change(app, coach.id(), undo).await.map(|_| StatusCode::NO_CONTENT)
}

fn check_entered(practice: &Practice, id: RunId) -> Result<(), ApiError> {
    if practice.is_entered(id) {
        return Ok(());
    }
    let error = InputError::new(
        format_args!("no run {id} was entered here, or it has been undone"),
        "a judge's runs are changed on that judge",
    );
    Err(ApiError::new(StatusCode::NOT_FOUND, error))
}

fn run_json(practice: &Practice, id: RunId) -> Json<Value> {
    let run = &practice.runs[&id];
    Json(json!({"id": id, "team": run.team.first(), "problem": run.problem.first(),
                "verdict": run.verdict, "at": run.time}))
}

pub async fn follow(State(app): State<App>, coach: Coach, body: RequestBody) -> Reply<Value> {
    let news = body.json(r#"[{"removed": "17"}]"#)?;
    let follow = |practice: &mut Practice| Ok(practice.follow(news, Timestamp::now())?);
    let (practice, ()) = hall::change(app, coach.id(), follow).await?;
    Ok(Json(json!({ "warnings": practice.feed_warnings() })))
}

pub async fn take_pulse(Coach(room): Coach, body: RequestBody) -> Reply<()> {
    *room.pulse.lock() = Some((Instant::now(), body.json("null")?));
    Ok(Json(()))
}

pub async fn reveal(State(app): State<App>, coach: Coach, body: RequestBody) -> Reply<Value> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Request {
        step: Step,
    }
    let Request { step } = body.json(r#"{"step": "next"}"#)?;
    let site_holder = app.clone();
    let reveal = move |practice: &mut Practice| {
        let key = practice.view_key(&site_holder.site(), Timestamp::now());
        let view = practice.view(&key);
        if !matches!(view.stage, Stage::Revealing | Stage::Final) {
            let error =
                InputError::new("the contest is not over", "wait, or move the clock to the end");
            return Err(ApiError::new(StatusCode::CONFLICT, error));
        }
        practice.revealed = view.reveal.after(step, view.first_own_team);
        let shown = practice.revealed.cells.len();
        Ok(json!({"shown": shown, "left": view.reveal.shown().len() + view.reveal.left() - shown}))
    };
    Ok(Json(hall::change(app, coach.id(), reveal).await?.1))
}
