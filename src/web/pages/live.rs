//! The home page's live rows, as server-sent events.
//!
//! A stream holds only its place in the feed. One that falls behind, or resumes after a gap, gets
//! the newest page of rows and nothing older.

use std::collections::HashMap;
use std::convert::Infallible;
use std::time::Duration;

use askama::Template;
use axum::extract::{Query, State};
use axum::http::HeaderMap;
use axum::response::IntoResponse;
use axum::response::sse::{Event, KeepAlive, Sse};
use futures_util::{StreamExt, stream};
use jiff::tz::TimeZone;

use super::calendar::Calendar;
use super::visit::zone_asked;
use super::{format, links};
use crate::site::SubmissionRef;
use crate::web::App;

/// The rows that the home page shows.
pub const ROWS: usize = 25;

/// Nobody reads faster, and a bulk load must not keep every open page busy.
const PAUSE: Duration = Duration::from_millis(250);

#[derive(Template)]
#[template(path = "live_row.html")]
struct Row<'a> {
    run: SubmissionRef<'a>,
    calendar: &'a Calendar,
}

pub async fn events(
    State(app): State<App>,
    Query(query): Query<HashMap<String, String>>,
    headers: HeaderMap,
) -> impl IntoResponse {
    let resumed = headers.get("last-event-id").and_then(|id| id.to_str().ok());
    let after = resumed.or(query.get("after").map(String::as_str)).and_then(|id| id.parse().ok());
    let after = after.unwrap_or_else(|| app.feed.last_id());

    let zone = zone_asked(&query).flatten().unwrap_or_else(|| app.time_zone.clone());

    let batches =
        stream::unfold((app, zone, after, Duration::ZERO), async |(app, zone, after, pause)| {
            tokio::time::sleep(pause).await;
            app.feed.wait_after(after).await.then_some(())?;
            let (rows, last) = rows_after(&app, zone.clone(), after);
            Some((stream::iter(rows), (app, zone, last, PAUSE)))
        });
    let opening = Event::default().retry(Duration::from_secs(1));
    let events = stream::iter([opening]).chain(batches.flatten()).map(Ok::<_, Infallible>);
    // The header keeps nginx from holding events back.
    ([("x-accel-buffering", "no")], Sse::new(events).keep_alive(KeepAlive::default()))
}

fn rows_after(app: &App, zone: TimeZone, after: u64) -> (Vec<Event>, u64) {
    let news = app.feed.after(after, ROWS);
    let (site, calendar) = (app.site(), Calendar::at(zone, app.now()));
    let rows = news.iter().filter_map(|event| {
        let row = Row { run: site.submission(event.submission)?, calendar: &calendar };
        Some(Event::default().id(event.id.to_string()).data(row.render().ok()?.trim()))
    });
    (rows.collect(), news.last().map_or(after, |event| event.id))
}
