//! One reading of something that is followed: its requests, and the storing of its records.

use std::hash::{BuildHasher, Hash, Hasher};
use std::io::Read;
use std::sync::Weak;
use std::time::{Duration, Instant};
use std::{mem, thread};

use foldhash::quality::FixedState;
use jiff::tz::TimeZone;

use super::LONGEST_WAIT;
use crate::base::InputError;
use crate::fetch::{self, Address};
use crate::logs::{Log, Options, Origin, Record};
use crate::service::Service;
use crate::site::Followed;
use crate::store::{self, Transaction};

/// Other writes get their turn between pieces.
const PIECE: usize = 2000;

pub type Mark = (u64, u64);
pub type Result<T> = std::result::Result<T, InputError>;

/// Keeps requests apart.
pub struct Pace {
    gap: Duration,
    next: Instant,
}

impl Pace {
    /// The server that ran before this one may just have asked.
    pub fn new(gap: Duration) -> Self {
        Self { gap, next: Instant::now() + gap }
    }
}

pub struct Reading<'a> {
    pub service: &'a Weak<Service>,
    pub followed: &'a Followed,
    pub zone: &'a TimeZone,
    pub pace: &'a mut Pace,
    /// Whether to begin at the beginning, and not at the mark.
    pub is_whole: bool,
}

impl Reading<'_> {
    pub fn mark(&self) -> Mark {
        if self.is_whole { (0, 0) } else { self.followed.progress.mark }
    }

    /// Nothing, if the server has no such page.
    pub fn find(&mut self, url: &str) -> Result<Option<Vec<u8>>> {
        let address = Address::parse(url).expect("it was checked to be a URL")?;
        thread::sleep(self.pace.next.saturating_duration_since(Instant::now()));
        let reply = fetch::poll(&address);
        self.pace.next = Instant::now() + self.pace.gap;
        let reply = reply?;
        let says =
            |text| reply.body.len() < 1000 && String::from_utf8_lossy(&reply.body).contains(text);
        let is_too_fast = matches!(reply.status, 429 | 503) || says("Call limit exceeded");
        if is_too_fast {
            self.pace.next += reply.retry_after.unwrap_or(5 * self.pace.gap).min(LONGEST_WAIT);
        }
        let refusal = |remedy| {
            InputError::new(
                format_args!("the server answered with status {}", reply.status),
                remedy,
            )
        };
        match reply.status {
            _ if is_too_fast => Err(InputError::new(
                "the server is busy, or asks for fewer requests",
                "it is tried again later",
            )),
            // Codeforces says in its reply what is wrong with a request.
            400 if says("\"FAILED\"") => Ok(Some(reply.body)),
            200 if reply.body.trim_ascii_start().starts_with(b"<") => Err(InputError::new(
                "the server answered with a web page",
                "check the address; it is tried again",
            )),
            200 => Ok(Some(reply.body)),
            404 => Ok(None),
            401 | 403 => Err(refusal("check the login, and that this machine may ask it")),
            _ => Err(refusal("check the address; it is tried again")),
        }
    }

    pub fn get(&mut self, url: &str) -> Result<Vec<u8>> {
        self.find(url)?.ok_or_else(|| {
            InputError::new("the server answered with status 404", "check the address")
        })
    }

    fn ask<T: Send + 'static>(
        &self,
        edit: impl FnOnce(&mut Transaction) -> store::Result<T> + Send + 'static,
    ) -> Result<T> {
        let service = self
            .service
            .upgrade()
            .ok_or_else(|| InputError::new("the server is stopping", "start it again"))?;
        Ok(service.ask(edit)?)
    }

    /// Stores the records that `is_wanted` lets through, which it may change. Those before a fault are stored too.
    pub fn take(
        &self,
        input: impl Read + Send,
        mut is_wanted: impl FnMut(&mut Record) -> bool,
    ) -> Result<()> {
        let mut options = self.followed.options.clone();
        if self.followed.target.log().is_none() {
            options = Options {
                source: Some(self.followed.source.clone()),
                has_all_uhunt_codes: true,
                ..options
            };
        }
        options.time_zone.get_or_insert_with(|| self.zone.clone());
        let log = Log::open(input, &options)?;
        if log.needs_uhunt_problems() {
            options.uhunt_codes = self.ask(|store| store.uhunt_codes())?;
        }
        let (mut piece, mut origin) = (Vec::new(), Origin::default());
        let read = log.read(&options, &mut |_, mut record| {
            if let Record::Origin(next) = record {
                origin = next;
                return self.store(mem::take(&mut piece));
            } else if is_wanted(&mut record) {
                piece.extend(piece.is_empty().then(|| Record::Origin(origin.clone())));
                piece.push(record.into_owned());
            }
            if piece.len() < PIECE { Ok(()) } else { self.store(mem::take(&mut piece)) }
        });
        self.store(piece).and(read.map(drop))
    }

    /// A piece begins with its origin. One that is refused is halved, so that all before the fault is stored.
    fn store(&self, mut piece: Vec<Record<'static>>) -> Result<()> {
        if piece.is_empty() {
            return Ok(());
        }
        let stored = self.store_whole(piece.clone());
        if stored.is_ok() || piece.len() == 2 {
            return stored;
        }
        let mut later = piece.split_off(piece.len().div_ceil(2));
        later.insert(0, piece[0].clone());
        self.store(piece).and_then(|()| self.store(later))
    }

    fn store_whole(&self, piece: Vec<Record<'static>>) -> Result<()> {
        let followed = self.followed.clone();
        self.ask(move |store| {
            if !store.still_follows(&followed)? {
                return Ok(());
            }
            // A judge's reply is never stale, but its titles must not undo the operator's each day.
            store.keeps_titles = followed.target.log().is_none();
            match store.keeps_titles {
                true => store.add_all(&piece),
                false => piece.iter().try_for_each(|it| store.add_from_file(it)),
            }
        })
    }

    /// The mark is the number of records that are stored, and their hash. If the log no longer
    /// begins with those, all of it is taken again.
    pub fn take_new<Input: Read + Send>(&self, open: impl Fn() -> Result<Input>) -> Result<Mark> {
        let mut known = self.followed.progress.mark;
        loop {
            let (mut count, mut hasher) = (0, FixedState::default().build_hasher());
            let mut goes_on = known.0 == 0;
            let taken = self.take(open()?, |record| {
                let is_new = goes_on;
                record.hash(&mut hasher);
                count += 1;
                goes_on |= count == known.0 && hasher.finish() == known.1;
                is_new
            });
            if goes_on {
                return taken.map(|()| (count, hasher.finish()));
            }
            known = (0, 0);
        }
    }
}
