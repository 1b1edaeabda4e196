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

use std::io;
use std::sync::OnceLock;
use std::time::Duration;

pub use job::{Breach, End, Job, Limits, MIB, Outcome, Watch, system_folders};
pub use linux::{memory_file, run};

use super::scratch::Scratch;
use crate::base::InputError;

/// Whether this machine can hold programs. Nothing is run unless it can.
pub fn check() -> Result<(), InputError> {
    static OUTCOME: OnceLock<Result<(), String>> = OnceLock::new();
    let try_it = || {
        let folder = Scratch::new().map_err(|error| {
            io::Error::other(format!(
                "TMPDIR, {}, cannot be written: {error}",
                std::env::temp_dir().display()
            ))
        })?;
        let limits = Limits::of_a_tool(Duration::from_secs(10), 64 * MIB);
        let (command, watch) = (vec!["true".into()], Watch::default());
        let job = Job { command, folder: folder.path(), limits, ..Job::new(&watch) };
        match run(&job, [memory_file(None)?, memory_file(None)?, memory_file(None)?])? {
            Outcome { end: End::Exit(0), memory: 1.., .. } => Ok(()),
            Outcome { end: End::Exit(0), .. } => {
                Err(io::Error::other("/proc does not show its processes"))
            }
            Outcome { end, .. } => Err(io::Error::other(format!("a trial program {end}"))),
        }
    };
    OUTCOME.get_or_init(|| try_it().map_err(|error| error.to_string())).clone().map_err(|cause| {
        InputError::new(
            format_args!("no program is run, because the sandbox cannot be set up: {cause}"),
            "judging needs Linux 5.13 or later, with Landlock, seccomp and ptrace allowed",
        )
    })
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
