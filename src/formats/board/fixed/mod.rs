//! Boards whose shape fixes their meaning, so that nothing is searched for.

pub mod statement;
pub mod vjudge;
