//! A package's test cases, each with the settings that it inherits from its groups.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::iter;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use yaml_serde::Value;

use super::files::Files;
use super::not_pass_fail;
use super::settings::words;
use crate::base::InputError;
use crate::base::limits::contest::at_most;
use crate::base::limits::judging::FILES;
use crate::base::text::{counted, listed};
use crate::judging::fault::fault;
use crate::judging::scratch::Scratch;

#[derive(Clone, Debug, Default)]
pub struct Case {
    /// Such as `secret/group/01`.
    pub name: String,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
    /// A folder whose files go into the program's working directory.
    pub files: Option<PathBuf>,
    pub arguments: Vec<String>,
    pub validator_flags: Vec<String>,
    /// Whether a team that fails it may see it.
    pub is_shared: bool,
}

impl Case {
    /// The format asks for line feeds. A checkout on Windows has CR LF, which would fail right
    /// programs, so such files are replaced by copies that last as long as the folder.
    pub fn with_line_feeds(&self) -> Result<(Self, Option<Scratch>), InputError> {
        let (mut case, mut copies) = (self.clone(), None);
        for (path, name) in iter::once(&mut case.input).chain(&mut case.answer).zip(["in", "ans"]) {
            let mut line = Vec::new();
            File::open(&path)
                .and_then(|file| BufReader::new(file).read_until(b'\n', &mut line))
                .map_err(InputError::unreadable)?;
            if line.ends_with(b"\r\n")
                && let Ok(text) = fs::read_to_string(&path)
            {
                let folder = copies.take().map_or_else(Scratch::new, Ok).map_err(fault)?;
                *path = copies.insert(folder).path().join(name);
                fs::write(path, text.replace("\r\n", "\n")).map_err(fault)?;
            }
        }
        Ok((case, copies))
    }
}

/// Of a group or of one case.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Settings {
    args: Value,
    output_validator_args: Value,
    output_validator_flags: Value,
    full_feedback: Option<bool>,
    grading: Value,
    grader_flags: Value,
}

struct Reader<'a> {
    files: &'a Files,
    package: &'a str,
    needs_answers: bool,
    cases: Vec<Case>,
    incomplete: Vec<String>,
    listed: usize,
}

/// `flags` come before each case's own.
pub fn read(
    files: &Files,
    package: &str,
    flags: Vec<String>,
    may_lack_answers: bool,
    notes: &mut Vec<String>,
) -> Result<Vec<Case>, InputError> {
    let mut reader = Reader {
        files,
        package,
        needs_answers: !may_lack_answers,
        cases: Vec::new(),
        incomplete: Vec::new(),
        listed: 0,
    };
    let data = files.root.join("data");
    let top = reader.settings_of_group(&data, Case::default())?;
    for (group, is_shared) in [("sample", true), ("secret", false)] {
        reader.add_group(
            &data.join(group),
            Case { name: group.to_owned(), is_shared, ..top.clone() },
        )?;
    }
    let Reader { mut cases, incomplete, .. } = reader;
    if !incomplete.is_empty() {
        let count = counted(incomplete.len(), "test");
        notes.push(format!(
            "it is judged without {count} whose input or answer is missing: {}",
            listed(incomplete)
        ));
    }
    if !cases.iter().any(|case| case.name.starts_with("secret/")) {
        return Err(InputError::new(
            "it has no secret tests",
            "put its .in and .ans files in data/secret, or generate them",
        ));
    }
    cases
        .iter_mut()
        .for_each(|case| case.validator_flags = [&flags[..], &case.validator_flags].concat());
    Ok(cases)
}

impl Reader<'_> {
    fn add_group(&mut self, folder: &Path, inherited: Case) -> Result<(), InputError> {
        let (group, entries) =
            (self.settings_of_group(folder, inherited)?, self.files.entries(folder)?);
        self.listed += entries.len();
        at_most(FILES, self.listed, "files among the tests")?;
        let find = |name: String| {
            entries.binary_search_by(|it| it.0.cmp(&name)).ok().map(|at| entries[at].1.clone())
        };
        let mut in_order = Vec::from_iter(&entries);
        in_order.sort_by_key(|(name, _)| name.strip_suffix(".in").unwrap_or(name));
        for (entry, path) in in_order {
            let name = |stem: &str| format!("{}/{stem}", group.name);
            match entry.rsplit_once('.') {
                Some((_, "files")) => {}
                _ if path.is_dir() => {
                    self.add_group(path, Case { name: name(entry), ..group.clone() })?
                }
                Some((stem, "ans")) if find(format!("{stem}.in")).is_none() => {
                    self.incomplete.push(name(stem))
                }
                Some((stem, "in")) => {
                    let [answer, files] =
                        ["ans", "files"].map(|ending| find(format!("{stem}.{ending}")));
                    let case = Case {
                        name: name(stem),
                        input: path.clone(),
                        answer,
                        files,
                        ..group.clone()
                    };
                    if case.answer.is_none() && self.needs_answers {
                        self.incomplete.push(case.name);
                    } else {
                        self.cases.push(self.with_settings(&path.with_extension("yaml"), case)?);
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn settings_of_group(&self, folder: &Path, case: Case) -> Result<Case, InputError> {
        self.with_settings(
            &folder.join("test_group.yaml"),
            self.with_settings(&folder.join("testdata.yaml"), case)?,
        )
    }

    fn with_settings(&self, path: &Path, case: Case) -> Result<Case, InputError> {
        if !path.exists() {
            return Ok(case);
        }
        let own: Settings = self.files.yaml(path)?;
        let grading = [words(&own.grading), words(&own.grader_flags)].concat();
        if grading
            .iter()
            .any(|it| ["custom", "always_accept", "accept_if_any_accepted"].contains(&&**it))
        {
            return Err(not_pass_fail(
                self.package,
                "has a grader that accepts programs which fail some tests",
            ));
        }
        let given = |value: &Value| (!value.is_null()).then(|| words(value));
        Ok(Case {
            arguments: given(&own.args).unwrap_or(case.arguments),
            validator_flags: given(&own.output_validator_args)
                .or(given(&own.output_validator_flags))
                .unwrap_or(case.validator_flags),
            is_shared: own.full_feedback.unwrap_or(case.is_shared),
            ..case
        })
    }
}
