//! Changes that are stored together or not at all.

use std::mem;

use foldhash::HashSet;
use parking_lot::RwLock;
use rusqlite::Connection;
use serde::{Deserialize, Serialize};

use super::handles::Changed;
use super::names::{Names, Table};
use super::problem_edits::Unsettled;
use super::rows::{self, NAMES, ROWS_AT_ONCE};
use super::rules::Rules;
use super::sources::{MAIN_ID, Source};
use super::{Error, Result, Store};
use crate::base::text::quoted;
use crate::base::{Action, InputError};
use crate::logs::{MAIN, Origin, Record, Submission};
use crate::ranking::{SubmissionId, User};
use crate::site::{Change, Row, Site, bands};

/// What a transaction did with the records that it was given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    pub new: usize,
    pub unchanged: usize,
    pub rejudged: usize,
    /// Those that were deleted, or whose user or problem was.
    pub left_out: usize,
    /// Those whose facts it changed.
    pub problems: usize,
    /// Those that it changed.
    pub lists: usize,
}

/// What a submission does to the table.
pub(super) enum Effect {
    New,
    Unchanged,
    Rejudged,
}

/// What a part of a transaction did, and what a site in memory must apply after the commit.
pub(super) type Part = Result<(Counts, Vec<Change>)>;

/// Dropping it undoes everything. After an error, that is all that is left to do with it.
pub struct Transaction<'a> {
    pub(super) connection: &'a Connection,
    pub(super) names: &'a mut Names,
    pub(super) rules: Rules,
    /// Where the rules go back to after a commit.
    kept_rules: &'a mut Option<Rules>,
    /// That of the next records.
    pub(super) source: Source,
    pub(super) unsettled: Unsettled,
    /// They take effect before the next submission.
    pub(super) changed_handles: Vec<Changed>,
    /// What comes with a submission must not replace the title or the link that the operator has set.
    pub keeps_titles: bool,
    pub(super) counts: Counts,
    /// Kept only during a [part](Self::part).
    changes: Option<Vec<Change>>,
    earlier_parts: Vec<Part>,
    /// It holds all that was committed before this.
    site: Option<&'a RwLock<Site>>,
    /// New rows that wait to fill a statement.
    waiting: Vec<Row>,
    /// No id is outside these bounds, so a log that runs forward or backward needs no look-ups.
    ids: (u64, u64),
    is_committed: bool,
}

impl Store {
    pub fn transaction(&mut self) -> Result<Transaction<'_>> {
        self.connection.execute_batch("BEGIN IMMEDIATE")?;
        let mut transaction = Transaction {
            connection: &self.connection,
            names: &mut self.names,
            rules: Rules::default(),
            kept_rules: &mut self.rules,
            source: Source { id: MAIN_ID, name: MAIN.to_owned(), has_site_names: false },
            unsettled: Unsettled::default(),
            changed_handles: Vec::new(),
            keeps_titles: false,
            counts: Counts::default(),
            changes: None,
            earlier_parts: Vec::new(),
            site: None,
            waiting: Vec::with_capacity(ROWS_AT_ONCE),
            ids: (0, 0),
            is_committed: false,
        };
        transaction.ids = rows::id_range(transaction.connection, 1..=u64::MAX >> 1)?;
        transaction.rules = transaction
            .kept_rules
            .take()
            .map_or_else(|| Rules::read(transaction.connection), Ok)?;
        transaction.enter(&Origin::default())?;
        Ok(transaction)
    }

    /// Each edit can be refused alone. The outer error is one that undoes them all.
    pub(super) fn commit_group(
        &mut self,
        site: &RwLock<Site>,
        edits: impl IntoIterator<Item: FnOnce(&mut Transaction) -> Result<()>>,
    ) -> Result<Vec<Part>> {
        let mut transaction = self.transaction()?;
        transaction.site = Some(site);
        edits.into_iter().try_for_each(|edit| transaction.part(edit))?;
        let parts = mem::take(&mut transaction.earlier_parts);
        transaction.commit().map(|_| parts)
    }
}

impl Transaction<'_> {
    pub fn add(&mut self, record: &Record) -> Result<()> {
        match record {
            Record::Submission(submission) => self.submit(submission),
            Record::Problem(info) => self.describe_problem(info),
            Record::List(list) => self.replace_list(list),
            Record::User(user) => self.describe_user(user),
            Record::Origin(origin) => self.enter(origin),
        }
    }

    /// As [`Self::add`], for a record that may be older than the site.
    pub fn add_from_file(&mut self, record: &Record) -> Result<()> {
        match record {
            Record::Submission(submission) => self.take(submission, rows::revised_by_file),
            other => self.add(other),
        }
    }

    pub fn submit(&mut self, submission: &Submission) -> Result<()> {
        self.take(submission, rows::revised)
    }

    #[inline]
    fn take(&mut self, submission: &Submission, revised: impl Fn(Row, Row) -> Row) -> Result<()> {
        if !self.changed_handles.is_empty() {
            self.settle_handles()?;
        }
        let Some(row) = self.row_of(submission)? else { return Ok(()) };
        let old = self.stored(&row)?;
        let row = old.map_or(row, |old| revised(old, row));
        match self.count(old, &row)? {
            Effect::New => {
                self.ids = (self.ids.0.min(row.id.0), self.ids.1.max(row.id.0));
                self.waiting.push(row);
                if self.waiting.len() == ROWS_AT_ONCE {
                    self.flush()?;
                }
            }
            Effect::Unchanged => {}
            Effect::Rejudged => rows::update(self.connection, &row)?,
        }
        self.note(Change::Submission(row));
        Ok(())
    }

    /// Takes what is stored under the row's id. A known id is a rejudge, unless it is clearly
    /// another submission.
    #[inline]
    pub(super) fn count(&mut self, old: Option<Row>, row: &Row) -> Result<Effect> {
        let old = old.map(|old| Row { problem: self.merged(old.problem), ..old });
        let (count, effect) = match old {
            None => (&mut self.counts.new, Effect::New),
            Some(old) if old == *row => (&mut self.counts.unchanged, Effect::Unchanged),
            Some(old) if (old.user, old.problem) == (row.user, row.problem) => {
                (&mut self.counts.rejudged, Effect::Rejudged)
            }
            // A handle has changed hands since. Under the main source's plain names, it is more likely a fault.
            Some(old)
                if (old.problem, old.time) == (row.problem, row.time)
                    && (bands::floor(row.id).0 > 0 || self.has_handles()) =>
            {
                self.note(Change::Delete(old.id));
                (&mut self.counts.rejudged, Effect::Rejudged)
            }
            Some(old) => return Err(self.id_taken(&old, row)?),
        };
        *count += 1;
        Ok(effect)
    }

    fn has_handles(&self) -> bool {
        self.source.has_distinct_codes() || self.rules.handles.contains_key(&self.source.name)
    }

    /// Quicker than one at a time, because the look-ups of names overlap.
    pub fn add_all(&mut self, records: &[Record]) -> Result<()> {
        self.names.warm(records.iter());
        records.iter().try_for_each(|it| self.add(it))
    }

    /// Nothing for one that is left out, which is then counted.
    #[inline]
    pub(super) fn row_of(&mut self, submission: &Submission) -> Result<Option<Row>> {
        // In this order, a deleted problem's submissions bring no users.
        if let Some(problem) = self.problem_for(&self.site_code(&submission.problem)?)?
            && let Some(user) = self.sender(submission)?
        {
            let language = submission.language.as_deref();
            let mut row = Row {
                id: SubmissionId::default(),
                time: submission.time,
                user,
                problem,
                verdict: submission.verdict.on_site(),
                runtime: submission.runtime,
                memory_kb: submission.memory_kb,
                language: language.map(|name| self.index(Table::Languages, name)).transpose()?,
            };
            row.id = self.id_of(&submission.id, &row)?;
            if !self.rules.deleted.contains(&row.id.0) {
                return Ok(Some(row));
            }
        }
        self.counts.left_out += 1;
        Ok(None)
    }

    /// The SQL that holds for these users' rows. An index on users would slow every insert, so a
    /// running site names the ids, and other writes need not wait for a scan.
    pub(super) fn sent_by(&self, users: &[User]) -> String {
        let sent =
            format!("user_id IN ({})", rows::listed(users.iter().copied().map(rows::user_id)));
        let Some(site) = self.site.map(RwLock::read) else { return sent };
        let mut ids = Vec::from_iter(users.iter().flat_map(|&user| site.stored_ids(user)));
        let users = HashSet::from_iter(users);
        let earlier = self.earlier_parts.iter().flatten().map(|(_, changes)| changes);
        for change in earlier.chain(&self.changes).flatten() {
            match change {
                Change::Submission(row) | Change::Restore(row) if users.contains(&row.user) => {
                    ids.push(row.id);
                }
                Change::Merge { into, .. } if users.contains(into) => return sent,
                _ => {}
            }
        }
        format!("id IN ({}) AND {sent}", rows::listed(ids.iter().map(|id| id.0.cast_signed())))
    }

    /// Gives the site the rows for which some SQL holds.
    pub(super) fn restore_rows(&mut self, condition: &str) -> Result<()> {
        if self.changes.is_some() {
            let rows = self.rows_of(&format!(
                "SELECT {NAMES} FROM submissions WHERE {condition} ORDER BY id"
            ))?;
            rows.into_iter().for_each(|row| self.note(Change::Restore(row)));
        }
        Ok(())
    }

    pub(super) fn rows_of(&mut self, statement: &str) -> Result<Vec<Row>> {
        self.flush()?;
        Ok(self
            .connection
            .prepare(statement)?
            .query_map([], rows::read)?
            .collect::<rusqlite::Result<_>>()?)
    }

    pub fn commit(mut self) -> Result<Counts> {
        self.settle()?;
        self.connection.execute_batch("COMMIT")?;
        *self.kept_rules = Some(mem::take(&mut self.rules));
        self.is_committed = true;
        Ok(self.counts)
    }

    fn part(&mut self, edit: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.connection.execute_batch("SAVEPOINT part")?;
        self.enter(&Origin::default())?;
        (self.changes, self.keeps_titles) = (Some(Vec::new()), false);
        let done = edit(self).and_then(|()| self.settle());
        let counts = mem::take(&mut self.counts);
        let changes = self.changes.take().unwrap_or_default();
        match &done {
            Ok(()) => {}
            Err(error @ Error::Storage(_)) => return Err(error.clone()),
            Err(_) => {
                self.connection.execute_batch("ROLLBACK TO part")?;
                self.waiting.clear();
                self.changed_handles.clear();
                *self.names = Names::default();
                (self.rules, self.unsettled) =
                    (Rules::read(self.connection)?, Unsettled::default());
            }
        }
        self.connection.execute_batch("RELEASE part")?;
        self.earlier_parts.push(done.map(|()| (counts, changes)));
        Ok(())
    }

    #[inline]
    pub(super) fn note(&mut self, change: Change) {
        if let Some(changes) = &mut self.changes {
            changes.push(change);
        }
    }

    pub(super) fn flush(&mut self) -> Result<()> {
        rows::insert(self.connection, &self.waiting)?;
        self.waiting.clear();
        Ok(())
    }

    #[inline]
    fn stored(&mut self, row: &Row) -> Result<Option<Row>> {
        if !(self.ids.0..=self.ids.1).contains(&row.id.0) {
            return Ok(None);
        }
        if self.waiting.iter().any(|waiting| waiting.id == row.id) {
            self.flush()?;
        }
        rows::find(self.connection, row.id)
    }

    #[cold]
    fn id_taken(&self, old: &Row, new: &Row) -> Result<Error> {
        let whose = |row: &Row| {
            let query =
                "SELECT name, code FROM users, problems WHERE users.id = ? AND problems.id = ?";
            let ids = [rows::user_id(row.user), rows::problem_id(row.problem)];
            self.connection.query_one(query, ids, |row| {
                let (user, problem) = <(String, String)>::try_from(row)?;
                Ok(format!("by {} for problem {}", quoted(&user), quoted(&problem)))
            })
        };
        let id = bands::locate(old.id).map_or(old.id.0, |it| it.1 % bands::WIDTH);
        let mut word = self.connection.prepare("SELECT word FROM word_ids WHERE id = ?")?;
        let id =
            word.query_row([old.id.0.cast_signed()], |row| row.get(0)).unwrap_or(id.to_string());
        let error = InputError::new(
            format_args!("submission {id} is {}, not {}", whose(old)?, whose(new)?),
            "give each submission an id of its own; if the user has a new name, rename them first",
        );
        Ok(Error::Conflict(error.offer("if it is of another judge", Action::NameSource)))
    }
}

impl Drop for Transaction<'_> {
    fn drop(&mut self) {
        if !self.is_committed {
            *self.names = Names::default();
            // It fails only if SQLite has rolled back by itself, as it does on a full disk.
            let _ = self.connection.execute_batch("ROLLBACK");
        }
    }
}
