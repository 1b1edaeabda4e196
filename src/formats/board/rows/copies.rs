//! Rows that repeat a team. Some boards list each team once for each group that it is in.

use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::HashSet;
use foldhash::quality::RandomState;

use crate::contest::Contest;

#[derive(Default)]
pub struct Copies {
    hasher: RandomState,
    seen: HashSet<u64>,
    /// Teams that repeat another but have no solve. They could be different teams of one name.
    idle: Vec<usize>,
    /// A row with solves has been repeated, so this board does copy rows.
    are_proved: bool,
}

impl Copies {
    /// Takes all that a row says about its team, except the rank, and the index that it would get.
    pub fn is_copy<'a>(
        &mut self,
        cells: impl Iterator<Item = &'a str>,
        index: usize,
        has_solve: bool,
    ) -> bool {
        let mut identity = self.hasher.build_hasher();
        cells.for_each(|cell| cell.hash(&mut identity));
        if self.seen.insert(identity.finish()) {
            return false;
        }
        self.are_proved |= has_solve;
        if !self.are_proved {
            self.idle.push(index);
        }
        self.are_proved
    }

    pub fn drop_idle_ones(&self, contest: &mut Contest) {
        if self.are_proved && !self.idle.is_empty() {
            contest.retain_teams(|index, _| self.idle.binary_search(&index).is_err());
        }
    }
}
