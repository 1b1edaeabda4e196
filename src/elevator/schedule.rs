//! The stops of a car that takes a minute a floor and turns in the lobby and at the top.
//!
//! Each listed stop costs O(1) time and no memory, however many steps lie between two of them.

use super::{Direction, Landing, TimeOfDay};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// Every stop.
    Verbose,
    /// Only the stops on the start floor.
    Quiet,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ride {
    /// How many stops the car makes, the first included.
    pub steps: u64,
    pub start: Landing,
    pub heading: Direction,
    pub time: TimeOfDay,
    pub detail: Detail,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stop {
    pub time: TimeOfDay,
    pub landing: Landing,
    pub leaves: Direction,
}

impl Ride {
    /// Every stop from midnight on, starting in the lobby of this landing's building.
    pub(super) fn from_lobby(landing: Landing, steps: u64) -> Self {
        Self {
            steps,
            start: landing.lobby(),
            heading: Direction::Up,
            time: TimeOfDay::default(),
            detail: Detail::Verbose,
        }
    }

    /// The stops that the schedule lists.
    pub fn stops(self) -> impl Iterator<Item = Stop> {
        let mut steps_left = self.steps;
        let mut next = Stop::new(self.time, self.start, self.heading);
        std::iter::from_fn(move || {
            let stop = (steps_left > 0).then_some(next)?;
            let (minutes, landing, heading) = match self.detail {
                Detail::Verbose => (1, stop.landing.next(stop.leaves), stop.leaves),
                Detail::Quiet => {
                    // A trip too long to count also outlasts the ride, so saturating is exact.
                    let out_and_back = stop.landing.floors_beyond(stop.leaves).saturating_mul(2);
                    (out_and_back, stop.landing, stop.leaves.reversed())
                }
            };
            steps_left = steps_left.saturating_sub(minutes);
            next = Stop::new(stop.time.after(minutes), landing, heading);
            Some(stop)
        })
    }
}

impl Stop {
    pub const LONGEST_LINE: usize = "23:59 18446744073709551615 [^]\n".len();

    fn new(time: TimeOfDay, landing: Landing, heading: Direction) -> Self {
        Self { time, landing, leaves: landing.departure(heading) }
    }

    /// Spells `23:50 6 [^]` and a newline into the end of `buffer`, several times as fast as
    /// `write!`.
    pub fn line(self, buffer: &mut [u8; Self::LONGEST_LINE]) -> &[u8] {
        let mut start = buffer.len();
        let mut prepend = |bytes: &[u8]| {
            start -= bytes.len();
            buffer[start..][..bytes.len()].copy_from_slice(bytes);
        };
        prepend(match self.leaves {
            Direction::Up => b" [^]\n",
            Direction::Down => b" [v]\n",
        });
        prepend(itoa::Buffer::new().format(self.landing.floor()).as_bytes());
        prepend(b" ");
        prepend(&self.time.digits());
        &buffer[start..]
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::elevator::parse;

    fn schedule(values: &str) -> String {
        let mut buffer = [0; Stop::LONGEST_LINE];
        let stops = parse::ride(values).unwrap().stops();
        let bytes = stops.flat_map(|stop| stop.line(&mut buffer).to_vec());
        String::from_utf8(bytes.collect()).unwrap()
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn the_schedule_matches_a_walk_minute_by_minute(
            (top, start) in prop_oneof![1..4u64, 4..130u64].prop_flat_map(|top| (Just(top), 0..=top)),
            (steps, now) in (0..600u64, 0..1440u64),
            (starts_up, quiet) in any::<(bool, bool)>(),
        ) {
            let arrow = |up| if up { '^' } else { 'v' };
            let (mut floor, mut up, mut expected) = (start, starts_up, String::new());
            for time in now..now + steps {
                up = floor == 0 || (up && floor != top);
                if !quiet || floor == start {
                    expected += &format!("{:02}:{:02} {floor} [{}]\n", time / 60 % 24, time % 60, arrow(up));
                }
                floor = if up { floor + 1 } else { floor - 1 };
            }
            let detail = if quiet { "quiet" } else { "verbose" };
            let values = format!("{steps} {start} {top} {} {} {} {detail}", arrow(starts_up), now / 60, now % 60);
            prop_assert_eq!(schedule(&values), expected);
        }
    }

    #[test]
    fn quiet_skips_the_steps_between_its_lines() {
        // 2 * 10^17 minutes are 1280 more than a whole number of days.
        assert_eq!(
            schedule("400000000000000001 0 100000000000000000 v 0 0 quiet"),
            "00:00 0 [^]\n21:20 0 [^]\n18:40 0 [^]\n"
        );
    }

    #[test]
    fn the_largest_values_do_not_overflow() {
        let max = u64::MAX;
        assert_eq!(
            schedule(&format!("2 {max} {max} ^ 23 59 verbose")),
            format!("23:59 {max} [v]\n00:00 {} [v]\n", max - 1)
        );
        assert_eq!(schedule(&format!("{max} 1 {max} v 23 59 quiet")), "23:59 1 [v]\n00:01 1 [^]\n");
    }
}
