//! `upsolve forecast`: the place that a team would take in a contest.

use std::io::{self, Write};
use std::iter::once;
use std::path::PathBuf;

use anyhow::{Context, Result};
use rayon::prelude::*;
use serde::Serialize;

use super::contest_args::ContestArgs;
use super::input;
use super::output::{self, Format};
use super::table::{self, Align, Entry};
use crate::base::InputError;
use crate::base::text::guard_formula;
use crate::formats::{self, ReadOptions};
use crate::season::forecast::{Field, Forecast, Model, Who};

#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  upsolve forecast regional.html --from spring.html autumn.html --team Owls"
)]
pub struct Args {
    /// The boards that the teams were on, and any others that link those to the target
    #[arg(long, value_name = "FILE", num_args = 1.., required = true)]
    from: Vec<PathBuf>,

    /// A team's whole name, or "NAME @ SCHOOL" where several teams have it. It may be repeated
    #[arg(long, value_name = "NAME")]
    team: Vec<String>,

    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    target: ContestArgs,
}

#[derive(Serialize)]
struct Line {
    team: String,
    #[serde(flatten)]
    forecast: Forecast,
    basis: String,
}

impl Line {
    fn new(team: &str, forecast: Forecast) -> Self {
        Self { team: team.to_owned(), forecast, basis: forecast.basis.sentence() }
    }
}

pub fn run(args: &Args) -> Result<()> {
    print(&from_files(args)?, args.format)
}

fn from_files(args: &Args) -> Result<Vec<Line>> {
    if args.team.is_empty() {
        let remedy = "name one with --team, as the boards spell it";
        return Err(InputError::new("there is no team to forecast", remedy).into());
    }
    let target = Field::new(&args.target.read()?.contest, &[]);
    let others = read_fields(&args.from)?;
    let names = Vec::from_iter(args.team.iter().map(String::as_str));
    let model = Model::fit_for(&Vec::from_iter(once(&target).chain(&others)), &names);
    let line = |name: &&str| Ok(Line::new(name, model.forecast(0, Who::Named(name))?));
    // Gathered first, so that the error is that of the first name.
    Vec::from_par_iter(names.par_iter().map(line)).into_iter().collect()
}

/// Reads in parallel, and tells the notes and the first error in the order of the files.
fn read_fields(paths: &[PathBuf]) -> Result<Vec<Field>> {
    let read = |path: &PathBuf| -> Result<_> {
        let name = input::name(Some(path))?;
        let source = input::contest(Some(path));
        let reading = source.and_then(|source| formats::read(source, &ReadOptions::default()));
        let reading = reading.with_context(|| name.clone())?;
        Ok((name, reading.notes, Field::new(&reading.contest, &[])))
    };
    let tell = |outcome: Result<(String, Vec<_>, Field)>| {
        let (name, notes, field) = outcome?;
        notes.iter().for_each(|note| output::advise_on(&name, note));
        Ok(field)
    };
    Vec::from_par_iter(paths.par_iter().map(read)).into_iter().map(tell).collect()
}

fn print(lines: &[Line], format: Format) -> Result<()> {
    let mut out = output::stdout();
    match format {
        Format::Text => write_text(&mut out, lines)?,
        Format::Csv => write_csv(&mut out, lines)?,
        Format::Json => output::json(&mut out, &lines)?,
    }
    Ok(out.flush()?)
}

fn write_text(out: &mut impl Write, lines: &[Line]) -> io::Result<()> {
    let header = || ["Team", "Place", "80% range", "Rivals", "Basis"].map(Entry::heading).into();
    let row = |Line { team, forecast, basis }: &Line| {
        vec![
            Entry::plain(team),
            Entry::heading(forecast.rank.to_string()),
            Entry::plain(format!("{} to {}", forecast.low, forecast.high)),
            Entry::plain(forecast.field.to_string()),
            Entry::plain(basis),
        ]
    };
    let columns = [Align::Left, Align::Right, Align::Right, Align::Right, Align::Left];
    table::write(out, &columns, std::iter::once_with(header).chain(lines.iter().map(row)))
}

fn write_csv(out: &mut impl Write, lines: &[Line]) -> io::Result<()> {
    let header = ["team", "rank", "low", "high", "field", "basis"].map(String::from);
    let row = |Line { team, forecast: it, basis }: &Line| {
        let [rank, low, high, field] = [it.rank, it.low, it.high, it.field].map(|n| n.to_string());
        [guard_formula(team).into_owned(), rank, low, high, field, basis.clone()]
    };
    output::csv(out, once(header).chain(lines.iter().map(row)))
}
