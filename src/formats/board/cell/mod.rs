//! What the text of one cell means, in each dialect.

mod dialect;
mod grammar;
pub mod tokens;

pub use dialect::{CHOICES, CellOptions, Choice, Dialect, Named};
pub use grammar::{Decoder, describe};
