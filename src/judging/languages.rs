//! The table of languages, and where their tools are on this machine. `languages.yaml` has its rows.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;

use serde::Deserialize;
use yaml_serde::Mapping;

use super::fault::Kept;
use crate::base::text::{self, listed, quoted};
use crate::base::{InputError, yaml};

pub struct Languages(BTreeMap<String, Language>);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Language {
    /// Its code in the package format.
    #[serde(skip)]
    pub id: String,
    pub name: String,
    pub extensions: Vec<String>,
    /// A shell command that prints the path of its tool. Shims such as pyenv's cannot run in the sandbox.
    find: String,
    /// The language whose tools it runs on.
    needs: Option<String>,
    version: String,
    pub compile: String,
    pub run: String,
    /// The MiB that its runtime may take beyond a problem's limit.
    #[serde(default)]
    pub spare_memory: u64,
    /// A program that does nothing.
    pub sample: String,
    #[serde(skip)]
    tool: OnceLock<Option<PathBuf>>,
    #[serde(skip)]
    found_version: OnceLock<String>,
    /// Whether the sample runs in the sandbox.
    #[serde(skip, default = "Kept::new")]
    pub(super) health: Kept<()>,
    #[serde(skip)]
    pub precompiled: OnceLock<Option<PathBuf>>,
}

impl Languages {
    /// A coach's file changes the fields that it names, adds rows, and takes out those that it leaves empty.
    pub fn new(changes: Option<&Path>) -> Result<Self, InputError> {
        let mut table: BTreeMap<String, Mapping> = yaml::parse(include_str!("languages.yaml"))?;
        let place = |error: InputError| error.at(changes.unwrap_or(Path::new("")).display());
        if let Some(path) = changes {
            let bytes = std::fs::read(path).map_err(InputError::unreadable).map_err(place)?;
            let rows: BTreeMap<String, Option<Mapping>> =
                yaml::parse(&text::decode(&bytes)).map_err(place)?;
            for (id, row) in rows {
                match row {
                    Some(row) => table.entry(id).or_default().extend(row),
                    None => _ = table.remove(&id),
                }
            }
        }
        let language = |(id, row): (String, Mapping)| {
            let remedy = "the languages are c, cpp, java, kotlin, python3 and rust, and a new one needs every field";
            let language = yaml_serde::from_value(row.into())
                .map_err(|error| place(InputError::new(error, remedy).at(&id)))?;
            Ok((id.clone(), Language { id, ..language }))
        };
        table.into_iter().map(language).collect::<Result<_, _>>().map(Self)
    }

    pub fn get(&self, id: &str) -> Option<&Language> {
        self.0.get(id)
    }

    pub fn installed(&self) -> impl Iterator<Item = &Language> {
        self.0.values().filter(|language| self.folders(language).is_ok())
    }

    /// Going by a file's name alone.
    pub fn of_file(&self, name: &str) -> Option<&Language> {
        let extension = name.rsplit_once('.')?.1;
        let having = |extension: &str| {
            self.0.values().find(|it| it.extensions.iter().any(|it| it == extension))
        };
        having(extension).or_else(|| having(&extension.to_ascii_lowercase()))
    }

    pub fn unknown(&self, name: &str) -> InputError {
        let name = name.trim_end_matches('.');
        let endings =
            self.installed().flat_map(|it| it.extensions.first()).map(|it| format!(".{it}"));
        InputError::new(
            format_args!("{} names no language that is judged here", quoted(name)),
            format_args!("end its name with one of {}", Vec::from_iter(endings).join(" ")),
        )
    }

    /// What its commands must be able to read. It is an error if it is not installed.
    pub fn folders(&self, language: &Language) -> Result<Vec<PathBuf>, InputError> {
        let needed = language.needs.as_deref().and_then(|id| self.get(id));
        let mut folders = Vec::new();
        for language in [language].into_iter().chain(needed) {
            let home = language.home().ok_or_else(|| {
                let others = self.0.values().filter(|it| it.tool().is_some()).map(|it| &it.name);
                InputError::new(
                    format_args!("{} is not installed", language.name),
                    format_args!("install it, or use one of {}", listed(others)),
                )
            })?;
            // Its home may be a user's, as for ~/bin/python3.
            folders.extend(
                ["bin", "lib", "lib64", "libexec", "include", "conf", "build.txt"]
                    .map(|part| home.join(part)),
            );
            folders.extend(language.tool().map(Path::to_owned));
        }
        Ok(folders)
    }
}

impl Language {
    pub fn tool(&self) -> Option<&Path> {
        let find = || {
            let found = output(&["sh", "-c", &self.find].map(OsString::from))?;
            Path::new(str::from_utf8(&found.stdout).ok()?.trim())
                .canonicalize()
                .ok()
                .filter(|it| it.is_file())
        };
        self.tool.get_or_init(find).as_deref()
    }

    fn home(&self) -> Option<&Path> {
        self.tool()?.parent()?.parent()
    }

    /// Asking for it can take seconds.
    pub fn known_version(&self) -> Option<&String> {
        self.found_version.get()
    }

    pub fn version(&self) -> &str {
        self.found_version.get_or_init(|| {
            let said =
                output(&self.command(&self.version, &[])).map(|it| [it.stdout, it.stderr].concat());
            // PyPy names itself on a second line.
            let said = text::decode(&said.unwrap_or_default()).replace("\n[PyPy", " [PyPy");
            let mut lines = said.lines().filter(|line| !line.starts_with("Picked up"));
            lines.next().unwrap_or_default().trim_start_matches("info: ").to_owned()
        })
    }

    /// The words of a command. A name in braces stands for its value, and `{files}` for several words.
    pub fn command(&self, template: &str, values: &[(&str, &[String])]) -> Vec<OsString> {
        let [tool, home] = [self.tool(), self.home()]
            .map(|it| [it.unwrap_or(Path::new("")).display().to_string()]);
        let values = [values, &[("{tool}", &tool), ("{home}", &home)]].concat();
        let words =
            |word: &str| match values.iter().find(|(name, _)| *name == word) {
                Some((_, words)) => words.to_vec(),
                None => vec![values.iter().fold(word.to_owned(), |word, (name, value)| {
                    word.replace(name, &value.concat())
                })],
            };
        template.split_whitespace().flat_map(words).map(OsString::from).collect()
    }
}

/// Only for the table's own commands, which touch nobody's source.
fn output(command: &[OsString]) -> Option<std::process::Output> {
    // In another folder, a file such as .python-version would choose the tool.
    Command::new(command.first()?)
        .args(&command[1..])
        .current_dir("/")
        .stdin(Stdio::null())
        .output()
        .ok()
}
