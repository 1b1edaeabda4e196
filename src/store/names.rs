//! Turns names into the database's numbers, and numbers the new ones.

use std::hint;

use foldhash::HashMap;
use rusqlite::{Connection, OptionalExtension};

use super::rows::Index;
use super::{Result, Transaction};
use crate::base::prefetch::prefetch;
use crate::logs::{Record, Submission};
use crate::ranking::User;
use crate::site::{Change, ProblemId};

#[derive(Clone, Copy)]
pub enum Table {
    Users,
    Problems,
    Languages,
}

impl Table {
    /// The statements that find a name's id and that add a name. A former name finds its user too.
    fn statements(self) -> (&'static str, &'static str) {
        match self {
            Self::Users => (
                "SELECT id FROM users WHERE name = ?1
                 UNION ALL SELECT user_id FROM former_names WHERE name = ?1",
                "INSERT OR FAIL INTO users (name) VALUES (?)",
            ),
            Self::Problems => (
                "SELECT id FROM problems WHERE code = ?",
                "INSERT OR FAIL INTO problems (code, pid)
                 VALUES (?, (SELECT ifnull(max(pid), 0) + 1 FROM problems))",
            ),
            Self::Languages => (
                "SELECT id FROM languages WHERE name = ?",
                "INSERT OR FAIL INTO languages (name) VALUES (?)",
            ),
        }
    }

    fn find(self, connection: &Connection, name: &str) -> Result<Option<u32>> {
        let mut query = connection.prepare_cached(self.statements().0)?;
        let found = query.query_row([name], |row| row.get::<_, Index>(0));
        Ok(found.optional()?.map(|index| index.0))
    }
}

/// The names that have been looked up so far, by [`Table`]. Forgetting them is always safe, and is
/// due after a rollback or a change to a user.
#[derive(Default)]
pub struct Names {
    tables: [Cache; 3],
    /// Each removed name, with the last id that it had.
    removed: Option<HashMap<String, i64>>,
}

impl Names {
    /// Brings users' entries into the processor's cache. In loops this tight, the misses overlap.
    pub fn warm<'a>(&self, records: impl Iterator<Item = &'a Record<'a>> + Clone) {
        let submissions = records.filter_map(|record| match record {
            Record::Submission(submission) => Some(submission),
            _ => None,
        });
        for submission in submissions.clone() {
            prefetch(&*submission.user);
            prefetch(&*submission.problem);
            submission.language.as_deref().inspect(|&name| prefetch(name));
        }
        let keys = submissions.filter_map(|it| Cache::short_key(&it.user));
        for key in keys.collect::<Vec<_>>() {
            hint::black_box(self.tables[Table::Users as usize].short.contains_key(&key));
        }
    }
}

/// Most names fit in the table itself, which saves a cache miss on each submission.
#[derive(Default)]
struct Cache {
    short: HashMap<ShortKey, u32>,
    long: HashMap<Box<str>, u32>,
}

type ShortKey = (u64, u64);

impl Cache {
    /// A one, and then the name's bytes.
    #[inline]
    fn short_key(name: &str) -> Option<ShortKey> {
        (name.len() < size_of::<ShortKey>()).then(|| {
            let key = name.bytes().fold(1, |key, byte| key << 8 | u128::from(byte));
            (key as u64, (key >> 64) as u64)
        })
    }

    #[inline]
    fn get(&self, name: &str) -> Option<u32> {
        match Self::short_key(name) {
            Some(key) => self.short.get(&key).copied(),
            None => self.long.get(name).copied(),
        }
    }

    fn insert(&mut self, name: &str, index: u32) -> u32 {
        match Self::short_key(name) {
            Some(key) => self.short.insert(key, index),
            None => self.long.insert(name.into(), index),
        };
        index
    }
}

pub fn find_user(connection: &Connection, name: &str) -> Result<Option<User>> {
    Ok(Table::Users.find(connection, name)?.map(User::from_index))
}

impl Transaction<'_> {
    /// Whether it is one of those that went with a removed user, which is then counted.
    #[inline]
    pub(super) fn leaves_out(&mut self, submission: &Submission) -> Result<bool> {
        let removed = match &self.names.removed {
            Some(removed) => removed,
            None => {
                let mut query =
                    self.connection.prepare("SELECT name, last_id FROM removed_names")?;
                let pairs = query.query_map([], |row| <(String, i64)>::try_from(row))?;
                self.names.removed.insert(pairs.collect::<rusqlite::Result<_>>()?)
            }
        };
        let is_removed = removed
            .get(&*submission.user)
            .is_some_and(|&last| submission.id.0.cast_signed() <= last);
        self.counts.left_out += usize::from(is_removed);
        Ok(is_removed)
    }

    /// A name that the table lacks is added to it.
    #[inline]
    pub(super) fn index(&mut self, table: Table, name: &str) -> Result<u32> {
        match self.names.tables[table as usize].get(name) {
            Some(index) => Ok(index),
            None => self.uncached_index(table, name),
        }
    }

    #[cold]
    fn uncached_index(&mut self, table: Table, name: &str) -> Result<u32> {
        if let Some(index) = table.find(self.connection, name)? {
            return Ok(self.names.tables[table as usize].insert(name, index));
        }
        let id = self.connection.prepare_cached(table.statements().1)?.insert([name])?;
        let index = (id - 1) as u32;
        match table {
            Table::Users => self.note(Change::User(User::from_index(index), Some(name.into()))),
            Table::Problems => self.note_problem(ProblemId::from_index(index))?,
            Table::Languages => self.note(Change::Language(name.into())),
        }
        Ok(self.names.tables[table as usize].insert(name, index))
    }
}
