//! Reads a database in a folder where SQLite cannot make the files that it keeps beside one.

use std::fs::File;
use std::path::Path;

use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use rusqlite::{Connection, OpenFlags};

use super::writer_lock::{beside, lock_path};

/// Nothing if some writes may be in the log alone. The file is a lock that keeps writers out, since
/// this connection would not notice one.
pub(super) fn unchanging(path: &Path) -> Option<(Connection, Option<File>)> {
    let path = path.canonicalize().ok()?;
    let lock = File::open(lock_path(&path)).ok();
    let has_log = |suffix| beside(&path, suffix).metadata().is_ok_and(|it| it.len() > 0);
    if lock.as_ref().is_some_and(|it| it.try_lock_shared().is_err())
        || has_log("-wal")
        || has_log("-journal")
    {
        return None;
    }
    let name = percent_encode(path.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC);
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY
        | OpenFlags::SQLITE_OPEN_URI
        | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    Some((Connection::open_with_flags(format!("file:{name}?immutable=1"), flags).ok()?, lock))
}

#[cfg(unix)]
#[test]
fn a_database_is_read_where_nothing_can_be_made_beside_it() {
    use super::Store;
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a b?%.db");
    drop(Store::open(&path).unwrap());
    // Unlike a folder's mode, this also stops root.
    std::os::unix::fs::symlink("no/such", beside(&path, "-wal")).unwrap();
    let reader = Store::open_read_only(&path).unwrap();
    assert_eq!(reader.load().unwrap().user_count(), 0);
    std::fs::remove_file(beside(&path, "-wal")).unwrap();
    assert!(Store::open(&path).is_err());
    drop(reader);
    std::fs::write(beside(&path, "-wal"), "writes").unwrap();
    assert!(unchanging(&path).is_none());
}
