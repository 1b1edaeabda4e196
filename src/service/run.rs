//! Runs a practice: its clock, its settings, our teams' runs and the reveal.

use std::sync::Arc;
use std::time::{Duration, Instant};

use jiff::Timestamp;

use super::{Entry, Error, Result, Service, no_such_contest};
use crate::base::{InputError, Verdict};
use crate::formats::LiveUpdate;
use crate::practice::{
    Changes, ClockChange, NewRun, OwnRun, Placed, Practice, RunId, Stage, Step, Tie, View,
};

/// How often the follower of a judge says that it is alive.
pub const PULSE: Duration = Duration::from_secs(3);

impl Service {
    pub fn set_clock(&self, id: u32, change: ClockChange) -> Result<Arc<Practice>> {
        Ok(self.change(id, |it| Ok(it.set_clock(change, &self.site(), Timestamp::now())?))?.0)
    }

    /// `seed` is the team's [own](Practice::key_seed).
    pub fn start(&self, id: u32, seed: &str) -> Result<(Arc<Practice>, usize)> {
        self.change(id, |practice| {
            let team = practice.team_with_seed(seed)?;
            practice.start(team, &self.site(), Timestamp::now()).map_err(Error::Conflict)?;
            Ok(team)
        })
    }

    pub fn reopen(&self, id: u32) -> Result<()> {
        self.change(id, |it| Ok(it.reopen(&self.site(), Timestamp::now())?)).map(drop)
    }

    pub fn change_settings(&self, id: u32, changes: Changes) -> Result<Arc<Practice>> {
        let check = |practice: &Practice, changes: &Changes| {
            practice.check_conflicts(changes).map_err(Error::Conflict)
        };
        if changes.rename.is_empty() || self.practices.get(id)?.practice().setup.tie < Tie::Full {
            return Ok(self
                .change(id, |it| check(it, &changes).and_then(|()| Ok(it.overrule(changes)?)))?
                .0);
        }
        self.change_all(|club, practices| {
            let index =
                practices.iter().position(|it| it.id == id).ok_or_else(|| no_such_contest(id))?;
            check(&practices[index], &changes)?;
            Ok(club.change_practice(index, changes, practices, Timestamp::now())?)
        })?;
        Ok(self.practices.get(id)?.practice())
    }

    pub fn enter(&self, id: u32, run: &NewRun) -> Result<(RunId, Arc<OwnRun>)> {
        let (practice, run) = self.change(id, |practice| {
            if !run.upsolve {
                practice.check_open().map_err(Error::Conflict)?;
            }
            Ok(practice.enter(run, Timestamp::now())?)
        })?;
        Ok((run, practice.runs[&run].clone()))
    }

    pub fn rejudge(
        &self,
        id: u32,
        run: RunId,
        verdict: Verdict,
        was: Option<Verdict>,
    ) -> Result<Arc<OwnRun>> {
        let rejudge = |practice: &mut Practice| {
            entered(practice, run, was).map(|run| Arc::make_mut(run).overrule(verdict))
        };
        Ok(self.change(id, rejudge)?.0.runs[&run].clone())
    }

    pub fn undo(&self, id: u32, run: RunId, was: Option<Verdict>) -> Result<()> {
        let undo = |practice: &mut Practice| {
            if entered(practice, run, was)?.program.is_some() {
                let error = InputError::new(
                    "a team's submission cannot be undone",
                    "give it the verdict FREE, so that it counts for nothing",
                );
                return Err(Error::Conflict(error));
            }
            Ok(practice.runs.remove(&run))
        };
        self.change(id, undo).map(drop)
    }

    /// Returns how many frozen cells are now shown, and how many are left.
    pub fn reveal(&self, id: u32, step: Step) -> Result<(usize, usize)> {
        let reveal = |practice: &mut Practice| {
            // The site is not held while the view is made.
            let key = practice.view_key(None, &self.site(), Timestamp::now());
            let View { stage, reveal, first_own_team, .. } = practice.view(&key);
            if !matches!(stage, Stage::Revealing | Stage::Final) {
                let remedy = "wait, or move the clock to the end";
                return Err(Error::Conflict(InputError::new("the contest is not over", remedy)));
            }
            if !practice.is_locked()
                && practice
                    .programs()
                    .any(|(_, run, _)| run.is_queued() && practice.is_in_time(run))
            {
                let error = InputError::new(
                    "some submissions are still being judged",
                    "wait a moment for their verdicts",
                );
                return Err(Error::Conflict(error));
            }
            practice.revealed = reveal.after(step, first_own_team);
            match practice.revealed.is_all {
                true => practice.lock_results(&self.site()),
                false => practice.setup.reveals_itself = false,
            }
            let shown = practice.revealed.cells.len();
            Ok((shown, reveal.shown().len() + reveal.left() - shown))
        };
        let (_, counts) = self.change(id, reveal)?;
        self.give_runs_to_the_site();
        Ok(counts)
    }

    /// Takes what a followed judge says, and returns warnings about the runs that do not count.
    pub fn follow(&self, id: u32, updates: Vec<LiveUpdate>) -> Result<Vec<String>> {
        let follow = |practice: &mut Practice| Ok(practice.follow(updates, Timestamp::now())?);
        Ok(self.change(id, follow)?.0.feed_warnings())
    }

    /// Notes that the follower of a judge is alive, and what keeps the feed from coming in.
    pub fn take_pulse(&self, id: u32, trouble: Option<String>) -> Result<()> {
        *self.practices.get(id)?.pulse.lock() = Some((Instant::now(), trouble));
        Ok(())
    }

    pub fn results(&self, practice: &Practice) -> Result<View> {
        let key = practice.key_at_the_end(&self.site());
        let mut results = practice.results(&key, Timestamp::now()).map_err(Error::Conflict)?;
        results.contest.title = Some(self.practices.title_of(practice).to_owned());
        Ok(results)
    }

    /// `runs` are the practice's [own runs](Practice::own_runs).
    pub fn warnings(&self, practice: &Practice, runs: &[Placed]) -> Vec<String> {
        let now = Timestamp::now();
        let mut warnings = practice.warnings(&self.site(), runs, now);
        warnings.extend(practice.twin_warnings(&self.practices.all(), now));
        warnings
    }
}

impl Entry {
    /// Nothing unless a judge is followed, and then its trouble, if there is any.
    pub fn following(&self) -> Option<Option<String>> {
        let practice = self.practice();
        match self.pulse.lock().clone() {
            Some((heard, trouble)) if heard.elapsed() < 3 * PULSE => Some(trouble),
            _ => (practice.follows() && !practice.is_over(Timestamp::now())).then(|| {
                Some("nothing follows it now; run the `upsolve practice` command again".to_owned())
            }),
        }
    }
}

/// Only such a run can be changed here: a judge would send its own again. `was` is the verdict that
/// the sender last saw.
fn entered(practice: &mut Practice, id: RunId, was: Option<Verdict>) -> Result<&mut Arc<OwnRun>> {
    // Upsolving is no part of the results.
    if practice.runs.get(&id).is_none_or(|run| practice.is_in_time(run)) {
        practice.check_open().map_err(Error::Conflict)?;
    }
    let run = practice.runs.get_mut(&id).filter(|run| run.feed_id.is_none()).ok_or_else(|| {
        let cause = format_args!("no run {id} was entered here, or it has been undone");
        Error::NotFound(InputError::new(cause, "a judge's runs are changed on that judge"))
    })?;
    if was.is_some_and(|was| was != run.verdict) {
        let cause = format_args!("the run's verdict has been changed to {}", run.verdict.code());
        return Err(Error::Conflict(InputError::new(cause, "look at it again under Runs")));
    }
    Ok(run)
}
