//! `upsolve convert`: a contest in another format, checked by reading it back, or as a replay page.

use std::path::PathBuf;

use anyhow::Result;

use super::choices::{Choices, one_of};
use super::contest_args::ContestArgs;
use super::{contest_view, output};
use crate::base::InputError;
use crate::contest::standings::Cells;
use crate::formats::export::{self, Target};
use crate::report;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  upsolve convert scoreboard.html --to ghost -o contest.dat")]
pub struct Args {
    /// The format to write
    #[arg(long, value_parser = one_of(FORMATS), value_name = "FORMAT", ignore_case = true)]
    to: Format,

    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,

    /// Write the output even if it changes a team's solves or penalty
    #[arg(long)]
    allow_changes: bool,

    /// With --to html, a team to pin: its name, its id, or a part of its name or affiliation (may be repeated)
    #[arg(long, value_name = "NAME")]
    pin: Vec<String>,

    #[command(flatten)]
    contest: ContestArgs,
}

/// The formats that hold data can be read back. The replay page is none of them.
type Format = Option<Target>;

const FORMATS: Choices<Format> = &[
    ("clics", Some(Target::Clics), "An event feed, for the ICPC Resolver and other contest tools"),
    ("srk", Some(Target::Srk), "A Standard Ranklist, for RankLand and other srk viewers"),
    ("ghost", Some(Target::Ghost), "A .dat file of ghosts, for a Codeforces Gym"),
    ("vjudge", Some(Target::Vjudge), "An .xlsx workbook, for a VJudge replay"),
    ("csv", Some(Target::Csv), "The final board, for a spreadsheet"),
    ("html", None, "One page that replays the contest, to mail or publish"),
];

pub fn run(args: &Args) -> Result<()> {
    if args.to.is_some() && !args.pin.is_empty() {
        let message = "--pin goes only with --to html\n";
        clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, message).exit();
    }
    let destination = args.contest.destination(args.output.as_deref())?;
    if args.to == Some(Target::Vjudge) && destination.is_terminal() {
        let cause = "a VJudge replay is a workbook, which a terminal cannot show";
        return Err(InputError::new(cause, "name a file, as in -o replay.xlsx").into());
    }

    let contest = args.contest.read()?.contest;
    contest_view::note_doubts(&contest, &Cells::at_end(&contest));
    let Some(target) = args.to else {
        let pinned = args.pin.iter().map(|name| contest.teams_matching(name));
        let mut pinned = pinned.collect::<Result<Vec<_>, _>>()?.concat();
        pinned.sort_unstable();
        pinned.dedup();
        return destination.write_page(&report::replay(&contest, &pinned).html, "replay");
    };
    let conversion = export::convert(&contest, target);
    if let Some(change) = conversion.changed_scores.filter(|_| !args.allow_changes) {
        return Err(InputError::new(
            format_args!("nothing was written, since {change}"),
            "--to srk can state any rule; --allow-changes writes this format all the same",
        )
        .into());
    }
    destination.write(&conversion.bytes)?;
    conversion.notes.iter().for_each(output::advise);
    Ok(())
}
