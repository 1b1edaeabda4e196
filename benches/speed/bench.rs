//! What a group of cases works with: the binary, a size, and a folder that ends with the group.

use std::cell::{OnceCell, RefCell};
use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Result, anyhow};
use clap::ValueEnum;
use tempfile::TempDir;

use crate::Args;
use crate::figure::Figure;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Scale {
    /// A club's contest or judge, alone: a quick trial of every case
    Small,
    /// The largest real ones, against the small size
    Usual,
    /// Ten times those, against the usual size
    Tenfold,
}

impl Scale {
    pub fn with_the_one_below(self) -> Vec<Self> {
        match self {
            Self::Small => vec![Self::Small],
            Self::Usual => vec![Self::Small, Self::Usual],
            Self::Tenfold => vec![Self::Usual, Self::Tenfold],
        }
    }
}

pub type Results = Vec<(String, Result<Figure>)>;

pub struct Bench<'a> {
    binary: &'a Path,
    pub scale: Scale,
    /// Redis and `sqlite3` would take most of the time of a tenfold run.
    pub has_slow_peers: bool,
    filters: &'a [String],
    folder: TempDir,
    results: RefCell<Results>,
}

impl<'a> Bench<'a> {
    pub fn new(binary: &'a Path, scale: Scale, args: &'a Args) -> Result<Self> {
        // The system's temporary folder may be in memory, where a sync costs nothing.
        let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
        let (filters, has_slow_peers) = (&args.filters, args.size != Scale::Tenfold);
        Ok(Self { binary, scale, has_slow_peers, filters, folder, results: RefCell::default() })
    }

    /// An amount at the current scale.
    pub fn sized(&self, small: usize, usual: usize) -> usize {
        match self.scale {
            Scale::Small => small,
            Scale::Usual => usual,
            Scale::Tenfold => 10 * usual,
        }
    }

    /// Measures a case, unless the filters leave it out.
    pub fn case(&self, name: impl Into<String>, measure: impl FnOnce() -> Result<Figure>) {
        let name = name.into();
        if self.filters.is_empty() || self.filters.iter().any(|filter| name.contains(filter)) {
            let began = Instant::now();
            let figure = measure();
            let outcome = figure.as_ref().map_or_else(|it| format!("{it:#}"), Figure::to_string);
            eprintln!("[{:5.1} s] {name}: {outcome}", began.elapsed().as_secs_f64());
            self.results.borrow_mut().push((name, figure));
        }
    }

    pub fn into_results(self) -> Results {
        self.results.into_inner()
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// A command that runs in the folder, so that files go by their names.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.folder());
        command
    }

    /// Takes arguments with spaces between them.
    pub fn upsolve(&self, arguments: &str) -> Command {
        let mut command = self.command(self.binary);
        command.args(arguments.split_whitespace());
        command
    }

    /// Writes a file, unless an earlier case has.
    pub fn input(&self, name: &str, write: impl FnOnce(&mut Out) -> io::Result<()>) -> Result<()> {
        let path = self.folder().join(name);
        if !path.exists() {
            std::fs::create_dir_all(path.parent().unwrap_or(self.folder()))?;
            let mut out = BufWriter::with_capacity(1 << 16, File::create(path)?);
            write(&mut out)?;
            out.flush()?;
        }
        Ok(())
    }

    /// Removes the files whose names begin with this, as a database's do.
    pub fn remove(&self, prefix: &str) -> Result<()> {
        for entry in self.folder().read_dir()? {
            let entry = entry?;
            if entry.file_name().to_string_lossy().starts_with(prefix) {
                std::fs::remove_file(entry.path())?;
            }
        }
        Ok(())
    }
}

pub type Out = BufWriter<File>;

/// Something that several cases need, made when the first of them runs.
pub struct Lazy<'a, T> {
    make: Box<dyn Fn() -> Result<T> + 'a>,
    made: OnceCell<Result<T>>,
}

impl<'a, T> Lazy<'a, T> {
    pub fn new(make: impl Fn() -> Result<T> + 'a) -> Self {
        Self { make: Box::new(make), made: OnceCell::new() }
    }

    pub fn get(&self) -> Result<&T> {
        self.made.get_or_init(&self.make).as_ref().map_err(|error| anyhow!("{error:#}"))
    }
}
