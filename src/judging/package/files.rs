//! Lists and reads a package's files, and follows no link out of its set.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::de::DeserializeOwned;

use super::settings;
use crate::base::InputError;
use crate::base::limits::contest::at_most;
use crate::base::limits::judging::{FOLDER_DEPTH, PROGRAM_MIB};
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
            // A link whose file is missing counts as missing.
            let Ok(real) = path.canonicalize() else { continue };
            if name.starts_with(['.', '-'])
                || name == "__pycache__"
                || !real.is_file() && !real.is_dir()
            {
                continue;
            }
            // The problems of a set often share a validator's header.
            if !real.starts_with(self.root.parent().unwrap_or(&self.root)) {
                let error = InputError::new(
                    "this link leads out of the package",
                    "put a copy of its file in its place",
                );
                return Err(error.at(self.name_of(&path)));
            }
            found.push((name, path));
        }
        found.sort();
        Ok(found)
    }

    /// Whether it is a file of the package's own, which teams may be given.
    pub fn is_public(&self, path: &Path) -> bool {
        path.canonicalize().is_ok_and(|real| real.is_file() && real.starts_with(&self.root))
    }

    pub fn name_of(&self, path: &Path) -> String {
        path.strip_prefix(&self.root).unwrap_or(path).to_string_lossy().into_owned()
    }

    /// The default, if there is no such file.
    pub fn yaml<T: DeserializeOwned + Default>(&self, path: &Path) -> Result<T, InputError> {
        settings::parsed(
            settings::text_of(path).map(|text| self.with_constants(text)),
            &self.name_of(path),
        )
    }

    /// A program of the package, which is a file or a folder.
    pub fn sources(&self, path: &Path) -> Result<Sources, InputError> {
        let mut sources = self.as_they_are(path)?;
        for bytes in sources.files.values_mut() {
            if let Ok(text) = str::from_utf8(bytes) {
                // A script cannot run with the line ends of Windows.
                *bytes = self.with_constants(text.replace("\r\n", "\n")).into();
            }
        }
        Ok(sources)
    }

    pub fn as_they_are(&self, path: &Path) -> Result<Sources, InputError> {
        let own_name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let mut waiting =
            if path.is_dir() { self.entries(path)? } else { vec![(own_name, path.to_owned())] };
        let (mut sources, mut size) = (Sources::default(), 0);
        while let Some((name, path)) = waiting.pop() {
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

    fn with_constants(&self, text: String) -> String {
        self.constants
            .iter()
            .fold(text, |text, (name, value)| text.replace(&format!("{{{{{name}}}}}"), value))
    }
}
