//! The elevator paradox: a slow car's schedule, the odds of which way it leaves, and a picture.
//!
//! Nothing here reads or writes.

mod building;
mod clock;
mod odds;
pub mod parse;
mod plot;
mod schedule;

pub use building::{Direction, Landing};
pub use clock::TimeOfDay;
pub use odds::{Chance, Odds};
pub use plot::plot;
pub use schedule::{Detail, Ride, Stop};
