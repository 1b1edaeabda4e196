//! Users' text on its way in, and on its way out to a terminal or a spreadsheet.

use std::borrow::Cow;
use std::io::Read;
use std::string::FromUtf8Error;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// Turns a file's bytes into text, without its byte order mark.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    /// The detector is slow, and this much settles it.
    const SAMPLE: usize = 1 << 18;
    if let Ok(text) = str::from_utf8(bytes) {
        return Cow::Borrowed(text.strip_prefix('\u{feff}').unwrap_or(text));
    }
    let sample_end = bytes.len().min(Encoding::ascii_valid_up_to(bytes) + SAMPLE);
    Cow::Owned(decode_as(bytes, legacy_encoding(&bytes[..sample_end]).unwrap_or(UTF_8)))
}

/// A byte order mark overrules the encoding.
pub fn decode_as(bytes: &[u8], encoding: &'static Encoding) -> String {
    // Decoding in one piece would take memory for the worst case, three times the file.
    let mut reader = DecodeReaderBytesBuilder::new()
        .encoding(Some(encoding))
        .bom_override(true)
        .strip_bom(true)
        .build(bytes);
    let mut text = Vec::with_capacity(bytes.len() + bytes.len() / 2);
    reader.read_to_end(&mut text).expect("memory can be read");
    // Into a nearly full buffer, the reader gives only a part of a last replacement character.
    let repaired = |cut: FromUtf8Error| String::from_utf8_lossy(cut.as_bytes()).into_owned();
    String::from_utf8(text).unwrap_or_else(repaired)
}

/// Text that is mostly UTF-8 stays so: a stray byte then garbles no other name.
pub fn legacy_encoding(sample: &[u8]) -> Option<&'static Encoding> {
    let (mut good, mut bad) = (0, 0);
    for chunk in sample.utf8_chunks() {
        good += chunk.valid().bytes().filter(|&byte| byte >= 0xc0).count();
        bad += chunk.invalid().len();
    }
    if good > bad {
        return None;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, false);
    Some(detector.guess(None, Utf8Detection::Allow)).filter(|&it| it != UTF_8)
}

/// Replaces each character that would steer a terminal, or the direction of later text.
pub fn printable(text: &str) -> Cow<'_, str> {
    let steers =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if text.contains(steers) {
        Cow::Owned(text.replace(steers, "\u{fffd}"))
    } else {
        Cow::Borrowed(text)
    }
}

/// Makes text [`printable`], and wraps right-to-left script so that it cannot reorder its neighbours.
pub fn isolated(text: &str) -> Cow<'_, str> {
    let right_to_left = |c| {
        matches!(c, '\u{590}'..='\u{8ff}' | '\u{200f}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}'
            | '\u{10800}'..='\u{10fff}' | '\u{1e800}'..='\u{1efff}')
    };
    let text = printable(text);
    if text.contains(right_to_left) { Cow::Owned(format!("\u{2068}{text}\u{2069}")) } else { text }
}

/// Quotes a piece of input for a message, cut to a readable length.
pub fn quoted(text: &str) -> String {
    const LONGEST: usize = 60;
    match text.char_indices().nth(LONGEST) {
        Some((cut, _)) => format!("\"{}…\"", printable(&text[..cut])),
        None => format!("\"{}\"", printable(text)),
    }
}

/// A count with its noun: "1 team", "2 teams".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A number with commas between its thousands.
pub fn grouped(number: impl ToString) -> String {
    let mut text = number.to_string();
    for at in (1..text.len()).rev().skip(2).step_by(3) {
        text.insert(at, ',');
    }
    text
}

/// The digits of a whole number that is written in groups of three.
pub fn ungrouped(text: &str) -> Option<String> {
    let mark = text.chars().find(|c| !c.is_ascii_digit())?;
    let is_group = |(index, group): (usize, &str)| {
        group.bytes().all(|byte| byte.is_ascii_digit())
            && match index {
                0 => (1..=3).contains(&group.len()) && !group.starts_with('0'),
                _ => group.len() == 3,
            }
    };
    ((matches!(mark, ',' | '.' | '\'' | '’') || mark.is_whitespace())
        && text.split(mark).enumerate().all(is_group))
    .then(|| text.replace(mark, ""))
}

/// The start of a list, for a message.
pub fn first_few(items: impl IntoIterator<Item: ToString>) -> String {
    /// Enough for the problems of a contest.
    const SHOWN: usize = 15;
    let mut items = items.into_iter();
    let shown: Vec<_> = items.by_ref().take(SHOWN).map(|item| item.to_string()).collect();
    match items.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// The [first few](first_few) names, each in quotes.
pub fn listed(names: impl IntoIterator<Item: AsRef<str>>) -> String {
    first_few(names.into_iter().map(|name| quoted(name.as_ref())))
}

/// Excel for the Mac has ended rows in a lone carriage return.
pub fn with_line_feeds(text: &str) -> Cow<'_, str> {
    let is_lone = |at: usize| text.as_bytes().get(at + 1) != Some(&b'\n');
    match memchr::memchr_iter(b'\r', text.as_bytes()).any(is_lone) {
        true => text.replace("\r\n", "\n").replace('\r', "\n").into(),
        false => text.into(),
    }
}

const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

/// Puts an apostrophe before text that a spreadsheet would run as a formula.
pub fn guard_formula(text: &str) -> Cow<'_, str> {
    // Text that merely looks guarded is guarded again, so that `unguard_formula` is exact.
    if text.trim_start_matches('\'').starts_with(FORMULA_STARTS) {
        Cow::Owned(format!("'{text}"))
    } else {
        Cow::Borrowed(text)
    }
}

/// Undoes [`guard_formula`].
pub fn unguard_formula(text: &str) -> &str {
    text.strip_prefix('\'')
        .filter(|rest| rest.trim_start_matches('\'').starts_with(FORMULA_STARTS))
        .unwrap_or(text)
}

/// The start of what a program wrote, with a mark if there is more.
pub fn excerpt(bytes: &[u8], most: usize) -> String {
    let text = String::from_utf8_lossy(&bytes[..bytes.len().min(most)]);
    if bytes.len() > most { format!("{text}…") } else { text.into_owned() }
}

/// The same, of a file. One that cannot be read gives what could be.
pub fn start_of(file: impl Read, most: usize) -> String {
    let mut bytes = Vec::new();
    let _ = file.take(most as u64 + 1).read_to_end(&mut bytes);
    excerpt(&bytes, most)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn utf8_cut_inside_a_character_stays_utf8() {
        let bytes = "Żubr 思考".as_bytes();
        assert_eq!(decode(&bytes[..bytes.len() - 1]), "Żubr 思\u{fffd}");
        assert_eq!(decode(b"a\xe6"), "a\u{fffd}");
    }

    #[test]
    fn thousands_are_grouped() {
        assert_eq!(
            [0, 999, 1000, 120_000, 9_000_001].map(grouped),
            ["0", "999", "1,000", "120,000", "9,000,001"]
        );
    }

    #[test]
    fn a_stray_byte_garbles_no_other_name() {
        assert_eq!(decode(&["Żubr 思考 ".as_bytes(), b"\xe9 x"].concat()), "Żubr 思考 \u{fffd} x");
    }

    #[test]
    fn escapes_and_overrides_cannot_reach_a_terminal() {
        assert_eq!(printable("a\x1b[2J\u{202e}b\n"), "a�[2J�b�");
    }

    #[test]
    fn only_right_to_left_text_is_isolated_and_its_width_stays() {
        assert_eq!(isolated("Ants"), "Ants");
        assert_eq!(isolated("فريق 3)"), "\u{2068}فريق 3)\u{2069}");
        assert_eq!(unicode_width::UnicodeWidthStr::width(&*isolated("فريق 3)")), 7);
    }

    #[test]
    fn a_guarded_formula_comes_back_as_it_was() {
        assert_eq!(guard_formula("=1+1"), "'=1+1");
        for text in ["=1+1", "'=1+1", "''@x", "'tis", "-O2", "plain", ""] {
            assert_eq!(unguard_formula(&guard_formula(text)), text);
        }
    }
}
