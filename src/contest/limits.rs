//! Holds a contest to its limits.

use super::{Contest, ContestTime};
pub use crate::base::limits::contest::*;
use crate::base::{Action, InputError};

pub const LENGTH: ContestTime = ContestTime::from_minutes(DAYS * 24 * 60);

pub fn check(contest: &Contest) -> Result<(), InputError> {
    let (teams, problems) = (contest.teams.len(), contest.problems.len());
    at_most(TEAMS, teams, "teams")?;
    at_most(PROBLEMS, problems, "problems")?;
    at_most(CELLS, teams * problems, "cells (teams times problems)")?;
    at_most(RUNS, contest.runs.len(), "runs")?;

    let names = contest.teams.iter().flat_map(|team| {
        [&team.name, &team.id].into_iter().chain(&team.affiliation).chain(&team.badges)
    });
    let labels = contest.problems.iter().flat_map(|p| [&p.label].into_iter().chain(&p.title));
    names.chain(labels).chain(&contest.title).try_for_each(|name| check_name(name))?;

    let length = contest.length.value;
    if length <= ContestTime::ZERO || contest.end() > LENGTH {
        let length = if length <= ContestTime::ZERO { length } else { contest.end() };
        return Err(InputError::new(
            format_args!("the contest would last {length}, and must last from a second to a year"),
            "check the units of its times",
        )
        .offer("to set the length", Action::SetDuration));
    }
    Ok(())
}
