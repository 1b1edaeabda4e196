//! `upsolve team`: the club's roster.

use std::io::Write;

use anyhow::Result;
use serde::Deserialize;
use serde_json::json;

use super::database::Database;
use super::links;
use super::output::{self, Format};
use super::table::{self, Align};
use crate::base::InputError;
use crate::base::text::{isolated, quoted};
use crate::practice::OwnTeam;
use crate::season::{Change, ClubTeam};

use crate::web;

const EXAMPLES: &str = "\
A team that is named in a practice joins the roster by itself. All of these work beside a running server.

Examples:
  upsolve team add Owls --members ann,bo,cy
  upsolve team list";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    database: Database,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Put a team on the roster
    #[command(after_help = "Example:\n  upsolve team add Owls --members ann,bo,cy")]
    Add {
        /// The team's name
        name: String,
        /// Its people. If they are users of the site, give their names there
        #[arg(long, value_name = "NAME,...", value_delimiter = ',', num_args = 1..)]
        members: Vec<String>,
    },
    /// Set a team's members, for the contests to come
    #[command(after_help = "Example:\n  upsolve team members Owls ann,bo,dee")]
    Members {
        /// The team's name
        name: String,
        /// All of its people
        #[arg(value_name = "NAME,...", value_delimiter = ',', required = true)]
        members: Vec<String>,
    },
    /// Give a team a new name, in all of its contests. It keeps its results and its link
    #[command(after_help = "Example:\n  upsolve team rename Larks Skylarks")]
    Rename {
        /// The present name
        old: String,
        /// The new name
        new: String,
        /// Let the new name be another team's, which then gets these results for good
        #[arg(long)]
        merge: bool,
    },
    /// Take a team off the roster, and end its link. Adding it again brings back its results
    #[command(after_help = "Example:\n  upsolve team remove Larks")]
    Remove {
        /// The team's name
        name: String,
    },
    /// Print a team's link, which lasts for the season. Whoever has it acts for the team
    #[command(after_help = "Example:\n  upsolve team link Owls --new")]
    Link {
        /// The team's name [default: every team]
        name: Option<String>,
        /// Replace the link first, because it has got out
        #[arg(long, requires = "name")]
        new: bool,
    },
    /// Print the teams and their members
    #[command(after_help = "Example:\n  upsolve team list --format csv")]
    List {
        /// How to print them
        #[arg(long, value_enum, default_value_t)]
        format: Format,
    },
}

pub fn run(Args { action, database }: Args) -> Result<()> {
    let team = |name, mut members: Vec<String>| {
        members.retain(|it| !it.trim().is_empty());
        OwnTeam { name, members }
    };
    database.change_club(match action {
        Action::Add { name, members } => {
            if name.contains(',') {
                output::note(format_args!("{} is one team; add each by itself", quoted(&name)));
            }
            Change::AddTeam(team(name, members))
        }
        Action::Members { name, members } => Change::SetMembers(team(name, members)),
        Action::Rename { old, new, merge } => Change::RenameTeam { old, new, merge },
        Action::Remove { name } => Change::RemoveTeam(name),
        Action::Link { name, new } => return link(&database, name, new),
        Action::List { format } => return list(&database, format),
    })
}

fn link(database: &Database, name: Option<String>, is_new: bool) -> Result<()> {
    if let Some(name) = name.clone().filter(|_| is_new) {
        database.change_club(Change::ReplaceLink(name))?;
    }
    let club = database.load_club(false)?.club;
    let wanted = name.map(|it| club.team_named(&it)).transpose()?;
    #[derive(Deserialize)]
    struct Desk {
        teams: Vec<Link>,
    }
    #[derive(Deserialize)]
    struct Link {
        name: String,
        page: String,
    }
    let (address, links) = match database.server()? {
        // It alone is sure to have the token that the links are made from.
        Some((address, server)) => {
            let Desk { teams } = server.get("/api/v1/season/desk").map_err(InputError::from)?;
            (format!("http://{}", links::best_address(address)), teams)
        }
        None => {
            output::note(
                "no server is running, so put its address in front, as in http://HOST:8080",
            );
            let token = database.token()?;
            let link = |team: &ClubTeam| Link {
                name: team.name.clone(),
                page: web::home_path("", token.team_key(team).reveal()),
            };
            (String::new(), club.teams().map(link).collect())
        }
    };
    let mut out = output::stdout();
    for Link { name, page } in
        links.iter().filter(|link| wanted.is_none_or(|it| it.name == link.name))
    {
        writeln!(out, "For {}: {address}{page}", isolated(name))?;
    }
    Ok(out.flush()?)
}

fn list(database: &Database, format: Format) -> Result<()> {
    let (club, mut out) = (database.load_club(false)?.club, output::stdout());
    let rows = club.teams().map(|team| vec![team.name.clone(), team.members.join(", ")]);
    match format {
        Format::Json => {
            let teams =
                club.teams().map(|team| json!({"team": team.name, "members": team.members}));
            output::json(&mut out, &Vec::from_iter(teams))?;
        }

        Format::Text if club.teams().len() == 0 => {
            output::note("the roster is empty; `upsolve team add NAME` adds a team")
        }
        _ => table::simple(
            &mut out,
            format,
            &[("Team", Align::Left), ("Members", Align::Left)],
            rows,
        )?,
    }
    Ok(out.flush()?)
}
