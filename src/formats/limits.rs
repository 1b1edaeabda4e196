//! Holds a contest to its limits.

use std::fmt::Display;

use crate::base::error::InputError;
pub use crate::base::limits::contest::*;
use crate::contest::{Contest, ContestTime};

pub const LENGTH: ContestTime = ContestTime::from_minutes(DAYS * 24 * 60);
const REMEDY: &str = "that is past the limit; check that this is one contest's results";

/// Refuses a count of `what` that is past its limit.
pub fn at_most(limit: usize, count: usize, what: impl Display) -> Result<(), InputError> {
    if count <= limit {
        return Ok(());
    }
    Err(InputError::new(format_args!("more than {limit} {what}"), REMEDY))
}

pub fn at_most_bytes(limit: usize, bytes: usize, what: &str) -> Result<(), InputError> {
    at_most(limit >> 20, bytes.div_ceil(1 << 20), format_args!("MiB of {what}"))
}

/// A reader checks a name early if it would copy it to many teams.
pub fn check_name(name: &str) -> Result<(), InputError> {
    at_most(NAME_LENGTH, name.chars().count(), "characters in a name")
        .map_err(|error| error.at(crate::base::text::quoted(name)))
}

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
            "check the units of its times, or give the length with --duration",
        ));
    }
    Ok(())
}
