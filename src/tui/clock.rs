//! The replay's clock. It is told how much real time passes, and never looks for itself.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use crate::contest::ContestTime;

/// Contest time per real time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Speed(f64);

impl Speed {
    const STEPS: [f64; 11] = [1., 2., 5., 10., 20., 30., 60., 120., 300., 600., 1800.];

    #[must_use]
    pub fn faster(self) -> Self {
        Self::STEPS.into_iter().find(|&step| step > self.0).map_or(self, Self)
    }

    #[must_use]
    pub fn slower(self) -> Self {
        Self::STEPS.into_iter().rfind(|&step| step < self.0).map_or(self, Self)
    }

    pub fn real_time_of(self, span: ContestTime) -> Duration {
        Duration::from_millis(span.millis().unsigned_abs()).div_f64(self.0)
    }
}

impl FromStr for Speed {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let factor = text.strip_suffix(['x', 'X']).unwrap_or(text).parse().ok();
        (factor.filter(|it| (0.1..=1e6).contains(it)).map(Self))
            .ok_or("write a number from 0.1 to 1000000, such as 60 for a minute a second")
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x", self.0)
    }
}

pub struct Clock {
    /// Finer than a [`ContestTime`], so that short steps add up.
    since_start: Duration,
    pub end: ContestTime,
    pub speed: Speed,
    pub is_paused: bool,
}

impl Clock {
    pub fn new(at: ContestTime, end: ContestTime, speed: Speed) -> Self {
        let mut clock = Self { since_start: Duration::ZERO, end, speed, is_paused: false };
        clock.seek(at);
        clock
    }

    pub fn time(&self) -> ContestTime {
        ContestTime::from_millis(self.since_start.as_millis() as i64).min(self.end)
    }

    pub fn has_ended(&self) -> bool {
        self.time() == self.end
    }

    pub fn seek(&mut self, time: ContestTime) {
        let millis = time.clamp(ContestTime::ZERO, self.end).millis();
        self.since_start = Duration::from_millis(millis.unsigned_abs());
    }

    pub fn advance(&mut self, real: Duration) {
        if self.is_running() {
            self.since_start += real.mul_f64(self.speed.0);
        }
    }

    /// The real time until it shows another second, if it ever will.
    pub fn next_tick(&self) -> Option<Duration> {
        let rest = self.time().floor_to_second() + ContestTime::SECOND - self.time();
        self.is_running().then(|| self.speed.real_time_of(rest))
    }

    fn is_running(&self) -> bool {
        !self.is_paused && !self.has_ended()
    }
}
