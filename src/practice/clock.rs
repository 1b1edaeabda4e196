//! A contest's clock, as a function of the wall's.
//!
//! It is the list of the times it was set. So it needs no ticking, goes on while the server is down,
//! and can tell what it showed when a submission was sent.

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use crate::base::InputError;
use crate::base::dates::Moment;
use crate::contest::ContestTime;

const SPEEDS: std::ops::RangeInclusive<f64> = 0.01..=100_000.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setting {
    /// In the future for a start that is scheduled.
    pub since: Timestamp,
    pub state: ClockState,
}

/// What a clock shows.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClockState {
    /// Negative while it counts down to a scheduled start.
    pub at: ContestTime,
    pub running: bool,
    pub speed: f64,
}

/// With no settings, it is paused at 0:00.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Clock {
    /// In order of `since`.
    pub settings: Vec<Setting>,
}

/// What is absent stays as it is.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ClockChange {
    pub at: Option<ContestTime>,
    pub running: Option<bool>,
    pub speed: Option<f64>,
    /// When the clock shows 0:00, from where it runs.
    pub start: Option<Moment>,
    /// Whose clock it is, where each team has its own.
    pub team: Option<String>,
}

impl ClockState {
    pub fn has_begun(self) -> bool {
        self.at > ContestTime::ZERO || self.at == ContestTime::ZERO && self.running
    }
}

impl Setting {
    pub(super) fn state_at(&self, wall_millis: i64, length: ContestTime) -> ClockState {
        let ClockState { at, running, speed } = self.state;
        let elapsed = match wall_millis - self.since.as_millisecond() {
            _ if !running => 0,
            countdown @ ..0 => countdown,
            elapsed => (elapsed as f64 * speed) as i64,
        };
        let at = (at + ContestTime::from_millis(elapsed)).min(length);
        ClockState { at, running: running && at < length, speed }
    }
}

impl Clock {
    pub fn state(&self, now: Timestamp, length: ContestTime) -> ClockState {
        let unset = ClockState { at: ContestTime::ZERO, running: false, speed: 1.0 };
        self.settings.last().map_or(unset, |last| last.state_at(now.as_millisecond(), length))
    }

    pub(super) fn change(
        &mut self,
        change: ClockChange,
        now: Timestamp,
        length: ContestTime,
    ) -> Result<(), InputError> {
        let old = self.state(now, length);
        let speed = change.speed.unwrap_or(old.speed);
        if !SPEEDS.contains(&speed) {
            return Err(InputError::new(
                format_args!("the speed is from {} to {}", SPEEDS.start(), SPEEDS.end()),
                "1 is real time, and 60 is a minute each second; \"running\": false pauses",
            ));
        }
        if change.start.is_some() && (change.at.is_some() || change.running == Some(false)) {
            return Err(InputError::new(
                "\"start\" makes the clock run from 0:00",
                "leave out \"at\" and \"running\"",
            ));
        }
        let running = change.start.is_some() || change.running.unwrap_or(old.running);
        let (since, at) = match (change.start, change.at, self.settings.last()) {
            (Some(Moment(start)), ..) => (start, ContestTime::ZERO),
            (_, Some(at), _) => (now, at.min(length)),
            (.., Some(scheduled)) if old.at < ContestTime::ZERO && running => {
                (scheduled.since, ContestTime::ZERO)
            }
            _ => (now, old.at.max(ContestTime::ZERO)),
        };
        // A new start begins the story anew.
        if change.start.is_some() {
            self.settings.clear();
        }
        self.set(since, ClockState { at, running, speed });
        Ok(())
    }

    /// It replaces what was set for later, such as a scheduled start.
    pub(super) fn set(&mut self, since: Timestamp, state: ClockState) {
        let since = Timestamp::from_millisecond(since.as_millisecond()).unwrap_or(since);
        self.settings.retain(|earlier| earlier.since < since);
        self.settings.push(Setting { since, state });
    }

    /// When the time is or was up, unless the clock is stopped before that.
    pub(super) fn end(&self, length: ContestTime) -> Option<Timestamp> {
        let Setting { since, state } = self.settings.last()?;
        let left = ((length - state.at).millis() as f64 / state.speed) as i64;
        let end = since.checked_add(SignedDuration::from_millis(left)).ok();
        end.filter(|_| state.running || state.at >= length)
    }

    /// When it last left 0:00, if it has by now.
    pub fn began(&self, now: Timestamp) -> Option<Timestamp> {
        let begun = self.settings.iter().rev().take_while(|it| it.state.has_begun());
        begun.last().map(|it| it.since).filter(|&since| since <= now)
    }

    /// The Unix second of 0:00, going by the first time that the clock ran.
    pub fn start(&self) -> Option<i64> {
        let first = self.settings.iter().find(|it| it.state.running)?;
        Some(first.since.as_second() - first.state.at.seconds())
    }

    /// The Unix seconds outside which [`Self::time_of`] gives nothing.
    pub(super) fn seconds(&self, length: ContestTime) -> std::ops::Range<i64> {
        let Some(first) = self.settings.first() else { return 0..0 };
        let end = self.end(length).map_or(i64::from(u32::MAX), Timestamp::as_second);
        first.since.as_second()..end + 2
    }

    /// The time of a submission in a Unix second, if the contest was on. A pause stops the clock
    /// and not the contest.
    pub(super) fn time_of(&self, second: u32, length: ContestTime) -> Option<ContestTime> {
        let set_by_then = self.settings.partition_point(|it| it.since.as_second() <= second.into());
        let setting = &self.settings[set_by_then.checked_sub(1)?];
        let wall_millis = (i64::from(second) * 1000).max(setting.since.as_millisecond());
        let state = setting.state_at(wall_millis, length);
        (state.has_begun() && state.at < length).then_some(state.at)
    }
}
