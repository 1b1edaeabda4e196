//! Tells when one practice would give away the results of another.
//!
//! Two files of one contest may differ in their names, their teams, their length and their rounding,
//! so they are compared by a sample of their solves. That costs O(log solves) for each pair.

use std::hash::BuildHasher;
use std::sync::Arc;

use foldhash::fast::FixedState;
use jiff::Timestamp;

use super::{Ghosts, Practice};
use crate::base::Verdict;
use crate::base::names::bare;
use crate::contest::{Contest, ContestTime};

const SAMPLE: usize = 32;
/// A large field has almost any shorter opening by chance.
const OPENING: usize = 3;

/// Each mark is a minute and a hash, and the lists are in order.
#[derive(Clone, Debug, PartialEq)]
pub struct Fingerprint {
    /// Each solve, by its team's name.
    solves: Vec<(i64, u64)>,
    /// Each team's first few solves, which tell it under any name.
    openings: Vec<(i64, u64)>,
}

impl Fingerprint {
    fn of(contest: &Contest) -> Self {
        let accepted = contest.runs.iter().filter(|run| run.verdict == Verdict::Accepted);
        let mut minutes = vec![Vec::new(); contest.teams.len()];
        for run in accepted {
            minutes[run.team as usize]
                .push((run.problem, run.when.exact().unwrap_or_default().minutes()));
        }
        let (mut solves, mut openings) = (Vec::new(), Vec::new());
        for (team, mut minutes) in contest.teams.iter().zip(minutes) {
            // A log also has the accepted runs that came after a solve.
            minutes.sort_unstable();
            minutes.dedup_by_key(|&mut (problem, _)| problem);
            let mut minutes = Vec::from_iter(minutes.into_iter().map(|(_, minute)| minute));
            minutes.sort_unstable();
            let name = FixedState::default().hash_one(bare(&team.name, &[]));
            solves.extend(minutes.iter().map(|&minute| (minute, name)));
            if let Some(opening) = minutes.first_chunk::<OPENING>() {
                let gaps = opening.map(|minute| minute - opening[0]);
                openings.push((opening[OPENING - 1], FixedState::default().hash_one(gaps)));
            }
        }
        solves.sort_unstable();
        openings.sort_unstable();
        Self { solves, openings }
    }
}

/// Whether most of the shorter list is in the other, as far as both go. Every minute may be `late`.
fn overlap(lists: [&[(i64, u64)]; 2], end: ContestTime, late: &[i64]) -> bool {
    let mut lists = lists.map(|list| &list[..list.partition_point(|it| it.0 < end.minutes())]);
    lists.sort_by_key(|list| list.len());
    let [few, many] = lists;
    let sample = few.iter().step_by(few.len().div_ceil(SAMPLE).max(1));
    let is_shared = |&&(minute, hash): &&(i64, u64)| {
        late.iter().any(|late| many.binary_search(&(minute + late, hash)).is_ok())
    };
    // Most pairs share nothing, and are done with at half of the sample.
    let half = sample.len().div_ceil(2);
    half > 0 && sample.filter(|it| !is_shared(it)).nth(half - 1).is_none()
}

impl Ghosts {
    pub fn are_the_field_of(&self, other: &Self) -> bool {
        let [ours, theirs] =
            [self, other].map(|it| it.fingerprint.get_or_init(|| Fingerprint::of(&it.contest)));
        let end = self.contest.length.value.min(other.contest.length.value);
        overlap([&ours.solves, &theirs.solves], end, &[0, -1, 1])
            || [0, -1, 1]
                .iter()
                .any(|&late| overlap([&ours.openings, &theirs.openings], end, &[late]))
    }
}

impl Practice {
    /// Whether this shows something of its ghosts that the other has yet to show.
    pub(super) fn spoils(&self, other: &Self, now: Timestamp) -> bool {
        let ((tries, verdicts), (other_tries, other_verdicts)) =
            (self.reach(now), other.reach(now));
        other.is_under_way(now)
            && (tries > other_tries || verdicts > other_verdicts)
            && self.ghosts.are_the_field_of(&other.ghosts)
    }

    /// Whether only the holders of its pass may see its results.
    pub fn is_guarded(&self, under_way: &[Arc<Self>], now: Timestamp) -> bool {
        under_way.iter().any(|other| other.id != self.id && self.spoils(other, now))
    }

    /// Until when it has shown tries, and until when verdicts, with the number of frozen cells.
    fn reach(&self, now: Timestamp) -> (ContestTime, (ContestTime, usize)) {
        let at = self.clock.state(now, self.length()).at.max(ContestTime::ZERO);
        let verdicts = match (self.freeze_at(), self.revealed.cells.len()) {
            (Some(freeze_at), 0) if at > freeze_at && !self.revealed.is_all => {
                (freeze_at, usize::MAX)
            }
            (Some(_), shown @ 1..) if !self.revealed.is_all => (at, shown),
            _ => (at, usize::MAX),
        };
        (at, verdicts)
    }
}
