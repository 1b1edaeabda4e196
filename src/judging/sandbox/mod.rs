//! Runs one command where it can do no harm, and measures it.
//!
//! It needs no privilege, namespace or cgroup. Landlock decides which files the command may open, a
//! seccomp filter which system calls it may make, and tracing finds each of its threads and processes,
//! and ends them even if upsolve is killed.

#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
mod linux;
#[cfg(not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))))]
mod linux {
    use std::{fs::File, io};

    pub fn run(_: &super::Job<'_>, _: [File; 3]) -> io::Result<super::Outcome> {
        Err(io::Error::other("it needs Linux on x86-64 or ARM64"))
    }

    pub fn memory_file(_: Option<&mut File>) -> io::Result<File> {
        tempfile::tempfile()
    }
}
mod job;

use std::fs::File;
use std::io::{self, Write};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

pub use job::{Breach, End, Job, Limits, MIB, Outcome, Watch, system_folders};
pub use linux::memory_file;

use super::fault::{Kept, fault};
use super::scratch::Scratch;
use crate::base::InputError;

/// Returns once nothing of the job is left. The files are its standard input, output and error.
pub fn run(job: &Job<'_>, streams: [File; 3]) -> io::Result<Outcome> {
    static TIMES_FULL: AtomicUsize = AtomicUsize::new(0);
    let (earlier, outcome) = (TIMES_FULL.load(SeqCst), linux::run(job, streams)?);
    // On a full disk its own writes may have failed, and then its end says nothing of it.
    let probe = tempfile::tempfile_in(job.folder).and_then(|mut file| file.write_all(&[0]));
    probe.inspect_err(|_| _ = TIMES_FULL.fetch_add(1, SeqCst))?;
    // Another job that found it full may have made room by ending.
    (TIMES_FULL.load(SeqCst) == earlier).then_some(outcome).ok_or(io::ErrorKind::StorageFull.into())
}

/// Whether this machine can hold programs. Nothing is run unless it can.
pub fn check() -> Result<(), InputError> {
    static OUTCOME: Kept<()> = Kept::new();
    let try_in = |folder: Scratch| {
        let limits = Limits::of_a_tool(Duration::from_secs(10), 64 * MIB);
        let (command, watch) = (vec!["true".into()], Watch::default());
        let job = Job { command, folder: folder.path(), limits, ..Job::new(&watch) };
        match linux::run(&job, [memory_file(None)?, memory_file(None)?, memory_file(None)?])? {
            Outcome { end: End::Exit(0), memory: 1.., .. } => Ok(()),
            Outcome { end: End::Exit(0), .. } => {
                Err(io::Error::other("/proc does not show its processes"))
            }
            Outcome { end, .. } => Err(io::Error::other(format!("a trial program {end}"))),
        }
    };
    let try_it = || {
        let folder =
            Scratch::new().map_err(|error| fault(error).at(std::env::temp_dir().display()))?;
        try_in(folder).map_err(|cause| {
            InputError::new(
                format_args!("no program is run, because the sandbox cannot be set up: {cause}"),
                "judging needs Linux 5.13 or later, with Landlock, seccomp and ptrace allowed",
            )
        })
    };
    OUTCOME.get_or(try_it).copied()
}

/// A limit of this process that programs inherit, and that would fail some right ones.
pub fn handicap() -> Option<String> {
    #[cfg(unix)]
    if let Ok(most @ ..1_000_000_000) = rlimit::Resource::STACK.get_hard() {
        return Some(format!(
            "programs get only {} MiB of stack, so deep recursion will crash; raise `ulimit -Hs`",
            most / MIB
        ));
    }
    None
}
