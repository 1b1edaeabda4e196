//! How much input is taken. Each limit is far above what users bring; `docs/reference/limits.md` lists them.

const MIB: usize = 1 << 20;

/// The bytes of one row of separated values, in a contest or a log.
pub const ROW_BYTES: usize = MIB;

pub mod contest {
    use std::fmt::Display;

    use super::MIB;
    use crate::base::InputError;
    use crate::base::text::quoted;

    /// A file, a download, or all that is unpacked from an archive or a workbook.
    pub const BYTES: usize = 512 * MIB;
    /// The files that are given together as one contest.
    pub const FILES: usize = 1_000;
    pub const TEAMS: usize = 1_000_000;
    pub const PROBLEMS: usize = 1_000;
    /// Teams times problems. A sheet of so many cells and runs is scored within 2 GiB.
    pub const CELLS: usize = 5_000_000;
    pub const RUNS: usize = 8_000_000;
    /// What one cell may count, since each try becomes a run.
    pub const TRIES: usize = 10_000;
    /// The characters of a name, a label or a title.
    pub const NAME_LENGTH: usize = 1_000;
    /// A contest's length, and the time of a run.
    pub const DAYS: i64 = 366;
    /// Tables, or the elements of XML or of a drawn board, inside each other.
    pub const NESTING: usize = 256;

    /// The inner folders that are searched, in a folder that has no contest of its own.
    pub const SEARCHED_FOLDERS: usize = 64;

    /// The tables of a file, or its contests.
    pub const TABLES: usize = 100_000;
    pub const ROWS: usize = 4_000_000;
    pub const COLUMNS: usize = 4_000;
    /// The cells of all of a file's tables, with their spans filled in.
    pub const TABLE_CELLS: usize = 50_000_000;
    /// The text of a workbook's cells, or what a page's spans and inner tables repeat.
    pub const SHARED_TEXT: usize = 128 * MIB;
    /// The elements of a page that is searched for a drawn board.
    pub const ELEMENTS: usize = 20_000_000;
    /// An XLS sheet is held as a whole rectangle, however few of its cells are filled.
    pub const XLS_CELLS: usize = 4_000_000;
    pub const SHEETS: usize = 10_000;
    /// A workbook's cell with its markup, or any other tag, text or record. Each is held whole.
    pub const WORKBOOK_PIECE: usize = 16 * MIB;
    /// A workbook's styles, fonts, names and the like. Excel stops at 65,490 styles.
    pub const DEFINITIONS: usize = 500_000;
    /// Their number times the longest of them.
    pub const DEFINITION_BYTES: usize = 256 * MIB;

    /// The objects of a JSON document, and the entries of its lists. Each takes far more memory than its two bytes.
    pub const OBJECTS: usize = 20_000_000;
    /// A line of a feed that is being followed.
    pub const STREAMED_LINE: usize = 16 * MIB;
    /// YAML is parsed whole, and in quadratic time if it is deep.
    pub const YAML_BYTES: usize = MIB / 4;
    pub const YAML_BRACKETS: usize = 2_000;
    /// Its values and their bytes, with each alias written out.
    pub const YAML_EXPANDED: usize = MIB;

    const REMEDY: &str =
        "that is past the limit; check that this is the right file, and of one contest";

    /// Refuses a count of `what` that is past its limit.
    pub fn at_most(limit: usize, count: usize, what: impl Display) -> Result<(), InputError> {
        if count <= limit {
            return Ok(());
        }
        Err(InputError::new(format_args!("more than {limit} {what}"), REMEDY))
    }

    pub fn at_most_bytes(limit: usize, bytes: usize, what: &str) -> Result<(), InputError> {
        at_most(limit >> 20, bytes.div_ceil(1 << 20), format_args!("MiB of {what}"))
    }

    /// A reader checks a name early if it would copy it to many teams.
    pub fn check_name(name: &str) -> Result<(), InputError> {
        at_most(NAME_LENGTH, name.chars().count(), "characters in a name")
            .map_err(|error| error.at(quoted(name)))
    }
}

pub mod log {
    use super::MIB;

    /// The characters in the name of a user, a problem, a language or a list.
    pub const NAME_LENGTH: usize = 200;
    pub const TITLE_LENGTH: usize = 500;
    pub const LINK_LENGTH: usize = 2_000;
    /// Of one reply of a followed URL or judge.
    pub const REPLY_BYTES: usize = 256 * MIB;
    pub const SOURCE_LENGTH: usize = 30;
    /// A problem's tags, or a user's groups or handles on one source.
    pub const LABELS: usize = 100;
    /// The columns of a table, or the keys of an object.
    pub const COLUMNS: usize = 1_000;
    /// Rows above the header.
    pub const TITLE_ROWS: usize = 50;
    /// One JSON value, such as a reply that wraps a user's whole history.
    pub const VALUE_BYTES: usize = 128 * MIB;
    /// The sections and problems in the lists of one file.
    pub const LIST_ENTRIES: usize = 1_000_000;
    /// The levels of headings in a list.
    pub const HEADINGS: usize = 3;
    /// How many times its size a gzipped log may unpack to, once past [`ANY_RATIO_BYTES`].
    pub const GZIP_RATIO: u64 = 200;
    pub const ANY_RATIO_BYTES: u64 = 64 * MIB as u64;
}

pub mod practice {
    /// On one site.
    pub const CONTESTS: usize = 10_000;
    /// Of our own, besides the ghosts.
    pub const TEAMS: usize = 1_000;
    pub const MEMBERS: usize = 100;
    /// Entered or followed, in one practice.
    pub const RUNS: usize = 100_000;
    pub const PICKED_PROBLEMS: usize = 100;
}

pub mod judging {
    /// A package may allow less.
    pub const SOURCE_KIB: usize = 256;
    /// A team's submissions that wait for their verdicts, and those that it sends in a minute.
    pub const WAITING: usize = 10;
    pub const PER_MINUTE: usize = 30;
    /// A validator or a solution of the jury's.
    pub const PROGRAM_MIB: usize = 256;
    /// Among a package's tests, or in one program. What links lead to counts each time.
    pub const FILES: usize = 50_000;
    /// A test is held in memory while it runs.
    pub const FILE_MIB: usize = 1024;
    pub const FOLDER_DEPTH: usize = 16;
    pub const ARCHIVE_FILES: usize = 200_000;
    pub const ARCHIVE_GIB: usize = 16;
}

pub mod rank {
    /// The bytes in a line, before its line feed.
    pub const LONGEST_LINE: usize = 4096;
}

pub mod elevator {
    pub const INPUT_BYTES: usize = super::MIB;
    pub const PLOTTED_FLOORS: u64 = 10_000_000;
}

/// The reading of an uploaded contest.
pub mod upload {
    pub const MEMORY_GIB: u64 = 2;
    pub const SECONDS: u64 = 60;
    /// Later ones wait.
    pub const AT_ONCE: usize = 2;
}

pub mod request {
    /// The request's line and headers.
    pub const HEAD_BYTES: usize = 64 << 10;
    pub const BODY_BYTES: usize = 32 * super::MIB;
    /// Submissions, problems or lists in a body.
    pub const RECORDS: usize = 100_000;
    /// What `import` hands to a running server: about two million submissions.
    pub const IMPORT_BYTES: usize = 256 * super::MIB;
    /// Later ones wait for a free place.
    pub const CONNECTIONS: u32 = 10_000;
    /// How long a client may fall silent in a request, or leave a reply unread.
    pub const PATIENCE: std::time::Duration = std::time::Duration::from_secs(30);
    /// Costly replies or views that are made at once, for those without a key.
    pub const COSTLY_AT_ONCE: usize = 2;
    /// Of the costly replies that nobody is reading.
    pub const KEPT_BYTES: usize = 64 * super::MIB;
    /// Practices that nobody is looking at, and whose views are kept.
    pub const KEPT_ROOMS: usize = 8;
    /// How long either is kept after it was last asked for.
    pub const IDLE: std::time::Duration = std::time::Duration::from_secs(60);
    /// Numbers or names in one list of the API that follows uHunt.
    pub const LIST_ITEMS: usize = 100;
    /// Rows of an answer that is written in one go, while the site cannot change.
    pub const ROWS: usize = 10_000;
    pub const SUGGESTIONS: usize = 1_000;
    /// The users of a ranklist's group.
    pub const GROUP: usize = 200;
    /// What a live reader can catch up on.
    pub const EVENTS: usize = 1_000;
    pub const COMPARED_NAMES: usize = 50;
    /// Brackets inside each other, in a comparison.
    pub const BRACKETS: usize = 20;
}
