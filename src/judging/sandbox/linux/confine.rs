//! Starts a job's first process, with all of its bonds.

use std::fs::File;
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use landlock::{
    ABI, Access, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, Scope, path_beneath_rules,
};
use rlimit::Resource;
use seccompiler::BpfProgram;

use super::{calls, checked};
use crate::judging::sandbox::job::{Job, system_folders};

/// The process stops at its first instruction, traced by this thread.
pub fn spawn(job: &Job<'_>, [input, output, errors]: [File; 3]) -> io::Result<i32> {
    let (rules, filters) = (rules(job)?, filters()?);
    let bins = job.reads.iter().filter(|path| path.ends_with("bin")).map(PathBuf::as_path);
    let path =
        std::env::join_paths(bins.chain(["/usr/local/bin", "/usr/bin", "/bin"].map(Path::new)));
    let (program, arguments) = job.command.split_first().ok_or(io::ErrorKind::InvalidInput)?;
    let mut command = Command::new(program);
    command.args(arguments).current_dir(job.folder).stdin(input).stdout(output).stderr(errors);
    command.env_clear().env("PATH", path.map_err(io::Error::other)?).env("LANG", "C.UTF-8");
    command.env("HOME", job.folder).env("TMPDIR", job.folder);
    // A file of exactly the limit is allowed, and one byte more shows that it was passed.
    let limits = [
        (Resource::FSIZE, job.limits.file + 1),
        (Resource::NOFILE, 2 * job.limits.tasks as u64),
        (Resource::CORE, 0),
    ];
    let (memory, stack) = (job.limits.memory, Resource::STACK.get_hard()?);
    let parent = std::process::id();
    let bind = move || {
        // Programs often ask for an endless stack, and the limit on memory bounds it anyway.
        Resource::STACK.set(memory.min(stack), stack)?;
        for (resource, most) in limits {
            let most = most.min(resource.get_hard()?);
            resource.set(most, most)?;
        }
        // SAFETY: these take no pointers.
        unsafe {
            checked(libc::setsid())?;
            checked(libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL))?;
            // Had upsolve been killed just before, this would stop for ever with init as its tracer.
            if libc::getppid().cast_unsigned() != parent {
                libc::_exit(1);
            }
            checked(libc::syscall(libc::SYS_close_range, 3, u32::MAX, libc::CLOSE_RANGE_CLOEXEC))?;
            checked(libc::prctl(libc::PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))?;
            checked(libc::ptrace(libc::PTRACE_TRACEME, 0, 0, 0))?;
            checked(libc::syscall(libc::SYS_landlock_restrict_self, rules.as_raw_fd(), 0))?;
        }
        drop_capabilities()?;
        filters.iter().try_for_each(|filter| {
            seccompiler::apply_filter(filter).map_err(|_| io::Error::last_os_error())
        })
    };
    // SAFETY: between fork and exec it only makes system calls.
    let child = unsafe { command.pre_exec(bind) }.spawn();
    let child = child.map_err(|error| {
        io::Error::other(format!("{} did not start: {error}", program.display()))
    })?;
    // If memory runs out between two looks, the kernel should end this and not the server.
    let _ = std::fs::write(format!("/proc/{}/oom_score_adj", child.id()), "1000");
    Ok(child.id() as i32)
}

fn rules(job: &Job<'_>) -> io::Result<OwnedFd> {
    // An older kernel enforces those of these that it knows.
    let abi = ABI::V6;
    let changes = AccessFs::WriteFile
        | AccessFs::Truncate
        | AccessFs::Refer
        | AccessFs::MakeReg
        | AccessFs::MakeDir
        | AccessFs::RemoveFile
        | AccessFs::RemoveDir;
    let make = || {
        (Ruleset::default()
            .handle_access(AccessFs::from_all(abi))?
            .scope(Scope::from_all(abi))?
            .create()?)
        .add_rules(path_beneath_rules(
            system_folders().iter().chain(&job.reads),
            AccessFs::from_read(abi),
        ))?
        .add_rules(path_beneath_rules(
            [job.folder, Path::new("/dev/null")],
            AccessFs::from_read(abi) | changes,
        ))
    };
    Option::from(make().map_err(io::Error::other)?)
        .ok_or_else(|| io::Error::other("the kernel has no Landlock, or it is switched off"))
}

fn filters() -> io::Result<&'static [BpfProgram; 2]> {
    static FILTERS: OnceLock<Result<[BpfProgram; 2], String>> = OnceLock::new();
    const ASK_VERSION: u32 = 1;
    let compile = || {
        // SAFETY: asking for the version takes no pointer.
        let version = unsafe {
            libc::syscall(libc::SYS_landlock_create_ruleset, 0usize, 0usize, ASK_VERSION)
        };
        calls::filters(version >= ABI::V6 as i64).map_err(|error| error.to_string())
    };
    FILTERS.get_or_init(compile).as_ref().map_err(|error| io::Error::other(error.clone()))
}

/// Root keeps only its way past the modes of files, for a toolchain in somebody's home. Landlock holds all the same.
fn drop_capabilities() -> io::Result<()> {
    const VERSION: u32 = 0x2008_0522;
    const DAC_OVERRIDE: u32 = 1 << 1;
    let (mut header, mut sets) = ([VERSION, 0], [0u32; 6]);
    // SAFETY: the arrays have the layouts that this version of the calls takes.
    unsafe {
        checked(libc::syscall(libc::SYS_capget, &raw mut header, &raw mut sets))?;
        sets = [sets[0] & DAC_OVERRIDE, sets[1] & DAC_OVERRIDE, 0, 0, 0, 0];
        checked(libc::syscall(libc::SYS_capset, &raw mut header, &raw const sets)).map(drop)
    }
}
