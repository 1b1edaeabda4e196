//! Lists and reads a package's files, and follows no link out of its set.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

use crate::base::limits::contest::{YAML_BYTES, at_most};
use crate::base::limits::judging::{FILE_MIB, FILES, FOLDER_DEPTH, PROGRAM_MIB};
use crate::base::{InputError, text, yaml};
use crate::judging::program::Sources;

pub struct Files {
    /// It has no link in it.
    pub root: PathBuf,
    pub constants: BTreeMap<String, String>,
}

impl Files {
    pub fn new(root: &Path, constants: BTreeMap<String, String>) -> Result<Self, InputError> {
        Ok(Self { root: root.canonicalize().map_err(InputError::unreadable)?, constants })
    }

    /// By name, without those that the format ignores. A missing folder has none.
    pub fn entries(&self, folder: &Path) -> Result<Vec<(String, PathBuf)>, InputError> {
        let place = self.name_of(folder);
        at_most(FOLDER_DEPTH, place.matches('/').count(), "folders inside each other")
            .map_err(|it| it.at(&place))?;
        let entries = match fs::read_dir(folder) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries.map_err(|error| InputError::unreadable(error).at(&place))?,
        };
        let mut found = Vec::new();
        for entry in entries.flatten() {
            let (name, path) = (entry.file_name().to_string_lossy().into_owned(), entry.path());
            if !name.starts_with(['.', '-']) && name != "__pycache__" && self.has(&path)? {
                found.push((name, path));
            }
        }
        found.sort();
        Ok(found)
    }

    /// Whether there is such a file or folder. A link whose file is missing counts as missing.
    fn has(&self, path: &Path) -> Result<bool, InputError> {
        let (Ok(real), Ok(facts)) = (path.canonicalize(), path.metadata()) else {
            return Ok(false);
        };
        if !facts.is_file() && !facts.is_dir() {
            return Ok(false);
        }
        // The problems of a set often share a validator's header.
        let checked = match real.starts_with(self.root.parent().unwrap_or(&self.root)) {
            true => at_most(FILE_MIB, facts.len().div_ceil(1 << 20) as usize, "MiB in a file"),
            false => Err(InputError::new(
                "this link leads out of the package",
                "put a copy of its file in its place",
            )),
        };
        checked.map(|()| true).map_err(|error| error.at(self.name_of(path)))
    }

    /// A file of settings, if there is one. `path` may be relative to the root.
    pub fn text(&self, path: impl AsRef<Path>) -> Result<Option<String>, InputError> {
        let path = self.root.join(path);
        if !self.has(&path)? || path.is_dir() {
            return Ok(None);
        }
        let mut bytes = Vec::new();
        File::open(&path)
            .and_then(|file| file.take(YAML_BYTES as u64 + 1).read_to_end(&mut bytes))
            .map_err(InputError::unreadable)
            .and_then(|size| at_most(YAML_BYTES >> 10, size.div_ceil(1 << 10), "KiB of settings"))
            .map_err(|error| error.at(self.name_of(&path)))?;
        Ok(Some(text::decode(&bytes).into_owned()))
    }

    /// Whether it is a file of the package's own, which teams may be given.
    pub fn is_public(&self, path: &Path) -> bool {
        path.canonicalize().is_ok_and(|real| real.is_file() && real.starts_with(&self.root))
    }

    pub fn name_of(&self, path: &Path) -> String {
        path.strip_prefix(&self.root).unwrap_or(path).to_string_lossy().into_owned()
    }

    /// The default, if the file is missing or empty.
    pub fn yaml<T: DeserializeOwned + Default>(&self, path: &Path) -> Result<T, InputError> {
        let text = self.with_constants(&self.text(path)?.unwrap_or_default(), 0);
        let value = text.and_then(|text| yaml::parse::<Option<T>>(&text));
        Ok(value.map_err(|error| error.at(self.name_of(path)))?.unwrap_or_default())
    }

    /// A program of the package, which is a file or a folder.
    pub fn sources(&self, path: &Path) -> Result<Sources, InputError> {
        let (mut sources, mut size) = (self.as_they_are(path)?, 0);
        for bytes in sources.files.values_mut() {
            if let Ok(text) = str::from_utf8(bytes) {
                // A script cannot run with the line ends of Windows.
                *bytes = self.with_constants(&text.replace("\r\n", "\n"), size)?.into();
            }
            size += bytes.len();
        }
        Ok(sources)
    }

    pub fn as_they_are(&self, path: &Path) -> Result<Sources, InputError> {
        let own_name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let mut waiting =
            if path.is_dir() { self.entries(path)? } else { vec![(own_name, path.to_owned())] };
        let (mut sources, mut size, mut count) = (Sources::default(), 0, 0);
        while let Some((name, path)) = waiting.pop() {
            count += 1;
            at_most(FILES, count, "files in a program").map_err(|it| it.at(self.name_of(&path)))?;
            if path.is_dir() {
                waiting.extend(
                    self.entries(&path)?
                        .into_iter()
                        .map(|(inner, path)| (format!("{name}/{inner}"), path)),
                );
                continue;
            }
            size += path.metadata().map_or(0, |it| it.len() as usize);
            let read = at_most(PROGRAM_MIB, size >> 20, "MiB in a program")
                .and_then(|()| fs::read(&path).map_err(InputError::unreadable));
            sources.files.insert(name, read.map_err(|error| error.at(self.name_of(&path)))?);
        }
        Ok(sources)
    }

    /// A constant within another's value stays as it is. `taken` is the size of the program so far.
    fn with_constants(&self, text: &str, taken: usize) -> Result<String, InputError> {
        let mut filled = String::new();
        for piece in text.split_inclusive("}}") {
            let named = piece.strip_suffix("}}").and_then(|it| it.rsplit_once("{{"));
            let parts = named.and_then(|it| Some([it.0, self.constants.get(it.1)?.as_str()]));
            filled.extend(parts.unwrap_or([piece, ""]));
            at_most(
                PROGRAM_MIB,
                (taken + filled.len()) >> 20,
                "MiB once the constants are filled in",
            )?;
        }
        Ok(filled)
    }
}
