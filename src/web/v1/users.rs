//! Renames, merges and removes users.

use axum::extract::rejection::PathRejection;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use serde::Deserialize;

use crate::web::access::Operator;
use crate::web::body::RequestBody;
use crate::web::{ApiError, App};

type Name = Result<Path<String>, PathRejection>;
type Done = Result<StatusCode, ApiError>;

#[derive(Deserialize)]
struct Rename {
    to: String,
}

#[derive(Deserialize)]
struct Merge {
    into: String,
}

pub async fn rename(_: Operator, State(app): State<App>, name: Name, body: RequestBody) -> Done {
    let (Path(name), Rename { to }) = (name?, body.json(r#"{"to": "new name"}"#)?);

    app.write(move |store| store.rename_user(&name, &to)).done().await?;
    Ok(StatusCode::NO_CONTENT)
}

pub async fn merge(_: Operator, State(app): State<App>, name: Name, body: RequestBody) -> Done {
    let (Path(name), Merge { into }) = (name?, body.json(r#"{"into": "the user who stays"}"#)?);
    app.write(move |store| store.merge_users(&name, &into).map(drop)).done().await?;
    Ok(StatusCode::NO_CONTENT)
}

pub async fn remove(_: Operator, State(app): State<App>, name: Name) -> Done {
    let Path(name) = name?;
    app.write(move |store| store.remove_user(&name).map(drop)).done().await?;
    Ok(StatusCode::NO_CONTENT)
}
