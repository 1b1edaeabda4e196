//! A file that is still being written. It ends only when it is truncated, rewritten or replaced.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, SystemTime};

use same_file::Handle;

const POLL: Duration = Duration::from_millis(100);
const TAIL: usize = 256;

pub struct GrowingFile {
    path: PathBuf,
    handle: Handle,
    offset: u64,
    /// The bytes before `offset`. A file that only grows still has them there.
    tail: Vec<u8>,
    /// The length and the time of the last change, as last seen.
    stamp: Option<(u64, SystemTime)>,
}

impl GrowingFile {
    pub fn open(path: &Path) -> io::Result<Self> {
        let handle = Handle::from_path(path)?;
        Ok(Self { path: path.to_owned(), handle, offset: 0, tail: Vec::new(), stamp: None })
    }

    /// Leaves the file's cursor at `offset`.
    fn has_only_grown(&mut self) -> io::Result<bool> {
        let mut file = self.handle.as_file();
        let metadata = file.metadata()?;
        let now = (metadata.len(), metadata.modified()?);
        let is_edited = self.stamp.replace(now).is_some_and(|old| old.0 == now.0 && old.1 != now.1);

        let mut tail = Vec::new();
        file.seek(SeekFrom::Start(self.offset - self.tail.len() as u64))?;
        file.take(self.tail.len() as u64).read_to_end(&mut tail)?;
        let is_same = Handle::from_path(&self.path).is_ok_and(|named| named == self.handle);
        Ok(is_same && !is_edited && tail == self.tail)
    }
}

impl Read for GrowingFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if !self.has_only_grown()? {
            return Ok(0);
        }
        let length = self.handle.as_file().read(buffer)?;
        if length == 0 {
            thread::sleep(POLL);
            return Err(ErrorKind::Interrupted.into());
        }
        self.offset += length as u64;
        self.tail.extend(&buffer[length.saturating_sub(TAIL)..length]);
        self.tail.drain(..self.tail.len().saturating_sub(TAIL));
        Ok(length)
    }
}

/// A named pipe, opened by the first read, since opening one waits for its writer.
pub struct Pipe {
    path: PathBuf,
    file: Option<File>,
}

impl Pipe {
    pub fn new(path: &Path) -> Self {
        Self { path: path.to_owned(), file: None }
    }
}

impl Read for Pipe {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match &mut self.file {
            Some(file) => file.read(buffer),
            None => self.file.insert(File::open(&self.path)?).read(buffer),
        }
    }
}
