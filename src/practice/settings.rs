//! Changes to a practice's setup. Each can name just what it changes, and what it took that to be,
//! so that two devices do not undo each other.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{Codes, OwnTeam, Practice, Revealed};
use crate::base::dates::Moment;
use crate::base::names::folded;
use crate::base::text::{listed, quoted};
use crate::base::{InputError, names};
use crate::contest::ContestTime;

/// What is absent stays as it is. Only `teams` and `add` have the teams' new names.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Changes {
    pub title: Option<String>,
    pub freeze: Option<ContestTime>,
    pub until: Option<Moment>,
    pub reveals_itself: Option<bool>,
    /// From old name to new. A team that is renamed keeps its runs.
    pub rename: BTreeMap<String, String>,
    pub members: BTreeMap<String, Vec<String>>,
    pub remove: Vec<String>,
    pub teams: Option<Vec<OwnTeam>>,
    pub add: Vec<OwnTeam>,
    pub problems: Option<Codes>,
    pub was: Seen,
}

/// Some settings as their sender last saw them. An empty text is none.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Seen {
    title: Option<String>,
    freeze: Option<ContestTime>,
    members: BTreeMap<String, Vec<String>>,
    problems: BTreeMap<String, String>,
}

impl Practice {
    /// Refuses changes to what their sender has not seen, and to results that are locked.
    pub fn check_conflicts(&self, changes: &Changes) -> Result<(), InputError> {
        if let Some(cause) = self.changed_since(&changes.was) {
            return Err(InputError::new(
                format_args!("the settings were changed elsewhere, and {cause}"),
                "nothing was saved; open the settings again, and repeat your change",
            ));
        }
        let new_name =
            |team: &OwnTeam| folded(changes.rename.get(&team.name).unwrap_or(&team.name));
        let is_same_list = |teams: &Vec<OwnTeam>| {
            let old = self.setup.teams.iter().map(|team| (new_name(team), &team.members));
            teams.iter().map(|team| (folded(&team.name), &team.members)).eq(old)
        };
        let are_same_codes = |codes: &Codes| {
            let mut changed = self.setup.codes.clone();
            codes.clone().apply(&self.ghosts, &mut changed).is_err() || changed == self.setup.codes
        };
        let keeps_results = changes.members.is_empty()
            && changes.problems.as_ref().is_none_or(are_same_codes)
            && changes.freeze.is_none_or(|it| it == self.setup.freeze)
            && changes.until.is_none()
            && changes.add.is_empty()
            && changes.remove.is_empty()
            && changes.teams.as_ref().is_none_or(is_same_list);
        if keeps_results { Ok(()) } else { self.check_open() }
    }

    fn changed_since(&self, seen: &Seen) -> Option<String> {
        let text = |what: &str, seen: &String, now: &Option<String>| match now {
            None => (!seen.is_empty()).then(|| format!("{what} is empty now")),
            Some(now) => (now != seen).then(|| format!("{what} is {} now", quoted(now))),
        };
        let team = |(name, seen): (&String, &Vec<String>)| match self
            .team_named(name)
            .map(|team| &self.setup.teams[team].members)
        {
            Ok(members) if members == seen => None,
            Ok(members) if members.is_empty() => {
                Some(format!("{} has no members now", quoted(name)))
            }
            Ok(members) => {
                Some(format!("the members of {} are {} now", quoted(name), listed(members.iter())))
            }
            Err(_) => Some(format!("no team is called {} now", quoted(name))),
        };
        let code = |(label, seen): (&String, &String)| {
            let code = &self.setup.codes[self.ghosts.problem_labelled(label).ok()?];
            text(&format!("the code of {}", quoted(label)), seen, code)
        };
        let freeze = self.setup.freeze;
        (seen.title.as_ref().and_then(|seen| text("the title", seen, &self.setup.title)))
            .or_else(|| (seen.freeze? != freeze).then(|| format!("the freeze is {freeze} now")))
            .or_else(|| seen.members.iter().find_map(team))
            .or_else(|| seen.problems.iter().find_map(code))
    }

    /// Changes it so that running its command again does not undo that.
    pub fn overrule(&mut self, changes: Changes) -> Result<(), InputError> {
        self.command.iter_mut().for_each(|command| command.is_overruled = true);
        self.change(changes)
    }

    /// After an error the practice is half changed, so work on a copy.
    pub fn change(&mut self, changes: Changes) -> Result<(), InputError> {
        if let Some(title) = changes.title {
            self.setup.title = names::title(&title).map_err(|error| error.at("the title"))?;
        }
        if let Some(freeze) = changes.freeze.filter(|&it| it != self.setup.freeze) {
            if freeze > self.length() {
                return Err(InputError::new(
                    format_args!(
                        "a freeze of {freeze} is longer than the contest, {}",
                        self.length()
                    ),
                    "give the time from the freeze to the end, such as 1:00, or 0 for no freeze",
                ));
            }
            (self.setup.freeze, self.revealed) = (freeze, Revealed::default());
        }
        if let Some(Moment(until)) = changes.until {
            let window = self.window.as_mut().ok_or_else(|| {
                InputError::new(
                    "in this contest all teams share one clock",
                    "make another one, with a date",
                )
            })?;
            window.until = until;
        }
        self.setup.reveals_itself = changes.reveals_itself.unwrap_or(self.setup.reveals_itself);
        self.remember_judges_teams();
        for (name, members) in changes.members {
            let team = self.team_named(&name)?;
            self.setup.teams[team].members = members;
        }
        let gone = changes
            .remove
            .iter()
            .map(|name| self.team_named(name))
            .collect::<Result<Vec<_>, _>>()?;
        let kept = self.setup.teams.iter().enumerate().filter(|(team, _)| !gone.contains(team));
        self.rename(&BTreeMap::new(), Some(kept.map(|(_, team)| team.clone()).collect()))?;
        self.rename(&changes.rename, changes.teams)?;
        self.set_teams([self.setup.teams.clone(), changes.add].concat())?;
        changes.problems.map_or(Ok(()), |codes| codes.apply(&self.ghosts, &mut self.setup.codes))
    }
}
