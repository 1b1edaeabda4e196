//! Takes our teams' programs, and judges them in the background.
//!
//! A program is on disk before it is queued, and is judged again at the next start if it has no result.

use std::sync::{Arc, Weak, mpsc};
use std::thread;
use std::time::Duration;

use jiff::Timestamp;

use super::queue::{Queue, Ticket};
use super::{Error, Result, Service};
use crate::base::limits::judging::SOURCE_KIB;
use crate::base::{InputError, Verdict, names};
use crate::judging::{Progress, Report, Sources, cores, sandbox};
use crate::practice::{Judging, Practice, RunId};
use crate::store::Transaction;

pub struct NewProgram {
    pub problem: String,
    pub filename: String,
    pub source: Vec<u8>,
    /// What its sender calls it, so that sending it again does not double it.
    pub tag: Option<String>,
}

impl Service {
    /// The judges hold the service only for moments, so that it can close its database.
    pub fn start_judging(self: &Arc<Self>) {
        for practice in self.practices.all().iter().filter(|it| it.setup.packages.is_some()) {
            self.enqueue(practice, |_| true);
        }
        for _ in 0..cores().max(2) {
            let (service, queue) = (Arc::downgrade(self), self.queue.clone());
            thread::spawn(move || {
                while let Some(ticket) = queue.take() {
                    judge(&service, &queue, ticket.party.0, ticket.run);
                    queue.finish(ticket);
                }
            });
        }
    }

    /// `seed` is the team's [own](Practice::key_seed).
    pub fn submit(
        &self,
        id: u32,
        seed: &str,
        program: NewProgram,
    ) -> Result<(Arc<Practice>, RunId)> {
        let (now, practice) = (Timestamp::now(), self.practices.get(id)?.practice());
        practice.check_begun(practice.team_with_seed(seed)?, now).map_err(Error::Conflict)?;
        let problem = practice.ghosts.problem_labelled(&program.problem)?;
        // With a package that cannot be read, the run keeps its time and waits for the coach.
        let (kits, kit) = match self.kit(&practice, problem) {
            Err(Error::BadInput(_)) => (self.kits(&practice)?, None),
            kit => (self.kits(&practice)?, Some(kit?)),
        };
        sandbox::check().map_err(Error::Conflict)?;
        let most = kit.as_ref().map_or(SOURCE_KIB << 10, |it| it.problem.package.code as usize);
        if program.source.trim_ascii().is_empty() || program.source.len() > most {
            let cause = format_args!(
                "a source has from 1 byte to {} KiB, and this has {} bytes",
                most >> 10,
                program.source.trim_ascii().len()
            );
            return Err(InputError::new(
                cause,
                "check that it is the right file, and that you have saved it",
            )
            .into());
        }
        let sources = Sources::single(&program.filename, &program.source);
        let language = kit
            .as_ref()
            .map_or_else(|| sources.language(&kits.languages), |it| it.problem.admit(&sources))?
            .name
            .clone();
        let (filename, source) = sources.files.into_iter().next().unwrap_or_default();
        let tag = program
            .tag
            .as_deref()
            .map(names::name)
            .transpose()
            .map_err(|it| it.at("the tag"))?
            .map(str::to_owned);

        let (practice, (run, is_new)) = self.change_and_store(id, |practice| {
            let team = practice.team_with_seed(seed)?;
            // The clock may have been set while this waited for its turn.
            let now = practice
                .clock_of(team)
                .settings
                .last()
                .map_or(now, |last| now.max(last.since.min(Timestamp::now())));
            practice.check_begun(team, now).map_err(Error::Conflict)?;
            let earlier = practice
                .programs_of(team)
                .find(|it| tag.is_some() && it.1.tag == tag)
                .map(|it| it.0);
            let run = match earlier {
                Some(run) => run,
                None => {
                    practice.check_rate(team, now).map_err(Error::TooFast)?;
                    practice.submit(team, problem, [filename, language], tag, now)?
                }
            };
            Ok(((run, earlier.is_none()), move |store: &mut Transaction| {
                store.save_source(id, run, &source)
            }))
        })?;
        self.enqueue(&practice, |it| is_new && it == run);
        Ok((practice, run))
    }

    /// Judges one run again, or else those of one problem or all, after reading the packages again.
    /// Returns how many there are.
    pub fn judge_again(
        &self,
        id: u32,
        only: Option<RunId>,
        problem: Option<&str>,
    ) -> Result<usize> {
        if only.is_none() {
            let practice = self.practices.get(id)?.practice();
            let wanted = problem.map(|it| practice.ghosts.problem_labelled(it)).transpose()?;
            self.open_kits(&practice, |problem| wanted.is_none_or(|it| it == problem))?;
        }
        let (practice, runs) = self.change(id, |practice| {
            let problem = problem.map(|it| practice.ghosts.problem_labelled(it)).transpose()?;
            let label = problem.map(|it| &practice.ghosts.contest().problems[it].label);
            let chosen = practice.programs().filter(|&(number, run, program)| match only {
                Some(only) => number == only,
                None => label.is_none_or(|it| run.problem.contains(it)) && !program.is_overruled,
            });
            if only.is_some() && chosen.clone().next().is_none() {
                return Err(no_such_program());
            }
            if only.is_some() && chosen.clone().any(|it| practice.is_in_time(it.1)) {
                practice.check_open().map_err(Error::Conflict)?;
            }
            let is_free = |run: &_| !(practice.is_locked() && practice.is_in_time(run));
            let runs = Vec::from_iter(
                chosen.filter(|it| !it.1.is_queued() && is_free(it.1)).map(|it| it.0),
            );
            runs.iter().for_each(|&run| {
                _ = practice.runs.entry(run).and_modify(|it| Arc::make_mut(it).requeue())
            });
            Ok(runs)
        })?;
        self.enqueue(&practice, |run| runs.binary_search(&run).is_ok());
        Ok(runs.len())
    }

    /// A program's source, and its report once it has one.
    pub fn source(&self, id: u32, run: RunId) -> Result<(Vec<u8>, Option<Report>)> {
        let (reply, found) = mpsc::channel();
        let group =
            self.write(move |store| store.source(id, run).map(|it| _ = reply.send(it))).wait();
        // On a full disk, the writes that share its turn fail after it has been read.
        found.recv().or_else(|_| group.map(|_| None))?.ok_or_else(no_such_program)
    }

    fn enqueue(&self, practice: &Practice, is_wanted: impl Fn(RunId) -> bool) {
        let queued =
            practice.programs().filter(|&(number, run, _)| run.is_queued() && is_wanted(number));
        self.queue.add(queued.filter_map(|(number, run, _)| {
            let party =
                (practice.id, practice.key_seed(practice.team_named(&run.team.concat()).ok()?));
            Some(Ticket { party, run: number, is_rejudge: run.verdict != Verdict::Pending })
        }));
    }

    fn settle(&self, id: u32, run: RunId, outcome: Result<Report>) -> Result<()> {
        let state = match &outcome {
            Ok(report) => Judging::Done { cpu_ms: report.cpu_ms(), memory_kb: report.memory_kb() },
            Err(error) => Judging::Failed(InputError::from(error.clone()).to_string()),
        };
        let settle = |practice: &mut Practice| {
            let verdict = outcome.as_ref().ok().map(|it| it.verdict);
            practice.runs.entry(run).and_modify(|it| Arc::make_mut(it).settle(state, verdict));
            Ok(((), move |store: &mut Transaction| {
                outcome.map_or(Ok(()), |it| store.save_report(id, run, &it))
            }))
        };
        self.change_and_store(id, settle).map(drop)
    }
}

pub fn no_such_program() -> Error {
    Error::NotFound(InputError::new(
        "there is no such submission",
        "check its number in the list of submissions",
    ))
}

/// Nothing, if the server is stopping or the contest is gone.
fn judge(service: &Weak<Service>, queue: &Queue, id: u32, number: RunId) -> Option<()> {
    let (kit, source, filename) = {
        let service = service.upgrade()?;
        let practice = service.practices.get(id).ok()?.practice();
        let run = practice.runs.get(&number)?;
        let problem = practice.ghosts.problem_labelled(&run.problem.concat()).ok()?;
        (
            service.kit(&practice, problem),
            service.source(id, number),
            run.program.as_ref()?.filename.clone(),
        )
    };
    let outcome = kit.and_then(|kit| {
        let progress = Progress { is_alone: &|| queue.is_one_teams(), tell: &|_, _| {} };
        Ok(kit.problem.judge(&filename, &Sources::single(&filename, &source?.0), progress)?)
    });
    // A full disk may have room again.
    while let Err(Error::Storage(_)) = service.upgrade()?.settle(id, number, outcome.clone()) {
        thread::sleep(Duration::from_secs(2));
    }
    Some(())
}
