//! Stores and reads problems' facts and problem lists.

use foldhash::HashMap;
use rusqlite::{Connection, OptionalExtension, params};

use super::names::Table;
use super::rows::{Index, problem_id};
use super::{Error, Result, Store, Transaction};
use crate::base::text::quoted;
use crate::logs::{ProblemInfo, ProblemList, Section};
use crate::ranking::Millis;
use crate::site::{Change, ProblemFacts, ProblemId};

/// uHunt's API gives a user's solves as a bit for each pid, so a pid must stay small.
const LARGEST_IMPORTED_PID: u32 = 100_000;

pub const SELECT: &str = "SELECT id, code, pid, title, url, time_limit_ms, uhunt_pid FROM problems";

/// Reads a row of [`SELECT`].
pub fn read_facts(row: &rusqlite::Row) -> rusqlite::Result<ProblemFacts> {
    Ok(ProblemFacts {
        code: row.get(1)?,
        pid: row.get(2)?,
        title: row.get(3)?,
        url: row.get(4)?,
        time_limit: row.get::<_, Option<u32>>(5)?.map(Millis),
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

    pub(super) fn describe_problem(&mut self, info: &ProblemInfo) -> Result<()> {
        let id = ProblemId::from_index(self.index(Table::Problems, &info.code)?);
        let pid = match info.uhunt_pid {
            Some(pid) => self.free_pid(id, pid)?,
            None => None,
        };
        let given = "ifnull(?2, pid), ifnull(?3, uhunt_pid), ifnull(?4, title), ifnull(?5, url),
                     ifnull(?6, time_limit_ms)";
        let columns = "pid, uhunt_pid, title, url, time_limit_ms";
        let mut update = self.connection.prepare_cached(&format!(
            "UPDATE problems SET ({columns}) = ({given})
             WHERE id = ?1 AND ({columns}) IS NOT ({given})"
        ))?;
        let limit = info.time_limit.map(|limit| limit.0);
        let ProblemInfo { title, url, .. } = info;
        if update.execute(params![problem_id(id), pid, info.uhunt_pid, title, url, limit])? > 0 {
            self.counts.problems += 1;
            self.note_problem(id)?;
        }
        Ok(())
    }

    /// Makes uHunt's id available as a problem's pid, if it can be one. A problem that has it only
    /// by chance gets another.
    fn free_pid(&mut self, id: ProblemId, pid: u32) -> Result<Option<u32>> {
        let query = "SELECT code FROM problems WHERE uhunt_pid = ? AND id != ?";
        let mut query = self.connection.prepare_cached(query)?;
        let owner = query.query_row(params![pid, problem_id(id)], |row| row.get::<_, String>(0));
        if let Some(owner) = owner.optional()? {
            return Err(Error::conflict(
                format_args!("uHunt's id {pid} belongs to problem {}", quoted(&owner)),
                "keep the problems of different judges in different databases",
            ));
        }
        if !(1..=LARGEST_IMPORTED_PID).contains(&pid) {
            return Ok(None);
        }
        let update = "UPDATE problems SET pid = (SELECT max(pid) + 1 FROM problems)
                      WHERE pid = ? AND id != ? RETURNING id";
        let mut update = self.connection.prepare_cached(update)?;
        let moved = update.query_one(params![pid, problem_id(id)], |row| row.get(0));
        if let Some(Index(moved)) = moved.optional()? {
            self.note_problem(ProblemId::from_index(moved))?;
        }
        Ok(Some(pid))
    }

    pub(super) fn note_problem(&mut self, id: ProblemId) -> Result<()> {
        let mut query = (self.connection).prepare_cached(&format!("{SELECT} WHERE id = ?"))?;
        let facts = query.query_one([problem_id(id)], read_facts)?;
        self.note(Change::Problem(id, Box::new(facts)));
        Ok(())
    }

    /// A list with no sections removes the list of its name.
    pub(super) fn replace_list(&mut self, list: &ProblemList) -> Result<()> {
        let (connection, name) = (self.connection, &list.name);
        if read_list(connection, name)? == *list {
            return Ok(());
        }
        connection.execute("DELETE FROM list_sections WHERE list = ?", [name])?;
        connection.execute("DELETE FROM list_problems WHERE list = ?", [name])?;
        let mut add_section = connection.prepare("INSERT INTO list_sections VALUES (?,?,?,?,?)")?;
        let mut add_problem = connection.prepare("INSERT INTO list_problems VALUES (?,?,?,?,?)")?;
        for (number, section) in (1u32..).zip(&list.sections) {
            let [chapter, heading, subheading] = [0, 1, 2].map(|at| section.headings.get(at));
            add_section.execute(params![name, number, chapter, heading, subheading])?;
            for (position, (code, starred)) in (1u32..).zip(&section.problems) {
                add_problem.execute(params![name, number, position, code, starred])?;
            }
        }
        self.counts.lists += 1;
        self.note(Change::List(Box::new(list.clone())));
        Ok(())
    }
}

/// In order of name.
pub fn read_lists(connection: &Connection) -> Result<Vec<ProblemList>> {
    let mut names = connection.prepare("SELECT DISTINCT list FROM list_sections ORDER BY list")?;
    let names = names.query_map([], |row| row.get::<_, String>(0))?;
    names.map(|name| read_list(connection, &name?)).collect()
}

fn read_list(connection: &Connection, name: &str) -> Result<ProblemList> {
    let mut sections = connection.prepare_cached(
        "SELECT section, chapter, heading, subheading FROM list_sections
         WHERE list = ? ORDER BY section",
    )?;
    let mut problems = connection.prepare_cached(
        "SELECT code, starred FROM list_problems WHERE list = ? AND section = ? ORDER BY position",
    )?;
    let sections = sections.query_map([name], |row| {
        let headings: [Option<String>; 3] = [row.get(1)?, row.get(2)?, row.get(3)?];
        let key = params![name, row.get::<_, i64>(0)?];
        let problems = problems.query_map(key, |row| <(String, bool)>::try_from(row))?;
        Ok(Section {
            headings: headings.into_iter().flatten().collect(),
            problems: problems.collect::<rusqlite::Result<_>>()?,
        })
    })?;
    Ok(ProblemList { name: name.to_owned(), sections: sections.collect::<rusqlite::Result<_>>()? })
}
