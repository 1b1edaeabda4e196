//! ZIP archives, told apart from the office documents that are ZIPs too.

use std::io::{self, Cursor, Read};

use zip::ZipArchive;

use super::{Folder, Source, Tree};
use crate::base::InputError;
use crate::contest::limits;
use crate::formats::board::Workbook;

pub enum Archive {
    Workbook(Workbook),
    Files(Folder),
}

/// Opens a ZIP. One that is `nested` in another may only be a workbook.
pub fn unpack(bytes: &[u8], nested: bool) -> Result<Archive, InputError> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|error| {
        InputError::new(
            format_args!("this ZIP archive or workbook is damaged or incomplete: {error}"),
            "download or save it again",
        )
    })?;
    // Some Windows tools separate folders with a backslash.
    let path = |name: Result<std::borrow::Cow<'_, str>, _>| {
        let path = name.unwrap_or_default().replace('\\', "/");
        path.trim_start_matches("./").to_owned()
    };
    let paths: Vec<_> = archive.file_names().map(path).collect();
    let has = |wanted: &str| paths.iter().any(|path| path == wanted);
    let workbook = match () {
        () if has("xl/workbook.xml") => Some(Workbook::Xlsx),
        () if has("xl/workbook.bin") => Some(Workbook::Xlsb),
        () => (has("mimetype") && has("content.xml")).then_some(Workbook::Ods),
    };
    if let Some(workbook) = workbook {
        // Unpacking fails past the size that an entry declares, so those sizes are bounds.
        let mut unpacked = 0usize;
        for (index, path) in paths.iter().enumerate() {
            let size = archive.by_index_raw(index).map_or(0, |file| file.size() as usize);
            if path.to_lowercase().contains("sharedstrings") {
                limits::at_most_bytes(limits::SHARED_TEXT, size, "strings in the workbook")?;
            }
            unpacked = unpacked.saturating_add(size);
        }
        limits::at_most_bytes(limits::BYTES, unpacked, "workbook, once unpacked")?;
        return Ok(Archive::Workbook(workbook));
    }
    if has("[Content_Types].xml") {
        return Err(InputError::new(
            "this is an office document, but not a workbook",
            "copy its table into a spreadsheet, and save that as XLSX or CSV",
        ));
    }
    if nested {
        return Err(InputError::new(
            "this is an archive inside an archive",
            "unpack the outer one, and give this one",
        ));
    }
    Folder::gather(&mut Zip { archive, paths }).map(Archive::Files)
}

struct Zip<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    /// In the archive's order.
    paths: Vec<String>,
}

impl Tree for Zip<'_> {
    fn list(&mut self, folder: &str) -> io::Result<Vec<String>> {
        let inside = self.paths.iter().filter_map(|it| it.strip_prefix(folder));
        let names = inside.filter_map(|path| path.split_inclusive('/').next());
        Ok(names.map(str::to_owned).collect())
    }

    fn open(&mut self, path: &str) -> io::Result<(Box<dyn Read + '_>, Option<u64>)> {
        let index = self.paths.iter().position(|it| it == path);
        let file = (self.archive).by_index(index.ok_or(io::ErrorKind::NotFound)?)?;
        Source::admit(file.size()).map_err(io::Error::other)?;
        Ok((Box::new(file), None))
    }
}
