//! A practice's title, freeze and teams, and the judge's names for its problems.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use super::names::{Labels, Names, judge_id, own_id};
use super::{Packages, Practice};
use crate::base::limits::practice::{MEMBERS, TEAMS};
use crate::base::names::folded;
use crate::base::text::{listed, quoted};
use crate::base::{Action, InputError, names};
use crate::contest::ContestTime;
use crate::contest::limits::{CELLS, at_most};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setup {
    /// Nothing, unless the coach has set one.
    pub title: Option<String>,
    /// How long before the end the board freezes. Zero is never.
    pub freeze: ContestTime,
    /// Their names differ by more than letter case, and nobody is a member of two.
    pub teams: Vec<OwnTeam>,
    /// For each problem, what the site or the followed judge calls it.
    pub codes: Vec<Option<String>>,
    /// Whether every team that submits on the followed judge joins.
    pub takes_all: bool,
    pub packages: Option<Packages>,
    /// What a team's key is made from, by its folded name, where that is not the name itself. So its
    /// link outlasts a renaming, and does not pass to a team that takes its old name.
    pub key_seeds: BTreeMap<String, String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "TypedTeam")]
pub struct OwnTeam {
    pub name: String,
    /// The site's users, or the followed judge's teams, whose runs are this team's.
    pub members: Vec<String>,
}

#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields, expecting = "a team is a name, or {\"name\", \"members\"}")]
enum TypedTeam {
    Name(String),
    Whole {
        name: String,
        #[serde(default)]
        members: Vec<String>,
    },
}

impl From<TypedTeam> for OwnTeam {
    fn from(team: TypedTeam) -> Self {
        match team {
            TypedTeam::Name(name) => Self { name, members: Vec::new() },
            TypedTeam::Whole { name, members } => Self { name, members },
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged, expecting = "problems are a list of codes, or an object from label to code")]
pub enum Codes {
    /// For every problem. An empty code is none.
    InOrder(Vec<String>),
    ByLabel(BTreeMap<String, String>),
}

impl Practice {
    /// `teams`, if given, has the new names already.
    pub(super) fn rename(
        &mut self,
        names: &BTreeMap<String, String>,
        teams: Option<Vec<OwnTeam>>,
    ) -> Result<(), InputError> {
        let new_names = names.iter().map(|(old, new)| Ok((self.team_named(old)?, new)));
        let new_names: BTreeMap<_, _> = new_names.collect::<Result<_, InputError>>()?;
        let mut teams = teams.unwrap_or_else(|| {
            let mut teams = self.setup.teams.clone();
            new_names.iter().for_each(|(&team, &new)| teams[team].name.clone_from(new));
            teams
        });
        let (matching, mut runs) = (Names::new(self), self.runs.clone());
        let mut judges_teams = BTreeSet::new();
        for run in runs.values_mut().filter(|_| !new_names.is_empty()) {
            match matching.team(run).and_then(|team| new_names.get(&team)) {
                Some(&new) if run.feed_id.is_none() => Arc::make_mut(run).team = vec![new.clone()],
                Some(&new) => judges_teams.extend(judge_id(run).map(|id| (folded(new), id))),
                None => {}
            }
        }
        // The judge goes on using the old name.
        for (name, id) in judges_teams {
            let team = teams.iter_mut().find(|team| folded(&team.name) == name);
            team.filter(|team| !team.members.contains(&id))
                .into_iter()
                .for_each(|team| team.members.push(id.clone()));
        }
        self.runs = runs;
        // One name gives one seed, before and after: the old name's passes to the new, and is replaced.
        let seeds = Vec::from_iter(new_names.iter().map(|(&team, new)| {
            (folded(&self.setup.teams[team].name), folded(new), self.key_seed(team))
        }));
        for (old, new, seed) in seeds.iter().filter(|it| it.0 != it.1) {
            self.setup
                .key_seeds
                .insert(old.clone(), format!("{seed}\n{new}\n{}", self.setup.key_seeds.len()));
        }
        self.setup.key_seeds.extend(seeds.into_iter().map(|(_, new, seed)| (new, seed)));
        let moved = self.setup.teams.iter().enumerate().map(|(index, old)| {
            let name = folded(new_names.get(&index).map_or(&old.name, |new| new));
            teams.iter().position(|team| folded(&team.name) == name)
        });
        self.revealed.move_own_teams(self.ghosts.contest().teams.len(), moved);
        self.set_teams(teams)
    }

    pub(super) fn set_teams(&mut self, mut teams: Vec<OwnTeam>) -> Result<(), InputError> {
        let contest = self.ghosts.contest();
        let cells = (contest.teams.len() + teams.len()) * contest.problems.len();
        at_most(CELLS, cells, "cells (teams times problems)")?;
        let too_many =
            |limit, what| InputError::new(format_args!("more than {limit} {what}"), "name fewer");
        if teams.len() > TEAMS {
            return Err(too_many(TEAMS, "teams of our own"));
        }
        let (mut names, mut members) = (HashSet::default(), HashSet::default());
        for team in &mut teams {
            team.name =
                names::name(&team.name).map_err(|error| error.at("a team's name"))?.to_owned();
            if !names.insert(folded(&team.name)) {
                let cause = format_args!("two teams are called {}", quoted(&team.name));
                return Err(InputError::new(cause, "give each team a name of its own"));
            }
            if team.members.len() > MEMBERS {
                return Err(too_many(MEMBERS, "members in a team"));
            }
            for member in &mut team.members {
                *member =
                    names::name(member).map_err(|error| error.at("a member's name"))?.to_owned();
                if !members.insert(member.clone()) {
                    let cause = format_args!("{} is named as a member twice", quoted(member));
                    return Err(InputError::new(cause, "put each member in one team"));
                }
            }
        }
        let mut entered = self.runs.values().filter(|run| run.feed_id.is_none());
        if let Some(run) = entered.find(|run| !names.contains(&folded(&run.team.concat()))) {
            return Err(InputError::new(
                format_args!("{} has runs, which would be lost", quoted(&run.team.concat())),
                "keep the team, or undo the runs that you entered for it",
            ));
        }
        self.setup.teams = teams;
        Ok(())
    }

    pub(super) fn set_codes(&mut self, codes: Codes) -> Result<(), InputError> {
        let count = self.setup.codes.len();
        let codes: Vec<_> = match codes {
            Codes::InOrder(codes) if codes.len() == count => {
                codes.into_iter().enumerate().collect()
            }
            Codes::InOrder(codes) => {
                return Err(InputError::new(
                    format_args!("the contest has {count} problems, not {}", codes.len()),
                    "give a code for each problem in order",
                )
                .offer("to give only some", Action::LabelProblems));
            }
            Codes::ByLabel(codes) => (codes.into_iter())
                .map(|(label, code)| Ok((self.problem_labelled(&label)?, code)))
                .collect::<Result<_, InputError>>()?,
        };
        for (problem, code) in codes {
            let code = (!code.trim().is_empty()).then(|| names::name(&code)).transpose();
            self.setup.codes[problem] =
                code.map_err(|it| it.at("a problem's code"))?.map(str::to_owned);
        }
        let mut seen = HashSet::default();
        match self.setup.codes.iter().flatten().find(|&code| !seen.insert(code)) {
            None => Ok(()),
            Some(code) => Err(InputError::new(
                format_args!("two problems have the code {}", quoted(code)),
                "name each problem once",
            )),
        }
    }

    pub fn key_seed(&self, team: usize) -> String {
        let name = folded(&self.setup.teams[team].name);
        self.setup.key_seeds.get(&name).cloned().unwrap_or(name)
    }

    pub fn problem_labelled(&self, label: &str) -> Result<usize, InputError> {
        let labels = || self.ghosts.contest().problems.iter().map(|problem| &problem.label);
        Labels::new(self).find(label).ok_or_else(|| {
            InputError::new(
                format_args!("there is no problem {}", quoted(label)),
                format_args!("the problems are {}", listed(labels())),
            )
        })
    }

    pub fn team_named(&self, name: &str) -> Result<usize, InputError> {
        let names = || self.setup.teams.iter().map(|team| &team.name);
        let wanted = folded(name);
        let by_id = || (0..names().len()).find(|&team| own_id(team) == wanted);
        names().position(|it| folded(it) == wanted).or_else(by_id).ok_or_else(|| {
            InputError::new(
                format_args!("none of our teams is called {}", quoted(name)),
                match names().len() {
                    0 => "add the team first".to_owned(),
                    _ => format!("ours are {}; ghosts take no runs", listed(names())),
                },
            )
        })
    }
}
