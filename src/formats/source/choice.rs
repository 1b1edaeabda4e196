//! Picks the files to read from a folder or an archive, by their names.

mod inner;

use super::Tree;
use crate::base::InputError;
use crate::base::text::listed;
use crate::formats::clics::{PACKAGE_FILES, RECORD_FILES};
use crate::formats::{spotboard, xcpcio};

/// How many folders, each the only one in its parent, may wrap the contest.
const MOST_WRAPPERS: usize = 4;
const EXTENSIONS: [&str; 16] = [
    "html", "htm", "xhtml", "json", "ndjson", "jsonl", "xml", "csv", "tsv", "txt", "dat", "xlsx",
    "xlsb", "xls", "ods", "zip",
];
/// What marks a problem package of Kattis or the ICPC, of DOMjudge, and of Polygon.
const PROBLEM_FILES: [&str; 3] = ["problem.yaml", "domjudge-problem.ini", "problem.xml"];
/// What Polygon and PC² keep beside a contest's problem packages.
const SETUP_FILES: [&str; 4] = ["contest.xml", "teams.tsv", "groups.tsv", "accounts.tsv"];

/// Returns a folder's path, and the names in it to read.
pub fn choose(tree: &mut impl Tree) -> Result<(String, Vec<String>), InputError> {
    let mut path = String::new();
    for _ in 0..=MOST_WRAPPERS {
        let mut names = tree.list(&path).map_err(InputError::unreadable)?;
        names.retain(|name| !name.starts_with(['.', '~']) && name != "__MACOSX/");
        names.sort();
        names.dedup();
        let (folders, files): (Vec<_>, Vec<_>) = names.into_iter().partition(|n| n.ends_with('/'));
        // A CLICS package has a runs.json too, which is large and of no use.
        let (mut package, rest): (Vec<_>, Vec<_>) = (files.iter().cloned())
            .partition(|it| is_part(it) && !is_among(it, &[spotboard::RUNS]));
        let others: Vec<_> = rest.into_iter().filter(|name| could_be_contest(name)).collect();

        if has_any(&package, &RECORD_FILES) || has_any(&package, &[xcpcio::RUNS]) {
            return Ok((path, package));
        }
        if package.len() == 1 && is_spotboard(&files) {
            package.extend(others.into_iter().find(|name| is_part(name)));
            return Ok((path, package));
        }
        // A copy of a Spotboard site has an empty page, and its data in some inner folder.
        if has_all(&files, &["index.html", "config.js"])
            && let Some(data) = inner::find(tree, &path, is_spotboard)
        {
            path = data;
            continue;
        }
        let is_wrapper = others.is_empty() && package.is_empty() && folders.len() == 1;
        let has_no_choice = !is_wrapper && others.iter().all(|name| is_among(name, &SETUP_FILES));
        let is_zipped = |name| inner::zip_has(tree, &format!("{path}{name}"), &PROBLEM_FILES);
        if has_any(&files, &PROBLEM_FILES)
            || others.len() > 1 && others.iter().take(2).all(is_zipped)
            || has_no_choice && inner::find(tree, &path, |it| has_any(it, &PROBLEM_FILES)).is_some()
        {
            return Err(problem_packages());
        }
        match (&others[..], &folders[..]) {
            ([], _) if !package.is_empty() => return Ok((path, package)),
            ([_], _) => return Ok((path, others)),
            ([], [only]) => path.push_str(only),
            ([], []) => match files.into_iter().find(|name| plain_name(name).ends_with(".pdf")) {
                // It is read only to be refused by name.
                Some(pdf) => return Ok((path, vec![pdf])),
                None => break,
            },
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
        || is_among(name, &[spotboard::RUNS])
}

fn is_spotboard(files: &[String]) -> bool {
    has_all(files, &[spotboard::CONTEST, spotboard::RUNS])
}

fn has_any(files: &[String], names: &[&str]) -> bool {
    files.iter().any(|file| is_among(file, names))
}

fn has_all(files: &[String], names: &[&str]) -> bool {
    names.iter().all(|&name| has_any(files, &[name]))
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

fn problem_packages() -> InputError {
    InputError::new(
        "this is a problem package, or a folder of them, which has tests but no teams' results",
        "give the contest's saved scoreboard, event feed or log",
    )
}
