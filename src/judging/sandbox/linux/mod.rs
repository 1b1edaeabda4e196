//! The sandbox on Linux.

mod calls;
mod confine;
mod meter;
mod trace;

use std::fs::File;
use std::io::{self, Seek};
use std::os::fd::{AsRawFd, FromRawFd};

use super::job::{Job, Outcome};

pub fn run(job: &Job<'_>, streams: [File; 3]) -> io::Result<Outcome> {
    trace::follow(confine::spawn(job, streams)?, job)
}

/// An empty file, or a copy that nobody can change. Having no path, it tells nothing of its source.
pub fn memory_file(source: Option<&mut File>) -> io::Result<File> {
    // SAFETY: the name is a C string, and the new descriptor has no other owner.
    let mut file = unsafe {
        File::from_raw_fd(checked(libc::memfd_create(
            c"".as_ptr(),
            libc::MFD_CLOEXEC | libc::MFD_ALLOW_SEALING,
        ))?)
    };
    if let Some(source) = source {
        io::copy(source, &mut file)?;
        file.rewind()?;
        // Before Linux 6.7, a plain seal on writing also forbade mapping it to read.
        let seals = libc::F_SEAL_FUTURE_WRITE | libc::F_SEAL_GROW | libc::F_SEAL_SHRINK;
        // SAFETY: it takes no pointer.
        checked(unsafe { libc::fcntl(file.as_raw_fd(), libc::F_ADD_SEALS, seals) })?;
    }
    Ok(file)
}

fn checked<T: Copy + Into<i64>>(result: T) -> io::Result<T> {
    if result.into() < 0 { Err(io::Error::last_os_error()) } else { Ok(result) }
}
