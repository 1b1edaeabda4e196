//! Display names, groups, hiding, and handles. A handle brings its submissions along.

use std::collections::BTreeSet;

use rusqlite::params;

use super::contests::{from_json, json};
use super::names::Table;
use super::rows::{Index, NAMES, user_id};
use super::{Error, Result, Transaction};
use crate::base::names::folded;
use crate::base::text::quoted;
use crate::logs::{Judge, Profile};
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
        for (source, own) in &given.handles {
            self.follow_handles(
                user,
                source,
                old.handles.get(source).unwrap_or(&BTreeSet::new()),
                own,
            )?;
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
        self.restore_rows(&format!("user_id = {}", user_id(user)))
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

    /// Gives the source's stored submissions to the users who would get them if they came now.
    fn follow_handles(
        &mut self,
        user: User,
        source: &str,
        old: &BTreeSet<String>,
        new: &BTreeSet<String>,
    ) -> Result<()> {
        let Some(source) = self.find_source(source)? else { return Ok(()) };
        let lacks =
            |all: &BTreeSet<String>, one: &str| all.iter().all(|it| folded(it) != folded(one));
        let mut dropped = old.iter().filter(|it| lacks(new, it)).peekable();
        let name = self.name_of(user)?;
        let mut own_names = self.former_names(user)?.into_iter().chain([name.clone()]);
        if let Some(&handle) = dropped.peek() {
            if Judge::named(&source.name).is_some() && !source.is_main() {
                // It was most likely a stranger's. The histories of the other handles are read again.
                self.delete_rows(&format!("user_id = {} AND {}", user_id(user), source.has_id()))?;
                self.follow_anew(&source.name, new)?;
            } else if dropped.count() == old.len() {
                self.give_away(user, &source.has_id(), handle)?;
            }
        } else if old.is_empty()
            && !new.is_empty()
            && !source.is_main()
            && own_names.all(|it| lacks(new, &it))
        {
            self.give_away(user, &source.has_id(), &source.prefixed(&name))?;
        }
        // A plain log may have brought runs on the source's problems.
        let is_its = format!(
            "({} OR problem_id IN (SELECT problem_id FROM problem_details WHERE details ->> 'source' = '{}'))",
            source.has_id(),
            source.name
        );
        // A user with no handle goes by their name.
        let by_name = (new.is_empty() && !old.is_empty()).then_some(&name);
        for handle in new.iter().filter(|it| lacks(old, it)).chain(by_name) {
            let mut query = self
                .connection
                .prepare("SELECT id FROM users WHERE name COLLATE NOCASE IN (?, ?)")?;
            let namesakes =
                query.query_map([handle, &*source.prefixed(handle)], |row| row.get(0))?;
            for Index(other) in namesakes.collect::<rusqlite::Result<Vec<_>>>()? {
                self.take_over(User::from_index(other), user, &source.name, &is_its)?;
            }
        }
        Ok(())
    }

    fn give_away(&mut self, user: User, condition: &str, name: &str) -> Result<()> {
        if self.has_rows(user, condition)? {
            // The handle may have been a user before, whose name this one took over.
            let former = self.former_names(user)?.into_iter().find(|it| folded(it) == folded(name));
            let name = former.as_deref().unwrap_or(name);
            self.execute(
                "DELETE FROM former_names WHERE name = ? AND user_id = ?",
                params![name, user_id(user)],
            )?;
            self.names.forget(Table::Users);
            let other = User::from_index(self.index(Table::Users, name)?);
            self.move_rows(user, other, condition)?;
        }
        Ok(())
    }

    /// A user who was nothing but the handle is merged into its owner.
    fn take_over(&mut self, from: User, into: User, source: &str, condition: &str) -> Result<()> {
        let profile = self.profile_of(from)?;
        if from == into
            || profile.handles.contains_key(source)
            || !self.has_rows(from, condition)?
        {
            return Ok(());
        }
        self.move_rows(from, into, condition)?;
        if profile == Profile::default()
            && !self.profile_of(into)?.is_hidden()
            && !self.has_rows(from, "true")?
        {
            self.merge_users(&self.name_of(from)?, &self.name_of(into)?)?;
        }
        Ok(())
    }

    fn has_rows(&mut self, user: User, condition: &str) -> Result<bool> {
        let query = format!(
            "SELECT {NAMES} FROM submissions WHERE user_id = {} AND {condition} LIMIT 1",
            user_id(user)
        );
        Ok(!self.rows_of(&query)?.is_empty())
    }

    fn move_rows(&mut self, from: User, into: User, condition: &str) -> Result<()> {
        let (from, into) = (user_id(from), user_id(into));
        let update = format!(
            "UPDATE submissions SET user_id = {into} WHERE user_id = {from} AND {condition} RETURNING {NAMES}"
        );
        let rows = self.rows_of(&update)?;
        rows.iter().rev().for_each(|row| self.note(Change::Delete(row.id)));
        rows.into_iter().for_each(|row| self.note(Change::Restore(row)));
        Ok(())
    }
}
