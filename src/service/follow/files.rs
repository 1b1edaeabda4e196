//! A log in a file that grows, or that is written anew from time to time.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::time::{Duration, SystemTime};

use super::reading::{Mark, Reading, Result};
use crate::base::InputError;
use crate::base::limits::ROW_BYTES;

/// After this long, a last line that has no end is taken to be whole.
const STILL: Duration = Duration::from_secs(60);

/// A file's length, the time of its last change, and whether it has been still since.
pub type Stamp = (u64, SystemTime, bool);

/// Nothing if there is no such file. Reading a pipe or a device might never end.
pub fn stamp(path: &str) -> Option<Stamp> {
    let file = fs::metadata(path).ok().filter(|it| it.is_file())?;
    let changed = file.modified().ok()?;
    Some((file.len(), changed, changed.elapsed().is_ok_and(|it| it > STILL)))
}

impl Reading<'_> {
    pub fn file(&self, path: &str) -> Result<Mark> {
        let missing =
            || InputError::new("there is no such file", "it is read as soon as it is there");
        match stamp(path).ok_or_else(missing)? {
            (0, ..) => Ok((0, 0)),
            (length, _, is_still) => self
                .take_new(|| whole_lines(path, length, is_still).map_err(InputError::unreadable)),
        }
    }
}

/// The file without a last line that is still being written.
fn whole_lines(path: &str, length: u64, is_still: bool) -> io::Result<impl Read + Send> {
    let (mut file, mut tail) = (File::open(path)?, Vec::new());
    let start = file.seek(SeekFrom::Start(length.saturating_sub(ROW_BYTES as u64)))?;
    file.by_ref().take(length - start).read_to_end(&mut tail)?;
    // Gzip and UTF-16 have zeros, and a JSON value shows its own end.
    let is_whole = is_still || tail.contains(&0) || matches!(tail.last(), Some(b']' | b'}'));
    let end = memchr::memrchr(b'\n', &tail).filter(|_| !is_whole);
    file.rewind()?;
    Ok(file.take(end.map_or(length, |it| start + it as u64 + 1)))
}
