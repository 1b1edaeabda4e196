//! Makes a contest: from a plan, or from a plan and uploaded files.

use axum::Json;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, Request, State};

use serde_json::{Value, json};

use crate::base::{InputError, Wording};
use crate::contest::limits;
use crate::practice::Plan;
use crate::service::{self, Created};
use crate::web::access::Bearer;
use crate::web::background::in_background;
use crate::web::body::{self, RequestBody};
use crate::web::upload::{self, Upload, Uploaded, as_field};
use crate::web::{ApiError, App};

const EXAMPLE: &str = r#"{"users": ["ann", "bo"], "problems": ["100", "101"], "duration": "2:00"}"#;

/// The paths of the room's page and of the coach's.
pub fn paths_of(base: &str, Created { id, key, pass, .. }: &Created) -> [String; 2] {
    [format!("{base}/contests/{id}?pass={pass}"), format!("{base}/contests/{id}/coach#{key}")]
}

fn reply(app: &App, created: &Created, wording: Wording) -> Json<Value> {
    let ([room, coach], mut reply) = (paths_of(&app.base_path, created), json!(created));
    (reply["room"], reply["coach"]) = (room.into(), coach.into());
    reply["notes"] = created.notes.iter().map(|note| note.worded(wording)).collect();
    Json(reply)
}

pub async fn from_plan(
    app: State<App>,
    bearer: Bearer,
    request: Request,
) -> Result<Json<Value>, ApiError> {
    let body = RequestBody::read(request, limits::BYTES, "give less").await?;
    let plan = admitted(in_background(move || body.json(EXAMPLE)).await?, bearer, &app)?;
    // `upsolve practice` gets the outcome as data, and words its offers itself.
    let is_command = plan.command.is_some();
    let created = app.call(|it| it.create(plan)).await;
    Ok(if is_command {
        let mut reply = json!(created.map_err(ApiError::with_data)?);
        reply["base_path"] = json!(app.base_path);
        Json(reply)
    } else {
        reply(&app, &created?, |_| None)
    })
}

/// By resuming, a coach could get at another's contest, and through packages at this machine's files.
fn admitted(plan: Plan, bearer: Bearer, app: &App) -> Result<Plan, InputError> {
    let is_clubs = bearer.is_of_the_club(app);
    let cause = if bearer != Bearer::Operator
        && (plan.command.is_some() || plan.ghosts.is_some() || plan.packages.is_some())
    {
        "\"command\", \"ghosts\" and \"packages\" are for `upsolve practice`"
    } else if plan.library.is_some() && matches!(bearer, Bearer::CoachOf(_))
        || plan.roster && !is_clubs
    {
        "\"library\" and \"roster\" are for the club's coach"
    } else {
        return Ok(Plan { is_clubs, ..plan });
    };
    Err(InputError::new(cause, "leave them out"))
}

pub async fn from_file(
    State(app): State<App>,
    bearer: Bearer,
    query: Result<Query<Upload>, QueryRejection>,
    request: Request,
) -> Result<Json<Value>, ApiError> {
    let (Query(upload), files) = (query?, upload::files(request).await?);
    let plan = body::json(upload.plan.as_bytes(), r#"{"teams": ["Us"]}"#);
    let mut plan = admitted(plan.map_err(|it| it.at("plan"))?, bearer, &app)?;
    if plan.shadows.is_some() || plan.ghosts.is_some() || plan.command.is_some() {
        let cause = "the ghosts come from the file or from shadows";
        return Err(InputError::new(cause, "give one of the two").into());
    }
    let Uploaded { ghosts, notes, .. } = upload.read(files, plan.duration.take()).await?;
    let create = move |service: &service::Service| {
        let created = service.create(Plan { ghosts: Some(ghosts), ..plan })?;
        Ok(Created { notes: [notes, created.notes].concat(), ..created })
    };
    let created = app.call(create).await.map_err(|error| ApiError::worded(error, as_field))?;
    Ok(reply(&app, &created, |action| {
        Some(format!("delete this contest and {}", as_field(action)?))
    }))
}
