//! The site over HTTP. The only async code.

mod advice;
mod app;
mod body;
mod connections;
pub mod contests;
mod demo;
mod error;
mod feed;
mod json;
pub mod log;
mod pages;
mod token;
mod uhunt;
mod v1;

use axum::Router;
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::map_response;
use axum::response::Response;
use axum::routing::{any, get};

pub use app::{App, Settings};
pub use connections::serve;
pub use error::ApiError;
pub use feed::{Event, Feed};
pub use token::Token;

fn router(app: App) -> Router {
    let unknown = async || ApiError::new(StatusCode::NOT_FOUND, "the API has no such route");
    let wrong_method = async || {
        let message = "this route takes another method, which the Allow header names";
        ApiError::new(StatusCode::METHOD_NOT_ALLOWED, message)
    };
    Router::new()
        .route("/healthz", get(async || "ok\n"))
        .merge(pages::routes())
        .merge(v1::routes())
        .merge(advice::routes())
        .merge(contests::routes())
        .merge(uhunt::routes())
        .route("/api/{*rest}", any(unknown))
        .method_not_allowed_fallback(wrong_method)
        .layer(map_response(forbid_sniffing))
        .with_state(app)
}

/// A browser must not take users' text in a JSON reply for a page.
async fn forbid_sniffing(mut response: Response) -> Response {
    let nosniff = HeaderValue::from_static("nosniff");
    (response.headers_mut()).insert(header::X_CONTENT_TYPE_OPTIONS, nosniff);
    response
}
