//! Takes in what a followed judge says.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use jiff::Timestamp;

use super::names::{Names, judge_id};
use super::{ClockChange, OwnRun, OwnTeam, Practice};
use crate::base::dates::Moment;
use crate::base::names::folded;
use crate::base::{InputError, limits, names};
use crate::contest::ContestTime;
use crate::formats::LiveUpdate;

impl Practice {
    /// The same news again changes nothing.
    pub fn follow(&mut self, news: Vec<LiveUpdate>, now: Timestamp) -> Result<(), InputError> {
        let followed = self.runs.iter().filter_map(|(&id, run)| Some((run.feed_id.clone()?, id)));
        let mut known: HashMap<_, _> = followed.collect();
        for item in news {
            match item {
                LiveUpdate::Start(start) => {
                    start.map_or(Ok(()), |it| self.start_with_the_judge(Moment(it), now))?
                }
                LiveUpdate::Removed { id } => _ = known.remove(&id).map(|id| self.runs.remove(&id)),
                LiveUpdate::Run { id, team, problem, time, verdict } => {
                    let feed_id = Some(id.clone());
                    let run = OwnRun { team, problem, time, verdict, feed_id, tag: None };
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
        if self.setup.takes_all { self.admit_followed_teams() } else { Ok(()) }
    }

    pub(super) fn followed(&self) -> impl Iterator<Item = &OwnRun> + Clone {
        self.runs.values().map(|run| &**run).filter(|run| run.feed_id.is_some())
    }

    /// A clock that the coach has started is the coach's, and a judge's contest that is long
    /// over must not run this one to its end.
    fn start_with_the_judge(&mut self, start: Moment, now: Timestamp) -> Result<(), InputError> {
        let has_time_left = now.as_second() - start.0.as_second() < self.length().seconds();
        if self.clock_state(now).at > ContestTime::ZERO || !has_time_left {
            return Ok(());
        }
        let change = ClockChange { start: Some(start), speed: Some(1.0), ..ClockChange::default() };
        self.set_clock(change, now)
    }

    /// Each is tied to its id on the judge, so that namesakes stay apart and either side can rename it.
    fn admit_followed_teams(&mut self) -> Result<(), InputError> {
        let (mut teams, names) = (self.setup.teams.clone(), Names::new(self));
        let mut taken: HashSet<_> = teams.iter().map(|team| folded(&team.name)).collect();
        let mut admitted = HashSet::default();
        for run in self.followed().filter(|run| names.team(run).is_none()) {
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
