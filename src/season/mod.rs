//! The club over many contests: its roster, its library, its results and what it has upsolved. No I/O.

mod board;
mod change;
mod club;
pub mod demo;
pub mod forecast;
pub mod json;
mod library;
mod outing;
mod record;
mod results;
mod strengths;
mod upsolving;

pub use board::Board;
pub use change::{Change, Changed, NewBoard};
pub use club::{Club, ClubTeam};
pub use library::{Item, Place};
pub use outing::{HABITS, Outing};
pub use record::Record;
pub use results::{Event, Memo, Season, Sources, TeamResult, TeamSeason};
pub use upsolving::Mark;
