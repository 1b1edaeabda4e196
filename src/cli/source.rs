//! Fetches a contest's bytes from a file, a folder, standard input or a URL.

mod address;
mod download;
mod follow;

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::input;
use crate::formats::{Folder, Source, Tree};
use address::Address;
pub use follow::Follower;

/// Returns what messages call the source, and its content.
pub fn load(argument: Option<&Path>) -> Result<(String, Source)> {
    let path = input::named_file(argument);
    let (name, source) = if let Some(address) = path.and_then(Path::to_str).and_then(Address::parse)
    {
        let address = address?;
        (address.to_string(), download::fetch(&address))
    } else if let Some(path) = path.filter(|path| path.is_dir()) {
        let folder = Folder::gather(&mut Directory(path));
        (path.display().to_string(), folder.map(Source::Folder))
    } else {
        let input = input::open(argument, "a scoreboard or a feed")?;
        let size = path.and_then(size_of_file);
        (input.name, Source::from_reader(input.reader, size))
    };
    let source = source.with_context(|| name.clone())?;
    Ok((name, source))
}

/// Those that a contest would be read from. There are none if the folder cannot be read.
pub fn files_in(folder: &Path) -> Vec<PathBuf> {
    let paths = Folder::paths(&mut Directory(folder)).unwrap_or_default();
    paths.into_iter().map(|path| folder.join(path)).collect()
}

fn size_of_file(path: &Path) -> Option<u64> {
    let metadata = fs::metadata(path).ok()?;
    metadata.is_file().then_some(metadata.len())
}

struct Directory<'a>(&'a Path);

impl Tree for Directory<'_> {
    fn list(&mut self, folder: &str) -> io::Result<Vec<String>> {
        let mut names = Vec::new();
        for entry in self.0.join(folder).read_dir()? {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().into_owned();
            // Pipes and devices are left out: reading one could wait for ever.
            match fs::metadata(entry.path()) {
                Ok(metadata) if metadata.is_dir() => names.push(name + "/"),
                Ok(metadata) if !metadata.is_file() => {}
                _ => names.push(name),
            }
        }
        Ok(names)
    }

    fn open(&mut self, path: &str) -> io::Result<(Box<dyn Read + '_>, Option<u64>)> {
        let path = self.0.join(path);
        Ok((Box::new(File::open(&path)?), size_of_file(&path)))
    }
}
