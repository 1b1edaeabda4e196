//! `upsolve replay`.
