//! The one thread that changes a running site: it commits, then applies, then announces.
//!
//! Edits that wait while it works are committed as a group, with one sync. Each is stored whole
//! or refused alone. Memory takes only what has been committed, so a failure leaves the two equal.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};
use std::{iter, process};

use parking_lot::{RwLock, RwLockWriteGuard};

use super::{Counts, Result, Store, Transaction};
use crate::site::{Change, Outcome, Site};

/// Readers get their turn after this many changes, which mostly take about 0.3 ms.
const MOST_PER_TURN: usize = 320;
/// Late arrivals and rejudges can take far longer, and then the next turn has fewer.
const LONGEST_TURN: Duration = Duration::from_millis(1);

type Edit = Box<dyn FnOnce(&mut Transaction) -> Result<()> + Send>;
type Reply = Box<dyn FnOnce(Result<Receipt>) + Send>;

/// What an edit did. It is on disk, and readers see it.
pub struct Receipt {
    pub counts: Counts,
    /// One for each submission, in order.
    pub outcomes: Vec<Outcome>,
}

/// Dropping it waits for the edits that it has been sent, and closes the database.
pub struct Writer {
    edits: Option<mpsc::Sender<(Edit, Reply)>>,
    thread: Option<JoinHandle<()>>,
}

impl Writer {
    /// `site` must be what the store holds.
    pub fn start(
        store: Store,
        site: Arc<RwLock<Site>>,
        announce: impl Fn(&[Outcome]) + Send + 'static,
    ) -> Self {
        let (edits, inbox) = mpsc::channel();
        let thread = thread::spawn(move || {
            // After a bug, memory may differ from the database. Only a fresh start mends that.
            let work = AssertUnwindSafe(|| work(store, &site, &inbox, announce));
            panic::catch_unwind(work).unwrap_or_else(|_| process::abort());
        });
        Self { edits: Some(edits), thread: Some(thread) }
    }

    /// Both functions are called on the writer's thread.
    pub fn send(
        &self,
        edit: impl FnOnce(&mut Transaction) -> Result<()> + Send + 'static,
        reply: impl FnOnce(Result<Receipt>) + Send + 'static,
    ) {
        if let Some(edits) = &self.edits {
            let sent = edits.send((Box::new(edit), Box::new(reply)));
            sent.expect("the thread runs until the writer is dropped");
        }
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        self.edits = None;
        if let Some(thread) = self.thread.take() {
            let _ = thread.join();
        }
    }
}

fn work(
    mut store: Store,
    site: &RwLock<Site>,
    inbox: &Receiver<(Edit, Reply)>,
    announce: impl Fn(&[Outcome]),
) {
    for first in inbox {
        let (edits, replies): (Vec<_>, Vec<_>) = iter::once(first).chain(inbox.try_iter()).unzip();
        match store.commit_group(site, edits) {
            Err(error) => replies.into_iter().for_each(|reply| reply(Err(error.clone()))),
            Ok(parts) => {
                for (part, reply) in parts.into_iter().zip(replies) {
                    reply(part.map(|(counts, changes)| {
                        let outcomes = apply(site, &changes);
                        announce(&outcomes);
                        Receipt { counts, outcomes }
                    }));
                }
            }
        }
    }
}

fn apply(site: &RwLock<Site>, mut changes: &[Change]) -> Vec<Outcome> {
    let mut outcomes = Vec::with_capacity(changes.len());
    let mut site = site.write();
    let mut size = MOST_PER_TURN;
    while !changes.is_empty() {
        let (turn, later) = changes.split_at(size.min(changes.len()));
        let began = Instant::now();
        site.apply(turn, &mut outcomes);
        let fitting = turn.len() as f64 * LONGEST_TURN.div_duration_f64(began.elapsed());
        (changes, size) = (later, (fitting as usize).clamp(1, MOST_PER_TURN));
        RwLockWriteGuard::bump(&mut site);
    }
    outcomes
}
