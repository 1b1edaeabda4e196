//! `problem.yaml`, and DOMjudge's `domjudge-problem.ini` and `.timelimit`.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::path::Path;

use serde::Deserialize;
use yaml_serde::Value;

use super::Files;
use crate::base::InputError;
use crate::base::text::quoted;

/// Keys that do not bear on judging are passed over.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub problem_format_version: Option<String>,
    #[serde(rename = "type")]
    pub kind: Value,
    name: Value,
    pub validation: Value,
    pub validator_flags: Value,
    pub languages: Value,
    pub limits: Option<StatedLimits>,
    constants: Option<BTreeMap<String, Value>>,
    #[serde(skip)]
    ini: BTreeMap<String, String>,
}

#[derive(Clone, Default, Deserialize)]
pub struct StatedLimits {
    time_limit: Option<f64>,
    pub time_multiplier: Option<f64>,
    pub time_multipliers: Option<Multipliers>,
    pub time_resolution: Option<f64>,
    pub memory: Option<NonZeroU32>,
    pub output: Option<NonZeroU32>,
    pub code: Option<NonZeroU32>,
    pub compilation_time: Option<f64>,
    pub compilation_memory: Option<NonZeroU32>,
    pub validation_time: Option<f64>,
    pub validation_memory: Option<NonZeroU32>,
    pub validation_passes: Option<NonZeroU32>,
}

#[derive(Clone, Copy, Deserialize)]
pub struct Multipliers {
    pub ac_to_time_limit: Option<f64>,
}

pub fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

/// Older versions write a list as a text with spaces.
pub fn words(value: &Value) -> Vec<String> {
    match value {
        Value::Sequence(items) => items.iter().filter_map(scalar).collect(),
        Value::Mapping(_) => words(&value["flags"]),
        other => scalar(other).unwrap_or_default().split_whitespace().map(str::to_owned).collect(),
    }
}

impl Settings {
    pub fn read(root: &Path) -> Result<Self, InputError> {
        let files = Files::new(root, BTreeMap::new())?;
        let ini = files.text("domjudge-problem.ini")?.unwrap_or_default();
        let pairs = ini.lines().filter_map(|line| line.split_once('='));
        let ini = pairs.map(|(key, value)| {
            (key.trim().to_owned(), value.trim().trim_matches(['\'', '"']).to_owned())
        });
        Ok(Self { ini: ini.collect(), ..files.yaml(Path::new("problem.yaml"))? })
    }

    pub fn title(&self, root: &Path) -> Option<String> {
        let in_any_language = || self.name.as_mapping()?.values().find_map(scalar);
        (scalar(&self.name).or_else(|| scalar(&self.name["en"])).or_else(in_any_language))
            .or_else(|| self.ini.get("name").cloned())
            .filter(|title| !title.trim().is_empty())
            .or_else(|| crate::statement::title(root))
    }

    pub fn label(&self) -> Option<String> {
        self.ini.get("short-name").cloned()
    }

    /// In seconds.
    pub fn time_limit(&self, files: &Files) -> Result<Option<f64>, InputError> {
        if let Some(stated) = self.limits.as_ref().and_then(|it| it.time_limit) {
            return Ok(Some(stated));
        }
        let text = self.ini.get("timelimit").cloned().or(files.text(".timelimit")?);
        let parse = |text: String| {
            let cause = format_args!("the time limit {} is no number", quoted(text.trim()));
            text.trim().parse().map_err(|_| InputError::new(cause, "write seconds, such as 1.5"))
        };
        text.filter(|it| !it.trim().is_empty()).map(parse).transpose()
    }

    /// Whether DOMjudge was to use a program other than its default.
    pub fn names_a_validator(&self) -> bool {
        let differs =
            |key, usual| self.ini.get(key).is_some_and(|it| !it.is_empty() && it != usual);
        differs("special_compare", "compare") || differs("special_run", "run")
    }

    /// By `name` and by `name.variant`.
    pub fn constants(&self) -> BTreeMap<String, String> {
        let mut all = BTreeMap::new();
        for (name, value) in self.constants.iter().flatten() {
            let plain = scalar(value).or_else(|| scalar(&value["value"])).unwrap_or_default();
            all.extend([(name.clone(), plain.clone()), (format!("{name}.value"), plain)]);
            let variants = value.as_mapping().into_iter().flatten();
            all.extend(
                variants.filter_map(|(key, it)| {
                    Some((format!("{name}.{}", key.as_str()?), scalar(it)?))
                }),
            );
        }
        all
    }
}
