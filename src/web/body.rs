//! The body of a write, which is read only after its token or key has been checked.

use axum::body::{Body, HttpBody};
use axum::extract::{FromRequest, Request};
use axum::http::{StatusCode, header};
use futures_util::StreamExt;
use serde::de::DeserializeOwned;
use tokio::time::timeout;

use crate::base::error::InputError;
use crate::base::limits::request::{BODY_BYTES, PATIENCE};
use crate::web::{ApiError, App};

/// A handler takes it last, after the extractor that checks who is asking.
pub struct RequestBody {
    pub bytes: Vec<u8>,
    /// In lower case, and without parameters.
    pub media_type: String,
}

/// `example` shows the shape that is expected.
pub fn json<T: DeserializeOwned>(bytes: &[u8], example: &str) -> Result<T, InputError> {
    serde_json::from_str(&crate::base::text::decode(bytes))
        .map_err(|error| InputError::new(error, format_args!("send JSON such as {example}")))
}

impl RequestBody {
    pub fn json<T: DeserializeOwned>(&self, example: &str) -> Result<T, InputError> {
        json(&self.bytes, example)
    }

    /// `remedy` is for a body of more than `largest` bytes.
    pub async fn read(request: Request, largest: usize, remedy: &str) -> Result<Self, ApiError> {
        let (head, body) = request.into_parts();
        let content_type = head.headers.get(header::CONTENT_TYPE);
        let content_type = content_type.and_then(|value| value.to_str().ok());
        let media_type = content_type.and_then(|value| value.split(';').next());
        Ok(Self {
            media_type: media_type.unwrap_or_default().trim().to_ascii_lowercase(),
            bytes: read(body, largest, remedy).await?,
        })
    }
}

impl FromRequest<App> for RequestBody {
    type Rejection = ApiError;

    async fn from_request(request: Request, _: &App) -> Result<Self, ApiError> {
        let remedy = "send it in parts, or stop the server and use `upsolve import`";
        Self::read(request, BODY_BYTES, remedy).await
    }
}

async fn read(body: Body, largest: usize, remedy: &str) -> Result<Vec<u8>, ApiError> {
    let check_size = |bytes: u64| {
        if bytes <= largest as u64 {
            return Ok(());
        }
        let cause = format_args!("a body holds at most {} MiB", largest >> 20);
        Err(ApiError::new(StatusCode::PAYLOAD_TOO_LARGE, InputError::new(cause, remedy)))
    };
    let cut_short = |status| {
        let error = InputError::new("the body ended early", "send the request again");
        ApiError::new(status, error)
    };
    check_size(body.size_hint().lower())?;
    let (mut pieces, mut bytes) = (body.into_data_stream(), Vec::new());
    loop {
        match timeout(PATIENCE, pieces.next()).await {
            Ok(None) => return Ok(bytes),
            Ok(Some(Ok(piece))) => {
                check_size((bytes.len() + piece.len()) as u64)?;
                bytes.extend_from_slice(&piece);
            }
            Ok(Some(Err(_))) => return Err(cut_short(StatusCode::BAD_REQUEST)),
            Err(_) => return Err(cut_short(StatusCode::REQUEST_TIMEOUT)),
        }
    }
}
