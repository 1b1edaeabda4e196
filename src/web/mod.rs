//! The site over HTTP.

mod access;
mod advice;
mod apart;
mod app;
mod background;
pub mod base_path;
mod body;
mod clics;
mod connections;
mod contests;
mod demo;
mod error;
mod json;
pub mod log;
mod metrics;
mod pages;
mod replies;
mod rooms;
mod routes;
mod season;
mod turns;
mod uhunt;
pub mod upload;
mod v1;

pub use app::App;
pub use connections::serve;
pub use contests::{home_path, paths_of};
use error::ApiError;
