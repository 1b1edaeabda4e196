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
use crate::fetch::download;
use crate::formats::Resume;

pub const WHAT_TO_GIVE: &str = "give the judge's feed, as in https://user@host/api/contests/ID/event-feed, or a file that it is saved to";

/// By default 150 s, since CLICS allows 120 s between keep-alives.
const TIMEOUTS_OF_SILENCE: u32 = 10;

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

pub struct Failure {
    pub cause: String,
    /// What the user must do, unless it may mend itself.
    pub remedy: Option<&'static str>,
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
            return Ok(Self::Url { address, timeout: download::timeout()? });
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
                return request(address, *timeout, resume).map_err(Failure::of_request);
            }
            Self::File(path) => {
                (Box::new(GrowingFile::open(path).map_err(Failure::of_file)?), true)
            }
            Self::Pipe(path) => (Box::new(Pipe::new(path)), false),
            Self::StandardInput => (Box::new(io::stdin()), false),
        };
        Ok(Opened { reader, is_whole_feed })
    }

    /// Whether a connection that can be resumed, which costs little, has been silent too long.
    pub fn is_overdue(&self, silence: Duration) -> bool {
        matches!(self, Self::Url { timeout, .. } if silence > *timeout * 2)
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

fn request(
    address: &Address,
    timeout: Duration,
    resume: Option<&Resume>,
) -> Result<Opened, ureq::Error> {
    let resumed = resume.map(|it| address.with_parameter(it.parameter, &it.value));
    let answer = download::get(resumed.as_ref().unwrap_or(address), timeout)
        // A server that compresses would hold events back.
        .header("Accept-Encoding", "identity")
        .config()
        .timeout_global(None)
        .timeout_recv_response(Some(timeout))
        .timeout_per_read(Some(timeout * TIMEOUTS_OF_SILENCE))
        .build()
        .call();
    match answer {
        // CLICS prescribes 400 for a place that the judge does not know, but not all keep to that.
        Err(StatusCode(status)) if resume.is_some() && !is_passing(status) => {
            request(address, timeout, None)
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
        let (cause, remedy) = match error {
            StatusCode(status @ (401 | 403)) => {
                (format!("the judge refused access (status {status})"), Some(LOG_IN))
            }
            StatusCode(status) => {
                let remedy = (status < 500 && !is_passing(status)).then_some(WHAT_TO_GIVE);
                (format!("the judge answered with status {status}"), remedy)
            }
            ureq::Error::Timeout(_) => ("the judge does not answer".to_owned(), None),
            // This is how a failure of TLS comes.
            ureq::Error::Io(error) if error.kind() == ErrorKind::InvalidData => (
                format!("no secure connection can be made ({error})"),
                Some(
                    "check the judge's certificate, and whether its URL begins with http:// or https://",
                ),
            ),
            ureq::Error::Io(error) => (format!("the judge cannot be reached ({error})"), None),
            ureq::Error::HostNotFound | ureq::Error::ConnectionFailed => {
                (format!("the judge cannot be reached ({error})"), None)
            }
            // Its message would quote the query, which may hold a key.
            ureq::Error::BadUri(_) => {
                ("the URL leads to a malformed one".to_owned(), Some(WHAT_TO_GIVE))
            }
            error => (format!("the request failed ({error})"), Some(WHAT_TO_GIVE)),
        };
        Self { cause, remedy }
    }

    fn of_file(error: io::Error) -> Self {
        match error.kind() {
            ErrorKind::NotFound => {
                Self { cause: "there is no such file yet".to_owned(), remedy: None }
            }
            _ => Self {
                cause: error.to_string(),
                remedy: Some("check the file's name and permissions"),
            },
        }
    }
}
