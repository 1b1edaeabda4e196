//! Downloads a contest, and never waits without end.
//!
//! A server may be silent for the time-out, and take twenty times that in all. A judge keeps
//! its event feed open, so there these limits end the feed and are no error.

use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::time::{Duration, Instant};

use serde_json::Value;
use ureq::http::Response;
use ureq::typestate::WithoutBody;
use ureq::{Body, RequestBuilder};

use super::address::Address;
use super::diagnosis::diagnose;
use super::request;
use crate::base::InputError;
use crate::formats::{FeedWatch, Source, native};

/// `note` is told why a feed that stays open was read no further.
pub fn download(address: &Address, note: fn(String)) -> Result<Source, InputError> {
    let timeout = request::timeout()?;
    let answer = request::get(address, timeout).and_then(call);
    let body = answer
        .map_err(|error| diagnose(&error, address, timeout).unwrap_or_else(|| explain(error)))?
        .into_body();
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

/// An upsolve gives a finished practice in place of its page, or says why it cannot.
fn call(request: RequestBuilder<WithoutBody>) -> Result<Response<Body>, ureq::Error> {
    let request = request.header("Accept", format!("*/*, {}", native::MEDIA_TYPE));
    let mut answer = request.config().http_status_as_error(false).build().call()?;
    if answer.status().as_u16() < 400 {
        return Ok(answer);
    }
    let is_ours = answer.body().mime_type() == Some(native::MEDIA_TYPE);
    let refusal = is_ours.then(|| {
        let reply: Value = serde_json::from_slice(&answer.body_mut().read_to_vec().ok()?).ok()?;
        let (cause, remedy) = reply["error"].as_str()?.split_once("\nhelp: ")?;
        Some(ureq::Error::Other(InputError::new(cause, remedy).into()))
    });
    Err(refusal.flatten().unwrap_or(ureq::Error::StatusCode(answer.status().as_u16())))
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
