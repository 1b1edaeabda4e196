//! Passes what a followed judge says to the practice, in this process or in the one that has its database.

use std::sync::{Arc, Weak};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};

use crate::base::InputError;
use crate::cli::output;
use crate::fetch::Follower;
use crate::fetch::server::{Client, Failure};
use crate::formats::LiveUpdate;
use crate::service::{self, Created, PULSE, Service};

/// It keeps a request far below the server's limit.
const MOST_AT_ONCE: usize = 2_000;
const RETRY_AFTER: Duration = Duration::from_secs(2);

#[derive(Clone)]
pub enum Host {
    /// It is weak so that a server that stops can close its database.
    Here(Weak<Service>),
    Server(Client),
}

impl Host {
    /// Returns the warnings about the judge's runs.
    fn follow(&self, id: u32, updates: &[LiveUpdate]) -> Result<Vec<String>, Failure> {
        match self {
            Self::Server(client) => client.post(&format!("/api/v1/contests/{id}/feed"), &updates),
            Self::Here(service) => {
                match service.upgrade().map(|it| it.follow(id, updates.to_vec())) {
                    Some(Ok(warnings)) => Ok(warnings),
                    Some(Err(service::Error::Storage(error))) => Err(Failure::Passing(error)),
                    Some(Err(error)) => Err(Failure::Refused(error.into())),
                    // The process is ending.
                    None => Ok(Vec::new()),
                }
            }
        }
    }

    /// A beat that fails is missed, and no more.
    fn pulse(&self, id: u32, trouble: Option<String>) {
        match self {
            Self::Server(client) => {
                _ = client.post::<()>(&format!("/api/v1/contests/{id}/feed/pulse"), &trouble)
            }
            Self::Here(service) => _ = service.upgrade().map(|it| it.take_pulse(id, trouble)),
        }
    }

    /// Returns only if the practice refuses the news, as it does once it is deleted.
    pub fn relay(self, follower: Follower, practice: &Created) -> Result<()> {
        let (id, trouble, host) = (practice.id, follower.trouble(), self.clone());
        // It ends with the follower, which holds the other reference.
        thread::spawn(move || {
            while Arc::strong_count(&trouble) > 1 {
                let trouble = trouble.lock().clone();
                host.pulse(id, trouble);
                thread::sleep(PULSE);
            }
        });
        let mut told = practice.warnings.clone();
        let outcome = follower.run(|updates| {
            updates.chunks(MOST_AT_ONCE).try_for_each(|updates| {
                let warnings = self.deliver(id, updates)?;
                warnings.iter().filter(|&it| !told.contains(it)).for_each(output::note);
                told = warnings;
                Ok::<_, InputError>(())
            })
        });
        outcome.context("the judge is no longer followed")
    }

    fn deliver(&self, id: u32, updates: &[LiveUpdate]) -> Result<Vec<String>, Failure> {
        let mut is_told = false;
        loop {
            match self.follow(id, updates) {
                Err(Failure::Passing(error)) if !is_told => {
                    output::note(format_args!(
                        "the judge's runs wait until they can be stored: {error}"
                    ));
                    is_told = true;
                }
                Err(Failure::Passing(_)) => thread::sleep(RETRY_AFTER),
                outcome => return outcome,
            }
        }
    }
}
