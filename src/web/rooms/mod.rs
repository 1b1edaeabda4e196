//! The room of each practice: what its public pages draw on, made once for all of its visitors.

mod frame;
mod scene;
mod stream;

use std::sync::Arc;

use foldhash::HashMap;
use parking_lot::Mutex;

pub use frame::ClockJson;
pub use scene::Scene;

use crate::service::{self, Entry, Service};

pub struct Rooms {
    service: Arc<Service>,
    /// Those that have had a visitor.
    opened: Mutex<HashMap<u32, Arc<Room>>>,
}

pub struct Room {
    service: Arc<Service>,
    pub entry: Arc<Entry>,
    latest: scene::Latest,
    /// There is one while somebody is watching.
    channel: Mutex<Option<stream::Channel>>,
}

impl Rooms {
    pub fn new(service: Arc<Service>) -> Self {
        Self { service, opened: Mutex::default() }
    }

    pub fn get(&self, id: u32) -> service::Result<Arc<Room>> {
        let mut opened = self.opened.lock();
        let entry = self.service.practices.get(id)?;
        let open = || Room {
            service: self.service.clone(),
            entry,
            latest: scene::Latest::default(),
            channel: Mutex::default(),
        };
        Ok(opened.entry(id).or_insert_with(|| Arc::new(open())).clone())
    }

    /// Frees the room of a practice that is deleted.
    pub fn close(&self, id: u32) {
        self.opened.lock().remove(&id);
    }
}

impl Room {
    /// What the public may know now.
    pub async fn scene(&self) -> Arc<Scene> {
        self.latest.get(&self.service, &self.entry).await
    }
}
