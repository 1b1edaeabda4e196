//! The long poll, in the API's form and in that of uHunt's own pages.

use std::time::Duration;

use serde::Deserialize;

use super::{params, shapes};
use crate::site::SubmissionRef;
use crate::web::json::Json;
use crate::web::{ApiError, App};

/// uHunt's pages give up after 55 seconds, and proxies often after 60.
const LONGEST_WAIT: Duration = Duration::from_secs(30);

/// The events that a client gets when it starts from 0.
const BACKLOG: usize = 100;

pub async fn api(out: &mut Json, app: &App, last_seen: &str) -> Result<(), ApiError> {
    let last_seen = params::number(last_seen)?.try_into().unwrap_or(0);
    events(out, app, last_seen, |out, id, submission| {
        out.raw(r#"{"id":"#).number(id);
        shapes::submission_object(out.raw(r#","type":"lastsubs","msg":"#), submission);
        out.raw("}");
    })
    .await;
    Ok(())
}

/// Takes a JSON object with the last id seen in each channel. Sessions served only the chat, so
/// everyone has the same one.
pub async fn page(out: &mut Json, app: &App, channels: &str) -> Result<(), ApiError> {
    #[derive(Deserialize)]
    struct Channels {
        #[serde(default)]
        lastsubs: u64,
    }
    let channels: Channels = serde_json::from_str(&params::text(channels))
        .map_err(|_| params::refusal(r#"end the path with JSON such as {"lastsubs":0}"#))?;
    out.raw(r#"{"sesid":1,"msgs":{"lastsubs":"#);
    events(out, app, channels.lastsubs, |out, id, submission| {
        out.raw(r#"{"id":"#).number(id).raw(",");
        shapes::finish_submission(out, submission, submission.rank());
    })
    .await;
    out.raw("}}");
    Ok(())
}

/// Writes an array of the events after an id as soon as there is one, or an empty one in the end.
async fn events(
    out: &mut Json,
    app: &App,
    mut last_seen: u64,
    write: impl Fn(&mut Json, u64, SubmissionRef),
) {
    let limit = if last_seen == 0 { BACKLOG } else { usize::MAX };
    let news = async {
        while app.feed.wait_after(last_seen).await {
            let events = app.feed.after(last_seen, limit);
            let site = app.site();
            let stored: Vec<_> = (events.iter())
                .filter_map(|event| Some((event.id, site.submission(event.submission)?)))
                .collect();
            if !stored.is_empty() {
                out.array(stored, |out, (id, submission)| write(out, id, submission));
                return true;
            }
            // All were a removed user's. An empty answer would have the client ask again at once.
            last_seen = events.last().map_or(last_seen, |event| event.id);
        }
        false
    };
    if tokio::time::timeout(LONGEST_WAIT, news).await != Ok(true) {
        out.raw("[]");
    }
}
