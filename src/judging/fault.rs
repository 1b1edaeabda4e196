//! Faults of the machine. Unlike those of a package they pass, so they are not remembered.

use std::io;
use std::sync::OnceLock;

use parking_lot::Mutex;

use crate::base::InputError;

const REMEDY: &str = "check that TMPDIR has room and lets programs run, and judge it again";

pub fn fault(error: io::Error) -> InputError {
    InputError::new(error, REMEDY)
}

pub fn is_fault(error: &InputError) -> bool {
    error.remedy() == REMEDY
}

/// What is worked out once, unless the machine was at fault.
pub struct Kept<T>(OnceLock<Result<T, InputError>>, Mutex<()>);

impl<T> Kept<T> {
    pub const fn new() -> Self {
        Self(OnceLock::new(), Mutex::new(()))
    }

    pub fn get(&self) -> Option<&T> {
        self.0.get()?.as_ref().ok()
    }

    pub fn get_or(&self, make: impl FnOnce() -> Result<T, InputError>) -> Result<&T, InputError> {
        let _turn = self.1.lock();
        let outcome = match self.0.get() {
            Some(outcome) => outcome,
            None => match make() {
                Err(error) if is_fault(&error) => return Err(error),
                outcome => self.0.get_or_init(|| outcome),
            },
        };
        outcome.as_ref().map_err(InputError::clone)
    }
}
