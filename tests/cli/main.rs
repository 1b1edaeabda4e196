//! Commands as a user types them, against what the user would read.

mod architecture;
mod boards;
mod clics;
mod convert;
mod dialects;
mod docs;
mod durability;
mod elevator;
mod following;
mod hostile_names;
mod import;
mod install;
#[cfg(target_os = "linux")]
mod judge;
mod judge_logs;
mod limits;
mod next;
mod official;
mod operating;
mod pages;
mod practice;
mod rank;
mod ranklists;
mod remedies;
mod replay;
mod reports;
mod serve;
mod server;
mod several_files;
mod sources;
mod standings;
mod stored_format;
mod support;
mod timeline;
mod uhunt;
mod vocabulary;
