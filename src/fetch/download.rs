//! Downloads a contest, and never waits without end.
//!
//! A server may be silent for the time-out, and take twenty times that in all. A judge keeps
//! its event feed open, so there these limits end the feed and are no error.

use std::env;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::sync::Arc;
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use ureq::config::RedirectAuthHeaders;
use ureq::tls::TlsConfig;
use ureq::typestate::WithoutBody;

use super::address::Address;
use crate::base::InputError;
use crate::formats::{FeedWatch, Source};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(15);
const TIMEOUTS_IN_ALL: u32 = 20;

/// `note` is told why a feed that stays open was read no further.
pub fn download(address: &Address, note: fn(String)) -> Result<Source, InputError> {
    let timeout = timeout()?;
    let body = get(address, timeout).call().map_err(explain)?.into_body();
    let length = body.content_length();
    Source::admit(length.unwrap_or(0))?;
    let download = Download {
        body: BufReader::with_capacity(1 << 16, body.into_reader()),
        line: Cursor::default(),
        stage: length.map_or(Stage::Starting, |_| Stage::Document),
        timeout,
        last_event: Instant::now(),
        watch: FeedWatch::default(),
        note,
    };
    Source::from_reader(download, None)
}

/// A request with the address's login and a download's limits of time.
pub fn get(address: &Address, timeout: Duration) -> ureq::RequestBuilder<WithoutBody> {
    let mut request = agent(timeout).get(&address.url);
    if let Some(user) = &address.user {
        // The variable serves only a URL that names a user, so it reaches no server by accident.
        let from_variable = || env::var("UPSOLVE_PASSWORD").ok().map(String::into_bytes);
        let password = address.password.clone().or_else(from_variable);
        let login = [user, &b":"[..], &password.unwrap_or_default()].concat();
        let credentials = format!("Basic {}", BASE64_STANDARD.encode(login));
        request = request.header("Authorization", credentials);
    }
    request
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

fn agent(timeout: Duration) -> ureq::Agent {
    #[allow(
        deprecated,
        reason = "ring lacks post-quantum key exchange, but is the provider built in"
    )]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(provider);
    ureq::Agent::config_builder()
        .tls_config(tls.build())
        .user_agent(concat!("upsolve/", env!("CARGO_PKG_VERSION")))
        .redirect_auth_headers(RedirectAuthHeaders::SameHost)
        .timeout_resolve(Some(timeout))
        .timeout_connect(Some(timeout))
        .timeout_per_read(Some(timeout))
        .timeout_global(Some(timeout * TIMEOUTS_IN_ALL))
        .build()
        .into()
}

fn explain(error: ureq::Error) -> InputError {
    const IN_A_BROWSER: &str = "check the URL, or save the page in a browser and give the file";
    match error {
        ureq::Error::StatusCode(status @ (401 | 403)) => InputError::new(
            format_args!("the server refused access (status {status})"),
            "write the URL as https://user@host/… and put the password in UPSOLVE_PASSWORD, \
             or save the page in a browser and give the file",
        ),
        ureq::Error::StatusCode(status) => {
            InputError::new(format_args!("the server answered with status {status}"), IN_A_BROWSER)
        }
        ureq::Error::Timeout(_) => InputError::new(
            "the server took too long",
            "try again, or allow more seconds with UPSOLVE_TIMEOUT",
        ),
        error => InputError::new(format_args!("the download failed: {error}"), IN_A_BROWSER),
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    /// No length was announced, and the first line is yet to come.
    Starting,
    /// It counts only if it arrives whole.
    Document,
    OpenFeed,
    Ended,
}

struct Download<R> {
    body: R,
    /// What is left of the line last received.
    line: Cursor<Vec<u8>>,
    stage: Stage,
    timeout: Duration,
    last_event: Instant,
    watch: FeedWatch,
    note: fn(String),
}

impl<R: BufRead> Download<R> {
    fn receive_line(&mut self) -> Result<(), ureq::Error> {
        self.line.set_position(0);
        let line = self.line.get_mut();
        line.clear();
        if self.stage == Stage::Ended {
            return Ok(());
        }
        // A line too long for an event is passed on in pieces.
        let received =
            (&mut self.body).take(FeedWatch::LONGEST_LINE as u64).read_until(b'\n', line);
        let is_keep_alive = line.trim_ascii().is_empty();
        match (received.map_err(ureq::Error::from), self.stage) {
            (Err(ureq::Error::Timeout(ureq::Timeout::Global)), Stage::OpenFeed) => {
                self.stop("was still being sent when the time for a download ran out");
            }
            // Silence in the middle of an event is a stalled network, not a quiet contest.
            (Err(ureq::Error::Timeout(_)), Stage::OpenFeed) if is_keep_alive => self.stop_quiet(),
            (Err(error), _) => return Err(error),
            (Ok(1..), Stage::OpenFeed) if is_keep_alive => {
                if self.last_event.elapsed() >= self.timeout {
                    self.stop_quiet();
                }
            }
            (Ok(_), Stage::Document) => {}
            (Ok(_), _) if is_keep_alive => {}
            (Ok(_), Stage::Starting) if !FeedWatch::is_event(line) => {
                self.stage = Stage::Document;
            }
            (Ok(_), _) => {
                self.stage = Stage::OpenFeed;
                self.last_event = Instant::now();
                if self.watch.is_last(line) {
                    self.stage = Stage::Ended;
                }
            }
        }
        Ok(())
    }

    fn stop_quiet(&mut self) {
        let seconds = self.timeout.as_secs_f64();
        self.stop(&format!("stays open but sent no event for {seconds} s"));
    }

    fn stop(&mut self, reason: &str) {
        self.stage = Stage::Ended;
        (self.note)(format!(
            "the event feed {reason}, so the results are those of the events so far \
             (UPSOLVE_TIMEOUT sets the wait)"
        ));
    }
}

impl<R: BufRead> Read for Download<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.line.fill_buf()?.is_empty() {
            (self.receive_line()).map_err(|error| io::Error::other(explain(error)))?;
        }
        self.line.read(buffer)
    }
}
