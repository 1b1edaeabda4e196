//! Stores a whole file's records in one transaction, whatever the order of their ids.
//!
//! SQLite is quick only when it is written in order of id, and some logs are in order of user. So
//! rows are stored as they come while their ids rise. From the first that does not, they are
//! sorted on disk and stored at the end. Memory is bounded either way.

use std::mem;
use std::path::Path;

use super::rows::{self, NAMES, ROWS_AT_ONCE};
use super::sorter::{Entry, Sorter};
use super::transaction::Effect;
use super::{Counts, Error, Result, Store, Transaction};

use crate::logs::{Place, Record};
use crate::site::Row;

const CHUNK: usize = 10 * ROWS_AT_ONCE;

/// It does what [`Transaction::add`] does, but keeps a verdict against a pending row, and may
/// report a conflict only at the commit.
pub struct Bulk<'a> {
    transaction: Transaction<'a>,
    /// Rows in order of id that are yet to be stored.
    chunk: Vec<Entry>,
    last_id: u64,
    sorter: Option<Sorter>,
}

impl Store {
    pub fn bulk(&mut self) -> Result<Bulk<'_>> {
        Ok(Bulk {
            transaction: self.transaction()?,
            chunk: Vec::with_capacity(CHUNK),
            last_id: 0,
            sorter: None,
        })
    }
}

impl Bulk<'_> {
    pub fn add_all(&mut self, records: &[(Place, Record)]) -> Result<()> {
        // As many as stay in the processor's nearest caches.
        for records in records.chunks(256) {
            self.transaction.names.warm(records.iter().map(|(_, record)| record));
            records.iter().try_for_each(|(place, record)| self.add(*place, record))?;
        }
        Ok(())
    }

    fn add(&mut self, place: Place, record: &Record) -> Result<()> {
        let Record::Submission(submission) = record else {
            return self.transaction.add(record).map_err(|error| conflict_at(place, error));
        };
        if !self.transaction.changed_handles.is_empty() {
            self.store_all()?;
            self.transaction.settle_handles()?;
        }
        let transaction = &mut self.transaction;
        let Some(row) = transaction.row_of(submission)? else { return Ok(()) };
        if self.sorter.is_none() && row.id.0 < mem::replace(&mut self.last_id, row.id.0) {
            // The system's temporary folder may be in memory.
            let database = transaction.connection.path().map(Path::new);
            let sorter = self.sorter.insert(Sorter::new(database.and_then(Path::parent)));
            self.chunk.drain(..).try_for_each(|it| sorter.push(it))?;
        }
        match &mut self.sorter {
            Some(sorter) => sorter.push((row, place)),
            None => self.push_in_order((row, place)),
        }
    }

    pub fn commit(mut self) -> Result<Counts> {
        self.store_all()?;
        self.transaction.commit()
    }

    fn store_all(&mut self) -> Result<()> {
        if let Some(sorter) = self.sorter.take() {
            sorter.drain(|entry| self.push_in_order(entry))?;
        }
        self.store_chunk()
    }

    fn push_in_order(&mut self, entry: Entry) -> Result<()> {
        self.chunk.push(entry);
        if self.chunk.len() == CHUNK {
            self.store_chunk()?;
        }
        Ok(())
    }

    fn store_chunk(&mut self) -> Result<()> {
        let connection = self.transaction.connection;
        let mut stored = self.stored()?.into_iter().peekable();
        let (mut new, mut rejudged) = (Vec::with_capacity(CHUNK), Vec::new());
        let mut previous = None;
        for &(row, place) in &self.chunk {
            while stored.next_if(|old| old.id < row.id).is_some() {}
            let candidates = [previous, stored.peek().copied()];
            let old = candidates.into_iter().flatten().find(|old| old.id == row.id);
            let row = old.map_or(row, |old| rows::revised_by_file(old, row));
            previous = Some(row);
            match self.transaction.count(old, &row).map_err(|error| conflict_at(place, error))? {
                Effect::New => new.push(row),
                Effect::Unchanged => {}
                Effect::Rejudged => rejudged.push(row),
            }
        }
        self.chunk.clear();
        (new.chunks(ROWS_AT_ONCE)).try_for_each(|rows| rows::insert(connection, rows))?;
        (rejudged.iter()).try_for_each(|row| rows::update(connection, row))
    }

    /// In order of id, the stored rows that have the chunk's ids, and perhaps others.
    fn stored(&self) -> Result<Vec<Row>> {
        // Past this, the chunk is sparse among the stored rows, and look-ups beat a scan.
        const LONGEST_SCAN: usize = 2 * CHUNK;
        let connection = self.transaction.connection;
        let ids = self.chunk.iter().map(|entry| entry.0.id);
        let range = [ids.clone().next(), ids.clone().next_back()];
        let query = format!("SELECT {NAMES} FROM submissions WHERE id BETWEEN ? AND ? ORDER BY id");
        let mut query = connection.prepare_cached(&query)?;
        let found = query.query_map(range.map(|id| id.map(|id| id.0.cast_signed())), rows::read)?;
        let mut stored: Vec<_> = found.take(LONGEST_SCAN).collect::<rusqlite::Result<_>>()?;
        if let Some(&Row { id: reached, .. }) = stored.get(LONGEST_SCAN - 1) {
            for id in ids.filter(|&id| id > reached) {
                stored.extend(rows::find(connection, id)?);
            }
        }
        Ok(stored)
    }
}

fn conflict_at(place: Place, error: Error) -> Error {
    match error {
        Error::Conflict(error) => Error::Conflict(error.at(place)),
        error => error,
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::base::Verdict;
    use crate::logs::{Key, Submission};
    use crate::ranking::Millis;

    fn record(id: u64, variety: u32) -> Record<'static> {
        Record::Submission(Submission {
            id: Key::Number((1 << 40) + id),
            time: variety,
            user: format!("u{}", id % 7).into(),
            problem: format!("p{}", id % 5).into(),
            verdict: Verdict::ON_SITE[variety as usize * 3],
            runtime: [None, Some(0), Some(u32::MAX), None][variety as usize].map(Millis),
            memory_kb: [Some(0), None, None, Some(u32::MAX)][variety as usize],
            language: (variety > 1).then(|| "Rust".into()),
        })
    }

    fn contents(store: &Store) -> Vec<Record<'static>> {
        let mut all = Vec::new();
        let collect = |record: Record| {
            all.push(record.into_owned());
            Ok::<_, Error>(())
        };
        store.export(collect).unwrap();
        all
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(6))]

        /// Each file has a part in order and a part in none, and the first is dense.
        #[test]
        fn it_stores_what_adding_one_by_one_stores(
            files in vec((1..9usize, vec((0..3000u64, 0..4u32), 0..1500)), 1..3),
        ) {
            let (mut store, mut oracle) = (Store::in_memory().unwrap(), Store::in_memory().unwrap());
            for (step, shuffled) in [(1, Vec::new())].into_iter().chain(files) {
                let (mut bulk, mut plain) = (store.bulk().unwrap(), oracle.transaction().unwrap());
                let ordered = (0..2500).step_by(step).map(|id| (id, step as u32 % 4));
                for (id, variety) in ordered.chain(shuffled) {
                    bulk.add(Place::default(), &record(id, variety)).unwrap();
                    plain.add(&record(id, variety)).unwrap();
                }
                prop_assert_eq!(bulk.commit().unwrap(), plain.commit().unwrap());
                prop_assert_eq!(contents(&store), contents(&oracle));
            }
        }
    }
}
