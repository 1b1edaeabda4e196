//! Follows a job to its end, and ends it at a limit.
//!
//! A task stops only when it begins, ends or gets a signal, so tracing does not slow a program down.

use std::sync::OnceLock;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{io, thread};

use parking_lot::Mutex;

use super::checked;
use super::meter::{self, Meter};
use crate::judging::sandbox::job::{Breach, End, Job, Outcome};
use crate::judging::scratch;

const LOOK_EVERY: Duration = Duration::from_millis(15);
const MOST_FILES: usize = 2_000;
/// One that has ended keeps its id until somebody waits for it.
const TASKS_IN_ALL: usize = 4_000;

struct Run<'a> {
    /// It leads the process group, which no task can leave.
    first: i32,
    job: &'a Job<'a>,
    meter: Mutex<Meter>,
    /// The first reason to end it. Nothing means that the machine is to blame.
    end: OnceLock<Option<End>>,
}

pub fn follow(first: i32, job: &Job<'_>) -> io::Result<Outcome> {
    const OPTIONS: i32 = libc::PTRACE_O_EXITKILL
        | libc::PTRACE_O_TRACEEXIT
        | libc::PTRACE_O_TRACEEXEC
        | libc::PTRACE_O_TRACECLONE
        | libc::PTRACE_O_TRACEFORK
        | libc::PTRACE_O_TRACEVFORK;
    next_event();
    let run = Run { first, job, meter: Mutex::new(Meter::new(first)), end: OnceLock::new() };
    job.watch.tasks.lock().insert(first);
    // SAFETY: it takes no pointer.
    let traced =
        checked(unsafe { libc::ptrace(libc::PTRACE_SETOPTIONS, first, 0usize, OPTIONS as usize) });
    match traced {
        Ok(_) => resume(first, 0),
        Err(_) => run.finish(None),
    }
    let (running, has_ended) = mpsc::channel::<()>();
    thread::scope(|scope| {
        scope.spawn(|| run.supervise(has_ended));
        run.trace();
        drop(running);
    });
    traced?;
    let end = run.end.get().copied().flatten();
    let end = end.ok_or_else(|| {
        io::Error::other("the machine is too busy, or too short of memory, to run it")
    })?;
    let breach = run.breach().filter(|_| matches!(end, End::Exit(_) | End::Signal(_)));
    let meter = run.meter.lock();
    Ok(Outcome {
        end: breach.map_or(end, End::Breach),
        cpu: meter.cpu(),
        memory: meter.most_memory,
    })
}

/// A task and its status, until this thread has no task left.
fn next_event() -> Option<(i32, i32)> {
    let mut status = 0;
    loop {
        // SAFETY: it fills in the status.
        match checked(unsafe { libc::waitpid(-1, &mut status, libc::__WALL | libc::__WNOTHREAD) }) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            task => return Some((task.ok()?, status)),
        }
    }
}

fn resume(task: i32, signal: i32) {
    // SAFETY: it takes no pointer. It fails only if the task has been killed.
    unsafe { libc::ptrace(libc::PTRACE_CONT, task, 0usize, signal as usize) };
}

impl Run<'_> {
    fn finish(&self, end: Option<End>) {
        let _ = self.end.set(end);
        let tasks = self.job.watch.tasks.lock();
        // A group's id can be given again once the group is empty.
        if !tasks.is_empty() {
            // SAFETY: it takes no pointer.
            unsafe { libc::killpg(self.first, libc::SIGKILL) };
        }
    }

    fn trace(&self) {
        let (tasks, kills) = (&self.job.watch.tasks, meter::kills_for_memory());
        let (mut begun, mut ended) = (1, 0);
        while let Some((task, status)) = next_event() {
            if !libc::WIFSTOPPED(status) {
                tasks.lock().remove(&task);
                ended += 1;
                let is_killed = self.end.get().is_none() && libc::WTERMSIG(status) == libc::SIGKILL;
                if is_killed && meter::kills_for_memory() > kills {
                    self.finish(self.breach().map(End::Breach));
                }
                if task == self.first {
                    self.finish(Some(match libc::WTERMSIG(status) {
                        0 => End::Exit(libc::WEXITSTATUS(status)),
                        libc::SIGXFSZ => End::Breach(Breach::File),
                        signal => End::Signal(signal),
                    }));
                }
                continue;
            }
            // A task waits here until the one that it has begun is counted.
            let has_begun_one = matches!(
                status >> 16,
                libc::PTRACE_EVENT_CLONE | libc::PTRACE_EVENT_FORK | libc::PTRACE_EVENT_VFORK
            );
            begun += usize::from(has_begun_one);
            let is_late = tasks.lock().insert(task) && self.end.get().is_some();
            if is_late || begun > TASKS_IN_ALL.min(ended + self.job.limits.tasks) {
                self.finish(Some(End::Breach(Breach::Tasks)));
            }
            match (status >> 16, libc::WSTOPSIG(status)) {
                (0, signal) if signal != libc::SIGSTOP => resume(task, signal),
                (event, _) => {
                    if event == libc::PTRACE_EVENT_EXIT {
                        self.meter.lock().read([task]);
                    }
                    resume(task, 0);
                }
            }
        }
        tasks.lock().clear();
    }

    fn supervise(&self, has_ended: mpsc::Receiver<()>) {
        let (job, mut looked) = (self.job, Instant::now());
        let (mut idle, mut wall, mut last_rest) = (Duration::ZERO, Duration::ZERO, 0);
        while has_ended.recv_timeout(LOOK_EVERY) == Err(RecvTimeoutError::Timeout) {
            // After a long gap, it was this thread that did not run.
            let gap = std::mem::replace(&mut looked, Instant::now()).elapsed().min(4 * LOOK_EVERY);
            let tasks = job.watch.tasks.lock().clone();
            let is_busy = self.meter.lock().read(tasks) || job.partner.is_some_and(meter::is_busy);
            (idle, wall) = (if is_busy { idle } else { idle + gap }, wall + gap);
            last_rest = if is_busy || !job.watch.stops_when_idle.load(Ordering::Relaxed) {
                0
            } else {
                last_rest + 1
            };
            if let Some(breach) = self.breach().or((idle > job.limits.idle).then_some(Breach::Idle))
            {
                self.finish(Some(End::Breach(breach)));
            } else if job.watch.is_stopped() || last_rest > 3 {
                self.finish(Some(End::Stopped));
            } else if wall > 40 * job.limits.idle {
                self.finish(None);
            }
        }
    }

    fn breach(&self) -> Option<Breach> {
        let (limits, files) = (self.job.limits, scratch::files_in(self.job.folder, MOST_FILES));
        let meter = self.meter.lock();
        let breaches = [
            (meter.most_memory > limits.memory, Breach::Memory),
            (meter.cpu() > limits.cpu, Breach::Cpu),
            (
                !files.is_ok_and(|files| files.iter().map(|it| it.1).sum::<u64>() <= limits.disk),
                Breach::Disk,
            ),
        ];
        breaches.into_iter().find(|it| it.0).map(|it| it.1)
    }
}
