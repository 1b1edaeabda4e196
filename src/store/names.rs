//! Turns names into the database's numbers, and numbers the new ones.

use std::hint;

use foldhash::HashMap;
use rusqlite::{Connection, OptionalExtension};

use super::rows::Index;
use super::{Result, Transaction};
use crate::base::prefetch::prefetch;
use crate::logs::Record;
use crate::ranking::User;
use crate::site::{Change, ProblemId};

/// The names that have been looked up so far. Forgetting them is always safe, and is due after a
/// rollback or a change to a user.
#[derive(Default)]
pub struct Names {
    users: Cache,
    problems: Cache,
    languages: Cache,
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
            hint::black_box(self.users.short.contains_key(&key));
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

/// A former name finds its user too.
pub fn find_user(connection: &Connection, name: &str) -> Result<Option<User>> {
    let query = "SELECT id FROM users WHERE name = ?1
                 UNION ALL SELECT user_id FROM former_names WHERE name = ?1";
    Ok(find(connection, query, name)?.map(User::from_index))
}

fn find(connection: &Connection, query: &str, name: &str) -> Result<Option<u32>> {
    let mut query = connection.prepare_cached(query)?;
    let found = query.query_row([name], |row| row.get::<_, Index>(0));
    Ok(found.optional()?.map(|index| index.0))
}

fn insert(connection: &Connection, statement: &str, name: &str) -> Result<u32> {
    let id = connection.prepare_cached(statement)?.insert([name])?;
    Ok((id - 1) as u32)
}

impl Transaction<'_> {
    #[inline]
    pub(super) fn user(&mut self, name: &str) -> Result<User> {
        let index = match self.names.users.get(name) {
            Some(index) => index,
            None => self.uncached_user(name)?,
        };
        Ok(User::from_index(index))
    }

    #[cold]
    fn uncached_user(&mut self, name: &str) -> Result<u32> {
        let index = match find_user(self.connection, name)? {
            Some(user) => user.index(),
            None => {
                let statement = "INSERT OR FAIL INTO users (name) VALUES (?)";
                let index = insert(self.connection, statement, name)?;
                self.note(Change::User(User::from_index(index), Some(name.into())));
                index
            }
        };
        Ok(self.names.users.insert(name, index))
    }

    #[inline]
    pub(super) fn problem(&mut self, code: &str) -> Result<ProblemId> {
        let index = match self.names.problems.get(code) {
            Some(index) => index,
            None => self.uncached_problem(code)?,
        };
        Ok(ProblemId::from_index(index))
    }

    #[cold]
    fn uncached_problem(&mut self, code: &str) -> Result<u32> {
        let query = "SELECT id FROM problems WHERE code = ?";
        let index = match find(self.connection, query, code)? {
            Some(index) => index,
            None => {
                let statement = "INSERT OR FAIL INTO problems (code, pid)
                                 VALUES (?, (SELECT ifnull(max(pid), 0) + 1 FROM problems))";
                let index = insert(self.connection, statement, code)?;
                self.note_problem(ProblemId::from_index(index))?;
                index
            }
        };
        Ok(self.names.problems.insert(code, index))
    }

    pub(super) fn language(&mut self, name: &str) -> Result<u32> {
        if let Some(index) = self.names.languages.get(name) {
            return Ok(index);
        }
        let query = "SELECT id FROM languages WHERE name = ?";
        let index = match find(self.connection, query, name)? {
            Some(index) => index,
            None => {
                self.note(Change::Language(name.into()));
                let statement = "INSERT OR FAIL INTO languages (name) VALUES (?)";
                insert(self.connection, statement, name)?
            }
        };
        Ok(self.names.languages.insert(name, index))
    }
}
