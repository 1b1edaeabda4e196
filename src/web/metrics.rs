//! The site's figures, in Prometheus's text format.

use axum::extract::State;
use axum::http::header;
use axum::response::IntoResponse;

use super::App;
use crate::site::SourceState;

type Gauge = fn(&SourceState) -> i64;

pub async fn show(State(app): State<App>) -> impl IntoResponse {
    let practices = app.practices.all();
    let queued =
        practices.iter().flat_map(|it| it.programs()).filter(|it| it.1.is_queued()).count();
    let site = app.site();
    let gauges = [
        ("submissions", "Submissions on the site.", site.submission_count() as i64),
        ("users", "Users of the site.", site.user_count() as i64),
        ("problems", "Problems of the site.", site.problems().len() as i64),
        ("contests", "Practices and virtual contests.", practices.len() as i64),
        ("queued_programs", "Teams' programs that wait for a verdict.", queued as i64),
        (
            "last_write_timestamp_seconds",
            "When a submission last came or changed.",
            app.feed.last_write(),
        ),
    ];
    let head = |name: &str, help: &str| {
        format!("# HELP upsolve_{name} {help}\n# TYPE upsolve_{name} gauge\n")
    };
    let mut lines = gauges
        .map(|(name, help, value)| format!("{}upsolve_{name} {value}\n", head(name, help)))
        .concat();
    let of_sources: [(_, _, Gauge); 3] = [
        ("source_failing", "Handles and logs whose last reading failed.", |it| it.failing as i64),
        ("source_last_success_timestamp_seconds", "When it was last read.", |it| {
            it.last_success.unwrap_or(0)
        }),
        ("source_last_error_timestamp_seconds", "When a reading last failed.", |it| {
            it.last_error.unwrap_or(0)
        }),
    ];
    let sources = site.followed_sources();
    for (name, help, value) in of_sources.into_iter().filter(|_| !sources.is_empty()) {
        lines += &head(name, help);
        // A source's name has nothing that a label would have to escape.
        lines.extend(
            sources.iter().map(|(source, it)| {
                format!("upsolve_{name}{{source=\"{source}\"}} {}\n", value(it))
            }),
        );
    }
    ([(header::CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], lines)
}
