//! `upsolve library`: the contests that the club has loaded.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use jiff::Timestamp;

use super::contest_args::ContestArgs;
use super::database::Database;
use super::old_contest::OldContest;
use super::output::{self, Format};
use super::table::{self, Align};
use crate::season::json::{self, Listed};
use crate::season::{Change, Place};

const EXAMPLES: &str = "\
The contest of every practice is in the library by itself. All of these work beside a running server.

Examples:
  upsolve library
  upsolve library add scoreboard.html --packages problems/";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
    /// How to print the list
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    database: Database,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Keep a contest for a later practice, which then starts from the season's page
    #[command(after_help = "Example:\n  upsolve library add scoreboard.html --packages problems/")]
    Add(Box<Add>),
    /// Take a board out of the library, with our teams' results in it
    #[command(after_help = "Example:\n  upsolve library remove board-2")]
    Remove {
        /// Its id in the list
        id: Place,
    },
    /// Choose the contest that the season forecasts, such as last year's regional
    #[command(after_help = "Example:\n  upsolve library target board-2")]
    Target {
        /// Its id in the list [default: none]
        id: Option<Place>,
    },
}

#[derive(clap::Args)]
struct Add {
    /// The contest's problem packages, as a folder or a ZIP, which must stay where it is
    #[arg(long, value_name = "DIR")]
    packages: Option<PathBuf>,
    /// A YAML file that changes the table of languages
    #[arg(long, value_name = "FILE", requires = "packages")]
    languages: Option<PathBuf>,
    /// The problems' codes on this site: all in order, or as LABEL=CODE. With --packages, the packages' names
    #[arg(long, value_name = "CODE,...", value_delimiter = ',')]
    problems: Vec<String>,
    /// What the library calls it [default: the file's title or name]
    #[arg(long)]
    title: Option<String>,
    #[command(flatten)]
    contest: ContestArgs,
}

pub fn run(Args { action, format, database }: Args) -> Result<()> {
    database.change_club(match action {
        None => return list(&database, format),
        Some(Action::Add(add)) => {
            let packages = add.packages.as_deref().map(|set| (set, add.languages.as_deref()));
            let contest = OldContest::read(&add.contest, packages, &add.problems, &database)?;
            Change::AddBoard(Box::new(contest.into_board(add.title.clone())))
        }
        Some(Action::Remove { id }) => Change::RemoveBoard(id),
        Some(Action::Target { id }) => Change::SetTarget(id),
    })
}

fn list(database: &Database, format: Format) -> Result<()> {
    let (mut stored, mut out) = (database.load_club(true)?, output::stdout());
    // With a target, the season would forecast it for every team.
    let target = stored.club.target.take();
    let season = stored.season();
    stored.club.target = target;
    let items = stored.club.library(&stored.practices, Timestamp::now());
    let items = json::library(&stored.club, &items, &season);
    let row = |item: &Listed| {
        let seen = Vec::from_iter(item.seen_by.iter().map(|it| it.0)).join(", ");
        let target = if item.is_target { "target" } else { "" };
        vec![
            item.id.to_string(),
            item.title.to_owned(),
            item.teams.to_string(),
            item.problems.to_string(),
            item.packages.to_string(),
            item.field_rating.map_or_else(String::new, |it| it.to_string()),
            seen,
            target.to_owned(),
        ]
    };
    let columns = [
        ("Id", Align::Left),
        ("Contest", Align::Left),
        ("Teams", Align::Right),
        ("Problems", Align::Right),
        ("Packages", Align::Right),
        ("Rating", Align::Right),
        ("Seen by", Align::Left),
        ("Target", Align::Left),
    ];
    match format {
        Format::Json => output::json(&mut out, &items)?,
        Format::Text if items.is_empty() => {
            output::note("the library is empty; `upsolve library add FILE` adds a contest")
        }
        _ => table::simple(&mut out, format, &columns, items.iter().map(row))?,
    }
    Ok(out.flush()?)
}
