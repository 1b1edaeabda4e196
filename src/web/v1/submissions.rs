//! Takes a batch of submissions.

use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, Request, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use tokio::task::block_in_place;

use crate::base::limits::request::IMPORT_BYTES;
use crate::base::text::{listed, quoted};
use crate::base::{Action, InputError, Message};
use crate::logs::{DIALECTS, Dialect};
use crate::store::{Counts, Receipt};
use crate::web::access::Operator;
use crate::web::body::RequestBody;
use crate::web::json::Json;
use crate::web::{ApiError, App};

#[derive(Deserialize)]
pub struct Origin {
    judge: Option<String>,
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
    let known = |name: &str| {
        Dialect::named(name).ok_or_else(|| {
            InputError::new(
                format_args!("the judge {} is not known", quoted(name)),
                format_args!("name one of {}", listed(DIALECTS.iter().map(|it| it.name))),
            )
        })
    };
    let judge = query?.judge.as_deref().map(known).transpose()?;
    let wording = |action: &Action| {
        (*action == Action::NameJudge).then(|| "post to /api/v1/submissions?judge=NAME".to_owned())
    };
    let posted = block_in_place(|| app.post_submissions(&body.bytes, judge, &app.time_zone));
    let (pending, notes) = posted.map_err(|error| ApiError::worded(error, wording))?;
    let json = [(header::CONTENT_TYPE, "application/json")];
    Ok((json, reply(&pending.done().await?, &notes)).into_response())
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
        out.raw(r#"{"id":"#).number(outcome.id.0);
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
