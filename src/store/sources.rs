//! Finds the source that records belong to, and gives their ids and codes the site's form.

use std::borrow::Cow;

use rusqlite::{OptionalExtension, params};

use super::names::Table;
use super::{Error, Result, Transaction, rows};
use crate::base::InputError;
use crate::base::text::quoted;
use crate::logs::{Judge, Key, MAIN, Origin};
use crate::ranking::SubmissionId;
use crate::site::bands::{self, MOST_SOURCES, WIDTH};
use crate::site::{Change, Row};

pub const MAIN_ID: u32 = 1;

#[derive(Clone)]
pub struct Source {
    pub id: u32,
    /// The main source goes by its judge's name too, and handles are under that.
    pub name: String,
    /// Whether the records name users and problems as the site does.
    pub has_site_names: bool,
}

impl Source {
    pub fn is_main(&self) -> bool {
        self.id == MAIN_ID
    }

    /// Whether a plain log may hold the same problems and submissions, under the same codes and ids.
    pub fn has_distinct_codes(&self) -> bool {
        !self.is_main() && Judge::named(&self.name).is_some_and(Judge::has_distinct_codes)
    }

    /// The site's name for a problem or for a stranger who has a user's name.
    pub fn prefixed<'a>(&self, name: &'a str) -> Cow<'a, str> {
        match name.strip_prefix(&self.name).is_some_and(|it| it.starts_with(':')) {
            true => name.into(),
            false => format!("{}:{name}", self.name).into(),
        }
    }

    pub fn has(&self, id: SubmissionId) -> bool {
        bands::locate(id).map_or(MAIN_ID, |it| it.0) == self.id
    }
}

impl Transaction<'_> {
    /// Takes the next records as those of this origin.
    pub(super) fn enter(&mut self, origin: &Origin) -> Result<()> {
        let name = origin.source.as_deref().or(origin.judge.as_deref()).unwrap_or(MAIN);
        let known = self.find_source(name)?;
        let is_for_main = match &origin.source {
            Some(_) => name == MAIN,
            None => known.is_none(),
        };
        let source = match &origin.judge {
            Some(judge) if is_for_main && self.claim_main(judge, origin.source.is_some())? => {
                self.find_source(MAIN)?
            }
            _ => known,
        };
        let source = source.map_or_else(|| self.add_source(name), Ok)?;
        self.source = Source { has_site_names: origin.has_site_names, ..source };
        Ok(())
    }

    pub(super) fn find_source(&self, name: &str) -> Result<Option<Source>> {
        let query = "SELECT id, ifnull(judge, name) FROM sources WHERE ?1 IN (name, judge) ORDER BY id DESC";
        let read = |row: &rusqlite::Row| {
            Ok(Source { id: row.get(0)?, name: row.get(1)?, has_site_names: false })
        };
        Ok(self.connection.prepare_cached(query)?.query_row([name], read).optional()?)
    }

    /// The first self-hosted judge is taken for the one that has sent the plain logs. uHunt is so
    /// only if the site has no problems, or only bare numbers of UVa's. Many judges count from 1000.
    fn claim_main(&mut self, judge: &str, is_asked: bool) -> Result<bool> {
        let are_uvas = "SELECT count(*) = 0 OR max(code + 0 NOT BETWEEN 1000 AND 1999)
                          AND min(coalesce(title, url) IS NULL AND code NOT GLOB '*[^0-9]*'
                                  AND (code + 0 BETWEEN 100 AND 1999 OR code + 0 BETWEEN 10000 AND 13999))
                        FROM problems LEFT JOIN problem_details ON problem_id = id WHERE details ->> 'source' IS NULL";
        let may = match Judge::named(judge) {
            Some(Judge::Uhunt) => {
                is_asked || self.connection.query_one(are_uvas, [], |row| row.get(0))?
            }
            other => other.is_none(),
        };
        let claim = "UPDATE sources SET judge = ?1 WHERE id = 1 AND judge IS NULL AND ?1 NOT IN (SELECT name FROM sources)";
        Ok(may && self.connection.execute(claim, [judge])? > 0)
    }

    pub(super) fn add_source(&mut self, name: &str) -> Result<Source> {
        let id = self
            .connection
            .prepare_cached("INSERT INTO sources (name) VALUES (?)")?
            .insert([name])? as u32;
        if id > MOST_SOURCES {
            let cause = format_args!("a site has at most {MOST_SOURCES} sources");
            return Err(Error::conflict(cause, "name one that it has"));
        }
        Ok(Source { id, name: name.to_owned(), has_site_names: false })
    }

    /// The site's code for a problem of the present source.
    #[inline]
    pub(super) fn site_code<'a>(&self, code: &'a str) -> Result<Cow<'a, str>> {
        if self.source.is_main() || self.source.has_site_names {
            return Ok(code.into());
        }
        let prefixed = self.source.prefixed(code);
        // Even a distinct code has a prefix if the site had another problem under it.
        let is_bare = self.source.has_distinct_codes()
            && Table::Problems.find(self.connection, &prefixed)?.is_none();
        Ok(if is_bare { code.into() } else { prefixed })
    }

    /// The site's id for a submission of the present source, given the rest of its row.
    #[inline]
    pub(super) fn id_of(&mut self, key: &Key, row: &Row) -> Result<SubmissionId> {
        match *key {
            Key::Number(number) if self.source.is_main() => Ok(SubmissionId(number)),
            _ => self.banded_id(key, row),
        }
    }

    fn banded_id(&mut self, key: &Key, row: &Row) -> Result<SubmissionId> {
        // A plain log may have brought it, or an upsolve that had no sources.
        if let Key::Number(number) = *key
            && self.source.has_distinct_codes()
            && let Some(old) = rows::find(self.connection, SubmissionId(number))?
            && self.merged(old.problem) == row.problem
            && (old.user == row.user || old.time == row.time)
        {
            return Ok(old.id);
        }
        if let Some(id) = self.known_id(key)? {
            return Ok(id);
        }
        // A word has no order, so its id comes from its time. A crowded second spills into later ones.
        let words = bands::start_of(self.source.id) + WIDTH;
        let first = (words + u64::from(row.time) * 1000).cast_signed();
        let mut last_in = self
            .connection
            .prepare_cached("SELECT max(id) FROM word_ids WHERE id BETWEEN ? AND ?")?;
        let mut room = 1000;
        let id = loop {
            match last_in
                .query_one([first, first + room - 1], |row| row.get::<_, Option<i64>>(0))?
            {
                Some(last) if last == first + room - 1 => room *= 10,
                last => break last.map_or(first, |it| it + 1),
            }
        };
        let mut insert = self.connection.prepare_cached("INSERT INTO word_ids VALUES (?, ?, ?)")?;
        insert.execute(params![id, self.source.id, key.to_string()])?;
        Ok(SubmissionId(id.cast_unsigned()))
    }

    /// Nothing for a word that has never come.
    fn known_id(&self, key: &Key) -> Result<Option<SubmissionId>> {
        match *key {
            Key::Number(number) if self.source.is_main() => Ok(Some(SubmissionId(number))),
            Key::Number(number @ ..WIDTH) => {
                Ok(Some(SubmissionId(bands::start_of(self.source.id) + number)))
            }
            _ => {
                let mut query = self
                    .connection
                    .prepare_cached("SELECT id FROM word_ids WHERE source_id = ? AND word = ?")?;
                let id = query.query_row(params![self.source.id, key.to_string()], |row| {
                    row.get::<_, i64>(0)
                });
                Ok(id.optional()?.map(|id| SubmissionId(id.cast_unsigned())))
            }
        }
    }

    /// No import brings it back. Returns the number of its copies, of which each member of a team has one.
    pub(super) fn delete_submission(&mut self, source: &str, key: &Key) -> Result<usize> {
        self.flush()?;
        let missing = || {
            let cause = format_args!(
                "the source {} has no submission {}",
                quoted(source),
                quoted(&key.to_string())
            );
            Error::NotFound(InputError::new(
                cause,
                "give the id and the source that an export shows",
            ))
        };
        self.source = self.find_source(source)?.ok_or_else(missing)?;
        let mut copies = self.connection.prepare("SELECT id FROM word_ids WHERE source_id = ?1 AND word > ?2 || '/' AND word < ?2 || '0'")?;
        let copies =
            copies.query_map(params![self.source.id, key.to_string()], |row| row.get(0))?;
        let mut ids: Vec<i64> = copies.collect::<rusqlite::Result<_>>()?;
        ids.extend(self.known_id(key)?.map(|id| id.0.cast_signed()));
        // A public judge would bring a run of a plain log back under an id of its own.
        if let Key::Number(number @ ..WIDTH) = *key
            && let Some(row) =
                rows::find(self.connection, SubmissionId(number))?.filter(|_| self.source.is_main())
            && let Some(judge) = self
                .facts_of(row.problem)?
                .details
                .source
                .filter(|it| Judge::named(it).is_some_and(Judge::has_distinct_codes))
        {
            let judge = self.find_source(&judge)?.map_or_else(|| self.add_source(&judge), Ok)?;
            ids.push((bands::start_of(judge.id) + number).cast_signed());
        }
        self.flush()?;
        let mut count = 0;
        for id in ids {
            count += self.connection.execute("DELETE FROM submissions WHERE id = ?", [id])?;
            self.note(Change::Delete(SubmissionId(id.cast_unsigned())));
            self.execute("INSERT OR IGNORE INTO deleted_submissions VALUES (?)", [id])?;
            self.rules.deleted.insert(id.cast_unsigned());
        }
        if count == 0 { Err(missing()) } else { Ok(count) }
    }
}
