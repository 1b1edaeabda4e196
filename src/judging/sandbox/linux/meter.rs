//! Measures all of a job's threads and processes together.

use std::collections::BTreeMap;
use std::fs;
use std::time::Duration;

use crate::judging::sandbox::job::Watch;

#[derive(Default)]
pub struct Meter {
    /// By process, those that have ended too.
    cpu: BTreeMap<i32, Duration>,
    /// What the first process had spent before it became the job.
    head_start: Duration,
    pub most_memory: u64,
}

struct Status {
    process: i32,
    /// Running, waiting for a processor or a disk, or held up by us.
    is_busy: bool,
    memory: u64,
    most_memory: u64,
}

impl Status {
    fn of(task: i32) -> Option<Self> {
        let bytes = fs::read(format!("/proc/{task}/status")).ok()?;
        // The first line has a name that the program chooses.
        let text = str::from_utf8(bytes.splitn(2, |&byte| byte == b'\n').nth(1)?).ok()?;
        let field =
            |name| text.lines().find_map(|line| line.strip_prefix(name)?.split_whitespace().next());
        let bytes =
            |name| field(name).and_then(|it| it.parse().ok()).map_or(0, |kib: u64| kib << 10);
        Some(Self {
            process: field("Tgid:")?.parse().ok()?,
            is_busy: matches!(field("State:")?, "R" | "D" | "t"),
            memory: bytes("VmRSS:") + bytes("VmSwap:") + bytes("VmPTE:"),
            most_memory: bytes("VmHWM:"),
        })
    }
}

pub fn is_busy(watch: &Watch) -> bool {
    let tasks = watch.tasks.lock().clone();
    tasks.into_iter().filter_map(Status::of).any(|status| status.is_busy)
}

fn cpu_of(process: i32) -> Option<Duration> {
    let (mut clock, mut time) = (0, libc::timespec { tv_sec: 0, tv_nsec: 0 });
    // SAFETY: each call fills in the value that it is given.
    let is_read = unsafe {
        libc::clock_getcpuclockid(process, &mut clock) == 0
            && libc::clock_gettime(clock, &mut time) == 0
    };
    is_read.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

impl Meter {
    pub fn new(first: i32) -> Self {
        Self { head_start: cpu_of(first).unwrap_or_default(), ..Self::default() }
    }

    /// Returns whether any of the tasks is busy.
    pub fn read(&mut self, tasks: impl IntoIterator<Item = i32>) -> bool {
        let (mut memory, mut is_busy) = (BTreeMap::new(), false);
        for status in tasks.into_iter().filter_map(Status::of) {
            let of_process = memory.entry(status.process).or_default();
            *of_process = status.memory.max(*of_process);
            self.most_memory = self.most_memory.max(status.most_memory);
            is_busy |= status.is_busy;
        }
        self.cpu.extend(memory.keys().filter_map(|&process| Some((process, cpu_of(process)?))));
        self.most_memory = self.most_memory.max(memory.values().sum());
        is_busy
    }

    pub fn cpu(&self) -> Duration {
        self.cpu.values().sum::<Duration>().saturating_sub(self.head_start)
    }
}

/// How many processes the kernel has ended for want of memory.
pub fn kills_for_memory() -> u64 {
    let counts = fs::read_to_string("/proc/vmstat").unwrap_or_default();
    counts.lines().find_map(|line| line.strip_prefix("oom_kill ")?.parse().ok()).unwrap_or(0)
}
