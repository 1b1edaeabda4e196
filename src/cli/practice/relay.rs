//! Passes what a followed judge says to the practice's server, which may be this process.

use std::net::SocketAddr;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use serde::Deserialize;

use super::client::{Client, Failure};
use crate::base::dates::Moment;
use crate::cli::output;
use crate::fetch::Follower;
use crate::formats::LiveUpdate;
use crate::practice::FeedNews;
use crate::web::contests::{Founded, PULSE};

/// It keeps a request far below the server's limit.
const MOST_AT_ONCE: usize = 2_000;
const RETRY_AFTER: Duration = Duration::from_secs(2);

#[derive(Deserialize)]
struct Reply {
    warnings: Vec<String>,
}

/// Returns only if the server refuses the news, as it does once the contest is deleted.
pub fn run(follower: Follower, address: SocketAddr, founded: &Founded) -> Result<()> {
    let client = Client::new(address, founded.key.clone());
    let path = format!("/api/v1/contests/{}/feed", founded.id);
    let trouble = follower.trouble();
    let (pulse_client, pulse_path) = (client.clone(), format!("{path}/pulse"));
    // It ends with the follower, which holds the other reference. A beat that fails is missed, and no more.
    thread::spawn(move || {
        while Arc::strong_count(&trouble) > 1 {
            let trouble = trouble.lock().clone();
            let _ = pulse_client.post::<()>(&pulse_path, &trouble);
            thread::sleep(PULSE);
        }
    });
    let (mut told, mut outcome) = (founded.warnings.clone(), Ok(()));
    follower.run(|updates| {
        let news: Vec<_> = updates.into_iter().map(news).collect();
        outcome = news.chunks(MOST_AT_ONCE).try_for_each(|news| {
            let Reply { warnings } = deliver(&client, &path, news)?;
            warnings.iter().filter(|&it| !told.contains(it)).for_each(output::note);
            told = warnings;
            Ok::<_, Failure>(())
        });
        if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    outcome.context("the judge is no longer followed")
}

fn deliver(client: &Client, path: &str, news: &[FeedNews]) -> Result<Reply, Failure> {
    let mut is_told = false;
    loop {
        match client.post(path, &news) {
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

fn news(update: LiveUpdate) -> FeedNews {
    match update {
        LiveUpdate::Start(start) => FeedNews::Start(Moment(start)),
        LiveUpdate::Run { id, team, problem, time, verdict } => {
            FeedNews::Run { id, team, problem, ms: time.millis(), verdict }
        }
        LiveUpdate::Removed { id } => FeedNews::Removed(id),
    }
}
