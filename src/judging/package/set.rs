//! Finds the packages in a folder or a ZIP, and what the set itself says of their letters.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use parking_lot::Mutex;
use yaml_serde::Value;
use zip::result::ZipError;

use super::settings::{Settings, scalar};
use super::{Files, Package};
use crate::base::InputError;
use crate::base::limits::contest::at_most;
use crate::base::limits::judging::{ARCHIVE_FILES, ARCHIVE_GIB};
use crate::base::text::quoted;
use crate::judging::fault::fault;
use crate::judging::scratch::Scratch;

pub struct Set {
    pub packages: Vec<Listed>,
    /// The packages' names in the order of the set's booklet, if it has one.
    pub order: Vec<String>,
    /// Why some of its ZIPs were passed over, by the names that their packages would have.
    pub refused: BTreeMap<String, InputError>,
}

#[derive(Clone, Debug, Default)]
pub struct Listed {
    pub name: String,
    pub root: PathBuf,
    pub title: Option<String>,
    /// As the set's own list, or the package, gives it.
    pub label: Option<String>,
}

impl Set {
    pub fn open(path: &Path) -> Result<Self, InputError> {
        let folder = unpacked(path)?;
        let mut found = if is_package(&folder) { vec![locate(path)?] } else { Vec::new() };
        // The packages may lie a step or two down, as in a repository or a ZIP of one.
        let (mut places, mut refused) = (vec![folder], BTreeMap::new());
        while found.is_empty()
            && places.len() < 4
            && let Some(place) = places.last()
        {
            let entries = entries(place);
            for entry in &entries {
                if is_archive(entry)
                    && let Err(error) = unpacked(entry)
                {
                    let [name, file] = [entry.file_stem(), entry.file_name()]
                        .map(|it| it.unwrap_or_default().to_string_lossy());
                    refused.insert(name.into_owned(), error.at(file));
                    continue;
                }
                let is_there =
                    if is_archive(entry) { locate(entry).is_ok() } else { is_package(entry) };
                found.extend(is_there.then(|| locate(entry)).transpose()?);
            }
            let folders = Vec::from_iter(entries.into_iter().filter(|it| it.is_dir()));
            let inner = folders.iter().find(|it| folders.len() == 1 || it.ends_with("problems"));
            let Some(inner) = inner.filter(|_| found.is_empty()) else { break };
            places.push(inner.clone());
        }
        if found.is_empty() {
            let refusal = refused.into_values().next();
            return Err(refusal.unwrap_or_else(|| no_package("there is no problem package in it")));
        }
        // A package may be there both packed and unpacked.
        found.dedup_by(|later, first| later.0 == first.0);

        let lists = ["problems.yaml", "problemset.yaml", "problems.json", "contest.yaml"];
        let places = Vec::from_iter(places.iter().flat_map(|it| Files::new(it, BTreeMap::new())));
        let lists = places
            .iter()
            .rev()
            .flat_map(|place| lists.map(|name| place.yaml::<Value>(Path::new(name))))
            .flatten();
        let rows = Vec::from_iter(
            lists
                .flat_map(|it| it.as_sequence().or(it["problems"].as_sequence()).cloned())
                .flatten(),
        );
        let field = |row: &Value, keys: [&str; 2]| keys.iter().find_map(|&key| scalar(&row[key]));
        let listed = |(name, root): (String, PathBuf)| {
            let settings = Settings::read(&root).unwrap_or_default();
            let row =
                rows.iter().find(|row| field(row, ["id", "short-name"]).as_ref() == Some(&name));
            let label = row.and_then(|row| field(row, ["label", "letter"])).or(settings.label());
            Listed { title: settings.title(&root), label, name, root }
        };
        let booklets = places
            .iter()
            .flat_map(|place| entries(&place.root).into_iter().map(move |path| (place, path)))
            .filter(|it| it.1.extension().is_some_and(|it| it == "tex"));
        let order = booklets
            .filter_map(|(place, path)| place.text(path).ok()?)
            .map(|text| included_problems(&text));
        Ok(Self {
            packages: found.into_iter().map(listed).collect(),
            order: order.max_by_key(Vec::len).unwrap_or_default(),
            refused,
        })
    }

    pub fn package(&self, name: &str) -> Result<Package, InputError> {
        let listed = self.packages.iter().find(|it| it.name == name);
        let gone = || no_package(&format!("the package {} is gone", quoted(name)));
        let listed = listed.ok_or_else(|| self.refused.get(name).cloned().unwrap_or_else(gone))?;
        Package::read(listed.name.clone(), &listed.root).map_err(|error| error.at(name))
    }
}

fn included_problems(booklet: &str) -> Vec<String> {
    let included = |line: &str| {
        Some(line.trim().strip_prefix("\\includeproblem{")?.split_once('}')?.0.to_owned())
    };
    booklet.lines().filter_map(included).collect()
}

fn no_package(cause: &str) -> InputError {
    InputError::new(
        cause,
        "a package is a folder or a ZIP with data/secret, and problem.yaml or domjudge-problem.ini; to judge a source, name one, and for a practice the folder that holds them",
    )
}

/// A package's name, and its folder.
pub fn locate(path: &Path) -> Result<(String, PathBuf), InputError> {
    let whole = std::path::absolute(path).ok().filter(|it| it.file_name().is_some());
    let whole = whole.map_or_else(|| path.canonicalize(), Ok).map_err(InputError::unreadable)?;
    let name = if whole.is_file() { whole.file_stem() } else { whole.file_name() };
    let folder = unpacked(path)?;
    let root = match &entries(&folder)[..] {
        [only] if !is_package(&folder) && whole.is_file() => only.clone(),
        _ => folder,
    };
    is_package(&root)
        .then(|| (name.unwrap_or_default().to_string_lossy().into_owned(), root))
        .ok_or_else(|| no_package("this is no problem package"))
}

fn is_package(folder: &Path) -> bool {
    ["problem.yaml", "domjudge-problem.ini", "data/secret"]
        .iter()
        .any(|it| folder.join(it).exists())
}

fn is_archive(path: &Path) -> bool {
    path.is_file()
        && path.extension().is_some_and(|it| it.eq_ignore_ascii_case("zip") || it == "kpp")
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let shown = entries.filter(|it| {
        !it.file_name().to_string_lossy().starts_with('.') && it.file_name() != "__MACOSX"
    });
    let mut paths = Vec::from_iter(shown.map(|entry| entry.path()));
    paths.sort_by_key(|path| (path.with_extension(""), path.is_file()));
    paths
}

/// What a ZIP holds, which is kept for as long as the process runs.
struct Unpacked {
    key: (PathBuf, Option<SystemTime>),
    folder: Scratch,
    /// With those of the ZIPs in it.
    files: usize,
    bytes: u128,
}

/// A folder as it is, or one with what a ZIP holds.
fn unpacked(path: &Path) -> Result<PathBuf, InputError> {
    static DONE: Mutex<Vec<Unpacked>> = Mutex::new(Vec::new());
    let missing = |error| InputError::new(error, "check its name and permissions");
    let (path, facts) = (path.canonicalize().map_err(missing)?, path.metadata().map_err(missing)?);
    if !facts.is_file() {
        return Ok(path);
    }
    let (key, mut done) = ((path, facts.modified().ok()), DONE.lock());
    // One step down, so that no link in it can lead to another's files.
    let inside = |folder: &Scratch| folder.path().join("archive");
    if let Some(earlier) = done.iter().find(|it| it.key == key) {
        return Ok(inside(&earlier.folder));
    }
    let damaged = |error| match error {
        ZipError::Io(error)
            if matches!(error.kind(), ErrorKind::StorageFull | ErrorKind::QuotaExceeded) =>
        {
            fault(error)
        }
        _ => InputError::new(
            format_args!("this cannot be unpacked as a ZIP: {error}"),
            "give a package's folder, or download its ZIP again",
        ),
    };
    let mut archive =
        zip::ZipArchive::new(File::open(&key.0).map_err(missing)?).map_err(damaged)?;
    let outer = done.iter_mut().find(|it| key.0.starts_with(it.folder.path()));
    let (mut files, mut bytes) = outer.as_ref().map_or((0, 0), |it| (it.files, it.bytes));
    files += archive.len();
    at_most(ARCHIVE_FILES, files, "files in a ZIP")?;
    for index in 0..archive.len() {
        bytes += archive.by_index_raw(index).map_or(0, |it| u128::from(it.size()));
    }
    at_most(ARCHIVE_GIB, bytes.div_ceil(1 << 30) as usize, "GiB in a ZIP")?;
    let folder = Scratch::new().map_err(fault)?;
    let path = inside(&folder);
    // It refuses a path or a link that leads out.
    archive.extract(&path).map_err(damaged)?;
    outer.into_iter().for_each(|it| (it.files, it.bytes) = (files, bytes));
    done.push(Unpacked { key, folder, files, bytes });
    Ok(path)
}
