//! Practices and virtual contests over HTTP.
//!
//! A public route draws only on the view of the contest's room. The others need the coach's key or the token.

mod coach;
mod coach_view;
mod create;
mod judging;
mod problems;
mod public;
mod submissions;

use axum::Router;
use axum::routing::{get, post};

use super::App;
pub use create::paths_of;
pub use judging::{home_path, team_path};
pub use public::or_results;

pub fn routes() -> Router<App> {
    let contest = |rest| format!("/api/v1/contests/{{id}}{rest}");
    Router::new()
        .route("/api/v1/contests", get(public::list).post(create::from_plan))
        .route("/api/v1/contests/upload", post(create::from_file))
        .route("/api/v1/untried", get(public::untried))
        .route(&contest(""), get(public::summary).post(coach::change).delete(coach::remove))
        .route(&contest("/board"), get(public::board))
        .route(&contest("/desk"), get(coach_view::show))
        .route(&contest("/clock"), post(coach::set_clock))
        .route(&contest("/runs"), post(coach::enter))
        .route(&contest("/runs/{run}"), post(coach::rejudge).delete(coach::undo))
        .route(&contest("/feed"), post(coach::follow))
        .route(&contest("/feed/pulse"), post(coach::take_pulse))
        .route(&contest("/reveal"), post(coach::reveal))
        .route(&contest("/reopen"), post(coach::reopen))
        .route(&contest("/teams"), get(judging::teams))
        .route(&contest("/start"), post(judging::start))
        .route(&contest("/team"), get(judging::for_team))
        .route(&contest("/judging"), get(judging::for_coach))
        .route(&contest("/problems/{label}"), get(problems::show))
        .route(&contest("/submissions"), get(submissions::list).post(submissions::submit))
        .route(&contest("/submissions/{run}"), get(submissions::show))
        .route(&contest("/submissions/{run}/rejudge"), post(submissions::rejudge))
        .route(&contest("/rejudge"), post(submissions::rejudge_all))
        .route("/contests/{id}/files/{pass}/{problem}/{kind}/{name}", get(problems::file))
        .route("/contests/{id}/events", get(public::events))
}
