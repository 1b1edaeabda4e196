//! Takes problems' facts and problem lists, in the formats that `import` reads.

use axum::Json;
use axum::extract::rejection::{PathRejection, QueryRejection};
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::task::block_in_place;

use crate::base::text::quoted;
use crate::base::{Action, names};
use crate::logs::{ProblemList, Record};
use crate::web::access::Operator;
use crate::web::body::RequestBody;
use crate::web::{ApiError, App};

#[derive(Deserialize)]
pub struct ListName {
    name: Option<String>,
}

pub async fn post_problems(
    _: Operator,
    State(app): State<App>,
    body: RequestBody,
) -> Result<Json<Value>, ApiError> {
    store(&app, &body, None).await
}

pub async fn post_lists(
    _: Operator,
    State(app): State<App>,
    query: Result<Query<ListName>, QueryRejection>,
    body: RequestBody,
) -> Result<Json<Value>, ApiError> {
    let Query(ListName { name }) = query?;
    let name = name.as_deref().map(names::name).transpose();
    store(&app, &body, name.map_err(|error| error.at("name"))?).await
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

async fn store(app: &App, body: &RequestBody, list: Option<&str>) -> Result<Json<Value>, ApiError> {
    let wording = |action: &Action| {
        (*action == Action::NameList).then(|| "post to /api/v1/lists?name=NAME".to_owned())
    };
    let posted = block_in_place(|| app.post_catalogue(&body.bytes, list.map(str::to_owned)));
    let (pending, notes) = posted.map_err(|error| ApiError::worded(error, wording))?;
    let counts = pending.done().await?.counts;
    let notes = Vec::from_iter(notes.iter().map(|note| note.worded(wording)));
    Ok(Json(json!({ "problems": counts.problems, "lists": counts.lists, "notes": notes })))
}
