//! Takes a batch of submissions.

use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, Request, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use tokio::task::block_in_place;

use crate::base::limits::request::IMPORT_BYTES;
use crate::base::text::quoted;
use crate::base::{Action, InputError, Message, names};
use crate::logs::{Dialect, Options};
use crate::site::bands;
use crate::store::{Counts, Receipt};
use crate::web::access::Operator;
use crate::web::body::RequestBody;
use crate::web::json::Json;
use crate::web::{ApiError, App};

#[derive(Deserialize)]
pub struct Origin {
    judge: Option<&'static Dialect>,
    source: Option<String>,
    /// Of a list that does not name itself.
    name: Option<String>,
}

impl Origin {
    pub fn options(self) -> Result<Options, InputError> {
        let list = self.name.as_deref().map(names::name).transpose().map_err(|it| it.at("name"))?;
        Ok(Options {
            judge: self.judge,
            source: self.source,
            list: list.map(str::to_owned),
            ..Options::default()
        })
    }
}

pub fn wording(action: &Action) -> Option<String> {
    let address = match action {
        Action::NameJudge => "submissions?judge",
        Action::NameSource => "submissions?source",
        Action::NameList => "lists?name",
        _ => return None,
    };
    Some(format!("post to /api/v1/{address}=NAME"))
}

pub async fn post(
    _: Operator,
    State(app): State<App>,
    query: Result<Query<Origin>, QueryRejection>,
    body: RequestBody,
) -> Result<Response, ApiError> {
    const TYPES: [&str; 4] =
        ["application/json", "application/x-ndjson", "text/csv", "text/tab-separated-values"];
    if !TYPES.contains(&&*body.media_type) {
        let cause = format_args!("submissions cannot be sent as {}", quoted(&body.media_type));
        let error = InputError::new(cause, "set Content-Type to application/json or text/csv");
        return Err(ApiError::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, error));
    }
    let options = query?.0.options()?;
    let posted = block_in_place(|| app.post_submissions(&body.bytes, options, &app.time_zone));
    let (pending, notes) = posted.map_err(|error| ApiError::worded(error, wording))?;
    let json = [(header::CONTENT_TYPE, "application/json")];
    Ok((json, reply(&pending.done().await.map_err(|it| ApiError::worded(it, wording))?, &notes))
        .into_response())
}

/// For `upsolve import`.
pub async fn import(
    _: Operator,
    State(app): State<App>,
    request: Request,
) -> Result<axum::Json<Counts>, ApiError> {
    let body =
        RequestBody::read(request, IMPORT_BYTES, "stop the server, or split the file").await?;
    Ok(axum::Json(app.import(body.bytes).done().await.map_err(ApiError::with_data)?.counts))
}

fn reply(Receipt { counts, outcomes }: &Receipt, notes: &[Message]) -> Vec<u8> {
    let mut out = Json::new();
    out.raw(r#"{"new":"#).number(counts.new);
    out.raw(r#","unchanged":"#).number(counts.unchanged);
    out.raw(r#","rejudged":"#).number(counts.rejudged);
    out.raw(r#","results":"#).array(outcomes, |out, outcome| {
        // A number is given back as it came. For a word there is only the site's own id.
        let number = bands::locate(outcome.id).filter(|it| it.0 > 1 && it.1 < bands::WIDTH);
        out.raw(r#"{"id":"#).number(number.map_or(outcome.id.0, |it| it.1));
        out.raw(r#","improved":"#).raw(if outcome.improved { "true" } else { "false" });
        out.raw(r#","best_ms":"#).optional(outcome.fastest.map(|time| time.0));
        out.raw(r#","rank":"#).optional(outcome.rank).raw("}");
    });
    if counts.left_out > 0 {
        out.raw(r#","left_out":"#).number(counts.left_out);
    }
    if !notes.is_empty() {
        out.raw(r#","notes":"#).array(notes, |out, note| _ = out.text(&note.text));
    }
    out.raw("}");
    out.into_bytes()
}
