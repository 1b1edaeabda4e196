//! Finds a statement's files, and refuses those outside its folder.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::base::text::{decode, with_line_feeds};

const TEXT_BYTES: u64 = 4 << 20;

pub struct Folder {
    /// Canonical, so no file under a linked folder starts with it.
    path: PathBuf,
    /// The subfolders of a package's root hold secret data and solutions.
    is_root: bool,
}

impl Folder {
    /// The file of this name, or of this name with one of the endings.
    pub fn file(&self, name: &str, endings: &[&str]) -> Option<PathBuf> {
        let names =
            [name.into()].into_iter().chain(endings.iter().map(|it| format!("{name}.{it}")));
        names.filter_map(|name| self.path.join(name).canonicalize().ok()).find(|file| {
            let inside = file.starts_with(&self.path)
                && (!self.is_root || file.parent() == Some(&self.path));
            inside && file.is_file() && (endings.is_empty() || endings.contains(&&*extension(file)))
        })
    }

    /// The names without their endings, such as `problem.en`, in English or else the first language.
    fn stems(&self) -> Vec<String> {
        let stem = |entry: fs::DirEntry| {
            let name = entry.file_name().into_string().ok()?;
            match name.split('.').collect::<Vec<_>>()[..] {
                ["problem", "tex" | "md" | "pdf" | "html" | "txt"] => Some("problem".into()),
                ["problem", language, "tex" | "md" | "pdf" | "html"] if !self.is_root => {
                    Some(format!("problem.{language}"))
                }
                _ => None,
            }
        };
        let is_english =
            |stem: &str| stem == "problem" || stem.split('-').next() == Some("problem.en");
        let entries = fs::read_dir(&self.path).into_iter().flatten().flatten();
        let (english, others): (Vec<String>, _) =
            entries.filter_map(stem).partition(|it| is_english(it));
        let mut stems = english;
        stems.sort();
        if stems.is_empty() { Vec::from_iter(others.into_iter().min()) } else { stems }
    }
}

/// The statement with the first of these endings that it has.
pub fn find(package: &Path, endings: &[&str]) -> Option<(Folder, PathBuf)> {
    let package = package.canonicalize().ok()?;
    ["statement", "problem_statement", ""].into_iter().find_map(|name| {
        let folder = Folder { path: package.join(name), is_root: name.is_empty() };
        let stems = folder.stems();
        let mut endings =
            endings.iter().filter(|it| !(folder.is_root && matches!(**it, "tex" | "md")));
        let file =
            endings.find_map(|&it| stems.iter().find_map(|stem| folder.file(stem, &[it])))?;
        Some((folder, file))
    })
}

pub fn extension(file: &Path) -> String {
    file.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub fn text(file: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    if File::open(file)?.take(TEXT_BYTES + 1).read_to_end(&mut bytes)? as u64 > TEXT_BYTES {
        return Err(io::Error::other(format!("it is larger than {} MiB", TEXT_BYTES >> 20)));
    }
    Ok(with_line_feeds(&decode(&bytes)).replace("\r\n", "\n"))
}
