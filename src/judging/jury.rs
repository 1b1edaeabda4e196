//! Runs the jury's solutions: to set the time limit, and to see that each gets its folder's verdict.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::Deserialize;

use super::fault::is_fault;
use super::problem::{Problem, Progress, Report, Timing};
use super::program::Sources;
use crate::base::InputError;
use crate::base::Verdict::{
    self, Accepted, CompileError, MemoryLimit, OutputLimit, RuntimeError, TimeLimit, WrongAnswer,
};

/// A solution that needs longer than this, and than ten times the stated limit, does not set the limit.
const LONGEST: Duration = Duration::from_secs(20);
/// With less room than this, a solution of the jury's would fail now and then.
const MARGIN: f64 = 1.25;
const WITHOUT_SOLUTIONS: Duration = Duration::from_secs(5);

pub struct Checked {
    /// Such as `accepted/a.py`.
    pub name: String,
    /// Any of these would do. A source that is not the jury's has none.
    pub expected: Vec<Verdict>,
    /// An error is why it was not run.
    pub report: Result<Report, InputError>,
}

impl Checked {
    pub fn is_miss(&self) -> bool {
        !self.expected.is_empty()
            && self.report.as_ref().is_ok_and(|report| !self.expected.contains(&report.verdict))
    }
}

struct Solution {
    name: String,
    sources: Sources,
    required: Vec<Verdict>,
    /// Those that it may get on other tests.
    permitted: Vec<Verdict>,
    sets_limit: bool,
}

/// An entry of `submissions.yaml`.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Demands {
    language: Option<String>,
    entrypoint: Option<String>,
    permitted: Option<Vec<Verdict>>,
    required: Option<Vec<Verdict>>,
    use_for_time_limit: yaml_serde::Value,
}

/// The format has four verdicts, and ours are finer.
fn widened(verdicts: &[Verdict]) -> Vec<Verdict> {
    let finer = |&verdict: &Verdict| match verdict {
        RuntimeError => vec![RuntimeError, MemoryLimit, OutputLimit],
        WrongAnswer | Verdict::NoOutput => vec![WrongAnswer, OutputLimit],
        other => vec![other],
    };
    verdicts.iter().flat_map(finer).collect()
}

impl Problem {
    /// Builds the validator and sets the time limit.
    pub fn prepare(&self, progress: Progress<'_>) {
        let _ = self.validators().map(|_| self.timing(progress));
    }

    pub fn timing_note(&self) -> Option<&str> {
        self.timing.get()?.note.as_deref()
    }

    pub(super) fn timing(&self, progress: Progress<'_>) -> Result<&Timing, InputError> {
        self.timing.get_or(|| {
            let package = &self.package;
            let longest = (package.stated_time.unwrap_or_default() * 10).max(LONGEST);
            let timed = self.solutions().unwrap_or_default().into_iter().filter(|it| it.sets_limit);
            let (mut reports, mut fault) = (BTreeMap::new(), None);
            for solution in timed.filter(|it| self.admit(&it.sources).is_ok()) {
                match self.try_solution(&solution, longest, progress) {
                    Ok(report) if solution.required.contains(&report.verdict) => _ = reports.insert(solution.name, report),
                    Ok(_) => {}
                    Err(error) if is_fault(&error) => return Err(error),
                    Err(error) => fault = Some(format!("its time limit may be too low, since {} could not be timed: {}", solution.name, error.cause())),
                }
            }
            let slowest = reports.iter().map(|(name, it)| (Duration::from_millis(it.cpu_ms().into()), name)).max();
            let rounded = |time: Duration, step: Duration| step.mul_f64(time.div_duration_f64(step).ceil().max(1.0));
            let (limit, note) = match (package.stated_time, slowest) {
                (Some(stated), Some((time, name))) if time.mul_f64(MARGIN) > stated => {
                    let limit = rounded(time.mul_f64(1.5), Duration::from_millis(500));
                    (limit, Some(format!("its time limit is raised from {stated:?} to {limit:?}, because {name} takes {time:.2?} on this machine")))
                }
                (Some(stated), _) => (stated, None),
                (None, Some((time, _))) => (rounded(time.mul_f64(package.time_multiplier), package.time_resolution), None),
                (None, None) => {
                    let limit = WITHOUT_SOLUTIONS.max(package.time_resolution);
                    (limit, Some(format!("it states no time limit, and no solution of the jury's runs here, so {limit:?} is assumed")))
                }
            };
            Ok(Timing { limit, note: fault.or(note), reports })
        })
    }

    /// It gives each solution to `take` as it is done. An error is a fault of the package as a whole.
    pub fn check_solutions(
        &self,
        progress: Progress<'_>,
        mut take: impl FnMut(Checked),
    ) -> Result<(), InputError> {
        self.validators()?;
        let timing = self.timing(progress)?;
        for solution in self.solutions()? {
            let report = match (timing.reports.get(&solution.name), self.admit(&solution.sources)) {
                (Some(report), _) => Ok(report.clone()),
                (_, Err(refusal)) => Err(refusal),
                _ if solution.required.is_empty() => {
                    Err(InputError::new("its folder names no verdict", "move it to one that does"))
                }
                (None, Ok(_)) => {
                    let report = self
                        .try_solution(&solution, timing.limit, progress)
                        .map_err(|it| it.at(&solution.name))?;
                    self.vouch_for(report, &solution.sources)
                }
            };
            take(Checked { name: solution.name, expected: solution.required, report });
        }
        Ok(())
    }

    fn try_solution(
        &self,
        solution: &Solution,
        limit: Duration,
        progress: Progress<'_>,
    ) -> Result<Report, InputError> {
        let (compiler, program) = self.build(&solution.name, &solution.sources, progress)?;
        let passed_over = Vec::from_iter(
            solution.permitted.iter().copied().filter(|it| !solution.required.contains(it)),
        );
        self.run(&solution.name, &compiler, program.as_ref(), limit, &passed_over, progress)
    }

    fn solutions(&self) -> Result<Vec<Solution>, InputError> {
        let (package, mut solutions) = (&self.package, Vec::new());
        let (files, top) = (&package.files, package.files.root.join("submissions"));
        let demands: BTreeMap<String, Option<Demands>> =
            files.yaml(&top.join("submissions.yaml"))?;
        for (folder, path) in files.entries(&top)?.into_iter().filter(|it| it.1.is_dir()) {
            for (file, path) in files.entries(&path)? {
                let name = format!("{folder}/{file}");
                let mut sources = files.sources(&path)?;
                if let Some(source) = sources.files.remove(&file).filter(|_| path.is_file()) {
                    sources = Sources::single(&file, &source);
                }
                let (mut required, mut permitted) = usual_demands(&folder, package.is_legacy);
                required.extend(annotation(&sources).into_iter().flatten());
                required.dedup();
                let mut may_set_limit = true;
                let applies =
                    |glob: &str| [&folder, &name].iter().any(|it| fast_glob::glob_match(glob, it));
                for (_, demands) in demands.iter().filter(|it| applies(it.0)) {
                    let Some(demands) = demands else { continue };
                    sources.language = demands.language.clone().or(sources.language);
                    sources.entry = demands.entrypoint.clone().or(sources.entry);
                    permitted = demands.permitted.clone().unwrap_or(permitted);
                    required = demands.required.clone().unwrap_or(if required.is_empty() {
                        permitted.clone()
                    } else {
                        required
                    });
                    may_set_limit &= demands.use_for_time_limit.as_bool() != Some(false);
                }
                // The newer format also takes the time of solutions that fail in other ways.
                let is_timed = required == [Accepted]
                    || !package.is_legacy
                        && package.stated_time.is_none()
                        && !required.is_empty()
                        && ![&required[..], &permitted].concat().contains(&TimeLimit);
                let (required, permitted) = (widened(&required), widened(&permitted));
                solutions.push(Solution {
                    name,
                    sources,
                    required,
                    permitted,
                    sets_limit: may_set_limit && is_timed,
                });
            }
        }
        Ok(solutions)
    }
}

/// The verdicts that a folder requires, and the failures that it permits beside them.
fn usual_demands(folder: &str, is_legacy: bool) -> (Vec<Verdict>, Vec<Verdict>) {
    let (required, permitted) = match (folder, Verdict::named(folder)) {
        ("rejected", _) => (vec![WrongAnswer, TimeLimit, RuntimeError], vec![]),
        ("brute_force", _) => (vec![TimeLimit, RuntimeError], vec![]),
        (_, Some(TimeLimit)) => (vec![TimeLimit], vec![WrongAnswer]),
        (_, Some(RuntimeError)) => (vec![RuntimeError], vec![WrongAnswer, TimeLimit]),
        (
            _,
            Some(verdict @ (Accepted | WrongAnswer | MemoryLimit | OutputLimit | CompileError)),
        ) => (vec![verdict], vec![]),
        _ => (vec![], vec![]),
    };
    (required, if is_legacy { permitted } else { Vec::new() })
}

/// DOMjudge's way to say what a solution should get.
fn annotation(sources: &Sources) -> Option<Vec<Verdict>> {
    sources.files.values().find_map(|bytes| {
        let text = String::from_utf8_lossy(bytes);
        let list = text.split_once("@EXPECTED_RESULTS@:")?.1.lines().next()?;
        Some(Vec::from_iter(list.split(',').filter_map(Verdict::named))).filter(|it| !it.is_empty())
    })
}
