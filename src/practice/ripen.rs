//! What happens to a practice as time passes, with no coach there.

use jiff::Timestamp;

use super::{ClockState, Lock, Practice};
use crate::site::Site;

enum Due {
    CloseWindow,
    /// A team has been added, or given more time.
    OpenWindow,
    Reveal,
    Lock,
}

impl Practice {
    /// Whether [`Self::ripen`] would change it.
    pub fn is_ripe(&self, now: Timestamp) -> bool {
        self.due(now).is_some()
    }

    /// It takes the site to lock the results, which one who only reads them need not do.
    pub fn ripen(&mut self, site: Option<&Site>, now: Timestamp) {
        while let Some(due) = self.due(now) {
            match due {
                Due::CloseWindow => {
                    let end = ClockState { at: self.length(), running: false, speed: 1.0 };
                    self.clock.set(now, end);
                    self.revealed.is_all = true;
                }
                Due::OpenWindow => (self.clock, self.revealed, self.lock) = Default::default(),
                Due::Reveal => self.revealed.is_all = true,
                Due::Lock => return site.into_iter().for_each(|site| self.lock_results(site)),
            }
        }
    }

    fn due(&self, now: Timestamp) -> Option<Due> {
        if self.is_locked() {
            return None;
        }
        let is_done = self.window.as_ref().map(|it| self.is_everyone_done(it.until, now));
        // After a reveal that nobody watched, late verdicts have a day to come in.
        let is_unattended = self.window.is_some() || self.setup.reveals_itself;
        match is_done {
            Some(true) if self.has_open_window() => Some(Due::CloseWindow),
            Some(false) if !self.has_open_window() => Some(Due::OpenWindow),
            _ if !self.revealed.is_all => {
                (self.setup.reveals_itself && self.is_over(now)).then_some(Due::Reveal)
            }
            _ => (self.lock == Lock::Open && (!is_unattended || self.is_long_over(now)))
                .then_some(Due::Lock),
        }
    }
}
