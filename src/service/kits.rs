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

impl Kits {
    fn open(packages: &Packages, is_to_be_checked: bool) -> Result<Self> {
        let set = Set::open(&packages.set).map_err(|error| error.at(packages.set.display()));
        let languages = Arc::new(Languages::new(packages.languages.as_deref())?);
        let kit = |(name, _): &(String, String)| {
            let problem = Problem::new(
                set.as_ref().map_err(InputError::clone)?.package(name)?,
                languages.clone(),
            );
            Ok(Arc::new(Kit {
                problem,
                statement: OnceLock::new(),
                is_to_be_checked,
                solutions: Mutex::default(),
                soundness: OnceLock::new(),
            }))
        };
        let all = packages.problems.iter().map(|it| it.as_ref().map(kit)).collect();
        Ok(Self { packages: packages.clone(), languages, all })
    }
}

impl Service {
    /// It may have to read or unpack them first.
    pub fn kits(&self, practice: &Practice) -> Result<Arc<Kits>> {
        let packages = practice.setup.packages.as_ref().ok_or_else(|| {
            Error::Conflict(InputError::new(
                "this contest has no problem packages",
                "the coach enters its verdicts",
            ))
        })?;
        let entry = self.practices.get(practice.id)?;
        let mut opened = entry.kits.lock();
        if let Some(kits) = opened.as_ref().filter(|it| it.packages == *packages) {
            return Ok(kits.clone());
        }
        let is_to_be_checked = !practice.is_over(Timestamp::now()) && sandbox::check().is_ok();
        let kits = opened.insert(Arc::new(Kits::open(packages, is_to_be_checked)?));
        let languages = kits.languages.clone();
        thread::spawn(move || languages.installed().for_each(|it| _ = it.version()));
        if is_to_be_checked {
            let (kits, queue) = (Arc::downgrade(kits), self.queue.clone());
            thread::spawn(move || check(&kits, &queue));
        }
        Ok(kits.clone())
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

/// It ends early if the packages are replaced or their contest is deleted.
fn check(kits: &Weak<Kits>, queue: &Queue) -> Option<()> {
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let (languages, all) = kits.upgrade().map(|it| (it.languages.clone(), it.all.clone()))?;
    let wanted = || all.iter().flatten().flatten().take_while(|_| kits.strong_count() > 0);
    let _turn = ONE_AT_A_TIME.lock();
    languages.warm_up();
    // A submission may be waiting for a time limit, so this part must not wait for the queue.
    wanted().for_each(|kit| kit.problem.prepare(Progress { width: 1, tell: &|_, _| {} }));
    for kit in wanted() {
        let progress = Progress { width: 1, tell: &|_, _| queue.wait_until_idle() };
        let outcome =
            kit.problem.check_solutions(progress, |checked| kit.solutions.lock().push(checked));
        let _ = kit.soundness.set(outcome.map_err(Error::from));
    }
    Some(())
}
