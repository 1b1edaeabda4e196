//! Takes problems' facts, problem lists and users, in the formats that `import` reads.

use axum::Json;
use axum::extract::rejection::{PathRejection, QueryRejection};
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;

use serde_json::{Value, json};
use tokio::task::block_in_place;

use super::submissions::{Origin, wording};
use crate::base::text::quoted;
use crate::logs::{ProblemList, Record};
use crate::web::access::Operator;
use crate::web::body::RequestBody;
use crate::web::{ApiError, App};

pub async fn post(
    _: Operator,
    State(app): State<App>,
    query: Result<Query<Origin>, QueryRejection>,
    body: RequestBody,
) -> Result<Json<Value>, ApiError> {
    let options = query?.0.options()?;
    let posted = block_in_place(|| app.post(&body.bytes, options));
    let (pending, notes) = posted.map_err(|error| ApiError::worded(error, wording))?;
    let counts = pending.done().await?.counts;
    let notes = Vec::from_iter(notes.iter().map(|note| note.worded(wording)));
    Ok(Json(json!({ "problems": counts.problems, "lists": counts.lists, "notes": notes })))
}

pub async fn remove_list(
    _: Operator,
    State(app): State<App>,
    name: Result<Path<String>, PathRejection>,
) -> Result<StatusCode, ApiError> {
    let Path(name) = name?;
    let missing = format!("there is no list {}", quoted(&name));
    let sections = Vec::new();
    let emptied = Record::List(ProblemList { name, sections });
    let receipt = app.write(move |store| store.add(&emptied)).done().await?;
    if receipt.counts.lists == 0 {
        return Err(ApiError::new(StatusCode::NOT_FOUND, missing));
    }
    Ok(StatusCode::NO_CONTENT)
}
