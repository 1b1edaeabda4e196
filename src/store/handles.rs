//! Lets stored submissions follow a change of handles, with one pass over them for any number of changes.
//!
//! A row does not keep the handle that it came under. Where that leaves a doubt, it stays, and the
//! next reading of its log moves it.

use std::collections::BTreeSet;
use std::collections::hash_map::Entry;
use std::mem;

use foldhash::{HashMap, HashSet};
use rusqlite::params;

use super::names::{Table, find_user};
use super::rows::{Index, NAMES, user_id};
use super::sources::Source;
use super::{Result, Transaction};
use crate::base::names::folded;
use crate::logs::{Judge, Profile};
use crate::ranking::User;
use crate::site::{Change, ProblemId, Row};

/// A user's handles on one source.
pub struct Changed {
    pub user: User,
    pub source: String,
    pub old: BTreeSet<String>,
    pub new: BTreeSet<String>,
}

/// Numbers of submissions.
#[derive(Default)]
pub struct Moves {
    pub gained: usize,
    pub given_back: usize,
    pub set_aside: usize,
}

/// The rows of all users who may gain or lose some.
type Histories = HashMap<User, Vec<Row>>;

fn missing<'a>(
    these: &'a BTreeSet<String>,
    from: &'a BTreeSet<String>,
) -> impl Iterator<Item = &'a String> {
    these.iter().filter(|one| from.iter().all(|it| folded(it) != folded(one)))
}

impl Transaction<'_> {
    pub(super) fn settle_handles(&mut self) -> Result<Moves> {
        let mut moves = Moves::default();
        if self.changed_handles.is_empty() {
            return Ok(moves);
        }
        let mut named = HashMap::<String, Vec<User>>::default();
        let mut query =
            self.connection.prepare("SELECT name, id FROM users WHERE name NOT NULL")?;
        for pair in query.query_map([], |row| <(String, Index)>::try_from(row))? {
            let (name, Index(user)) = pair?;
            named.entry(folded(&name)).or_default().push(User::from_index(user));
        }
        let (mut changes, mut users) = (Vec::new(), Vec::new());
        for changed in mem::take(&mut self.changed_handles) {
            let source = match self.find_source(&changed.source)? {
                Some(source) => source,
                // A plain log may have brought runs on its problems.
                None if Judge::named(&changed.source).is_some_and(Judge::has_distinct_codes) => {
                    self.add_source(&changed.source)?
                }
                None => continue,
            };
            // A user with no handle goes by their name.
            let by_name = changed.new.is_empty().then(|| self.name_of(changed.user)).transpose()?;
            let names = missing(&changed.new, &changed.old).chain(&by_name);
            let names = names.flat_map(|it| [folded(it), folded(&source.prefixed(it))]);
            let namesakes = Vec::from_iter(
                names
                    .filter_map(|it| named.get(&it))
                    .flatten()
                    .copied()
                    .filter(|&it| it != changed.user),
            );
            users.extend(
                namesakes.iter().copied().chain((!changed.old.is_empty()).then_some(changed.user)),
            );
            changes.push((changed, source, namesakes));
        }
        let mut histories = Histories::default();
        if !users.is_empty() {
            let select = format!("SELECT {NAMES} FROM submissions WHERE {}", self.sent_by(&users));
            for row in self.rows_of(&select)? {
                histories.entry(row.user).or_default().push(row);
            }
        }
        let mut problems = HashMap::default();
        let changing = HashSet::from_iter(changes.iter().map(|it| it.0.user));
        for (changed, source, namesakes) in changes {
            self.give_up(&changed, &source, &mut histories, &mut moves)?;
            let own = match problems.entry(source.id) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(unknown) => unknown.insert(self.problems_of(&source)?),
            };
            let is_its = |row: &mut Row| source.has(row.id) || own.contains(&row.problem);
            for other in namesakes {
                let (profile, rows) =
                    (self.profile_of(other)?, histories.entry(other).or_default());
                if profile.handles.contains_key(&changed.source) {
                    continue;
                }
                let moved = Vec::from_iter(rows.extract_if(.., is_its));
                // One who was nothing but the handle becomes a former name of its owner.
                let goes = !moved.is_empty()
                    && rows.is_empty()
                    && profile == Profile::default()
                    && !changing.contains(&other);
                moves.gained += moved.len();
                moved.into_iter().try_for_each(|row| self.move_row(row, changed.user))?;
                if goes && !self.profile_of(changed.user)?.is_hidden() {
                    self.merge_names(other, changed.user)?;
                }
            }
        }
        Ok(moves)
    }

    fn problems_of(&self, source: &Source) -> Result<HashSet<ProblemId>> {
        let mut query = self
            .connection
            .prepare("SELECT problem_id FROM problem_details WHERE details ->> 'source' = ?")?;
        let ids = query.query_map([&source.name], |row| {
            row.get(0).map(|Index(it)| ProblemId::from_index(it))
        })?;
        Ok(ids.collect::<rusqlite::Result<_>>()?)
    }

    /// Takes from a user what came under the handles that they no longer have.
    fn give_up(
        &mut self,
        changed: &Changed,
        source: &Source,
        histories: &mut Histories,
        moves: &mut Moves,
    ) -> Result<()> {
        let (user, mut dropped) =
            (changed.user, Vec::from_iter(missing(&changed.old, &changed.new).cloned()));
        for former in self.former_names(user)? {
            if let Some(handle) = dropped.iter_mut().find(|it| folded(it) == folded(&former)) {
                self.free_name(&former)?;
                *handle = former;
            }
        }
        let own = histories
            .entry(user)
            .or_default()
            .extract_if(.., |row| !dropped.is_empty() && source.has(row.id));
        let own = Vec::from_iter(own);
        let is_public = Judge::named(&source.name).is_some() && !source.is_main();
        if is_public && !dropped.is_empty() {
            // The next reading brings back those of the other handles.
            self.follow_anew(&source.name, &changed.new)?;
        }
        let other = if own.is_empty() {
            return Ok(());
        } else if is_public {
            moves.set_aside += own.len();
            // Those of several handles cannot be told apart, so no one handle may claim them.
            let handles = Vec::from_iter(changed.old.iter().cloned()).join("+");
            self.stranger(&source.prefixed(&handles))?
        } else if dropped.len() == changed.old.len() {
            moves.given_back += own.len();
            User::from_index(self.index(Table::Users, &dropped[0])?)
        } else {
            return Ok(());
        };
        own.iter().try_for_each(|&row| self.move_row(row, other))?;
        let moved = own.into_iter().map(|row| Row { user: other, ..row });
        histories.entry(other).or_default().extend(moved);
        Ok(())
    }

    /// The user who has this name now, and who is hidden if they are new.
    fn stranger(&mut self, name: &str) -> Result<User> {
        self.free_name(name)?;
        if let Some(known) = find_user(self.connection, name)? {
            return Ok(known);
        }
        let user = User::from_index(self.index(Table::Users, name)?);
        self.change_profile(user, &Profile { hidden: Some(true), ..Profile::default() })?;
        Ok(user)
    }

    /// It does nothing unless that is a former name.
    fn free_name(&mut self, name: &str) -> Result<()> {
        if self.connection.execute("DELETE FROM former_names WHERE name = ?", [name])? > 0 {
            self.note(Change::FreeName(name.into()));
            self.names.forget(Table::Users);
        }
        Ok(())
    }

    fn move_row(&mut self, row: Row, user: User) -> Result<()> {
        self.execute(
            "UPDATE submissions SET user_id = ? WHERE id = ?",
            params![user_id(user), row.id.0.cast_signed()],
        )?;
        self.note(Change::Delete(row.id));
        self.note(Change::Restore(Row { user, ..row }));
        Ok(())
    }
}
