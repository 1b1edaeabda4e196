//! Finds the setting or the part of a URL that made a request fail.

use std::time::Duration;

use serde::Deserialize;

use super::address::Address;
use super::request;
use crate::base::InputError;
use crate::base::text::{listed, quoted};

#[derive(Deserialize)]
struct Contest {
    id: String,
}

pub fn diagnose(error: &ureq::Error, address: &Address, timeout: Duration) -> Option<InputError> {
    match error {
        ureq::Error::Other(setting) => setting.downcast_ref().cloned(),
        ureq::Error::StatusCode(404) => wrong_contest_id(address, timeout),
        _ => None,
    }
}

/// A CLICS judge lists its contests one step above them.
fn wrong_contest_id(address: &Address, timeout: Duration) -> Option<InputError> {
    let url = address.to_string();
    let (api, rest) = url.rsplit_once("/contests/")?;
    let id = rest.split('/').next()?;
    let list = Address { url: format!("{api}/contests"), ..address.clone() };
    let mut answer = request::get(&list, timeout).ok()?.call().ok()?;
    let contests: Vec<Contest> =
        serde_json::from_slice(&answer.body_mut().read_to_vec().ok()?).ok()?;
    let ids = || contests.iter().map(|contest| &contest.id);
    let remedy = match contests.len() {
        0 => "it shows none at all, so check the account's role".to_owned(),
        _ => format!("put one of the ids from {list} in the URL: {}", listed(ids())),
    };
    let cause = format!("the judge shows no contest with the id {}", quoted(id));
    ids().all(|known| known != id).then(|| InputError::new(cause, remedy))
}
