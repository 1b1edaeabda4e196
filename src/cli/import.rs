//! `upsolve import`: logs, problems and lists into a site's database, each file whole or not at all.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use foldhash::HashSet;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::database::Database;
use super::input::{self, named_file};
use super::log_hints::Hints;
use super::output;
use crate::base::InputError;
use crate::base::text::printable;
use crate::fetch;
use crate::fetch::server::{Client, Failure};
use crate::logs::{Log, Options};
use crate::service::import::{self, Summary};
use crate::store::{self, Store};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  upsolve import examples/submissions.csv\n  \
    upsolve import --db club.db p.json subs-user.json cpbook-3.json\n  \
    upsolve import --verdict Richtig=AC --runtime-unit s --time-zone Europe/Berlin runs.csv.gz")]
pub struct Args {
    /// What to load: files or http(s) URLs; none or - is standard input
    #[arg(value_name = "FILE", default_value = "-", hide_default_value = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    database: Database,
    #[command(flatten)]
    hints: Hints,
}

pub fn run(args: &Args) -> Result<()> {
    let (database, options) = (&args.database, args.hints.options());
    let mut import = Import { database, target: None, options, lists: HashSet::default() };
    let mut errors = Vec::new();
    let fatal = import.all(&args.files, &mut errors).err();
    errors.extend(fatal);
    output::fail_with(errors)
}

struct Opened {
    name: String,
    stem: Option<String>,
    /// Unknown for a pipe.
    size: Option<u64>,
    log: Log<'static>,
    /// Counts the bytes read, and is hidden until the file's turn comes.
    progress: ProgressBar,
}

impl Opened {
    fn new(path: &Path, options: &Options) -> Result<Self> {
        let input = input::open_or_download(path, "a log")?;
        let file = named_file(Some(path)).filter(|path| path.is_file());
        let progress = ProgressBar::hidden().with_finish(ProgressFinish::AndClear);
        let log = Log::open(progress.wrap_read(input.reader), options);
        Ok(Self {
            log: log.with_context(|| input.name.clone())?,
            name: input.name,
            stem: (file.and_then(Path::file_prefix)).map(|it| it.to_string_lossy().into_owned()),
            size: file.and_then(fetch::size_of_file),
            progress,
        })
    }

    fn show_progress(&self) {
        let template = match self.size {
            Some(_) => "{msg} {wide_bar} {percent:>3}%, {eta} left",
            None => "{msg} {bytes}",
        };
        let style = ProgressStyle::with_template(template).expect("the template is valid");
        self.progress.set_style(style);
        self.progress.set_length(self.size.unwrap_or(0));
        self.progress.set_message(printable(&self.name).into_owned());
        (self.progress).set_draw_target(indicatif::ProgressDrawTarget::stderr());
    }
}

struct Import<'a> {
    database: &'a Database,
    /// Opened when first needed, so that a mistyped name makes no database. It is only read if a
    /// server has it.
    target: Option<(Store, Option<Client>)>,
    options: Options,
    /// The names of the lists that this command has stored.
    lists: HashSet<String>,
}

impl Import<'_> {
    /// Collects the files' errors, and stops at the database's.
    fn all(&mut self, paths: &[PathBuf], errors: &mut Vec<anyhow::Error>) -> Result<()> {
        // uHunt's submissions wait for its problems, which may come later on the command line. A
        // file is closed meanwhile, since there may be thousands; a pipe cannot be opened again.
        let mut waiting = Vec::new();
        for path in paths {
            match Opened::new(path, &self.options) {
                Ok(file) if file.log.needs_uhunt_problems() => {
                    waiting.push((path, file.size.is_none().then_some(file)));
                }
                file => errors.extend(self.file(file)?.err()),
            }
        }
        for (path, file) in waiting {
            let file = file.map_or_else(|| Opened::new(path, &self.options), Ok);
            errors.extend(self.file(file)?.err());
        }
        Ok(())
    }

    /// The inner error is the file's, and spares the other files. The outer is the database's.
    fn file(&mut self, file: Result<Opened>) -> Result<Result<()>> {
        let file = match file {
            Ok(file) => file,
            Err(error) => return Ok(Err(error)),
        };
        let target = match &mut self.target {
            Some(target) => target,
            None => self.target.insert(match self.database.server()? {
                Some((_, client)) => (self.database.open_read_only()?, Some(client)),
                None => (self.database.open()?, None),
            }),
        };
        self.options.uhunt_codes = target.0.uhunt_codes().with_context(|| self.database.name())?;
        self.options.file_stem.clone_from(&file.stem);
        file.show_progress();
        let stored = match target {
            (store, None) => import::store(file.log, &self.options, store, &self.lists),
            (_, Some(server)) => hand_over(file.log, &self.options, server, &self.lists),
        };
        file.progress.finish_and_clear();
        let (name, summary) = match stored {
            Ok(summary) => (file.name, summary),
            Err(error @ store::Error::Storage(_)) => {
                return Err(error).with_context(|| self.database.name());
            }
            Err(error) => {
                let context = format!("{} was not imported", file.name);
                return Ok(Err(InputError::from(error)).context(context));
            }
        };
        // With nobody reading the summaries, the other files are still to be imported.
        let _ = writeln!(io::stdout(), "{}: {summary}", printable(&name));
        for note in &summary.notes {
            output::advise_on(&name, note);
        }
        self.lists.extend(summary.lists);
        Ok(Ok(()))
    }
}

fn hand_over(
    log: Log,
    options: &Options,
    server: &Client,
    lists: &HashSet<String>,
) -> store::Result<Summary> {
    let (lines, mut summary) = import::rewrite(log, options, lists)?;
    summary.stored = server.send("/api/v1/import", &lines).map_err(|failure| match failure {
        Failure::Passing(error) => store::Error::Storage(error),
        Failure::Refused(error) => store::Error::BadInput(error),
    })?;
    Ok(summary)
}
