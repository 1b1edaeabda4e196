//! Reads the whole database as of one moment: into a [`Site`], or record by record.

use std::mem;

use jiff::Timestamp;
use rayon::prelude::*;
use rusqlite::{Connection, OpenFlags, OptionalExtension};

use super::contests::from_json;
use super::rows::{self, Index};
use super::scan::{ALL_IDS, Ids, Known};
use super::sources::MAIN_ID;
use super::{Error, Result, Store, connect, followed, lists, problems};
use crate::logs::{
    Key, MAIN, Origin, ProblemInfo, ProblemList, Profile, Record, Submission, UserInfo,
};
use crate::ranking::User;
use crate::site::bands::{self, WIDTH};
use crate::site::{Change, ProblemFacts, ProblemId, Site};

/// Ids can be spread unevenly, so there are more parts than threads.
const PARTS_PER_THREAD: u64 = 8;
/// A narrower range of ids is not worth a connection.
const NARROWEST_PART: u64 = if cfg!(test) { 10 } else { 50_000 };

impl Store {
    pub fn load(&self) -> Result<Site> {
        let snapshot = self.connection.unchecked_transaction()?;
        let mut catalogue = Catalogue::read(&snapshot)?;
        // A writer ends a hold in the database itself, once it has loaded the site.
        if self.connection.is_readonly(rusqlite::MAIN_DB)? {
            for facts in &mut catalogue.problems {
                facts
                    .details
                    .held_until
                    .take_if(|it| i64::from(*it) <= Timestamp::now().as_second());
            }
        }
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
        let mut changes = catalogue.into_changes();
        changes.extend(
            followed::read_all(&snapshot)?.into_iter().map(|it| Change::Follow(Box::new(it))),
        );
        Ok(Site::build(&changes, parts))
    }

    /// Whether any source but the main one has submissions.
    pub fn has_other_sources(&self) -> Result<bool> {
        let query = "SELECT EXISTS (SELECT 1 FROM submissions WHERE id BETWEEN ? AND ?)";
        let ids = [bands::start_of(MAIN_ID + 1), bands::ALL.end - 1].map(u64::cast_signed);
        Ok(self.connection.query_one(query, ids, |row| row.get(0))?)
    }

    /// Passes on every problem in order of pid, every list, every user in order of uid, and then
    /// every submission in order of id, source by source.
    pub fn export<E: From<Error>>(
        &self,
        mut sink: impl FnMut(Record) -> std::result::Result<(), E>,
    ) -> std::result::Result<(), E> {
        let snapshot = (self.connection.unchecked_transaction()).map_err(Error::from)?;
        let catalogue = Catalogue::read(&snapshot)?;
        let mut problems: Vec<_> = catalogue.problems.iter().collect();
        // A merged one comes after that which stayed.
        problems.sort_by_key(|facts| (facts.details.same_as.is_some(), facts.pid));
        for facts in problems {
            let ProblemFacts { code, title, url, time_limit, uhunt_pid, details, .. } =
                facts.clone();
            sink(ProblemInfo { code, title, url, time_limit, uhunt_pid, details }.into())?;
        }
        for list in &catalogue.lists {
            sink(Record::List(list.clone()))?;
        }
        for user in catalogue.users.iter().flatten() {
            sink(Record::User(Box::new(user.clone())))?;
        }
        let read = |row: &rusqlite::Row| Ok(<(u32, String, Option<String>)>::try_from(row)?);
        let sources = numbered(&snapshot, "SELECT id, name, judge FROM sources", read)?;
        let mut words =
            snapshot.prepare("SELECT word FROM word_ids WHERE id = ?").map_err(Error::from)?;
        let mut last_source = MAIN_ID;
        catalogue.known().each_row(&snapshot, |row| {
            let is_a_sources =
                |&(source, _): &(u32, _)| (MAIN_ID..=sources.len() as u32).contains(&source);
            let (source, number) = bands::locate(row.id).filter(is_a_sources).unwrap_or((0, 0));
            let word = (number >= WIDTH)
                .then(|| words.query_row([row.id.0.cast_signed()], |it| it.get(0)).optional());
            let (source, id) = match word.transpose().map_err(Error::from)?.flatten() {
                Some(word) => (source, Key::Word(word)),
                None if source > MAIN_ID && (1..WIDTH).contains(&number) => {
                    (source, Key::Number(number))
                }
                None => (MAIN_ID, Key::Number(row.id.0)),
            };
            if mem::replace(&mut last_source, source) != source {
                let name = (source != MAIN_ID).then(|| sources[source as usize - 1].1.clone());
                sink(Record::Origin(Origin {
                    has_site_names: name.is_some(),
                    source: name,
                    judge: None,
                }))?;
            }
            let user = catalogue.users[row.user.index() as usize].as_ref();
            let language = |index| catalogue.languages[index as usize].as_str().into();
            sink(Record::Submission(Submission {
                id,
                time: row.time,
                user: user.map_or("", |user| &user.name).into(),
                problem: (&catalogue.problems[row.problem.index()].code).into(),
                verdict: row.verdict,
                runtime: row.runtime,
                memory_kb: row.memory_kb,
                language: row.language.map(language),
            }))
        })?;
        // Last, so that it changes the meaning of no other record.
        match sources.into_iter().find_map(|it| it.2) {
            None => Ok(()),
            judge => sink(Record::Origin(Origin {
                source: Some(MAIN.to_owned()),
                judge,
                has_site_names: false,
            })),
        }
    }
}

/// The bands of other sources lie far above the main source's ids, and are a part of their own.
fn id_parts(connection: &Connection) -> Result<Vec<Ids>> {
    // An id below 1 is damage, which reading it reports.
    let mut all = vec![[i64::MIN, 0]];
    for [low, high] in [[1, bands::ALL.start - 1], [bands::ALL.start, u64::MAX >> 1]] {
        let (first, last) = rows::id_range(connection, low..=high)?;
        let parts = PARTS_PER_THREAD * rayon::current_num_threads() as u64;
        let width = (last.saturating_sub(first) / parts + 1).max(NARROWEST_PART);
        let part = |start: u64| [start, last.min(start + (width - 1))].map(u64::cast_signed);
        all.extend((first..=last).step_by(width as usize).map(part));
    }
    Ok(all)
}

/// All but the submissions, each at its index.
struct Catalogue {
    users: Vec<Option<UserInfo>>,
    problems: Vec<ProblemFacts>,
    languages: Vec<String>,
    lists: Vec<ProblemList>,
}

impl Catalogue {
    fn read(connection: &Connection) -> Result<Self> {
        let mut users = numbered(connection, "SELECT id, name FROM users", |row| {
            Ok(row
                .get::<_, Option<String>>(1)?
                .map(|name| UserInfo { name, ..UserInfo::default() }))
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
        let mut profiles = connection.prepare("SELECT user_id, profile FROM profiles")?;
        let mut found = profiles.query([])?;
        while let Some(row) = found.next()? {
            if let Some(Some(user)) = users.get_mut(row.get::<_, Index>(0)?.0 as usize) {
                user.profile = from_json(row, "profile")?;
            }
        }
        Ok(Self {
            users,
            problems: numbered(connection, problems::SELECT, problems::read_facts)?,
            languages: numbered(connection, "SELECT id, name FROM languages", |row| {
                Ok(row.get(1)?)
            })?,
            lists: lists::read_lists(connection)?,
        })
    }

    fn known(&self) -> Known {
        let hidden = (0..)
            .zip(&self.users)
            .filter(|it| it.1.as_ref().is_some_and(|it| it.profile.is_hidden()));
        let closed = (0..).zip(&self.problems).filter(|it| !it.1.details.is_open());
        Known {
            hidden_users: hidden.map(|it| User::from_index(it.0)).collect(),
            closed_problems: closed.map(|it| ProblemId::from_index(it.0)).collect(),
            users: self.users.iter().map(Option::is_some).collect(),
            problems: self.problems.len(),
            languages: self.languages.len(),
        }
    }

    fn into_changes(self) -> Vec<Change> {
        let mut changes = Vec::new();
        for (user, names) in (0..).map(User::from_index).zip(self.users) {
            let Some(UserInfo { name, former, profile }) =
                names.filter(|it| !it.profile.is_hidden())
            else {
                changes.push(Change::User(user, None));
                continue;
            };
            changes.push(Change::User(user, Some(name.into())));
            changes.extend(former.into_iter().map(|name| Change::FormerName(user, name.into())));
            changes.extend(
                (profile != Profile::default()).then(|| Change::Profile(user, Box::new(profile))),
            );
        }
        for (id, facts) in (0..).map(ProblemId::from_index).zip(self.problems) {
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
    read: impl Fn(&rusqlite::Row) -> Result<T>,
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
