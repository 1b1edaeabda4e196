//! The command line: a file per command, with its arguments, its output and its exit code.

mod backup;
mod check;
mod choices;
mod completions;
mod contest_args;
mod contest_view;
mod convert;
mod database;
mod debrief;
mod destination;
mod elevator;
mod export;
mod flags;
mod forecast;
mod import;
mod input;
mod judge;
mod library;
mod links;
mod log_hints;
mod manual;
mod next;
mod old_contest;
mod output;
mod packages;
mod practice;
mod problem;
mod rank;
mod replay;
mod season;
mod serve;
mod server_args;
mod source;
mod standings;
mod stored_practice;
mod table;
mod team;
mod timeline;
mod unfinished;
mod user;

use std::process::ExitCode;
use std::{env, io};

use clap::{CommandFactory, Parser, Subcommand};

use crate::base::text::printable;
use crate::web::upload;

/// Solve order, standings and live practice from any contest scoreboard, a statistics site for an online judge, and the
/// elevator paradox.
#[derive(Parser)]
#[command(version, after_help = "Example:\n  upsolve timeline scoreboard.html")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

// Only the chosen command's arguments are built, which shortens every start.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Print a contest's solves in the order in which they happened
    ///
    /// Each line has the time remaining, the team, the problem and the number of attempts.
    Timeline(timeline::Args),
    /// Print the scoreboard, at the end or at any time
    ///
    /// A cell reads 2/57 for a solve on the second try at minute 57, with a * if it was the first;
    /// 2/-- for two wrong tries; and 2+1? for two wrong tries and a pending one.
    Standings(standings::Args),
    /// Show how a file was read, and prove it against the file's own totals
    ///
    /// Exits with 1 if any team's recomputed total differs from the printed one.
    Check(check::Args),
    /// Write a contest in another format, and report what that loses
    ///
    /// The output is read back and rescored. If any team's solves or penalty minutes come out
    /// differently, nothing is written.
    Convert(convert::Args),
    /// Play a contest in the terminal, against the clock
    ///
    /// When piped, it prints the lines of `timeline` as their times come.
    Replay(replay::Args),
    /// Run an old contest again, live, with your teams among its own
    ///
    /// It prints a link for the room and a secret one for the coach, who starts the clock and enters
    /// verdicts. The same command again returns to the practice in progress.
    Practice(Box<practice::Args>),
    /// Judge programs on a problem package
    ///
    /// With no source, it judges the jury's solutions, and exits with 1 if one of them does not get
    /// the verdict of its folder.
    Judge(judge::Args),
    /// Make a page on how one team's contest went, and what to upsolve
    Debrief(debrief::Args),
    /// Keep the club's roster: its teams, their members and their links
    Team(team::Args),
    /// Print the club's results over its contests, with habits and what to upsolve
    Season(season::Args),
    /// List the contests that the club has loaded, and who has seen them
    Library(library::Args),
    /// Forecast the place that a team would take in a contest, from its results in others
    ///
    /// Boards are compared through the teams and schools that they share. The range should hold the
    /// true place four times in five.
    Forecast(forecast::Args),
    /// Rank accepted runs by running time, answering each as it arrives
    Rank(rank::Args),
    /// Run the judge site: live rankings, statistics and what to solve next
    Serve(serve::Args),
    /// Load submissions, problems, problem lists and users into a judge site
    ///
    /// It reads CSV, TSV, JSON and JSON Lines, plain or gzipped, and saved replies of uHunt,
    /// Codeforces and AtCoder Problems. A submission has id, time, user, problem and verdict, and may
    /// have runtime_ms, memory_kb and language.
    ///
    /// A file is stored whole or not at all. Importing it again changes nothing, and a known id with
    /// a new verdict is a rejudge.
    Import(import::Args),
    /// Have the server follow a growing file or a URL, and list how all that it follows is going
    Source(source::Args),
    /// Write a judge site as a log that `import` reads back
    ///
    /// The log is of one moment, even beside a running server.
    Export(export::Args),
    /// Copy a whole database, with its contests and its club, even beside a running server
    Backup(backup::Args),
    /// Suggest what users of a judge site could solve next
    ///
    /// The advice comes from what others solved around each user's latest solves, and from what is
    /// being solved now. It works beside a running server.
    Next(next::Args),
    /// Give a user of the judge site handles and groups, or rename, merge, hide or remove them
    User(user::Args),
    /// Hide, hold back, merge or delete a problem of the judge site
    Problem(problem::Args),
    /// Delete a submission from the judge site
    Submission(problem::SubmissionArgs),
    /// Print a slow elevator's schedule, or explain the elevator paradox
    ///
    /// The car takes a minute a floor and turns in the lobby (floor 0) and at the top. Each line gives
    /// the time, the floor and the way the car leaves. Describe the ride in FILE or with options.
    Elevator(elevator::Args),
    /// Print a script that completes commands and options in a shell
    Completions(completions::Args),
    /// Print the man page, which has every command
    Manual(manual::Args),
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    // This is no command of the user's, so the help, the manual and the completions lack it.
    if env::args_os().skip(1).eq([upload::READER]) {
        return upload::read_for_server().map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS);
    }
    let outcome = match parse_arguments().command {
        Command::Timeline(args) => timeline::run(&args),
        Command::Standings(args) => standings::run(&args),
        Command::Check(args) => check::run(&args),
        Command::Convert(args) => convert::run(&args),
        Command::Replay(args) => replay::run(&args),
        Command::Practice(args) => practice::run(&args),
        Command::Judge(args) => judge::run(&args),
        Command::Debrief(args) => debrief::run(&args),
        Command::Team(args) => team::run(args),
        Command::Season(args) => season::run(&args),
        Command::Library(args) => library::run(args),
        Command::Forecast(args) => forecast::run(&args),
        Command::Rank(args) => rank::run(&args),
        Command::Serve(args) => serve::run(&args),
        Command::Import(args) => import::run(&args),
        Command::Source(args) => source::run(args),
        Command::Export(args) => export::run(&args),
        Command::Backup(args) => backup::run(&args),
        Command::Next(args) => next::run(&args),
        Command::User(args) => user::run(args),
        Command::Problem(args) => problem::run(args),
        Command::Submission(args) => problem::run_submission(args),
        Command::Elevator(args) => elevator::run(&args),
        Command::Completions(args) => completions::run(&args, Cli::command()),
        Command::Manual(_) => manual::run(Cli::command()),
    };
    crate::judging::scratch::clear();
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            output::error(&error);
            ExitCode::FAILURE
        }
    }
}

fn parse_arguments() -> Cli {
    Cli::try_parse().unwrap_or_else(|error| {
        // clap quotes a wrong argument as it is, and a `*` may have brought in any file's name.
        let shown = env::args_os().map(|it| printable(&it.to_string_lossy()).into_owned());
        Cli::try_parse_from(shown).err().unwrap_or(error).exit()
    })
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
