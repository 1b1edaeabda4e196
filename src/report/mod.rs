//! Pages about a contest that stand alone: the debrief and the replay. No I/O.

mod chart;
mod debrief;
mod page;
mod recording;
mod replay;
mod wording;

pub use debrief::debrief;
pub use page::Page;
pub use replay::replay;

/// The scoreboard and ticker that the replay and the practice room share, as an ES module.
pub const BOARD_JS: &str = include_str!("assets/board.js");
/// Their styles, which take their colours from `theme.css`.
pub const BOARD_CSS: &str = include_str!("assets/board.css");
