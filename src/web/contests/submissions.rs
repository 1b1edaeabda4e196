//! Our teams' programs. A team sees its own, and nothing of the secret tests.

use axum::Json;
use axum::extract::{Path, Request, State};
use serde::Deserialize;
use serde_json::{Value, json};

use super::coach::RunPath;
use crate::base::Verdict;
use crate::practice::{Judging, OwnRun, Practice, Program, RunId};
use crate::service::{NewProgram, no_such_program};
use crate::web::access::{Coach, Party};
use crate::web::body::RequestBody;
use crate::web::{ApiError, App};

type Reply = Result<Json<Value>, ApiError>;

fn summary(
    practice: &Practice,
    (id, run, program): (RunId, &OwnRun, &Program),
    is_for_coach: bool,
) -> Value {
    let mut summary = json!({
        "id": id, "team": run.team.first(), "problem": run.problem.first(), "verdict": run.verdict,
        "at": run.time.floor_to_second(), "upsolve": !practice.is_in_time(run), "sent": program.sent,
        "language": program.language, "filename": program.filename, "overruled": program.is_overruled,
        "state": "queued",
    });
    match &program.state {
        Judging::Queued => {}
        Judging::Done { cpu_ms, memory_kb } => {
            summary["state"] = "done".into();
            // A program could spell a secret test out in its time and memory.
            if is_for_coach || run.verdict == Verdict::Accepted {
                (summary["cpu_ms"], summary["memory_kb"]) = ((*cpu_ms).into(), (*memory_kb).into());
            }
        }
        Judging::Failed(trouble) => {
            (summary["state"], summary["trouble"]) =
                ("failed".into(), json!(is_for_coach.then_some(trouble)))
        }
    }
    summary
}

/// Oldest first.
pub fn visible(party: &Party) -> Vec<Value> {
    let summary = |program| summary(&party.practice, program, party.team.is_none());
    match party.team {
        Some(team) => party.practice.programs_of(team).map(summary).collect(),
        None => party.practice.programs().map(summary).collect(),
    }
}

pub async fn list(party: Party) -> Json<Vec<Value>> {
    Json(visible(&party))
}

pub async fn submit(app: State<App>, party: Party, request: Request) -> Reply {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Sent {
        problem: String,
        filename: String,
        source: String,
        tag: Option<String>,
    }
    let (id, seed) = (party.practice.id, party.practice.key_seed(party.team()?));
    let body = RequestBody::with_a_source(request).await?;
    let Sent { problem, filename, source, tag } =
        body.json(r#"{"problem": "A", "filename": "a.py", "source": "print(1)"}"#)?;
    let program = NewProgram { problem, filename, source: source.into(), tag };
    let (practice, run) = app.call(move |it| it.submit(id, &seed, program)).await?;
    let program = practice.programs().find(|it| it.0 == run).ok_or_else(no_such_program)?;
    Ok(Json(summary(&practice, program, false)))
}

pub async fn show(app: State<App>, party: Party, path: RunPath) -> Reply {
    let (Path((_, run)), id) = (path?, party.practice.id);
    let program = match party.team {
        Some(team) => party.practice.programs_of(team).find(|it| it.0 == run),
        None => party.practice.programs().find(|it| it.0 == run),
    };
    let mut shown =
        summary(&party.practice, program.ok_or_else(no_such_program)?, party.team.is_none());
    let (source, report) = app.call(move |it| it.source(id, run)).await?;
    shown["source"] = String::from_utf8_lossy(&source).into();
    if let Some(report) = report {
        shown["compiler"] = report.compiler.as_str().into();
        shown["failure"] = json!(
            report
                .failure()
                .filter(|it| it.shared.is_some())
                .map(|it| json!({"test": it.test, "shown": it.shared}))
        );
        if party.team.is_none() {
            shown["tests"] = json!(report.tests);
        }
    }
    Ok(Json(shown))
}

pub async fn rejudge(app: State<App>, Coach(id): Coach, path: RunPath) -> Reply {
    let Path((_, run)) = path?;
    Ok(Json(json!({"queued": app.call(move |it| it.judge_again(id, Some(run), None)).await?})))
}

pub async fn rejudge_all(app: State<App>, Coach(id): Coach, body: RequestBody) -> Reply {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Wanted {
        problem: Option<String>,
    }
    let Wanted { problem } = body.json(r#"{"problem": "A"}"#)?;
    Ok(Json(
        json!({"queued": app.call(move |it| it.judge_again(id, None, problem.as_deref())).await?}),
    ))
}
