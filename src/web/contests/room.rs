//! One practice in memory, with its latest view, which all of its visitors share.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use axum::body::Bytes;
use jiff::Timestamp;
use parking_lot::Mutex;
use tokio::sync::Notify;

use super::in_background;
use super::stream::Channel;
use crate::formats::standings_json::Board;
use crate::practice::{Practice, View, ViewKey};
use crate::web::App;

/// How often the follower of a judge says that it is alive.
pub const PULSE: Duration = Duration::from_secs(3);

pub struct Room {
    practice: Mutex<Arc<Practice>>,
    /// Held through each change, so that changes reach memory in the order in which they were stored.
    pub(super) turn: tokio::sync::Mutex<()>,
    /// Visitors wait their turn here, so that a view is made once for all of them.
    latest: tokio::sync::Mutex<Option<(Instant, Arc<Scene>)>>,
    pub(super) changed: Notify,
    /// When the follower last spoke, and what was wrong with the judge's feed.
    pub(super) pulse: Mutex<Option<(Instant, Option<String>)>>,
    /// There is one while somebody is watching.
    pub(super) channel: Mutex<Option<Channel>>,
}

pub struct Scene {
    pub practice: Arc<Practice>,
    key: ViewKey,
    pub view: View,
    board: OnceLock<Bytes>,
}

impl Room {
    pub(super) fn new(practice: Arc<Practice>) -> Arc<Self> {
        Arc::new(Self {
            practice: Mutex::new(practice),
            turn: tokio::sync::Mutex::default(),
            latest: tokio::sync::Mutex::default(),
            changed: Notify::new(),
            pulse: Mutex::default(),
            channel: Mutex::default(),
        })
    }

    pub fn practice(&self) -> Arc<Practice> {
        self.practice.lock().clone()
    }

    pub(super) fn replace(&self, practice: Arc<Practice>) {
        *self.practice.lock() = practice;
        self.changed.notify_one();
    }

    /// What the public may know now.
    pub async fn scene(&self, app: &App) -> Arc<Scene> {
        let asked = Instant::now();
        let mut latest = self.latest.lock().await;
        // However fast the clock runs, all who queued behind one view can use the next.
        if let Some((_, scene)) = latest.as_ref().filter(|(checked, _)| *checked > asked) {
            return scene.clone();
        }
        let (checked, practice) = (Instant::now(), self.practice());
        let key = practice.view_key(&app.site(), Timestamp::now());
        let is_current = |it: &Arc<Scene>| Arc::ptr_eq(&it.practice, &practice) && it.key == key;
        let scene = match latest.take().map(|(_, scene)| scene).filter(is_current) {
            Some(scene) => scene,
            None => Arc::new(in_background(move || Scene::new(practice, key)).await),
        };
        latest.insert((checked, scene)).1.clone()
    }
}

impl Scene {
    pub(super) fn new(practice: Arc<Practice>, key: ViewKey) -> Self {
        Self { view: practice.view(&key), practice, key, board: OnceLock::new() }
    }

    /// As `standings --format json` prints it.
    pub async fn board_json(self: Arc<Self>) -> Bytes {
        if let Some(bytes) = self.board.get() {
            return bytes.clone();
        }
        let write = |view: &View| {
            let json = serde_json::to_vec(&Board::new(&view.contest, &view.standings));
            Bytes::from(json.expect("a board has no keys but strings"))
        };
        in_background(move || self.board.get_or_init(|| write(&self.view)).clone()).await
    }
}
