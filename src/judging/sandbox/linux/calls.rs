//! The system calls that a job may make. Any other fails as if the kernel did not have it.
//!
//! Landlock guards opening, making and removing files. What it leaves open is closed here: sockets,
//! other processes, and the owners, modes and dates of files.

use std::collections::BTreeMap;

use libc::*;
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition,
    SeccompFilter, SeccompRule,
};

#[rustfmt::skip]
const ALLOWED: &[c_long] = &[
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_lseek, SYS_close, SYS_close_range,
    SYS_dup, SYS_dup3, SYS_pipe2, SYS_socketpair, SYS_recvfrom, SYS_recvmsg, SYS_ftruncate, SYS_fsync, SYS_fdatasync,
    SYS_fstat, SYS_newfstatat, SYS_statx, SYS_statfs, SYS_fstatfs, SYS_faccessat, SYS_faccessat2, SYS_readlinkat,
    SYS_getdents64, SYS_getcwd, SYS_chdir, SYS_fchdir, SYS_mkdirat, SYS_unlinkat, SYS_renameat2, SYS_linkat, SYS_umask,
    SYS_brk, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync, SYS_mincore, SYS_membarrier,
    SYS_futex, SYS_set_tid_address, SYS_set_robust_list, SYS_rseq, SYS_sched_yield, SYS_sched_getaffinity, SYS_getcpu,
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigsuspend, SYS_rt_sigtimedwait, SYS_sigaltstack,
    SYS_restart_syscall, SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait, SYS_eventfd2,
    SYS_nanosleep, SYS_clock_nanosleep, SYS_clock_gettime, SYS_clock_getres, SYS_gettimeofday, SYS_times, SYS_setitimer,
    SYS_getpid, SYS_getppid, SYS_gettid, SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid, SYS_getgroups, SYS_getresuid,
    SYS_getresgid, SYS_getrusage, SYS_getrandom, SYS_uname, SYS_sysinfo,
    SYS_execve, SYS_wait4, SYS_waitid, SYS_exit, SYS_exit_group,
];

/// Older forms of the same, which ARM64 never had.
#[rustfmt::skip]
const ALLOWED_OF_OLD: &[c_long] = cfg_select! {
    target_arch = "x86_64" => { &[
        SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_mkdir, SYS_rmdir, SYS_unlink, SYS_rename, SYS_renameat, SYS_link,
        SYS_dup2, SYS_pipe, SYS_poll, SYS_select, SYS_epoll_wait, SYS_time, SYS_alarm, SYS_pause, SYS_getpgrp, SYS_getrlimit,
        SYS_creat, SYS_arch_prctl, SYS_fork, SYS_vfork,
    ] }
    // This is renameat, which libc does not name there.
    _ => { &[38] }
};

/// They succeed and do nothing, since tools expect them to work. So all of a job stays in one process group.
const FEIGNED: &[c_long] = &[
    SYS_fchmod,
    SYS_fchmodat,
    SYS_utimensat,
    SYS_setsid,
    SYS_setpgid,
    #[cfg(target_arch = "x86_64")]
    SYS_chmod,
];

/// Each with the place of its flags.
const OPENING: &[(c_long, u8)] = &[
    (SYS_openat, 2),
    #[cfg(target_arch = "x86_64")]
    (SYS_open, 1),
];

/// `may_signal` is whether Landlock keeps signals within the job.
pub fn filters(may_signal: bool) -> Result<[BpfProgram; 2], BackendError> {
    let masked = |argument, mask: c_int, value: c_int| {
        let test = SeccompCmpOp::MaskedEq((mask as u32).into());
        SeccompRule::new(vec![SeccompCondition::new(
            argument,
            SeccompCmpArgLen::Dword,
            test,
            (value as u32).into(),
        )?])
    };
    let one_of = |argument, values: &[c_int]| {
        values.iter().map(|&it| masked(argument, !0, it)).collect::<Result<_, _>>()
    };
    let always =
        |calls: &[c_long]| BTreeMap::from_iter(calls.iter().map(|&call| (call, Vec::new())));

    let signalling = if may_signal { &[SYS_kill, SYS_tkill, SYS_tgkill][..] } else { &[] };
    let mut allowed = always(&[ALLOWED, ALLOWED_OF_OLD, FEIGNED, signalling].concat());
    let escapes = CLONE_UNTRACED | CLONE_PARENT | CLONE_NEWUSER;
    let controls = [F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL, F_GETPIPE_SZ];
    allowed.extend([
        (SYS_clone, vec![masked(0, escapes, 0)?]),
        // Shared memory of no file could be held without being resident.
        (SYS_mmap, vec![masked(3, MAP_SHARED, 0)?, masked(3, MAP_ANONYMOUS, 0)?]),
        (SYS_fcntl, one_of(1, &controls)?),
        (
            SYS_ioctl,
            one_of(
                1,
                &[TCGETS, TIOCGWINSZ, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX].map(|it| it as c_int),
            )?,
        ),
        (SYS_prctl, one_of(0, &[PR_SET_NAME, PR_GET_NAME])?),
        (SYS_prlimit64, one_of(0, &[0])?),
    ]);
    for &(call, flags) in OPENING {
        // Before Linux 6.2, Landlock let a file be emptied by one who opened it for reading.
        let ways = [(O_TRUNC, 0), (O_ACCMODE, O_WRONLY), (O_ACCMODE, O_RDWR)];
        allowed.insert(
            call,
            ways.into_iter()
                .map(|(mask, value)| masked(flags, mask, value))
                .collect::<Result<_, _>>()?,
        );
    }
    let compile = |rules, otherwise, action| {
        SeccompFilter::new(rules, otherwise, action, std::env::consts::ARCH.try_into()?)?.try_into()
    };
    // The second would refuse the call that installs another.
    Ok([
        compile(always(FEIGNED), SeccompAction::Allow, SeccompAction::Errno(0))?,
        compile(allowed, SeccompAction::Errno(ENOSYS as u32), SeccompAction::Allow)?,
    ])
}
