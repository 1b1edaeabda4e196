//! What every part shares, said once. It imports none of them.

pub mod codeforces;
pub mod dates;
pub mod deal;
pub mod error;
pub mod json;
pub mod limits;
pub mod memory;
pub mod names;
pub mod prefetch;
mod remedy;
pub mod separated;
pub mod text;
mod verdict;
pub mod yaml;

pub use error::InputError;
pub use remedy::{Action, Message, Wording};
pub use verdict::Verdict;

/// The text of a style sheet, a script or a picture in `ui/`.
macro_rules! ui_file {
    ($path:expr) => {
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/ui/", $path))
    };
}
pub(crate) use ui_file;
