//! Where a command's `-o` sends its result.
//!
//! A file is replaced only by a complete new one, and never if the command reads it.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use same_file::Handle;

use crate::base::InputError;
use crate::cli::input::named_file;
use crate::cli::output::{self, Screened};
use crate::cli::{stored_practice, unfinished};
use crate::fetch;

pub enum Destination {
    StandardOutput,
    /// A device or a pipe, which is written to and not replaced.
    Stream(PathBuf),
    File(PathBuf),
}

impl Destination {
    /// `output` and each of `inputs` is an argument, where nothing or `-` means a standard stream.
    pub fn new<'a>(
        output: Option<&Path>,
        inputs: impl IntoIterator<Item = Option<&'a Path>>,
    ) -> Result<Self> {
        let path = named_file(output);
        let name = path.map_or("standard output".into(), Path::to_string_lossy);
        let existing = regular_file(path, Handle::stdout);
        if let Some(existing) = &existing
            && inputs.into_iter().any(|input| is_read(input, existing))
        {
            let cause = "this is an input, so it is not overwritten";
            return Err(InputError::new(cause, "give -o another name").at(name).into());
        }
        let Some(path) = path else {
            return Ok(Self::StandardOutput);
        };
        Ok(match fs::metadata(path) {
            // Replacing the file behind /dev/stdout would undo the shell's `>>`.
            _ if existing.is_some() && existing == Handle::stdout().ok() => Self::StandardOutput,
            Ok(metadata) if !metadata.is_file() => Self::Stream(path.to_owned()),
            _ => Self::File(path.to_owned()),
        })
    }

    pub fn is_terminal(&self) -> bool {
        match self {
            Self::StandardOutput => io::stdout().is_terminal(),
            // Opening a named pipe would wait for its reader, and then end its stream.
            Self::Stream(path) => is_device(path) && open(path).is_ok_and(|it| it.is_terminal()),
            Self::File(_) => false,
        }
    }

    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        self.stream(|out| Ok(out.write_all(bytes)?))
    }

    /// A page is of no use on a terminal, so it goes to a new file instead, named after `stem`.
    pub fn write_page(&self, html: &str, stem: &str) -> Result<()> {
        if !self.is_terminal() {
            return self.write(html.as_bytes());
        }
        let numbered = (2..).map(|number| format!("{stem}-{number}.html"));
        let mut names = [format!("{stem}.html")].into_iter().chain(numbered);
        let name = names.find(|name| fs::symlink_metadata(name).is_err()).unwrap_or_default();
        Self::File(PathBuf::from(&name)).write(html.as_bytes())?;
        output::note(format_args!("wrote {name}, to open in a browser; -o gives it another name"));
        Ok(())
    }

    /// Takes what `write` gives it as it comes. If that fails, a file stays as it was.
    pub fn stream(&self, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        let is_terminal = self.is_terminal();
        let write = |out: &mut dyn Write| {
            let out: &mut dyn Write = if is_terminal { &mut Screened::new(out) } else { out };
            write(out).and_then(|()| Ok(out.flush()?))
        };
        let (path, outcome) = match self {
            Self::StandardOutput => return write(&mut io::stdout().lock()),
            Self::Stream(path) => {
                (path, open(path).map_err(Into::into).and_then(|mut it| write(&mut it)))
            }
            Self::File(path) => (path, replace(path, write)),
        };
        outcome.map_err(|error| {
            let cause = match error.downcast_ref::<io::Error>().map(io::Error::kind) {
                None | Some(io::ErrorKind::BrokenPipe) => return error,
                Some(io::ErrorKind::NotFound) => "its folder does not exist".to_owned(),
                Some(kind) => kind.to_string(),
            };
            let remedy = "give -o a file in a folder that exists, has room, and may be written to";
            InputError::new(format_args!("it cannot be written: {cause}"), remedy)
                .at(path.display())
                .into()
        })
    }
}

fn open(path: &Path) -> io::Result<File> {
    File::options().write(true).open(path)
}

#[cfg(unix)]
fn is_device(path: &Path) -> bool {
    use std::os::unix::fs::FileTypeExt;
    fs::metadata(path).is_ok_and(|it| it.file_type().is_char_device())
}

#[cfg(not(unix))]
fn is_device(_: &Path) -> bool {
    false
}

/// The regular file at the path or, without one, behind the standard stream.
fn regular_file(path: Option<&Path>, stream: fn() -> io::Result<Handle>) -> Option<Handle> {
    match path {
        Some(path) => path.is_file().then(|| Handle::from_path(path).ok())?,
        None => (stream().ok()).filter(|it| it.as_file().metadata().is_ok_and(|it| it.is_file())),
    }
}

/// Of a folder, only the contest's own files are read, so an earlier output there may be replaced.
fn is_read(input: Option<&Path>, file: &Handle) -> bool {
    let is_it = |path: Option<&Path>| regular_file(path, Handle::stdin).as_ref() == Some(file);
    match named_file(input) {
        Some(folder) if folder.is_dir() => fetch::files_in(folder).iter().any(|it| is_it(Some(it))),
        Some(path) if let Some((database, _)) = stored_practice::named(path) => {
            is_it(Some(&database))
        }
        path => is_it(path),
    }
}

fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let path = link_target(path)?;
    let folder = path.parent().filter(|it| !it.as_os_str().is_empty());
    let folder = folder.unwrap_or(Path::new("."));
    // A rename would replace even a file that its owner has made read-only.
    let old_permissions = match open(&path) {
        Ok(old) => Some(old.metadata()?.permissions()),
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => return Err(error.into()),
    };
    // Created as any file is, so that the umask decides its permissions.
    let mut new = unfinished::file_in(folder, |path| File::create_new(path))?;
    if let Some(permissions) = old_permissions {
        new.as_file().set_permissions(permissions)?;
    }
    write(&mut new)?;
    new.as_file().sync_all()?;
    new.persist(&path).map_err(io::Error::from)?;
    // This makes the rename durable, where the system lets a folder be synced.
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}

/// Where symbolic links lead, even if no file is there yet.
fn link_target(path: &Path) -> io::Result<PathBuf> {
    const MOST_LINKS: usize = 40;
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        match fs::read_link(&path) {
            Ok(target) => path = path.parent().unwrap_or(&path).join(target),
            Err(_) => return Ok(path),
        }
    }
    Err(io::ErrorKind::InvalidInput.into())
}
