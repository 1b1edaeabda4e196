//! Talks to an upsolve server on this machine.

use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use ureq::RequestBuilder;
use ureq::http::Response;

use crate::base::InputError;

#[derive(Clone)]
pub struct Client {
    agent: ureq::Agent,
    address: SocketAddr,
    secret: String,
}

#[derive(Debug)]
pub enum Failure {
    /// Trying again may help.
    Passing(InputError),
    Refused(InputError),
}

/// The address by which this machine reaches a server that listens on `address`.
pub fn local(mut address: SocketAddr) -> SocketAddr {
    match address {
        _ if !address.ip().is_unspecified() => {}
        SocketAddr::V4(_) => address.set_ip(Ipv4Addr::LOCALHOST.into()),
        SocketAddr::V6(_) => address.set_ip(Ipv6Addr::LOCALHOST.into()),
    }
    address
}

impl Client {
    pub fn new(address: SocketAddr, secret: String) -> Self {
        let config = ureq::Agent::config_builder()
            .proxy(None)
            .max_redirects(0)
            .http_status_as_error(false)
            .timeout_global(Some(Duration::from_secs(120)));
        Self { agent: config.build().into(), address: local(address), secret }
    }

    pub fn get<T: DeserializeOwned>(&self, path: &str) -> Result<T, Failure> {
        self.answer(self.prepared(path, |url| self.agent.get(url)).call())
    }

    pub fn post<T: DeserializeOwned>(
        &self,
        path: &str,
        body: &impl Serialize,
    ) -> Result<T, Failure> {
        self.send(path, &serde_json::to_vec(body).map_err(|it| self.passing(&it))?)
    }

    pub fn send<T: DeserializeOwned>(&self, path: &str, body: &[u8]) -> Result<T, Failure> {
        // Otherwise a refusal would cut a large request short, and go unread.
        let request =
            self.prepared(path, |url| self.agent.post(url)).header("Expect", "100-continue");
        self.answer(request.send(body))
    }

    fn prepared<Body>(
        &self,
        path: &str,
        begin: impl Fn(String) -> RequestBuilder<Body>,
    ) -> RequestBuilder<Body> {
        begin(format!("http://{}{path}", self.address))
            .header("Authorization", format!("Bearer {}", self.secret))
    }

    fn passing(&self, cause: &dyn std::fmt::Display) -> Failure {
        let cause = format_args!("the server at {} failed: {cause}", self.address);
        Failure::Passing(InputError::new(cause, "check that it is running, and try again"))
    }

    fn answer<T: DeserializeOwned>(
        &self,
        reply: Result<Response<ureq::Body>, ureq::Error>,
    ) -> Result<T, Failure> {
        #[derive(Deserialize)]
        struct Refusal {
            error: String,
            data: Option<InputError>,
        }
        let mut reply = reply.map_err(|it| self.passing(&it))?;
        let bytes = reply.body_mut().read_to_vec().map_err(|it| self.passing(&it))?;
        let refusal = || {
            let Refusal { error, data } =
                serde_json::from_slice(&bytes).map_err(|it| self.passing(&it))?;
            let parts = error.split_once("\nhelp: ").unwrap_or((&error, "see the server's log"));
            Ok(data.unwrap_or_else(|| InputError::new(parts.0, parts.1)))
        };
        match reply.status().as_u16() {
            200 => serde_json::from_slice(&bytes).map_err(|it| self.passing(&it)),
            204 => serde_json::from_str("null").map_err(|it| self.passing(&it)),
            401 => Err(Failure::Refused(InputError::new(
                format_args!("the server at {} has another token", self.address),
                "set UPSOLVE_TOKEN to the one that it was started with",
            ))),
            400..500 => Err(Failure::Refused(refusal()?)),
            _ => Err(Failure::Passing(refusal()?)),
        }
    }
}

impl From<Failure> for InputError {
    fn from((Failure::Passing(error) | Failure::Refused(error)): Failure) -> Self {
        error
    }
}
