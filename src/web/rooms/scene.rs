//! A practice with its latest view, which all of its visitors share.

use std::sync::Arc;
use std::time::Instant;

use futures_util::FutureExt;
use jiff::Timestamp;
use tokio::sync::Mutex;

use crate::practice::{ClockState, Practice, View, ViewKey};
use crate::service::{Entry, Service};
use crate::web::turns::{Lane, Turns};

pub struct Scene {
    pub practice: Arc<Practice>,
    /// Whose view it is, if not the public's.
    pub team: Option<usize>,
    pub key: ViewKey,
    pub view: View,
    /// Whether it would give away another practice, so that it takes the pass.
    pub is_guarded: bool,
}

/// All that a scene is made from. It is quick to take.
pub struct Sight {
    practice: Arc<Practice>,
    team: Option<usize>,
    key: ViewKey,
    is_guarded: bool,
    title: Option<String>,
}

impl Sight {
    /// `look` says whose view it is, and of which moment.
    pub fn new(
        service: &Service,
        entry: &Entry,
        look: impl Fn(&Practice, Timestamp) -> (Option<usize>, ViewKey),
    ) -> Self {
        let (practice, now) = (entry.practice(), Timestamp::now());
        let (team, key) = look(&practice, now);
        let under_way = service.practices.under_way(now);
        let is_guarded = practice.is_guarded(&under_way, now);
        let title = Some(practice.title_for(team, &under_way, now).to_owned());
        Self { practice, team, key, is_guarded, title }
    }

    fn is_of(&self, scene: &Scene) -> bool {
        Arc::ptr_eq(&scene.practice, &self.practice)
            && scene.team == self.team
            && scene.key == self.key
            && scene.is_guarded == self.is_guarded
            && scene.view.contest.title == self.title
    }

    fn into_scene(self) -> Scene {
        let Self { practice, team, key, is_guarded, title } = self;
        let mut view = practice.view(&key);
        view.contest.title = title;
        Scene { view, practice, team, key, is_guarded }
    }
}

/// The scene and when it was last checked. Visitors queue for it, so that one is made for all.
#[derive(Default)]
pub struct Latest(Mutex<Option<(Instant, Arc<Scene>)>>);

impl Latest {
    pub async fn get(&self, sight: impl Fn() -> Sight, turns: &Turns, lane: Lane) -> Arc<Scene> {
        let (asked, mut turn) = (Instant::now(), None);
        loop {
            let mut latest = self.0.lock().await;
            // However fast the clock runs, all who queued behind one view can use the next.
            if let Some((_, scene)) = latest.as_ref().filter(|(checked, _)| *checked > asked) {
                return scene.clone();
            }
            let (checked, sight) = (Instant::now(), sight());
            let current = latest.take().map(|(_, scene)| scene).filter(|it| sight.is_of(it));
            let scene = match (current, turn.take().or_else(|| turns.take(lane).now_or_never())) {
                (Some(scene), _) => scene,
                (None, Some(turn)) => Arc::new(turn.run(|| sight.into_scene()).await),
                (None, None) => {
                    // The coach must not queue behind one who waits for a turn.
                    drop(latest);
                    turn = Some(turns.take(lane).await);
                    continue;
                }
            };
            return latest.insert((checked, scene)).1.clone();
        }
    }
}

impl Scene {
    pub fn clock(&self, now: Timestamp) -> ClockState {
        self.practice.clock_state_for(self.team, now)
    }
}
