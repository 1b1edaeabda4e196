//! Pages about a contest that stand alone: the debrief and the replay. No I/O.
