//! The contests that the club has loaded, each once, and who has seen them.
//!
//! Nothing is stored for it: it is the boards and the practices, grouped by their fields.

use std::fmt::{self, Display};
use std::str::FromStr;
use std::sync::Arc;

use foldhash::HashSet;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::Club;
use crate::base::InputError;
use crate::base::names::folded;
use crate::base::text::{listed, quoted};
use crate::practice::{Codes, Ghosts, OwnTeam, Packages, Plan, Practice};

/// Where a contest is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Place {
    Board(u32),
    Practice(u32),
}

impl Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Board(id) => write!(out, "board-{id}"),
            Self::Practice(id) => write!(out, "contest-{id}"),
        }
    }
}

impl FromStr for Place {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match folded(text).split_once('-').map(|(kind, id)| (kind, id.parse())) {
            Some(("board", Ok(id))) => Ok(Self::Board(id)),
            Some(("contest", Ok(id))) => Ok(Self::Practice(id)),
            _ => Err("write an id that the library lists, such as board-2 or contest-3"),
        }
    }
}

impl TryFrom<String> for Place {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl From<Place> for String {
    fn from(place: Place) -> Self {
        place.to_string()
    }
}

impl Place {
    pub(super) fn missing(self) -> InputError {
        InputError::new(format_args!("the library has no {self}"), "take an id from its list")
    }
}

/// One contest, from all the places that have it.
pub struct Item<'a> {
    /// The first is the one with these ghosts: a board if there is one, and else the longest practice.
    pub places: Vec<Place>,
    pub ghosts: &'a Ghosts,
    pub packages: Option<&'a Packages>,
    codes: &'a [Option<String>],
    /// The folded names of the teams that have seen it, and of the members that they had then.
    seen_by: [HashSet<String>; 2],
}

fn names_in<'a>(teams: impl Iterator<Item = &'a OwnTeam> + Clone) -> [HashSet<String>; 2] {
    let people = teams.clone().flat_map(|team| &team.members).map(|it| folded(it));
    [teams.map(|team| folded(&team.name)).collect(), people.collect()]
}

pub(super) fn is_same_contest(one: &Ghosts, other: &Ghosts) -> bool {
    one.contest().problems.len() == other.contest().problems.len()
        && (one.are_the_field_of(other) || one.are_those_of(other))
}

impl Club {
    /// The boards, then the practices, each with the latest first.
    pub fn library<'a>(&'a self, practices: &'a [Arc<Practice>], now: Timestamp) -> Vec<Item<'a>> {
        let mut items: Vec<Item<'_>> = Vec::new();
        for item in self.copies(practices, now) {
            match items.iter_mut().find(|it| is_same_contest(it.ghosts, item.ghosts)) {
                Some(known) => known.join(item),
                None => items.push(item),
            }
        }
        items
    }

    /// One contest of the library, without the cost of grouping the rest.
    fn item_like<'a>(
        &'a self,
        ghosts: &Ghosts,
        practices: &'a [Arc<Practice>],
        now: Timestamp,
    ) -> Option<Item<'a>> {
        let mut copies =
            self.copies(practices, now).filter(|it| is_same_contest(it.ghosts, ghosts));
        let mut item = copies.next()?;
        copies.for_each(|copy| item.join(copy));
        Some(item)
    }

    pub(super) fn ghosts_at<'a>(
        &'a self,
        place: Place,
        practices: &'a [Arc<Practice>],
    ) -> Result<&'a Ghosts, InputError> {
        let ghosts = match place {
            Place::Board(id) => self.boards.get(&id).map(|it| &*it.ghosts),
            Place::Practice(id) => practices
                .iter()
                .find(|it| it.id == id && it.is_in_the_season())
                .map(|it| &*it.ghosts),
        };
        ghosts.ok_or_else(|| place.missing())
    }

    /// An item for each place. A practice that is yet to start counts as seen by its teams.
    fn copies<'a>(
        &'a self,
        practices: &'a [Arc<Practice>],
        now: Timestamp,
    ) -> impl Iterator<Item = Item<'a>> {
        let boards = self.boards.iter().rev().map(|(&id, board)| Item {
            places: vec![Place::Board(id)],
            ghosts: &board.ghosts,
            packages: board.packages.as_ref(),
            codes: &board.codes,
            seen_by: names_in(board.entrants.iter().map(|it| &it.team)),
        });
        let practices = practices.iter().rev().filter(|it| it.is_in_the_season()).map(move |it| {
            let has_seen = |team| !it.is_over(now) || it.took_part(team);
            let teams = it.setup.teams.iter().enumerate().filter(|&(team, _)| has_seen(team));
            Item {
                places: vec![Place::Practice(it.id)],
                ghosts: &it.ghosts,
                packages: it.setup.packages.as_ref(),
                codes: &it.setup.codes,
                seen_by: names_in(teams.map(|(_, team)| team)),
            }
        });
        boards.chain(practices)
    }

    /// Gives a plan the ghosts, the packages and the codes of one of the library's contests.
    pub fn lend(
        &self,
        place: Place,
        plan: &mut Plan,
        practices: &[Arc<Practice>],
        now: Timestamp,
    ) -> Result<(), InputError> {
        if plan.ghosts.is_some() || plan.shadows.is_some() || plan.duration.is_some() {
            let cause = "a contest of the library has its own ghosts and length";
            return Err(InputError::new(cause, "give no file, shadows or duration"));
        }
        let item = self
            .item_like(self.ghosts_at(place, practices)?, practices, now)
            .ok_or_else(|| place.missing())?;
        let codes = item.codes.iter().map(|code| code.clone().unwrap_or_default());
        plan.problems.get_or_insert_with(|| Codes::InOrder(codes.collect()));
        (plan.ghosts, plan.packages) = (Some(item.ghosts.clone()), item.packages.cloned());
        Ok(())
    }

    /// A warning, if some of a new practice's teams know its contest from a board or from `others`.
    pub fn seen_warning(
        &self,
        new: &Practice,
        others: &[Arc<Practice>],
        now: Timestamp,
    ) -> Option<String> {
        let item = self.item_like(&new.ghosts, others, now)?;
        let seen = Vec::from_iter(
            new.setup.teams.iter().filter_map(|it| item.seen_in(&it.name, &it.members)),
        );
        (!seen.is_empty()).then(|| format!("this contest is not fresh: {}", seen.join("; ")))
    }
}

impl<'a> Item<'a> {
    fn join(&mut self, other: Self) {
        let is_longer = other.ghosts.contest().length.value > self.ghosts.contest().length.value;
        self.places.extend(other.places);
        if is_longer && matches!(self.places[0], Place::Practice(_)) {
            self.ghosts = other.ghosts;
            self.places.rotate_right(1);
        }
        self.packages = self.packages.or(other.packages);
        if self.codes.iter().all(Option::is_none) {
            self.codes = other.codes;
        }
        self.seen_by.iter_mut().zip(other.seen_by).for_each(|(ours, theirs)| ours.extend(theirs));
    }

    /// Says who has seen it, if this team has, or any of these members.
    pub fn seen_in(&self, team: &str, members: &[String]) -> Option<String> {
        let [teams, people] = &self.seen_by;
        if teams.contains(&folded(team)) {
            return Some(format!("{} has been given it", quoted(team)));
        }
        let seen = Vec::from_iter(members.iter().filter(|it| people.contains(&folded(it))));
        (!seen.is_empty())
            .then(|| format!("{} of {} had it in another team", listed(seen), quoted(team)))
    }
}
