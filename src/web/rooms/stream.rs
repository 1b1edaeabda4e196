//! The room's event stream. One task for each watched contest makes its frames, and every page gets
//! the same text. A page that falls behind or reconnects gets the whole board, and nothing older.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::body::{Body, Bytes};

use axum::http::header;
use axum::response::IntoResponse;
use futures_util::{StreamExt, stream};
use jiff::Timestamp;
use tokio::sync::{OnceCell, watch};
use tokio::time::{sleep, timeout};

use super::Room;
use super::frame::{self, ClockJson};
use super::scene::Scene;
use crate::web::background::in_background;
use crate::web::turns::Lane;

/// How often the clock and the site are looked at. It does not depend on the ghosts' next run, so
/// not even the timing of a frame tells the future.
const TICK: Duration = Duration::from_millis(250);
/// The clock is sent at least this often, by which a page also knows that it is connected.
const HEARTBEAT: Duration = Duration::from_secs(10);

pub type Channel = watch::Sender<Option<Arc<Frame>>>;

pub struct Frame {
    serial: u64,
    scene: Arc<Scene>,
    /// From the frame before. It is empty if only the clock was set.
    change: Bytes,
    whole: OnceCell<Bytes>,
}

/// JSON has no line breaks. The text is shared among the pages, which axum's `Event` would copy.
fn event(name: &str, json: &str) -> Bytes {
    format!("event: {name}\ndata: {json}\n\n").into()
}

impl Room {
    /// Without the pass, the stream ends once the practice is guarded.
    pub fn events(self: Arc<Self>, has_pass: bool) -> impl IntoResponse {
        let mut frames = (self.channel.lock())
            .get_or_insert_with(|| {
                let channel = Channel::new(None);
                tokio::spawn(broadcast(self.clone(), channel.clone()));
                channel
            })
            .subscribe();
        frames.mark_changed();
        let messages = stream::unfold(
            (frames, None),
            move |(mut frames, sent): (_, Option<u64>)| async move {
                if let Ok(Err(_)) = timeout(HEARTBEAT, frames.changed()).await {
                    return None;
                }
                let frame = frames.wait_for(Option::is_some).await.ok()?.clone()?;
                if frame.scene.is_guarded && !has_pass {
                    return None;
                }
                let board = match sent {
                    Some(sent) if sent == frame.serial => Bytes::new(),
                    Some(sent) if sent + 1 == frame.serial => frame.change.clone(),
                    _ => whole(frame.clone()).await,
                };
                let clock = ClockJson::from(frame.scene.clock(Timestamp::now()));
                let clock = event("clock", &serde_json::to_string(&clock).ok()?);
                Some((stream::iter([board, clock]), (frames, Some(frame.serial))))
            },
        );
        let opening = stream::iter([Bytes::from_static(b"retry: 1000\n\n")]);
        let headers = [
            (header::CONTENT_TYPE, "text/event-stream"),
            (header::CACHE_CONTROL, "no-cache"),
            // It keeps nginx from holding events back.
            (header::HeaderName::from_static("x-accel-buffering"), "no"),
        ];
        (headers, Body::from_stream(opening.chain(messages.flatten()).map(Ok::<_, Infallible>)))
    }
}

async fn whole(frame: Arc<Frame>) -> Bytes {
    let scene = frame.scene.clone();
    let write = move || event("board", &frame::whole(&scene.view));
    frame.whole.get_or_init(|| in_background(write)).await.clone()
}

async fn broadcast(room: Arc<Room>, channel: Channel) {
    let mut changes = room.entry.changes();
    let mut seen: Option<Arc<Scene>> = None;
    loop {
        let began = Instant::now();
        // The teams watch it too.
        let scene = room.scene(Lane::Key).await;
        let id = scene.practice.id;
        if seen.as_ref().is_none_or(|seen| !Arc::ptr_eq(seen, &scene)) {
            let (old, channel) = (seen.replace(scene.clone()), channel.clone());
            in_background(move || publish(&channel, old.as_deref(), scene)).await;
        }
        // A huge board takes no more than a quarter of a core.
        sleep(began.elapsed() * 3).await;
        let is_stopping = tokio::select! {
            () = sleep(TICK) => false,
            _ = changes.changed() => false,
            () = room.service.feed.closed() => true,
        };
        let mut slot = room.channel.lock();
        if is_stopping || channel.is_closed() || room.service.practices.get(id).is_err() {
            *slot = None;
            return;
        }
    }
}

/// A change that the public cannot see, such as a rejudge in the freeze, sends nothing at all.
fn publish(channel: &Channel, old: Option<&Scene>, scene: Arc<Scene>) {
    let change = old.and_then(|old| frame::change(&old.view, &scene.view));
    let now = Timestamp::now();
    let setting = |it: &Scene| (it.clock(now), it.is_guarded);
    if change.is_none() && old.is_some_and(|old| setting(old) == setting(&scene)) {
        return;
    }
    let change = change.map_or_else(Bytes::new, |json| event("board", &json));
    let serial = channel.borrow().as_ref().map_or(0, |frame| frame.serial + 1);
    channel.send_replace(Some(Arc::new(Frame { serial, scene, change, whole: OnceCell::new() })));
}
