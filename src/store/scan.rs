//! Reads a range of submissions in order of id, each checked to refer to what exists.

use std::sync::{Arc, mpsc};

use foldhash::HashSet;
use rusqlite::Connection;
use rusqlite::functions::{Aggregate, Context, FunctionFlags};

use super::rows::{self, COLUMNS, NAMES};
use super::{Error, Result};
use crate::ranking::User;
use crate::site::{LogPart, ProblemId, Row};

/// The first and the last of some ids.
pub type Ids = [i64; 2];
pub const ALL_IDS: Ids = [i64::MIN, i64::MAX];

/// What a row may refer to.
#[derive(Clone)]
pub struct Known {
    /// By index, whether the user is still there.
    pub users: Arc<[bool]>,
    pub problems: usize,
    pub languages: usize,
    /// Those whose submissions a site leaves out.
    pub hidden_users: HashSet<User>,
    pub closed_problems: HashSet<ProblemId>,
}

impl Known {
    #[inline]
    fn covers(&self, row: &Row) -> bool {
        self.users.get(row.user.index() as usize) == Some(&true)
            && row.problem.index() < self.problems
            && (row.language).is_none_or(|index| (index as usize) < self.languages)
    }

    pub fn each_row<E: From<Error>>(
        &self,
        connection: &Connection,
        mut sink: impl FnMut(&Row) -> std::result::Result<(), E>,
    ) -> std::result::Result<(), E> {
        let query = format!("SELECT {NAMES} FROM submissions ORDER BY id");
        let mut query = connection.prepare(&query).map_err(Error::from)?;
        let mut found = query.raw_query();
        while let Some(columns) = found.next().map_err(Error::from)? {
            match rows::read(columns) {
                Ok(row) if self.covers(&row) => sink(&row)?,
                _ => return Err(invalid(columns.get(0).map_err(Error::from)?).into()),
            }
        }
        Ok(())
    }

    /// SQLite hands rows to an aggregate function much faster than it returns them one by one.
    pub fn read_part(&self, connection: &Connection, ids: Ids) -> Result<LogPart> {
        let (deliver, part) = mpsc::channel();
        let known = self.clone();
        let flags = FunctionFlags::SQLITE_DIRECTONLY;
        connection.create_aggregate_function(
            "pack",
            COLUMNS as i32,
            flags,
            Pack { known, deliver },
        )?;
        let query = format!("SELECT pack({NAMES}) FROM submissions WHERE id BETWEEN ? AND ?");
        match connection.query_one(&query, ids, |row| row.get(0))? {
            Some(id) => Err(invalid(id)),
            None => Ok(part.try_recv().unwrap_or_default()),
        }
    }
}

fn invalid(id: i64) -> Error {
    Error::damaged(format_args!("submission {id} holds a value that cannot be"))
}

/// Its SQL result is the id of the first row that is invalid, if there is one.
struct Pack {
    known: Known,
    deliver: mpsc::Sender<LogPart>,
}

#[derive(Default)]
struct Packing {
    part: LogPart,
    last_id: u64,
    invalid: Option<i64>,
}

impl Aggregate<Packing, Option<i64>> for Pack {
    fn init(&self, _: &mut Context<'_>) -> rusqlite::Result<Packing> {
        Ok(Packing::default())
    }

    fn step(&self, values: &mut Context<'_>, packing: &mut Packing) -> rusqlite::Result<()> {
        match rows::decode(|column| values.get_raw(column)) {
            // A sound table is walked in order of id.
            Some(row) if self.known.covers(&row) && row.id.0 > packing.last_id => {
                packing.last_id = row.id.0;
                let Known { hidden_users, closed_problems, .. } = &self.known;
                if hidden_users.contains(&row.user) || closed_problems.contains(&row.problem) {
                    packing.part.absent.push((row.user, row.id));
                } else {
                    packing.part.push(&row);
                }
            }
            _ => _ = packing.invalid.get_or_insert(values.get(0)?),
        }
        Ok(())
    }

    fn finalize(
        &self,
        _: &mut Context<'_>,
        packing: Option<Packing>,
    ) -> rusqlite::Result<Option<i64>> {
        let Packing { part, invalid, .. } = packing.unwrap_or_default();
        let _ = self.deliver.send(part);
        Ok(invalid)
    }
}
