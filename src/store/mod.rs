//! The site's SQLite database, which is the truth. The `.sql` files here have its tables.
//!
//! One process at a time may write, and any number may read beside it. A commit is on disk when
//! it returns.

mod bulk;
mod club;
mod contests;
mod edit;
mod error;
mod followed;
mod handles;
mod lists;
mod load;
mod names;
mod problem_edits;
mod problems;
mod profiles;
mod reader;
mod rows;
mod rules;
mod scan;
mod sorter;
mod sources;
#[cfg(test)]
mod tests;
mod transaction;
mod users;
mod writer;
mod writer_lock;

use crate::base::{Action, InputError};
use std::fs::File;
use std::path::Path;

use rusqlite::{Connection, ErrorCode, OpenFlags, ffi};

pub use edit::Edit;
pub use error::{Error, Result};
pub use transaction::{Counts, Transaction};
pub use writer::{Receipt, Writer};
pub use writer_lock::beside;

use names::Names;
use rules::Rules;
use writer_lock::WriterLock;

/// "UpSo" in ASCII.
const APPLICATION_ID: i32 = 0x5570_536f;
/// Step `n` turns schema version `n` into `n + 1`.
const MIGRATIONS: [&str; 5] = [
    include_str!("schema.sql"),
    include_str!("contests.sql"),
    concat!(include_str!("locks.sql"), include_str!("programs.sql")),
    include_str!("club.sql"),
    concat!(include_str!("removed.sql"), include_str!("sources.sql")),
];

pub struct Store {
    connection: Connection,
    names: Names,
    rules: Option<Rules>,
    /// Held by the one process that may write to a file.
    writer_lock: Option<WriterLock>,
    /// See [`reader::unchanging`].
    _reader_lock: Option<File>,
}

impl Store {
    /// Opens a database as its only writer, and makes it if there is none.
    pub fn open(path: &Path) -> Result<Self> {
        if path.exists() {
            schema_version(&connect(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?)?;
        }
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE;
        let connection = connect(path, flags)?;
        // Only a writer can undo an unfinished journal, and see what lies under it.
        schema_version(&connection)?;
        let writer_lock = WriterLock::take(path)?;
        connection.execute_batch(
            "PRAGMA page_size = 16384;
             PRAGMA journal_mode = WAL;
             PRAGMA synchronous = FULL;
             PRAGMA fullfsync = ON;
             PRAGMA temp_store = MEMORY;
             PRAGMA cache_size = -4096;
             PRAGMA journal_size_limit = 67108864;",
        )?;
        Self::migrated(connection, Some(writer_lock))
    }

    /// Opens a database that exists, whether or not another process is writing to it.
    pub fn open_read_only(path: &Path) -> Result<Self> {
        let no_site = || {
            Error::Storage(
                InputError::new("there is no site here", "check the path of its database")
                    .offer("to name another", Action::NameDatabase)
                    .offer("to make one", Action::Import),
            )
        };
        if !path.exists() {
            return Err(no_site());
        }
        let connection = connect(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
        let first_read = connection.execute_batch("SELECT 1 FROM sqlite_schema LIMIT 0");
        let is_shut_out = matches!(
            first_read.err().and_then(|it| it.sqlite_error_code()),
            Some(ErrorCode::CannotOpen | ErrorCode::ReadOnly)
        );
        let (connection, lock) =
            is_shut_out.then(|| reader::unchanging(path)).flatten().unwrap_or((connection, None));
        match schema_version(&connection)? {
            0 => return Err(no_site()),
            1..5 => {
                connection.pragma_update(None, "temp_store", "MEMORY")?;
                connection.execute_batch(
                    &include_str!("sources.sql").replace("CREATE TABLE", "CREATE TEMP TABLE"),
                )?;
            }
            _ => {}
        }
        Ok(Self { _reader_lock: lock, ..Self::new(connection, None) })
    }

    /// Writes all of it, as of one moment, to a file that is empty.
    pub fn copy_to(&self, path: &Path) -> Result<()> {
        let path = Path::new(".").join(path);
        self.connection.execute("VACUUM INTO ?", [path.to_string_lossy()])?;
        Ok(())
    }

    /// A database that touches no file and ends with the process.
    pub fn in_memory() -> Result<Self> {
        Self::migrated(Connection::open_in_memory()?, None)
    }

    fn migrated(mut connection: Connection, writer_lock: Option<WriterLock>) -> Result<Self> {
        let version = schema_version(&connection)?;
        if version < MIGRATIONS.len() {
            let transaction = connection.transaction()?;
            transaction.execute_batch(&MIGRATIONS[version..].concat())?;
            transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
            transaction.pragma_update(None, "user_version", MIGRATIONS.len() as u32)?;
            transaction.commit()?;
        }
        Ok(Self::new(connection, writer_lock))
    }

    fn new(connection: Connection, writer_lock: Option<WriterLock>) -> Self {
        connection.set_prepared_statement_cache_capacity(64);
        Self { connection, names: Names::default(), rules: None, writer_lock, _reader_lock: None }
    }
}

fn connect(path: &Path, flags: OpenFlags) -> Result<Connection> {
    if path.is_dir() {
        let remedy = "name a file in it, such as upsolve.db";
        return Err(Error::storage("this is a folder", remedy));
    }
    // With a folder in front, SQLite cannot take the name for a URI or for ":memory:".
    let path = Path::new(".").join(path);
    let flags = flags | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    Ok(Connection::open_with_flags(path, flags)?)
}

/// 0 for an empty file. It writes nothing.
fn schema_version(connection: &Connection) -> Result<usize> {
    let query = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
                 FROM pragma_application_id, pragma_user_version";
    let found = connection.query_one(query, [], |row| <(i32, i32, u32)>::try_from(row));
    // Ours has such a journal only if the process that was making it was killed.
    let is_unfinished =
        |error: &ffi::Error| error.extended_code.get() == ffi::SQLITE_READONLY_ROLLBACK;
    if found.as_ref().is_err_and(|error| error.sqlite_error().is_some_and(is_unfinished)) {
        return Ok(0);
    }
    match found? {
        (0, 0, 0) => Ok(0),
        (APPLICATION_ID, version @ 1.., _) if version as usize <= MIGRATIONS.len() => {
            Ok(version as usize)
        }
        (APPLICATION_ID, version @ 1.., _) => Err(Error::storage(
            format_args!(
                "a newer upsolve wrote this database (schema {version}; this one knows {}), \
                 and it was left untouched",
                MIGRATIONS.len()
            ),
            "install the newer upsolve",
        )),
        _ => Err(Error::foreign()),
    }
}
