//! What the text of one cell means, in each dialect.

pub mod dialect;
pub mod grammar;
pub mod tokens;
