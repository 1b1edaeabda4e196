//! What can be done with a site and its practices. The command line and HTTP both call this.
//!
//! Every change is committed, then applied in memory, then announced. A method that changes
//! something blocks until that is done, unless it returns a [`Pending`].

mod club;
mod create;
mod feed;
mod follow;
pub mod import;
mod judge;
mod kits;
mod post;
mod queue;
mod registry;
mod run;
mod token;
mod upkeep;

use std::sync::{Arc, mpsc};

use parking_lot::{Mutex, RwLock, RwLockReadGuard};
use tokio::sync::oneshot;

pub use crate::store::{Edit, Error, Result};
pub use club::StoredClub;
pub use create::Created;
pub use feed::Feed;
pub use follow::described;
pub use judge::{NewProgram, no_such_program};
pub use kits::Kit;
pub use registry::{Entry, Registry, no_such_contest};
pub use run::PULSE;
pub use token::Token;
pub use upkeep::UPKEEP;

use crate::practice::Practice;
use crate::site::{Outcome, Site};
use crate::store::{Receipt, Store, Transaction, Writer};

/// Dropping it waits for the changes that are under way, and closes the database.
pub struct Service {
    site: Arc<RwLock<Site>>,
    writer: Writer,
    pub practices: Registry,
    clubhouse: club::Clubhouse,
    /// The practices whose frozen verdicts the site withholds.
    with_secrets: Mutex<Vec<Arc<Practice>>>,
    queue: Arc<queue::Queue>,
    pub feed: Feed,
    pub token: Token,
}

impl Service {
    /// Loads the site, and starts its writer.
    pub fn new(store: Store, token: Token) -> Result<Self> {
        let site = store.load()?;
        std::thread::spawn(crate::base::memory::give_back);
        let (practices, last_id) = store.load_practices()?;
        let clubhouse = club::Clubhouse::new(store.load_club(&practices)?);
        let feed = Feed::new(&site);
        let (site, announcer) = (Arc::new(RwLock::new(site)), feed.clone());
        let announce = move |outcomes: &[Outcome]| announcer.announce(outcomes);
        let writer = Writer::start(store, site.clone(), announce);
        let practices = Registry::new(practices, last_id);
        let service = Self {
            site,
            writer,
            practices,
            clubhouse,
            with_secrets: Mutex::default(),
            queue: Arc::default(),
            feed,
            token,
        };

        service.keep_up();
        Ok(service)
    }

    /// Changes wait while the guard is held, and later readers wait behind them. So hold it
    /// briefly, and never take a second.
    pub fn site(&self) -> RwLockReadGuard<'_, Site> {
        self.site.read()
    }

    /// Starts an edit, which is stored whole or not at all, whether or not anyone waits for it.
    pub fn write(
        &self,
        edit: impl FnOnce(&mut Transaction) -> Result<()> + Send + 'static,
    ) -> Pending {
        let (reply, receipt) = oneshot::channel();
        self.writer.send(edit, |receipt| _ = reply.send(receipt));
        Pending(receipt)
    }

    /// Waits for an edit that has something to say.
    pub fn ask<T: Send + 'static>(
        &self,
        edit: impl FnOnce(&mut Transaction) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (reply, answer) = mpsc::channel();
        self.write(move |store| edit(store).map(|it| _ = reply.send(it))).wait()?;
        Ok(answer.recv().expect("an edit that is stored has answered"))
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        self.queue.close();
    }
}

/// An edit that is done once it is on disk and readers see it.
pub struct Pending(oneshot::Receiver<Result<Receipt>>);

impl Pending {
    pub async fn done(self) -> Result<Receipt> {
        self.0.await.expect("the writer answers every edit")
    }

    fn wait(self) -> Result<Receipt> {
        self.0.blocking_recv().expect("the writer answers every edit")
    }
}
