//! What the tests beside the code share.

use proptest::test_runner::{Config, RngSeed};

use crate::logs::Record;
use crate::site::Site;
use crate::store::Store;

/// The same cases on every run and machine.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// The site that some records make.
pub fn site_of<'a>(records: impl IntoIterator<Item = Record<'a>>) -> Site {
    let mut store = Store::in_memory().unwrap();
    let mut transaction = store.transaction().unwrap();
    for record in records {
        transaction.add(&record).unwrap();
    }
    transaction.commit().unwrap();
    store.load().unwrap()
}
