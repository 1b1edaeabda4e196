//! What every handler shares.

use std::sync::Arc;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use parking_lot::{RwLock, RwLockReadGuard};
use tokio::sync::oneshot;

use super::contests::Hall;
use super::{Feed, Token};
use crate::site::{Outcome, Site};
use crate::store::{self, Receipt, Store, Transaction, Writer};

pub struct Settings {
    pub token: Token,
    /// Where days begin and end.
    pub time_zone: TimeZone,
    /// Whether the judge is an invented one.
    pub is_demo: bool,
}

/// Cheap to clone.
#[derive(Clone)]
pub struct App(Arc<Shared>);

struct Shared {
    site: Arc<RwLock<Site>>,
    feed: Feed,
    hall: Hall,
    writer: Writer,
    settings: Settings,
}

impl App {
    /// Loads the site, and starts its writer.
    pub fn new(store: Store, settings: Settings) -> store::Result<Self> {
        let site = store.load()?;
        let (practices, last_id) = store.load_practices()?;
        let feed = Feed::new(&site);
        let site = Arc::new(RwLock::new(site));
        let announcer = feed.clone();
        let announce = move |outcomes: &[Outcome]| announcer.announce(outcomes);
        Ok(Self(Arc::new(Shared {
            writer: Writer::start(store, site.clone(), announce),
            site,
            feed,
            hall: Hall::new(practices, last_id),
            settings,
        })))
    }

    /// Changes wait while the guard is held, and later readers wait behind them. So hold it
    /// briefly, and never take a second.
    pub fn site(&self) -> RwLockReadGuard<'_, Site> {
        self.0.site.read()
    }

    pub fn feed(&self) -> &Feed {
        &self.0.feed
    }

    pub fn hall(&self) -> &Hall {
        &self.0.hall
    }

    pub fn time_zone(&self) -> &TimeZone {
        &self.0.settings.time_zone
    }

    pub fn is_demo(&self) -> bool {
        self.0.settings.is_demo
    }

    pub(super) fn token(&self) -> &Token {
        &self.0.settings.token
    }

    /// Unix seconds.
    pub fn now(&self) -> u32 {
        u32::try_from(Timestamp::now().as_second()).unwrap_or_default()
    }

    /// Starts an edit at once, which is stored whole or not at all. The future ends when it is on
    /// disk and readers see it.
    pub fn write(
        &self,
        edit: impl FnOnce(&mut Transaction) -> store::Result<()> + Send + 'static,
    ) -> impl Future<Output = store::Result<Receipt>> {
        let (reply, receipt) = oneshot::channel();
        // If the client has left, nobody waits for the receipt.
        self.0.writer.send(edit, |receipt| _ = reply.send(receipt));
        async { receipt.await.expect("the writer answers every edit") }
    }
}
