//! Stores and reads problems' facts, and hides, merges and deletes problems.

use std::mem;

use foldhash::HashMap;
use rusqlite::{Connection, OptionalExtension, params};

use super::contests::{added, json};
use super::names::Table;
use super::rows::{Index, problem_id};
use super::{Error, Result, Store, Transaction};
use crate::base::InputError;
use crate::base::text::quoted;
use crate::logs::{Details, Judge, ProblemInfo, are_twins};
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

fn facts_of(connection: &Connection, id: ProblemId) -> Result<ProblemFacts> {
    let mut query = connection.prepare_cached(&format!("{SELECT} WHERE id = ?"))?;
    query.query_one([problem_id(id)], |row| Ok(read_facts(row)))?
}

fn find(connection: &Connection, code: &str) -> Result<Option<ProblemId>> {
    Ok(Table::Problems.find(connection, code)?.map(ProblemId::from_index))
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

/// What a transaction does to the submissions at its end, in one pass for all problems.
#[derive(Default)]
pub struct Unsettled {
    merged: HashMap<ProblemId, ProblemId>,
    /// Those whose submissions the site is to have again.
    opened: Vec<ProblemId>,
    /// The codes of Codeforces's problems by title, once they are needed.
    titles: Option<HashMap<String, Vec<String>>>,
}

impl Transaction<'_> {
    pub fn uhunt_codes(&self) -> Result<HashMap<u32, String>> {
        uhunt_codes(self.connection)
    }

    /// The problem that stayed after all of this one's merges.
    pub(super) fn survivor(&self, mut id: ProblemId) -> Result<(ProblemId, ProblemFacts)> {
        const MOST_MERGES: usize = 1000;
        for _ in 0..MOST_MERGES {
            let facts = facts_of(self.connection, id)?;
            let Some(code) = &facts.details.same_as else { return Ok((id, facts)) };
            id = find(self.connection, code)?.unwrap_or(id);
        }
        Err(Error::damaged("a problem was merged into none that there is"))
    }

    /// Takes a problem that has just been added.
    pub(super) fn introduce(&mut self, id: ProblemId) -> Result<()> {
        let mut facts = facts_of(self.connection, id)?;
        facts.details.source = self.own_source();
        self.save_problem(id, facts)
    }

    fn own_source(&self) -> Option<String> {
        (!self.source.is_main() && !self.source.has_site_names).then(|| self.source.name.clone())
    }

    pub(super) fn describe_problem(&mut self, info: &ProblemInfo) -> Result<()> {
        let code = self.source.code(&info.code);
        let known = find(self.connection, &code)?;
        let id = match known {
            Some(id) => id,
            None => ProblemId::from_index(self.index(Table::Problems, &code)?),
        };
        let (old, given) = (facts_of(self.connection, id)?, info.clone());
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
        let is_news = new.title != old.title
            || new.details.rating != old.details.rating
            || new.details.tags != old.details.tags;
        let twin = if is_news { self.twin_of(&new)? } else { None };
        if new != old {
            self.counts.problems += 1;
            self.replace_problem(id, &old, new)?;
        }
        if let Some(other) = details.same_as.or(twin) {
            self.problem_for(&other)?;
            let other = find(self.connection, &other)?.unwrap_or(id);
            let (from, into) = (self.survivor(id)?.0, self.survivor(other)?.0);
            if from != into {
                self.merge(from, into, known.is_some())?;
            }
        }
        Ok(())
    }

    /// The code of the same problem in another division, if that came first.
    fn twin_of(&mut self, facts: &ProblemFacts) -> Result<Option<String>> {
        let source = Judge::Codeforces.name();
        let Some(title) = facts.title.clone().filter(|_| self.source.name == source) else {
            return Ok(None);
        };
        if self.unsettled.titles.is_none() {
            let query = format!("{SELECT} WHERE title NOT NULL AND details ->> 'source' = ?");
            let (mut query, mut titles) =
                (self.connection.prepare(&query)?, HashMap::<_, Vec<_>>::default());
            for pair in
                query.query_map([source], |row| Ok((row.get("title")?, row.get("code")?)))?
            {
                let (title, code) = pair?;
                titles.entry(title).or_default().push(code);
            }
            self.unsettled.titles = Some(titles);
        }
        let namesakes = self.unsettled.titles.get_or_insert_default().entry(title).or_default();
        let mut earlier = namesakes.iter().take_while(|it| **it != facts.code);
        let twin = earlier.find(|it| are_twins([it, &facts.code])).cloned();
        namesakes.push(facts.code.clone());
        Ok(twin)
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
            self.note(Change::Problem(moved, Box::new(facts_of(self.connection, moved)?)));
        }
        Ok(Some(pid))
    }

    fn replace_problem(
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

    fn change_details(&mut self, id: ProblemId, change: impl FnOnce(&mut Details)) -> Result<()> {
        let old = facts_of(self.connection, id)?;
        let mut new = old.clone();
        change(&mut new.details);
        self.replace_problem(id, &old, new)
    }

    /// Tidying a former code away must not take the problem that stayed with it.
    fn problem_to_change(&mut self, code: &str) -> Result<ProblemId> {
        self.flush()?;
        let id = find(self.connection, code)?.ok_or_else(|| {
            let cause = format_args!("there is no problem {}", quoted(code));
            Error::NotFound(InputError::new(cause, "give the code that its page shows"))
        })?;
        match self.survivor(id)? {
            (stayed, _) if stayed == id => Ok(id),
            (_, ProblemFacts { code: present, .. }) => Err(Error::conflict(
                format_args!("{} is a former code of {}", quoted(code), quoted(&present)),
                "if you mean that problem, give its present code",
            )),
        }
    }

    pub(super) fn change_problem(
        &mut self,
        code: &str,
        change: impl FnOnce(&mut Details),
    ) -> Result<()> {
        let id = self.problem_to_change(code)?;
        self.change_details(id, change)
    }

    /// Shows the submissions of a problem if its time to hold them has passed.
    pub fn release_problem(&mut self, id: ProblemId, now: u32) -> Result<()> {
        self.change_details(id, |it| _ = it.held_until.take_if(|until| *until <= now))
    }

    /// Returns the number of its submissions.
    pub(super) fn delete_problem(&mut self, code: &str) -> Result<usize> {
        let id = self.problem_to_change(code)?;
        self.settle()?;
        self.change_details(id, |it| it.deleted = true)?;
        Ok(self
            .connection
            .execute("DELETE FROM submissions WHERE problem_id = ?", [problem_id(id)])?)
    }

    pub(super) fn merge_problems(&mut self, from: &str, into: &str) -> Result<()> {
        let ids = (self.problem_to_change(from)?, self.problem_to_change(into)?);
        if ids.0 == ids.1 || self.problem_for(into)?.is_none() {
            let cause = format_args!("{} is the same problem, or has been deleted", quoted(into));
            return Err(Error::conflict(cause, "name two problems that the site has"));
        }
        self.merge(ids.0, ids.1, true)
    }

    fn merge(&mut self, from: ProblemId, into: ProblemId, may_have_rows: bool) -> Result<()> {
        let code = facts_of(self.connection, into)?.code;
        if may_have_rows {
            self.unsettled.merged.insert(from, into);
            self.unsettled.opened.push(into);
        }
        self.change_details(from, |it| it.same_as = Some(code))
    }

    /// The problem that a stored row will have at the end of the transaction.
    #[inline]
    pub(super) fn merged(&self, mut problem: ProblemId) -> ProblemId {
        while let Some(&into) = self.unsettled.merged.get(&problem) {
            problem = into;
        }
        problem
    }

    pub(super) fn settle(&mut self) -> Result<()> {
        self.flush()?;
        let listed = |ids: Vec<ProblemId>| {
            json(&Vec::from_iter(ids.into_iter().map(problem_id))).replace(['[', ']'], "")
        };
        let merged: Vec<_> = self.unsettled.merged.keys().copied().collect();
        if !merged.is_empty() {
            let case = |&from| {
                format!(" WHEN {} THEN {}", problem_id(from), problem_id(self.merged(from)))
            };
            let cases = String::from_iter(merged.iter().map(case));
            let update = format!(
                "UPDATE submissions SET problem_id = CASE problem_id{cases} END WHERE problem_id IN ({})",
                listed(merged)
            );
            self.connection.execute(&update, [])?;
        }
        match mem::take(&mut self.unsettled).opened {
            none if none.is_empty() => Ok(()),
            opened => self.restore_rows(&format!("problem_id IN ({})", listed(opened))),
        }
    }
}
