//! `upsolve user`: renames, merges and removes the site's users.

use std::io::{self, Write};

use anyhow::Result;

use super::database::Database;
use crate::base::text::{counted, quoted};

const EXAMPLES: &str = "\
Submissions that still come under a former name go to the user who had it.
While a server runs on the database, use its API instead.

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
    let mut store = args.database.open()?;
    let mut transaction = store.transaction()?;
    let done = match &args.action {
        Action::Rename { old, new } => {
            transaction.rename_user(old, new)?;
            format!("Renamed {} to {}.", quoted(old), quoted(new.trim()))
        }
        Action::Merge { from, into } => {
            let moved = counted(transaction.merge_users(from, into)?, "submission");
            format!("Merged {} and {moved} into {}.", quoted(from), quoted(into))
        }
        Action::Remove { name } => {
            let removed = counted(transaction.remove_user(name)?, "submission");
            format!("Removed {} and {removed}.", quoted(name))
        }
    };
    transaction.commit()?;
    Ok(writeln!(io::stdout(), "{done}")?)
}
