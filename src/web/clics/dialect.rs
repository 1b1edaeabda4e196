//! CLICS's way to log in and to report an error, turned into ours and back.
//!
//! No reply asks for HTTP Basic. A browser would keep the key, and add it to other sites' forms.

use axum::extract::Request;
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::Response;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::json;

use crate::base::InputError;
use crate::web::ApiError;

pub async fn translate(mut request: Request, next: Next) -> Response {
    if let Some(bearer) = request.headers().get(header::AUTHORIZATION).and_then(as_bearer) {
        request.headers_mut().insert(header::AUTHORIZATION, bearer);
    }
    let mut response = next.run(request).await;
    let Some(error) = response.extensions().get::<ApiError>() else { return response };
    let message = match error.status() {
        StatusCode::UNAUTHORIZED => InputError::new(
            "the password is missing, or is not a key that may do this",
            "give any user name, and as the password what follows # in your team's link, or in the coach's for the event feed",
        )
        .to_string(),
        _ => error.to_string(),
    };
    let body = json!({"code": error.status().as_u16(), "message": message});
    *response.body_mut() = body.to_string().into();
    response.headers_mut().remove(header::CONTENT_LENGTH);
    response
}

/// The password of a Basic login is a key.
fn as_bearer(login: &HeaderValue) -> Option<HeaderValue> {
    let login = login.to_str().ok()?.split_once(' ');
    let (_, encoded) = login.filter(|it| it.0.eq_ignore_ascii_case("Basic"))?;
    let decoded = BASE64_STANDARD.decode(encoded.trim()).ok()?;
    format!("Bearer {}", String::from_utf8_lossy(&decoded).split_once(':')?.1).parse().ok()
}
