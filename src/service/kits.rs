//! A practice's problem packages, opened once, and checked in the background against the jury's solutions.

use std::sync::{Arc, OnceLock, Weak};
use std::thread;

use jiff::Timestamp;
use parking_lot::Mutex;

use super::queue::Queue;
use super::{Error, Result, Service};
use crate::base::InputError;
use crate::base::text::quoted;
use crate::judging::{Checked, Languages, Problem, Progress, Set, sandbox};
use crate::practice::{Packages, Practice};
use crate::statement::{self, Statement};

pub struct Kits {
    packages: Packages,
    pub languages: Arc<Languages>,
    /// For each problem. One that has no package has nothing.
    pub all: Vec<Option<Result<Arc<Kit>>>>,
}

pub struct Kit {
    pub problem: Problem,
    statement: OnceLock<Statement>,
    pub is_to_be_checked: bool,
    pub solutions: Mutex<Vec<Checked>>,
    /// It is set once the package has been checked.
    pub soundness: OnceLock<Result<()>>,
}

impl Kit {
    /// `pictures_at` must be the same at every call.
    pub fn statement(&self, pictures_at: &str) -> &Statement {
        let files = &self.problem.package.files;
        self.statement.get_or_init(|| statement::read(&files.root, &files.constants, pictures_at))
    }
}

impl Service {
    /// It may have to read or unpack them first.
    pub fn kits(&self, practice: &Practice) -> Result<Arc<Kits>> {
        self.open_kits(practice, |_| false)
    }

    /// A package that is open stays as it is, with its time limit, unless it is to be read again.
    pub(super) fn open_kits(
        &self,
        practice: &Practice,
        is_read_again: impl Fn(usize) -> bool,
    ) -> Result<Arc<Kits>> {
        let packages = practice.setup.packages.as_ref().ok_or_else(|| {
            Error::Conflict(InputError::new(
                "this contest has no problem packages",
                "the coach enters its verdicts",
            ))
        })?;
        let entry = self.practices.get(practice.id)?;
        let mut opened = entry.kits.lock();
        let old = opened.clone().filter(|it| it.packages == *packages);
        if let Some(old) = old.as_ref().filter(|it| !(0..it.all.len()).any(&is_read_again)) {
            return Ok(old.clone());
        }
        let set = Set::open(&packages.set).map_err(|error| error.at(packages.set.display()));
        let languages = Arc::new(Languages::new(packages.languages.as_deref())?);
        let is_to_be_checked = !practice.is_over(Timestamp::now()) && sandbox::check().is_ok();
        let mut new = Vec::new();
        let mut open = |(name, _): &(String, String)| {
            let problem = Problem::new(
                set.as_ref().map_err(InputError::clone)?.package(name)?,
                languages.clone(),
            );
            let (statement, solutions, soundness) = Default::default();
            let kit = Arc::new(Kit { problem, statement, is_to_be_checked, solutions, soundness });
            new.extend(is_to_be_checked.then(|| Arc::downgrade(&kit)));
            Ok(kit)
        };
        let all = packages.problems.iter().enumerate().map(|(problem, package)| match &old {
            Some(old) if !is_read_again(problem) => old.all[problem].clone(),
            _ => package.as_ref().map(&mut open),
        });
        let kits =
            Kits { packages: packages.clone(), all: all.collect(), languages: languages.clone() };
        let queue = self.queue.clone();
        thread::spawn(move || check(&languages, &new, &queue));
        Ok(opened.insert(Arc::new(kits)).clone())
    }

    /// A package's own faults are for the coach, since they may name its tests.
    pub fn kit(&self, practice: &Practice, problem: usize) -> Result<Arc<Kit>> {
        let kit = self.kits(practice)?.all.get(problem).cloned().flatten();
        kit.unwrap_or_else(|| {
            let cause = format_args!(
                "problem {} has no package",
                quoted(&practice.ghosts.contest().problems[problem].label)
            );
            Err(Error::NotFound(InputError::new(
                cause,
                "ask the coach for it, who enters its verdicts",
            )))
        })
    }
}

/// It passes over a package that has been replaced, or whose contest is deleted.
fn check(languages: &Languages, kits: &[Weak<Kit>], queue: &Queue) {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    if !kits.is_empty() {
        languages.warm_up();
    }
    languages.installed().for_each(|language| _ = language.version());
    let (_turn, wanted) = (ONE_AT_A_TIME.lock(), || kits.iter().filter_map(Weak::upgrade));
    // A submission may be waiting for a time limit, so this part must not wait for the queue.
    let progress = Progress { is_alone: &|| false, tell: &|_, _| {} };
    wanted().for_each(|kit| kit.problem.prepare(progress));
    for kit in wanted() {
        let progress = Progress { tell: &|_, _| queue.wait_until_idle(), ..progress };
        let outcome = kit.problem.check_solutions(progress, |it| kit.solutions.lock().push(it));
        let _ = kit.soundness.set(outcome.map_err(Error::from));
    }
}
