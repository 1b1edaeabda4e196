//! How large a contest may be. Each limit is far above any real contest.

use std::fmt::Display;

use crate::contest::{Contest, ContestTime};
use crate::error::InputError;

/// A file, a download, or all that is unpacked from an archive.
pub const BYTES: usize = 512 << 20;
pub const TEAMS: usize = 1_000_000;
pub const PROBLEMS: usize = 1_000;
/// Teams times problems.
pub const CELLS: usize = 20_000_000;
pub const RUNS: usize = 20_000_000;
/// The cells of all of a file's tables, with their spans filled in.
pub const TABLE_CELLS: usize = 50_000_000;
pub const COLUMNS: usize = 4_000;
pub const TABLES: usize = 1_000_000;
/// Tables inside each other.
pub const NESTING: usize = 256;
/// The characters of a name, a label or a title.
pub const NAME_LENGTH: usize = 1_000;
/// A contest's length, and the time of a run.
pub const LENGTH: ContestTime = ContestTime::from_minutes(366 * 24 * 60);

/// Refuses a count of `what` that is past its limit.
pub fn at_most(limit: usize, count: usize, what: impl Display) -> Result<(), InputError> {
    if count <= limit {
        return Ok(());
    }
    Err(InputError::new(
        format_args!("more than {limit} {what}"),
        "that is past the limit; check that this is one contest's results",
    ))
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
    for name in names.chain(labels).chain(&contest.title) {
        at_most(NAME_LENGTH, name.chars().count(), "characters in a name")
            .map_err(|error| error.at(crate::text::quoted(name)))?;
    }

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
