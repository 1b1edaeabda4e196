//! One request of many to a service, whose refusals say what to do next.

use std::time::Duration;

use super::address::Address;
use super::diagnosis::diagnose;
use super::request;
use crate::base::InputError;
use crate::base::limits::log::REPLY_BYTES;

pub struct Reply {
    pub status: u16,
    /// How long the server asks to be left alone.
    pub retry_after: Option<Duration>,
    pub body: Vec<u8>,
}

pub fn poll(address: &Address) -> Result<Reply, InputError> {
    let timeout = request::timeout()?;
    let reply = request::get(address, timeout).and_then(|request| {
        // Hydro answers with a page unless it is asked for JSON.
        let request = request.header("Accept", "application/json, */*");
        let mut answer = request.config().http_status_as_error(false).build().call()?;
        let seconds =
            answer.headers().get("Retry-After").and_then(|it| it.to_str().ok()?.parse().ok());
        Ok(Reply {
            status: answer.status().as_u16(),
            retry_after: seconds.map(Duration::from_secs),
            body: answer.body_mut().with_config().limit(REPLY_BYTES as u64).read_to_vec()?,
        })
    });
    reply.map_err(|error| {
        diagnose(&error, address, timeout).unwrap_or_else(|| {
            InputError::new(
                format_args!("the request failed: {error}"),
                "check the address; it is tried again",
            )
        })
    })
}
