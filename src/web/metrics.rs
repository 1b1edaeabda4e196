//! The site's figures, in Prometheus's text format.

use axum::extract::State;
use axum::http::header;
use axum::response::IntoResponse;

use super::App;

pub async fn show(State(app): State<App>) -> impl IntoResponse {
    let practices = app.practices.all();
    let queued =
        practices.iter().flat_map(|it| it.programs()).filter(|it| it.1.is_queued()).count();
    let site = app.site();
    let gauges = [
        ("submissions", "Submissions on the site.", site.submission_count() as i64),
        ("users", "Users of the site.", site.user_count() as i64),
        ("problems", "Problems of the site.", site.problem_count() as i64),
        ("contests", "Practices and virtual contests.", practices.len() as i64),
        ("queued_programs", "Teams' programs that wait for a verdict.", queued as i64),
        (
            "last_write_timestamp_seconds",
            "When a submission last came or changed.",
            app.feed.last_write(),
        ),
    ];
    let lines = gauges.map(|(name, help, value)| {
        format!(
            "# HELP upsolve_{name} {help}\n# TYPE upsolve_{name} gauge\nupsolve_{name} {value}\n"
        )
    });
    ([(header::CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], lines.concat())
}
