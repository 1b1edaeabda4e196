//! The site over HTTP.

mod access;
mod advice;
mod app;
mod background;
mod body;
mod clics;
mod connections;
mod contests;
mod demo;
mod error;
mod json;
pub mod log;
mod pages;
mod rooms;
mod routes;
mod uhunt;
mod v1;

pub use app::App;
pub use connections::serve;
pub use contests::{paths_of, team_path};
use error::ApiError;
