//! Picks the files to read from a folder or an archive, by their names alone.

use super::Tree;
use crate::base::InputError;
use crate::base::text::listed;
use crate::formats::clics::{PACKAGE_FILES, RECORD_FILES};
use crate::formats::xcpcio;

/// How many folders, each the only one in its parent, may wrap the contest.
const MOST_WRAPPERS: usize = 4;
const EXTENSIONS: [&str; 16] = [
    "html", "htm", "xhtml", "json", "ndjson", "jsonl", "xml", "csv", "tsv", "txt", "dat", "xlsx",
    "xlsb", "xls", "ods", "zip",
];

/// Returns a folder's path, and the names in it to read.
pub fn choose(tree: &mut impl Tree) -> Result<(String, Vec<String>), InputError> {
    let mut path = String::new();
    for _ in 0..=MOST_WRAPPERS {
        let mut names = tree.list(&path).map_err(InputError::unreadable)?;
        names.retain(|name| !name.starts_with(['.', '~']) && name != "__MACOSX/");
        names.sort();
        names.dedup();
        let (folders, files): (Vec<_>, Vec<_>) = names.into_iter().partition(|n| n.ends_with('/'));
        let (package, mut others): (Vec<_>, Vec<_>) =
            files.into_iter().partition(|name| is_part(name));
        others.retain(|name| could_be_contest(name));

        let records =
            |name: &String| is_among(name, &RECORD_FILES) || is_among(name, &[xcpcio::RUNS]);
        if package.iter().any(records) || !package.is_empty() && others.is_empty() {
            return Ok((path, package));
        }
        match (&others[..], &folders[..]) {
            ([_], _) => return Ok((path, others)),
            ([], [only]) => path.push_str(only),
            ([], []) => break,
            ([], _) => return Err(several(&folders)),
            _ => return Err(several(&others)),
        }
    }
    Err(InputError::new(
        "there is no contest in it",
        "give a saved scoreboard, an event feed, or the folder that holds a contest package",
    ))
}

/// A file's name in lower case, without its folder or `.gz`.
pub fn plain_name(path: &str) -> String {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path).to_lowercase();
    name.strip_suffix(".gz").unwrap_or(&name).to_owned()
}

/// Whether a package has a file of this name.
pub fn is_part(name: &str) -> bool {
    is_among(name, &RECORD_FILES)
        || is_among(name, &PACKAGE_FILES)
        || is_among(name, &xcpcio::FILES)
}

fn is_among(name: &str, names: &[&str]) -> bool {
    names.contains(&plain_name(name).as_str())
}

fn could_be_contest(name: &str) -> bool {
    let name = &plain_name(name);
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, "txt"));
    is_among(extension, &EXTENSIONS)
        && !is_among(stem, &["readme", "license"])
        && !is_among(name, &["api.json", "awards.json", "results.tsv"])
}

fn several(names: &[String]) -> InputError {
    InputError::new(
        format_args!(
            "it is not a contest package, and any of these could be the contest: {}",
            listed(names)
        ),
        "give one of them, or all that are the pages or the sites of one contest; unpack an archive first",
    )
}
