//! `upsolve timeline`: the solves in order.

use std::borrow::Cow;
use std::io::{self, Write};

use anyhow::Result;
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use super::contest_args::ContestArgs;
use super::contest_view::{self, ViewArgs};
use super::output::{self, Format};
use crate::base::text::{self, counted};
use crate::contest::standings::Cells;
use crate::contest::timeline::{Solve, solve_order};
use crate::contest::{Contest, ContestTime, Origin};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  upsolve timeline scoreboard.html --team \"Null Pointers\"")]
pub struct Args {
    #[command(flatten)]
    view: ViewArgs,

    #[command(flatten)]
    contest: ContestArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let contest = args.contest.read()?.contest;
    let solves = solves_of(&contest, &args.view.team)?;

    let mut out = output::stdout();
    match args.view.format {
        Format::Text => Lines::new(&contest).write(&mut out, &solves)?,
        Format::Csv => write_csv(&mut out, &contest, &solves)?,
        Format::Json => write_json(&mut out, &contest, &solves)?,
    }
    Ok(out.flush()?)
}

/// The solves of the teams wanted, or of all. Tells the user what is doubtful about them.
pub fn solves_of(contest: &Contest, wanted: &[String]) -> Result<Vec<Solve>> {
    let shown = contest_view::chosen_teams(contest, wanted)?;
    let cells = Cells::at_end(contest);
    contest_view::note_doubts(contest, &cells);
    let mut solves = solve_order(contest, &cells);
    solves.retain(|solve| shown[solve.team]);
    note_overtime(contest, &solves);
    Ok(solves)
}

/// As a scoreboard has it: the length less the minute of the solve.
fn remaining(contest: &Contest, solve: &Solve) -> ContestTime {
    contest.length.value.floor_to_minute() - solve.time.floor_to_minute()
}

fn note_overtime(contest: &Contest, solves: &[Solve]) {
    let late =
        solves.iter().rev().take_while(|solve| remaining(contest, solve) < ContestTime::ZERO);
    let (count, length) = (late.count(), contest.length);
    if count > 0 {
        let assumed = if length.origin == Origin::Assumed { "assumed " } else { "" };
        output::note(format_args!(
            "{} after the {assumed}end at {}, shown as overtime; --duration sets the length",
            counted(count, "solve"),
            length.value,
        ));
    }
}

/// The text form: a line a solve, with the names right-aligned.
pub struct Lines<'a> {
    contest: &'a Contest,
    names: Vec<Cow<'a, str>>,
    widths: Vec<usize>,
    spaces: String,
    labels: Vec<Cow<'a, str>>,
}

impl<'a> Lines<'a> {
    pub fn new(contest: &'a Contest) -> Self {
        let names: Vec<_> = contest.teams.iter().map(|team| text::isolated(&team.name)).collect();
        let widths: Vec<_> = names.iter().map(|name| name.width()).collect();
        let spaces = " ".repeat(widths.iter().copied().max().unwrap_or(0));
        let labels = contest.problems.iter().map(|it| text::isolated(&it.label)).collect();
        Self { contest, names, widths, spaces, labels }
    }

    pub fn write(&self, out: &mut impl Write, solves: &[Solve]) -> io::Result<()> {
        let mut digits = itoa::Buffer::new();
        for minute in solves.chunk_by(|a, b| a.time.minutes() == b.time.minutes()) {
            let clock = remaining(self.contest, &minute[0]).to_string();
            for solve in minute {
                let (padding, name) =
                    (&self.spaces[self.widths[solve.team]..], &self.names[solve.team]);
                let (label, attempts) =
                    (&self.labels[solve.problem], digits.format(solve.attempts));
                for part in [&clock, "\t", padding, name, "\t", label, "\t", attempts, "\n"] {
                    out.write_all(part.as_bytes())?;
                }
            }
        }
        Ok(())
    }
}

fn write_csv(out: &mut impl Write, contest: &Contest, solves: &[Solve]) -> io::Result<()> {
    let header = ["minute", "team", "team_id", "problem", "attempts"].map(Into::into);
    let rows = solves.iter().map(|solve| {
        let team = &contest.teams[solve.team];
        [
            solve.time.minutes().to_string().into(),
            text::guard_formula(&team.name),
            text::guard_formula(&team.id),
            text::guard_formula(&contest.problems[solve.problem].label),
            solve.attempts.to_string().into(),
        ]
    });
    output::csv(out, [header].into_iter().chain(rows))
}

fn write_json(out: &mut impl Write, contest: &Contest, solves: &[Solve]) -> io::Result<()> {
    #[derive(Serialize)]
    struct Timeline<'a> {
        duration_minutes: i64,
        problems: Vec<&'a str>,
        solves: Vec<Entry<'a>>,
    }
    #[derive(Serialize)]
    struct Entry<'a> {
        minute: i64,
        team: &'a str,
        team_id: &'a str,
        problem: &'a str,
        attempts: u32,
    }
    let entry = |solve: &Solve| Entry {
        minute: solve.time.minutes(),
        team: &contest.teams[solve.team].name,
        team_id: &contest.teams[solve.team].id,
        problem: &contest.problems[solve.problem].label,
        attempts: solve.attempts,
    };
    let timeline = Timeline {
        duration_minutes: contest.length.value.minutes(),
        problems: contest.problems.iter().map(|problem| problem.label.as_str()).collect(),
        solves: solves.iter().map(entry).collect(),
    };
    output::json(out, &timeline)
}
