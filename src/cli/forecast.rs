//! `upsolve forecast`: the place that a team would take in a contest.

use std::io::Write;
use std::iter::once;
use std::path::PathBuf;

use anyhow::{Context, Result};
use jiff::Timestamp;
use rayon::prelude::*;
use serde::Serialize;

use super::contest_args::ContestArgs;
use super::database::Database;
use super::input;
use super::output::{self, Format};
use super::table::{self, Align};
use crate::base::InputError;
use crate::base::text::{listed, quoted};
use crate::formats::{self, ReadOptions};
use crate::season::forecast::{Field, Forecast, Model, Who};

const EXAMPLES: &str = "\
Examples:
  upsolve forecast regional.html
  upsolve forecast regional.html --from spring.html autumn.html --team Owls";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The boards that the teams were on, and any others that link those to the target [default: the club's season]
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with = "path")]
    from: Vec<PathBuf>,

    /// A team's whole name, or "NAME @ SCHOOL" where several teams have it. It may be repeated [default: the roster]
    #[arg(long, value_name = "NAME")]
    team: Vec<String>,

    /// How to print them
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    database: Database,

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
    let lines = if args.from.is_empty() { from_the_season(args)? } else { from_files(args)? };
    print(&lines, args.format)
}

fn from_the_season(args: &Args) -> Result<Vec<Line>> {
    let (target, stored) = (args.target.read()?.contest, args.database.load_club(true)?);
    let named = args.team.iter().map(|name| Ok(&*stored.club.team_named(name)?.name));
    let mut names = named.collect::<Result<Vec<_>>>()?;
    if names.is_empty() {
        names.extend(stored.club.teams().map(|it| &*it.name));
    }
    let now = Timestamp::now();
    let forecasts = names.iter().zip(stored.sources(now).forecast(&target, &names, now));
    let (wanted, new): (Vec<_>, Vec<_>) =
        forecasts.partition(|(_, (has_result, _))| *has_result || !args.team.is_empty());
    if wanted.is_empty() {
        let remedy = "finish a practice first, or give boards with --from and a name with --team";
        return Err(InputError::new("no team of the club has a result yet", remedy).into());
    } else if !new.is_empty() {
        output::note(format_args!(
            "there is no result yet of {}",
            listed(new.iter().map(|it| it.0))
        ));
    }
    wanted
        .into_iter()
        .map(|(name, (_, forecast))| Ok(Line::new(name, forecast.with_context(|| quoted(name))?)))
        .collect()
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
        Format::Json => output::json(&mut out, &lines)?,
        Format::Csv => {
            let row = |Line { team, forecast: it, basis }: &Line| {
                let [rank, low, high, field] =
                    [it.rank, it.low, it.high, it.field].map(|it| it.to_string());
                vec![team.clone(), rank, low, high, field, basis.clone()]
            };
            let columns =
                ["team", "rank", "low", "high", "field", "basis"].map(|it| (it, Align::Left));
            table::simple(&mut out, format, &columns, lines.iter().map(row))?;
        }
        Format::Text => {
            let row = |Line { team, forecast: it, basis }: &Line| {
                vec![
                    team.clone(),
                    it.rank.to_string(),
                    format!("{} to {}", it.low, it.high),
                    it.field.to_string(),
                    basis.clone(),
                ]
            };
            let columns = [
                ("Team", Align::Left),
                ("Place", Align::Right),
                ("80% range", Align::Right),
                ("Rivals", Align::Right),
                ("Basis", Align::Left),
            ];
            table::simple(&mut out, format, &columns, lines.iter().map(row))?;
        }
    }
    Ok(out.flush()?)
}
