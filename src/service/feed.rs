//! The latest submissions and rejudges, for readers who wait for more.
//!
//! An event only names its submission. A reader looks that up on the site, so it sees the current
//! verdict, rank and name, and nothing of a removed user. A slow reader costs the feed nothing.

use std::collections::VecDeque;

use jiff::Timestamp;
use tokio::sync::watch;

use crate::base::limits::request::EVENTS;
use crate::ranking::SubmissionId;
use crate::site::{Outcome, Site};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Event {
    /// One more than the event before. Ids start from the clock's microseconds, so they also rise
    /// across a restart, and JavaScript holds them exactly.
    pub id: u64,
    pub submission: SubmissionId,
}

#[derive(Clone)]
pub struct Feed(watch::Sender<State>);

struct State {
    submissions: VecDeque<SubmissionId>,
    last_id: u64,
    last_write: i64,
    is_closed: bool,
}

impl State {
    /// An id that was never given out counts as 0.
    fn count_after(&self, id: u64) -> usize {
        let missed = self.last_id.checked_sub(id).unwrap_or(u64::MAX);
        missed.min(self.submissions.len() as u64) as usize
    }
}

impl Feed {
    /// Starts with the site's newest submissions.
    pub fn new(site: &Site) -> Self {
        let mut newest: Vec<_> = site.newest().take(EVENTS).map(|it| it.id()).collect();
        newest.reverse();
        let clock = Timestamp::now().as_microsecond().unsigned_abs();
        Self(watch::Sender::new(State {
            last_id: clock + newest.len() as u64,
            last_write: site.newest().take(EVENTS).map(|it| it.time().into()).max().unwrap_or(0),
            submissions: newest.into(),
            is_closed: false,
        }))
    }

    /// Where to wait from for only what is yet to come.
    pub fn last_id(&self) -> u64 {
        self.0.borrow().last_id
    }

    /// The Unix second in which a submission last came or changed. At first, it is the latest one's date.
    pub fn last_write(&self) -> i64 {
        self.0.borrow().last_write
    }

    /// The newest `limit` events after an id, oldest first. 0 is before all.
    pub fn after(&self, id: u64, limit: usize) -> Vec<Event> {
        let state = self.0.borrow();
        let count = state.count_after(id).min(limit);
        let submissions = state.submissions.range(state.submissions.len() - count..);
        let ids = state.last_id + 1 - count as u64..;
        let event = |(id, &submission)| Event { id, submission };
        ids.zip(submissions).map(event).collect()
    }

    /// Waits until there is an event after an id. `false` means that the server is stopping, and
    /// the reply should end.
    pub async fn wait_after(&self, id: u64) -> bool {
        let mut changes = self.0.subscribe();
        let state = changes.wait_for(|state| state.is_closed || state.count_after(id) > 0);
        state.await.is_ok_and(|state| !state.is_closed)
    }

    /// Waits until the server is stopping.
    pub async fn closed(&self) {
        let _ = self.0.subscribe().wait_for(|state| state.is_closed).await;
    }

    pub(super) fn announce(&self, outcomes: &[Outcome]) {
        let news = outcomes.iter().filter(|outcome| outcome.changed);
        let count = news.clone().count();
        self.0.send_if_modified(|state| {
            let kept = news.skip(count.saturating_sub(EVENTS));
            state.submissions.extend(kept.map(|outcome| outcome.id));
            let excess = state.submissions.len().saturating_sub(EVENTS);
            state.submissions.drain(..excess);
            state.last_id += count as u64;
            if count > 0 {
                state.last_write = Timestamp::now().as_second();
            }
            count > 0
        });
    }

    pub fn close(&self) {
        self.0.send_modify(|state| state.is_closed = true);
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    fn announce(feed: &Feed, ids: std::ops::Range<u64>, changed: bool) {
        let outcome = |id| Outcome {
            id: SubmissionId(id),
            changed,
            improved: false,
            fastest: None,
            rank: None,
        };
        feed.announce(&ids.map(outcome).collect::<Vec<_>>());
    }

    fn submissions(events: &[Event]) -> Vec<u64> {
        events.iter().map(|event| event.submission.0).collect()
    }

    #[test]
    fn a_reader_resumes_where_it_left_off_or_gets_the_newest() {
        let feed = Feed::new(&Site::default());
        announce(&feed, 1..4, true);
        let seen = feed.after(0, 100);
        assert_eq!(submissions(&seen), [1, 2, 3]);
        assert_eq!(submissions(&feed.after(seen[0].id, 100)), [2, 3]);
        announce(&feed, 4..5000, true);
        assert_eq!(submissions(&feed.after(seen[2].id, 2)), [4998, 4999]);
        assert_eq!(feed.after(u64::MAX, usize::MAX).len(), EVENTS);
        assert_eq!(feed.last_id(), seen[2].id + 4996);
    }

    #[test]
    fn a_reader_waits_through_repeats_until_news_or_the_end() {
        let feed = Feed::new(&Site::default());
        let start = feed.last_id();
        announce(&feed, 1..4, false);
        assert_eq!(feed.wait_after(start).now_or_never(), None);
        announce(&feed, 1..2, true);
        assert_eq!(feed.wait_after(start).now_or_never(), Some(true));
        feed.close();
        assert_eq!(feed.wait_after(start + 1).now_or_never(), Some(false));
    }
}
