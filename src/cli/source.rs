//! `upsolve source`: what the server follows, and how that is going.

use std::io::Write;
use std::path::{self, Path};

use anyhow::{Context, Result};
use jiff::Timestamp;
use serde_json::json;

use super::database::Database;
use super::log_hints::Hints;
use super::output::{self, Format};
use super::table::{self, Align};
use crate::base::InputError;
use crate::fetch::Address;
use crate::service::{Edit, described};
use crate::site::Followed;

const EXAMPLES: &str = "\
To follow a handle on Codeforces, AtCoder or uHunt, give it to its user with `upsolve user set`.

Examples:
  upsolve source
  upsolve source follow runs.csv --source campus";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
    #[command(flatten)]
    database: Database,
    /// How to print the list
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Have the server keep reading a file or a URL
    ///
    /// A URL that has pages takes {page}, which counts from 1, or {offset}, which counts rows from 0.
    #[command(
        after_help = "Example:\n  upsolve source follow 'https://judge.example.org/api/submissions?limit=250&offset={offset}'"
    )]
    Follow {
        /// A log in any format that `import` reads
        #[arg(value_name = "FILE|URL")]
        log: String,
        #[command(flatten)]
        hints: Box<Hints>,
    },
    /// Stop reading a file or a URL, or all those of a source
    #[command(after_help = "Example:\n  upsolve source unfollow runs.csv")]
    Unfollow {
        /// As it was given to `follow`, or as the list shows it
        #[arg(value_name = "FILE|URL|SOURCE")]
        log: String,
    },
}

pub fn run(Args { action, database, format }: Args) -> Result<()> {
    match action {
        None => list(&database.open_read_only()?.followed()?, format),
        Some(Action::Follow { log, hints }) => {
            let is_file = Address::parse(&log).transpose()?.is_none();
            if is_file && !Path::new(&log).is_file() {
                let error =
                    InputError::new("this is not a file", "check its name; an empty file will do");
                return Err(error).context(log);
            }
            let log = if is_file { whole_path(&log)? } else { log };
            database.edit(Edit::Follow { log, options: Box::new(hints.options()) })?;
            if database.server()?.is_none() {
                output::note("no server is running: start one with `upsolve serve`");
            }
            Ok(())
        }
        Some(Action::Unfollow { log }) => {
            let followed = database.open_read_only()?.followed()?;
            let listed = followed.into_iter().filter(|it| described(&it.target) == log);
            let mut logs = vec![whole_path(&log)?, log.clone()];
            logs.extend(listed.filter_map(|it| it.target.log().map(str::to_owned)));
            database.edit(Edit::Unfollow { logs })
        }
    }
}

/// The server may run in another folder.
fn whole_path(file: &str) -> Result<String> {
    Ok(path::absolute(file)?.to_string_lossy().into_owned())
}

fn list(all: &[Followed], format: Format) -> Result<()> {
    const COLUMNS: [&str; 6] =
        ["Source", "Follows", "State", "Last success", "Last error", "Error"];
    let date = |second: i64| Timestamp::from_second(second).unwrap_or_default().to_string();
    let rows = all.iter().map(|Followed { source, target, progress, .. }| {
        let state = match progress.last_success {
            _ if progress.failures > 0 => "failing",
            Some(_) => "current",
            None => "waiting",
        };
        let (failed, error) = progress.last_error.clone().unzip();
        [
            Some(source.clone()),
            Some(described(target)),
            Some(state.to_owned()),
            progress.last_success.map(date),
            failed.map(date),
            error,
        ]
    });
    let mut out = output::stdout();
    if format == Format::Json {
        let keys = COLUMNS.map(|it| it.to_lowercase().replace(' ', "_"));
        let object = |row: [_; 6]| {
            serde_json::Map::from_iter(keys.clone().into_iter().zip(row.map(|it| json!(it))))
        };
        output::json(&mut out, &Vec::from_iter(rows.map(object)))?;
    } else if all.is_empty() && format == Format::Text {
        writeln!(
            out,
            "Nothing is followed. Begin with `upsolve user set NAME --handle codeforces=HANDLE` or `upsolve source follow FILE`."
        )?;
    } else {
        let rows = rows.map(|row| row.map(Option::unwrap_or_default).into());
        table::simple(&mut out, format, &COLUMNS.map(|it| (it, Align::Left)), rows)?;
    }
    Ok(out.flush()?)
}
