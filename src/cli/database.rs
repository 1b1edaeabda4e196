//! The `--db` argument of the commands that store something.

use std::io::{self, Write};
use std::net::SocketAddr;
use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::base::text::printable;
use crate::base::{Action, InputError};
use crate::fetch::server::Client;
use crate::season::{Change, Changed};
use crate::service::{Edit, StoredClub, Token};
use crate::site::Site;
use crate::store::{self, Store};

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

    /// The club as it is now. Works beside a running server.
    pub fn load_club(&self, with_results: bool) -> Result<StoredClub> {
        if !self.path.exists() {
            let error = InputError::new(
                "there is no club here",
                "begin one with `upsolve team add NAME` or `upsolve practice`",
            );
            return Err(error
                .offer("to use another database", Action::NameDatabase)
                .at(self.name())
                .into());
        }
        StoredClub::load(&self.open_read_only()?, with_results).with_context(|| self.name())
    }

    /// It goes through the server that has the database, if one does.
    pub fn change_club(&self, change: Change) -> Result<()> {
        let changed: Changed = match self.server()? {
            Some((_, client)) => {
                client.post("/api/v1/season", &change).map_err(InputError::from)?
            }
            None => {
                // A mistyped path must not become a new database.
                if !matches!(change, Change::AddTeam(_) | Change::AddBoard(_)) {
                    self.open_read_only()?;
                }
                StoredClub::change(&mut self.open()?, change)?
            }
        };
        let mut out = io::stdout();
        Ok(changed.said.lines().try_for_each(|line| writeln!(out, "{}", printable(line)))?)
    }

    /// It goes through the server that has the database, if one does.
    pub fn edit(&self, edit: Edit) -> Result<()> {
        #[derive(serde::Deserialize)]
        struct Reply {
            done: String,
        }
        // A mistyped path must not become a new database.
        if !matches!(edit, Edit::SetUser { .. } | Edit::Follow { .. }) {
            self.open_read_only()?;
        }
        let done = match self.server()? {
            Some((_, client)) => {
                client.post::<Reply>("/api/v1/edits", &edit).map_err(InputError::from)?.done
            }
            None => {
                let mut store = self.open()?;
                let mut transaction = store.transaction()?;
                let done = transaction.edit(edit)?;
                transaction.commit().map(|_| done)?
            }
        };
        Ok(writeln!(io::stdout(), "{done}")?)
    }

    /// The server that has it open, if one does.
    pub fn server(&self) -> Result<Option<(SocketAddr, Client)>> {
        let Some(address) = Store::server_of(&self.path) else { return Ok(None) };
        // Another user cannot read the pass, but may have the token.
        let token = self.pass().map_or_else(|| self.token(), Ok)?;
        Ok(Some((address, Client::new(address, token.reveal().to_owned()))))
    }

    fn pass(&self) -> Option<Token> {
        Token::from_file(&Some(self.pass_path()).filter(|it| it.exists())?).ok()
    }

    /// The one that the server has, or would have.
    pub fn token(&self) -> Result<Token, InputError> {
        match Token::from_environment()? {
            None if self.pass().is_some_and(|it| it.reveal().starts_with(Token::VARIABLE)) => {
                let cause =
                    format_args!("the links are made from {}, which is not set", Token::VARIABLE);
                Err(InputError::new(cause, "set it as for the server, or start the server"))
            }
            given => given.map_or_else(|| Token::from_file(&self.token_path()), Ok),
        }
    }

    /// It, and all that may lie beside it.
    pub fn files(&self) -> [PathBuf; 6] {
        ["", "-wal", "-shm", "-lock", "-token", "-pass"].map(|it| self.beside(it))
    }

    /// Where a server leaves a secret for the commands beside it.
    pub fn pass_path(&self) -> PathBuf {
        self.beside("-pass")
    }

    pub fn token_path(&self) -> PathBuf {
        self.beside("-token")
    }

    /// The file whose name is the database's and a suffix.
    pub fn beside(&self, suffix: &str) -> PathBuf {
        store::beside(&self.path, suffix)
    }

    /// What messages call it.
    pub fn name(&self) -> String {
        self.path.display().to_string()
    }
}
