//! The home page's live table, as server-sent events.
//!
//! A stream follows the table and not the submissions, since any run can move the ranks in it. It
//! sends the rows that differ from what it last sent, and then the order of all of them.

use std::collections::HashMap;
use std::convert::Infallible;
use std::hash::BuildHasher;
use std::time::Duration;

use askama::Template;
use axum::extract::{Query, State};
use axum::response::IntoResponse;
use axum::response::sse::{Event, KeepAlive, Sse};
use foldhash::quality::FixedState;
use futures_util::{StreamExt, stream};
use jiff::tz::TimeZone;
use tokio::time::{sleep, timeout};

use super::calendar::Calendar;
use super::relink::Relink;
use super::{format, links, zone};
use crate::site::SubmissionRef;
use crate::web::App;

/// The rows that the home page shows.
pub const ROWS: usize = 25;

/// Nobody reads faster, and a bulk load must not keep every open page busy.
const PAUSE: Duration = Duration::from_millis(250);

/// The feed does not tell of a renaming, a removal or midnight.
const RECHECK: Duration = Duration::from_secs(5);

#[derive(Template)]
#[template(path = "live_row.html")]
struct Row<'a> {
    run: SubmissionRef<'a>,
    calendar: &'a Calendar,
}

impl Row<'_> {
    /// Of all that the row shows. It is much quicker than drawing it.
    fn digest(&self) -> u64 {
        let (run, problem) = (self.run, self.run.problem());
        let rank = run.rank().map(|rank| (rank, problem.ranking().fastest().map(|it| it.0)));
        let names = (
            run.user().name(),
            run.user().display_name(),
            problem.code(),
            problem.title(),
            run.language(),
        );
        let result = (run.verdict() as u8, run.runtime().map(|it| it.0), rank);
        FixedState::default().hash_one((run.id().0, run.time(), self.calendar.today, names, result))
    }
}

/// One reader's copy of the table.
struct Table {
    app: App,
    time_zone: TimeZone,
    relink: Option<Relink>,
    last_event: u64,
    /// The rows' digests, or nothing before the first events.
    sent: Option<Vec<u64>>,
}

impl Table {
    /// Nothing once the server is stopping.
    async fn next_events(mut self) -> Option<(Vec<Event>, Self)> {
        if self.sent.is_some() {
            sleep(PAUSE).await;
            let news = timeout(RECHECK, self.app.feed.wait_after(self.last_event));
            news.await.unwrap_or(true).then_some(())?;
        }
        Some((self.catch_up(), self))
    }

    fn catch_up(&mut self) -> Vec<Event> {
        // Read first, so that a change in between is looked at again rather than missed.
        self.last_event = self.app.feed.last_id();
        let (site, calendar) =
            (self.app.site(), &Calendar::at(self.time_zone.clone(), self.app.now()));
        let rows: Vec<_> = site.newest().take(ROWS).map(|run| Row { run, calendar }).collect();
        let digests: Vec<_> = rows.iter().map(Row::digest).collect();
        if self.sent.as_ref() == Some(&digests) {
            return Vec::new();
        }
        let sent = self.sent.replace(digests.clone()).unwrap_or_default();
        let changed = rows.iter().zip(digests).filter(|(_, digest)| !sent.contains(digest));
        let drawn =
            changed.filter_map(|(row, _)| row.render().ok()).map(|html| match &self.relink {
                Some(relink) => relink.html(&html),
                None => html,
            });
        let ids: Vec<_> = rows.iter().map(|row| row.run.id().0.to_string()).collect();
        let order = Event::default().event("order").json_data(ids).ok();
        drawn.map(|html| Event::default().data(html.trim())).chain(order).collect()
    }
}

pub async fn events(
    State(app): State<App>,
    Query(query): Query<HashMap<String, String>>,
) -> impl IntoResponse {
    let (time_zone, zone) = zone::chosen(&query).unzip();
    let time_zone = time_zone.unwrap_or_else(|| app.time_zone.clone());
    let relink = Relink::new(app.base_path.clone(), zone);
    let table = Table { app, time_zone, relink, last_event: 0, sent: None };
    let changes = stream::unfold(table, Table::next_events).flat_map(stream::iter);
    let opening = Event::default().retry(Duration::from_secs(1));
    let events = stream::iter([opening]).chain(changes).map(Ok::<_, Infallible>);
    // The header keeps nginx from holding events back.
    ([("x-accel-buffering", "no")], Sse::new(events).keep_alive(KeepAlive::default()))
}
