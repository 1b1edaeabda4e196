//! Opens a command's FILE argument, where nothing or `-` means standard input.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::Path;

use anyhow::{Context, Result};

use super::output;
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
    let Some(path) = named_file(argument) else {
        if io::stdin().is_terminal() {
            let end = if cfg!(windows) { "Ctrl-Z" } else { "Ctrl-D" };
            output::note(format_args!(
                "waiting for {awaited} on standard input ({end} ends it; --help has an example)"
            ));
        }
        return Ok(Input { name: "standard input".to_owned(), reader: Box::new(io::stdin()) });
    };
    let name = path.display().to_string();
    let file = File::open(path)
        .map_err(|error| InputError::new(error, "check the file's name and permissions"))
        .with_context(|| name.clone())?;
    Ok(Input { name, reader: Box::new(file) })
}

/// What messages call a contest's file, folder or URL, and its content.
pub fn contest(argument: Option<&Path>) -> Result<(String, Source)> {
    let path = named_file(argument);
    let address = path.and_then(Path::to_str).and_then(Address::parse).transpose()?;
    let (name, source) = match (address, path) {
        (Some(address), _) => (address.to_string(), fetch::download(&address, output::note)),
        (_, Some(path)) if path.is_dir() => (path.display().to_string(), fetch::read_folder(path)),
        _ => {
            let input = open(argument, "a scoreboard or a feed")?;
            (input.name, Source::from_reader(input.reader, path.and_then(fetch::size_of_file)))
        }
    };
    Ok((name.clone(), source.context(name)?))
}
