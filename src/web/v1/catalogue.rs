//! Takes problems' facts and problem lists, in the formats that `import` reads.

use axum::Json;
use axum::extract::rejection::{PathRejection, QueryRejection};
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::task::block_in_place;

use crate::base::error::InputError;
use crate::base::limits::request::RECORDS;
use crate::base::names;
use crate::base::text::quoted;
use crate::logs::{Log, Options};
use crate::logs::{ProblemList, Record};
use crate::web::body::RequestBody;
use crate::web::token::Authorized;
use crate::web::{ApiError, App};

#[derive(Deserialize)]
pub struct ListName {
    name: Option<String>,
}

pub async fn post_problems(
    _: Authorized,
    State(app): State<App>,
    body: RequestBody,
) -> Result<Json<Value>, ApiError> {
    store(&app, &body, None).await
}

pub async fn post_lists(
    _: Authorized,
    State(app): State<App>,
    query: Result<Query<ListName>, QueryRejection>,
    body: RequestBody,
) -> Result<Json<Value>, ApiError> {
    let Query(ListName { name }) = query?;
    let name = name.as_deref().map(names::name).transpose();
    store(&app, &body, name.map_err(|error| error.at("name"))?).await
}

pub async fn remove_list(
    _: Authorized,
    State(app): State<App>,
    name: Result<Path<String>, PathRejection>,
) -> Result<StatusCode, ApiError> {
    let Path(name) = name?;
    let missing = format!("there is no list {}", quoted(&name));
    let sections = Vec::new();
    let emptied = Record::List(ProblemList { name, sections });
    let receipt = app.write(move |store| store.add(&emptied)).await?;
    if receipt.counts.lists == 0 {
        return Err(ApiError::new(StatusCode::NOT_FOUND, missing));
    }
    Ok(StatusCode::NO_CONTENT)
}

async fn store(app: &App, body: &RequestBody, list: Option<&str>) -> Result<Json<Value>, ApiError> {
    let options = Options { list: list.map(str::to_owned), is_request: true, ..Options::default() };
    let mut records = Vec::new();
    let mut keep = |_, record: Record<'_>| {
        if records.len() == RECORDS {
            let cause = format_args!("a request holds at most {RECORDS} problems or lists");
            return Err(InputError::new(cause, "send the rest in another request"));
        }
        records.push(match record {
            Record::Problem(problem) => Record::Problem(problem),
            Record::List(list) => Record::List(list),
            Record::Submission(_) | Record::User(_) => {
                let cause = "this route takes only problems and lists";
                return Err(InputError::new(cause, "post submissions to /api/v1/submissions"));
            }
        });
        Ok(())
    };
    let notes = block_in_place(|| Log::open(&body.bytes[..], &options)?.read(&options, &mut keep))?;
    let receipt = app.write(move |store| records.iter().try_for_each(|it| store.add(it)));
    let counts = receipt.await?.counts;
    Ok(Json(json!({ "problems": counts.problems, "lists": counts.lists, "notes": notes })))
}
