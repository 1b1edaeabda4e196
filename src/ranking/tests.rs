//! Every answer of a ranking, against a map of bests that is sorted afresh.

use std::collections::BTreeMap;

use proptest::collection::vec;
use proptest::prelude::*;

use super::*;

#[derive(Default)]
struct Oracle(BTreeMap<User, Run>);

impl Oracle {
    fn record(&mut self, user: User, run: Run) -> Option<usize> {
        if self.0.get(&user).is_some_and(|&held| held <= run) {
            return None;
        }
        self.0.insert(user, run);
        Some(self.count_before(run) + 1)
    }

    fn count_before(&self, run: Run) -> usize {
        self.0.values().filter(|&&held| held < run).count()
    }

    fn sorted(&self) -> Vec<Best> {
        let mut bests: Vec<_> = self.0.iter().map(|(&u, &run)| Best::new(u, run)).collect();
        bests.sort();
        bests
    }

    #[track_caller]
    fn assert_same(&self, ranking: &Ranking) {
        let sorted = self.sorted();
        assert_eq!(ranking.len(), sorted.len());
        assert_eq!(ranking.range(0..usize::MAX), sorted);
        assert_eq!(ranking.fastest(), sorted.first().map(|best| best.time));
        for (rank, best) in (1..).zip(&sorted) {
            assert_eq!(ranking.best(best.user), Some(best.run()));
            assert_eq!(ranking.rank(best.user), Some(rank));
        }
        for (rank, window) in (1..).zip(sorted.windows(11)).step_by(7) {
            assert_eq!(ranking.range(rank..rank + 11), window);
        }
    }
}

fn run(time: u32, id: u64) -> Run {
    Run { time: Millis(time), id: SubmissionId(id) }
}

/// Runs with distinct, sparse ids on both sides of 2^32, in order or in any order. The users
/// are few or enough for a deep tally and a long rank order, and the times all equal, often equal or spread.
fn arrivals() -> impl Strategy<Value = Vec<(User, Run)>> {
    let users = prop_oneof![Just(6), Just(FEW as u32 + 8), Just(900)];
    let times = prop_oneof![Just(1), Just(5), Just(u32::MAX)];
    (users, times, any::<bool>()).prop_flat_map(|(users, times, in_order)| {
        vec((0..users, 0..times, any::<u32>()), 0..1200).prop_map(move |draws| {
            let arrival = |(serial, (user, time, noise)): (u64, (u32, u32, u32))| {
                let high = if in_order { serial } else { u64::from(noise) % 600 };
                (User::from_index(user), run(time, high << 23 | serial))
            };
            (1..).zip(draws).map(arrival).collect()
        })
    })
}

proptest! {
    #![proptest_config(crate::testing::seeded(64))]

    #[test]
    fn records_and_removals_match_a_sort(arrivals in arrivals(), every in 2..20usize) {
        let (mut ranking, mut oracle) = (Ranking::default(), Oracle::default());
        for (step, &(user, run)) in arrivals.iter().enumerate() {
            prop_assert_eq!(ranking.count_before(run), oracle.count_before(run));
            if step % every == 0 {
                prop_assert_eq!(ranking.remove(user), oracle.0.remove(&user));
                prop_assert_eq!(ranking.rank(user), None);
            } else {
                prop_assert_eq!(ranking.record(user, run), oracle.record(user, run));
            }
        }
        oracle.assert_same(&ranking);
    }

    #[test]
    fn a_batch_matches_a_sort_with_no_question_asked_before_its_end(arrivals in arrivals()) {
        let (mut ranking, mut oracle) = (Ranking::default(), Oracle::default());
        let mut ranks = Vec::new();
        for batch in arrivals.chunks(100) {
            ranking.record_all(batch.iter().copied(), |_, rank| ranks.push(rank));
        }
        let expected: Vec<_> = arrivals.iter().map(|&(user, run)| oracle.record(user, run)).collect();
        prop_assert_eq!(ranks, expected);
        oracle.assert_same(&ranking);
    }

    #[test]
    fn a_built_ranking_takes_more_runs_and_drains_to_nothing(arrivals in arrivals()) {
        let (early, late) = arrivals.split_at(arrivals.len() * 3 / 4);
        let mut oracle = Oracle::default();
        for &(user, run) in early {
            oracle.record(user, run);
        }
        let bests = early.iter().map(|&(user, run)| Best::new(user, run));
        let mut ranking = Ranking::from_bests(bests.collect());
        oracle.assert_same(&ranking);
        for &(user, run) in late {
            prop_assert_eq!(ranking.record(user, run), oracle.record(user, run));
        }
        for (step, (user, _)) in arrivals.iter().enumerate() {
            prop_assert_eq!(ranking.remove(*user), oracle.0.remove(user));
            if step % 200 == 0 || oracle.0.len() == FEW / 2 {
                oracle.assert_same(&ranking);
            }
        }
        prop_assert!(ranking.is_empty());
    }
}

#[test]
fn every_size_builds_in_order() {
    let mut oracle = Oracle::default();
    for index in 0..150 {
        oracle.assert_same(&Ranking::from_bests(oracle.sorted()));
        oracle.record(User::from_index(index), run(index % 3, index.into()));
    }
}

#[test]
fn times_that_nobody_holds_any_longer_do_not_disturb_ranks() {
    let (mut ranking, mut oracle) = (Ranking::default(), Oracle::default());
    for id in 1..2000 {
        let (user, run) = (User::from_index(id * 7 % 50), run(2000 - id + id % 90, id.into()));
        assert_eq!(ranking.record(user, run), oracle.record(user, run));
    }
    oracle.assert_same(&ranking);
}

#[test]
fn the_largest_time_id_and_user_rank_last() {
    let others =
        (0..100).map(|index| Best::new(User::from_index(index), run(u32::MAX, index.into())));
    let mut ranking = Ranking::from_bests(others.collect());
    let (user, last) = (User::from_index(u32::MAX - 1), run(u32::MAX, u64::MAX));
    assert_eq!(ranking.record(user, last), Some(101));
    assert_eq!(ranking.range(101..500), [Best::new(user, last)]);
    assert_eq!(ranking.range(102..500), []);
}

#[test]
fn a_lone_solver_takes_forty_bytes() {
    let best = Best::new(User::from_index(0), run(0, 1));
    let mut recorded = Ranking::default();
    recorded.record(best.user, best.run());
    for ranking in [recorded, Ranking::from_bests(vec![best])] {
        let Solvers::Few(bests) = &ranking.0 else {
            panic!("one solver is few");
        };
        assert_eq!(size_of::<Ranking>() + bests.capacity() * size_of::<Best>(), 40);
    }
}
