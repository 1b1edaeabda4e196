//! Keeps the site current from what it follows: public judges, URLs and files.
//!
//! Each public judge has a thread, so that its rate is kept and its trouble delays no other. Taking
//! a record twice changes nothing, so a reading that is cut short simply happens again.

mod files;
mod judges;
mod reading;
mod urls;

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};
use std::{env, thread};

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::Service;
use crate::base::InputError;
use crate::fetch::Address;
use crate::logs::Judge;
use crate::site::{Followed, Progress, Target};
use reading::{Pace, Reading};

const DAY: i64 = 24 * 3600;
/// Hacks and final tests change verdicts for this long, so each reading goes back that far.
const UNSETTLED: i64 = 3 * DAY;
const LONGEST_WAIT: Duration = Duration::from_secs(3600);
const GLANCE: Duration = Duration::from_millis(250);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Judge(Judge),
    Urls,
    Files,
}

fn kind_of(followed: &Followed) -> Option<Kind> {
    match &followed.target {
        Target::Log(log) if Address::parse(log).is_some() => Some(Kind::Urls),
        Target::Log(_) => Some(Kind::Files),
        _ => Judge::named(&followed.source).map(Kind::Judge),
    }
}

impl Service {
    /// `zone` is that of dates that name none, and `warn` is told of each new failure. The threads
    /// end when the service does.
    pub fn start_following(
        self: &Arc<Self>,
        zone: &TimeZone,
        warn: fn(String),
    ) -> Result<(), InputError> {
        let every = interval()?;
        let judges =
            Judge::ALL.map(|it| Ok((Kind::Judge(it), judges::address(it)?, judges::gap(it))));
        let others =
            [Kind::Urls, Kind::Files].map(|it| Ok((it, String::new(), Duration::from_secs(1))));
        let lanes: Result<Vec<_>, InputError> = judges.into_iter().chain(others).collect();
        for (kind, address, gap) in lanes? {
            let lane = Lane {
                service: Arc::downgrade(self),
                kind,
                address,
                every,
                zone: zone.clone(),
                pace: Pace::new(gap),
                tried: BTreeMap::new(),
                warn,
            };
            thread::spawn(move || lane.run());
        }
        Ok(())
    }
}

fn interval() -> Result<Duration, InputError> {
    let Ok(text) = env::var("UPSOLVE_FOLLOW_EVERY") else { return Ok(Duration::from_secs(120)) };
    let seconds = text.trim().parse().ok().filter(|it| (1..=DAY.unsigned_abs()).contains(it));
    seconds.map(Duration::from_secs).ok_or_else(|| {
        InputError::new(
            "UPSOLVE_FOLLOW_EVERY is not a number of seconds up to a day",
            "write one such as 300",
        )
    })
}

/// What one thread follows.
struct Lane {
    service: Weak<Service>,
    kind: Kind,
    /// A public judge's.
    address: String,
    every: Duration,
    zone: TimeZone,
    pace: Pace,
    /// When each may be read again, and how a file looked when it was read.
    tried: BTreeMap<(String, Target), (Instant, Option<files::Stamp>)>,
    warn: fn(String),
}

impl Lane {
    fn run(mut self) {
        while let Some(own) = self.service.upgrade().map(|it| self.own(&it)) {
            // What has waited longest is next, so a new handle does not wait for a whole round.
            let due = own.iter().filter(|it| self.is_due(it, &own));
            match due.min_by_key(|it| self.tried.get(&it.key()).map(|it| it.0)) {
                Some(followed) => self.read(followed.clone()),
                None => thread::sleep(GLANCE),
            }
        }
    }

    fn own(&self, service: &Service) -> Vec<Followed> {
        service.site().followed().filter(|it| kind_of(it) == Some(self.kind)).cloned().collect()
    }

    fn is_due(&self, followed: &Followed, own: &[Followed]) -> bool {
        // Following it again is how an operator says that it has been mended.
        let is_new = followed.progress == Progress::default();
        let tried = self.tried.get(&followed.key()).filter(|_| !is_new);
        tried.is_none_or(|it| it.0 <= Instant::now())
            && match (&followed.target, self.kind) {
                (Target::Problems, _) => is_old(&followed.progress),
                (Target::Log(path), Kind::Files) => {
                    // What failed may have been mended elsewhere, such as in its permissions.
                    let may_retry =
                        |at: Instant| followed.progress.failures > 0 && at.elapsed() > self.every;
                    tried.is_none_or(|it| it.1 != files::stamp(path) || may_retry(it.0))
                }
                // Its submissions name problems by ids that only its list explains.
                (_, Kind::Judge(Judge::Uhunt)) => own[0].progress.last_success.is_some(),
                _ => true,
            }
    }

    fn read(&mut self, followed: Followed) {
        let (began, mut progress, mut stamp) = (Instant::now(), followed.progress.clone(), None);
        let (is_whole, now) = (is_old(&progress), Timestamp::now().as_second());
        let mut reading = Reading {
            service: &self.service,
            followed: &followed,
            zone: &self.zone,
            pace: &mut self.pace,
            is_whole,
        };
        let mark = match (&followed.target, self.kind) {
            (Target::Handle(handle), Kind::Judge(judge)) => {
                reading.history(judge, &self.address, handle)
            }
            (_, Kind::Judge(judge)) => reading.problems(judge, &self.address),
            (Target::Log(url), Kind::Urls) => reading.url(url),
            (Target::Log(path), _) => {
                stamp = files::stamp(path);
                reading.file(path)
            }
            _ => unreachable!("the other lanes have only logs"),
        };
        match mark {
            Ok(mark) => {
                (progress.mark, progress.last_success, progress.failures) = (mark, Some(now), 0);
                progress.read_whole = is_whole.then_some(now).or(progress.read_whole);
            }
            Err(error) => {
                let message = error.to_string().replace("\nhelp: ", "; ");
                if progress.failures == 0
                    || progress.last_error.as_ref().is_none_or(|it| it.1 != message)
                {
                    (self.warn)(format!(
                        "{}, {}: {message}",
                        followed.source,
                        described(&followed.target)
                    ));
                }
                (progress.last_error, progress.failures) =
                    (Some((now, message)), progress.failures.saturating_add(1));
            }
        }
        let wait = match self.kind {
            // A large file is then read for a tenth of the time.
            Kind::Files => 9 * began.elapsed(),
            _ => self.every * (1 << progress.failures.min(12)),
        };
        let key = followed.key();
        let saved = self
            .service
            .upgrade()
            .map(|it| it.ask(move |store| store.save_progress(followed, progress)));
        if !matches!(saved, Some(Ok(()))) {
            // The disk is full, or the server is stopping.
            stamp = None;
            thread::sleep(self.every);
        }
        self.tried.insert(key, (Instant::now() + wait.min(LONGEST_WAIT.max(self.every)), stamp));
    }
}

/// Whether it is time to read it from its beginning.
fn is_old(progress: &Progress) -> bool {
    progress.read_whole.is_none_or(|it| (Timestamp::now().as_second() - it).abs() >= DAY)
}

/// It holds no password and no query.
pub fn described(target: &Target) -> String {
    match target {
        Target::Problems => "problems".to_owned(),
        Target::Handle(handle) => format!("handle {handle}"),
        Target::Log(log) => Address::parse(log)
            .and_then(Result::ok)
            .map_or_else(|| log.clone(), |it| it.to_string()),
    }
}
