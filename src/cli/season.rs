//! `upsolve season`: the club's results over all of its contests.

use std::io::{self, Write};

use anyhow::{Context, Result};
use jiff::tz::TimeZone;

use super::contest_args::ContestArgs;
use super::database::Database;
use super::old_contest::OldContest;
use super::output::{self, Format};
use super::table::{self, Align};
use crate::base::dates;
use crate::base::text::isolated;
use crate::season::forecast::Forecast;
use crate::season::json::{self, ADVISED};
use crate::season::{Change, Mark, NewBoard, Season, TeamResult, TeamSeason};

const EXAMPLES: &str = "\
It works beside a running server, whose page /season shows the same.

Examples:
  upsolve season
  upsolve season --format csv > season.csv
  upsolve season add regional.html --team 'Owls=Hill College 1'";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
    /// Show only this team (may be repeated)
    #[arg(long, value_name = "NAME")]
    team: Vec<String>,
    /// How to print it
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    database: Database,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Add a contest that your teams entered elsewhere, from its final board
    ///
    /// Adding it again brings it up to date. `upsolve library remove` takes it out.
    #[command(
        after_help = "Example:\n  upsolve season add regional.html --team 'Owls=Hill College 1'"
    )]
    Add(Box<Add>),
}

#[derive(clap::Args)]
struct Add {
    /// Which row is a team's, by a part of its name there; TEAM= is none (may be repeated) [default: the rows with the roster's names]
    #[arg(long, value_name = "TEAM=ROW")]
    team: Vec<String>,
    /// When it was held [default: as the file says, else now]
    #[arg(long)]
    date: Option<String>,
    /// What the season calls it [default: the file's title or name]
    #[arg(long)]
    title: Option<String>,
    /// The problems' codes on this site, for upsolving there: all in order, or as LABEL=CODE
    #[arg(long, value_name = "CODE,...", value_delimiter = ',')]
    problems: Vec<String>,
    #[command(flatten)]
    contest: ContestArgs,
}

pub fn run(args: &Args) -> Result<()> {
    if let Some(Action::Add(add)) = &args.action {
        let date = add.date.as_deref().map(|it| dates::typed_moment(it, TimeZone::system(), false));
        let date = date.transpose().context("--date")?;
        let contest = OldContest::read(&add.contest, None, &add.problems, &args.database)?;
        let rows = add.team.iter().map(|it| it.split_once('=').unwrap_or((it, it)));
        let rows = Some(rows.map(|(team, row)| (team.to_owned(), row.to_owned())).collect());
        return args.database.change_club(Change::AddBoard(Box::new(NewBoard {
            date,
            rows,
            ..contest.into_board(add.title.clone())
        })));
    }
    let (stored, mut out) = (args.database.load_club(true)?, output::stdout());
    let wanted = args.team.iter().map(|name| Ok(&stored.club.team_named(name)?.name));
    let (wanted, mut season) = (wanted.collect::<Result<Vec<_>>>()?, stored.season());
    season.teams.retain(|team| wanted.is_empty() || wanted.contains(&&team.name));
    match args.format {
        Format::Json => output::json(&mut out, &json::season(&season))?,
        Format::Csv => {
            let rows = season.teams.iter().flat_map(|team| {
                team.results.iter().map(|result| [vec![team.name.clone()], row(result)].concat())
            });
            table::simple(
                &mut out,
                Format::Csv,
                &[&[("Team", Align::Left)], COLUMNS].concat(),
                rows,
            )?;
        }
        Format::Text => text(&mut out, &season)?,
    }
    Ok(out.flush()?)
}

const COLUMNS: &[(&str, Align)] = &[
    ("Date", Align::Left),
    ("Contest", Align::Left),
    ("Rank", Align::Right),
    ("Field", Align::Right),
    ("Solved", Align::Right),
    ("Penalty", Align::Right),
    ("Rating", Align::Right),
    ("Upsolved", Align::Left),
    ("Tried", Align::Left),
];

fn row(result: &TeamResult) -> Vec<String> {
    let (outing, labels) =
        (result.outing(), |is_wanted| Vec::from_iter(result.labels(is_wanted)).join(" "));
    vec![
        TimeZone::system().to_datetime(outing.date).date().to_string(),
        result.event.title.clone(),
        outing.rank.to_string(),
        outing.field.to_string(),
        outing.solved.to_string(),
        outing.penalty.minutes().to_string(),
        result.rating.map_or_else(String::new, |it| format!("{it:.0}")),
        labels(Mark::is_later),
        labels(|it| it == Mark::Tried),
    ]
}

fn text(out: &mut impl Write, season: &Season) -> io::Result<()> {
    let columns = Vec::from_iter(
        COLUMNS.iter().map(|&it| if it.0 == "Field" { ("Rivals", it.1) } else { it }),
    );
    if season.teams.is_empty() {
        output::note(
            "the roster is empty; teams join it in `upsolve practice`, or by `upsolve team add`",
        );
    }
    for (index, team) in season.teams.iter().enumerate() {
        writeln!(out, "{}{}", if index > 0 { "\n" } else { "" }, isolated(&team.name))?;
        match team.results.is_empty() {
            true => writeln!(out, "No result yet.")?,
            false => table::simple(out, Format::Text, &columns, team.results.iter().map(row))?,
        }
        advice(out, team, season.target.as_deref())?;
    }
    Ok(())
}

fn advice(out: &mut impl Write, team: &TeamSeason, target: Option<&str>) -> io::Result<()> {
    if let Some(trend) = team.trend() {
        writeln!(out, "Rating over the season: {}.", trend.words())?;
    }
    if let Some((Forecast { rank, low, high, basis, .. }, target)) = team.forecast.zip(target) {
        writeln!(
            out,
            "Place in {}: about {rank}, and likely {low} to {high}. {}",
            isolated(target),
            basis.sentence()
        )?;
    }
    for (habit, means) in team.habits() {
        if let Some([ours, theirs]) = means {
            writeln!(
                out,
                "{}: {ours:.1}, against {theirs:.1} for teams of its rank.",
                habit.title
            )?;
        }
    }
    for (result, problem) in team.to_upsolve(ADVISED) {
        let (label, title) =
            (isolated(&result.event.record.problems[problem].label), isolated(&result.event.title));
        writeln!(out, "Upsolve {label} of {title}: {}.", result.outing().reason_for(problem))?;
    }
    Ok(())
}
