//! Practices and virtual contests over HTTP.
//!
//! A public route draws only on a [`Scene`]'s view. The others need the coach's key or the token.

mod access;
mod coach;
mod desk;
mod founding;
mod frame;
mod hall;
mod public;
mod room;
mod stream;

use axum::Router;
use axum::routing::{get, post};

use super::App;
pub use access::Public;
pub use founding::{Founded, found_before_serving};
pub use hall::Hall;
pub use room::{PULSE, Scene};

pub fn routes() -> Router<App> {
    let contest = |rest| format!("/api/v1/contests/{{id}}{rest}");
    Router::new()
        .route("/api/v1/contests", get(public::list).post(founding::from_plan))
        .route("/api/v1/contests/upload", post(founding::from_file))
        .route("/api/v1/untried", get(public::untried))
        .route(&contest(""), get(public::summary).post(coach::change).delete(coach::remove))
        .route(&contest("/board"), get(public::board))
        .route(&contest("/desk"), get(desk::show))
        .route(&contest("/clock"), post(coach::set_clock))
        .route(&contest("/runs"), post(coach::enter))
        .route(&contest("/runs/{run}"), post(coach::rejudge).delete(coach::undo))
        .route(&contest("/feed"), post(coach::follow))
        .route(&contest("/feed/pulse"), post(coach::take_pulse))
        .route(&contest("/reveal"), post(coach::reveal))
        .route("/contests/{id}/events", get(stream::events))
}

/// Runs work that may take a while, without holding up other requests.
pub async fn in_background<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    finished(tokio::task::spawn_blocking(work)).await
}

async fn finished<T>(task: tokio::task::JoinHandle<T>) -> T {
    match task.await.map_err(tokio::task::JoinError::try_into_panic) {
        Ok(result) => result,
        Err(Ok(panic)) => std::panic::resume_unwind(panic),
        // The server is stopping, and drops this task too.
        Err(Err(_)) => std::future::pending().await,
    }
}
