//! The bytes that a contest is read from: one file, or the files of a folder that matter.

mod archive;
mod choice;

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, BufRead, BufReader, Read};

use flate2::bufread::MultiGzDecoder;

use super::clics::FeedWatch;
use crate::base::InputError;
use crate::contest::limits;
pub use archive::{Archive, unpack};

pub enum Source {
    File(Vec<u8>),
    Folder(Folder),
}

impl Source {
    /// Reads a file to its end, and unpacks it if it is gzipped. `size` is its length, if that is
    /// known and not merely claimed.
    pub fn from_reader(reader: impl Read, size: Option<u64>) -> Result<Self, InputError> {
        let mut budget = Budget::default();
        budget.read(reader, size).map(Self::File)
    }

    pub fn size(&self) -> u64 {
        match self {
            Self::File(bytes) => bytes.len() as u64,
            Self::Folder(folder) => folder.files.values().map(|bytes| bytes.len() as u64).sum(),
        }
    }

    /// Refuses a size that is past the limit.
    pub fn admit(size: u64) -> Result<(), InputError> {
        Budget::default().admit(size)
    }
}

/// The files of a folder or an archive, by name.
#[derive(Default)]
pub struct Folder {
    files: BTreeMap<String, Vec<u8>>,
}

/// A tree of files, on disk or in an archive. Paths have `/` after each folder's name.
pub trait Tree {
    /// The names in a folder; those of folders end with `/`.
    fn list(&mut self, folder: &str) -> io::Result<Vec<String>>;

    /// A file's content, and its length if that can be trusted.
    fn open(&mut self, path: &str) -> io::Result<(Box<dyn Read + '_>, Option<u64>)>;
}

impl Folder {
    /// Reads the files of a package or, failing that, the one file that could be a contest.
    pub fn gather(tree: &mut impl Tree) -> Result<Self, InputError> {
        let (parent, names) = choice::choose(tree)?;
        let mut budget = Budget::default();
        let mut folder = Self::default();
        let is_package = names.len() > 1;
        for name in names {
            let path = format!("{parent}{name}");
            let bytes = (tree.open(&path).map_err(InputError::unreadable))
                .and_then(|(reader, size)| budget.read(reader, size))
                .map_err(|error| error.at(&path))?;
            folder.files.insert(if is_package { choice::plain_name(&name) } else { path }, bytes);
        }
        Ok(folder)
    }

    /// Whether files of these names are the parts of one package, and not each a contest.
    pub fn has_parts(names: &[String]) -> bool {
        let folders = BTreeSet::from_iter(
            names.iter().map(|it| it.trim_end_matches(|c| !matches!(c, '/' | '\\'))),
        );
        // A package has one feed, under any of its names.
        let kind = |name: &String| {
            choice::plain_name(name)
                .replace("events.", "event-feed.")
                .split('.')
                .next()
                .map(String::from)
        };
        let kinds = BTreeSet::from_iter(names.iter().map(kind));
        folders.len() == 1
            && kinds.len() == names.len()
            && names.iter().all(|name| choice::is_part(name))
    }

    pub fn of_parts(names: &[String], parts: Vec<Source>) -> Self {
        let file = |(name, part): (&String, _)| match part {
            Source::File(bytes) => Some((choice::plain_name(name), bytes)),
            Source::Folder(_) => None,
        };
        Self { files: names.iter().zip(parts).filter_map(file).collect() }
    }

    /// The files that [`Self::gather`] would read.
    pub fn paths(tree: &mut impl Tree) -> Result<Vec<String>, InputError> {
        let (parent, names) = choice::choose(tree)?;
        Ok(names.iter().map(|name| format!("{parent}{name}")).collect())
    }

    pub fn file(&self, name: &str) -> Option<&[u8]> {
        self.files.get(name).map(Vec::as_slice)
    }

    /// The name and content of the only file, if there is just one.
    pub fn only_file(&self) -> Option<(&str, &[u8])> {
        let first = self.files.first_key_value();
        (first.filter(|_| self.files.len() == 1)).map(|(name, bytes)| (&**name, &**bytes))
    }
}

/// Counts the bytes of one source against the limit.
#[derive(Default)]
struct Budget {
    spent: u64,
}

impl Budget {
    fn admit(&self, size: u64) -> Result<(), InputError> {
        if self.spent.saturating_add(size) <= limits::BYTES as u64 {
            return Ok(());
        }
        Err(InputError::new(
            format_args!("this is more than the limit of {} MiB", limits::BYTES >> 20),
            "give just the scoreboard or the feed; unpack a package and give its folder; \
             take the lines of type \"runs\" (test cases) out of a feed",
        ))
    }

    fn read(&mut self, reader: impl Read, size: Option<u64>) -> Result<Vec<u8>, InputError> {
        self.admit(size.unwrap_or(0))?;
        let mut reader = BufReader::new(reader);
        let start = loop {
            match reader.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                start => break start.map_err(InputError::unreadable)?,
            }
        };
        match start {
            [0x1f] | [0x1f, 0x8b, ..] => (self.read_unpacked(MultiGzDecoder::new(reader), None))
                .map_err(|error| error.at("inside the gzip file")),
            _ => self.read_unpacked(reader, size),
        }
    }

    fn read_unpacked(
        &mut self,
        reader: impl Read,
        size: Option<u64>,
    ) -> Result<Vec<u8>, InputError> {
        let allowed = limits::BYTES as u64 - self.spent + 1;
        let mut reader = BufReader::with_capacity(1 << 17, reader.take(allowed));
        let bytes = what_matters(&mut reader, size).map_err(InputError::unreadable)?;
        let size = allowed - reader.into_inner().limit();
        self.admit(size)?;
        self.spent += size;
        Ok(bytes)
    }
}

/// Reads everything, except that bare table rows end at the line `END`, and that the lines of
/// an event feed that hold test cases are emptied, so that memory follows the submissions.
fn what_matters(reader: &mut impl BufRead, size: Option<u64>) -> io::Result<Vec<u8>> {
    /// Doubling from here ends just above the limit, and not at twice that.
    const FIRST_CAPACITY: usize = (limits::BYTES >> 11) + 1;
    let mut bytes = Vec::with_capacity(size.map_or(FIRST_CAPACITY, |size| size as usize));
    read_line(reader, &mut bytes)?;
    let first = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    let is_feed = FeedWatch::is_event(first);
    let is_rows = first.get(..3).is_some_and(|start| start.eq_ignore_ascii_case(b"<tr"));
    if !is_feed && !is_rows {
        reader.read_to_end(&mut bytes)?;
        return Ok(bytes);
    }
    loop {
        let start = bytes.len();
        if read_line(reader, &mut bytes)? == 0 || is_rows && bytes[start..].trim_ascii() == b"END" {
            return Ok(bytes);
        }
        if is_feed && bytes.ends_with(b"\n") && FeedWatch::is_test_case(&bytes[start..]) {
            bytes.truncate(start);
            bytes.push(b'\n');
        }
    }
}

/// Does what `read_until` does, with a vectorised search: a large document is often one line.
fn read_line(reader: &mut impl BufRead, bytes: &mut Vec<u8>) -> io::Result<usize> {
    let start = bytes.len();
    loop {
        let buffer = match reader.fill_buf() {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            buffer => buffer?,
        };
        let end = memchr::memchr(b'\n', buffer);
        let length = end.map_or(buffer.len(), |at| at + 1);
        bytes.extend_from_slice(&buffer[..length]);
        reader.consume(length);
        if end.is_some() || length == 0 {
            return Ok(bytes.len() - start);
        }
    }
}

#[test]
fn an_interrupted_read_is_tried_again() {
    struct Interruption(Option<io::ErrorKind>);
    impl Read for Interruption {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            self.0.take().map_or(Ok(0), |kind| Err(kind.into()))
        }
    }
    let reader = b"a,".chain(Interruption(Some(io::ErrorKind::Interrupted))).chain(&b"b"[..]);
    assert_eq!(Budget::default().read(reader, None), Ok(b"a,b".to_vec()));
}
