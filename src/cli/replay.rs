//! `upsolve replay`: a contest against the clock, on the terminal's screen or line by line.

use std::io::{self, Write};
use std::thread;
use std::time::Instant;

use anyhow::Result;

use super::contest_args::ContestArgs;
use super::timeline::{self, Lines};
use super::{contest_view, output};
use crate::contest::timeline::Solve;
use crate::contest::{Contest, ContestTime};
use crate::tui::{self, Clock, Player, Speed};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  upsolve replay scoreboard.html --at 4:00 --speed 30")]
pub struct Args {
    /// Where to begin, as H:MM, H:MM:SS or minutes
    #[arg(long, value_name = "TIME", default_value = "0:00")]
    at: ContestTime,

    /// How many times as fast as the contest went; 60 is a minute a second
    #[arg(long, value_name = "FACTOR", default_value = "60")]
    speed: Speed,

    /// Follow this team or, when piped, print only it: its name, its id, or a part of its name or affiliation (may be repeated)
    #[arg(long, value_name = "NAME")]
    team: Vec<String>,

    #[command(flatten)]
    contest: ContestArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let contest = args.contest.read()?.contest;
    if !tui::is_available() {
        let solves = timeline::solves_of(&contest, &args.team)?;
        return Ok(print_in_time(args, &contest, &solves)?);
    }
    let clock = Clock::new(args.at, contest.end(), args.speed);
    let mut player = Player::new(&contest, timeline::solves_of(&contest, &[])?, clock);
    player.follow(&args.team)?;
    contest_view::note_hidden_seconds(&contest);
    tui::play(&mut player)
}

fn print_in_time(args: &Args, contest: &Contest, solves: &[Solve]) -> io::Result<()> {
    let to_come = &solves[solves.partition_point(|solve| solve.time < args.at)..];
    let (lines, mut out) = (Lines::new(contest), output::stdout());
    let began = Instant::now();
    for together in to_come.chunk_by(|a, b| a.time == b.time) {
        let due = args.speed.real_time_of(together[0].time - args.at);
        thread::sleep(due.saturating_sub(began.elapsed()));
        lines.write(&mut out, together)?;
        out.flush()?;
    }
    Ok(())
}
