//! Takes one of the operator's edits.

use axum::Json;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use serde_json::{Value, json};

use crate::base::InputError;
use crate::service::Edit;
use crate::web::access::{Operator, bearer};
use crate::web::body::RequestBody;
use crate::web::{ApiError, App};

pub async fn post(
    _: Operator,
    State(app): State<App>,
    headers: HeaderMap,
    body: RequestBody,
) -> Result<Json<Value>, ApiError> {
    let edit: Edit = body.json(r#"{"edit": "hide_problem", "problem": "100"}"#)?;
    // The token may be with a judge on another machine, which must not make us read our own files.
    if matches!(edit, Edit::Follow { .. }) && !app.is_pass(bearer(&headers)) {
        let remedy = "run `upsolve source follow` on the server's machine, as its user";
        let error = InputError::new("the token cannot choose what the server reads", remedy);
        return Err(ApiError::new(StatusCode::FORBIDDEN, error));
    }
    let done = app.call(|service| service.ask(|store| store.edit(edit))).await?;
    Ok(Json(json!({ "done": done })))
}
