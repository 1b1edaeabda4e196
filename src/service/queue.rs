//! The programs that wait to be judged. Teams take turns, and each has one judged at a time.
//!
//! It is only an index: the database says which runs are queued.

use std::collections::BTreeMap;

use parking_lot::{Condvar, Mutex};

use crate::practice::RunId;

/// A contest, and what a team's key is made from.
type Party = (u32, String);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ticket {
    pub party: Party,
    pub run: RunId,
    /// Somebody is waiting for a first verdict, so a rejudge comes after it.
    pub is_rejudge: bool,
}

#[derive(Default)]
pub struct Queue {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    waiting: Vec<Ticket>,
    busy: Vec<Party>,
    last_turns: BTreeMap<Party, u64>,
    turns: u64,
    is_closed: bool,
}

impl Queue {
    pub fn add(&self, tickets: impl IntoIterator<Item = Ticket>) {
        self.state.lock().waiting.extend(tickets);
        self.changed.notify_all();
    }

    /// Waits for a ticket whose turn it is, or until the queue is closed.
    pub fn take(&self) -> Option<Ticket> {
        let mut state = self.state.lock();
        while !state.is_closed {
            let free =
                state.waiting.iter().enumerate().filter(|(_, it)| !state.busy.contains(&it.party));
            if let Some((next, _)) =
                free.min_by_key(|(_, it)| (it.is_rejudge, state.last_turns.get(&it.party)))
            {
                let ticket = state.waiting.remove(next);
                state.busy.push(ticket.party.clone());
                return Some(ticket);
            }
            self.changed.wait(&mut state);
        }
        None
    }

    pub fn finish(&self, ticket: Ticket) {
        let state = &mut *self.state.lock();
        state.busy.retain(|it| *it != ticket.party);
        state.turns += 1;
        state.last_turns.insert(ticket.party, state.turns);
        self.changed.notify_all();
    }

    /// Whether just one team has anything to be judged.
    pub fn is_one_teams(&self) -> bool {
        let state = self.state.lock();
        state.busy.len() <= 1 && state.waiting.iter().all(|it| state.busy.contains(&it.party))
    }

    pub fn wait_until_idle(&self) {
        self.changed.wait_while(&mut self.state.lock(), |it| {
            !(it.is_closed || it.waiting.is_empty() && it.busy.is_empty())
        });
    }

    pub fn close(&self) {
        self.state.lock().is_closed = true;
        self.changed.notify_all();
    }
}

#[test]
fn a_team_that_sends_many_holds_up_nobody() {
    let queue = Queue::default();
    let ticket = |(team, run): (&str, RunId)| Ticket {
        party: (1, team.to_owned()),
        run,
        is_rejudge: run == 0,
    };
    queue.add([("c", 0), ("a", 1), ("a", 2), ("a", 3), ("b", 4), ("b", 5)].map(ticket));
    let at_once = [(); 2].map(|()| queue.take().unwrap());
    assert_eq!(at_once.each_ref().map(|it| it.run), [1, 4]);
    at_once.into_iter().for_each(|it| queue.finish(it));
    let in_turn =
        [(); 4].map(|()| queue.take().inspect(|it| queue.finish(it.clone())).unwrap().run);
    assert_eq!(in_turn, [2, 5, 3, 0]);
}
