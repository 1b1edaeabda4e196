//! Commands as a user types them, against what the user would read.

mod boards;
mod clics;
mod convert;
mod docs;
mod durability;
mod elevator;
mod hostile_names;
mod import;
mod install;
mod limits;
mod next;
mod operating;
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
mod stored_format;
mod support;
mod timeline;
mod uhunt;
