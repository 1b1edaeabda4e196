//! Stores users' display names, groups and handles, and hides users.

use std::collections::BTreeSet;

use rusqlite::params;

use super::contests::{from_json, json};
use super::handles::Changed;
use super::rows::user_id;
use super::{Error, Result, Transaction};

use crate::base::text::quoted;
use crate::logs::Profile;
use crate::ranking::User;
use crate::site::Change;

impl Transaction<'_> {
    pub(super) fn profile_of(&self, user: User) -> Result<Profile> {
        let mut query =
            self.connection.prepare_cached("SELECT profile FROM profiles WHERE user_id = ?")?;
        let mut found = query.query_and_then([user_id(user)], |row| from_json(row, "profile"))?;
        Ok(found.next().transpose()?.unwrap_or_default())
    }

    pub(super) fn change_profile(&mut self, user: User, given: &Profile) -> Result<()> {
        if *given == Profile::default() {
            return Ok(());
        }
        let (old, given) = (self.profile_of(user)?, given.clone());
        let mut new = Profile {
            display_name: given
                .display_name
                .or(old.display_name.clone())
                .filter(|it| !it.is_empty()),
            groups: given.groups.or(old.groups.clone()).filter(|it| !it.is_empty()),
            handles: old.handles.clone().into_iter().chain(given.handles.clone()).collect(),
            hidden: given.hidden.or(old.hidden).filter(|&it| it),
        };
        new.handles.retain(|_, own| !own.is_empty());
        for (source, own) in &given.handles {
            self.refuse_taken(user, source, own)?;
        }
        match (old.is_hidden(), new.is_hidden()) {
            (false, true) => self.note(Change::Remove(user)),
            (true, false) => self.bring_back(user)?,
            _ => {}
        }
        self.save_profile(user, new)?;
        for (source, new) in given.handles {
            let old = old.handles.get(&source).cloned().unwrap_or_default();
            if old != new {
                self.changed_handles.push(Changed { user, source, old, new });
            }
        }
        Ok(())
    }

    fn refuse_taken(&self, user: User, source: &str, handles: &BTreeSet<String>) -> Result<()> {
        let owner = |handle: &String| self.rules.handles.get(source)?.owner(handle);
        let Some((handle, owner)) =
            handles.iter().find_map(|it| Some((it, owner(it).filter(|&it| it != user)?)))
        else {
            return Ok(());
        };
        Err(Error::conflict(
            format_args!(
                "{} on {source} is the handle of {}",
                quoted(handle),
                quoted(&self.name_of(owner)?)
            ),
            "take it from that user first, or merge the two if they are one person",
        ))
    }

    fn bring_back(&mut self, user: User) -> Result<()> {
        self.note(Change::User(user, Some(self.name_of(user)?.into())));
        for name in self.former_names(user)? {
            self.note(Change::FormerName(user, name.into()));
        }
        self.restore_rows(&self.sent_by(&[user]))
    }

    pub(super) fn save_profile(&mut self, user: User, new: Profile) -> Result<()> {
        let old = self.profile_of(user)?;
        match new == Profile::default() {
            true => self.execute("DELETE FROM profiles WHERE user_id = ?", [user_id(user)])?,
            false => self.execute(
                "REPLACE INTO profiles VALUES (?, ?)",
                params![user_id(user), json(&new)],
            )?,
        }
        self.rules.replace_handles(user, &old, &new);
        self.follow_profile(&old, &new)?;
        self.note(Change::Profile(user, Box::new(new)));
        Ok(())
    }

    /// For a merge. The user who stays keeps their own display name.
    pub(super) fn hand_over_profile(&mut self, from: User, into: User) -> Result<()> {
        let (gone, mut kept) = (self.profile_of(from)?, self.profile_of(into)?);
        kept.display_name = kept.display_name.or(gone.display_name);
        if let Some(groups) = gone.groups {
            kept.groups.get_or_insert_default().extend(groups);
        }
        for (source, own) in gone.handles {
            kept.handles.entry(source).or_default().extend(own);
        }
        self.save_profile(from, Profile::default())?;
        self.save_profile(into, kept)
    }
}
