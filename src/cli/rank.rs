//! `upsolve rank`: the rank of each accepted run, as it arrives.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::{input, output};
use crate::rank::{self, Failure};

const AFTER_HELP: &str = "\
Each line is PROBLEM USER SECONDS; a first line with the number of lines is optional.
A new personal best is answered with the line, the problem's best time and the user's rank.

Example:
  $ printf '100 ann 0.127\\n100 bo 0.115\\n100 ann 0.300\\n' | upsolve rank
  100 ann 0.127 0.127 1
  100 bo 0.115 0.115 1
  submission ignored";

#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Args {
    /// Accepted runs, oldest first [default: standard input]
    file: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<()> {
    let input = input::open(args.file.as_deref(), "lines of PROBLEM USER SECONDS")?;
    match rank::answer(input.reader, output::stdout()) {
        Ok(()) => Ok(()),
        Err(Failure::Input(error)) => Err(error).context(input.name),
        Err(Failure::Output(error)) => Err(error).context("standard output"),
    }
}
