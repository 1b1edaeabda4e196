//! A practice over HTTP.
