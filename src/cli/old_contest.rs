//! An old contest as the club keeps it: its ghosts, with its packages or its problems' codes.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::contest_args::ContestArgs;
use super::database::Database;
use super::{input, output, packages};
use crate::base::InputError;
use crate::base::dates::Moment;
use crate::practice::{Codes, Ghosts, Packages};
use crate::season::NewBoard;

pub struct OldContest {
    pub ghosts: Ghosts,
    start: Option<Moment>,
    pub packages: Option<Packages>,
    pub problems: Option<Codes>,
}

impl OldContest {
    /// `packages` has the set's path, and that of the changes to the languages.
    pub fn read(
        contest: &ContestArgs,

        packages: Option<(&Path, Option<&Path>)>,
        problems: &[String],
        database: &Database,
    ) -> Result<Self> {
        let mut problems = codes(problems).context("--problems")?;
        let reading = contest.read()?;
        // The name of a URL could hold its password.
        let file = input::named_file(contest.files.first().map(PathBuf::as_path));
        let stem = file.filter(|file| file.exists()).and_then(Path::file_stem);
        let name = stem.map(|stem| stem.to_string_lossy().into_owned());

        let start = reading.contest.start.map(Moment);
        let (ghosts, notes) = Ghosts::read(reading, name);
        notes.iter().for_each(output::advise);
        let choose = |(set, languages)| {
            packages::choose(set, languages, problems.take(), &ghosts, &database.path)
        };
        let packages = packages.map(choose).transpose()?;
        Ok(Self { ghosts, start, packages, problems })
    }

    pub fn into_board(self, title: Option<String>) -> NewBoard {
        let Self { ghosts, start, packages, problems } = self;
        NewBoard { ghosts, title, start, date: None, packages, problems, rows: None }
    }
}

fn codes(given: &[String]) -> Result<Option<Codes>, InputError> {
    let pair =
        |it: &String| it.split_once('=').map(|(label, code)| (label.to_owned(), code.to_owned()));
    match given.iter().filter_map(pair).collect::<Vec<_>>() {
        _ if given.is_empty() => Ok(None),
        pairs if pairs.is_empty() => Ok(Some(Codes::InOrder(given.to_vec()))),
        pairs if pairs.len() == given.len() => {
            Ok(Some(Codes::ByLabel(pairs.into_iter().collect())))
        }
        _ => Err(InputError::new("only some codes have a label", "write 100,101 or A=100,B=101")),
    }
}
