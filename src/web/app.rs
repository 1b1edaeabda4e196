//! What every handler shares.

use std::ops::Deref;
use std::sync::Arc;
use std::time::Instant;

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::background::in_background;
use super::replies::Replies;
use super::rooms::Rooms;
use super::turns::{Lane, Turns};
use crate::season::Season;
use crate::service::{Service, Token, UPKEEP};

/// The service, and what HTTP adds to it. Cheap to clone.
#[derive(Clone)]
pub struct App {
    pub service: Arc<Service>,
    pub(super) rooms: Arc<Rooms>,
    pub(super) replies: Arc<Replies>,
    pub(super) turns: Arc<Turns>,
    /// Where days begin and end.
    pub(super) time_zone: TimeZone,
    /// See [`super::base_path`].
    pub(super) base_path: Arc<str>,
    /// Whether the judge is an invented one.
    pub(super) is_demo: bool,
    /// It stands for the token until this process ends.
    pass: Option<Arc<Token>>,
}

impl Deref for App {
    type Target = Service;

    fn deref(&self) -> &Service {
        &self.service
    }
}

impl App {
    pub fn new(service: Service, time_zone: TimeZone, base_path: &str, is_demo: bool) -> Self {
        let service = Arc::new(service);
        service.start_judging();
        let turns = Arc::new(Turns::new());
        Self {
            rooms: Arc::new(Rooms::new(service.clone(), turns.clone())),
            replies: Arc::new(Replies::new(turns.clone())),
            turns,
            service,
            time_zone,
            base_path: base_path.into(),
            is_demo,
            pass: None,
        }
    }

    pub fn with_pass(self, pass: Option<Token>) -> Self {
        Self { pass: pass.map(Arc::new), ..self }
    }

    pub(super) fn is_operators(&self, secret: &str) -> bool {
        self.token.is(secret) || self.is_pass(secret)
    }

    /// Only a command on this machine can have read it.
    pub(super) fn is_pass(&self, secret: &str) -> bool {
        self.pass.as_ref().is_some_and(|it| it.is(secret))
    }

    /// Calls what may block. A client that leaves does not stop it half way.
    pub(super) async fn call<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Service) -> T + Send + 'static,
    ) -> T {
        let service = self.service.clone();
        in_background(move || work(&service)).await
    }

    pub(super) async fn season_in_turn(&self, lane: Lane) -> Arc<Season> {
        let service = self.service.clone();
        self.turns.take(lane).await.run(move || service.season()).await
    }

    /// Apart from the upkeep, which may wait long for the season or the disk.
    pub(super) async fn drop_idle(self) {
        loop {
            tokio::time::sleep(UPKEEP).await;
            self.rooms.drop_idle(Instant::now());
            self.replies.drop_idle(Instant::now());
        }
    }

    pub(super) async fn keep_up(self) {
        loop {
            tokio::time::sleep(UPKEEP).await;
            self.call(Service::keep_up).await;
            self.call(Service::prepare_season).await;
        }
    }

    /// Unix seconds.
    pub(super) fn now(&self) -> u32 {
        u32::try_from(Timestamp::now().as_second()).unwrap_or_default()
    }
}
