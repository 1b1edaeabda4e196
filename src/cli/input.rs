//! Opens a command's FILE argument, where nothing or `-` means standard input.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::Path;

use anyhow::{Context, Result};

use super::{output, stored_practice};
use crate::base::InputError;
use crate::fetch::{self, Address};
use crate::formats::Source;

pub struct Input {
    /// What messages call this input.
    pub name: String,
    pub reader: Box<dyn Read + Send>,
}

/// The file that the argument names, unless it means standard input.
pub fn named_file(argument: Option<&Path>) -> Option<&Path> {
    argument.filter(|path| *path != Path::new("-"))
}

/// Opens the input. A person at a terminal is told that the command waits for `awaited`.
pub fn open(argument: Option<&Path>, awaited: &str) -> Result<Input> {
    let name = file_name(argument);
    Ok(Input { reader: reader(argument, awaited).with_context(|| name.clone())?, name })
}

pub fn open_or_download(argument: &Path, awaited: &str) -> Result<Input> {
    let Some(address) = address(Some(argument))? else { return open(Some(argument), awaited) };
    let Source::File(bytes) =
        fetch::download(&address, output::note).with_context(|| address.to_string())?
    else {
        unreachable!("a download is one file")
    };
    Ok(Input { name: address.to_string(), reader: Box::new(io::Cursor::new(bytes)) })
}

fn file_name(argument: Option<&Path>) -> String {
    named_file(argument).map_or("standard input".to_owned(), |path| path.display().to_string())
}

fn reader(argument: Option<&Path>, awaited: &str) -> Result<Box<dyn Read + Send>, InputError> {
    let Some(path) = named_file(argument) else {
        if io::stdin().is_terminal() {
            let end = if cfg!(windows) { "Ctrl-Z" } else { "Ctrl-D" };
            output::note(format_args!(
                "waiting for {awaited} on standard input ({end} ends it; --help has an example)"
            ));
        }
        return Ok(Box::new(io::stdin()));
    };
    let file = File::open(path)
        .map_err(|error| InputError::new(error, "check the file's name and permissions"))?;
    Ok(Box::new(file))
}

fn address(argument: Option<&Path>) -> Result<Option<Address>, InputError> {
    named_file(argument).and_then(Path::to_str).and_then(Address::parse).transpose()
}

/// What messages call a contest's file, folder or URL. It holds no password.
pub fn name(argument: Option<&Path>) -> Result<String, InputError> {
    Ok(address(argument)?.map_or_else(|| file_name(argument), |address| address.to_string()))
}

/// The content of a contest's file, folder or URL.
pub fn contest(argument: Option<&Path>) -> Result<Source, InputError> {
    match (address(argument)?, named_file(argument)) {
        (Some(address), _) => fetch::download(&address, output::note),
        (_, Some(path)) if path.is_dir() => fetch::read_folder(path),
        (_, Some(path)) if let Some((database, number)) = stored_practice::named(path) => {
            stored_practice::read(&database, number)
        }
        (_, path) => {
            let reader = reader(argument, "a scoreboard or a feed")?;
            Source::from_reader(reader, path.and_then(fetch::size_of_file))
        }
    }
}
