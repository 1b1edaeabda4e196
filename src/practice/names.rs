//! Finds the team and the problem of a stored run. What the coach has mapped comes first.

use foldhash::HashMap;

use super::setup::folded;
use super::{OwnRun, Practice};

pub struct Names<'a> {
    practice: &'a Practice,
    teams: HashMap<String, usize>,
    members: HashMap<String, usize>,
    codes: HashMap<String, usize>,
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
            codes: codes.filter_map(|(code, at)| Some((folded(code.as_ref()?), at))).collect(),
        }
    }

    pub fn add_team(&mut self, name: &str, team: usize) {
        self.teams.insert(folded(name), team);
    }

    pub fn team(&self, run: &OwnRun) -> Option<usize> {
        let member = run.feed_id.as_ref().and_then(|_| first_in(&self.members, &run.team));
        member.or_else(|| first_in(&self.teams, &run.team))
    }

    pub fn problem(&self, run: &OwnRun) -> Option<usize> {
        let coded = run.feed_id.as_ref().and_then(|_| first_in(&self.codes, &run.problem));
        coded.or_else(|| self.practice.problem_labelled(run.problem.first()?).ok())
    }
}

fn first_in(known: &HashMap<String, usize>, names: &[String]) -> Option<usize> {
    names.iter().find_map(|name| known.get(&folded(name)).copied())
}
