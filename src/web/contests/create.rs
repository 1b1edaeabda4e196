//! Makes a contest: from a plan, or from a plan and uploaded files.

use axum::Json;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, Request, State};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::base::{Action, InputError, Message, Wording};
use crate::contest::limits;
use crate::formats::{self, ReadOptions, Source};
use crate::practice::{Ghosts, Plan};
use crate::service::{self, Created};
use crate::web::access::Bearer;
use crate::web::background::in_background;
use crate::web::body::{self, RequestBody};
use crate::web::{ApiError, App};

const EXAMPLE: &str = r#"{"users": ["ann", "bo"], "problems": ["100", "101"], "duration": "2:00"}"#;

/// The paths of the room's page and of the coach's.
pub fn paths_of(Created { id, key, pass, .. }: &Created) -> [String; 2] {
    [format!("/contests/{id}?pass={pass}"), format!("/contests/{id}/coach#{key}")]
}

fn reply(created: &Created, wording: Wording) -> Json<Value> {
    let ([room, coach], mut reply) = (paths_of(created), json!(created));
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
    let plan: Plan = in_background(move || body.json(EXAMPLE)).await?;
    check_parts(&plan, bearer == Bearer::Operator)?;
    // `upsolve practice` gets the outcome as data, and words its offers itself.
    let is_command = plan.command.is_some();
    let created = app.call(|it| it.create(plan)).await;
    Ok(if is_command {
        Json(json!(created.map_err(ApiError::with_data)?))
    } else {
        reply(&created?, |_| None)
    })
}

/// By resuming, a coach could get at another's contest, and through packages at this machine's files.
fn check_parts(plan: &Plan, may_command: bool) -> Result<(), InputError> {
    if !may_command && (plan.command.is_some() || plan.ghosts.is_some() || plan.packages.is_some())
    {
        return Err(InputError::new(
            "\"command\", \"ghosts\" and \"packages\" are for `upsolve practice`",
            "leave them out",
        ));
    }
    Ok(())
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Upload {
    plan: String,
    /// The title, for want of one in the plan or the file.
    name: Option<String>,
    cells: Option<String>,
    table: Option<usize>,
    #[serde(default)]
    recount: bool,
}

/// The form's fields and the route's parameters have the same names, so this suits both.
fn as_field(action: &Action) -> Option<String> {
    let how = match action {
        Action::SetCells(Some(words)) => &format!("Cells set to {words}"),
        Action::SetCells(None) => "Cells set",
        Action::ChooseTable => "Table set to its number",
        Action::SetDuration => "a Duration",
        Action::Recount => "Recount set",
        Action::GiveResults => "that as Results",
        _ => return None,
    };
    Some(format!("upload the file with {how}"))
}

pub async fn from_file(
    app: State<App>,
    _: Bearer,
    query: Result<Query<Upload>, QueryRejection>,
    request: Request,
) -> Result<Json<Value>, ApiError> {
    let Query(upload) = query?;
    let body = RequestBody::read(request, limits::BYTES, "give just the scoreboard or the feed");
    let files = body.await?.files(["file", "results"]).await?;
    let create = move |service: &service::Service| {
        let (plan, notes) = upload.plan_with(files)?;
        let created = service.create(plan)?;
        Ok(Created { notes: [notes, created.notes].concat(), ..created })
    };
    let created = app.call(create).await.map_err(|error| ApiError::worded(error, as_field))?;
    Ok(reply(&created, |action| Some(format!("delete this contest and {}", as_field(action)?))))
}

impl Upload {
    /// The plan with its ghosts, and the notes on how they were read.
    fn plan_with(
        self,
        [files, results]: [Vec<body::File>; 2],
    ) -> Result<(Plan, Vec<Message>), InputError> {
        let plan = body::json(self.plan.as_bytes(), r#"{"teams": ["Us"]}"#);
        let mut plan: Plan = plan.map_err(|it| it.at("plan"))?;
        check_parts(&plan, false)?;
        if plan.shadows.is_some() {
            let cause = "the ghosts come from the file or from shadows";
            return Err(InputError::new(cause, "give one of the two"));
        }
        let cells = self.cells.as_deref().map(str::parse).transpose();
        let options = ReadOptions {
            length: plan.duration.take(),
            cells: cells
                .map_err(|it| InputError::new("Cells is not understood", it))?
                .unwrap_or_default(),
            table: self.table,
            recount: self.recount,
            ..ReadOptions::default()
        };
        let open =
            |file: &body::File| Source::from_reader(&*file.bytes, Some(file.bytes.len() as u64));
        let name = |(file, number): (&body::File, _)| {
            file.name.as_deref().map_or_else(|| format!("file {number}"), |it| format!("{it:.200}"))
        };
        let mut reading = match &files[..] {
            [] => return Err(InputError::new("there is no file", "send it as the part \"file\"")),
            [only] => formats::read(open(only)?, &options)?,
            _ => {
                let names = Vec::from_iter(files.iter().zip(1..).map(name));
                formats::read_several(&names, |index| open(&files[index]), &options)?
            }
        };
        if results.len() > 1 {
            return Err(InputError::new("there are several Results", "send one final scoreboard"));
        }
        if let Some(results) = results.first() {
            let notes =
                open(results).and_then(|it| formats::add_results(&mut reading, it, &options));
            reading.notes.extend(notes.map_err(|it| it.at("Results"))?);
        }
        let on_reading = std::mem::take(&mut reading.notes);
        let (ghosts, notes) = Ghosts::read(reading, self.name);
        Ok((Plan { ghosts: Some(ghosts), ..plan }, [on_reading, notes].concat()))
    }
}
