//! Runs a command for its time, its peak memory or its output.
//!
//! Linux counts a parent's peak memory towards its child's. A command is therefore started by a
//! fresh copy of this program, which reports the cost on the last line of standard error.

use std::io::{self, BufReader, Read};
use std::process::{self, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, mem};

use anyhow::{Context, Result, ensure};

use crate::figure::Cost;

const LAUNCH: &str = "--launch";

/// In the fresh copy, this runs the command and does not return.
pub fn launch_if_asked() -> Result<()> {
    let mut arguments = env::args_os().skip(1);
    if arguments.next().is_none_or(|first| first != LAUNCH) {
        return Ok(());
    }
    let mut command = Command::new(arguments.next().context("no program is named")?);
    let began = Instant::now();
    let status = command.args(arguments).status()?;
    let time = began.elapsed();
    // SAFETY: the structure is plain numbers, which the call fills in.
    let usage = unsafe {
        let mut usage: libc::rusage = mem::zeroed();
        libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage);
        usage
    };
    eprint!("\n{} {}", time.as_nanos(), usage.ru_maxrss);
    process::exit(status.code().unwrap_or(1))
}

/// Throws the output away.
pub fn measure(command: &Command) -> Result<Cost> {
    let mut launcher = Command::new(env::current_exe()?);
    launcher.arg(LAUNCH).arg(command.get_program()).args(command.get_args());
    launcher.current_dir(command.get_current_dir().context("a command runs in the folder")?);
    let ended = launcher.stdout(Stdio::null()).output()?;
    let errors = String::from_utf8_lossy(&ended.stderr);
    let (errors, report) = errors.rsplit_once('\n').unwrap_or(("", &errors));
    ensure!(ended.status.success(), "{command:?} failed: {errors}");
    let (nanoseconds, kibibytes) = report.split_once(' ').context("the report is cut short")?;
    let memory = Some(kibibytes.parse::<u64>()? << 10);
    Ok(Cost { time: Duration::from_nanos(nanoseconds.parse()?), memory })
}

pub fn output(mut command: Command) -> Result<String> {
    let ended = command.output()?;
    let errors = String::from_utf8_lossy(&ended.stderr);
    ensure!(ended.status.success(), "{command:?} failed: {errors}");
    Ok(String::from_utf8(ended.stdout)?)
}

/// Reads an output that may be too large to keep.
pub fn read_output<T>(
    mut command: Command,
    read: impl FnOnce(&mut BufReader<ChildStdout>) -> Result<T>,
) -> Result<T> {
    let mut child = command.stdout(Stdio::piped()).spawn()?;
    let result = read(&mut BufReader::new(child.stdout.take().expect("it is piped")));
    let status = child.wait()?;
    let result = result?;
    ensure!(status.success(), "{command:?} failed");
    Ok(result)
}

pub fn checksum(command: Command) -> Result<u32> {
    read_output(command, |output| {
        let mut output = flate2::CrcReader::new(output);
        io::copy(output.by_ref(), &mut io::sink())?;
        Ok(output.crc().sum())
    })
}

pub fn is_installed(program: &str) -> bool {
    let path = env::var_os("PATH").unwrap_or_default();
    env::split_paths(&path).any(|folder| folder.join(program).is_file())
}

/// A process that is killed when this is dropped.
pub struct Running(pub process::Child);

impl Running {
    /// The most resident bytes so far.
    pub fn peak_memory(&self) -> Result<u64> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.0.id()))?;
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
        let peak = peak.context("the process has ended")?.trim_end_matches("kB").trim();
        Ok(peak.parse::<u64>()? << 10)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// The usual limit of 1,024 is too near the number of live pages. Servers inherit the new one.
pub fn allow_many_files() -> io::Result<()> {
    rlimit::increase_nofile_limit(u64::MAX).map(drop)
}
