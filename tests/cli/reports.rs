//! The debrief and the replay page.
