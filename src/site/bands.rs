//! Keeps the ids of different sources apart, and puts their submissions in one order.
//!
//! The main source's numbers are the site's ids. All other ids lie in bands just below 2^53, where
//! JavaScript still holds them exactly. Each source has a band for numbers and one for words. Ids
//! grow with time only within a band, so bands are merged by time when they are read.

use std::iter;
use std::ops::Range;

use super::log::{Log, Slot};
use crate::ranking::SubmissionId;

/// A band's width.
pub const WIDTH: u64 = 5_000_000_000_000;
/// Sources count from 1. The bands before theirs hold the runs that practices have judged.
pub const MOST_SOURCES: u32 = 99;
pub const ALL: Range<u64> = 8_000_000_000_000_000..9_000_000_000_000_000;

/// The first id of a source's numbers. Its words begin a [`WIDTH`] later.
pub fn start_of(source: u32) -> u64 {
    ALL.start + 2 * WIDTH * u64::from(source)
}

/// The source whose bands hold an id, and its place in those two.
pub fn locate(id: SubmissionId) -> Option<(u32, u64)> {
    let offset = ALL.contains(&id.0).then(|| id.0 - ALL.start)?;
    Some(((offset / (2 * WIDTH)) as u32, offset % (2 * WIDTH)))
}

/// The smallest id that is in one order of time with this one.
pub fn floor(id: SubmissionId) -> SubmissionId {
    SubmissionId(match id.0 {
        id if id < ALL.start => 0,
        id => id.min(ALL.end) / WIDTH * WIDTH,
    })
}

/// The latest first. `below` gives the slots with ids below a bound, from the largest down.
pub(super) fn newest_first<Slots: Iterator<Item = Slot>>(
    log: &Log,
    below: impl Fn(SubmissionId) -> Slots,
) -> impl Iterator<Item = Slot> {
    let (mut bands, mut bound) = (Vec::new(), SubmissionId(u64::MAX));
    while let Some(largest) = below(bound).next() {
        let least = floor(log.id(largest));
        bands.push(
            below(bound).take_while(move |&it| least.0 == 0 || log.id(it) >= least).peekable(),
        );
        bound = least;
    }
    iter::from_fn(move || match &mut bands[..] {
        [only] => only.next(),
        all => {
            let heads = all.iter_mut().filter_map(|band| Some((log.moment(*band.peek()?), band)));
            heads.max_by_key(|it| it.0)?.1.next()
        }
    })
}
