//! The pages that visitors see. Each is a plain function from a [`Visit`] to HTML.
//!
//! Pages other than the coach's and a team's work without scripts. All load nothing from other hosts, and
//! show a bounded number of rows.

mod assets;
mod calendar;
mod chart;
mod compare;
mod contests;
mod format;
mod home;
mod links;
mod lists;
mod live;
mod problem;
mod problems;
mod ranklist;
mod relink;
mod season;
mod user;
mod user_tables;
mod visit;
mod zone;

use axum::Router;
use axum::extract::Request;
use axum::middleware::{Next, from_fn, from_fn_with_state, map_response};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;

use super::App;
use super::contests::or_results;
use visit::{allow_statements, page};

pub fn routes(app: &App) -> Router<App> {
    let of_a_contest = Router::new()
        .route("/contests/{id}", get(contests::room))
        .route("/contests/{id}/coach", page(contests::coach).layer(map_response(allow_statements)))
        .route("/contests/{id}/team", page(contests::team).layer(map_response(allow_statements)))
        .route("/contests/{id}/debrief/{team}", get(contests::debrief))
        .route("/contests/{id}/replay", get(contests::replay))
        .route_layer(from_fn_with_state(app.clone(), or_results));
    let unknown = page(|visit| Err(visit.missing("There is no such page.", "")));
    Router::new()
        .route("/", page(home::show))
        .route("/search", page(home::search))
        .route("/problems", page(problems::show))
        .route("/problems/{code}", page(problem::show))
        .route("/users/{name}", page(user::show))
        .route("/users/{name}/next", page(user_tables::next))
        .route("/users/{name}/solved", page(user_tables::solved))
        .route("/users/{name}/submissions", page(user_tables::submissions))
        .route("/lists", page(lists::index))
        .route("/lists/{name}", page(lists::show))
        .route("/ranklist", page(ranklist::show))
        .route("/compare", page(compare::show))
        .route("/events", get(live::events))
        .route("/contests", page(contests::list))
        .route("/contests/new", page(contests::new))
        .route("/season", season::with_season(season::results))
        .route("/season/upsolving", season::with_season(season::upsolving))
        .route("/season/debrief", get(season::debrief))
        .route("/season/coach", page(season::coach))
        .route("/team", page(season::team))
        .merge(of_a_contest)
        .merge(assets::routes())
        .fallback(unknown.layer(from_fn(drop_trailing_slash)))
        .layer(from_fn_with_state(app.base_path.clone(), relink::reply))
}

async fn drop_trailing_slash(request: Request, next: Next) -> Response {
    let uri = request.uri();
    let path = uri.path().trim_end_matches('/');
    // A browser takes `//name` and `/\name` for another host.
    let is_ours = path.as_bytes().get(1).is_some_and(u8::is_ascii_alphabetic);
    if path == uri.path() || !is_ours {
        return next.run(request).await;
    }
    let query = uri.query().map(|query| format!("?{query}")).unwrap_or_default();
    Redirect::permanent(&format!("{path}{query}")).into_response()
}
