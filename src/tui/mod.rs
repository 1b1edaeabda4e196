//! The replay of a contest on the terminal's whole screen.

mod board;
pub mod board_text;
mod canvas;
mod clock;
mod columns;
mod keys;
mod painter;
mod player;
mod screen;
mod terminal;
#[cfg(test)]
mod tests;

pub use clock::{Clock, Speed};
pub use player::Player;
pub use terminal::{is_available, play};
