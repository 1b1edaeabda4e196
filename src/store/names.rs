//! Turns names into the database's numbers, and numbers the new ones.

use std::borrow::Cow;
use std::hint;

use foldhash::HashMap;
use rusqlite::{Connection, OptionalExtension};

use super::rows::Index;
use super::rules::Handles;
use super::{Result, Transaction};
use crate::base::names::folded;
use crate::base::prefetch::prefetch;
use crate::logs::{MAIN, Record, Submission};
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

    pub fn find(self, connection: &Connection, name: &str) -> Result<Option<u32>> {
        let mut query = connection.prepare_cached(self.statements().0)?;
        let found = query.query_row([name], |row| row.get::<_, Index>(0));
        Ok(found.optional()?.map(|index| index.0))
    }
}

/// The names that have been looked up so far, by [`Table`]. Forgetting them is always safe, and is
/// due after a rollback or a change to a user or a problem.
#[derive(Default)]
pub struct Names {
    tables: [Cache; 3],
}

/// What the code of a deleted problem stands for.
const DELETED: u32 = u32::MAX;

impl Names {
    pub fn forget(&mut self, table: Table) {
        self.tables[table as usize] = Cache::default();
    }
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

/// What stands among the removed names for a handle.
pub fn removed_handle(source: &str, handle: &str) -> String {
    format!("{source}:{}", folded(handle))
}

pub fn find_user(connection: &Connection, name: &str) -> Result<Option<User>> {
    Ok(Table::Users.find(connection, name)?.map(User::from_index))
}

impl Transaction<'_> {
    /// Nothing if it went with a removed user.
    #[inline]
    pub(super) fn sender(&mut self, submission: &Submission) -> Result<Option<User>> {
        let mut name = Cow::Borrowed(&*submission.user);
        if !self.source.has_site_names
            && let Some(handles) = self.rules.handles.get(&self.source.name)
        {
            if let Some(owner) = handles.owner(&name) {
                return Ok(Some(owner));
            } else if self.is_stranger(&name, handles)? {
                name = self.source.prefixed(&submission.user);
            }
        }
        let was_removed =
            |name: &str| self.rules.removed.get(name).is_some_and(|&last| submission.time <= last);
        let has_handles = !self.rules.removed.is_empty() && self.source.name != MAIN;
        if was_removed(&name)
            || has_handles && was_removed(&removed_handle(&self.source.name, &submission.user))
        {
            return Ok(None);
        }
        self.index(Table::Users, &name).map(|it| Some(User::from_index(it)))
    }

    /// Whether a name at the source is that of a user who has another handle there.
    fn is_stranger(&self, name: &str, handles: &Handles) -> Result<bool> {
        let holder = find_user(self.connection, name)?.filter(|it| handles.holders.contains(it));
        match holder {
            Some(user) if !self.source.is_main() => Ok(self.name_of(user)? == name
                || find_user(self.connection, &self.source.prefixed(name))?.is_some()),
            _ => Ok(false),
        }
    }

    /// The problem that a code of the site stands for, unless that has been deleted.
    #[inline]
    pub(super) fn problem_for(&mut self, code: &str) -> Result<Option<ProblemId>> {
        let index = self.index(Table::Problems, code)?;
        Ok((index != DELETED).then(|| ProblemId::from_index(index)))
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
        if let Some(mut index) = table.find(self.connection, name)? {
            if let Table::Problems = table {
                let (id, facts) = self.survivor(ProblemId::from_index(index))?;
                index = if facts.details.deleted { DELETED } else { id.index() as u32 };
            }
            return Ok(self.names.tables[table as usize].insert(name, index));
        }
        let id = self.connection.prepare_cached(table.statements().1)?.insert([name])?;
        let index = (id - 1) as u32;
        match table {
            Table::Users => self.note(Change::User(User::from_index(index), Some(name.into()))),
            Table::Problems => self.introduce(ProblemId::from_index(index))?,
            Table::Languages => self.note(Change::Language(name.into())),
        }
        Ok(self.names.tables[table as usize].insert(name, index))
    }
}
