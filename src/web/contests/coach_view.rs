//! What the coach's page shows: our teams with their true verdicts, and the settings. Of the
//! ghosts it tells no more than the room knows.

use axum::Json;
use axum::extract::State;
use axum::http::header;
use axum::response::IntoResponse;
use jiff::Timestamp;
use serde_json::json;

use super::judging::page_of;
use super::public::Summary;
use crate::contest::ContestTime;
use crate::practice::{Placed, Source, own_id};
use crate::service::Token;
use crate::web::App;
use crate::web::access::{Coach, Viewer};
use crate::web::rooms::ClockJson;

/// The newest ones.
const LISTED_RUNS: usize = 200;

pub async fn show(
    State(app): State<App>,
    _: Coach,
    Viewer { room, lane, .. }: Viewer,
) -> impl IntoResponse {
    let scene = room.scene(lane).await;
    let (practice, view) = (&scene.practice, &scene.view);
    let runs = practice.own_runs(&app.site());
    let now = Timestamp::now();
    let cells = practice.own_cells(&runs, Some(now));
    let needs_links = practice.needs_links();
    let mut ranks = vec![None; practice.setup.teams.len()];
    for row in view
        .standings
        .rows
        .iter()
        .filter(|it| it.team >= view.first_own_team && !practice.has_open_window())
    {
        ranks[view.own_teams[row.team - view.first_own_team]] = Some(row.rank);
    }
    let teams = practice.setup.teams.iter().enumerate().map(|(index, team)| {
        let cells = cells.of_team(index).iter().map(|cell| {
            json!({"minute": cell.solved.map(ContestTime::minutes), "attempts": cell.attempts(),
                   "pending": cell.pending})
        });
        let pass = practice.has_open_window().then(|| app.team_pass(practice, index));
json!({"id": own_id(index), "name": team.name, "members": team.members, "rank": ranks[index],
               "page": needs_links.then(|| page_of(&app, practice, index).1), "cells": cells.collect::<Vec<_>>(), "pass": pass.as_ref().map(Token::reveal),
               "clock": ClockJson::from(practice.clock_state_for(Some(index), now))})
    });
    let problems = practice.ghosts.contest().problems.iter().zip(&practice.setup.codes);
    let problems = problems.map(|(problem, code)| json!({"label": problem.label, "code": code}));
    let run = |&Placed { run, source }: &Placed| {
        let (source, id) = match source {
            Source::Entered(id) => ("entered", Some(id)),
            Source::Judged(id) => ("judged", Some(id)),
            Source::Followed => ("judge", None),
            Source::Site(_) => ("site", None),
        };
        json!({"id": id, "source": source, "team": run.team, "problem": run.problem,
               "at": run.when.latest().map(ContestTime::floor_to_second), "at_ms": run.when.latest().map(ContestTime::millis), "verdict": run.verdict})
    };
    let next = view.reveal.next().map(|(team, problem)| {
        json!({"team": view.contest.teams[team].name, "problem": view.contest.problems[problem].label})
    });
    let desk = json!({
        "contest": Summary::new(practice, practice.title(), Some(view.stage)),
        "has_packages": practice.setup.packages.is_some(),
        "set_title": practice.setup.title,
        "teams": teams.collect::<Vec<_>>(),
        "problems": problems.collect::<Vec<_>>(),
        "runs": runs.iter().rev().take(LISTED_RUNS).map(run).collect::<Vec<_>>(),
        "run_count": runs.len(),
        "reveal": {"shown": view.reveal.shown().len(), "left": view.reveal.left(), "next": next},
        "can_skip": view.reveal.our_next_turn(view.first_own_team).is_some(),
        "warnings": app.warnings(practice, &runs),
        "judge": room.entry.following().map(|trouble| json!({ "trouble": trouble })),
        "key": app.token.coach_key(practice).reveal(),
        "pass": app.token.pass(practice).reveal(),
    });
    ([(header::CACHE_CONTROL, "no-store")], Json(desk))
}
