//! Why the database did not do what was asked.

use std::fmt::Display;

use rusqlite::ErrorCode;

use crate::base::{Action, InputError};

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// The change makes no sense, or its records could not be read.
    #[error(transparent)]
    BadInput(InputError),
    /// The change contradicts what is stored.
    #[error(transparent)]
    Conflict(InputError),
    #[error(transparent)]
    NotFound(InputError),
    /// The change would do, but not so soon.
    #[error(transparent)]
    TooFast(InputError),
    /// The file or the disk is at fault, and not the change.
    #[error(transparent)]
    Storage(InputError),
}

pub type Result<T> = std::result::Result<T, Error>;

pub const MAKE_ROOM: &str = "make room on its disk and try again; nothing stored before is lost";

impl Error {
    pub(super) fn conflict(cause: impl Display, remedy: impl Display) -> Self {
        Self::Conflict(InputError::new(cause, remedy))
    }

    pub(super) fn storage(cause: impl Display, remedy: impl Display) -> Self {
        Self::Storage(InputError::new(cause, remedy))
    }

    pub(super) fn foreign() -> Self {
        let error = InputError::new(
            "this is not an upsolve database, and it was left untouched",
            "use a site's database, or a file that does not exist yet",
        );
        Self::Storage(error.offer("to name it", Action::NameDatabase))
    }

    pub(super) fn damaged(what: impl Display) -> Self {
        Self::storage(
            format_args!("the database is damaged: {what}"),
            "undo any edit made by hand, or restore a backup",
        )
    }
}

impl From<rusqlite::Error> for Error {
    #[cold]
    fn from(error: rusqlite::Error) -> Self {
        let remedy = match error.sqlite_error_code() {
            Some(ErrorCode::NotADatabase) => return Self::foreign(),
            Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure) => MAKE_ROOM,
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => {
                "close the program that is writing to it, and try again"
            }
            Some(ErrorCode::CannotOpen | ErrorCode::ReadOnly | ErrorCode::PermissionDenied) => {
                "check that you may write to the file and to its folder"
            }
            _ => return Self::damaged(error),
        };
        Self::storage(format_args!("the database failed: {error}"), remedy)
    }
}

impl From<Error> for InputError {
    fn from(error: Error) -> Self {
        let (Error::BadInput(error)
        | Error::Conflict(error)
        | Error::NotFound(error)
        | Error::TooFast(error)
        | Error::Storage(error)) = error;
        error
    }
}

impl From<InputError> for Error {
    fn from(error: InputError) -> Self {
        Self::BadInput(error)
    }
}
