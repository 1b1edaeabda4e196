//! Reads a problem package: the legacy format, its successors 2023-07 and 2025-09, and DOMjudge's variant.

mod cases;
mod files;
mod set;
mod settings;

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub use cases::Case;
pub use files::Files;
pub use set::{Listed, Set};

use super::program::Sources;
use super::sandbox::{Limits, MIB};
use crate::base::InputError;
use crate::base::limits::judging::SOURCE_KIB;
use crate::base::text::quoted;
use settings::{Settings, words};

pub struct Package {
    pub name: String,
    pub title: String,
    pub files: Files,
    pub is_legacy: bool,
    pub is_interactive: bool,
    /// More than one for a multi-pass problem.
    pub passes: u32,
    pub stated_time: Option<Duration>,
    /// A derived time limit is this multiple of the jury's time, rounded up to the resolution.
    pub time_multiplier: f64,
    pub time_resolution: Duration,
    /// In bytes.
    pub memory: u64,
    pub output: u64,
    pub code: u64,
    pub compiling: Limits,
    pub validating: Limits,
    /// The ids of those that are allowed, if not all are.
    pub languages: Vec<String>,
    /// Nothing for the default validator.
    pub validators: Option<Vec<PathBuf>>,
    /// Samples first.
    pub cases: Vec<Case>,
    /// What the coach should know of it.
    pub notes: Vec<String>,
}

impl Package {
    /// A folder or a ZIP.
    pub fn open(path: &Path) -> Result<Self, InputError> {
        let (name, root) = set::locate(path)?;
        Self::read(name, &root)
    }

    fn read(name: String, root: &Path) -> Result<Self, InputError> {
        let settings = Settings::read(root)?;
        let files = Files::new(root, settings.constants())?;
        let kinds = [words(&settings.kind), words(&settings.validation)].concat();
        let is = |kind: &str| kinds.iter().any(|it| it == kind);
        if is("scoring") || is("score") || is("submit-answer") {
            let what = if is("submit-answer") {
                "takes answers in place of programs"
            } else {
                "is scored by points"
            };
            return Err(not_pass_fail(&name, what));
        }
        let is_legacy =
            settings.problem_format_version.as_deref().is_none_or(|it| it.starts_with("legacy"));
        let (is_interactive, has_passes) = (is("interactive"), is("multi-pass"));
        let validators = validators(&files)?;
        let is_custom = is("custom")
            || is_interactive
            || has_passes
            || settings.names_a_validator()
            || !validators.is_empty() && !is("default");

        let limits = settings.limits.clone().unwrap_or_default();
        let seconds = |given: f64| {
            let refusal = || {
                InputError::new(
                    format_args!("{given} is no time limit"),
                    "give 0.001 to 3600 seconds",
                )
            };
            (0.001..=3600.0)
                .contains(&given)
                .then(|| Duration::from_secs_f64(given))
                .ok_or_else(refusal)
        };
        let mebibytes =
            |given: Option<NonZeroU32>, usual| u64::from(given.map_or(usual, u32::from)) * MIB;
        let tool = |time: Option<f64>, memory| {
            Ok::<_, InputError>(Limits::of_a_tool(
                seconds(time.unwrap_or(60.0))?,
                mebibytes(memory, 2048),
            ))
        };
        let multiplier =
            limits.time_multiplier.or(limits.time_multipliers.and_then(|it| it.ac_to_time_limit));
        let mut notes = Vec::new();
        if root.join("static_validator").exists() {
            notes.push("its static validator is not run".to_owned());
        }
        Ok(Self {
            title: settings.title(root).unwrap_or_else(|| name.clone()),
            is_legacy,
            is_interactive,
            passes: if has_passes { limits.validation_passes.map_or(2, u32::from) } else { 1 },
            stated_time: settings.time_limit(&files)?.map(seconds).transpose()?,
            time_multiplier: multiplier
                .filter(|it| (1.0..=1000.0).contains(it))
                .unwrap_or(if is_legacy { 5.0 } else { 2.0 }),
            time_resolution: seconds(limits.time_resolution.unwrap_or(1.0))?,
            memory: mebibytes(limits.memory, 2048),
            output: mebibytes(limits.output, 8),
            code: u64::from(limits.code.map_or(u32::MAX, u32::from)).min(SOURCE_KIB as u64) << 10,
            compiling: tool(limits.compilation_time, limits.compilation_memory)?,
            validating: tool(limits.validation_time, limits.validation_memory)?,
            languages: words(&settings.languages).into_iter().filter(|it| it != "all").collect(),
            cases: cases::read(
                &files,
                &name,
                words(&settings.validator_flags),
                is_interactive || has_passes,
                &mut notes,
            )?,
            validators: is_custom.then_some(validators),
            name,
            files,
            notes,
        })
    }

    /// The files that go with every submission in a language.
    pub fn included(&self, language: &str) -> Result<Sources, InputError> {
        let folders = [language, "default"].map(|name| self.files.root.join("include").join(name));
        folders
            .iter()
            .find(|it| it.is_dir())
            .map_or(Ok(Sources::default()), |it| self.files.sources(it))
    }

    /// The files that teams may download, by name: the samples and the attachments.
    pub fn downloads(&self) -> BTreeMap<String, PathBuf> {
        let samples = self.samples().into_keys().flat_map(|name| {
            let shown = |ending| {
                self.sample_file(&name, ending, "download")
                    .map(|path| (format!("{name}.{ending}"), path))
            };
            ["in", "ans"].map(shown).into_iter().flatten()
        });
        let attachments =
            self.files.entries(&self.files.root.join("attachments")).unwrap_or_default();
        let attachments = attachments.into_iter().filter(|(_, path)| self.files.is_public(path));
        samples.chain(attachments).collect()
    }

    /// Each sample's name, with the files that show its input, its answer and its interaction.
    pub fn samples(&self) -> BTreeMap<String, [Option<PathBuf>; 3]> {
        let entries = self.files.entries(&self.files.root.join("data/sample")).unwrap_or_default();
        let names = entries.iter().filter_map(|(name, _)| {
            [".in", ".in.statement", ".interaction"].iter().find_map(|it| name.strip_suffix(it))
        });
        let shown = |name| {
            ["in", "ans", "interaction"].map(|ending| self.sample_file(name, ending, "statement"))
        };
        names.map(|name| (name.to_owned(), shown(name))).collect()
    }

    /// The files that show a shared case's input and its answer.
    pub fn shown(&self, case: &Case) -> [Option<PathBuf>; 2] {
        match case.name.strip_prefix("sample/") {
            Some(name) => ["in", "ans"].map(|ending| self.sample_file(name, ending, "statement")),
            None => [Some(case.input.clone()), case.answer.clone()],
        }
    }

    fn sample_file(&self, name: &str, ending: &str, purpose: &str) -> Option<PathBuf> {
        let path = |ending: &str| self.files.root.join(format!("data/sample/{name}.{ending}"));
        // The files of such a problem are for its validator, and may hold what a program must find out.
        let is_plain =
            ending == "interaction" || !self.is_interactive && !path("interaction").exists();
        let choices = [
            (ending == "ans").then(|| path("out")),
            Some(path(&format!("{ending}.{purpose}"))),
            is_plain.then(|| path(ending)),
        ];
        choices.into_iter().flatten().find(|path| self.files.is_public(path))
    }
}

fn not_pass_fail(name: &str, what: &str) -> InputError {
    InputError::new(
        format_args!("the problem {} {what}", quoted(name)),
        "only pass-or-fail problems are judged",
    )
}

/// Each is a file or a folder.
fn validators(files: &Files) -> Result<Vec<PathBuf>, InputError> {
    let single = files.root.join("output_validator");
    let (several, own) =
        (files.entries(&files.root.join("output_validators"))?, files.entries(&single)?);
    // Tools leave templates for other kinds of validator there.
    let programs = several
        .into_iter()
        .filter(|(name, _)| ![".template", ".md", ".txt"].iter().any(|it| name.ends_with(it)));
    let programs = Vec::from_iter(programs.map(|(_, path)| path));
    let is_one_program = programs.len() > 1
        && programs.iter().all(|it| it.is_file())
        && programs.iter().any(|it| {
            it.ends_with("build")
                || it.ends_with("run")
                || it.extension().is_some_and(|it| it == "h" || it == "hpp")
        });
    Ok(match &own[..] {
        [(_, only)] if only.is_dir() => vec![only.clone()],
        [_, ..] => vec![single],
        [] if is_one_program => vec![files.root.join("output_validators")],
        [] => programs,
    })
}
