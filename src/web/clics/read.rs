//! What the clients read. Only the event feed has runs, and it is the coach's.

use axum::Json;
use axum::extract::{RawQuery, State};
use axum::http::header;
use axum::response::IntoResponse;
use jiff::Timestamp;
use serde_json::Value;

use crate::base::InputError;
use crate::contest::Contest;
use crate::formats::clics;
use crate::practice::Practice;
use crate::service::{Error, Service};
use crate::web::access::{Coach, Listed, Party, Viewer};
use crate::web::rooms::Scene;
use crate::web::turns::Lane;
use crate::web::{ApiError, App};

/// The contest without its problems, teams and runs. Even a guarded practice shows this much.
fn settings(service: &Service, practice: &Practice) -> Contest {
    let ghosts = practice.ghosts.contest();
    Contest {
        title: Some(service.practices.title_of(practice).to_owned()),
        start: practice.clock.start().and_then(|it| Timestamp::from_second(it).ok()),
        length: ghosts.length,
        freeze_length: Some(practice.setup.freeze),
        rule: ghosts.rule,
        ..Contest::default()
    }
}

fn described(service: &Service, practice: &Practice) -> Value {
    let id = practice.id.to_string();
    let mut object = clics::contest_object(&settings(service, practice), &id);
    // DOMjudge's own field, which its client insists on.
    object["shortname"] = id.into();
    object
}

/// `submit` needs no choice of a contest if the list has only one, so a team's list is kept short.
pub async fn contests(app: State<App>, Listed(mut parties): Listed) -> Json<Vec<Value>> {
    let now = Timestamp::now();
    let is_on = |Party { practice, team }: &Party| {
        team.is_some_and(|it| practice.check_begun(it, now).is_ok())
            && !practice.is_over_for(*team, now)
    };
    if parties.iter().any(is_on) {
        parties.retain(is_on);
    }
    Json(parties.iter().map(|it| described(&app, &it.practice)).collect())
}

pub async fn contest(app: State<App>, viewer: Viewer) -> Json<Value> {
    Json(described(&app, &viewer.room.entry.practice()))
}

pub async fn problems(viewer: Viewer) -> Result<Json<Vec<Value>>, ApiError> {
    Ok(Json(clics::problem_objects(&viewer.scene().await?.view.contest.problems)))
}

pub async fn languages(app: State<App>, party: Party) -> Result<Json<Vec<Value>>, ApiError> {
    let list = move |service: &Service| {
        let kits = service.kits(&party.practice)?;
        let languages = kits.languages.installed();
        Ok(Json(
            languages.map(|it| clics::language_object(&it.id, &it.name, &it.extensions)).collect(),
        ))
    };
    app.call(list).await
}

pub async fn event_feed(
    app: State<App>,
    Coach(id): Coach,
    RawQuery(query): RawQuery,
) -> Result<impl IntoResponse, ApiError> {
    // On a 400 the Resolver drops its copy, which may be from before a correction, and asks again.
    if query.is_some_and(|it| it.contains("since_token=")) {
        let remedy = "leave out since_token, and read it from the start";
        return Err(InputError::new("this feed cannot be resumed", remedy).into());
    }
    let too_soon = || {
        let cause = "the feed has every verdict, so it opens only when the time is up";
        ApiError::from(Error::Conflict(InputError::new(
            cause,
            "wait, or move the clock to the end",
        )))
    };
    let scene = app.rooms.get(id)?.at_the_end(Lane::Key).await.ok_or_else(too_soon)?;
    let (settings, now) = (settings(&app, &scene.practice), Timestamp::now());
    let write = move |Scene { practice, key, view, .. }: &Scene| {
        let Contest { problems, teams, runs, .. } =
            practice.unfrozen(key, now).ok_or_else(too_soon)?.contest;
        let mut contest =
            Contest { problems, teams, runs, title: view.contest.title.clone(), ..settings };
        // The Resolver would rank them by their solves.
        contest.retain_teams(|_, team| !team.disqualified);
        let feed = clics::served_feed(&contest, &id.to_string());
        Ok::<_, ApiError>(([(header::CONTENT_TYPE, "application/x-ndjson")], feed))
    };
    Ok(app.replies.get(Lane::Key, scene, "clics", write).await)
}
