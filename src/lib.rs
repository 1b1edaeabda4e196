//! Contest scoreboards, runtime ranking and the elevator paradox.
//!
//! The library exists for the `upsolve` binary and its tests; `ARCHITECTURE.md` maps it.

pub mod cli;
pub mod contest;
pub mod elevator;
pub mod error;
pub mod formats;
pub mod judge;
pub mod limits;
pub mod practice;
mod prefetch;
pub mod rank_stream;
pub mod ranking;
pub mod report;
mod separated;
pub mod store;
#[cfg(test)]
mod testing;
pub mod text;
pub mod web;

/// Rankings are large and read at random, so the huge pages that this allocator asks for pay.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;
