//! The lock that makes one process a database's only writer, and tells others where it serves.

use std::fs::{File, TryLockError};
use std::io::{self, Write};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use super::{Error, Result, Store};

pub(super) struct WriterLock {
    pub path: PathBuf,
    lock: File,
}

/// The lock is on a file of its own, because closing a second handle to the database would drop
/// SQLite's locks. The system releases it however the process ends.
pub(super) fn lock_path(database: &Path) -> PathBuf {
    beside(database, "-lock")
}

/// The file whose name is a database's and a suffix.
pub fn beside(database: &Path, suffix: &str) -> PathBuf {
    let mut name = database.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

impl WriterLock {
    pub fn take(path: &Path) -> Result<Self> {
        let failed = |error| {
            let cause = format_args!("cannot lock the database: {error}");
            Error::storage(cause, "check that you may write to its folder")
        };
        let path = path.canonicalize().map_err(failed)?;
        let lock = File::options().write(true).create(true).truncate(false).open(lock_path(&path));
        let lock = lock.map_err(failed)?;
        match lock.try_lock() {
            Ok(()) => lock.set_len(0).map(|()| Self { path, lock }).map_err(failed),
            Err(TryLockError::Error(error)) => Err(failed(error)),
            Err(TryLockError::WouldBlock) => Err(Error::storage(
                "another upsolve is serving or changing this database",
                "wait for it to finish, or stop it",
            )),
        }
    }
}

impl Store {
    /// Lets [`Self::server_of`] find this process. On a full disk it cannot, and the site goes on.
    pub fn advertise(&self, address: SocketAddr) {
        if let Some(WriterLock { lock, .. }) = &self.writer_lock {
            let _ = (&*lock).write_all(address.to_string().as_bytes());
        }
    }

    /// Where the process that has a database open is serving it, if one is.
    pub fn server_of(path: &Path) -> Option<SocketAddr> {
        let lock = File::open(lock_path(&path.canonicalize().ok()?)).ok()?;
        let is_held = matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock));
        is_held.then(|| io::read_to_string(lock).ok()?.parse().ok())?
    }
}
