//! What the sandbox is asked to run, and what it reports.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use parking_lot::Mutex;

pub const MIB: u64 = 1 << 20;

/// What every command may read: the system's programs and libraries, and nobody's data.
pub fn system_folders() -> &'static [PathBuf] {
    static FOLDERS: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
        let parts = ["bin", "lib", "lib32", "lib64", "libexec", "include", "share"];
        let below = |root| parts.map(|part| Path::new(root).join(part));
        let files = [
            "/etc/ld.so.cache",
            "/dev/random",
            "/dev/urandom",
            "/proc/cpuinfo",
            "/proc/meminfo",
            "/sys/devices/system/cpu",
        ];
        // Debian keeps a part of each JDK and Python in /etc.
        let settings = std::fs::read_dir("/etc").into_iter().flatten().flatten().filter(|entry| {
            ["java", "python3", "pypy3"]
                .iter()
                .any(|it| entry.file_name().to_string_lossy().starts_with(it))
        });
        let all =
            ["/", "/usr", "/usr/local"].into_iter().flat_map(below).chain(files.map(PathBuf::from));
        let all = all.chain(settings.map(|entry| entry.path()));
        Vec::from_iter(BTreeSet::from_iter(all.filter_map(|path| path.canonicalize().ok())))
    });
    &FOLDERS
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Limits {
    /// Over all threads and processes.
    pub cpu: Duration,
    /// The time in which none of them wants a processor. Waiting for a busy one costs nothing.
    pub idle: Duration,
    /// Resident bytes. Addresses are not limited, since a JVM reserves far more than it uses.
    pub memory: u64,
    /// Bytes in any one file, standard output included.
    pub file: u64,
    /// Bytes in its folder.
    pub disk: u64,
    /// Threads and processes at once.
    pub tasks: usize,
}

impl Limits {
    /// For a compiler or a validator.
    pub const fn of_a_tool(cpu: Duration, memory: u64) -> Self {
        Self { cpu, idle: cpu, memory, file: 256 * MIB, disk: 512 * MIB, tasks: 512 }
    }
}

pub struct Job<'a> {
    pub command: Vec<OsString>,
    /// Its working directory, and the only place where it may write.
    pub folder: &'a Path,
    /// The files and folders that it may read and run, beside the system's. Each `bin` is on its path.
    pub reads: Vec<PathBuf>,
    pub limits: Limits,
    pub watch: &'a Watch,
    /// It is not idle while this one works.
    pub partner: Option<&'a Watch>,
}

impl<'a> Job<'a> {
    pub fn new(watch: &'a Watch) -> Self {
        let (command, reads, limits) = Default::default();
        Self { command, folder: Path::new(""), reads, limits, watch, partner: None }
    }
}

/// A hold on a job from outside.
#[derive(Default)]
pub struct Watch {
    /// The ids of its living threads.
    pub(super) tasks: Mutex<BTreeSet<i32>>,
    is_stopped: AtomicBool,
    pub(super) stops_when_idle: AtomicBool,
}

impl Watch {
    pub fn stop(&self) {
        self.is_stopped.store(true, Ordering::Relaxed);
    }

    pub fn stop_when_idle(&self) {
        self.stops_when_idle.store(true, Ordering::Relaxed);
    }

    pub fn is_stopped(&self) -> bool {
        self.is_stopped.load(Ordering::Relaxed)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Breach {
    Cpu,
    Idle,
    Memory,
    File,
    Disk,
    Tasks,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    Exit(i32),
    Signal(i32),
    Breach(Breach),
    /// Through its [`Watch`].
    Stopped,
}

impl fmt::Display for End {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Exit(code) => return write!(f, "exited with code {code}"),
            Self::Signal(6) => "aborted, as on a failed assertion or an uncaught exception",
            Self::Signal(8) => "had an arithmetic fault, such as a division by zero",
            Self::Signal(11) => "had a segmentation fault",
            Self::Signal(signal) => return write!(f, "was ended by signal {signal}"),
            Self::Breach(Breach::Cpu) => "ran out of time",
            Self::Breach(Breach::Idle) => "waited for too long without computing",
            Self::Breach(Breach::Memory) => "used too much memory",
            Self::Breach(Breach::File) => "wrote too much",
            Self::Breach(Breach::Disk) => "put too much in its folder",
            Self::Breach(Breach::Tasks) => "started too many threads or processes",
            Self::Stopped => "was stopped",
        })
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Outcome {
    pub end: End,
    pub cpu: Duration,
    /// The most resident bytes.
    pub memory: u64,
}
