//! Runs costly work a few at a time, so that a crowd takes neither all cores nor all threads.

use std::sync::Arc;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::background::in_background;
use crate::base::limits::request::COSTLY_AT_ONCE;

/// Nobody waits for a turn behind those of another lane.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lane {
    Public,
    /// The room's link, which may have been handed to a crowd.
    Pass,
    /// The coach and the teams, who need no turn.
    Key,
}

pub struct Turns {
    public: Arc<Semaphore>,
    pass: Arc<Semaphore>,
}

pub struct Turn(Option<OwnedSemaphorePermit>);

impl Turns {
    pub fn new() -> Self {
        let lane = || Arc::new(Semaphore::new(COSTLY_AT_ONCE));
        Self { public: lane(), pass: lane() }
    }

    pub async fn take(&self, lane: Lane) -> Turn {
        Turn(match lane {
            Lane::Public => self.public.clone().acquire_owned().await.ok(),
            Lane::Pass => self.pass.clone().acquire_owned().await.ok(),
            Lane::Key => None,
        })
    }
}

impl Turn {
    /// The turn lasts as long as the work, even if the client leaves.
    pub async fn run<T: Send + 'static>(self, work: impl FnOnce() -> T + Send + 'static) -> T {
        in_background(move || {
            let _permit = self.0;
            work()
        })
        .await
    }
}
