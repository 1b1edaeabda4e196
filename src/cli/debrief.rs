//! `upsolve debrief`: one team's page.

use std::fmt::Write;
use std::path::PathBuf;

use anyhow::Result;

use super::contest_args::ContestArgs;
use super::contest_view;
use crate::base::text::{isolated, quoted};
use crate::base::{Action, InputError};
use crate::contest::Contest;
use crate::contest::standings::Cells;
use crate::report;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  upsolve debrief scoreboard.html --team Ants -o ants.html")]
pub struct Args {
    /// The team: its name, its id, or a part of its name or affiliation
    #[arg(long, value_name = "NAME")]
    team: String,

    /// The file to write [default: standard output or, on a terminal, debrief-TEAM.html]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,

    #[command(flatten)]
    contest: ContestArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let destination = args.contest.destination(args.output.as_deref())?;
    let contest = args.contest.read()?.contest;
    let team = only_team(&contest, &args.team)?;
    if contest.teams[team].disqualified {
        let cause = format_args!("{} was disqualified", quoted(&contest.teams[team].name));
        let error = InputError::new(cause, "it has no result to look back on");
        return Err(error.offer("to count its solves all the same", Action::Recount).into());
    }
    let cells = Cells::at_end(&contest);
    contest_view::note_doubts(&contest, &cells);
    contest_view::note_late_solves(&contest, &cells);
    let stem = file_stem(&contest.teams[team].name);
    destination.write_page(&report::debrief(&contest, team).html, &stem)
}

fn only_team(contest: &Contest, typed: &str) -> Result<usize, InputError> {
    const LISTED: usize = 10;
    let mut matches = contest.teams_matching(typed)?;
    if let [team] = matches[..] {
        return Ok(team);
    }
    matches.sort_by_key(|&team| &contest.teams[team].name);
    let mut cause = format!("{} teams match {}:", matches.len(), quoted(typed));
    for team in matches.iter().take(LISTED).map(|&team| &contest.teams[team]) {
        let affiliation = team.affiliation.iter().filter(|&it| *it != team.name);
        let affiliation = affiliation.map(|it| format!(", {}", isolated(it)));
        let (name, id) = (isolated(&team.name), isolated(&team.id));
        let _ = write!(cause, "\n  {name}{} (id {id})", String::from_iter(affiliation));
    }
    if matches.len() > LISTED {
        cause += "\n  …";
    }
    Err(InputError::new(cause, "give --team the whole name, or the id"))
}

/// Only letters and digits of the name are kept, so that it cannot lead out of the folder.
fn file_stem(name: &str) -> String {
    const LONGEST: usize = 48;
    let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let stem = ["debrief"].into_iter().chain(words).collect::<Vec<_>>().join("-").to_lowercase();
    stem.chars().take(LONGEST).collect()
}

#[test]
fn a_name_makes_a_harmless_file_name() {
    assert_eq!(file_stem("../Żubr & Sons\n"), "debrief-żubr-sons");
    assert_eq!(file_stem("👩‍💻"), "debrief");
}
