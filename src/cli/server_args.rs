//! What `serve` and `practice` share: where to listen, the token, the log, and opening the site.

use std::io::Write;
use std::net::{Ipv4Addr, TcpListener};
use std::{fs, io};

use std::time::Instant;

use anyhow::{Context, Result};
use jiff::tz::TimeZone;

use super::database::Database;
use super::{output, unfinished};
use crate::base::text::{counted, quoted};
use crate::base::{InputError, dates};
use crate::service::{Service, Token};
use crate::store::Store;
use crate::web::{App, base_path, log};

#[derive(clap::Args)]
pub struct ServerArgs {
    #[command(flatten)]
    pub database: Database,
    /// HOST:PORT, or a port on this machine alone; 0.0.0.0:PORT lets other machines in
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:8080")]
    listen: String,
    /// The path under which a proxy shows the site, such as /stats for https://example.org/stats/
    #[arg(long, value_name = "PATH", default_value = "/", value_parser = base_path::parse)]
    pub base_path: String,
    /// Where days begin and end, for dates, heat maps and streaks, such as Europe/Lisbon [default: UTC]
    #[arg(long, value_name = "ZONE", value_parser = dates::time_zone)]
    pub time_zone: Option<TimeZone>,
    /// Log every request to standard error, without its query
    #[arg(long)]
    log_requests: bool,
}

impl ServerArgs {
    /// Call it first: a port that is taken is then told at once, and leaves no new database behind.
    pub fn listen(&self) -> Result<TcpListener, InputError> {
        let address = &*self.listen;
        let listener = match address.strip_prefix(':').unwrap_or(address).parse::<u16>() {
            Ok(port) => TcpListener::bind((Ipv4Addr::LOCALHOST, port)),
            Err(_) => TcpListener::bind(address),
        };
        listener.map_err(|error| {
            let (cause, remedy) = match error.kind() {
                io::ErrorKind::AddrInUse => (
                    "another program has the port".to_owned(),
                    "stop that program, or give --listen another port; 0 picks a free one",
                ),
                io::ErrorKind::PermissionDenied => (error.to_string(), "use a port above 1023"),
                _ => (
                    error.to_string(),
                    "give --listen an address of this machine and a port, such as 127.0.0.1:8080",
                ),
            };
            let cause = format_args!("cannot listen on {}: {cause}", quoted(address));
            InputError::new(cause, remedy)
        })
    }

    pub fn open(&self, listener: &TcpListener) -> Result<App> {
        let given_token = Token::from_environment()?;
        let store = self.database.open()?;
        // Without it, a command needs the token too, and says so.
        let _ = fs::remove_file(self.database.pass_path());
        let pass = Token::for_commands(given_token.is_some()).ok();
        // No command reads it yet, so it needs no temporary file, which a kill would leave behind.
        let write = |pass: &Token| {
            unfinished::private(&self.database.pass_path())?.write_all(pass.reveal().as_bytes())
        };
        let pass = pass.filter(|it| write(it).is_ok());
        let token = match given_token {
            Some(token) => token,
            None => {
                let token = Token::from_file(&self.database.token_path())?;
                output::note(format_args!(
                    "writes need the token in {}",
                    self.database.token_path().display()
                ));
                token
            }
        };
        store.advertise(listener.local_addr()?);
        let app = self.load(store, token, false)?;
        app.service
            .start_following(&self.time_zone.clone().unwrap_or(TimeZone::UTC), log::warning)?;
        Ok(app.with_pass(pass))
    }

    /// Loads the site, and begins the log.
    pub fn load(&self, store: Store, token: Token, is_demo: bool) -> Result<App> {
        let name = if is_demo { "the invented judge".to_owned() } else { self.database.name() };

        let began = Instant::now();
        let service = Service::new(store, token).with_context(|| name.clone())?;
        let time_zone = self.time_zone.clone().unwrap_or(TimeZone::UTC);
        let app = App::new(service, time_zone, &self.base_path, is_demo);
        let site = app.site();
        log::info(format_args!(
            "upsolve {} loaded {name} in {:.2} s: {}, {}, {} and {}",
            env!("CARGO_PKG_VERSION"),
            began.elapsed().as_secs_f64(),
            counted(site.submission_count(), "submission"),
            counted(site.user_count(), "user"),
            counted(site.problems().len(), "problem"),
            counted(app.practices.all().len(), "contest"),
        ));
        drop(site);
        log::include_requests(self.log_requests);
        Ok(app)
    }
}
