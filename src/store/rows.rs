//! A [`Row`] to and from the table of submissions.

use std::num::NonZeroU32;
use std::ops::RangeInclusive;
use std::sync::LazyLock;

use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ValueRef};
use rusqlite::{Connection, OptionalExtension, Statement};

use super::Result;
use crate::base::Verdict;
use crate::ranking::{Millis, SubmissionId, User};
use crate::site::{ProblemId, Row};

pub const NAMES: &str =
    "id, time, user_id, problem_id, verdict, runtime_ms, memory_kb, language_id";
pub const COLUMNS: usize = 8;
/// One statement for many rows saves SQLite a walk down the tree for each.
pub const ROWS_AT_ONCE: usize = 100;

/// An id of a user, a problem or a language, as the index from 0 that memory knows it by.
pub struct Index(pub u32);

impl FromSql for Index {
    #[inline]
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        Ok(Self(NonZeroU32::column_result(value)?.get() - 1))
    }
}

pub fn user_id(user: User) -> i64 {
    i64::from(user.index()) + 1
}

pub fn problem_id(problem: ProblemId) -> i64 {
    problem.index() as i64 + 1
}

/// Reads a row of the columns [`NAMES`].
pub fn read(row: &rusqlite::Row) -> rusqlite::Result<Row> {
    let invalid = || FromSqlError::Other("a submission holds a value that cannot be".into());
    Ok(decode(|column| row.get_ref_unwrap(column)).ok_or_else(invalid)?)
}

#[inline(always)]
pub fn decode<'a>(column: impl Fn(usize) -> ValueRef<'a>) -> Option<Row> {
    let optional = |at| match column(at) {
        ValueRef::Null => Some(None),
        ValueRef::Integer(number) => u32::try_from(number).ok().map(Some),
        _ => None,
    };
    let index = |id: u32| id.checked_sub(1);
    let (ValueRef::Integer(id @ 1..), ValueRef::Text(verdict)) = (column(0), column(4)) else {
        return None;
    };
    Some(Row {
        id: SubmissionId(id.unsigned_abs()),
        time: optional(1)??,
        user: User::from_index(index(optional(2)??)?),
        problem: ProblemId::from_index(index(optional(3)??)?),
        verdict: *Verdict::ON_SITE.iter().find(|it| it.site_code().as_bytes() == verdict)?,
        runtime: optional(5)?.map(Millis),
        memory_kb: optional(6)?,
        language: optional(7)?.map_or(Some(None), |id| index(id).map(Some))?,
    })
}

pub fn find(connection: &Connection, id: SubmissionId) -> Result<Option<Row>> {
    static FIND: LazyLock<String> =
        LazyLock::new(|| format!("SELECT {NAMES} FROM submissions WHERE id = ?"));
    let mut find = connection.prepare_cached(&FIND)?;
    Ok(find.query_row([id.0.cast_signed()], read).optional()?)
}

/// The smallest and the largest id within bounds, or an empty range.
pub fn id_range(connection: &Connection, bounds: RangeInclusive<u64>) -> Result<(u64, u64)> {
    let query = "SELECT (SELECT min(id) FROM submissions WHERE id BETWEEN ?1 AND ?2),
                        (SELECT max(id) FROM submissions WHERE id BETWEEN ?1 AND ?2)";
    let mut query = connection.prepare_cached(query)?;
    let bounds = [*bounds.start(), *bounds.end()].map(u64::cast_signed);
    let ids = query.query_one(bounds, |row| <(Option<i64>, Option<i64>)>::try_from(row))?;
    let id = |id: i64| id.max(0).unsigned_abs();
    Ok((ids.0.map_or(u64::MAX, id), ids.1.map_or(0, id)))
}

/// Adds rows whose ids are new.
pub fn insert(connection: &Connection, rows: &[Row]) -> Result<()> {
    // OR FAIL spares SQLite a journal for each statement: the whole transaction is undone anyway.
    fn statement(rows: usize) -> String {
        let values = vec!["(?,?,?,?,?,?,?,?)"; rows].join(",");
        format!("INSERT OR FAIL INTO submissions VALUES {values}")
    }
    static MANY: LazyLock<String> = LazyLock::new(|| statement(ROWS_AT_ONCE));
    static ONE: LazyLock<String> = LazyLock::new(|| statement(1));
    if rows.len() == ROWS_AT_ONCE {
        return execute(&mut *connection.prepare_cached(&MANY)?, rows);
    }
    let mut one = connection.prepare_cached(&ONE)?;
    rows.chunks(1).try_for_each(|row| execute(&mut one, row))
}

/// What stands once a submission is given again. A report that leaves a field out does not erase
/// it, except that a running time and a size go with their verdict.
pub fn revised(old: Row, new: Row) -> Row {
    let same_run = Some(old).filter(|old| old.verdict == new.verdict);
    Row {
        runtime: new.runtime.or(same_run.and_then(|it| it.runtime)),
        memory_kb: new.memory_kb.or(same_run.and_then(|it| it.memory_kb)),
        language: new.language.or(old.language),
        ..new
    }
}

/// A file may be older than the site, so its pending row is no news of a rejudge.
pub fn revised_by_file(old: Row, new: Row) -> Row {
    let is_stale = new.verdict == Verdict::Pending && old.verdict != Verdict::Pending;
    let Row { verdict, runtime, memory_kb, .. } = if is_stale { old } else { new };
    revised(old, Row { verdict, runtime, memory_kb, ..new })
}

pub fn update(connection: &Connection, row: &Row) -> Result<()> {
    let update = "UPDATE submissions
        SET time = ?2, user_id = ?3, verdict = ?5, runtime_ms = ?6, memory_kb = ?7, language_id = ?8
        WHERE id = ?1";
    execute(&mut *connection.prepare_cached(update)?, &[*row])
}

fn execute(statement: &mut Statement, rows: &[Row]) -> Result<()> {
    for (row, at) in rows.iter().zip((1..).step_by(COLUMNS)) {
        statement.raw_bind_parameter(at, row.id.0.cast_signed())?;
        statement.raw_bind_parameter(at + 1, row.time)?;
        statement.raw_bind_parameter(at + 2, user_id(row.user))?;
        statement.raw_bind_parameter(at + 3, problem_id(row.problem))?;
        statement.raw_bind_parameter(at + 4, row.verdict.site_code())?;
        statement.raw_bind_parameter(at + 5, row.runtime.map(|runtime| runtime.0))?;
        statement.raw_bind_parameter(at + 6, row.memory_kb)?;
        statement.raw_bind_parameter(at + 7, row.language.map(|index| index + 1))?;
    }
    statement.raw_execute()?;
    Ok(())
}

/// For SQL's `IN`.
pub fn listed(ids: impl IntoIterator<Item = i64>) -> String {
    Vec::from_iter(ids.into_iter().map(|it| it.to_string())).join(",")
}
