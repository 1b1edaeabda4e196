//! Our teams' runs: entered, judged here, followed on another judge, or submitted to the site.
//!
//! A run keeps the names that it came with, and is matched to a team and a problem when it is
//! looked at. So a name that the coach corrects later brings in the earlier runs too.

use std::cell::OnceCell;
use std::sync::Arc;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::names::Names;
use super::{Practice, Program};
use crate::base::limits::practice::RUNS;
use crate::base::{InputError, Verdict, names};
use crate::contest::standings::Cells;
use crate::contest::{Contest, ContestTime, Run, Team, When};
use crate::site::Site;

pub type RunId = u32;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OwnRun {
    /// The team's name and the problem's label. A followed judge gives several of each.
    pub team: Vec<String>,
    pub problem: Vec<String>,
    pub time: ContestTime,
    pub verdict: Verdict,
    /// Its id on the followed judge, if it comes from there.
    pub feed_id: Option<String>,
    /// What its sender calls it, so that sending it again does not double it.
    pub tag: Option<String>,
    pub program: Option<Program>,
}

impl OwnRun {
    /// Whether it is a solve on the coach's word alone.
    pub fn is_tick(&self) -> bool {
        self.verdict == Verdict::Accepted && self.program.is_none() && self.feed_id.is_none()
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NewRun {
    pub team: String,
    pub problem: String,
    pub verdict: Verdict,
    pub at: Option<ContestTime>,
    pub tag: Option<String>,
    /// Whether it was sent afterwards, somewhere else.
    #[serde(default)]
    pub upsolve: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    Entered(RunId),
    Judged(RunId),
    Followed,
    /// With the submission's id.
    Site(u64),
}

/// A run that counts. Its team is an index into our own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placed {
    pub run: Run,
    pub source: Source,
}

impl Practice {
    pub fn enter(&mut self, run: &NewRun, now: Timestamp) -> Result<RunId, InputError> {
        let team = self.team_named(&run.team)?;
        let problem =
            &self.ghosts.contest().problems[self.ghosts.problem_labelled(&run.problem)?];
        let tag = run.tag.as_deref().map(names::name).transpose().map_err(|it| it.at("the tag"))?;
        let earlier = self.runs.iter().find(|(_, old)| {
            tag.is_some()
                && old.tag.as_deref() == tag
                && old.program.is_none()
                && self.is_in_time(old) != run.upsolve
        });
        let time = match run.upsolve {
            true => self.time_of_upsolve(team, run.at, now)?,
            false => self.time_of_entry(team, run.at.or(earlier.map(|(_, old)| old.time)), now)?,
        };
        let (team, problem) = (self.setup.teams[team].name.clone(), vec![problem.label.clone()]);
        let (verdict, tag) = (run.verdict, tag.map(str::to_owned));
        let run =
            OwnRun { team: vec![team], problem, time, verdict, feed_id: None, tag, program: None };
        let Some((&id, _)) = earlier else { return self.add(run) };
        self.runs.insert(id, Arc::new(run));
        Ok(id)
    }

    fn time_of_entry(
        &self,
        team: usize,
        given: Option<ContestTime>,
        now: Timestamp,
    ) -> Result<ContestTime, InputError> {
        let time =
            given.unwrap_or_else(|| self.clock_state_for(Some(team), now).at.floor_to_second());
        if time < ContestTime::ZERO {
            return Err(InputError::new("the contest has not begun", "start the clock first"));
        }
        if time >= self.length() {
            let last = self.length() - ContestTime::SECOND;
            return Err(InputError::new(
                format_args!("the contest is over at {}", self.length()),
                format_args!("give the time at which the run was sent, {last:#} at the latest"),
            ));
        }
        Ok(time)
    }

    /// It is dated at the very end, and so counts for nothing on the board.
    fn time_of_upsolve(
        &self,
        team: usize,
        given: Option<ContestTime>,
        now: Timestamp,
    ) -> Result<ContestTime, InputError> {
        match given {
            Some(_) => {
                Err(InputError::new("upsolving has no time on the clock", "leave out \"at\""))
            }
            None if self.is_over_for(Some(team), now) => Ok(self.length()),
            None => Err(InputError::new(
                "the team's time is not up",
                "enter it as a run of the contest",
            )),
        }
    }

    /// The runs from after the end, each with its team and its problem.
    pub fn late_runs(&self) -> impl Iterator<Item = (usize, usize, RunId, &OwnRun)> {
        let (names, length) = (OnceCell::new(), self.length());
        self.runs.iter().filter(move |(_, run)| run.time >= length).filter_map(move |(&id, run)| {
            let names = names.get_or_init(|| Names::new(self));
            Some((names.team(run)?, names.problem(run)?, id, &**run))
        })
    }

    pub(super) fn add(&mut self, run: OwnRun) -> Result<RunId, InputError> {
        if self.runs.len() >= RUNS {
            let cause = format_args!("a practice holds at most {RUNS} runs of our own");
            return Err(InputError::new(cause, "make another practice"));
        }
        self.last_run += 1;
        self.runs.insert(self.last_run, Arc::new(run));
        Ok(self.last_run)
    }

    /// All that count, in order of time, whatever the clock shows.
    pub fn own_runs(&self, site: &Site) -> Vec<Placed> {
        if let Some(runs) = self.locked_runs() {
            return runs;
        }
        let names = Names::new(self);
        let stored = self.runs.iter().filter(|(_, run)| self.is_in_time(run));
        let stored = stored.filter_map(|(&id, run)| {
            let source = match (&run.feed_id, &run.program) {
                (Some(_), _) => Source::Followed,
                (_, Some(_)) => Source::Judged(id),
                _ => Source::Entered(id),
            };
            Some(placed(names.team(run)?, names.problem(run)?, run.time, run.verdict, source))
        });
        let mut runs: Vec<_> = stored.collect();
        self.add_submissions(site, &mut runs);
        // A judge gives its runs in order. A coach may enter them in any, and no team tries after its solve.
        runs.sort_by_key(|&Placed { run, source }| {
            let turn = match source {
                Source::Entered(_) if run.verdict == Verdict::Accepted => 1,
                Source::Entered(_) => -1,
                Source::Judged(_) | Source::Followed | Source::Site(_) => 0,
            };
            (run.when.order(), turn)
        });
        runs
    }

    pub fn is_in_time(&self, run: &OwnRun) -> bool {
        (ContestTime::ZERO..self.length()).contains(&run.time)
    }

    /// Our teams' cells with every verdict, each up to its clock or else at the end. `runs` are the
    /// [own runs](Self::own_runs).
    pub fn own_cells(&self, runs: &[Placed], now: Option<Timestamp>) -> Cells {
        let at = |team| now.map_or(self.length(), |now| self.clock_state_for(Some(team), now).at);
        let reach = Vec::from_iter((0..self.setup.teams.len()).map(at));
        let is_sent = |run: &Run| run.when.latest() <= Some(reach[run.team as usize]);
        let ghosts = self.ghosts.contest();
        let ours = Contest {
            title: None,
            problems: ghosts.problems.clone(),
            teams: vec![Team::default(); self.setup.teams.len()],
            runs: runs.iter().map(|placed| placed.run).filter(is_sent).collect(),
            ..*ghosts
        };
        Cells::at_end(&ours)
    }
}

pub(super) fn placed(
    team: usize,
    problem: usize,
    time: ContestTime,
    verdict: Verdict,
    source: Source,
) -> Placed {
    let run = Run { team: team as u32, problem: problem as u16, when: When::At(time), verdict };
    Placed { run, source }
}
