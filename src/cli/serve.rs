//! `upsolve serve`: the judge site.

use std::io::{self, Write};

use anyhow::Result;
use jiff::Timestamp;

use super::output;
use super::server_args::ServerArgs;
use crate::season::{self, Club};
use crate::service::Token;
use crate::site::demo::Demo;
use crate::store::Store;
use crate::web;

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
    /// Show an invented judge with submissions arriving and an invented club's season, and touch no database
    #[arg(long, conflicts_with = "path")]
    demo: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let listener = args.server.listen()?;
    let address = listener.local_addr()?;
    let site = format!("http://{address}{}", args.server.base_path);
    let mut greeting = format!("Serving {site}/ (Ctrl-C stops)\n");
    let (app, demo) = if args.demo {
        let token = match Token::from_environment()? {
            Some(token) => token,
            None => {
                // It guards only invented data, and ends with the process.
                let token = Token::random()?;
                let link = format!("{site}/contests/new#{}", token.reveal());
                greeting += &format!("Make a contest at {link}\n");
                let link = format!("{site}/season/coach#{}", token.club_key().reveal());
                greeting += &format!("Coach the club at {link}\n");
                token
            }
        };
        let (demo, store) = invented_judge()?;
        (args.server.load(store, token, true)?, Some(demo))
    } else {
        (args.server.open(&listener)?, None)
    };
    if app.site().submission_count() == 0 && app.practices.all().is_empty() {
        output::note(
            "there are no submissions yet: post some to /api/v1/submissions, or run \
             `upsolve import FILE`; `upsolve serve --demo` shows a full site",
        );
    }
    if !address.ip().is_loopback() {
        output::note("other machines can read the site, and tokens travel unencrypted");
    }
    // The site does not depend on anyone reading this.
    let ready = || _ = io::stdout().write_all(greeting.as_bytes());
    Ok(web::serve(listener, app, demo, ready)?)
}

fn invented_judge() -> Result<(Demo, Store)> {
    let (demo, history) = Demo::new(Timestamp::now().as_second().try_into()?);
    let mut store = Store::in_memory()?;
    let mut transaction = store.transaction()?;
    for record in &history {
        transaction.add(record)?;
    }
    let (club, practices) = season::demo::invented(Timestamp::now())?;
    practices.iter().try_for_each(|it| transaction.save_practice(None, it))?;
    transaction.save_club(&Club::default(), &club)?;
    transaction.commit()?;
    Ok((demo, store))
}
