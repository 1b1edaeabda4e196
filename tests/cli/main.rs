//! Commands as a user types them, against what the user would read.

mod boards;
mod clics;
mod convert;
mod docs;
mod elevator;
mod import;
mod limits;
mod next;
mod pages;
mod practice;
mod rank;
mod ranklists;
mod replay;
mod reports;
mod serve;
mod server;
mod sources;
mod standings;
mod support;
mod timeline;
mod uhunt;
