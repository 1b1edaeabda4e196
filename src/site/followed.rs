//! What a server follows, and how far it has come. This is stored.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Site;
use crate::logs::Options;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    /// Those of a public judge.
    Problems,
    Handle(String),
    /// A file's whole path, or a URL.
    Log(String),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Followed {
    pub source: String,
    pub target: Target,
    /// How a log is read.
    #[serde(default)]
    pub options: Options,
    #[serde(default)]
    pub progress: Progress,
}

/// Times are Unix seconds.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Progress {
    /// Where the next reading goes on. Each kind of target has its own use for the two numbers.
    pub mark: (u64, u64),
    /// When it was last read from its beginning, which finds the rejudges of old runs.
    pub read_whole: Option<i64>,
    pub last_success: Option<i64>,
    pub last_error: Option<(i64, String)>,
    /// Since the last success.
    pub failures: u32,
}

impl Followed {
    pub fn new(source: &str, target: Target) -> Self {
        let (options, progress) = Default::default();
        Self { source: source.to_owned(), target, options, progress }
    }

    pub fn key(&self) -> (String, Target) {
        (self.source.clone(), self.target.clone())
    }
}

impl Target {
    pub fn log(&self) -> Option<&str> {
        if let Self::Log(log) = self { Some(log) } else { None }
    }
}

/// How the following of one source is going, without what only the operator may know.
#[derive(Default)]
pub struct SourceState {
    pub failing: usize,
    pub last_success: Option<i64>,
    pub last_error: Option<i64>,
}

impl Site {
    /// In order of source.
    pub fn followed(&self) -> impl Iterator<Item = &Followed> {
        self.followed.values()
    }

    pub fn followed_sources(&self) -> BTreeMap<&str, SourceState> {
        let mut sources = BTreeMap::<_, SourceState>::new();
        for Followed { source, progress, .. } in self.followed() {
            let state = sources.entry(source.as_str()).or_default();

            state.failing += usize::from(progress.failures > 0);
            state.last_success = state.last_success.max(progress.last_success);
            state.last_error = state.last_error.max(progress.last_error.as_ref().map(|it| it.0));
        }
        sources
    }
}
