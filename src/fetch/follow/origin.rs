//! Where a feed comes from, and how it is opened there, at first and after a drop.

use std::fmt::{self, Display};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use ureq::Error::StatusCode;
use ureq::http::Uri;

use super::growing_file::{GrowingFile, Pipe};
use crate::base::InputError;
use crate::fetch::address::Address;
use crate::fetch::diagnosis::diagnose;
use crate::fetch::request;
use crate::formats::Resume;

pub const WHAT_TO_GIVE: &str = "give the judge's feed, as in https://user@host/api/contests/ID/event-feed, or a file that it is saved to";

pub enum Origin {
    Url { address: Address, timeout: Duration },
    File(PathBuf),
    Pipe(PathBuf),
    StandardInput,
}

pub struct Opened {
    pub reader: Box<dyn Read + Send>,
    /// Otherwise it goes on from what was read before.
    pub is_whole_feed: bool,
}

pub enum Failure {
    /// It may mend itself.
    Passing(String),
    /// The user must act.
    Lasting(InputError),
}

impl Origin {
    pub fn new(feed: Option<&Path>) -> Result<Self, InputError> {
        let Some(path) = feed else {
            return Ok(Self::StandardInput);
        };
        let text = path.to_string_lossy();
        // These messages do not quote the text, in which a password cannot be told apart.
        let malformed = || InputError::new("the feed's URL is malformed", WHAT_TO_GIVE);
        if let Some(address) = Address::parse(&text).transpose()? {
            let uri: Uri = address.url.parse().map_err(|_| malformed())?;
            let authority = uri.authority().ok_or_else(malformed)?;
            let has_bad_port = authority.port().is_none() && authority.as_str() != authority.host();
            if authority.host().is_empty() || has_bad_port {
                return Err(malformed());
            }
            return Ok(Self::Url { address, timeout: request::timeout()? });
        }
        match path.metadata() {
            Ok(metadata) if metadata.is_dir() => {
                Err(InputError::new("this is a folder", WHAT_TO_GIVE).at(text))
            }
            Ok(metadata) if !metadata.is_file() => Ok(Self::Pipe(path.to_owned())),
            Err(_) if lacks_scheme(&text) => Err(InputError::new(
                "the feed's URL does not begin with http:// or https://",
                WHAT_TO_GIVE,
            )),
            _ => Ok(Self::File(path.to_owned())),
        }
    }

    pub fn open(&self, resume: Option<&Resume>) -> Result<Opened, Failure> {
        let (reader, is_whole_feed): (Box<dyn Read + Send>, _) = match self {
            Self::Url { address, timeout } => {
                return ask(address, *timeout, resume).map_err(|error| {
                    diagnose(&error, address, *timeout)
                        .map_or_else(|| Failure::of_request(error), Failure::Lasting)
                });
            }
            Self::File(path) => {
                (Box::new(GrowingFile::open(path).map_err(Failure::of_file)?), true)
            }
            Self::Pipe(path) => (Box::new(Pipe::new(path)), false),
            Self::StandardInput => (Box::new(io::stdin()), false),
        };
        Ok(Opened { reader, is_whole_feed })
    }

    pub fn longest_pause(&self) -> Duration {
        Duration::from_millis(if matches!(self, Self::Url { .. }) { 5000 } else { 400 })
    }

    /// What the user is told when the feed ends in good order.
    pub fn after_end(&self) -> &'static str {
        match self {
            Self::Url { .. } => "the judge closed the feed; asking for more whenever it does",
            Self::File(_) => {
                "the file was cut or replaced; reading it from the start whenever it is"
            }
            Self::Pipe(_) | Self::StandardInput => "the feed's writer has stopped",
        }
    }
}

impl Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Url { address, .. } => address.fmt(f),
            Self::File(path) | Self::Pipe(path) => path.display().fmt(f),
            Self::StandardInput => f.write_str("standard input"),
        }
    }
}

/// Whether what names no file is like `user:password@host` or `host:8080/feed`.
fn lacks_scheme(text: &str) -> bool {
    let first = text.split(['/', '\\']).next().unwrap_or_default();
    // One letter is a Windows drive.
    first.find(':').is_some_and(|colon| colon > 1) && text.contains(['/', '@'])
}

fn is_passing(status: u16) -> bool {
    matches!(status, 408 | 429 | 502..=504)
}

/// CLICS allows 120 s between keep-alives, and PC² takes up to 125.
pub fn longest_silence(timeout: Duration) -> Duration {
    timeout * 10
}

fn ask(
    address: &Address,
    timeout: Duration,
    resume: Option<&Resume>,
) -> Result<Opened, ureq::Error> {
    let resumed = resume.map(|it| address.with_parameter(it.parameter, &it.value));
    let silence = longest_silence(timeout);
    let answer = request::get(resumed.as_ref().unwrap_or(address), timeout)?
        // A server that compresses would hold events back.
        .header("Accept-Encoding", "identity")
        .config()
        .timeout_global(None)
        // PC² sends no head until it has an event or a keep-alive to send.
        .timeout_recv_response(Some(if resume.is_some() { silence } else { timeout }))
        .timeout_per_read(Some(silence))
        .build()
        .call();
    match answer {
        // CLICS prescribes 400 for a place that the judge does not know, but not all keep to that.
        Err(StatusCode(status)) if resume.is_some() && !is_passing(status) => {
            ask(address, timeout, None)
        }
        answer => Ok(Opened {
            reader: Box::new(answer?.into_body().into_reader()),
            is_whole_feed: resume.is_none(),
        }),
    }
}

impl Failure {
    fn of_request(error: ureq::Error) -> Self {
        const LOG_IN: &str = "write the URL as https://user@host/… and put the password in UPSOLVE_PASSWORD; if you did, check both and the account's role";
        let lasting = |cause: &str, remedy| Self::Lasting(InputError::new(cause, remedy));
        match error {
            StatusCode(status @ (401 | 403)) => {
                lasting(&format!("the judge refused access (status {status})"), LOG_IN)
            }
            StatusCode(status) => {
                let cause = format!("the judge answered with status {status}");
                match status < 500 && !is_passing(status) {
                    true => lasting(&cause, WHAT_TO_GIVE),
                    false => Self::Passing(cause),
                }
            }
            ureq::Error::Timeout(_) => Self::Passing("the judge does not answer".to_owned()),
            ureq::Error::Io(error) => {
                Self::Passing(format!("the judge cannot be reached ({error})"))
            }
            ureq::Error::HostNotFound
            | ureq::Error::ConnectionFailed
            | ureq::Error::ConnectProxyFailed(_) => {
                Self::Passing(format!("the judge cannot be reached ({error})"))
            }
            // Its message would quote the query, which may hold a key.
            ureq::Error::BadUri(_) => lasting("the URL leads to a malformed one", WHAT_TO_GIVE),
            error => lasting(&format!("the request failed ({error})"), WHAT_TO_GIVE),
        }
    }

    fn of_file(error: io::Error) -> Self {
        match error.kind() {
            ErrorKind::NotFound => Self::Passing("there is no such file yet".to_owned()),
            _ => Self::Lasting(InputError::new(error, "check the file's name and permissions")),
        }
    }
}
