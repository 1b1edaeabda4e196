//! What follows from the practices and from the passing of time, with nobody asking for it.
//!
//! A write that fails here is tried again the next time.

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;

use super::Service;
use crate::logs::Record;
use crate::practice::Lock;
use crate::site::Secrecy;

/// How often a server calls [`Service::keep_up`].
pub const UPKEEP: Duration = Duration::from_millis(500);

impl Service {
    pub fn keep_up(&self) {
        self.keep_all_time();
        // Schema 2 had no locks.
        for practice in
            self.practices.all().iter().filter(|it| it.revealed.is_all && it.lock == Lock::Open)
        {
            let _ = self.change(practice.id, |practice| {
                practice.lock_results(&self.site());
                Ok(())
            });
        }
        self.update_site();
    }

    /// Has the site withhold the verdicts that a freeze hides, and gives it the titles of problems.
    pub(super) fn update_site(&self) {
        let mut obeyed = self.with_secrets.lock();
        let (mut practices, now) = (self.practices.all(), Timestamp::now());
        let site = self.site();
        let titles = practices.iter().flat_map(|practice| practice.titles_for(&site, now));
        let titles = Vec::from_iter(titles.map(Record::Problem));
        drop(site);

        practices.retain(|practice| practice.has_secrets(now));
        if !practices.iter().map(Arc::as_ptr).eq(obeyed.iter().map(Arc::as_ptr)) {
            obeyed.clone_from(&practices);
            let mut site = self.site.write();
            let secrets = practices.iter().flat_map(|it| it.frozen_submissions(&site)).collect();
            let secrecy = (!practices.is_empty()).then(|| -> Secrecy {
                Box::new(move |site, row| practices.iter().any(|it| it.freezes(site, row)))
            });
            self.feed.announce(&site.withhold(secrecy, secrets));
        }
        if !titles.is_empty() {
            let _ = self.write(move |store| store.add_all(&titles)).wait();
        }
    }
}
