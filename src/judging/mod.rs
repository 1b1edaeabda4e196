//! Judges programs on problem packages. It knows no contest and no database.
//!
//! Invariant: compilers, programs and validators run only in the [`sandbox`]. An `Err` is a fault of
//! the package or the machine, and is never a verdict.

mod compare;
mod fault;
mod jury;
mod languages;
pub mod matching;
mod package;
mod precompiled;
mod problem;
mod program;
pub mod sandbox;
pub mod scratch;
mod slots;
mod trial;

#[cfg(feature = "fuzzing")]
pub use compare::Comparison;
pub use jury::Checked;
pub use languages::{Language, Languages};
pub use package::{Files, Package, Set};
pub use problem::{Problem, Progress, Report};
pub use program::Sources;
pub use slots::cores;
