//! The error for bad input: a place, a cause and a remedy.

use std::fmt::{self, Display};

use super::remedy::{Action, Message};

/// Input that cannot be used. The caller adds the file's name.
///
/// It displays without its offers, which only an interface can word.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct InputError {
    place: Option<String>,
    cause: String,
    remedy: Message,
}

impl InputError {
    pub fn new(cause: impl Display, remedy: impl Display) -> Self {
        Self { place: None, cause: cause.to_string(), remedy: Message::new(remedy) }
    }

    /// A failed read. A reader that can explain its own failure wraps an [`InputError`].
    pub fn unreadable(error: std::io::Error) -> Self {
        error.downcast().unwrap_or_else(|cause| {
            Self::new(
                format_args!("it cannot be read to its end: {cause}"),
                "check that it is a file that you may read, and that all of it was copied",
            )
        })
    }

    #[must_use]
    pub fn offer(self, purpose: impl Display, action: Action) -> Self {
        Self { remedy: self.remedy.offer(purpose, action), ..self }
    }

    pub fn cause(&self) -> &str {
        &self.cause
    }

    pub fn remedy(&self) -> &str {
        &self.remedy.text
    }

    pub fn message(&self) -> Message {
        Message { text: self.to_string(), offers: self.remedy.offers.clone() }
    }

    /// Names where the fault is. A second call names what encloses the first place.
    #[must_use]
    pub fn at(mut self, place: impl Display) -> Self {
        self.place = Some(match self.place {
            Some(inner) => format!("{place}, {inner}"),
            None => place.to_string(),
        });
        self
    }

    #[must_use]
    pub fn at_line(self, line: impl Display) -> Self {
        self.at(format_args!("line {line}"))
    }
}

impl Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(place) = &self.place {
            write!(f, "{place}: ")?;
        }
        write!(f, "{}\nhelp: {}", self.cause, self.remedy.text)
    }
}

impl std::error::Error for InputError {}

/// What serde says is wrong, without its place. It may quote a whole embedded image, so it is cut.
pub fn json_cause(error: &serde_json::Error) -> String {
    let message = error.to_string();
    format!("{:.200}", message.rsplit_once(" at line ").map_or(&*message, |it| it.0))
}

/// A failure to read or write keeps its kind, by which a closed pipe is known.
pub fn from_csv(error: csv::Error) -> std::io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => std::io::Error::other(format!("{other:?}")),
    }
}
