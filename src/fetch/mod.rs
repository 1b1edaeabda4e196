//! Gets bytes from folders, URLs and growing files. The only code that opens a connection.

mod address;
mod diagnosis;
mod download;
mod folder;
mod follow;
mod poll;
mod proxy;
mod request;
pub mod server;
mod tls;

pub use address::Address;
pub use download::download;
pub use folder::{files_in, read_folder, size_of_file};
pub use follow::Follower;
pub use poll::poll;
