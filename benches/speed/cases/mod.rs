//! The cases, in groups that share their inputs.

mod contests;
mod elevator;
mod import;
mod ingest;
mod judging;
mod live;
mod own_clocks;
mod practice;
mod rank;
mod routes;
mod season;
mod site;
mod writes;

use crate::bench::Bench;

pub const GROUPS: [fn(&Bench); 12] = [
    elevator::run,
    rank::run,
    contests::boards,
    contests::feeds,
    practice::routes,
    practice::rooms,
    judging::run,
    own_clocks::run,
    season::run,
    import::run,
    ingest::run,
    site::run,
];
