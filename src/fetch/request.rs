//! Makes a request as the environment says: its password, time-out, proxy and certificates.

use std::env;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use ureq::config::RedirectAuthHeaders;
use ureq::http::{self, Uri};
use ureq::typestate::WithoutBody;
use ureq::unversioned::resolver::DefaultResolver;
use ureq::unversioned::transport::{
    ConnectProxyConnector, Connector, SocksConnector, TcpConnector,
};

use super::address::Address;
use super::proxy::proxy_for;
use super::tls::Tls;
use crate::base::InputError;

pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(15);
const TIMEOUTS_IN_ALL: u32 = 20;

/// A request with the address's login and a download's limits of time.
///
/// Here and in the call, [`ureq::Error::Other`] holds an [`InputError`] about the settings.
pub fn get(
    address: &Address,
    timeout: Duration,
) -> Result<ureq::RequestBuilder<WithoutBody>, ureq::Error> {
    let url: Uri = address.url.parse().map_err(http::Error::from)?;
    let proxy = proxy_for(&url, |name| env::var(name).ok());
    let config = ureq::Agent::config_builder()
        .proxy(proxy.map_err(|error| ureq::Error::Other(error.into()))?)
        .user_agent(concat!("upsolve/", env!("CARGO_PKG_VERSION")))
        .redirect_auth_headers(RedirectAuthHeaders::SameHost)
        .timeout_resolve(Some(timeout))
        .timeout_connect(Some(timeout))
        .timeout_per_read(Some(timeout))
        .timeout_global(Some(timeout * TIMEOUTS_IN_ALL))
        .build();
    let connector = SocksConnector::default();
    let connector = Connector::<()>::chain(connector, ConnectProxyConnector::default())
        .chain(TcpConnector::default())
        .chain(Tls);
    let mut request =
        ureq::Agent::with_parts(config, connector, DefaultResolver::default()).get(url);
    if let Some(user) = &address.user {
        // The variable serves only a URL that names a user, so it reaches no server by accident.
        let from_variable = || env::var("UPSOLVE_PASSWORD").ok().map(String::into_bytes);
        let password = address.password.clone().or_else(from_variable);
        let login = [user, &b":"[..], &password.unwrap_or_default()].concat();
        let credentials = format!("Basic {}", BASE64_STANDARD.encode(login));
        request = request.header("Authorization", credentials);
    }
    Ok(request)
}

pub fn timeout() -> Result<Duration, InputError> {
    let Ok(text) = env::var("UPSOLVE_TIMEOUT") else {
        return Ok(DEFAULT_TIMEOUT);
    };
    let seconds = (text.trim().parse().ok()).filter(|it| (0.001..=86_400.0).contains(it));
    seconds.map(Duration::from_secs_f64).ok_or_else(|| {
        InputError::new(
            "UPSOLVE_TIMEOUT is not a number of seconds up to a day",
            "write one such as 60",
        )
    })
}
