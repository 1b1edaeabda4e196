//! What every writer yields.

use crate::base::Message;

/// A file's bytes, and what the writer had to leave out or make up.
#[derive(Default)]
pub struct Written {
    pub bytes: Vec<u8>,
    pub notes: Vec<Message>,
}
