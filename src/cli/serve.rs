//! `upsolve serve`: the judge site.

use std::io::{self, Write};
use std::net::SocketAddr;

use anyhow::Result;
use jiff::Timestamp;

use super::output;
use super::server_args::ServerArgs;
use crate::judge::demo::Demo;
use crate::store::Store;
use crate::text::counted;
use crate::web::{self, App, Settings, Token};

const EXAMPLES: &str = "\
A write needs the token: UPSOLVE_TOKEN, or else the one that the first start puts in PATH-token.

Examples:
  upsolve serve --demo
  upsolve serve --db club.db --listen 127.0.0.1:3000 --time-zone Asia/Jakarta";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    server: ServerArgs,
    /// Show an invented judge with submissions arriving, and touch no database
    #[arg(long, conflicts_with = "path")]
    demo: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let listener = args.server.listen()?;
    let address = listener.local_addr()?;
    let (app, demo) = match args.demo {
        true => open_demo(args, address).map(|(app, demo)| (app, Some(demo)))?,
        false => (args.server.open(&listener)?, None),
    };
    output::note(summary(&app, args));
    if !address.ip().is_loopback() {
        output::note("other machines can read the site, and tokens travel unencrypted");
    }
    // The site does not depend on anyone reading this.
    let ready = || _ = writeln!(io::stdout(), "Serving http://{address}/ (Ctrl-C stops)");
    Ok(web::serve(listener, app, demo, ready)?)
}

fn open_demo(args: &Args, address: SocketAddr) -> Result<(App, Demo)> {
    let token = match Token::from_environment()? {
        Some(token) => token,
        None => {
            // It guards only invented data, and ends with the process.
            let token = Token::random()?;
            output::note(format_args!(
                "make a contest at http://{address}/contests/new#{}",
                token.reveal()
            ));
            token
        }
    };
    let (demo, history) = Demo::new(Timestamp::now().as_second().try_into()?);
    let mut store = Store::in_memory()?;
    let mut transaction = store.transaction()?;
    for record in &history {
        transaction.add(record)?;
    }
    transaction.commit()?;
    let settings = Settings { token, time_zone: args.server.time_zone.clone(), is_demo: true };
    Ok((App::new(store, settings)?, demo))
}

fn summary(app: &App, args: &Args) -> String {
    let site = app.site();
    let name =
        if args.demo { "the invented judge".to_owned() } else { args.server.database.name() };
    let contests = app.hall().practices().len();
    if site.submission_count() == 0 && contests > 0 {
        return format!("{name} has {}, listed at /contests", counted(contests, "contest"));
    }
    if site.submission_count() == 0 {
        return format!(
            "{name} has no submissions yet: post some to /api/v1/submissions, or stop and run \
             `upsolve import FILE`; `upsolve serve --demo` shows a full site"
        );
    }
    format!(
        "{name} has {}, {} and {}",
        counted(site.submission_count(), "submission"),
        counted(site.user_count(), "user"),
        counted(site.problem_count(), "problem"),
    )
}
