//! What a table's columns look like: its header, a sample of its rows, its totals and its names.

pub mod header;
mod labels;
pub mod names;
pub mod sample;
pub mod split;
pub mod totals;
pub mod words;
