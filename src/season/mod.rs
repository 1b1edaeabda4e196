//! What lasts from one contest to the next. Nothing here does I/O.

pub mod forecast;
