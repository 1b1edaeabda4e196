//! Reads the whole database as of one moment: into a [`Site`], or record by record.

use rayon::prelude::*;
use rusqlite::{Connection, OpenFlags};

use super::rows::{self, Index};
use super::scan::{ALL_IDS, Ids, Known};
use super::{Error, Result, Store, connect, problems};
use crate::logs::{ProblemInfo, ProblemList, Record, Submission, UserNames};
use crate::ranking::User;
use crate::site::{Change, ProblemFacts, ProblemId, Site};

/// Ids can be spread unevenly, so there are more parts than threads.
const PARTS_PER_THREAD: u64 = 8;
/// A narrower range of ids is not worth a connection.
const NARROWEST_PART: u64 = if cfg!(test) { 10 } else { 50_000 };

impl Store {
    pub fn load(&self) -> Result<Site> {
        let snapshot = self.connection.unchecked_transaction()?;
        let catalogue = Catalogue::read(&snapshot)?;
        let known = catalogue.known();
        let read_part =
            |path, ids| known.read_part(&connect(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?, ids);
        // Several connections see the same rows only while nobody else may write.
        let parts = match &self.writer_lock {
            Some(writer_lock) => (id_parts(&snapshot)?.into_par_iter())
                .map(|ids| read_part(&writer_lock.path, ids))
                .collect::<Result<_>>()?,
            None => vec![known.read_part(&snapshot, ALL_IDS)?],
        };
        Ok(Site::build(&catalogue.into_changes(), parts))
    }

    /// Passes on every problem in order of pid, every list, every user in order of uid, and then
    /// every submission in order of id.
    pub fn export<E: From<Error>>(
        &self,
        mut sink: impl FnMut(Record) -> std::result::Result<(), E>,
    ) -> std::result::Result<(), E> {
        let snapshot = (self.connection.unchecked_transaction()).map_err(Error::from)?;
        let catalogue = Catalogue::read(&snapshot)?;
        let mut problems: Vec<_> = catalogue.problems.iter().collect();
        problems.sort_by_key(|(facts, _)| facts.pid);
        for (facts, uhunt_pid) in problems {
            sink(Record::Problem(ProblemInfo {
                code: facts.code.clone(),
                title: facts.title.clone(),
                url: facts.url.clone(),
                time_limit: facts.time_limit,
                uhunt_pid: *uhunt_pid,
            }))?;
        }
        for list in &catalogue.lists {
            sink(Record::List(list.clone()))?;
        }
        for user in catalogue.users.iter().flatten() {
            sink(Record::User(user.clone()))?;
        }
        catalogue.known().each_row(&snapshot, |row| {
            let user = catalogue.users[row.user.index() as usize].as_ref();
            let language = |index| catalogue.languages[index as usize].as_str().into();
            sink(Record::Submission(Submission {
                id: row.id,
                time: row.time,
                user: user.map_or("", |user| &user.name).into(),
                problem: (&catalogue.problems[row.problem.index()].0.code).into(),
                verdict: row.verdict,
                runtime: row.runtime,
                memory_kb: row.memory_kb,
                language: row.language.map(language),
            }))
        })
    }
}

fn id_parts(connection: &Connection) -> Result<Vec<Ids>> {
    let (first, last) = rows::id_range(connection)?;
    let parts = PARTS_PER_THREAD * rayon::current_num_threads() as u64;
    let width = (last.saturating_sub(first) / parts + 1).max(NARROWEST_PART);
    let part = |start: u64| [start, last.min(start + (width - 1))].map(u64::cast_signed);
    Ok((first..=last).step_by(width as usize).map(part).collect())
}

/// All but the submissions, each at its index.
struct Catalogue {
    users: Vec<Option<UserNames>>,
    /// Each with its `uhunt_pid`.
    problems: Vec<(ProblemFacts, Option<u32>)>,
    languages: Vec<String>,
    lists: Vec<ProblemList>,
}

impl Catalogue {
    fn read(connection: &Connection) -> Result<Self> {
        let mut users = numbered(connection, "SELECT id, name FROM users", |row| {
            let former = Vec::new();
            Ok((row.get::<_, Option<String>>(1)?).map(|name| UserNames { name, former }))
        })?;
        let mut former =
            connection.prepare("SELECT user_id, name FROM former_names ORDER BY name")?;
        for pair in former.query_map([], |row| <(Index, String)>::try_from(row))? {
            let (Index(index), name) = pair?;
            let Some(Some(user)) = users.get_mut(index as usize) else {
                return Err(Error::damaged("a former name belongs to no user"));
            };
            user.former.push(name);
        }
        Ok(Self {
            users,
            problems: numbered(connection, problems::SELECT, |row| {
                Ok((problems::read_facts(row)?, row.get(6)?))
            })?,
            languages: numbered(connection, "SELECT id, name FROM languages", |row| row.get(1))?,
            lists: problems::read_lists(connection)?,
        })
    }

    fn known(&self) -> Known {
        Known {
            users: self.users.iter().map(Option::is_some).collect(),
            problems: self.problems.len(),
            languages: self.languages.len(),
        }
    }

    fn into_changes(self) -> Vec<Change> {
        let mut changes = Vec::new();
        for (user, names) in (0..).map(User::from_index).zip(self.users) {
            let (name, former) = names.map(|it| (it.name.into(), it.former)).unzip();
            changes.push(Change::User(user, name));
            let former = former.into_iter().flatten();
            changes.extend(former.map(|name| Change::FormerName(user, name.into())));
        }
        for (id, (facts, _)) in (0..).map(ProblemId::from_index).zip(self.problems) {
            changes.push(Change::Problem(id, Box::new(facts)));
        }
        changes.extend((self.languages.into_iter()).map(|name| Change::Language(name.into())));
        changes.extend((self.lists.into_iter()).map(|list| Change::List(Box::new(list))));
        changes
    }
}

/// Reads a table whose first column counts from 1.
fn numbered<T>(
    connection: &Connection,
    select: &str,
    read: impl Fn(&rusqlite::Row) -> rusqlite::Result<T>,
) -> Result<Vec<T>> {
    let mut query = connection.prepare(&format!("{select} ORDER BY id"))?;
    let (mut found, mut all) = (query.query([])?, Vec::new());
    while let Some(row) = found.next()? {
        if row.get::<_, Index>(0)?.0 as usize != all.len() {
            let id = all.len() + 1;
            return Err(Error::damaged(format_args!("`{select}` lacks id {id}")));
        }
        all.push(read(row)?);
    }
    Ok(all)
}
