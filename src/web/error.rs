//! The one error of the JSON routes.

use std::fmt::Display;

use axum::Json;
use axum::extract::rejection::{PathRejection, QueryRejection};
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde_json::json;

use crate::base::{InputError, Wording};
use crate::service;

/// Replies `{"error": "..."}`.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct ApiError {
    status: StatusCode,
    message: String,
    /// For `upsolve practice`, which words the offers itself.
    data: Option<Box<InputError>>,
}

impl ApiError {
    pub fn new(status: StatusCode, message: impl Display) -> Self {
        Self { status, message: message.to_string(), data: None }
    }

    pub fn status(&self) -> StatusCode {
        self.status
    }

    /// With the error beside its text, as `data`.
    pub fn with_data(error: service::Error) -> Self {
        Self { data: Some(Box::new(error.clone().into())), ..error.into() }
    }

    /// With those of the error's offers that the route has.
    pub fn worded(error: service::Error, wording: Wording) -> Self {
        let status = match error {
            service::Error::BadInput(_) => StatusCode::BAD_REQUEST,
            service::Error::Conflict(_) => StatusCode::CONFLICT,
            service::Error::NotFound(_) => StatusCode::NOT_FOUND,
            service::Error::TooFast(_) => StatusCode::TOO_MANY_REQUESTS,
            service::Error::Storage(_) => StatusCode::SERVICE_UNAVAILABLE,
        };
        Self::new(status, InputError::from(error).message().worded(wording))
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        let mut body = json!({ "error": self.message });
        if let Some(data) = &self.data {
            body["data"] = json!(data);
        }
        let mut response = (self.status, Json(body)).into_response();
        if self.status == StatusCode::UNAUTHORIZED {
            let scheme = HeaderValue::from_static("Bearer");
            (response.headers_mut()).insert(header::WWW_AUTHENTICATE, scheme);
        }
        // For the log.
        response.extensions_mut().insert(self);
        response
    }
}

impl From<InputError> for ApiError {
    fn from(error: InputError) -> Self {
        Self::new(StatusCode::BAD_REQUEST, error)
    }
}

impl From<service::Error> for ApiError {
    fn from(error: service::Error) -> Self {
        Self::worded(error, |_| None)
    }
}

impl From<PathRejection> for ApiError {
    fn from(rejection: PathRejection) -> Self {
        Self::new(rejection.status(), rejection.body_text())
    }
}

impl From<QueryRejection> for ApiError {
    fn from(rejection: QueryRejection) -> Self {
        Self::new(rejection.status(), InputError::new(rejection.body_text(), "correct the query"))
    }
}
