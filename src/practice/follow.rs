//! Takes in what a followed judge says.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::names::{Names, judge_id};
use super::{Clock, ClockState, OwnRun, OwnTeam, Practice};

use crate::base::names::folded;
use crate::base::{InputError, limits, names};
use crate::contest::ContestTime;
use crate::formats::LiveUpdate;

/// What a practice remembers of its judge, besides the runs. This is stored.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Judge {
    /// The start that the judge gave the clock, until the coach sets the clock.
    pub(super) start: Option<Timestamp>,
    /// The ids of its teams that have counted. One that no longer does was taken out by the coach.
    known: BTreeSet<String>,
}

impl Practice {
    /// The same news again changes nothing.
    pub fn follow(&mut self, news: Vec<LiveUpdate>, now: Timestamp) -> Result<(), InputError> {
        let followed = self.runs.iter().filter_map(|(&id, run)| Some((run.feed_id.clone()?, id)));
        let mut known: HashMap<_, _> = followed.collect();
        for item in news {
            match item {
                LiveUpdate::Start(start) => self.start_with_the_judge(start, now),
                LiveUpdate::Removed { id } => _ = known.remove(&id).map(|id| self.runs.remove(&id)),
                LiveUpdate::Run { id, team, problem, time, verdict } => {
                    let feed_id = Some(id.clone());
                    let run =
                        OwnRun { team, problem, time, verdict, feed_id, tag: None, program: None };
                    // Another judge may use the same ids, and must not erase this one's runs.
                    let is_same = |old: &OwnRun| {
                        old.time == run.time
                            || old.team.last() == run.team.last()
                                && old.problem.last() == run.problem.last()
                    };
                    match known.get(&id).filter(|old| is_same(&self.runs[old])) {
                        Some(&old) => _ = self.runs.insert(old, Arc::new(run)),
                        None => _ = known.insert(id, self.add(run)?),
                    }
                }
            }
        }
        if self.setup.takes_all && !self.is_locked() { self.admit_followed_teams() } else { Ok(()) }
    }

    pub(super) fn followed(&self) -> impl Iterator<Item = &OwnRun> + Clone {
        self.runs.values().map(|run| &**run).filter(|run| run.feed_id.is_some())
    }

    /// A team's members, unless they may stand for a followed judge's teams.
    pub fn people_of<'a>(&self, team: &'a OwnTeam) -> &'a [String] {
        if self.follows() || self.followed().next().is_some() { &[] } else { &team.members }
    }

    /// A clock that the coach has started is the coach's, and a judge's contest that is long
    /// over must not run this one to its end.
    fn start_with_the_judge(&mut self, start: Option<Timestamp>, now: Timestamp) {
        let ClockState { at, running, .. } = self.clock_state(now);
        let is_coachs = self.judge.start.is_none() && (running || at > ContestTime::ZERO);
        let is_long_over =
            start.is_some_and(|it| now.duration_since(it).as_secs() >= self.length().seconds());
        if start == self.judge.start || is_coachs || is_long_over || self.is_over(now) {
            return;
        }
        (self.clock, self.arrivals) = (Clock::default(), Default::default());
        if let Some(start) = start {
            self.clock.set(start, ClockState { at: ContestTime::ZERO, running: true, speed: 1.0 });
        }
        self.judge.start = start;
    }

    /// Call it before the teams change.
    pub(super) fn remember_judges_teams(&mut self) {
        let names = Names::new(self);
        let counting = self.followed().filter(|run| names.team(run).is_some());
        let ids = BTreeSet::from_iter(counting.filter_map(judge_id));
        self.judge.known.extend(ids);
    }

    /// The followed runs that are no team's, but for those of teams that the coach took out.
    pub(super) fn strangers_runs(&self, names: &Names) -> impl Iterator<Item = &OwnRun> {
        let is_known =
            |run: &OwnRun| judge_id(run).is_some_and(|id| self.judge.known.contains(&id));
        self.followed().filter(move |run| names.team(run).is_none() && !is_known(run))
    }

    /// Each is tied to its id on the judge, so that namesakes stay apart and either side can rename it.
    fn admit_followed_teams(&mut self) -> Result<(), InputError> {
        let (mut teams, names) = (self.setup.teams.clone(), Names::new(self));
        let mut taken: HashSet<_> = teams.iter().map(|team| folded(&team.name)).collect();
        let mut admitted = HashSet::default();
        // One that has only an id was never declared, which is how PC² hides a team.
        for run in self.strangers_runs(&names).filter(|run| run.team.len() > 1) {
            let member =
                judge_id(run).filter(|id| names::name(id).is_ok() && admitted.insert(folded(id)));
            let Some(member) = member.filter(|_| teams.len() < limits::practice::TEAMS) else {
                continue;
            };
            let with_id = run.team.iter().map(|name| format!("{name} ({member})"));
            let mut choices =
                run.team.first().cloned().into_iter().chain(with_id).chain([member.clone()]);
            if let Some(name) =
                choices.find(|name| names::name(name).is_ok() && taken.insert(folded(name)))
            {
                teams.push(OwnTeam { name, members: vec![member] });
            }
        }
        self.set_teams(teams)
    }
}
