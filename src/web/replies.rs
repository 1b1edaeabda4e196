//! Costly replies, each made once and shared by all of its readers.
//!
//! Invariant: a reply is kept under the identity of the unchanging state that it was made from. Only
//! one who was given that very state can find it, so it is never stale and never another viewer's.

use std::any::Any;
use std::cmp::Reverse;
use std::sync::{Arc, OnceLock, Weak};
use std::time::Instant;

use axum::body::{Bytes, to_bytes};
use axum::http::response::Parts;
use axum::response::{IntoResponse, Response};
use foldhash::HashMap;
use futures_util::FutureExt;
use parking_lot::Mutex;

use super::turns::{Lane, Turns};
use crate::base::limits::request::{IDLE, KEPT_BYTES};

type Slot = OnceLock<(Parts, Bytes)>;

pub struct Replies {
    turns: Arc<Turns>,
    /// By the state's address and the reply's name.
    kept: Mutex<HashMap<(usize, String), Kept>>,
}

struct Kept {
    /// It also keeps the address from being given to another state.
    state: Weak<dyn Any + Send + Sync>,
    slot: Arc<Slot>,
    asked: Instant,
}

impl Replies {
    pub fn new(turns: Arc<Turns>) -> Self {
        Self { turns, kept: Mutex::default() }
    }

    /// `name` must tell all that `make` takes from anywhere but the state.
    pub async fn get<State: Any + Send + Sync, Reply: IntoResponse>(
        &self,
        lane: Lane,
        state: Arc<State>,
        name: impl Into<String>,
        make: impl FnOnce(&State) -> Reply + Send + 'static,
    ) -> Response {
        let slot = {
            let (mut all, asked) = (self.kept.lock(), Instant::now());
            let new =
                || Kept { state: Arc::<State>::downgrade(&state), slot: Arc::default(), asked };
            let kept = all.entry((Arc::as_ptr(&state).addr(), name.into())).or_insert_with(new);
            kept.asked = asked;
            kept.slot.clone()
        };
        let (head, body) = match slot.get() {
            Some(reply) => reply.clone(),
            None => {
                let make = move || {
                    let (head, body) = make(&state).into_response().into_parts();
                    let body = to_bytes(body, usize::MAX).now_or_never().and_then(Result::ok);
                    (head, body.expect("a shared reply is no stream"))
                };
                self.turns.take(lane).await.run(move || slot.get_or_init(make).clone()).await
            }
        };
        Response::from_parts(head, body.into())
    }

    /// Keeps the latest that fit.
    pub fn drop_idle(&self, now: Instant) {
        let mut all = self.kept.lock();
        let mut latest = Vec::from_iter(all.drain());
        latest.sort_by_key(|it| Reverse(it.1.asked));
        let mut bytes = 0;
        all.extend(latest.into_iter().filter(|(_, Kept { state, slot, asked })| {
            let body = slot.get().map(|it| &it.1);
            bytes += body.map_or(0, Bytes::len);
            // To drop one that is being made or sent frees nothing, and the next reader gets a copy.
            let is_in_use = Arc::strong_count(slot) > 1 || body.is_some_and(|it| !it.is_unique());
            state.strong_count() > 0 && (is_in_use || bytes <= KEPT_BYTES && now < *asked + IDLE)
        }));
    }
}

#[cfg(test)]
mod tests {
    use futures_util::future::join_all;

    use super::*;
    use crate::base::limits::request::COSTLY_AT_ONCE;

    fn replies() -> Replies {
        Replies::new(Arc::new(Turns::new()))
    }

    async fn ask(replies: &Replies, lane: Lane, size: &Arc<usize>, name: &str) -> Bytes {
        let reply = replies.get(lane, size.clone(), name, |&size| vec![0u8; size]).await;
        to_bytes(reply.into_body(), usize::MAX).await.unwrap()
    }

    #[tokio::test]
    async fn a_crowd_shares_the_bytes_of_one_state_and_name() {
        let (replies, state) = (replies(), Arc::new(9));
        let crowd = join_all((0..50).map(|_| ask(&replies, Lane::Public, &state, "a"))).await;
        assert!(crowd.iter().all(|it| it.as_ptr() == crowd[0].as_ptr()));
        for (state, name) in [(&state, "b"), (&Arc::new(9), "a")] {
            assert_ne!(ask(&replies, Lane::Public, state, name).await.as_ptr(), crowd[0].as_ptr());
        }
    }

    #[tokio::test]
    async fn only_the_public_waits_for_the_public() {
        let (replies, state) = (replies(), Arc::new(9));
        let turns = join_all((0..COSTLY_AT_ONCE).map(|_| replies.turns.take(Lane::Public))).await;
        assert!(replies.turns.take(Lane::Public).now_or_never().is_none());
        let mut waiting = Box::pin(ask(&replies, Lane::Public, &state, "a"));
        assert!((&mut waiting).now_or_never().is_none());
        ask(&replies, Lane::Pass, &state, "b").await;
        let coachs = ask(&replies, Lane::Key, &state, "a").await;
        assert!(ask(&replies, Lane::Public, &state, "a").now_or_never().is_some());
        drop(turns);
        assert_eq!(waiting.await.as_ptr(), coachs.as_ptr());
    }

    #[tokio::test]
    async fn what_is_kept_is_bounded_and_dropped_when_idle() {
        let (replies, state, began) = (replies(), Arc::new(KEPT_BYTES / 2), Instant::now());
        let kept_at = |now| {
            replies.drop_idle(now);
            replies.kept.lock().len()
        };
        let being_sent = ask(&replies, Lane::Key, &state, "a").await;
        for name in ["b", "c", "d"] {
            ask(&replies, Lane::Key, &state, name).await;
        }
        assert!(kept_at(began) <= 3);
        assert_eq!(kept_at(Instant::now() + IDLE), 1);
        drop(being_sent);
        assert_eq!(kept_at(began), 1);
        drop(state);
        assert_eq!(kept_at(began), 0);
    }
}
