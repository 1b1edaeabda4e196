//! What follows from the practices and from the passing of time, with nobody asking for it.
//!
//! A write that fails here is tried again the next time.

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;

use super::Service;
use crate::logs::Record;
use crate::practice::Practice;
use crate::site::{Secrecy, Site};
use crate::store::Transaction;

/// How often a server calls [`Service::keep_up`].
pub const UPKEEP: Duration = Duration::from_millis(500);

impl Service {
    pub fn keep_up(&self) {
        self.keep_all_time();
        let now = Timestamp::now();
        for practice in self.practices.all().iter().filter(|it| !it.is_locked()) {
            // Any change ripens it.
            if practice.is_ripe(now)
                || practice.is_listening(now)
                    && !practice.new_arrivals(&self.site(), now).is_empty()
            {
                let _ = self.change(practice.id, |it| {
                    if it.is_listening(now) {
                        it.arrivals.extend(it.new_arrivals(&self.site(), Timestamp::now()));
                    }
                    Ok(())
                });
            }
        }
        self.release_problems();
        self.update_site();
        self.give_runs_to_the_site();
    }

    fn release_problems(&self) {
        let now = u32::try_from(Timestamp::now().as_second()).unwrap_or_default();
        let due = Vec::from_iter(self.site().due_problems(now).map(|it| it.id()));
        if !due.is_empty() {
            let _ = self
                .write(move |store| {
                    due.into_iter().try_for_each(|it| store.release_problem(it, now))
                })
                .wait();
        }
    }

    pub(super) fn give_runs_to_the_site(&self) {
        let now = Timestamp::now();
        for practice in self.practices.all().iter().filter(|it| it.has_runs_for_the_site(now)) {
            if !practice.is_guarded(&self.practices.under_way(now), now) {
                let _ = self.change_and_store(practice.id, |practice| {
                    let records = practice.take_runs_for_the_site(&self.site());
                    Ok(((), move |store: &mut Transaction| store.add_all(&records)))
                });
            }
        }
    }

    pub(super) fn update_site(&self) {
        self.keep_secrets(&[]);
        let (now, site) = (Timestamp::now(), self.site());
        let mut titles = Vec::new();
        for practice in self.practices.all() {
            let mut own = practice.titles_for(&site, now).peekable();
            if own.peek().is_some() && !practice.is_guarded(&self.practices.under_way(now), now) {
                titles.extend(own.map(Record::from));
            }
        }
        drop(site);
        if !titles.is_empty() {
            let _ = self.write(move |store| store.add_all(&titles)).wait();
        }
    }

    /// Has the site withhold the verdicts that a freeze hides, or is about to hide.
    pub(super) fn keep_secrets(&self, coming: &[Arc<Practice>]) {
        let mut obeyed = self.with_secrets.lock();
        let (mut practices, now) = (self.practices.all(), Timestamp::now());
        practices.extend_from_slice(coming);
        practices.retain(|practice| practice.has_secrets(now));
        let secrets = |site: &Site| {
            Vec::from_iter(practices.iter().flat_map(|it| it.frozen_submissions(site)))
        };
        // A merge or a rename on the site may have given a member more submissions.
        let is_kept = |site: &Site| secrets(site).into_iter().all(|id| site.withholds(id));
        if practices.iter().map(Arc::as_ptr).eq(obeyed.iter().map(Arc::as_ptr))
            && is_kept(&self.site())
        {
            return;
        }
        obeyed.clone_from(&practices);
        let mut site = self.site.write();
        let secrets = secrets(&site);
        let secrecy = (!practices.is_empty()).then(|| -> Secrecy {
            Box::new(move |site, row| practices.iter().any(|it| it.freezes(site, row)))
        });
        self.feed.announce(&site.withhold(secrecy, secrets));
    }
}
