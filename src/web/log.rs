//! The operator's log: a line on standard error for each event, with its time in UTC.
//!
//! No line holds a query or a header, so none holds a secret. What a client can cause again and
//! again is told once a minute, unless every request is asked for.

use std::fmt::Display;
use std::io::{self, Write};
use std::net::SocketAddr;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use axum::http::{Method, Request, Uri};
use axum::response::Response;
use jiff::Timestamp;
use parking_lot::Mutex;

use super::ApiError;
use crate::base::text::printable;

const LONGEST_PATH: usize = 300;
const QUIET: Duration = Duration::from_secs(60);

static INCLUDES_REQUESTS: AtomicBool = AtomicBool::new(false);

pub fn include_requests(is_wanted: bool) {
    INCLUDES_REQUESTS.store(is_wanted, Ordering::Relaxed);
}

pub fn info(message: impl Display) {
    write("info", message);
}

pub fn warning(message: String) {
    write("warning", message);
}

fn write(level: &str, message: impl Display) {
    let message = message.to_string().replace("\nhelp: ", "; ");
    let line = format!("{:.3} {level}: {}\n", Timestamp::now(), printable(&message));
    // The site does not depend on anyone reading this.
    let _ = io::stderr().write_all(line.as_bytes());
}

/// One kind of event: when it was last told, and how many have gone untold since.
pub(super) struct Recurring(Mutex<Option<(Instant, u64)>>);

impl Recurring {
    pub const fn new() -> Self {
        Self(Mutex::new(None))
    }

    pub fn warning(&self, message: impl Display) {
        self.write("warning", message);
    }

    pub fn error(&self, message: impl Display) {
        self.write("error", message);
    }

    fn write(&self, level: &str, message: impl Display) {
        match self.untold_before(Instant::now()) {
            None => {}
            Some(0) => write(level, message),
            Some(untold) => write(level, format_args!("{message} (after {untold} more like it)")),
        }
    }

    /// Nothing if this one goes untold too.
    fn untold_before(&self, now: Instant) -> Option<u64> {
        match &mut *self.0.lock() {
            Some((told, untold)) if now < *told + QUIET => {
                *untold += 1;
                None
            }
            last => Some(last.replace((now, 0)).map_or(0, |(_, untold)| untold)),
        }
    }
}

/// A request that awaits its reply.
pub(super) struct Exchange {
    client: SocketAddr,
    method: Method,
    uri: Uri,
    began: Instant,
}

impl Exchange {
    pub fn begin<Body>(client: SocketAddr, request: &Request<Body>) -> Self {
        let (method, uri) = (request.method().clone(), request.uri().clone());
        Self { client, method, uri, began: Instant::now() }
    }

    pub fn end(self, response: &Response) {
        static UNAUTHORIZED: Recurring = Recurring::new();
        static MISTAKEN: Recurring = Recurring::new();
        static UNSTORED: Recurring = Recurring::new();
        static BUG: Recurring = Recurring::new();

        let status = response.status().as_u16();
        let request = || {
            let (client, path) = (self.client.ip(), without_key(self.uri.path()));
            format!("{client} {:.20} {path:.LONGEST_PATH$} {status}", self.method.as_str())
        };
        if INCLUDES_REQUESTS.load(Ordering::Relaxed) {
            let millis = self.began.elapsed().as_secs_f64() * 1000.0;
            write("request", format_args!("{} {millis:.1} ms", request()));
        }
        let Some(error) = response.extensions().get::<ApiError>() else { return };
        let failure = || format!("{}: {:.500}", request(), error.to_string());
        match status {
            401 => UNAUTHORIZED.warning(failure()),
            404 | 405 => {}
            503 => UNSTORED.error(failure()),
            500.. => BUG.error(failure()),
            _ if self.method.is_safe() => {}
            _ => MISTAKEN.warning(failure()),
        }
    }
}

/// Some mail and chat programs encode the `#` of a link, and the key after it then reaches the server.
fn without_key(path: &str) -> &str {
    let is_linked =
        ["/contests/", "/team%23", "/season/coach%23"].iter().any(|it| path.contains(it));
    let cut = path.find("%23").filter(|_| is_linked);
    &path[..cut.unwrap_or(path.len())]
}

#[test]
fn a_flood_is_told_once_a_minute_with_its_count() {
    let (events, start) = (Recurring::new(), Instant::now());
    let told = [0, 1, 59, 60, 61, 500, 600]
        .map(|second| events.untold_before(start + Duration::from_secs(second)));
    assert_eq!(told, [Some(0), None, None, Some(2), None, Some(1), Some(0)]);
}
