//! What the coach's page shows: our teams with their true verdicts, and the settings. Of the
//! ghosts it tells no more than the room knows.

use axum::Json;
use axum::extract::State;
use axum::http::header;
use axum::response::IntoResponse;
use jiff::Timestamp;
use serde_json::json;

use super::public::Summary;
use crate::contest::ContestTime;
use crate::practice::{Placed, Source};
use crate::web::App;
use crate::web::access::{Coach, Viewer};

/// The newest ones.
const LISTED_RUNS: usize = 200;

pub async fn show(
    State(app): State<App>,
    _: Coach,
    Viewer { room, .. }: Viewer,
) -> impl IntoResponse {
    let scene = room.scene().await;
    let (practice, view) = (&scene.practice, &scene.view);
    let runs = practice.own_runs(&app.site());
    let cells = practice.own_cells(&runs, practice.clock_state(Timestamp::now()).at);
    let mut ours: Vec<_> =
        view.standings.rows.iter().filter(|it| it.team >= view.first_own_team).collect();
    ours.sort_by_key(|row| row.team);
    let teams = practice.setup.teams.iter().zip(ours).enumerate().map(|(index, (team, row))| {
        let cells = cells.of_team(index).iter().map(|cell| {
            json!({"minute": cell.solved.map(ContestTime::minutes), "attempts": cell.attempts(),
                   "pending": cell.pending})
        });
        json!({"id": view.contest.teams[row.team].id, "name": team.name, "members": team.members,
               "rank": row.rank, "cells": cells.collect::<Vec<_>>()})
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
