//! Judges a source on all of a package's tests.
//!
//! The time limit is worked out only when a program passes the lowest that it could be. No other
//! verdict depends on it.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::compare::Comparison;
use super::fault::Kept;
use super::languages::{Language, Languages};
use super::package::Package;
use super::program::{self, Built, Sources};
use super::sandbox::{self, Watch};
use super::slots::cores;
use super::trial::{Trial, Tried};
use crate::base::text::listed;
use crate::base::{InputError, Verdict};

pub struct Problem {
    pub package: Package,
    pub(super) languages: Arc<Languages>,
    validators: Kept<Vec<Built>>,
    pub(super) timing: Kept<Timing>,
}

pub(super) struct Timing {
    pub limit: Duration,
    /// Why it is not the stated one.
    pub note: Option<String>,
    /// The solutions that were timed and ended in time, by name.
    pub reports: BTreeMap<String, Report>,
}

/// This is stored.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Report {
    pub verdict: Verdict,
    pub compiler: String,
    /// In order, up to the one that decided.
    pub tests: Vec<Tried>,
}

impl Report {
    pub fn cpu_ms(&self) -> u32 {
        self.tests.iter().map(|it| it.cpu_ms).max().unwrap_or(0)
    }

    pub fn memory_kb(&self) -> u32 {
        self.tests.iter().map(|it| it.memory_kb).max().unwrap_or(0)
    }

    pub fn failure(&self) -> Option<&Tried> {
        self.tests.last().filter(|it| it.verdict != Verdict::Accepted)
    }
}

/// A judging's ties to its caller.
#[derive(Clone, Copy)]
pub struct Progress<'a> {
    /// Whether it may use every core now, and not just one.
    pub is_alone: &'a (dyn Fn() -> bool + Sync),
    /// It is told what is being done, and how many tests are done.
    pub tell: &'a (dyn Fn(&str, usize) + Sync),
}

impl Problem {
    pub fn new(package: Package, languages: Arc<Languages>) -> Self {
        Self { package, languages, validators: Kept::new(), timing: Kept::new() }
    }

    /// The language of sources that may be judged here, or why they may not.
    pub fn admit(&self, sources: &Sources) -> Result<&Language, InputError> {
        let language = sources.language(&self.languages)?;
        self.languages.folders(language)?;
        let allowed = &self.package.languages;
        if !allowed.is_empty() && !allowed.contains(&language.id) {
            let cause = format_args!("this problem does not take {}", language.name);
            return Err(InputError::new(cause, format_args!("use one of {}", listed(allowed))));
        }
        Ok(language)
    }

    pub fn judge(
        &self,
        name: &str,
        sources: &Sources,
        progress: Progress<'_>,
    ) -> Result<Report, InputError> {
        let (compiler, program) = self.build(name, sources, progress)?;
        let lowest = self.time_limit().unwrap_or(self.package.time_resolution);
        let run = |limit| self.run(name, &compiler, program.as_ref(), limit, &[], progress);
        let mut report = run(lowest)?;
        if report.verdict == Verdict::TimeLimit && self.timing(progress)?.limit > lowest {
            report = run(self.timing(progress)?.limit)?;
        }
        self.vouch_for(report, sources)
    }

    /// A failure to compile or to run stands only if the toolchain works.
    pub(super) fn vouch_for(
        &self,
        report: Report,
        sources: &Sources,
    ) -> Result<Report, InputError> {
        if matches!(report.verdict, Verdict::CompileError | Verdict::RuntimeError) {
            program::check_toolchain(self.admit(sources)?, &self.languages)?;
        }
        Ok(report)
    }

    /// As far as it is known.
    pub fn time_limit(&self) -> Option<Duration> {
        self.timing.get().map(|it| it.limit).or(self.package.stated_time)
    }

    pub(super) fn build(
        &self,
        name: &str,
        sources: &Sources,
        progress: Progress<'_>,
    ) -> Result<program::Compiled, InputError> {
        let (package, language) = (&self.package, self.admit(sources)?);
        let folders = self.languages.folders(language)?;
        if let Some(open) = folders
            .iter()
            .chain(sandbox::system_folders())
            .find(|it| package.files.root.starts_with(it))
        {
            let cause = format_args!("programs can read {}, which holds the tests", open.display());
            return Err(InputError::new(cause, "move the package elsewhere"));
        }
        (progress.tell)(&format!("{name}: compiling"), 0);
        let mut whole = Sources { language: Some(language.id.clone()), ..sources.clone() };
        let included = package.included(&language.id)?;
        let is_source = |name: &&String| self.languages.of_file(name).is_some();
        // An included file is the entry point only if it is named so.
        if sources.files.len() == 1
            && !included.files.keys().filter(is_source).any(|it| program::is_main(it))
        {
            whole.entry = whole.entry.or(sources.files.keys().next().cloned());
        }
        whole.files.extend(included.files);
        // A lone queue.py would be imported in place of Python's own.
        if language.id == "python3" && whole.files.len() == 1 {
            whole.files = whole.files.into_values().map(|it| ("main.py".to_owned(), it)).collect();
            whole.entry = None;
        }
        program::build(&whole, &self.languages, package.compiling, package.memory)
    }

    /// It stops at the first failure whose verdict is not in `passed_over`.
    pub(super) fn run(
        &self,
        name: &str,
        compiler: &str,
        program: Option<&Built>,
        limit: Duration,
        passed_over: &[Verdict],
        progress: Progress<'_>,
    ) -> Result<Report, InputError> {
        let compiler = compiler.to_owned();
        let Some(program) = program else {
            return Ok(Report { verdict: Verdict::CompileError, compiler, tests: Vec::new() });
        };
        let (package, validators) = (&self.package, self.validators()?);
        let slots =
            Vec::from_iter(package.cases.iter().map(|_| (Watch::default(), OnceLock::new())));
        let goes_on = |tried: &Tried| {
            tried.verdict == Verdict::Accepted || passed_over.contains(&tried.verdict)
        };
        let next = AtomicUsize::new(0);
        let work = |is_spare: bool| {
            while !is_spare || (progress.is_alone)() {
                let index = next.fetch_add(1, Ordering::Relaxed);
                let Some((watch, result)) = slots.get(index).filter(|it| !it.0.is_stopped()) else {
                    return;
                };
                (progress.tell)(name, index);
                let trial = Trial {
                    package,
                    validators,
                    program,
                    case: &package.cases[index],
                    limit,
                    watch,
                };
                if !result.get_or_init(|| trial.run()).as_ref().is_ok_and(goes_on) {
                    slots[index..].iter().for_each(|it| it.0.stop());
                }
            }
        };
        thread::scope(|scope| {
            (1..cores().min(slots.len())).for_each(|_| _ = scope.spawn(|| work(true)));
            work(false);
        });
        let mut tests = Vec::new();
        for result in slots.into_iter().map_while(|it| it.1.into_inner()) {
            if tests.last().is_none_or(goes_on) {
                tests.push(result?);
            }
        }
        let mut failures = tests.iter().map(|it| it.verdict).filter(|&it| it != Verdict::Accepted);
        Ok(Report { verdict: failures.next_back().unwrap_or(Verdict::Accepted), compiler, tests })
    }

    /// None for the default validator.
    pub fn validators(&self) -> Result<&[Built], InputError> {
        let (package, mend) = (&self.package, "mend the package, and judge it again");
        let build = |path: &std::path::PathBuf| {
            let sources = package.files.sources(path)?;
            let has_script =
                path.is_dir() && ["build", "run"].iter().any(|&it| sources.files.contains_key(it));
            let build = if has_script { program::build_by_scripts } else { program::build };
            let (said, built) =
                build(&sources, &self.languages, package.compiling, package.validating.memory)?;
            built.ok_or_else(|| {
                InputError::new(
                    format_args!("the validator does not compile\n{}", said.trim()),
                    mend,
                )
            })
        };
        let build_all = || match &package.validators {
            None => package
                .cases
                .iter()
                .try_for_each(|it| Comparison::new(&it.validator_flags).map(drop))
                .map(|()| Vec::new()),
            Some(paths) if paths.is_empty() => {
                Err(InputError::new("the package needs a validator of its own, and has none", mend))
            }
            Some(paths) => paths
                .iter()
                .map(|path| build(path).map_err(|it| it.at(package.files.name_of(path))))
                .collect(),
        };
        self.validators.get_or(build_all).map(Vec::as_slice)
    }
}

impl Languages {
    /// Does what would otherwise hold up the first submission.
    pub fn warm_up(&self) {
        self.installed().for_each(|language| _ = program::headers(language, self));
    }
}
