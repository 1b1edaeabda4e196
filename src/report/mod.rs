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
