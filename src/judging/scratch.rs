//! Temporary folders. They lie in one for the process, which a later one removes if this one is killed.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use parking_lot::Mutex;

const PREFIX: &str = "upsolve-judging-";

/// The process's folder, and the lock that says that it is in use.
static ROOT: Mutex<Option<(tempfile::TempDir, File)>> = Mutex::new(None);

/// It is removed when dropped.
pub struct Scratch(PathBuf);

impl Scratch {
    pub fn new() -> io::Result<Self> {
        let mut root = ROOT.lock();
        let (root, _) = match &mut *root {
            Some(root) => root,
            none => none.insert(make_root()?),
        };
        Ok(Self(tempfile::tempdir_in(root)?.keep()))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        if fs::remove_dir_all(&self.0).is_err() {
            // A program may have made a folder that cannot be listed.
            let _ = files_in(&self.0, usize::MAX).and_then(|_| fs::remove_dir_all(&self.0));
        }
    }
}

/// Call it before the process ends.
pub fn clear() {
    ROOT.lock().take();
}

fn make_root() -> io::Result<(tempfile::TempDir, File)> {
    let parent = std::env::temp_dir().canonicalize()?;
    for entry in fs::read_dir(&parent)?.flatten() {
        let is_ours = entry.file_name().to_string_lossy().starts_with(PREFIX)
            && entry.file_type().is_ok_and(|it| it.is_dir());
        // A process that was killed as it made or removed a folder has left it without a lock.
        let is_free = || match File::open(entry.path().join("lock")) {
            Ok(lock) => lock.try_lock().is_ok(),
            Err(error) => error.kind() == io::ErrorKind::NotFound && is_abandoned(&entry),
        };
        if is_ours && is_free() {
            drop(Scratch(entry.path()));
        }
    }
    let root = tempfile::Builder::new().prefix(PREFIX).tempdir_in(parent)?;
    open_up(root.path())?;
    // It gets its name once it is held, so that no other process finds it free.
    let lock = File::create(root.path().join("new"))?;
    lock.lock()?;
    fs::rename(root.path().join("new"), root.path().join("lock"))?;
    Ok((root, lock))
}

/// Whether something unfinished has been still for so long that its maker must be gone.
pub fn is_abandoned(entry: &fs::DirEntry) -> bool {
    let changed = entry.metadata().and_then(|it| it.modified());
    changed.is_ok_and(|it| it.elapsed().is_ok_and(|age| age > Duration::from_secs(600)))
}

/// Gives the owner every right, and nobody else any.
pub fn open_up(path: &Path) -> io::Result<()> {
    #[cfg(unix)]
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
    Ok(())
}

/// The files below a scratch folder with their sizes, unless it has more than `most` entries.
pub fn files_in(folder: &Path, most: usize) -> io::Result<Vec<(PathBuf, u64)>> {
    let (mut folders, mut files, mut count) = (vec![folder.to_owned()], Vec::new(), 0);
    while let Some(folder) = folders.pop() {
        // A running program may remove what was just listed.
        let entries = match open_up(&folder).and_then(|()| fs::read_dir(&folder)) {
            Err(error)
                if matches!(
                    error.kind(),
                    io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
                ) =>
            {
                continue;
            }
            entries => entries?,
        };
        for entry in entries.flatten() {
            count += 1;
            match entry.metadata() {
                _ if count > most => return Err(io::ErrorKind::QuotaExceeded.into()),
                Ok(facts) if facts.is_dir() => folders.push(entry.path()),
                Ok(facts) => files.push((entry.path(), facts.len())),
                Err(_) => {}
            }
        }
    }
    Ok(files)
}
