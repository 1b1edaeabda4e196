//! What every part shares, said once. It imports none of them.

pub mod error;
pub mod limits;
pub mod prefetch;
pub mod separated;
pub mod text;
