//! A folder on disk that holds a contest.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::base::InputError;
use crate::formats::{Folder, Source, Tree};

pub fn read_folder(folder: &Path) -> Result<Source, InputError> {
    Folder::gather(&mut Directory(folder)).map(Source::Folder)
}

/// Those that a contest would be read from. There are none if the folder cannot be read.
pub fn files_in(folder: &Path) -> Vec<PathBuf> {
    let paths = Folder::paths(&mut Directory(folder)).unwrap_or_default();
    paths.into_iter().map(|path| folder.join(path)).collect()
}

/// Nothing for a pipe or a device.
pub fn size_of_file(path: &Path) -> Option<u64> {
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
