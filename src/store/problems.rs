//! Stores and reads problems' facts.

use foldhash::HashMap;
use rusqlite::{Connection, OptionalExtension, params};

use super::contests::{added, json};
use super::names::Table;
use super::rows::{Index, problem_id};
use super::{Error, Result, Store, Transaction};
use crate::base::names::folded;
use crate::base::text::quoted;
use crate::logs::{Details, ProblemInfo};
use crate::ranking::Millis;
use crate::site::{Change, ProblemFacts, ProblemId};

/// uHunt's API gives a user's solves as a bit for each pid, so a pid must stay small.
const LARGEST_IMPORTED_PID: u32 = 100_000;

pub const SELECT: &str = "SELECT id, code, pid, title, url, time_limit_ms, uhunt_pid, details
                          FROM problems LEFT JOIN problem_details ON problem_id = id";

/// Reads a row of [`SELECT`].
pub fn read_facts(row: &rusqlite::Row) -> Result<ProblemFacts> {
    Ok(ProblemFacts {
        code: row.get(1)?,
        pid: row.get(2)?,
        title: row.get(3)?,
        url: row.get(4)?,
        time_limit: row.get::<_, Option<u32>>(5)?.map(Millis),
        uhunt_pid: row.get(6)?,
        details: added(row, "details")?,
    })
}

/// The code of each problem that has a `uhunt_pid`.
fn uhunt_codes(connection: &Connection) -> Result<HashMap<u32, String>> {
    let query = "SELECT uhunt_pid, code FROM problems WHERE uhunt_pid IS NOT NULL";
    let mut query = connection.prepare(query)?;
    let pairs = query.query_map([], |row| <(u32, String)>::try_from(row))?;
    Ok(pairs.collect::<rusqlite::Result<_>>()?)
}

impl Store {
    pub fn uhunt_codes(&self) -> Result<HashMap<u32, String>> {
        uhunt_codes(&self.connection)
    }
}

impl Transaction<'_> {
    pub fn uhunt_codes(&self) -> Result<HashMap<u32, String>> {
        uhunt_codes(self.connection)
    }

    pub(super) fn facts_of(&self, id: ProblemId) -> Result<ProblemFacts> {
        let mut query = self.connection.prepare_cached(&format!("{SELECT} WHERE id = ?"))?;
        query.query_one([problem_id(id)], |row| Ok(read_facts(row)))?
    }

    pub(super) fn find_problem(&self, code: &str) -> Result<Option<ProblemId>> {
        Ok(Table::Problems.find(self.connection, code)?.map(ProblemId::from_index))
    }

    /// The problem that stayed after all of this one's merges.
    pub(super) fn survivor(&self, mut id: ProblemId) -> Result<(ProblemId, ProblemFacts)> {
        const MOST_MERGES: usize = 1000;
        for _ in 0..MOST_MERGES {
            let facts = self.facts_of(id)?;
            let Some(code) = &facts.details.same_as else { return Ok((id, facts)) };
            id = self.find_problem(code)?.unwrap_or(id);
        }
        Err(Error::damaged("a problem was merged into none that there is"))
    }

    /// Takes a problem that has just been added.
    pub(super) fn introduce(&mut self, id: ProblemId) -> Result<()> {
        let mut facts = self.facts_of(id)?;
        facts.details.source = self.own_source();
        self.save_problem(id, facts)
    }

    fn own_source(&self) -> Option<String> {
        (!self.source.is_main() && !self.source.has_site_names).then(|| self.source.name.clone())
    }

    pub(super) fn describe_problem(&mut self, info: &ProblemInfo) -> Result<()> {
        let mut code = self.site_code(&info.code)?;
        let mut known = self.find_problem(&code)?;
        if self.source.has_distinct_codes()
            && let Some(id) = known
            && is_another(&self.facts_of(id)?, info)
        {
            (code, known) = (self.source.prefixed(&info.code), None);
        }
        let id = match known {
            Some(id) => id,
            None => ProblemId::from_index(self.index(Table::Problems, &code)?),
        };
        let (old, given) = (self.facts_of(id)?, info.clone());
        let (was, details) = (old.details.clone(), given.details);
        let (keeps, is_own) =
            (self.keeps_titles, self.source.is_main() && details.source.is_none());
        let chosen = |given: Option<String>, old: &Option<String>| {
            given.filter(|_| !keeps || old.is_none()).or(old.clone())
        };
        let new = ProblemFacts {
            code: old.code.clone(),
            pid: given
                .uhunt_pid
                .map(|pid| self.free_pid(id, pid, is_own))
                .transpose()?
                .flatten()
                .unwrap_or(old.pid),
            title: chosen(given.title, &old.title),
            url: chosen(given.url, &old.url),
            time_limit: given.time_limit.or(old.time_limit),
            uhunt_pid: given.uhunt_pid.or(old.uhunt_pid),
            details: Details {
                source: details.source.or(was.source).or(self.own_source()),
                tags: details.tags.or(was.tags),
                rating: details.rating.or(was.rating),
                solvers: details.solvers.or(was.solvers),
                hidden_by_judge: details.hidden_by_judge.or(was.hidden_by_judge),
                hidden: details.hidden.or(was.hidden),
                held_until: details.held_until.or(was.held_until),
                deleted: details.deleted || was.deleted,
                same_as: was.same_as,
            },
        };
        let pair = match details.same_as {
            Some(code) => {
                self.problem_for(&code)?;
                self.find_problem(&code)?.map(|other| (id, other))
            }
            None if new != old => self.twins(id, &new)?,
            None => None,
        };
        if new != old {
            self.counts.problems += 1;
            self.replace_problem(id, &old, new)?;
        }
        let Some((from, into)) = pair else { return Ok(()) };
        let (from, into) = (self.survivor(from)?.0, self.survivor(into)?.0);
        if from == into { Ok(()) } else { self.merge(from, into, from != id || known.is_some()) }
    }

    /// Makes uHunt's id available as a problem's pid, if it can be one. Where uHunt is the site's
    /// own judge, a problem that has it only by chance gets another.
    fn free_pid(&mut self, id: ProblemId, pid: u32, is_own: bool) -> Result<Option<u32>> {
        let query = "SELECT code FROM problems WHERE uhunt_pid = ? AND id != ?";
        let mut query = self.connection.prepare_cached(query)?;
        let owner = query.query_row(params![pid, problem_id(id)], |row| row.get::<_, String>(0));
        if let Some(owner) = owner.optional()? {
            return Err(Error::conflict(
                format_args!("uHunt's id {pid} belongs to problem {}", quoted(&owner)),
                "keep uHunt's problems in one source",
            ));
        }
        if !(1..=LARGEST_IMPORTED_PID).contains(&pid) || !is_own {
            return Ok(None);
        }
        let update = "UPDATE problems SET pid = (SELECT max(pid) + 1 FROM problems)
                      WHERE pid = ? AND id != ? RETURNING id";
        let mut update = self.connection.prepare_cached(update)?;
        let moved = update.query_one(params![pid, problem_id(id)], |row| row.get(0));
        if let Some(moved) = moved.optional()?.map(|Index(it)| ProblemId::from_index(it)) {
            self.note(Change::Problem(moved, Box::new(self.facts_of(moved)?)));
        }
        Ok(Some(pid))
    }

    pub(super) fn replace_problem(
        &mut self,
        id: ProblemId,
        old: &ProblemFacts,
        new: ProblemFacts,
    ) -> Result<()> {
        if (&new.details.same_as, new.details.deleted)
            != (&old.details.same_as, old.details.deleted)
        {
            self.names.forget(Table::Problems);
        }
        if new.details.is_open() && !old.details.is_open() {
            self.unsettled.opened.push(id);
        }
        let update = "UPDATE problems SET (pid, uhunt_pid, title, url, time_limit_ms) = (?, ?, ?, ?, ?) WHERE id = ?";
        let limit = new.time_limit.map(|limit| limit.0);
        self.execute(
            update,
            params![new.pid, new.uhunt_pid, new.title, new.url, limit, problem_id(id)],
        )?;
        self.save_problem(id, new)
    }

    fn save_problem(&mut self, id: ProblemId, facts: ProblemFacts) -> Result<()> {
        match facts.details == Details::default() {
            true => {
                self.execute("DELETE FROM problem_details WHERE problem_id = ?", [problem_id(id)])?
            }
            false => self.execute(
                "REPLACE INTO problem_details VALUES (?, ?)",
                params![problem_id(id), json(&facts.details)],
            )?,
        }
        self.note(Change::Problem(id, Box::new(facts)));
        Ok(())
    }
}

/// Whether a problem of the site's own has only its code in common with a public judge's.
fn is_another(own: &ProblemFacts, public: &ProblemInfo) -> bool {
    let titles = own.title.as_deref().zip(public.title.as_deref());
    own.details.source.is_none()
        && own.url != public.url
        && titles.is_some_and(|(own, public)| !folded(own).contains(&folded(public)))
}
