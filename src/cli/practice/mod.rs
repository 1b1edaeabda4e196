//! `upsolve practice`: makes a practice, on the server that has the database or on one of its own.

mod relay;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;

use anyhow::{Context, Result};
use jiff::tz::TimeZone;
use serde::Deserialize;

use super::contest_args::ContestArgs;
use super::old_contest::OldContest;
use super::server_args::ServerArgs;
use super::{input, links, output};
use crate::base::names::folded;
use crate::base::text::quoted;
use crate::base::{InputError, dates};
use crate::contest::ContestTime;
use crate::fetch::Follower;

use crate::practice::{OwnTeam, Plan, Wish};
use crate::service::Created;
use crate::web;
use relay::Host;

const EXAMPLES: &str = "\
Examples:
  upsolve practice scoreboard.html --packages problems/ --team Ants Bees
  upsolve practice scoreboard.html --packages problems/ --roster --until 2030-05-17
  upsolve practice scoreboard.html --team Ants --listen 0.0.0.0:8080
  upsolve practice scoreboard.html --follow http://coach@judge.local/api/contests/demo/event-feed
  upsolve practice scoreboard.html --team Ants --members Ants=ann,bo --problems A=100,B=101";

const RUNS: &str = "Runs from a judge (without these or --packages, the coach enters verdicts)";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The names of your teams
    #[arg(long, value_name = "NAME", num_args = 1.., required_unless_present_any = ["follow", "roster"])]
    team: Vec<String>,

    /// Every team of the club takes part
    #[arg(long)]
    roster: bool,

    /// Let each team start when it likes before this, with a clock of its own
    ///
    /// A day, such as 2030-05-17, lasts to its end. Without an offset, the time is in --time-zone, or
    /// else in this machine's zone.
    #[arg(long, value_name = "DATE", conflicts_with = "follow")]
    until: Option<String>,

    /// Show the frozen results as soon as the time is up, with no coach
    #[arg(long, conflicts_with = "until")]
    reveal_itself: bool,

    /// The contest's problem packages, as a folder or a ZIP. Teams then read and submit on their own pages
    #[arg(long, value_name = "DIR")]
    packages: Option<PathBuf>,

    /// A YAML file that changes the table of languages
    #[arg(long, value_name = "FILE", requires = "packages")]
    languages: Option<PathBuf>,

    /// How long before the end the board freezes, or 0 for never [default: the file's, else 1:00; it shrinks with --duration]
    #[arg(long, value_name = "TIME")]
    freeze: Option<ContestTime>,

    /// What the pages call it [default: Practice, and after the end the file's title or name]
    #[arg(long)]
    title: Option<String>,

    /// Make another practice, even if one of this contest is in progress
    #[arg(long)]
    new: bool,

    #[command(flatten)]
    server: ServerArgs,

    /// Take runs from a judge's CLICS event feed: a URL or a growing file
    ///
    /// Teams are matched by name, and problems by label. Without --team, every team that submits
    /// joins. If the judge's contest is on or yet to come, the clock starts with it.
    ///
    /// The judge lists its contests' ids at /api/contests. On DOMjudge 9, an id is the contest's
    /// external ID. UPSOLVE_CERTIFICATE names a PEM file of certificates to trust.
    #[arg(long, value_name = "FEED", help_heading = RUNS)]
    follow: Option<PathBuf>,

    /// Whose runs are a team's: users of this site, or teams of the followed judge (may be repeated)
    #[arg(long, value_name = "TEAM=NAME,...", help_heading = RUNS)]
    members: Vec<String>,

    /// The problems' codes on this site or on the followed judge: all in order, or as LABEL=CODE. With --packages, the packages' names
    #[arg(long, value_name = "CODE,...", value_delimiter = ',', help_heading = RUNS)]
    problems: Vec<String>,

    #[command(flatten)]
    contest: ContestArgs,
}

/// What a running server answers.
#[derive(Deserialize)]
struct Reply {
    #[serde(flatten)]
    created: Created,
    #[serde(default)]
    base_path: String,
}

pub fn run(args: &Args) -> Result<()> {
    let plan = plan(args)?;
    let follow = |feed| Follower::new(input::named_file(Some(feed)), output::note);
    let follower = args.follow.as_deref().map(follow).transpose().context("--follow")?;
    match args.server.database.server()? {
        Some((address, client)) => {
            let Reply { created, base_path } =
                client.post("/api/v1/contests", &plan).map_err(InputError::from)?;
            output::note(format_args!(
                "it is on the server that already has {}",
                args.server.database.name()
            ));
            links::print(address, &base_path, &created, false);
            if follower.is_some() {
                output::note("leave this running, for it follows the judge");
            }
            follower.map_or(Ok(()), |follower| Host::Server(client).relay(follower, &created))
        }
        None => serve(&args.server, plan, follower),
    }
}

fn serve(server: &ServerArgs, plan: Plan, follower: Option<Follower>) -> Result<()> {
    let listener = server.listen()?;
    let address = listener.local_addr()?;
    let app = server.open(&listener)?;
    let created = app.create(plan)?;
    let host = Host::Here(Arc::downgrade(&app.service));
    let ready = move || {
        links::print(address, &server.base_path, &created, true);
        if let Some(follower) = follower {
            // The room goes on even if its judge cannot be followed.
            thread::spawn(move || host.relay(follower, &created).map_err(|it| output::error(&it)));
        }
    };
    Ok(web::serve(listener, app, None, ready)?)
}

fn plan(args: &Args) -> Result<Plan> {
    if args.contest.files.is_empty()
        && let [_, .., last] = &args.team[..]
        && (Path::new(last).exists() || last.contains("://"))
    {
        let cause = format_args!("{} was taken for a team", quoted(last));
        return Err(InputError::new(cause, "put the file before --team").into());
    }
    let teams = teams(args).context("--members")?;
    let zone = args.server.time_zone.clone().unwrap_or_else(TimeZone::system);
    let until = args
        .until
        .as_deref()
        .map(|it| dates::typed_moment(it, zone, true))
        .transpose()
        .context("--until")?;
    let packages = args.packages.as_deref().map(|set| (set, args.languages.as_deref()));
    let OldContest { ghosts, packages, problems, .. } =
        OldContest::read(&args.contest, packages, &args.problems, &args.server.database)?;
    Ok(Plan {
        packages,
        until,
        roster: args.roster,
        reveals_itself: args.reveal_itself.then_some(true),
        is_clubs: true,
        title: args.title.clone(),
        follows: args.follow.is_some(),
        feed: args
            .follow
            .as_deref()
            .map(|feed| input::name(Some(feed)))
            .transpose()
            .context("--follow")?,
        teams,
        problems,
        freeze: args.freeze,
        ghosts: Some(ghosts),
        command: Some(if args.new { Wish::New } else { Wish::Resume }),
        ..Plan::default()
    })
}

fn teams(args: &Args) -> Result<Vec<OwnTeam>, InputError> {
    let mut teams: Vec<_> = args.team.iter().map(|name| OwnTeam::named(name)).collect();
    if let [only] = &args.team[..]
        && only.contains(',')
    {
        output::note(format_args!("{} is one team; put spaces between several", quoted(only)));
    }
    for given in &args.members {
        // A team's name may hold = too, so each = is tried.
        let mut splits = given.match_indices('=').map(|(at, _)| (&given[..at], &given[at + 1..]));
        let found = splits.find_map(|(name, members)| {
            let is_it = |team: &OwnTeam| folded(&team.name) == folded(name);
            Some((teams.iter().position(is_it)?, members))
        });
        let (team, members) = found.ok_or_else(|| {
            let cause =
                format_args!("{} does not begin with the name of one of your teams", quoted(given));
            InputError::new(cause, "write it as in --team Ants --members Ants=ann,bo")
        })?;
        teams[team].members.extend(members.split(',').map(str::to_owned));
    }
    Ok(teams)
}
