//! What decides whether a submission is taken, and as whose. It is read once, and kept.

use foldhash::{HashMap, HashSet};
use rusqlite::Connection;

use super::Result;
use super::contests::from_json;
use super::rows::Index;
use crate::base::names::folded;
use crate::logs::Profile;
use crate::ranking::User;

#[derive(Default)]
pub struct Rules {
    /// Each removed name, with the time of its last submission.
    pub removed: HashMap<String, u32>,
    pub deleted: HashSet<u64>,
    /// By the name of their source.
    pub handles: HashMap<String, Handles>,
}

#[derive(Default)]
pub struct Handles {
    /// Judges ignore the letter case of a handle.
    owners: HashMap<String, User>,
    pub holders: HashSet<User>,
}

impl Handles {
    pub fn owner(&self, handle: &str) -> Option<User> {
        self.owners.get(&folded(handle)).copied()
    }
}

impl Rules {
    pub fn read(connection: &Connection) -> Result<Self> {
        let mut removed = connection.prepare_cached("SELECT name, last_time FROM removed_names")?;
        let mut deleted = connection.prepare_cached("SELECT id FROM deleted_submissions")?;
        let mut rules = Self {
            removed: removed
                .query_map([], |row| row.try_into())?
                .collect::<rusqlite::Result<_>>()?,
            deleted: deleted
                .query_map([], |row| row.get(0).map(i64::cast_unsigned))?
                .collect::<rusqlite::Result<_>>()?,
            handles: HashMap::default(),
        };
        let mut profiles = connection
            .prepare_cached("SELECT * FROM profiles WHERE profile -> 'handles' NOT NULL")?;
        let mut found = profiles.query([])?;
        while let Some(row) = found.next()? {
            let user = User::from_index(row.get::<_, Index>("user_id")?.0);
            rules.replace_handles(user, &Profile::default(), &from_json(row, "profile")?);
        }
        Ok(rules)
    }

    pub fn replace_handles(&mut self, user: User, old: &Profile, new: &Profile) {
        for (source, own) in &old.handles {
            let all = self.handles.entry(source.clone()).or_default();
            all.holders.remove(&user);
            own.iter().for_each(|it| _ = all.owners.remove(&folded(it)));
        }
        for (source, own) in &new.handles {
            let all = self.handles.entry(source.clone()).or_default();
            all.holders.insert(user);
            all.owners.extend(own.iter().map(|it| (folded(it), user)));
        }
    }
}
