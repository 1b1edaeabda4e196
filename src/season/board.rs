//! A board that the club has loaded: to practise later, or because its teams entered that contest.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::Club;
use crate::base::names::{folded, search_key};
use crate::base::text::{listed, quoted};
use crate::base::{Action, InputError};
use crate::contest::standings::Standings;
use crate::practice::{Ghosts, OwnTeam, Packages};

/// This is stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Board {
    pub ghosts: Arc<Ghosts>,
    /// When the contest was held, if that is known. It is, once a team has entered.
    pub date: Option<Timestamp>,
    pub packages: Option<Packages>,
    /// For each problem, what the site calls it.
    pub codes: Vec<Option<String>>,
    pub entrants: Vec<Entrant>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entrant {
    /// With the members that it had then.
    pub team: OwnTeam,
    /// An index into the board's teams.
    pub row: usize,
    /// The problems that the coach has ticked as solved afterwards.
    pub ticks: BTreeSet<usize>,
}

impl Board {
    /// Each row, best first, with words that tell it from a namesake.
    pub fn rows(&self) -> Vec<(usize, String)> {
        let contest = self.ghosts.contest();
        let rows = Standings::new(contest, None).rows.into_iter().map(|row| {
            let team = &contest.teams[row.team];
            let school = team.affiliation.as_ref().map_or_else(String::new, |it| format!(", {it}"));
            (row.team, format!("{}{school}, rank {}", team.name, row.rank))
        });
        rows.collect()
    }

    /// The row that has these words, else this name, else this part of a name or an affiliation.
    fn row_meant_by(&self, typed: &str, rows: &[(usize, String)]) -> Result<usize, InputError> {
        let (teams, name, key) = (&self.ghosts.contest().teams, folded(typed), search_key(typed));
        let has_part = |text: &String| !key.is_empty() && search_key(text).contains(&key);
        let matching = |test: &dyn Fn(usize, &str) -> bool| {
            Vec::from_iter(rows.iter().filter(|it| test(it.0, &it.1)))
        };
        let mut found = [
            matching(&|_, words| folded(words) == name),
            matching(&|row, _| folded(&teams[row].name) == name),
            matching(&|row, _| {
                has_part(&teams[row].name) || teams[row].affiliation.iter().any(has_part)
            }),
        ];
        // Rows that have the same words have the same result.
        found[0].truncate(1);
        match found.iter().find(|it| !it.is_empty()).map(Vec::as_slice) {
            Some([(row, _)]) => Ok(*row),
            Some(several) => Err(InputError::new(
                format_args!("several rows match {}", quoted(typed)),
                format_args!("name one of {}", listed(several.iter().map(|it| &it.1))),
            )
            .offer("to do so", Action::NameRow)),
            None => Err(InputError::new(
                format_args!("no row of the board matches {}", quoted(typed)),
                "a part of its name will do",
            )
            .offer("to list the rows", Action::ListTeams)),
        }
    }

    /// Each of the roster's teams that has not entered, and whose name is that of a row that is free.
    pub(super) fn namesakes(&self, club: &Club) -> BTreeMap<String, String> {
        let teams = self.ghosts.contest().teams.iter().enumerate();
        let free = teams.filter(|&(row, _)| self.entrants.iter().all(|it| it.row != row));
        let names = free.filter_map(|it| Some(&club.team(&it.1.name)?.name));
        let names = names.filter(|name| self.entrant(name).is_none());
        names.map(|name| (name.clone(), name.clone())).collect()
    }

    pub fn entrant(&self, team: &str) -> Option<usize> {
        self.entrants.iter().position(|it| folded(&it.team.name) == folded(team))
    }

    /// Gives each of these teams the row that is named, or none for an empty name. A team that is new joins the roster.
    pub(super) fn enter(
        &mut self,
        teams: &BTreeMap<String, String>,
        rows: &[(usize, String)],
        club: &mut Club,
        now: Timestamp,
    ) -> Result<(), InputError> {
        for (name, typed) in teams {
            if typed.trim().is_empty() {
                self.entrants.retain(|it| folded(&it.team.name) != folded(name));
                continue;
            }
            let row = self.row_meant_by(typed, rows)?;
            if let Some(entrant) = self.entrant(name) {
                self.entrants[entrant].row = row;
                continue;
            }
            if club.team(name).is_none() {
                club.add(OwnTeam::named(name), now)?;
            }
            let known = club.team_named(name)?;
            let team = OwnTeam { name: known.name.clone(), members: known.members.clone() };
            self.entrants.push(Entrant { team, row, ticks: BTreeSet::new() });
        }
        self.date = self.date.or((!self.entrants.is_empty()).then_some(now));
        let mut taken = BTreeSet::new();
        self.entrants.iter().find(|it| !taken.insert(it.row)).map_or(Ok(()), |it| {
            let name = &self.ghosts.contest().teams[it.row].name;
            let cause = format_args!("two of our teams would have the row of {}", quoted(name));
            Err(InputError::new(cause, "give each a row of its own"))
        })
    }

    /// Takes a later copy of the board, in which rows may have moved.
    pub(super) fn replace_ghosts(&mut self, new: Arc<Ghosts>) -> Result<(), InputError> {
        let (old_teams, new_teams) = (&self.ghosts.contest().teams, &new.contest().teams);
        for entrant in &mut self.entrants {
            let key = old_teams[entrant.row].name_key();
            let namesakes =
                old_teams[..entrant.row].iter().filter(|it| it.name_key() == key).count();
            let mut rows = (0..new_teams.len()).filter(|&row| new_teams[row].name_key() == key);
            entrant.row = rows.nth(namesakes).ok_or_else(|| {
                InputError::new(
                    format_args!(
                        "the library has this contest, with a row {} that this file lacks",
                        quoted(key.1)
                    ),
                    "remove it from the library first",
                )
            })?;
        }
        self.ghosts = new;
        Ok(())
    }

    pub(super) fn rename(board: &mut Arc<Self>, old: &str, new: &str) -> Result<(), InputError> {
        let Some(entrant) = board.entrant(old) else { return Ok(()) };
        if board.entrant(new).is_some_and(|other| other != entrant) {
            let title = quoted(board.ghosts.contest().shown_title());
            let cause = format_args!("two teams in {title} would be called {}", quoted(new));
            return Err(InputError::new(cause, "give each team a name of its own"));
        }
        new.clone_into(&mut Arc::make_mut(board).entrants[entrant].team.name);
        Ok(())
    }
}
