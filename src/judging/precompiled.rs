//! Keeps `bits/stdc++.h` compiled, which saves most of the time that a C++ solution takes to compile.
//!
//! It is used only where it is the first thing in a file, so no macro or pragma could have changed it.

use std::fs;
use std::hash::BuildHasher;
use std::io;
use std::path::{Path, PathBuf};

use foldhash::quality::FixedState;

use super::languages::Language;
use super::scratch::is_abandoned;

const HEADER: &str = "bits/stdc++.h";
/// Each takes some 100 MB.
const KEPT: usize = 3;

/// Whether only white space and comments come before the header's inclusion.
pub fn suits(source: &[u8]) -> bool {
    let mut rest = source.strip_prefix("\u{feff}".as_bytes()).unwrap_or(source);
    loop {
        let end: &[u8] = match rest.trim_ascii_start() {
            [b'/', b'/', ..] => b"\n",
            [b'/', b'*', ..] => b"*/",
            [b'#', directive @ ..] => {
                let included = directive.trim_ascii_start().strip_prefix(b"include");
                return included.is_some_and(|it| {
                    it.trim_ascii_start().starts_with(format!("<{HEADER}>").as_bytes())
                });
            }
            _ => return false,
        };
        let comment = &rest.trim_ascii_start()[2..];
        let Some(length) = memchr::memmem::find(comment, end) else { return false };
        // A backslash or a lone carriage return can move a comment's end.
        if comment[..length].contains(&b'\\')
            || end == b"\n" && comment[..length].trim_ascii_end().contains(&b'\r')
        {
            return false;
        }
        rest = &comment[length + end.len()..];
    }
}

/// The folder to search first for headers. `compile` turns a header's text into a compiled one at a path.
pub fn folder(
    language: &Language,
    compile: impl FnOnce(&str, &Path) -> io::Result<()>,
) -> io::Result<PathBuf> {
    let cache = std::env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|it| it.is_absolute());
    let cache = cache
        .or_else(|| Some(std::env::home_dir()?.join(".cache")))
        .ok_or(io::ErrorKind::NotFound)?;
    let tool = language.tool().ok_or(io::ErrorKind::NotFound)?;
    // A new compiler or new flags make another. The compiler also checks that, and else ignores it.
    let key =
        FixedState::default().hash_one((tool, tool.metadata()?.modified()?, &language.compile));
    let headers = cache.join("upsolve/headers");
    let folder = headers.join(format!("{key:016x}"));
    let compiled = folder.join(format!("{HEADER}.gch"));
    // A kill leaves the unfinished file.
    let entries = fs::read_dir(&folder).into_iter().flatten().flatten();
    entries
        .filter(|it| it.file_name() != "bits" && is_abandoned(it))
        .for_each(|it| _ = fs::remove_file(it.path()));
    if !compiled.exists() || !folder.join(HEADER).exists() {
        fs::create_dir_all(folder.join("bits"))?;
        // A second inclusion finds this folder first, and needs the header itself.
        fs::write(folder.join(HEADER), format!("#include_next <{HEADER}>\n"))?;
        let unfinished = tempfile::NamedTempFile::new_in(&folder)?;
        compile(&format!("#include <{HEADER}>\n"), unfinished.path())?;
        unfinished.as_file().sync_all()?;
        unfinished.persist(compiled)?;
        let mut all = Vec::from_iter(fs::read_dir(headers)?.flatten());
        all.sort_by_cached_key(|entry| entry.metadata().and_then(|it| it.modified()).ok());
        all.iter().rev().skip(KEPT).for_each(|old| _ = fs::remove_dir_all(old.path()));
    }
    Ok(folder)
}

#[test]
fn only_a_header_that_comes_first_is_precompiled() {
    let suits = |before: &str| {
        suits(format!("{before}#include <bits/stdc++.h>\nint main() {{}}").as_bytes())
    };
    assert!(["", "\u{feff}\r\n", "// by us\r\n/* # // */ ", "/**/\n"].into_iter().all(suits));
    let others = [
        "#define NDEBUG\n",
        "#pragma GCC optimize(3)\n",
        "int x;\n",
        "// \\\n",
        "//\r#define int long\n",
        "/*/",
        "#include <map>\n",
    ];
    assert!(!others.into_iter().any(suits));
}
