//! Every practice of the site, and the one way to change one: on a copy, which is stored and then shown.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::Arc;
use std::time::Instant;

use jiff::{SignedDuration, Timestamp};
use parking_lot::{Mutex, RwLock};
use tokio::sync::watch;

use super::kits::Kits;
use super::{Error, Result, Service};
use crate::base::InputError;
use crate::base::limits::practice::CONTESTS;
use crate::practice::Practice;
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
        let now = Timestamp::now();
        practice.public_title(&self.under_way(now), now)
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
        let practice = Arc::new(build(*last_id + 1)?);
        let stored = practice.clone();
        self.write(move |store| store.save_practice(None, &stored)).wait()?;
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
        Ok((self.commit(&entry, new, more)?, outcome))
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
            if new.clock != entry.practice().clock {
                self.commit(entry, new, |_| Ok(()))?;
            }
            look.lag -= step;
        }
        *last = look;
        Ok(())
    }

    /// The caller has the entry's turn.
    fn commit(
        &self,
        entry: &Entry,
        new: Practice,
        more: impl FnOnce(&mut Transaction) -> Result<()> + Send + 'static,
    ) -> Result<Arc<Practice>> {
        // It may have been deleted meanwhile.
        let (old, new) = (self.practices.get(new.id)?.practice(), Arc::new(new));
        let stored = new.clone();
        // What either would hide stays hidden until the change is stored.
        self.keep_secrets(Some(&new));
        self.write(move |store| {
            store.save_practice(Some(&old), &stored).and_then(|()| more(store))
        })
        .wait()?;
        entry.current.send_replace(new.clone());
        self.update_site();
        Ok(new)
    }

    pub fn remove(&self, id: u32) -> Result<()> {
        let entry = self.practices.get(id)?;
        let _turn = entry.turn.lock();
        self.write(move |store| store.remove_practice(id)).wait()?;
        self.practices.entries.write().remove(&id);
        self.update_site();
        Ok(())
    }
}
