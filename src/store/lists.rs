//! Stores and reads problem lists.

use rusqlite::{Connection, params};

use super::{Result, Transaction};
use crate::logs::{ProblemList, Section};
use crate::site::Change;

impl Transaction<'_> {
    /// A list with no sections removes the list of its name.
    pub(super) fn replace_list(&mut self, list: &ProblemList) -> Result<()> {
        let mut list = list.clone();
        for (code, _) in list.sections.iter_mut().flat_map(|it| &mut it.problems) {
            *code = self.site_code(code)?.into_owned();
        }
        let (connection, name) = (self.connection, &list.name);
        if read_list(connection, name)? == list {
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
        self.note(Change::List(Box::new(list)));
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
