//! Tells the format from the content, and hands the source to its reader.
//!
//! Only the start of a file is looked at. What is known not to be a contest is named as such.

mod encoding;
mod json;
mod unsupported;

use super::source::{self, Archive};
use super::{
    Folder, ReadOptions, Reading, Source, board, clics, codeforces, ejudge, ghost, native, pc2,
    pcms, spotboard, srk, xcpcio, xml, yandex,
};
use crate::base::InputError;
use json::JsonFormat;

const ZIP_MAGIC: [&[u8]; 2] = [b"PK\x03\x04", b"PK\x05\x06"];
/// The container of a binary `.xls` workbook.
const COMPOUND_FILE_MAGIC: &[u8] = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1";

pub fn read(source: &Source, options: &ReadOptions) -> Result<Reading, InputError> {
    match source {
        Source::File(bytes) => read_file(bytes, options, false),
        Source::Folder(folder) => read_folder(folder, options, false),
    }
}

fn read_folder(
    folder: &Folder,
    options: &ReadOptions,
    zipped: bool,
) -> Result<Reading, InputError> {
    if let Some((name, bytes)) = folder.only_file() {
        return read_file(bytes, options, zipped).map_err(|error| error.at(name));
    }
    if xcpcio::recognises(folder) {
        return xcpcio::read(folder);
    }
    if folder.file(xcpcio::RUNS).is_some() || folder.file(xcpcio::TEAMS).is_some() {
        return Err(unsupported::part_of_xcpcio("a part"));
    }
    // A CLICS package has files of Spotboard's two names too.
    let is_clics = clics::RECORD_FILES.iter().any(|name| folder.file(name).is_some());
    match [spotboard::CONTEST, spotboard::RUNS].map(|name| folder.file(name)) {
        [Some(setup), Some(runs)] if !is_clics => spotboard::read(setup, runs),
        _ => clics::read_package(folder, options),
    }
}

fn read_file(bytes: &[u8], options: &ReadOptions, zipped: bool) -> Result<Reading, InputError> {
    if ZIP_MAGIC.iter().any(|magic| bytes.starts_with(magic)) {
        return match source::unpack(bytes, zipped)? {
            Archive::Workbook(format) => board::read_workbook(bytes, format, options),
            Archive::Files(folder) => read_folder(&folder, options, true),
        };
    }
    if bytes.starts_with(COMPOUND_FILE_MAGIC) {
        return board::read_workbook(bytes, board::Workbook::Xls, options);
    }
    unsupported::refuse_bytes(bytes)?;
    if ghost::recognises(bytes) {
        return ghost::read(bytes);
    }
    let text = encoding::decode(bytes);
    match json::format(&text)? {
        Some(JsonFormat::EventFeed) => clics::read_feed(&text),
        Some(JsonFormat::Scoreboard) => clics::read_scoreboard(&text),
        Some(JsonFormat::Codeforces) => codeforces::read(&text),
        Some(JsonFormat::Srk) => srk::read(&text),
        Some(JsonFormat::Native) => native::read(&text),
        None => match xml::root(&text).as_deref() {
            Some(clics::XML_ROOT) => clics::read_xml_feed(&text),
            Some("runlog") => ejudge::read(&text),
            Some("standings") => pcms::read(&text, options),
            Some("contestLog") => yandex::read(&text),
            Some("contestStandings") => pc2::read(&text),
            Some("problem") => Err(unsupported::part_of_problem_package()),
            _ => {
                unsupported::refuse_text(&text)?;
                board::read_text(&text, options)
            }
        },
    }
}
