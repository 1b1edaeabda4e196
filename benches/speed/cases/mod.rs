//! The cases, in groups that share their inputs.

mod contests;
mod elevator;
mod import;
mod ingest;
mod live;
mod rank;
mod routes;
mod site;
mod writes;

use crate::bench::Bench;

pub const GROUPS: [fn(&Bench); 7] = [
    elevator::run,
    rank::run,
    contests::boards,
    contests::feeds,
    import::run,
    ingest::run,
    site::run,
];
