//! Holds each part of an XLSX or XLSB workbook to its limits, just before calamine unpacks it.
//!
//! calamine has no limits, and does not tell which parts it reads or how often. So it gets the file
//! through a reader that notices when a part begins. Pictures and the like are never looked at.

use std::cell::{Cell, RefCell};
use std::io::{self, BufReader, Cursor, Read, Seek, SeekFrom};

use foldhash::HashMap;
use zip::ZipArchive;

use super::survey::Survey;
use super::{Workbook, unreadable};
use crate::base::InputError;
use crate::contest::limits;

pub struct Parts<'a> {
    bytes: &'a [u8],
    format: Workbook,
    archive: RefCell<ZipArchive<Cursor<&'a [u8]>>>,
    /// The index of each part, by where its data begins.
    starts: HashMap<u64, usize>,
    /// Many sheets may name one part, which then counts each time.
    unpacked: Cell<usize>,
    /// Of what calamine keeps as it opens the workbook. It is gone once the sheets are read.
    opening: RefCell<Option<Survey>>,
    /// calamine rewords some failures, and passes over others.
    refusal: RefCell<Option<InputError>>,
}

impl<'a> Parts<'a> {
    /// `read` gets the file, and calls [`Self::begin_sheets`] once it has opened it.
    pub fn watch(
        bytes: &'a [u8],
        format: Workbook,
        read: impl FnOnce(&Self) -> Result<(), InputError>,
    ) -> Result<(), InputError> {
        let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?;
        let mut starts = HashMap::default();
        for index in 0..archive.len() {
            let start = archive.by_index_raw(index).ok().and_then(|it| it.data_start());
            if start.is_some_and(|start| starts.insert(start, index).is_some()) {
                return Err(unreadable("two of its parts overlap"));
            }
        }
        let parts = Self {
            bytes,
            format,
            archive: archive.into(),
            starts,
            unpacked: 0.into(),
            opening: Some(Survey::default()).into(),
            refusal: None.into(),
        };
        let outcome = read(&parts);
        parts.refusal.take().map_or(outcome, Err)
    }

    pub fn file(&self) -> impl Read + Seek {
        Watched { parts: self, cursor: Cursor::new(self.bytes) }
    }

    pub fn begin_sheets(&self) {
        self.opening.take();
    }

    fn admit(&self, index: usize) -> Result<(), InputError> {
        let (mut archive, mut opening) = (self.archive.borrow_mut(), self.opening.borrow_mut());
        let Ok(part) = archive.by_index(index) else { return Ok(()) };
        let size = part.size() as usize;
        self.unpacked.set(self.unpacked.get().saturating_add(size));
        limits::at_most_bytes(limits::BYTES, self.unpacked.get(), "workbook, once unpacked")?;
        let survey = match &mut *opening {
            Some(survey) => survey,
            // It can do no harm, and so the usual sheet is parsed only once.
            None if size <= limits::WORKBOOK_PIECE => return Ok(()),
            None => &mut Survey::of_sheet(),
        };
        let is_links = part.name_raw().to_ascii_lowercase().ends_with(b".rels");
        match self.format {
            Workbook::Xlsb if !is_links => survey.records(BufReader::new(part)),
            _ => survey.xml(BufReader::new(part)),
        }
    }
}

struct Watched<'a, 'b> {
    parts: &'b Parts<'a>,
    cursor: Cursor<&'a [u8]>,
}

impl Read for Watched<'_, '_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut refusal = self.parts.refusal.borrow_mut();
        if let (None, Some(&index)) = (&*refusal, self.parts.starts.get(&self.cursor.position())) {
            *refusal = self.parts.admit(index).err();
        }
        match *refusal {
            Some(_) => Err(io::ErrorKind::QuotaExceeded.into()),
            None => self.cursor.read(buffer),
        }
    }
}

impl Seek for Watched<'_, '_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.cursor.seek(to)
    }
}
