//! Files that people bring in place of a contest, and what to tell them.

use crate::base::InputError;

const SAVE_THE_PAGE: &str =
    "save the scoreboard's web page as HTML, or type its table into a spreadsheet";
const UNPACK: &str =
    "unpack it, and give the file or folder inside (only ZIP and gzip are read as they are)";

/// The offset and bytes of a signature, what it marks, and the remedy.
const SIGNATURES: [(usize, &[u8], &str, &str); 14] = [
    (0, b"%PDF-", "a PDF document", SAVE_THE_PAGE),
    (0, b"{\\rtf", "an RTF document", SAVE_THE_PAGE),
    (0, b"\x89PNG", "a PNG image", SAVE_THE_PAGE),
    (0, b"\xff\xd8\xff", "a JPEG image", SAVE_THE_PAGE),
    (0, b"GIF89a", "a GIF image", SAVE_THE_PAGE),
    (8, b"WEBPVP8", "a WebP image", SAVE_THE_PAGE),
    (0, b"bplist00", "a Safari web archive", SAVE_THE_PAGE),
    (0, b"\x1f\x8b", "a gzip file inside another", UNPACK),
    (0, b"\xfd7zXZ", "an xz file", UNPACK),
    (0, b"\x28\xb5\x2f\xfd", "a Zstandard file", UNPACK),
    (0, b"7z\xbc\xaf", "a 7-Zip archive", UNPACK),
    (0, b"Rar!\x1a", "a RAR archive", UNPACK),
    (257, b"ustar\0", "a tar archive", UNPACK),
    (257, b"ustar  \0", "a tar archive", UNPACK),
];

pub fn refuse_bytes(bytes: &[u8]) -> Result<(), InputError> {
    for (offset, signature, what, remedy) in SIGNATURES {
        if (bytes.get(offset..)).is_some_and(|rest| rest.starts_with(signature)) {
            return Err(InputError::new(format_args!("this is {what}"), remedy));
        }
    }
    Ok(())
}

pub fn refuse_text(text: &str) -> Result<(), InputError> {
    let text = text.trim_start();
    let head = &text[..text.floor_char_boundary(4096)];
    let first_fields: Vec<_> =
        (head.lines().next().unwrap_or_default().split_whitespace()).collect();
    let has_line = |start: &str| head.lines().any(|line| line.starts_with(start));
    let is_markup = head.contains('<');
    Err(match first_fields[..] {
        [] => InputError::new(
            "it is empty",
            "give a saved scoreboard or a feed; if a command or a download made it, check that",
        ),
        _ if head.matches('\0').count() > 4 => InputError::new(
            "this is binary data, or UTF-16 text without a byte order mark",
            "give a saved scoreboard, a feed or a spreadsheet; save text as UTF-8",
        ),
        ["results", "1"] => InputError::new(
            "this is a results.tsv, which has totals but no time for each solve",
            "give the contest's event feed, its scoreboard.json or its saved scoreboard page",
        ),
        ["teams" | "groups" | "accounts" | "File_Version", "1" | "2"] => {
            part_of_package("the registration data")
        }
        _ if !is_markup && has_line("duration:") => part_of_package("the settings"),
        _ if !is_markup && ["- id:", "- label:"].into_iter().any(has_line) => {
            part_of_package("one part")
        }
        _ => return Ok(()),
    })
}

pub fn part_of_package(part: &str) -> InputError {
    InputError::new(
        format_args!("this is only {part} of a CLICS contest package"),
        "give the package's whole folder or ZIP, or the contest's event-feed or scoreboard",
    )
}

pub fn part_of_xcpcio(part: &str) -> InputError {
    InputError::new(
        format_args!("this is only {part} of an XCPCIO board"),
        "give a folder that holds config.json, team.json and run.json",
    )
}

pub fn part_of_spotboard(part: &str) -> InputError {
    InputError::new(
        format_args!("this is only {part} of a Spotboard page"),
        "give both contest.json and runs.json, or a folder or a ZIP that holds them",
    )
}

pub fn part_of_problem_package() -> InputError {
    InputError::new(
        "this describes a problem package, and has no teams' results",
        "give the contest's saved scoreboard, event feed or log",
    )
}
