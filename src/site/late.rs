//! Puts submissions that came after later ones into their problems' lists.
//!
//! Making room moves the rest of a list, which may hold millions. So they wait until the list is
//! next read, and then all of a problem's go in with one pass.

use std::mem;

use super::Site;
use super::log::{Log, Moment, Slot, insert_tightly};

impl Site {
    pub(super) fn settle_late(&mut self) {
        let log = &self.log;
        let late = mem::take(&mut self.late).into_iter();
        let mut late: Vec<_> =
            late.map(|slot| (log.problem(slot), log.moment(slot), slot)).collect();
        late.sort_unstable();
        for group in late.chunk_by(|a, b| a.0 == b.0) {
            let newcomers = group.iter().map(|&(_, moment, slot)| (moment, slot));
            merge(&mut self.problems[group[0].0.index()].submissions, newcomers, log);
        }
    }
}

/// Both are in order of time. It works from the back, so that each slot moves once.
fn merge(
    list: &mut Vec<Slot>,
    newcomers: impl DoubleEndedIterator<Item = (Moment, Slot)> + ExactSizeIterator,
    log: &Log,
) {
    let mut unmoved = list.len();
    for end in unmoved..unmoved + newcomers.len() {
        insert_tightly(list, end, 0);
    }
    for (earlier, (moment, slot)) in newcomers.enumerate().rev() {
        let at = list[..unmoved].partition_point(|&other| log.moment(other) < moment);
        list.copy_within(at..unmoved, at + earlier + 1);
        list[at + earlier] = slot;
        unmoved = at;
    }
}
