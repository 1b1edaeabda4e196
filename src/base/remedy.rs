//! What a user can do about a fault or a doubt, as data.
//!
//! The command line words an action as a flag, and a form as a field. An interface that does not
//! have an action leaves its offer out.

use std::fmt::Display;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Action {
    /// With the words for what the cells mean, if particular ones are meant.
    SetCells(Option<String>),
    ChooseTable,
    SetDuration,
    GiveResults,
    Recount,
    ListTeams,
    ListDifferences,
    LabelProblems,
    MakeAnotherPractice,
    NameRow,
    MergeTeams,
    NameDatabase,
    Import,
    NameJudge,
    NameSource,
    ExplainColumn,
    ExplainVerdict(String),
    SetRuntimeUnit,
    SetMemoryUnit,
    SetTimeZone,
    SetDateOrder,
    SetEncoding,
    NameList,
}

/// How an interface tells its user to take an action, if it has that action.
pub type Wording = fn(&Action) -> Option<String>;

/// A note or a remedy: a sentence without a final stop, which holds in every interface.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Message {
    pub text: String,
    /// Each action after its purpose, such as "to read another".
    pub offers: Vec<(String, Action)>,
}

impl Message {
    pub fn new(text: impl Display) -> Self {
        text.to_string().into()
    }

    #[must_use]
    pub fn offer(mut self, purpose: impl Display, action: Action) -> Self {
        self.offers.push((purpose.to_string(), action));
        self
    }

    pub fn worded(&self, wording: Wording) -> String {
        let clause =
            |(purpose, action): &(_, _)| Some(format!("; {purpose}, {}", wording(action)?));
        self.text.clone() + &String::from_iter(self.offers.iter().filter_map(clause))
    }
}

impl From<String> for Message {
    fn from(text: String) -> Self {
        Self { text, offers: Vec::new() }
    }
}
