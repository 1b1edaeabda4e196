//! Runs a program on one test case, and has its output validated.

use std::fs::{self, File};
use std::io::{self, PipeReader, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::compare::Comparison;
use super::fault::fault;
use super::package::{Case, Package};
use super::program::Built;
use super::sandbox::{self, Breach, End, Job, Limits, MIB, Outcome, Watch, memory_file};
use super::scratch::Scratch;
use super::slots::Slot;
use crate::base::text::{excerpt, start_of};
use crate::base::{InputError, Verdict};

/// The most of a file or a message that is kept.
const SHOWN_BYTES: usize = 4 << 10;
/// A program may run for this many times its limit, to see whether it came close.
const GRACE: f64 = 1.5;
/// Other work on the machine slows a program down and never speeds it up, so its best time is the truest.
const TRIES: usize = 3;

/// This is stored.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Tried {
    pub test: String,
    pub verdict: Verdict,
    pub cpu_ms: u32,
    pub memory_kb: u32,
    /// Why it failed. It may give the test away.
    pub reason: String,
    /// Only for a failure on a test that teams may see.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shared: Option<Shared>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Shared {
    pub input: Option<String>,
    pub answer: Option<String>,
    pub output: Option<String>,
    pub errors: String,
    pub reason: String,
}

pub struct Trial<'a> {
    pub package: &'a Package,
    /// None for the default one.
    pub validators: &'a [Built],
    pub program: &'a Built,
    pub case: &'a Case,
    pub limit: Duration,
    pub watch: &'a Watch,
}

/// One run of the program.
struct Pass {
    outcome: Outcome,
    verdict: Verdict,
    reason: String,
    shared: Shared,
}

/// A validator's end, and what it wrote to its standard error.
type Ruling = (Outcome, String);

impl Trial<'_> {
    pub fn run(&self) -> Result<Tried, InputError> {
        let _slot = Slot::take();
        let (case, _copies) = self.case.with_line_feeds().map_err(|it| it.at(&self.case.name))?;
        let trial = Trial { case: &case, ..*self };
        let mut tried = trial.run_passes()?;
        let is_close = |it: &Tried| {
            let cpu = Duration::from_millis(it.cpu_ms.into());
            it.verdict == Verdict::TimeLimit && cpu >= self.limit && cpu < self.limit.mul_f64(GRACE)
        };
        for _ in 1..TRIES {
            if is_close(&tried) {
                tried = trial.run_passes()?;
            }
        }
        Ok(tried)
    }

    fn run_passes(&self) -> Result<Tried, InputError> {
        let made = (!self.validators.is_empty()).then(Scratch::new).transpose().map_err(fault)?;
        let feedback = made.as_ref().map_or(Path::new("/dev/null"), Scratch::path);
        let (next, mut between) = (feedback.join("nextpass.in"), None);
        let (mut input, mut cpu, mut memory) = (self.case.input.clone(), Duration::ZERO, 0);
        for _ in 0..self.package.passes {
            let Pass { outcome, verdict, reason, shared } = match self.package.is_interactive {
                true => self.converse(&input, feedback)?,
                false => self.run_alone(&input, feedback)?,
            };
            (cpu, memory) = (cpu.max(outcome.cpu), memory.max(outcome.memory));
            if verdict == Verdict::Accepted && next.exists() {
                input = between.insert(Scratch::new().map_err(fault)?).path().join("input");
                fs::rename(&next, &input).map_err(fault)?;
                continue;
            }
            if verdict == Verdict::WrongAnswer && next.exists() {
                return Err(self.broken("asked for another pass after a wrong answer"));
            }
            let shared = (self.case.is_shared && verdict != Verdict::Accepted).then_some(shared);
            let (cpu_ms, memory_kb) = (cpu.as_millis() as u32, (memory >> 10) as u32);
            return Ok(Tried {
                test: self.case.name.clone(),
                verdict,
                cpu_ms,
                memory_kb,
                reason,
                shared,
            });
        }
        Err(self.broken("asked for more passes than the problem has"))
    }

    fn run_alone(&self, input: &Path, feedback: &Path) -> Result<Pass, InputError> {
        let unreadable = |error| InputError::unreadable(error).at(&self.case.name);
        let given = File::open(input)
            .and_then(|mut file| memory_file(Some(&mut file)))
            .map_err(unreadable)?;
        let mut output = memory_file(None).map_err(fault)?;
        let mut pass = self.run_program(given, output.try_clone().map_err(fault)?, None)?;
        let mut written = Vec::new();
        output.rewind().and_then(|()| output.read_to_end(&mut written)).map_err(fault)?;
        if self.case.is_shared && self.package.passes == 1 {
            let [input, answer] =
                self.package.shown(self.case).map(|path| Some(start_of_file(&path?)));
            pass.shared = Shared {
                input,
                answer,
                output: Some(excerpt(&written, SHOWN_BYTES)),
                ..pass.shared
            };
        }
        if pass.verdict == Verdict::Accepted && self.validators.is_empty() {
            let answer = fs::read(self.answer()).map_err(unreadable)?;
            if let Some(reason) =
                Comparison::new(&self.case.validator_flags)?.difference(&written, &answer)
            {
                (pass.verdict, pass.shared.reason, pass.reason) =
                    (Verdict::WrongAnswer, reason.clone(), reason);
            }
        }
        for validator in self.validators {
            if pass.verdict == Verdict::Accepted {
                let streams =
                    output.rewind().and_then(|()| Ok([output.try_clone()?, memory_file(None)?]));
                let ruling = self.validate(
                    validator,
                    input,
                    feedback,
                    streams.map_err(fault)?,
                    &Watch::default(),
                )?;
                self.take_ruling(&mut pass, ruling, feedback)?;
            }
        }
        Ok(pass)
    }

    /// One side may fail only because the other has. So the validator is never told of a program's
    /// failure, and its "no" stands if it reaches that by itself.
    fn converse(&self, input: &Path, feedback: &Path) -> Result<Pass, InputError> {
        let ((hears, tells), (listens, says)) =
            (io::pipe().map_err(fault)?, io::pipe().map_err(fault)?);
        let ours =
            [file(hears.try_clone().map_err(fault)?), file(says.try_clone().map_err(fault)?)];
        let (theirs, watch) =
            ([file(listens.try_clone().map_err(fault)?), file(tells)], Watch::default());
        let (pass, ruling) = thread::scope(|scope| {
            let (report, ruling) = mpsc::channel();
            let watch = &watch;
            scope.spawn(move || {
                let ruling = self.validate(&self.validators[0], input, feedback, theirs, watch);
                if !ruling.as_ref().is_ok_and(|it| matches!(it.0.end, End::Exit(42) | End::Stopped))
                {
                    self.watch.stop();
                }
                let _ = report.send(ruling);
                // Once a side has ended, the other may write on.
                drain(listens);
            });
            let [input, output] = ours;
            let pass = self.run_program(input, output, Some(watch));
            let has_failed = !pass.as_ref().is_ok_and(|it| it.verdict == Verdict::Accepted);
            let held_open = has_failed.then_some(says).inspect(|_| watch.stop_when_idle());
            drain(hears);
            let ruling = ruling.recv().expect("it does not panic");
            drop(held_open);
            (pass, ruling)
        });
        let (mut pass, ruling) = (pass?, ruling?);
        if pass.verdict == Verdict::Accepted
            || !matches!(ruling.0.end, End::Exit(42) | End::Stopped)
        {
            self.take_ruling(&mut pass, ruling, feedback)?;
        }
        Ok(pass)
    }

    /// The verdict is that of the run alone.
    fn run_program(
        &self,
        input: File,
        output: File,
        partner: Option<&Watch>,
    ) -> Result<Pass, InputError> {
        let folder = Scratch::new().map_err(fault)?;
        let files =
            self.case.files.as_deref().map(|it| self.package.files.as_they_are(it)).transpose()?;
        let mut given = 0;
        for files in [&self.program.companions].into_iter().chain(&files) {
            files.write_to(folder.path()).map_err(fault)?;
            given += files.files.values().map(|it| it.len() as u64).sum::<u64>();
        }
        let (file, memory) = (self.package.output, self.program.memory);
        let (cpu, idle) = (self.limit.mul_f64(GRACE), self.limit + Duration::from_secs(2));
        let job = Job {
            command: self.program.command(&self.case.arguments),
            folder: folder.path(),
            reads: self.program.reads.clone(),
            limits: Limits { cpu, idle, memory, file, disk: given + file.max(16 * MIB), tasks: 64 },
            watch: self.watch,
            partner,
        };
        // A pipe has no size, and a copy of it would keep it open.
        let written = partner.is_none().then(|| output.try_clone()).transpose().map_err(fault)?;
        let (outcome, errors) = run(&job, [input, output])?;
        let end = match outcome.end {
            // A runtime may turn the refusal of a write into an ordinary crash.
            _ if written.is_some_and(|it| it.metadata().is_ok_and(|it| it.len() > file)) => {
                End::Breach(Breach::File)
            }
            End::Exit(_) | End::Signal(_) if outcome.cpu > self.limit => End::Breach(Breach::Cpu),
            end => end,
        };
        let verdict = match end {
            End::Exit(0) => Verdict::Accepted,
            End::Breach(Breach::Cpu | Breach::Idle) => Verdict::TimeLimit,
            End::Breach(Breach::Memory) => Verdict::MemoryLimit,
            End::Breach(Breach::File | Breach::Disk) => Verdict::OutputLimit,
            End::Exit(_) | End::Signal(_) | End::Breach(Breach::Tasks) | End::Stopped => {
                Verdict::RuntimeError
            }
        };

        let what =
            if verdict == Verdict::Accepted { String::new() } else { format!("the program {end}") };
        let reason = if verdict == Verdict::RuntimeError {
            format!("{what}\n{errors}").trim().to_owned()
        } else {
            what.clone()
        };
        Ok(Pass {
            outcome,
            verdict,
            reason,
            shared: Shared { errors, reason: what, ..Shared::default() },
        })
    }

    fn validate(
        &self,
        validator: &Built,
        input: &Path,
        feedback: &Path,
        streams: [File; 2],
        watch: &Watch,
    ) -> Result<Ruling, InputError> {
        let paths = [input.to_owned(), self.answer().to_owned(), feedback.join("")];
        let flags = self.case.validator_flags.iter().map(PathBuf::from);
        let job = Job {
            command: validator.command(paths.iter().cloned().chain(flags)),
            folder: feedback,
            reads: [&validator.reads, &paths[..2]].concat(),
            limits: Limits {
                memory: validator.memory,
                idle: self.package.validating.idle + self.limit,
                ..self.package.validating
            },
            watch,
            partner: self.package.is_interactive.then_some(self.watch),
        };
        run(&job, streams)
    }

    fn take_ruling(
        &self,
        pass: &mut Pass,
        (outcome, errors): Ruling,
        feedback: &Path,
    ) -> Result<(), InputError> {
        let message = |name| start_of_file(&feedback.join(name)).trim().to_owned();
        match outcome.end {
            End::Exit(42) => {}
            End::Exit(43) => {
                let said = [message("judgemessage.txt"), errors.trim().to_owned()]
                    .into_iter()
                    .find(|it| !it.is_empty());
                pass.reason =
                    said.unwrap_or_else(|| "the validator rejected the output".to_owned());
                (pass.verdict, pass.shared.reason) =
                    (Verdict::WrongAnswer, message("teammessage.txt"));
            }
            end => return Err(self.broken(format!("{end}, in place of 42 or 43\n{errors}").trim())),
        }
        Ok(())
    }

    fn answer(&self) -> &Path {
        self.case.answer.as_deref().unwrap_or(Path::new("/dev/null"))
    }

    fn broken(&self, what: &str) -> InputError {
        InputError::new(
            format_args!("the validator {what}"),
            "mend the package, and judge it again",
        )
        .at(&self.case.name)
    }
}

/// Nothing, if it cannot be read.
fn start_of_file(path: &Path) -> String {
    File::open(path).map_or_else(|_| String::new(), |file| start_of(file, SHOWN_BYTES))
}

/// With the start of its standard error. The rest is thrown away, since teams leave debugging output in.
fn run(job: &Job<'_>, [input, output]: [File; 2]) -> Result<(Outcome, String), InputError> {
    let (mut errors, writer) = io::pipe().map_err(fault)?;
    thread::scope(|scope| {
        let kept = scope.spawn(move || {
            let kept = start_of(&mut errors, SHOWN_BYTES);
            drain(errors);
            kept
        });
        let outcome = sandbox::run(job, [input, output, file(writer)]).map_err(fault);
        Ok((outcome?, kept.join().expect("it does not panic")))
    })
}

fn drain(mut pipe: PipeReader) {
    let _ = io::copy(&mut pipe, &mut io::sink());
}

#[cfg(unix)]
use std::os::fd::OwnedFd as Owned;
#[cfg(windows)]
use std::os::windows::io::OwnedHandle as Owned;

fn file(pipe: impl Into<Owned>) -> File {
    File::from(pipe.into())
}
