//! Our teams' runs: entered, followed on another judge, or submitted to the site.
//!
//! A run keeps the names that it came with, and is matched to a team and a problem when it is
//! looked at. So a name that the coach corrects later brings in the earlier runs too.

use foldhash::HashMap;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::names::Names;
use super::setup::MOST_TEAMS;
use super::{ClockChange, Moment, OwnTeam, Practice, Typed};
use crate::contest::standings::Cells;
use crate::contest::{Contest, ContestTime, Run, Team, Verdict, When};
use crate::error::InputError;
use crate::judge::site::Site;
use crate::judge::{self, logs};

const MOST_RUNS: usize = 100_000;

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
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NewRun {
    pub team: String,
    pub problem: String,
    pub verdict: Typed<Verdict>,
    pub at: Option<Typed<ContestTime>>,
}

/// What a followed judge has said.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FeedNews {
    Start(Moment),
    Run { id: String, team: Vec<String>, problem: Vec<String>, ms: i64, verdict: Typed<Verdict> },
    Removed(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Entered(RunId),
    Followed,
    Site,
}

/// A run that counts. Its team is an index into our own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placed {
    pub run: Run,
    pub source: Source,
}

impl Practice {
    pub fn enter(&mut self, run: &NewRun, now: Timestamp) -> Result<RunId, InputError> {
        let team = self.setup.teams[self.team_named(&run.team)?].name.clone();
        let problem = &self.field.contest().problems[self.problem_labelled(&run.problem)?];
        let time = run.at.map_or_else(|| self.face(now).at.floor_to_second(), |Typed(at)| at);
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
        let problem = vec![problem.label.clone()];
        self.add(OwnRun { team: vec![team], problem, time, verdict: run.verdict.0, feed_id: None })
    }

    fn add(&mut self, run: OwnRun) -> Result<RunId, InputError> {
        if self.runs.len() >= MOST_RUNS {
            let cause = format_args!("a practice holds at most {MOST_RUNS} runs of our own");
            return Err(InputError::new(cause, "make another practice"));
        }
        self.last_run += 1;
        self.runs.insert(self.last_run, run);
        Ok(self.last_run)
    }

    /// Only such a run can be changed here: a judge would send its own again.
    pub fn is_entered(&self, id: RunId) -> bool {
        self.runs.get(&id).is_some_and(|run| run.feed_id.is_none())
    }

    /// The same news again changes nothing.
    pub fn follow(&mut self, news: Vec<FeedNews>, now: Timestamp) -> Result<(), InputError> {
        let followed = self.runs.iter().filter_map(|(&id, run)| Some((run.feed_id.clone()?, id)));
        let mut known: HashMap<_, _> = followed.collect();
        for item in news {
            match item {
                FeedNews::Start(start) => self.start_with_the_judge(start, now)?,
                FeedNews::Removed(id) => _ = known.remove(&id).map(|id| self.runs.remove(&id)),
                FeedNews::Run { id, team, problem, ms, verdict: Typed(verdict) } => {
                    let time = ContestTime::from_millis(ms);
                    let run = OwnRun { team, problem, time, verdict, feed_id: Some(id.clone()) };
                    match known.get(&id) {
                        Some(&old) => _ = self.runs.insert(old, run),
                        None => _ = known.insert(id, self.add(run)?),
                    }
                }
            }
        }
        if self.setup.takes_all { self.admit_followed_teams() } else { Ok(()) }
    }

    /// A clock that the coach has started is the coach's, and a judge's contest that is long
    /// over must not run this one to its end.
    fn start_with_the_judge(&mut self, start: Moment, now: Timestamp) -> Result<(), InputError> {
        let has_time_left = now.as_second() - start.0.as_second() < self.length().seconds();
        if self.face(now).at > ContestTime::ZERO || !has_time_left {
            return Ok(());
        }
        let change = ClockChange { start: Some(start), speed: Some(1.0), ..ClockChange::default() };
        self.set_clock(change, now)
    }

    fn admit_followed_teams(&mut self) -> Result<(), InputError> {
        let (mut teams, mut names) = (self.setup.teams.clone(), Names::new(self));
        for run in self.runs.values().filter(|run| run.feed_id.is_some()) {
            if names.team(run).is_none()
                && teams.len() < MOST_TEAMS
                && let Some(name) = run.team.iter().find_map(|name| logs::name(name).ok())
            {
                names.add_team(name, teams.len());
                teams.push(OwnTeam { name: name.to_owned(), members: Vec::new() });
            }
        }
        self.set_teams(teams)
    }

    /// All that count, in order of time, whatever the clock shows.
    pub fn own_runs(&self, site: &Site) -> Vec<Placed> {
        let names = Names::new(self);
        let stored = self.runs.iter().filter(|(_, run)| self.is_in_time(run));
        let stored = stored.filter_map(|(&id, run)| {
            let source = if run.feed_id.is_some() { Source::Followed } else { Source::Entered(id) };
            Some(placed(names.team(run)?, names.problem(run)?, run.time, run.verdict, source))
        });
        let mut runs: Vec<_> = stored.collect();
        self.add_submissions(site, &mut runs);
        runs.sort_by_key(|placed| placed.run.when.order());
        runs
    }

    pub(super) fn is_in_time(&self, run: &OwnRun) -> bool {
        (ContestTime::ZERO..self.length()).contains(&run.time)
    }

    fn add_submissions(&self, site: &Site, runs: &mut Vec<Placed>) {
        let members = self.setup.teams.iter().enumerate().flat_map(|(index, team)| {
            team.members.iter().filter_map(move |it| Some((site.user_by_name(it)?.uid(), index)))
        });
        let team_of: HashMap<_, _> = members.collect();
        let (length, seconds) = (self.length(), self.clock.seconds(self.length()));
        for (index, code) in self.setup.codes.iter().enumerate().filter(|_| !team_of.is_empty()) {
            let Some(problem) = code.as_ref().and_then(|code| site.problem_by_code(code)) else {
                continue;
            };
            runs.extend(problem.submissions_within(seconds.clone()).filter_map(|submission| {
                let team = *team_of.get(&submission.user().uid())?;
                let time = self.clock.time_of(submission.time(), length)?;
                Some(placed(team, index, time, verdict_of(submission.verdict()), Source::Site))
            }));
        }
    }

    /// Our teams' cells at a time, with every verdict. `runs` are the [own runs](Self::own_runs).
    pub fn own_cells(&self, runs: &[Placed], at: ContestTime) -> Cells {
        let ghosts = self.field.contest();
        let ours = Contest {
            title: None,
            problems: ghosts.problems.clone(),
            teams: vec![Team::default(); self.setup.teams.len()],
            runs: runs.iter().map(|placed| placed.run).collect(),
            ..*ghosts
        };
        Cells::new(&ours, &ours.rule.value, Some(at))
    }
}

fn placed(
    team: usize,
    problem: usize,
    time: ContestTime,
    verdict: Verdict,
    source: Source,
) -> Placed {
    let run = Run { team: team as u32, problem: problem as u16, when: When::At(time), verdict };
    Placed { run, source }
}

fn verdict_of(verdict: judge::Verdict) -> Verdict {
    use judge::Verdict as Judged;
    match verdict {
        Judged::Accepted => Verdict::Accepted,
        Judged::WrongAnswer => Verdict::WrongAnswer,
        Judged::TimeLimit => Verdict::TimeLimit,
        Judged::MemoryLimit => Verdict::MemoryLimit,
        Judged::OutputLimit => Verdict::OutputLimit,
        Judged::RuntimeError => Verdict::RuntimeError,
        Judged::PresentationError => Verdict::PresentationError,
        Judged::CompileError => Verdict::CompileError,
        Judged::RestrictedFunction => Verdict::Rejected,
        Judged::Pending => Verdict::Pending,
        Judged::SubmissionError | Judged::Other => Verdict::Waived,
    }
}
