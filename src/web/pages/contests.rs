//! The pages of practices and virtual contests.
//!
//! The coach's page and a team's are the same empty frames for everyone. Their scripts take the key
//! from the part of the address after `#`, which a browser sends to no server.

use std::collections::HashMap;
use std::sync::Arc;

use askama::Template;
use axum::extract::rejection::PathRejection;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use jiff::Timestamp;

use super::format;
use super::visit::{Outcome, Pager, Visit, render, report_page, respond};

use crate::contest::standings::Row;
use crate::formats::board::{CHOICES, Named};
use crate::practice::{Practice, Stage, View};
use crate::report;
use crate::web::access::Viewer;
use crate::web::rooms::Scene;
use crate::web::turns::Lane;
use crate::web::{ApiError, App};

const NO_SUCH_CONTEST: &str = "There is no such contest.";

#[derive(Template)]
#[template(path = "contests.html")]
struct List<'a> {
    visit: &'a Visit<'a>,
    practices: Vec<Arc<Practice>>,
    pager: Pager,
}

pub fn list(visit: &Visit<'_>) -> Outcome {
    let practices = visit.practices.all();
    let pager = visit.pager(practices.len(), 50, None);
    render(&List { visit, practices: pager.cut(practices.into_iter().rev()), pager })
}

#[derive(Template)]
#[template(path = "contest_new.html")]
struct New<'a> {
    visit: &'a Visit<'a>,
    /// Newest first.
    past: Vec<Arc<Practice>>,
    choices: &'static [Named],
    has_roster: bool,
}

pub fn new(visit: &Visit<'_>) -> Outcome {
    let past = visit.practices.all().into_iter().rev().filter(|it| it.is_over(Timestamp::now()));
    render(&New {
        visit,
        past: past.take(200).collect(),
        choices: CHOICES,
        has_roster: visit.club.teams().len() > 0,
    })
}

#[derive(Template)]
#[template(path = "contest_coach.html")]
struct Coach<'a> {
    visit: &'a Visit<'a>,
    practice: &'a Practice,
}

pub fn coach(visit: &Visit<'_>) -> Outcome {
    render(&Coach { visit, practice: &*practice_named(visit)? })
}

#[derive(Template)]
#[template(path = "contest_team.html")]
struct Team<'a> {
    id: u32,
    title: &'a str,
}

pub fn team(visit: &Visit<'_>) -> Outcome {
    let practice = practice_named(visit)?;
    render(&Team { id: practice.id, title: visit.practices.title_of(&practice) })
}

fn practice_named(visit: &Visit<'_>) -> Result<Arc<Practice>, Box<Response>> {
    let entry = visit.subject.parse().ok().and_then(|id| visit.practices.get(id).ok());
    Ok(entry.ok_or_else(|| visit.missing(NO_SUCH_CONTEST, ""))?.practice())
}

#[derive(Template)]
#[template(path = "contest_room.html")]
struct Room<'a> {
    practice: &'a Practice,
    view: &'a View,
    /// For a browser without scripts: the leaders, and our teams.
    rows: Vec<&'a Row>,
}

/// Turns a refusal into a page with its status.
fn refused(app: &App, error: &ApiError) -> Response {
    let message = match error.status() {
        StatusCode::FORBIDDEN => {
            "These results are not public for now. Open the link that the coach has for the room."
        }
        StatusCode::CONFLICT => {
            return missing(
                app,
                "This page opens once the contest is over and its results are revealed.",
            );
        }
        _ => NO_SUCH_CONTEST,
    };
    (error.status(), missing(app, message)).into_response()
}

fn missing(app: &App, message: &str) -> Response {
    respond(app, String::new(), HashMap::new(), |visit| Err(visit.missing(message, "")))
}

pub async fn room(State(app): State<App>, viewer: Result<Viewer, ApiError>) -> Response {
    const LEADERS: usize = 25;
    let scene = match async { viewer?.scene().await }.await {
        Ok(scene) => scene,
        Err(error) => return refused(&app, &error),
    };
    let (practice, view) = (&*scene.practice, &scene.view);
    let rows = view.standings.rows.iter().enumerate();
    let rows =
        rows.filter(|&(position, row)| position < LEADERS || row.team >= view.first_own_team);
    let room = Room { practice, view, rows: rows.map(|(_, row)| row).collect() };
    respond(&app, String::new(), HashMap::new(), |_| render(&room))
}

pub async fn debrief(
    State(app): State<App>,
    viewer: Result<Viewer, ApiError>,
    path: Result<Path<(String, String)>, PathRejection>,
) -> Response {
    let (lane, scene) = match once_final(viewer).await {
        Ok(found) => found,
        Err(error) => return refused(&app, &error),
    };
    let teams = &scene.view.contest.teams;
    let Some(team) = path.ok().and_then(|Path((_, id))| teams.iter().position(|it| it.id == id))
    else {
        return missing(&app, "This contest has no such team.");
    };
    let page = move |it: &Scene| report_page(report::debrief(&it.view.contest, team));
    app.replies.get(lane, scene, format!("debrief {team}"), page).await
}

pub async fn replay(State(app): State<App>, viewer: Result<Viewer, ApiError>) -> Response {
    let page = |Scene { view, .. }: &Scene| {
        let ours: Vec<_> = (view.first_own_team..view.contest.teams.len()).collect();
        report_page(report::replay(&view.contest, &ours))
    };
    match once_final(viewer).await {
        Ok((lane, scene)) => app.replies.get(lane, scene, "replay", page).await,
        Err(error) => refused(&app, &error),
    }
}

/// A team with its own clock has its results before the public does.
async fn once_final(viewer: Result<Viewer, ApiError>) -> Result<(Lane, Arc<Scene>), ApiError> {
    let viewer = viewer?;
    let scene = viewer.scene().await?;
    Ok((
        viewer.lane,
        if scene.view.stage == Stage::Final { scene } else { viewer.results().await? },
    ))
}
