//! The `--db` argument of the judge site's commands.

use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::site::Site;
use crate::store::Store;

#[derive(clap::Args)]
pub struct Database {
    /// The site's SQLite database
    #[arg(long = "db", value_name = "PATH", default_value = "upsolve.db", global = true)]
    pub path: PathBuf,
}

impl Database {
    /// Opens it as its only writer, and makes it if there is none.
    pub fn open(&self) -> Result<Store> {
        Store::open(&self.path).with_context(|| self.name())
    }

    /// Works beside a running server.
    pub fn open_read_only(&self) -> Result<Store> {
        Store::open_read_only(&self.path).with_context(|| self.name())
    }

    /// The site as it is now. Works beside a running server.
    pub fn load(&self) -> Result<Site> {
        self.open_read_only()?.load().with_context(|| self.name())
    }

    /// The file whose name is the database's and a suffix.
    pub fn beside(&self, suffix: &str) -> PathBuf {
        let mut name = self.path.clone().into_os_string();
        name.push(suffix);
        name.into()
    }

    /// What messages call it.
    pub fn name(&self) -> String {
        self.path.display().to_string()
    }
}
