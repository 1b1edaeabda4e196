//! Follows a judge's CLICS event feed for as long as it takes, through drops and restarts.

mod connection;
mod growing_file;
mod notices;
mod origin;

use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use crate::base::InputError;
use crate::formats::{LiveFeed, LiveUpdate};
use connection::{Arrival, Connection};
use notices::{Notices, Trouble};
use origin::{Failure, Origin};

/// After this long with nothing but keep-alives, the source has sent all that it has for now.
/// DOMjudge stops for a second at each gap in its history's numbers.
const QUIET: Duration = Duration::from_secs(2);
const FIRST_LOOK: Duration = Duration::from_secs(1);
/// A source that is never quiet is taken to have caught up after this long.
const LONGEST_CATCH_UP: Duration = Duration::from_secs(30);
/// Or after this long, if it sends in drops, as a live contest does.
const LONGEST_TRICKLE: Duration = Duration::from_secs(6);
const LONGEST_BATCH: Duration = Duration::from_secs(1);
const FIRST_PAUSE: Duration = Duration::from_millis(100);

pub struct Follower {
    origin: Origin,
    feed: LiveFeed,
    connection: Option<Connection>,
    notices: Notices,
    /// The wait before the next try to connect. It doubles until there is news.
    pause: Duration,
    busy_since: Instant,
    quiet_since: Instant,
}

impl Follower {
    /// Refuses what can never work, but only notes what may mend itself.
    ///
    /// `feed` is a URL or a path, or nothing for standard input. The error names it, without the
    /// password that it may hold.
    pub fn new(feed: Option<&Path>, note: fn(String)) -> Result<Self, InputError> {
        let origin = Origin::new(feed)?;
        let name = origin.to_string();
        Self::open(origin, Notices::new(move |text| note(format!("{name}: {text}"))))
    }

    fn open(origin: Origin, notices: Notices) -> Result<Self, InputError> {
        let mut follower = Self {
            notices,
            origin,
            feed: LiveFeed::default(),
            connection: None,
            pause: FIRST_PAUSE,
            busy_since: Instant::now(),
            quiet_since: Instant::now(),
        };
        match follower.connect() {
            Ok(()) => follower.look_at_start(),
            Err(Failure::Lasting(error)) => Err(error),
            Err(Failure::Passing(cause)) => {
                follower.notices.trouble(&cause);
                Ok(())
            }
        }
        .map_err(|error| error.at(&follower.origin))?;
        Ok(follower)
    }

    /// It stays current, for another thread to look at.
    pub fn trouble(&self) -> Trouble {
        self.notices.current.clone()
    }

    /// Hands over each batch of updates as it arrives. Returns only with the error of `sink`.
    pub fn run<E>(
        mut self,
        mut sink: impl FnMut(Vec<LiveUpdate>) -> Result<(), E>,
    ) -> Result<(), E> {
        loop {
            self.receive_backlog();
            let updates = self.feed.take_updates();
            self.feed.take_notes().iter().for_each(|note| self.notices.of_content(note));
            if !updates.is_empty() {
                self.pause = FIRST_PAUSE;
                sink(updates)?;
            }
            if self.connection.is_none() {
                self.reconnect();
            } else {
                self.receive(QUIET);
            }
        }
    }

    fn look_at_start(&mut self) -> Result<(), InputError> {
        let began = Instant::now();
        while !self.feed.has_events()
            && began.elapsed() < FIRST_LOOK
            && self.receive(FIRST_LOOK / 4)
        {}
        self.feed.read_unended_line();
        if !self.feed.has_events() && self.feed.has_other_content() {
            return Err(InputError::new(
                "this is not a CLICS event feed, with a JSON event on each line",
                origin::WHAT_TO_GIVE,
            ));
        }
        Ok(())
    }

    fn connect(&mut self) -> Result<(), Failure> {
        let opened = self.origin.open(self.feed.resume())?;
        if opened.is_whole_feed {
            self.feed.restart();
        } else {
            self.feed.reconnect();
        }
        *self.notices.current.lock() = None;
        self.connection = Some(Connection::new(opened.reader));
        (self.busy_since, self.quiet_since) = (Instant::now(), Instant::now());
        Ok(())
    }

    fn reconnect(&mut self) {
        thread::sleep(self.pause);
        self.pause = (self.pause * 2).min(self.origin.longest_pause());
        match self.connect() {
            Ok(()) => {}
            Err(Failure::Passing(cause)) => self.notices.trouble(&cause),
            Err(Failure::Lasting(error)) => {
                self.notices.trouble(&error.to_string().replace("\nhelp:", ";"))
            }
        }
    }

    /// Takes all that is there already, so that a run's past states are not handed over.
    fn receive_backlog(&mut self) {
        const BETWEEN_PIECES: Duration = Duration::from_millis(10);
        let began = Instant::now();
        while began.elapsed() < LONGEST_BATCH && self.receive(BETWEEN_PIECES) {}
        let longest =
            if began.elapsed() < LONGEST_BATCH { LONGEST_TRICKLE } else { LONGEST_CATCH_UP };
        let has_caught_up =
            self.quiet_since.elapsed() > QUIET || self.busy_since.elapsed() > longest;
        if self.connection.is_some() && has_caught_up {
            self.settle();
        }
    }

    /// Returns whether bytes came.
    fn receive(&mut self, wait: Duration) -> bool {
        let Some(arrival) = self.connection.as_ref().and_then(|it| it.next(wait)) else {
            return false;
        };
        match arrival {
            Arrival::Bytes(bytes) => {
                self.notices.recovery();
                self.feed.push(&bytes);
                if !bytes.trim_ascii().is_empty() {
                    self.quiet_since = Instant::now();
                }
                return true;
            }
            Arrival::End => {
                // A file ends only by being replaced, and what was read of it may be a part.
                if !matches!(self.origin, Origin::File(_)) {
                    self.settle();
                }
                self.notices.recovery();
                self.notices.once(self.origin.after_end());
            }
            Arrival::Silence => {
                self.notices.once("the judge is silent; connecting again whenever it is")
            }
            Arrival::Broken(error) => {
                self.notices.trouble(&format!("the feed broke off ({error})"))
            }
        }
        self.connection = None;
        false
    }

    fn settle(&mut self) {
        self.feed.settle();
        self.busy_since = Instant::now();
        if self.feed.lacks_judgements() {
            self.notices.once(
                "the feed has runs but no verdicts yet; DOMjudge sends them only to a login \
                 with the role \"API reader\"",
            );
        }
    }
}

#[cfg(test)]
mod tests;
