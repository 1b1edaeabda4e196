//! Finds the team and the problem of a stored run.
//!
//! What the coach has mapped is final: a problem that has a code is not also found by its label, nor
//! a team that stands for a judge's id by its name.

use foldhash::HashMap;

use super::{Ghosts, OwnRun, Practice};
use crate::base::names::folded;

/// It begins a member that is a followed judge's team with that id, whatever its name.
pub const ID_MARK: &str = "id:";

/// The member that stands for a followed run's team alone.
pub fn judge_id(run: &OwnRun) -> Option<String> {
    Some(format!("{ID_MARK}{}", run.team.last()?))
}

/// The public id of one of our teams. The ghosts have plain numbers.
pub fn own_id(team: usize) -> String {
    format!("our-{}", team + 1)
}

type Index = HashMap<String, usize>;

/// The problems by label. Letter case matters only between labels that differ in nothing else.
pub struct Labels(Index);

impl Labels {
    pub fn new(ghosts: &Ghosts) -> Self {
        let labels = || ghosts.contest().problems.iter().map(|it| &it.label).zip(0..);
        let exact = labels().map(|(label, at)| (label.clone(), at));
        Self(labels().map(|(label, at)| (folded(label), at)).chain(exact).collect())
    }

    pub fn find(&self, label: &str) -> Option<usize> {
        self.0.get(label).or_else(|| self.0.get(&folded(label))).copied()
    }
}

pub struct Names<'a> {
    practice: &'a Practice,
    teams: Index,
    members: Index,
    labels: Labels,
    codes: Index,
}

impl<'a> Names<'a> {
    pub fn new(practice: &'a Practice) -> Self {
        let teams = || practice.setup.teams.iter().zip(0..);
        let members =
            teams().flat_map(|(team, at)| team.members.iter().map(move |it| (folded(it), at)));

        let codes = practice.setup.codes.iter().zip(0..);
        Self {
            practice,
            teams: teams().map(|(team, at)| (folded(&team.name), at)).collect(),
            members: members.collect(),
            labels: Labels::new(&practice.ghosts),
            codes: codes.filter_map(|(code, at)| Some((folded(code.as_ref()?), at))).collect(),
        }
    }

    pub fn team(&self, run: &OwnRun) -> Option<usize> {
        if run.feed_id.is_none() {
            return first_in(&self.teams, &run.team);
        }
        let has_no_id = |&team: &usize| {
            !self.practice.setup.teams[team].members.iter().any(|it| it.starts_with(ID_MARK))
        };
        // The last is the id, which is no name unless there is no other.
        let names = &run.team[..run.team.len().saturating_sub(1).max(1).min(run.team.len())];
        first_in(&self.members, &run.team)
            .or_else(|| first_in(&self.members, judge_id(run).as_slice()))
            .or_else(|| first_in(&self.teams, names).filter(has_no_id))
    }

    pub fn problem(&self, run: &OwnRun) -> Option<usize> {
        let label = run.problem.first()?;

        if run.feed_id.is_none() {
            return self.labels.find(label);
        }
        let has_no_code = |&problem: &usize| self.practice.setup.codes[problem].is_none();
        first_in(&self.codes, &run.problem).or_else(|| self.labels.find(label).filter(has_no_code))
    }
}

fn first_in(known: &Index, names: &[String]) -> Option<usize> {
    names
        .iter()
        .take_while(|_| !known.is_empty())
        .find_map(|name| known.get(&folded(name)).copied())
}
