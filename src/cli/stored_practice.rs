//! A finished practice as a command's FILE: `club.db`, or `club.db#3` for one of several.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use jiff::Timestamp;

use crate::base::InputError;
use crate::base::text::quoted;
use crate::formats::Source;
use crate::site::Site;
use crate::store::Store;

/// The database that an argument names, if it names one, and what follows its `#`.
pub fn named(argument: &Path) -> Option<(PathBuf, Option<&str>)> {
    let parts = argument.to_str().and_then(|it| it.rsplit_once('#')).filter(|_| !argument.exists());
    let (path, number) =
        parts.map_or((argument, None), |(path, number)| (Path::new(path), Some(number)));
    // A pipe would lose what is read here.
    let mut start = [0; 16];
    path.is_file().then(|| File::open(path).ok())??.read_exact(&mut start).ok()?;
    (&start == b"SQLite format 3\0").then(|| (path.to_owned(), number))
}

/// It works beside a running server.
pub fn read(database: &Path, number: Option<&str>) -> Result<Source, InputError> {
    let (store, now) = (Store::open_read_only(database)?, Timestamp::now());
    let (mut practices, _) = store.load_practices()?;
    // No server may have seen its time pass.
    practices.iter_mut().for_each(|it| it.ripen(None, now));
    let over = Vec::from_iter(practices.iter().filter(|it| it.is_over(now)));
    let practice = match (number, &over[..]) {
        (Some(number), _) => practices.iter().find(|it| number.parse() == Ok(it.id)),
        (None, &[only]) => Some(only),
        (None, _) => None,
    };
    let Some(practice) = practice else {
        let Some(last) = over.last() else {
            return Err(InputError::new(
                "no practice in it is over",
                "finish one on the coach's page first",
            ));
        };
        let listed =
            over.iter().rev().take(20).map(|it| format!("\n  {} {}", it.id, quoted(it.title())));
        let cause = number.map_or("it has several practices".to_owned(), |it| {
            format!("it has no practice {}", quoted(it))
        });
        return Err(InputError::new(
            format_args!("{cause}; the latest that are over:{}", String::from_iter(listed)),
            format_args!(
                "put the number after the file's name, as in {}#{}",
                database.display(),
                last.id
            ),
        ));
    };
    let site = if practice.depends_on_the_site() { store.load()? } else { Site::default() };
    let mut results = practice.results(&practice.key_at_the_end(&site), now)?;
    results.contest.title = Some(practice.title().to_owned());
    Ok(Source::File(practice.exported(&results)))
}
