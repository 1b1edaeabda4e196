//! The text of a cell, with the little that matters of its markup kept as control characters.
//!
//! Readers replace control characters in users' text, so that none can pose as a mark.

/// Between lines or blocks.
pub const BREAK: char = '\n';
/// Between inline elements. It parts `1` from `26`, but not a name from its first letter.
pub const SEAM: char = '\x1f';
/// These open an aside, which lasts until [`CLOSE`].
pub const BADGE: char = '\x11';
pub const AFFILIATION: char = '\x12';
pub const TOOLTIP: char = '\x13';
pub const HIDDEN: char = '\x14';
pub const CLOSE: char = '\x15';
/// The cell holds a picture.
pub const IMAGE: char = '\x16';
/// The cell is styled as a failure.
pub const FAILED: char = '\x17';
/// The cell is styled as waiting for a verdict.
pub const PENDING: char = '\x18';

/// Appends a user's text, with a space for each control character.
pub fn push_text(target: &mut Vec<u8>, text: &[u8]) {
    target.extend(text.iter().map(|&byte| byte.max(b' ')));
}

/// Appends `raw` with each run of gaps reduced to its widest, and none at either end.
pub fn collapse_into(out: &mut String, raw: &str) {
    const GAPS: [char; 3] = [SEAM, ' ', BREAK];
    let (mut gap, mut begun) = (None, false);
    for c in raw.chars() {
        match c {
            SEAM => gap = gap.max(Some(0)),
            BREAK => gap = Some(2),
            IMAGE | FAILED | PENDING | BADGE..=CLOSE => out.push(c),
            '\u{ad}' | '\u{200b}' | '\u{feff}' => {}
            _ if c.is_whitespace() => gap = gap.max(Some(1)),
            _ => {
                if let Some(widest) = gap.take().filter(|_| begun) {
                    out.push(GAPS[widest]);
                }
                out.push(c);
                begun = true;
            }
        }
    }
}

/// The stretches of the text, each with the aside that it is in.
pub fn parts(text: &str) -> impl Iterator<Item = (Option<char>, &str)> {
    let mut aside = None;
    text.split_inclusive(is_aside_mark).map(move |part| {
        let mark = part.chars().next_back().filter(|&c| is_aside_mark(c));
        let within = std::mem::replace(&mut aside, mark.filter(|&mark| mark != CLOSE));
        (within, &part[..part.len() - usize::from(mark.is_some())])
    })
}

/// With no early exit, this compiles to vector code.
pub fn is_unmarked(text: &str) -> bool {
    text.bytes().fold(true, |is_unmarked, byte| is_unmarked & (byte >= b' '))
}

fn is_aside_mark(c: char) -> bool {
    matches!(c, BADGE..=CLOSE)
}

pub fn is_shown(aside: Option<char>) -> bool {
    !matches!(aside, Some(TOOLTIP | HIDDEN))
}

/// The lines of the stretches whose aside is `wanted`, without any mark.
pub fn lines(text: &str, wanted: impl Fn(Option<char>) -> bool) -> Vec<String> {
    if is_unmarked(text) {
        return Vec::from_iter(
            Some(text.trim()).filter(|it| !it.is_empty() && wanted(None)).map(String::from),
        );
    }
    let mut joined = String::with_capacity(text.len());
    for (_, part) in parts(text).filter(|&(aside, _)| wanted(aside)) {
        joined.extend(part.chars().filter(|c| !matches!(*c, SEAM | IMAGE | FAILED | PENDING)));
    }
    let lines = joined.split(BREAK).map(str::trim);
    lines.filter(|line| !line.is_empty()).map(String::from).collect()
}

/// All that a reader of the page sees, on one line.
pub fn plain(text: &str) -> String {
    lines(text, is_shown).join(" ")
}

/// The text of one kind of aside, if there is any.
pub fn aside(text: &str, mark: char) -> Option<String> {
    let mut own = parts(text).filter(|&(aside, _)| aside == Some(mark));
    own.find_map(|(_, part)| Some(plain(part)).filter(|text| !text.is_empty()))
}
