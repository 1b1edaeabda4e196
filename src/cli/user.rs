//! `upsolve user`: renames, merges and removes the site's users.

use std::io::{self, Write};

use anyhow::Result;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::json;

use super::database::Database;
use crate::base::InputError;
use crate::base::text::{counted, quoted};
use crate::fetch::server::{Client, Failure};
use crate::store::Store;

const EXAMPLES: &str = "\
Submissions that still come under a former name go to the user who had it.
All of these work beside a running server.

Examples:
  upsolve user rename ann ann_k
  upsolve user merge ann2 ann_k";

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
    /// Give a user a new name
    #[command(after_help = "Example:\n  upsolve user rename ann ann_k")]
    Rename {
        /// The present name
        old: String,
        /// The new name
        new: String,
    },
    /// Hand one user's submissions and name to another, for good
    #[command(after_help = "Example:\n  upsolve user merge ann2 ann_k")]
    Merge {
        /// The user who goes
        from: String,
        /// The user who stays
        into: String,
    },
    /// Delete a user and all their submissions; a name that submits again later is a new user
    #[command(after_help = "Example:\n  upsolve user remove mallory")]
    Remove {
        /// Their present name
        name: String,
    },
}

pub fn run(args: &Args) -> Result<()> {
    // A mistyped path must not become a new database.
    args.database.open_read_only()?;
    let count = match args.database.server()? {
        Some((_, server)) => args.action.ask(&server).map(|()| None).map_err(InputError::from)?,
        None => Some(args.action.store(&mut args.database.open()?)?),
    };
    let submissions = count.map_or("their submissions".to_owned(), |it| counted(it, "submission"));
    let done = match &args.action {
        Action::Rename { old, new } => {
            format!("Renamed {} to {}.", quoted(old), quoted(new.trim()))
        }
        Action::Merge { from, into } => {
            format!("Merged {} and {submissions} into {}.", quoted(from), quoted(into))
        }
        Action::Remove { name } => format!("Removed {} and {submissions}.", quoted(name)),
    };
    Ok(writeln!(io::stdout(), "{done}")?)
}

impl Action {
    /// Returns the number of submissions that moved or went.
    fn store(&self, store: &mut Store) -> Result<usize> {
        let mut transaction = store.transaction()?;
        let count = match self {
            Self::Rename { old, new } => transaction.rename_user(old, new).map(|()| 0),
            Self::Merge { from, into } => transaction.merge_users(from, into),
            Self::Remove { name } => transaction.remove_user(name),
        }?;
        transaction.commit()?;
        Ok(count)
    }

    fn ask(&self, server: &Client) -> Result<(), Failure> {
        let user =
            |name: &str| format!("/api/v1/users/{}", utf8_percent_encode(name, NON_ALPHANUMERIC));
        match self {
            Self::Rename { old, new } => {
                server.post(&(user(old) + "/rename"), &json!({ "to": new }))
            }
            Self::Merge { from, into } => {
                server.post(&(user(from) + "/merge"), &json!({ "into": into }))
            }
            Self::Remove { name } => server.delete(&user(name)),
        }
    }
}
