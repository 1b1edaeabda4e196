//! Makes a contest: from a plan, or from a plan and an uploaded file.

use axum::Json;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, Request, State};
use axum::http::StatusCode;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::access::{Bearer, coach_key};
use super::{desk, hall, in_background};
use crate::base::error::InputError;
use crate::base::text::counted;
use crate::contest::audit;
use crate::contest::limits;
use crate::contest::standings::Cells;
use crate::formats::{self, ReadOptions, Source};
use crate::practice::{Ghosts, Plan, Stage, Wish};
use crate::web::body::{self, RequestBody};
use crate::web::{ApiError, App};

const EXAMPLE: &str = r#"{"users": ["ann", "bo"], "problems": ["100", "101"], "duration": "2:00"}"#;

#[derive(Serialize, Deserialize)]
pub struct Founded {
    pub id: u32,
    /// Paths on the site.
    pub room: String,
    pub coach: String,
    pub key: String,
    /// Whether it was there already.
    pub resumed: bool,
    /// Each is a sentence without a final stop.
    pub notes: Vec<String>,
    pub summary: String,
    /// The coach's page shows these for as long as they hold.
    pub warnings: Vec<String>,
}

pub async fn from_plan(
    State(app): State<App>,
    bearer: Bearer,
    request: Request,
) -> Result<Json<Founded>, ApiError> {
    let body = RequestBody::read(request, limits::BYTES, "give less").await?;
    let plan: Plan = in_background(move || body.json(EXAMPLE)).await?;
    check_parts(&plan, bearer == Bearer::Operator)?;
    found(app, plan).await.map(Json)
}

/// By resuming, a coach could get at another's contest.
fn check_parts(plan: &Plan, may_command: bool) -> Result<(), InputError> {
    if !may_command && (plan.command.is_some() || plan.ghosts.is_some()) {
        return Err(InputError::new(
            "\"command\" and \"ghosts\" are for `upsolve practice`",
            "leave them out",
        ));
    }
    Ok(())
}

#[derive(Deserialize)]
pub struct Upload {
    plan: String,
    /// The title, for want of one in the plan or the file.
    name: Option<String>,
}

pub async fn from_file(
    State(app): State<App>,
    _: Bearer,
    query: Result<Query<Upload>, QueryRejection>,
    request: Request,
) -> Result<Json<Founded>, ApiError> {
    let Query(Upload { plan, name }) = query?;
    let body =
        RequestBody::read(request, limits::BYTES, "give just the scoreboard or the feed").await?;
    let mut plan: Plan =
        body::json(plan.as_bytes(), r#"{"teams": ["Us"]}"#).map_err(|it| it.at("plan"))?;
    check_parts(&plan, false)?;
    if plan.shadows.is_some() {
        return Err(InputError::new(
            "the ghosts come from the file or from shadows",
            "give one of the two",
        )
        .into());
    }
    let options = ReadOptions { length: plan.duration.take(), ..ReadOptions::default() };
    let read = move || -> Result<_, InputError> {
        let mut reading = formats::read(Source::File(body.bytes), &options)?;
        let wrong = audit::differences(&reading.contest, &Cells::at_end(&reading.contest)).len();
        if wrong > 0 {
            let teams = counted(wrong, "team");
            reading.notes.push(format!("the printed totals of {teams} disagree with their cells; `upsolve check` lists them"));
        }
        Ok((Ghosts::new(reading.contest, reading.evidence).named(name), reading.notes))
    };
    let (ghosts, mut notes) = in_background(read).await?;
    let mut founded = found(app, Plan { ghosts: Some(ghosts), ..plan }).await?;
    notes.append(&mut founded.notes);
    Ok(Json(Founded { notes, ..founded }))
}

/// So that the contest is there for the very first request.
pub fn found_before_serving(app: &App, plan: Plan) -> anyhow::Result<Founded> {
    let runtime = tokio::runtime::Builder::new_current_thread().build()?;
    Ok(runtime.block_on(found(app.clone(), plan))?)
}

async fn found(app: App, mut plan: Plan) -> Result<Founded, ApiError> {
    let now = Timestamp::now();
    if let Some(id) = plan.shadows {
        let past = app.hall().needed(id)?.scene(&app).await;
        if past.view.stage != Stage::Final {
            let cause = format_args!("contest {id} is not over, or not yet revealed");
            return Err(ApiError::new(
                StatusCode::CONFLICT,
                InputError::new(cause, "choose one that is"),
            ));
        }
        plan.shadow(&past.practice, past.view.contest.clone());
    }
    let earlier = match plan.command {
        Some(Wish::Resume) => plan.earlier(&app.hall().practices(), now)?,
        _ => None,
    };
    let (practice, notes) = match earlier {
        Some(id) => hall::change(app.clone(), id, move |it| Ok(plan.apply_to(it, now)?)).await?,
        None => (hall::add(app.clone(), move |id| plan.build(id, now)).await?, Vec::new()),
    };
    let (id, key) = (practice.id, coach_key(&app, &practice).reveal().to_owned());
    let runs = practice.own_runs(&app.site());
    Ok(Founded {
        id,
        room: format!("/contests/{id}"),
        coach: format!("/contests/{id}/coach#{key}"),
        key,
        resumed: earlier.is_some(),
        summary: practice.summary(now),
        warnings: desk::warnings(&app, &practice, &runs),
        notes: [notes, practice.ghost_notes()].concat(),
    })
}
