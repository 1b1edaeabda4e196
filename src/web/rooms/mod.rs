//! The room of each practice: what its public pages draw on, made once for all of its visitors.

mod frame;
mod scene;
mod stream;

use std::cmp::Reverse;
use std::sync::{Arc, Weak};
use std::time::Instant;

use foldhash::HashMap;
use jiff::Timestamp;
use parking_lot::Mutex;

pub use frame::ClockJson;
pub use scene::Scene;
use scene::Sight;

use super::turns::{Lane, Turns};
use crate::base::limits::request::{IDLE, KEPT_ROOMS};
use crate::practice::Practice;
use crate::service::{self, Entry, Service};

pub struct Rooms {
    service: Arc<Service>,
    turns: Arc<Turns>,
    /// Those that have had a visitor of late, and when.
    opened: Mutex<HashMap<u32, (Arc<Room>, Instant)>>,
    /// Those of teams with their own clocks, by pass, for as long as they are in use.
    of_teams: Mutex<HashMap<String, Weak<Room>>>,
}

pub struct Room {
    service: Arc<Service>,
    turns: Arc<Turns>,
    pub entry: Arc<Entry>,
    /// Its team's seed and pass. Once either has ended, it shows what the public sees.
    team: Option<(String, String)>,
    latest: scene::Latest,
    at_the_end: scene::Latest,
    /// There is one while somebody is watching.
    channel: Mutex<Option<stream::Channel>>,
}

impl Rooms {
    pub fn new(service: Arc<Service>, turns: Arc<Turns>) -> Self {
        Self { service, turns, opened: Mutex::default(), of_teams: Mutex::default() }
    }

    pub fn get(&self, id: u32) -> service::Result<Arc<Room>> {
        let mut opened = self.opened.lock();
        let entry = self.service.practices.get(id)?;
        let room = opened.remove(&id).map_or_else(|| self.open(entry, None), |it| it.0);
        opened.insert(id, (room.clone(), Instant::now()));
        Ok(room)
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
        let (latest, at_the_end, channel) = Default::default();
        let (service, turns) = (self.service.clone(), self.turns.clone());
        Arc::new(Room { service, turns, entry, team, latest, at_the_end, channel })
    }

    /// Keeps those that are in use, and the latest few of the others.
    pub fn drop_idle(&self, now: Instant) {
        let mut opened = self.opened.lock();
        let mut unused = Vec::from_iter(opened.extract_if(|_, it| Arc::strong_count(&it.0) == 1));
        unused.sort_by_key(|(_, (_, asked))| Reverse(*asked));
        let recent = unused.partition_point(|(_, (_, asked))| now < *asked + IDLE);
        opened.extend(unused.drain(..recent.min(KEPT_ROOMS)));
        // The rest are freed without the lock.
        drop(opened);
    }

    /// Frees the room of a practice that is deleted.
    pub fn close(&self, id: u32) {
        self.opened.lock().remove(&id);
    }
}

impl Room {
    /// What its visitors may know now.
    pub async fn scene(&self, lane: Lane) -> Arc<Scene> {
        let team = |practice: &Practice| {
            let (seed, pass) = self.team.as_ref()?;
            let team = practice.team_with_seed(seed).ok();
            team.filter(|&team| self.service.team_pass(practice, team).is(pass))
        };
        let look = |practice: &Practice, now| {
            let team = team(practice);
            (team, practice.view_key(team, &self.service.site(), now))
        };
        self.latest.get(|| Sight::new(&self.service, &self.entry, look), &self.turns, lane).await
    }

    /// What the public sees at the end, wherever the coach looks back to. Nothing until it is over.
    pub async fn at_the_end(&self, lane: Lane) -> Option<Arc<Scene>> {
        if !self.entry.practice().is_over(Timestamp::now()) {
            return None;
        }
        let look = |it: &Practice, _| (None, it.key_at_the_end(&self.service.site()));
        let sight = || Sight::new(&self.service, &self.entry, look);
        // The clock may have been set back meanwhile.
        Some(self.at_the_end.get(sight, &self.turns, lane).await)
            .filter(|it| it.practice.is_over(Timestamp::now()))
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;
    use futures_util::future::join_all;
    use serde_json::json;

    use super::*;
    use crate::base::limits::request::COSTLY_AT_ONCE;
    use crate::service::Token;
    use crate::store::Store;

    fn rooms(count: usize) -> Rooms {
        let service = Service::new(Store::in_memory().unwrap(), Token::random().unwrap()).unwrap();
        let plan = json!({"teams": ["Us"], "problems": ["100"], "duration": "5:00"});
        for _ in 0..count {
            service.create(serde_json::from_value(plan.clone()).unwrap()).unwrap();
        }
        Rooms::new(Arc::new(service), Arc::new(Turns::new()))
    }

    #[test]
    fn few_rooms_are_kept_and_only_those_in_use_for_long() {
        let (rooms, began) = (rooms(KEPT_ROOMS + 3), Instant::now());
        let watched = rooms.get(1).unwrap();
        (2..=KEPT_ROOMS as u32 + 3).for_each(|id| _ = rooms.get(id).unwrap());
        rooms.drop_idle(began);
        assert_eq!(rooms.opened.lock().len(), KEPT_ROOMS + 1);
        rooms.drop_idle(Instant::now() + IDLE);
        assert_eq!(rooms.opened.lock().len(), 1);
        assert!(Arc::ptr_eq(&watched, &rooms.get(1).unwrap()));
    }

    #[test]
    fn the_coach_passes_a_visitor_who_waits_for_a_turn() {
        let rooms = rooms(1);
        let room = rooms.get(1).unwrap();
        tokio::runtime::Runtime::new().unwrap().block_on(async {
            let turns = join_all((0..COSTLY_AT_ONCE).map(|_| rooms.turns.take(Lane::Public))).await;
            let mut waiting = Box::pin(room.scene(Lane::Public));
            assert!((&mut waiting).now_or_never().is_none());
            let coachs = room.scene(Lane::Key).await;
            drop(turns);
            assert!(Arc::ptr_eq(&waiting.await, &coachs));
        });
    }
}
