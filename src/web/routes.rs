//! All routes, and what every reply has in common.

use axum::Router;
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{from_fn, map_response};
use axum::response::Response;
use axum::routing::{any, get};

use super::{ApiError, App, advice, base_path, clics, contests, metrics, pages, season, uhunt, v1};

pub fn router(app: App) -> Router {
    let unknown = async || ApiError::new(StatusCode::NOT_FOUND, "the API has no such route");
    let wrong_method = async || {
        let message = "this route takes another method, which the Allow header names";
        ApiError::new(StatusCode::METHOD_NOT_ALLOWED, message)
    };
    let clics = clics::routes()
        .route("/clics/{*rest}", any(unknown))
        .method_not_allowed_fallback(wrong_method)
        .layer(from_fn(clics::translate));
    let site = Router::new()
        .route("/healthz", get(async || "ok\n"))
        .route("/metrics", get(metrics::show))
        .merge(pages::routes(&app))
        .merge(v1::routes())
        .merge(advice::routes())
        .merge(contests::routes())
        .merge(season::routes())
        .merge(clics)
        .merge(uhunt::routes())
        .route("/api/{*rest}", any(unknown))
        .method_not_allowed_fallback(wrong_method)
        .layer(map_response(forbid_sniffing))
        .with_state(app.clone());
    base_path::mount(site, &app.base_path)
}

/// A browser must not take users' text in a JSON reply for a page.
async fn forbid_sniffing(mut response: Response) -> Response {
    let nosniff = HeaderValue::from_static("nosniff");
    (response.headers_mut()).insert(header::X_CONTENT_TYPE_OPTIONS, nosniff);
    response
}
