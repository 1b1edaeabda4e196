//! `upsolve export`: a site as a log that `import` reads back.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use flate2::Compression;
use flate2::write::GzEncoder;

use super::database::Database;
use super::destination::Destination;
use super::output;
use crate::logs::write::{Csv, JsonLines};
use crate::store::Store;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  upsolve export -o site.jsonl.gz\n  \
    upsolve export --db club.db --format csv > submissions.csv")]
pub struct Args {
    #[command(flatten)]
    database: Database,
    /// Where to write, gzipped if it ends in .gz [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// What to write [default: json, or csv if FILE is named so]
    #[arg(long, value_enum)]
    format: Option<Format>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// JSON Lines with the problems, lists, users and submissions
    Json,
    /// The submissions alone, for a spreadsheet
    Csv,
}

pub fn run(args: &Args) -> Result<()> {
    let store = args.database.open_read_only()?;
    if store.has_contests()? {
        output::note(
            "a log leaves out the contests and the club; `upsolve backup` keeps everything",
        );
    }
    let own_files = args.database.files();
    let inputs = own_files.iter().map(|path| Some(&**path));
    Destination::new(args.output.as_deref(), inputs)?.stream(|out| args.write(&store, out))
}

impl Args {
    fn write(&self, store: &Store, out: &mut dyn Write) -> Result<()> {
        let name = self.output.as_deref().unwrap_or(Path::new(""));
        let ends_in =
            |name: &Path, end| name.extension().is_some_and(|it| it.eq_ignore_ascii_case(end));
        let format = self.format.unwrap_or(
            match ends_in(name, "csv") || ends_in(&name.with_extension(""), "csv") {
                true => Format::Csv,
                false => Format::Json,
            },
        );
        if !ends_in(name, "gz") {
            return self.records(store, format, out);
        }
        let mut zipped = GzEncoder::new(out, Compression::new(3));
        self.records(store, format, &mut zipped)?;
        Ok(zipped.finish()?.flush()?)
    }

    fn records(&self, store: &Store, format: Format, out: &mut dyn Write) -> Result<()> {
        let mut out = BufWriter::with_capacity(1 << 16, out);
        let written: Result<()> = match format {
            Format::Json => {
                let (mut is_empty, mut lines) = (true, JsonLines::default());
                let written = store.export(|record| {
                    is_empty = false;
                    Ok(lines.add(&mut out, &record)?)
                });
                // An empty file is more often a failed download, so `import` refuses one.
                if is_empty && written.is_ok() {
                    writeln!(out, "[]")?;
                }
                written
            }
            Format::Csv => {
                let mut csv = Csv::new(&mut out, store.has_other_sources()?)?;
                let written = store.export(|record| Ok(csv.add(&record)?));
                if csv.finish()? {
                    output::note(
                        "CSV leaves out the problems' facts, the lists and what is known of users, and \
                         does not mark hidden submissions; --format json keeps all of that",
                    );
                }
                written
            }
        };
        match written {
            Err(error) if !error.is::<io::Error>() => Err(error).context(self.database.name()),
            written => written.and_then(|()| Ok(out.flush()?)),
        }
    }
}
