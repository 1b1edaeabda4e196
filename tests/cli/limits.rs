//! Input past a limit is refused at once.
