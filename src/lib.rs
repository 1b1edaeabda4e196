//! Contest scoreboards, runtime ranking and the elevator paradox.
//!
//! The library exists for the `upsolve` binary and its fuzzers; `ARCHITECTURE.md` maps it.

pub mod base;
pub mod cli;
pub mod contest;
pub mod elevator;
mod fetch;
pub mod formats;
pub mod logs;
pub mod practice;
pub mod rank;
pub mod ranking;
pub mod report;
mod service;
pub mod site;
pub mod store;
#[cfg(test)]
mod testing;
mod tui;
pub mod web;
