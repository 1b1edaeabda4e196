//! `upsolve elevator` without a subcommand: reads a ride and streams its schedule.

use std::io::{self, BufRead, BufReader, IsTerminal, Read, Write};
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::ArgGroup;

use crate::base::limits::elevator::INPUT_BYTES;
use crate::base::{InputError, text};
use crate::cli::{input, output};
use crate::elevator::{Detail, Direction, Landing, Ride, Stop, TimeOfDay, parse};

#[derive(clap::Args)]
#[command(allow_negative_numbers = true, group = ArgGroup::new("ride")
    .args(["steps", "floor", "top", "direction", "time", "quiet", "verbose"])
    .multiple(true)
    .requires_all(["steps", "top"])
    .conflicts_with("file"))]
pub struct Schedule {
    /// Seven lines: steps, start floor, top floor, ^ or v, hour, minute, verbose or quiet
    /// [default: standard input]
    file: Option<PathBuf>,
    /// How many stops the car makes, the first included
    #[arg(long, value_name = "N", value_parser = parse::whole_number)]
    steps: Option<u64>,
    /// The floor on which the car starts
    #[arg(long, value_name = "I", value_parser = parse::whole_number, default_value = "0")]
    floor: u64,
    /// The top floor
    #[arg(long, value_name = "K", value_parser = parse::positive_number)]
    top: Option<NonZeroU64>,
    /// The way the car starts: up or ^, down or v
    #[arg(long, value_name = "WAY", value_parser = parse::direction, default_value = "up")]
    direction: Direction,
    /// The hour and minute of the first stop
    #[arg(long, value_name = "H:MM", value_parser = parse::time_of_day, default_value = "0:00")]
    time: TimeOfDay,
    /// List only the stops on the start floor
    #[arg(long)]
    quiet: bool,
    /// List every stop [default]
    #[arg(long, conflicts_with = "quiet")]
    verbose: bool,
}

pub fn run(args: &Schedule) -> Result<()> {
    let ride = match args.steps.zip(args.top) {
        Some((steps, top)) => Ride {
            steps,
            start: Landing::new(args.floor, top).context("--floor")?,
            heading: args.direction,
            time: args.time,
            detail: if args.quiet { Detail::Quiet } else { Detail::Verbose },
        },
        None => read_ride(args.file.as_deref())?,
    };
    let mut out = output::stdout();
    let mut buffer = [0; Stop::LONGEST_LINE];
    for stop in ride.stops() {
        out.write_all(stop.line(&mut buffer))?;
    }
    Ok(out.flush()?)
}

fn read_ride(file: Option<&Path>) -> Result<Ride> {
    let awaited =
        "seven lines (steps, start floor, top floor, ^ or v, hour, minute, verbose or quiet)";
    let input = input::open(file, awaited)?;
    let is_typed = input::named_file(file).is_none() && io::stdin().is_terminal();
    read_values(input.reader, is_typed).context(input.name)
}

/// Reads to the end, except that a person who is typing gets the answer after the last value.
fn read_values(reader: impl Read, is_typed: bool) -> Result<Ride, InputError> {
    let mut reader = BufReader::new(reader).take(INPUT_BYTES as u64);
    let mut bytes = Vec::new();
    while reader.read_until(b'\n', &mut bytes).map_err(InputError::unreadable)? > 0 {
        if is_typed && parse::is_complete(&text::decode(&bytes)) {
            break;
        }
    }
    if reader.limit() == 0 {
        let cause =
            format!("the input is far too long for a ride ({} MiB or more)", INPUT_BYTES >> 20);
        return Err(InputError::new(cause, parse::SEVEN_VALUES));
    }
    parse::ride(&text::decode(&bytes))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typing_ends_with_the_seventh_value() {
        let typed = "3\n1\n\n2\nv\n9\n30\nquiet\nnever read\n".as_bytes();
        assert_eq!(read_values(typed, true).unwrap().detail, Detail::Quiet);
        assert!(read_values(typed, false).is_err());
    }
}
