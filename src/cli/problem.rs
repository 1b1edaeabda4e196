//! `upsolve problem` and `upsolve submission`: what is shown of the site's problems and runs.

use anyhow::Result;
use jiff::tz::TimeZone;

use super::database::Database;
use crate::base::dates;
use crate::service::Edit;

#[derive(clap::Args)]
#[command(
    after_help = "All of these work beside a running server.\n\nExamples:\n  upsolve problem hide 1002\n  \
    upsolve problem hold 1003 --until \"2030-05-17 18:00\""
)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    database: Database,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Take a problem and its submissions off the site, but keep them
    #[command(after_help = "Example:\n  upsolve problem hide 1002")]
    Hide {
        /// Its code on the site
        code: String,
    },
    /// Show a problem, but none of its submissions until a date
    #[command(after_help = "Example:\n  upsolve problem hold 1003 --until \"2030-05-17 18:00\"")]
    Hold {
        /// Its code on the site
        code: String,
        /// In this machine's zone, unless it names one; a day alone means its end
        #[arg(long, value_name = "DATE")]
        until: String,
    },
    /// Undo hiding or holding, even the judge's, or let a deleted problem come again
    #[command(after_help = "Example:\n  upsolve problem show 1002")]
    Show {
        /// Its code on the site
        code: String,
    },
    /// Hand one problem's submissions and code to another, for good
    #[command(after_help = "Example:\n  upsolve problem merge campus:1001 1001")]
    Merge {
        /// The problem that goes
        from: String,
        /// The problem that stays
        into: String,
    },
    /// Delete a problem and all its submissions, and take no more of them
    #[command(after_help = "Example:\n  upsolve problem delete 1002")]
    Delete {
        /// Its code on the site
        code: String,
    },
}

pub fn run(Args { action, database }: Args) -> Result<()> {
    database.edit(match action {
        Action::Hide { code } => Edit::HideProblem { problem: code },
        Action::Hold { code, until } => {
            let until = dates::typed_moment(&until, TimeZone::system(), true)?.0;
            Edit::HoldProblem { problem: code, until }
        }
        Action::Show { code } => Edit::ShowProblem { problem: code },
        Action::Merge { from, into } => Edit::MergeProblem { problem: from, into },
        Action::Delete { code } => Edit::DeleteProblem { problem: code },
    })
}

#[derive(clap::Args)]
#[command(after_help = "Example:\n  upsolve submission delete 41")]
pub struct SubmissionArgs {
    #[command(subcommand)]
    action: SubmissionAction,
    #[command(flatten)]
    database: Database,
}

#[derive(clap::Subcommand)]
enum SubmissionAction {
    /// Delete a submission, so that no import brings it back
    #[command(after_help = "Example:\n  upsolve submission delete 41 --source campus")]
    Delete {
        /// Its id at its source
        id: String,
        /// Its source [default: main]
        #[arg(long, value_name = "NAME")]
        source: Option<String>,
    },
}

pub fn run_submission(SubmissionArgs { action, database }: SubmissionArgs) -> Result<()> {
    let SubmissionAction::Delete { id, source } = action;
    database.edit(Edit::DeleteSubmission { id, source })
}
