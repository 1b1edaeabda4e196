//! Every practice of the site, and the one way to change one: on a copy, which is stored and then shown.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Instant;

use jiff::{SignedDuration, Timestamp};
use parking_lot::{Mutex, RwLock};
use tokio::sync::watch;

use super::kits::Kits;
use super::{Error, Result, Service};
use crate::base::InputError;
use crate::base::limits::practice::CONTESTS;
use crate::practice::{Practice, Tie};
use crate::season::Club;
use crate::store::Transaction;

/// The system's clock may differ from the steady one by this much without having been set.
const JITTER: SignedDuration = SignedDuration::from_secs(1);

pub struct Registry {
    entries: RwLock<BTreeMap<u32, Arc<Entry>>>,
    /// Held until the next practice is stored.
    last_id: Mutex<u32>,
}

/// One practice, through all of its changes.
pub struct Entry {
    current: watch::Sender<Arc<Practice>>,
    /// Held through each change, so that changes reach memory in the order in which they were stored.
    turn: Mutex<Look>,
    /// Its packages, once they have been needed.
    pub(super) kits: Mutex<Option<Arc<Kits>>>,
    /// When the follower of a judge last spoke, and what was wrong with the judge's feed.
    pub(super) pulse: Mutex<Option<(Instant, Option<String>)>>,
}

/// A look at the system's clock.
struct Look {
    steady: Instant,
    system: Timestamp,
    /// By how much it has been set back. Any other leap forward may be a machine that slept.
    lag: SignedDuration,
}

impl Look {
    fn now(lag: SignedDuration) -> Self {
        Self { steady: Instant::now(), system: Timestamp::now(), lag }
    }
}

impl Entry {
    fn new(practice: Arc<Practice>) -> Arc<Self> {
        Arc::new(Self {
            current: watch::Sender::new(practice),
            turn: Mutex::new(Look::now(SignedDuration::ZERO)),
            kits: Mutex::default(),
            pulse: Mutex::default(),
        })
    }

    pub fn practice(&self) -> Arc<Practice> {
        self.current.borrow().clone()
    }

    pub fn changes(&self) -> watch::Receiver<Arc<Practice>> {
        self.current.subscribe()
    }
}

impl Registry {
    pub(super) fn new(practices: Vec<Practice>, last_id: u32) -> Self {
        let entries = practices.into_iter().map(|it| (it.id, Entry::new(Arc::new(it))));
        Self { entries: RwLock::new(entries.collect()), last_id: Mutex::new(last_id) }
    }

    pub fn get(&self, id: u32) -> Result<Arc<Entry>> {
        self.entries.read().get(&id).cloned().ok_or_else(|| no_such_contest(id))
    }

    pub fn under_way(&self, now: Timestamp) -> Vec<Arc<Practice>> {
        self.entries
            .read()
            .values()
            .map(|entry| entry.practice())
            .filter(|it| it.is_under_way(now))
            .collect()
    }

    /// As the public may know it.
    pub fn title_of<'a>(&self, practice: &'a Practice) -> &'a str {
        self.title_for(practice, None)
    }

    pub fn title_for<'a>(&self, practice: &'a Practice, team: Option<usize>) -> &'a str {
        let now = Timestamp::now();
        practice.title_for(team, &self.under_way(now), now)
    }

    /// In order of id.
    pub fn all(&self) -> Vec<Arc<Practice>> {
        self.entries.read().values().map(|entry| entry.practice()).collect()
    }
}

pub fn no_such_contest(id: impl Display) -> Error {
    Error::NotFound(InputError::new(
        format_args!("there is no contest {id}"),
        "/contests lists them",
    ))
}

impl Service {
    /// `build` is given the new id.
    pub(super) fn add(&self, build: impl FnOnce(u32) -> Result<Practice>) -> Result<Arc<Practice>> {
        let mut last_id = self.practices.last_id.lock();
        if self.practices.entries.read().len() >= CONTESTS {
            let cause = format_args!("a site holds at most {CONTESTS} contests");
            return Err(InputError::new(cause, "delete some old ones").into());
        }
        let mut practice = build(*last_id + 1)?;
        let (_turn, mut club) = (self.clubhouse.turn.lock(), Club::clone(&self.club()));
        if practice.setup.tie == Tie::Full {
            club.enrol(None, &mut practice, Timestamp::now());
        }
        let practice = Arc::new(practice);
        let stored = practice.clone();
        self.commit(Vec::new(), Some(club), move |store| store.save_practice(None, &stored))?;
        *last_id = practice.id;
        self.practices.entries.write().insert(practice.id, Entry::new(practice.clone()));
        self.update_site();
        Ok(practice)
    }

    /// If `edit` fails, nothing has changed.
    pub(super) fn change<T>(
        &self,
        id: u32,
        edit: impl FnOnce(&mut Practice) -> Result<T>,
    ) -> Result<(Arc<Practice>, T)> {
        self.change_and_store(id, |practice| Ok((edit(practice)?, |_: &mut Transaction| Ok(()))))
    }

    /// `edit` also gives what is to be stored together with the change.
    pub(super) fn change_and_store<
        T,
        More: FnOnce(&mut Transaction) -> Result<()> + Send + 'static,
    >(
        &self,
        id: u32,
        edit: impl FnOnce(&mut Practice) -> Result<(T, More)>,
    ) -> Result<(Arc<Practice>, T)> {
        let entry = self.practices.get(id)?;
        let mut turn = entry.turn.lock();
        self.keep_time(&entry, &mut turn)?;
        let mut new = Practice::clone(&entry.practice());
        let (outcome, more) = edit(&mut new)?;
        let (old, now) = (entry.practice(), Timestamp::now());
        let has_news = new.setup.tie == Tie::Full && new.setup.teams != old.setup.teams;
        let club_turn = has_news.then(|| self.clubhouse.turn.lock());
        let mut club = club_turn.as_ref().map(|_| Club::clone(&self.club()));
        club.iter_mut().for_each(|club| club.enrol(Some(&old), &mut new, now));
        if new.is_ripe(now) {
            new.ripen(Some(&self.site()), now);
        }
        let new = Arc::new(new);
        self.commit(vec![new.clone()], club, more)?;
        Ok((new, outcome))
    }

    /// Changes the club and any of the practices as one. `edit` gets them shared, and copies those that it changes.
    pub(super) fn change_all<T>(
        &self,
        edit: impl FnOnce(&mut Club, &mut [Arc<Practice>]) -> Result<T>,
    ) -> Result<T> {
        let _no_new_practice = self.practices.last_id.lock();
        let entries = Vec::from_iter(self.practices.entries.read().values().cloned());
        let _turns = Vec::from_iter(entries.iter().map(|entry| entry.turn.lock()));
        let _club_turn = self.clubhouse.turn.lock();
        let (mut club, mut practices) = (Club::clone(&self.club()), self.practices.all());
        let outcome = edit(&mut club, &mut practices)?;
        practices.retain(|new| {
            self.practices.get(new.id).is_ok_and(|old| !Arc::ptr_eq(&old.practice(), new))
        });
        self.commit(practices, Some(club), |_| Ok(()))?;
        Ok(outcome)
    }

    /// Keeps every clock going if the system's has been set back.
    pub(super) fn keep_all_time(&self) {
        let entries = Vec::from_iter(self.practices.entries.read().values().cloned());
        entries.iter().for_each(|entry| _ = self.keep_time(entry, &mut entry.turn.lock()));
    }

    fn keep_time(&self, entry: &Entry, last: &mut Look) -> Result<()> {
        let mut look = Look::now(last.lag);
        let step =
            look.system.duration_since(last.system + (look.steady - last.steady)).min(last.lag);
        if step.abs() > JITTER {
            let mut new = Practice::clone(&entry.practice());
            new.outlast_step(look.system - step, &self.site(), look.system);
            let old = entry.practice();
            if (&new.clock, &new.window) != (&old.clock, &old.window) {
                self.commit(vec![Arc::new(new)], None, |_| Ok(()))?;
            }
            look.lag -= step;
        }
        *last = look;
        Ok(())
    }

    /// The caller has the turn of each practice, and the club's if that is given.
    fn commit(
        &self,
        practices: Vec<Arc<Practice>>,
        club: Option<Club>,
        more: impl FnOnce(&mut Transaction) -> Result<()> + Send + 'static,
    ) -> Result<()> {
        // One may have been deleted meanwhile.
        let entries =
            practices.iter().map(|it| self.practices.get(it.id)).collect::<Result<Vec<_>>>()?;
        let pairs = Vec::from_iter(entries.iter().map(|it| it.practice()).zip(practices.clone()));
        let club = club.map(Arc::new);
        let clubs = club.clone().map(|new| (self.club(), new));
        // What either would hide stays hidden until the change is stored.
        self.keep_secrets(&practices);
        let save = move |store: &mut Transaction| {
            pairs.iter().try_for_each(|(old, new)| store.save_practice(Some(old), new))?;
            clubs.iter().try_for_each(|(old, new)| store.save_club(old, new))?;
            more(store)
        };
        self.write(save).wait()?;
        club.into_iter().for_each(|club| *self.clubhouse.current.write() = club);
        entries.iter().zip(practices).for_each(|(entry, new)| _ = entry.current.send_replace(new));
        self.clubhouse.has_news.store(true, Ordering::Relaxed);
        self.update_site();
        Ok(())
    }

    pub fn remove(&self, id: u32) -> Result<()> {
        let entry = self.practices.get(id)?;
        let _turn = entry.turn.lock();
        // A roster that came from the practices must outlast them.
        let _club_turn = self.clubhouse.turn.lock();
        self.commit(Vec::new(), Some(Club::clone(&self.club())), move |store| {
            store.remove_practice(id)
        })?;
        self.practices.entries.write().remove(&id);
        self.update_site();
        Ok(())
    }
}
