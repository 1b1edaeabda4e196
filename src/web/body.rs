//! The body of a write, which is read only after its token or key has been checked.

use std::convert::Infallible;

use axum::body::{Body, Bytes, HttpBody};
use axum::extract::{FromRequest, Request};
use axum::http::{StatusCode, header};
use futures_util::{StreamExt, stream};
use serde::de::DeserializeOwned;
use tokio::time::timeout;

use crate::base::InputError;
use crate::base::limits::contest::{FILES, at_most};
use crate::base::limits::judging::SOURCE_KIB;
use crate::base::limits::request::{BODY_BYTES, PATIENCE};
use crate::base::text::quoted;
use crate::web::{ApiError, App};

/// A handler takes it last, after the extractor that checks who is asking.
pub struct RequestBody {
    pub bytes: Vec<u8>,
    /// In lower case, and without parameters.
    pub media_type: String,
    /// What parts the files of a form.
    boundary: Option<String>,
}

/// `example` shows the shape that is expected.
pub fn json<T: DeserializeOwned>(bytes: &[u8], example: &str) -> Result<T, InputError> {
    serde_json::from_str(&crate::base::text::decode(bytes))
        .map_err(|error| InputError::new(error, format_args!("send JSON such as {example}")))
}

pub struct File {
    pub name: Option<String>,
    pub bytes: Bytes,
}

impl RequestBody {
    /// A team's submission. JSON can spell a byte with six.
    pub async fn with_a_source(request: Request) -> Result<Self, ApiError> {
        Self::read(request, (8 * SOURCE_KIB) << 10, "send only the source").await
    }
    pub fn json<T: DeserializeOwned>(&self, example: &str) -> Result<T, InputError> {
        json(&self.bytes, example)
    }

    /// The files of a form that have these names. A body that is no form is the first of them.
    pub async fn files<const N: usize>(
        self,
        names: [&str; N],
    ) -> Result<[Vec<File>; N], InputError> {
        let mut files = [const { Vec::new() }; N];
        let Some(boundary) = self.boundary else {
            files[0].push(File { name: None, bytes: self.bytes.into() });
            return Ok(files);
        };
        let remedy = format!("send only parts named {}", names.join(" or "));
        let broken =
            |error| InputError::new(format_args!("the form cannot be read: {error}"), &remedy);
        let mut form =
            multer::Multipart::new(stream::iter([Ok::<_, Infallible>(self.bytes)]), boundary);
        while let Some(part) = form.next_field().await.map_err(broken)? {
            let name = part.name().unwrap_or_default();
            let index = names.iter().position(|&it| it == name).ok_or_else(|| {
                InputError::new(format_args!("the part {} is not expected", quoted(name)), &remedy)
            })?;
            let name = part.file_name().map(str::to_owned);
            files[index].push(File { name, bytes: part.bytes().await.map_err(broken)? });
            at_most(FILES, files[index].len(), "files")?;
        }
        Ok(files)
    }

    /// `remedy` is for a body of more than `largest` bytes.
    pub async fn read(request: Request, largest: usize, remedy: &str) -> Result<Self, ApiError> {
        let (head, body) = request.into_parts();
        let content_type = head.headers.get(header::CONTENT_TYPE);
        let content_type = content_type.and_then(|value| value.to_str().ok());
        let media_type = content_type.and_then(|value| value.split(';').next());
        Ok(Self {
            media_type: media_type.unwrap_or_default().trim().to_ascii_lowercase(),
            boundary: content_type.and_then(|value| multer::parse_boundary(value).ok()),
            bytes: read(body, largest, remedy).await?,
        })
    }
}

impl FromRequest<App> for RequestBody {
    type Rejection = ApiError;

    async fn from_request(request: Request, _: &App) -> Result<Self, ApiError> {
        Self::read(request, BODY_BYTES, "send it in parts").await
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
