//! A practice with its latest view, which all of its visitors share.

use std::sync::{Arc, OnceLock};
use std::time::Instant;

use axum::body::Bytes;
use jiff::Timestamp;
use tokio::sync::Mutex;

use crate::formats::standings_json::Board;
use crate::practice::{ClockState, Practice, View, ViewKey};
use crate::service::{Entry, Service};
use crate::web::background::in_background;

pub struct Scene {
    pub practice: Arc<Practice>,
    /// Whose view it is, if not the public's.
    pub team: Option<usize>,
    key: ViewKey,
    pub view: View,
    /// Whether it would give away another practice, so that it takes the pass.
    pub is_guarded: bool,
    board: OnceLock<Bytes>,
}

/// The scene and when it was last checked. Visitors wait their turn, so that one is made for all.
#[derive(Default)]
pub struct Latest(Mutex<Option<(Instant, Arc<Scene>)>>);

impl Latest {
    pub async fn get(
        &self,
        service: &Service,
        entry: &Entry,
        team_in: impl Fn(&Practice) -> Option<usize>,
    ) -> Arc<Scene> {
        let asked = Instant::now();
        let mut latest = self.0.lock().await;
        // However fast the clock runs, all who queued behind one view can use the next.
        if let Some((_, scene)) = latest.as_ref().filter(|(checked, _)| *checked > asked) {
            return scene.clone();
        }
        let (checked, practice) = (Instant::now(), entry.practice());
        let (now, team) = (Timestamp::now(), team_in(&practice));
        let key = practice.view_key(team, &service.site(), now);
        let under_way = service.practices.under_way(now);
        let is_guarded = practice.is_guarded(&under_way, now);
        let title = Some(practice.title_for(team, &under_way, now).to_owned());
        let is_current = |it: &Arc<Scene>| {
            Arc::ptr_eq(&it.practice, &practice)
                && it.team == team
                && it.key == key
                && it.is_guarded == is_guarded
                && it.view.contest.title == title
        };
        let scene = match latest.take().map(|(_, scene)| scene).filter(is_current) {
            Some(scene) => scene,
            None => {
                let make = move || {
                    let mut view = practice.view(&key);
                    view.contest.title = title;
                    Scene { view, practice, team, key, is_guarded, board: OnceLock::new() }
                };
                Arc::new(in_background(make).await)
            }
        };
        latest.insert((checked, scene)).1.clone()
    }
}

impl Scene {
    pub fn clock(&self, now: Timestamp) -> ClockState {
        self.practice.clock_state_for(self.team, now)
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
