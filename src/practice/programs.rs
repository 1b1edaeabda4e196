//! Our teams' programs, as runs: they count from when they were sent, and get their verdicts later.

use std::path::PathBuf;
use std::sync::Arc;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{OwnRun, Practice, RunId};
use crate::base::limits::judging::{PER_MINUTE, WAITING};
use crate::base::names::folded;
use crate::base::{InputError, Verdict, names};
use crate::logs::{Key, ProblemInfo, Record, Submission};
use crate::ranking::{Millis, SubmissionId};
use crate::site::{Site, bands};

/// On the site, judged runs have a band of ids, and each contest has a stretch of it.
const FIRST_SITE_ID: u64 = bands::ALL.start;
const SITE_IDS: u64 = 10_000_000;

/// Where a practice's problems are. This is stored.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Packages {
    pub set: PathBuf,
    /// For each problem, its package's name and title.
    pub problems: Vec<Option<(String, String)>>,
    /// The coach's changes to the table of languages.
    pub languages: Option<PathBuf>,
}

/// What a run has if it is a program. This is stored.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Program {
    /// Unix seconds.
    pub sent: u32,
    pub filename: String,
    pub language: String,
    pub state: Judging,
    /// Whether the coach has given the verdict.
    pub is_overruled: bool,
    /// Whether the site has it as it is now.
    is_on_site: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Judging {
    Queued,
    Done {
        cpu_ms: u32,
        memory_kb: u32,
    },
    /// The fault is ours or the package's, and the run stays as it was.
    Failed(String),
}

impl OwnRun {
    pub fn is_queued(&self) -> bool {
        self.program.as_ref().is_some_and(|it| it.state == Judging::Queued)
    }

    /// The coach's word, which no judging changes until it is asked for again.
    pub fn overrule(&mut self, verdict: Verdict) {
        self.verdict = verdict;
        self.program.iter_mut().for_each(|it| (it.is_overruled, it.is_on_site) = (true, false));
    }

    pub fn requeue(&mut self) {
        self.program
            .iter_mut()
            .for_each(|it| (it.state, it.is_overruled) = (Judging::Queued, false));
    }

    pub fn settle(&mut self, state: Judging, verdict: Option<Verdict>) {
        let Some(program) = &mut self.program else { return };
        (program.state, program.is_on_site) = (state, false);
        self.verdict = verdict.filter(|_| !program.is_overruled).unwrap_or(self.verdict);
    }
}

impl Practice {
    pub fn programs(&self) -> impl Iterator<Item = (RunId, &OwnRun, &Program)> + Clone {
        self.runs.iter().filter_map(|(&id, run)| Some((id, &**run, run.program.as_ref()?)))
    }

    pub fn programs_of(
        &self,
        team: usize,
    ) -> impl Iterator<Item = (RunId, &OwnRun, &Program)> + Clone {
        let name = folded(&self.setup.teams[team].name);
        self.programs().filter(move |(_, run, _)| folded(&run.team.concat()) == name)
    }

    /// A problem's package, by its name and title.
    pub fn package_of(&self, problem: usize) -> Option<&(String, String)> {
        self.setup.packages.as_ref()?.problems.get(problem)?.as_ref()
    }

    /// Returns notes on the problems whose submissions were judged on another package.
    pub(super) fn set_packages(&mut self, packages: Packages) -> Vec<String> {
        let mut notes = Vec::new();
        for (index, (problem, new)) in
            self.ghosts.contest().problems.iter().zip(&packages.problems).enumerate()
        {
            let is_other = self.package_of(index).map(|it| &it.0) != new.as_ref().map(|it| &it.0);
            if is_other && self.programs().any(|it| it.1.problem.contains(&problem.label)) {
                notes.push(format!("problem {} now has another package, and its submissions keep their verdicts until you rejudge it", problem.label));
            }
        }
        self.setup.packages = Some(packages);
        notes
    }

    /// Whether a team may read the problems.
    pub fn check_begun(&self, team: usize, now: Timestamp) -> Result<(), InputError> {
        let has_begun = self.is_over(now) || self.clock_state_for(Some(team), now).has_begun();
        let remedy = match self.window {
            Some(_) => "start your clock on your team's page",
            None => "wait for the coach to start it",
        };
        has_begun.then_some(()).ok_or_else(|| InputError::new("the contest has not begun", remedy))
    }

    pub fn check_rate(&self, team: usize, now: Timestamp) -> Result<(), InputError> {
        let programs = self.programs_of(team);
        let is_recent = |sent: u32| (0..60).contains(&(now.as_second() - i64::from(sent)));
        let cause = if programs
            .clone()
            .filter(|(_, run, _)| run.is_queued() && run.verdict == Verdict::Pending)
            .count()
            >= WAITING
        {
            format!("{WAITING} of your submissions are waiting for their verdicts")
        } else if programs.filter(|(.., program)| is_recent(program.sent)).count() >= PER_MINUTE {
            format!("you have sent {PER_MINUTE} submissions in a minute")
        } else {
            return Ok(());
        };
        Err(InputError::new(cause, "this one was not taken, so wait a little and send it again"))
    }

    /// After the end it is upsolving, which is dated at the very end and so counts for nothing.
    pub fn submit(
        &mut self,
        team: usize,
        problem: usize,
        [filename, language]: [String; 2],
        tag: Option<String>,
        now: Timestamp,
    ) -> Result<RunId, InputError> {
        let sent = u32::try_from(now.as_second()).unwrap_or_default();
        let program = Program {
            sent,
            filename,
            language,
            state: Judging::Queued,
            is_overruled: false,
            is_on_site: false,
        };
        self.add(OwnRun {
            team: vec![self.setup.teams[team].name.clone()],
            problem: vec![self.ghosts.contest().problems[problem].label.clone()],
            time: if self.is_over(now) {
                self.length()
            } else {
                self.clock_state_for(Some(team), now).at
            },
            verdict: Verdict::Pending,
            feed_id: None,
            tag,
            program: Some(program),
        })
    }

    /// Each problem's code on the site: the one that it was given, or that of its package there.
    pub fn codes_on(&self, site: &Site) -> Vec<Option<String>> {
        let code = |(problem, given): (usize, &Option<String>)| {
            let of_package = || {
                let (name, title) = self.package_of(problem)?;
                // With no title to go by, a name such as "A" or "1000" is too common.
                let is_telling = name.chars().filter(|it| it.is_alphabetic()).count() > 2;
                match site.problem_by_code(name) {
                    Some(known) if known.title().is_none() && is_telling => Some(name.clone()),
                    _ => self.code_for_package(name, title, site),
                }
            };
            given.clone().or_else(of_package)
        };
        self.setup.codes.iter().enumerate().map(code).collect()
    }

    /// Sets often have packages of one name, such as "hello" or "A".
    fn code_for_package(&self, name: &str, title: &str, site: &Site) -> Option<String> {
        let title = names::title(title).ok().flatten();
        let is_free = |code: &String| {
            names::name(code).is_ok()
                && !site.hides_problem(code)
                && site.problem_by_code(code).is_none_or(|it| it.title() == title.as_deref())
        };
        [name.to_owned(), format!("{name}-{}", self.id)].into_iter().find(is_free)
    }

    /// Whether the site lacks judged runs that are no longer a secret.
    pub fn has_runs_for_the_site(&self, now: Timestamp) -> bool {
        !self.is_under_way(now) && self.missing_on_the_site().next().is_some()
    }

    fn missing_on_the_site(&self) -> impl Iterator<Item = (RunId, &OwnRun, &Program)> {
        self.programs()
            .filter(|(_, run, program)| !program.is_on_site && run.verdict != Verdict::Pending)
    }

    pub(super) fn is_our_site_id(&self, id: SubmissionId) -> bool {
        id.0.checked_sub(FIRST_SITE_ID).is_some_and(|it| it / SITE_IDS == u64::from(self.id))
    }

    /// The records that bring the site up to date. Each team is a user there, and each package a problem.
    pub fn take_runs_for_the_site(&mut self, site: &Site) -> Vec<Record<'static>> {
        let (mut records, mut taken) = (Vec::new(), Vec::new());
        for (number, run, program) in self.missing_on_the_site() {
            taken.push(number);
            let problem = self.ghosts.problem_labelled(&run.problem.concat()).ok();
            let Some((name, title)) = problem.and_then(|it| self.package_of(it)) else { continue };
            let code = self.code_for_package(name, title, site).unwrap_or_else(|| {
                format!("contest-{}-{}", self.id, problem.unwrap_or_default() + 1)
            });
            let id =
                SubmissionId(FIRST_SITE_ID + u64::from(self.id) * SITE_IDS + u64::from(number));
            // A team may have been renamed since, here or there.
            let known = site
                .submission(id)
                .map(|it| (it.user().name().to_owned(), it.problem().code().to_owned()));
            let (user, code) = known.unwrap_or_else(|| {
                records.push(Record::from(ProblemInfo {
                    code: code.clone(),
                    title: names::title(title).ok().flatten(),
                    ..ProblemInfo::default()
                }));
                (run.team.concat(), code)
            });
            let (runtime, memory_kb) = match program.state {
                Judging::Done { cpu_ms, memory_kb } if !program.is_overruled && memory_kb > 0 => {
                    (Some(Millis(cpu_ms)), Some(memory_kb))
                }
                _ => (None, None),
            };
            let (time, verdict, language) =
                (program.sent, run.verdict, Some(program.language.clone().into()));
            records.push(Record::Submission(Submission {
                id: Key::Number(id.0),
                time,
                user: user.into(),
                problem: code.into(),
                verdict,
                runtime,
                memory_kb,
                language,
            }));
        }
        for number in taken {
            self.runs.entry(number).and_modify(|run| {
                Arc::make_mut(run).program.iter_mut().for_each(|it| it.is_on_site = true)
            });
        }
        records
    }
}
