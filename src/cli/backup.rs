//! `upsolve backup`: a copy of everything that is stored.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::database::Database;
use super::unfinished;
use crate::base::InputError;
use crate::base::text::printable;
use crate::service::Token;

#[derive(clap::Args)]
#[command(after_help = "To restore it, give FILE to --db.\n\nExample:\n  upsolve backup backup.db")]
pub struct Args {
    /// Where to write it. The token goes beside it, as FILE-token
    file: PathBuf,
    #[command(flatten)]
    database: Database,
}

pub fn run(Args { file, database }: &Args) -> Result<()> {
    let (store, copy) = (database.open_read_only()?, Database { path: file.clone() });
    check_is_free(&copy).with_context(|| copy.name())?;
    let unwritable = |error: io::Error| {
        let cause = format_args!("it cannot be written: {}", error.kind());
        InputError::new(
            cause,
            "name a file in a folder that exists, has room, and may be written to",
        )
        .at(copy.name())
    };
    // An earlier backup is replaced only by a whole new one.
    let folder = file.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let new = unfinished::file_in(folder, unfinished::private).map_err(unwritable)?;
    store.copy_to(new.path()).with_context(|| copy.name())?;
    new.as_file().sync_all().map_err(unwritable)?;
    if database.token_path().exists() {
        Token::from_file(&database.token_path())?
            .replace_file(&copy.token_path())
            .map_err(unwritable)?;
    }
    new.persist(file).map_err(|it| unwritable(it.error))?;
    Ok(writeln!(io::stdout(), "Wrote {}.", printable(&copy.name()))?)
}

/// A database that has been served may have later data than its backup, or be the site itself.
fn check_is_free(copy: &Database) -> Result<()> {
    let cause =
        if copy.path.canonicalize().is_ok_and(|path| Database { path }.beside("-lock").exists()) {
            "this database has been in use, so it is not overwritten"
        } else if copy.path.exists() && copy.open_read_only().is_err() {
            "this is no earlier backup, so it is not overwritten"
        } else {
            return Ok(());
        };
    Err(InputError::new(cause, "give the backup another name").into())
}
