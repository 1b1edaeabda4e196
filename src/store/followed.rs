//! Stores and reads what the server follows. A handle on a public judge is followed while a user has it.

use std::collections::BTreeSet;

use rusqlite::{Connection, params};

use super::contests::{from_json, json};
use super::{Result, Store, Transaction};
use crate::logs::{Judge, Profile};
use crate::site::{Change, Followed, Progress, Target};

pub fn read_all(connection: &Connection) -> Result<Vec<Followed>> {
    let mut query = connection.prepare_cached("SELECT followed FROM followed")?;
    let mut all: Vec<Followed> =
        query.query_and_then([], |row| from_json(row, "followed"))?.collect::<Result<_>>()?;
    all.sort_by_cached_key(Followed::key);
    Ok(all)
}

impl Store {
    pub fn followed(&self) -> Result<Vec<Followed>> {
        read_all(&self.connection)
    }
}

impl Transaction<'_> {
    pub(super) fn follow(&mut self, followed: Followed) -> Result<()> {
        let row = params![followed.source, json(&followed.target), json(&followed)];
        self.execute("REPLACE INTO followed VALUES (?, ?, ?)", row)?;
        self.note(Change::Follow(Box::new(followed)));
        Ok(())
    }

    /// Keeps the machine's other users out of the database.
    pub(super) fn make_private(&self) -> Result<()> {
        #[cfg(unix)]
        if let Some(path) = self.connection.path().filter(|it| !it.is_empty()) {
            use std::os::unix::fs::PermissionsExt;
            let failed = |error| {
                let cause = format_args!("cannot keep the address from other users: {error}");
                super::Error::conflict(cause, "run this as the database's owner")
            };
            for file in [path.into(), super::beside(path.as_ref(), "-wal")] {
                std::fs::set_permissions(file, PermissionsExt::from_mode(0o600)).map_err(failed)?;
            }
        }
        Ok(())
    }

    pub(super) fn unfollow(&mut self, source: &str, target: Target) -> Result<()> {
        self.execute(
            "DELETE FROM followed WHERE source = ? AND target = ?",
            [source, &json(&target)],
        )?;
        self.note(Change::Unfollow(Box::new((source.to_owned(), target))));
        Ok(())
    }

    fn find_followed(&self, source: &str, target: &Target) -> Result<Option<Followed>> {
        let mut query = self
            .connection
            .prepare_cached("SELECT followed FROM followed WHERE source = ? AND target = ?")?;
        query
            .query_and_then([source, &json(target)], |row| from_json(row, "followed"))?
            .next()
            .transpose()
    }

    /// Whether it is stored just so. What was read for one that has changed since is not wanted.
    pub fn still_follows(&self, followed: &Followed) -> Result<bool> {
        Ok(self
            .find_followed(&followed.source, &followed.target)?
            .is_some_and(|it| json(&it) == json(followed)))
    }

    pub fn save_progress(&mut self, followed: Followed, progress: Progress) -> Result<()> {
        match self.still_follows(&followed)? {
            true => self.follow(Followed { progress, ..followed }),
            false => Ok(()),
        }
    }

    pub(super) fn follow_anew(&mut self, source: &str, handles: &BTreeSet<String>) -> Result<()> {
        handles
            .iter()
            .try_for_each(|it| self.follow(Followed::new(source, Target::Handle(it.clone()))))
    }

    /// A judge's problems are followed while any handle is.
    pub(super) fn follow_profile(&mut self, old: &Profile, new: &Profile) -> Result<()> {
        for source in Judge::ALL.map(Judge::name) {
            let [old, new] =
                [old, new].map(|it| it.handles.get(source).cloned().unwrap_or_default());
            for handle in &old - &new {
                self.unfollow(source, Target::Handle(handle))?;
            }
            self.follow_anew(source, &(&new - &old))?;
            let is_wanted = self.rules.handles.get(source).is_some_and(|it| !it.holders.is_empty());
            match (is_wanted, self.find_followed(source, &Target::Problems)?) {
                (true, None) => self.follow(Followed::new(source, Target::Problems))?,
                (false, Some(_)) => self.unfollow(source, Target::Problems)?,
                _ => {}
            }
        }
        Ok(())
    }
}
