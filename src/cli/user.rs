//! `upsolve user`: what the operator says of the site's users.

use anyhow::Result;

use super::database::Database;
use crate::logs::{Profile, parted};
use crate::service::Edit;

const EXAMPLES: &str = "\
Submissions that still come under a former name go to the user who had it.
All of these work beside a running server.

Examples:
  upsolve user set ann --handle codeforces=ann_cf --groups juniors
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
    /// Set a user's handles, groups or display name, and add the user if they are new
    ///
    /// The server follows each handle on codeforces, atcoder and uhunt. An empty value removes what is set.
    #[command(
        after_help = "Example:\n  upsolve user set ann --handle codeforces=ann_cf --handle atcoder=annk --display-name \"Ann Kay\""
    )]
    Set {
        /// Their name on the site
        name: String,
        /// Their name on a source, or several with commas; may be repeated
        #[arg(long, value_name = "SOURCE=HANDLE", value_parser = handle)]
        handle: Vec<(String, String)>,
        /// All of their groups, with commas
        #[arg(long, alias = "group", value_name = "GROUP,...")]
        groups: Option<Vec<String>>,
        /// What pages call them
        #[arg(long, value_name = "TEXT")]
        display_name: Option<String>,
    },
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
    /// Take a user and their submissions off the site, but keep them
    #[command(after_help = "Example:\n  upsolve user hide admin")]
    Hide {
        /// Their name
        name: String,
    },
    /// Put a hidden user back
    #[command(after_help = "Example:\n  upsolve user show admin")]
    Show {
        /// Their name
        name: String,
    },
    /// Delete a user and all their submissions; a name that submits again later is a new user
    #[command(after_help = "Example:\n  upsolve user remove mallory")]
    Remove {
        /// Their present name
        name: String,
    },
}

fn handle(text: &str) -> Result<(String, String), &'static str> {
    let pair = text
        .split_once('=')
        .ok_or("write the source, then = and the handle, as in codeforces=ann_cf")?;
    Ok((pair.0.trim().to_lowercase(), pair.1.to_owned()))
}

pub fn run(Args { action, database }: Args) -> Result<()> {
    database.edit(match action {
        Action::Set { name, handle, groups, display_name } => {
            let groups = groups.map(|it| parted(&it.join(",")).collect());
            let mut profile = Profile { display_name, groups, ..Profile::default() };
            for (source, handles) in handle {
                profile.handles.entry(source).or_default().extend(parted(&handles));
            }
            Edit::SetUser { user: name, profile: profile.checked()? }
        }
        Action::Rename { old, new } => Edit::RenameUser { user: old, to: new },
        Action::Merge { from, into } => Edit::MergeUser { user: from, into },
        Action::Hide { name } => Edit::HideUser { user: name },
        Action::Show { name } => Edit::ShowUser { user: name },
        Action::Remove { name } => Edit::RemoveUser { user: name },
    })
}
