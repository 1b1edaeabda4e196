//! What a table's columns look like: its header, a sample of its rows, its totals and its names.

mod header;
mod labels;
mod names;
mod sample;
pub mod split;
mod totals;
pub mod words;

pub use header::{Header, Slot};
pub use names::Names;
pub use sample::Sample;
pub use totals::{Field, Sum, Unit};
