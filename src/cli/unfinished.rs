//! A file that gets its name only once it is whole. Neither an error nor Ctrl-C leaves it behind.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use tempfile::NamedTempFile;

/// All that were made. One that is finished is no longer at its path.
static PATHS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// `create` decides its permissions.
pub fn file_in(folder: &Path, create: fn(&Path) -> io::Result<File>) -> io::Result<NamedTempFile> {
    let mut paths = PATHS.lock();
    #[cfg(unix)]
    if paths.is_empty() {
        remove_at_a_signal()?;
    }
    let file = tempfile::Builder::new().prefix(".upsolve-").make_in(folder, create)?;
    paths.push(file.path().to_owned());
    Ok(file)
}

/// A new file that only its owner may read.
pub fn private(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create_new(true).open(path)
}

#[cfg(unix)]
fn remove_at_a_signal() -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    // What is ignored, as under `nohup`, stays so.
    let is_heeded = |&signal: &i32| {
        // SAFETY: zeros are a valid `sigaction`, and the call only fills it in.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &mut action);
            action.sa_sigaction != libc::SIG_IGN
        }
    };
    let heeded = [SIGINT, SIGTERM, SIGHUP].into_iter().filter(is_heeded);
    let mut signals = signal_hook::iterator::Signals::new(heeded)?;
    std::thread::Builder::new().spawn(move || {
        for signal in signals.forever() {
            let paths = PATHS.lock();
            for path in &*paths {
                // SQLite keeps one beside a backup while it writes.
                let journal = crate::store::beside(path, "-journal");
                let _ = (std::fs::remove_file(path), std::fs::remove_file(journal));
            }
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    })?;
    Ok(())
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::process::ExitStatusExt;
    use std::process::Command;
    use std::{env, fs, thread};

    use super::*;

    /// It runs itself again, as the process that gets the signal.
    #[test]
    fn a_signal_leaves_no_file() {
        if let Some(folder) = env::var_os("UNFINISHED_IN") {
            let _file = file_in(folder.as_ref(), private).unwrap();
            signal_hook::low_level::raise(libc::SIGTERM).unwrap();
            loop {
                thread::park();
            }
        }
        let folder = tempfile::tempdir().unwrap();
        let mut again = Command::new(env::current_exe().unwrap());
        again.arg("unfinished::tests::a_signal_leaves_no_file").env("UNFINISHED_IN", folder.path());
        assert_eq!(again.output().unwrap().status.signal(), Some(libc::SIGTERM));
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
    }
}
