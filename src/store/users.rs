//! Renames, merges and removes users. A former name stays theirs, since a judge may still send it.

use jiff::Timestamp;
use rusqlite::params;

use super::names::{Table, find_user, removed_handle};
use super::rows::{NAMES, user_id};
use super::{Error, Result, Transaction};
use crate::base::InputError;
use crate::base::text::quoted;
use crate::logs::{Profile, UserInfo};
use crate::ranking::User;
use crate::site::Change;

impl Transaction<'_> {
    /// The new name may be one that someone has given up, but not one that is in use.
    pub fn rename_user(&mut self, old: &str, new: &str) -> Result<()> {
        let new = crate::base::names::name(new).map_err(|error| error.at("the new name"))?;
        let user = self.user_to_change(old)?;
        self.refuse_hidden(user)?;
        let current = self.name_of(user)?;
        if current == new {
            return Ok(());
        }
        if let Some(other) = find_user(self.connection, new)?
            && self.name_of(other)? == new
        {
            return Err(Error::conflict(
                format_args!("there is a user {} already", quoted(new)),
                "choose another name, or merge the two if they are one person",
            ));
        }
        for table in ["former_names", "removed_names"] {
            self.connection.execute(&format!("DELETE FROM {table} WHERE name = ?"), [new])?;
        }
        self.rules.removed.remove(new);
        self.set_name(user, Some(new))?;
        self.note(Change::User(user, Some(new.into())));
        self.add_former_name(user, &current)
    }

    /// Returns the number of submissions that changed hands.
    pub fn merge_users(&mut self, from: &str, into: &str) -> Result<usize> {
        let names = (quoted(from), quoted(into));
        let (given, from, into) = (from, self.user_to_change(from)?, self.user_to_change(into)?);
        if from == into {
            let cause = format_args!("{} and {} are one user already", names.0, names.1);
            return Err(Error::conflict(cause, "name two different users"));
        }
        self.refuse_former_name(given, from)?;
        self.refuse_hidden(from).and(self.refuse_hidden(into))?;
        self.hand_over_profile(from, into)?;
        let update = format!("UPDATE submissions SET user_id = ? WHERE {}", self.sent_by(&[from]));
        let submissions = self.connection.execute(&update, [user_id(into)])?;
        self.merge_names(from, into).map(|()| submissions)
    }

    /// Ends a user who has no submissions left.
    pub(super) fn merge_names(&mut self, from: User, into: User) -> Result<()> {
        self.execute(
            "UPDATE former_names SET user_id = ?2 WHERE user_id = ?1",
            [user_id(from), user_id(into)],
        )?;
        let name = self.name_of(from)?;
        self.set_name(from, None)?;
        self.names.forget(Table::Users);
        self.note(Change::Merge { from, into });
        self.add_former_name(into, &name)
    }

    /// Deletes their submissions, and returns the number of those. None of them is taken again.
    pub fn remove_user(&mut self, name: &str) -> Result<usize> {
        let user = self.user_to_change(name)?;
        self.refuse_former_name(name, user)?;
        let delete =
            format!("DELETE FROM submissions WHERE {} RETURNING {NAMES}", self.sent_by(&[user]));
        let deleted = self.rows_of(&delete)?;
        let last = deleted.iter().map(|row| row.time).max();
        let handles = self.profile_of(user)?.handles;
        let handles = handles
            .iter()
            .flat_map(|(source, own)| own.iter().map(|it| removed_handle(source, it)));
        // A handle may have runs that are not with the user yet.
        let now = last.max(u32::try_from(Timestamp::now().as_second()).ok());
        let names = self.former_names(user)?.into_iter().chain([name.to_owned()]);
        for (name, last) in names.map(|it| (it, last)).chain(handles.map(|it| (it, now))) {
            if let Some(last) = last.max(self.rules.removed.get(&name).copied()) {
                self.execute("REPLACE INTO removed_names VALUES (?, ?)", params![name, last])?;
                self.rules.removed.insert(name, last);
            }
        }
        self.save_profile(user, Profile::default())?;
        self.execute("DELETE FROM former_names WHERE user_id = ?", [user_id(user)])?;
        self.set_name(user, None)?;
        self.note(Change::Remove(user));
        Ok(deleted.len())
    }

    pub(super) fn describe_user(&mut self, names: &UserInfo) -> Result<()> {
        let user = User::from_index(self.index(Table::Users, &names.name)?);
        for former in &names.former {
            match find_user(self.connection, former)? {
                None => self.add_former_name(user, former)?,
                Some(holder) if holder == user => {}
                Some(_) => {
                    let (former, name) = (quoted(former), quoted(&names.name));
                    return Err(Error::conflict(
                        format_args!("{former} is another user here, not a former name of {name}"),
                        "merge the two users first, or leave the former name out",
                    ));
                }
            }
        }
        self.change_profile(user, &names.profile)
    }

    pub(super) fn former_names(&self, user: User) -> Result<Vec<String>> {
        let mut query =
            self.connection.prepare("SELECT name FROM former_names WHERE user_id = ?")?;
        Ok(query.query_map([user_id(user)], |row| row.get(0))?.collect::<rusqlite::Result<_>>()?)
    }

    /// The site could not follow the change, since it does not have them.
    fn refuse_hidden(&self, user: User) -> Result<()> {
        if !self.profile_of(user)?.is_hidden() {
            return Ok(());
        }
        Err(Error::conflict(
            format_args!("{} is hidden", quoted(&self.name_of(user)?)),
            "show the user first",
        ))
    }

    pub(super) fn user_to_change(&mut self, name: &str) -> Result<User> {
        self.flush()?;
        self.names.forget(Table::Users);
        find_user(self.connection, name)?.ok_or_else(|| {
            Error::NotFound(InputError::new(
                format_args!("there is no user {}", quoted(name)),
                "check the spelling and the letter case",
            ))
        })
    }

    /// Tidying a former name away must not take the user who stayed with it.
    fn refuse_former_name(&self, given: &str, user: User) -> Result<()> {
        let present = self.name_of(user)?;
        if present == given {
            return Ok(());
        }
        let cause = format_args!("{} is a former name of {}", quoted(given), quoted(&present));
        Err(Error::conflict(cause, "if you mean that user, give their present name"))
    }

    pub(super) fn name_of(&self, user: User) -> Result<String> {
        let query = "SELECT name FROM users WHERE id = ?";
        Ok(self.connection.prepare_cached(query)?.query_one([user_id(user)], |row| row.get(0))?)
    }

    fn set_name(&self, user: User, name: Option<&str>) -> Result<()> {
        let update = "UPDATE users SET name = ? WHERE id = ?";
        (self.connection).execute(update, params![name, user_id(user)])?;
        Ok(())
    }

    fn add_former_name(&mut self, user: User, name: &str) -> Result<()> {
        let insert = "INSERT INTO former_names VALUES (?, ?)";
        (self.connection).execute(insert, params![name, user_id(user)])?;
        self.note(Change::FormerName(user, name.into()));
        Ok(())
    }
}
