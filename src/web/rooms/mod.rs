//! The room of each practice: what its public pages draw on, made once for all of its visitors.

mod frame;
mod scene;
mod stream;

use std::sync::{Arc, Weak};

use foldhash::HashMap;
use parking_lot::Mutex;

pub use frame::ClockJson;
pub use scene::Scene;

use crate::practice::Practice;
use crate::service::{self, Entry, Service};

pub struct Rooms {
    service: Arc<Service>,
    /// Those that have had a visitor.
    opened: Mutex<HashMap<u32, Arc<Room>>>,
    /// Those of teams with their own clocks, by pass, for as long as they are in use.
    of_teams: Mutex<HashMap<String, Weak<Room>>>,
}

pub struct Room {
    service: Arc<Service>,
    pub entry: Arc<Entry>,
    /// Its team's seed and pass. Once either has ended, it shows what the public sees.
    team: Option<(String, String)>,
    latest: scene::Latest,
    /// There is one while somebody is watching.
    channel: Mutex<Option<stream::Channel>>,
}

impl Rooms {
    pub fn new(service: Arc<Service>) -> Self {
        Self { service, opened: Mutex::default(), of_teams: Mutex::default() }
    }

    pub fn get(&self, id: u32) -> service::Result<Arc<Room>> {
        let mut opened = self.opened.lock();
        let entry = self.service.practices.get(id)?;
        Ok(opened.entry(id).or_insert_with(|| self.open(entry, None)).clone())
    }

    pub fn of_team(&self, public: &Room, practice: &Practice, team: usize) -> Arc<Room> {
        let pass = self.service.team_pass(practice, team).reveal().to_owned();
        let mut rooms = self.of_teams.lock();
        rooms.get(&pass).and_then(Weak::upgrade).unwrap_or_else(|| {
            let room =
                self.open(public.entry.clone(), Some((practice.key_seed(team), pass.clone())));
            rooms.retain(|_, room| room.strong_count() > 0);
            rooms.insert(pass, Arc::downgrade(&room));
            room
        })
    }

    fn open(&self, entry: Arc<Entry>, team: Option<(String, String)>) -> Arc<Room> {
        let (latest, channel) = Default::default();
        Arc::new(Room { service: self.service.clone(), entry, team, latest, channel })
    }

    /// Frees the room of a practice that is deleted.
    pub fn close(&self, id: u32) {
        self.opened.lock().remove(&id);
    }
}

impl Room {
    /// What its visitors may know now.
    pub async fn scene(&self) -> Arc<Scene> {
        let team = |practice: &Practice| {
            let (seed, pass) = self.team.as_ref()?;
            let team = practice.team_with_seed(seed).ok();
            team.filter(|&team| self.service.team_pass(practice, team).is(pass))
        };
        self.latest.get(&self.service, &self.entry, team).await
    }
}
