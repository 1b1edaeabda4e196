//! How a file says that a team is disqualified.

/// How the word begins, in lower case and without spaces.
#[rustfmt::skip]
const STEMS: [&str; 20] = [
    "disqualif", "descalific", "desclassific", "desqualific", "squalific", "gediskwalif",
    "diskwalif", "diskvalif", "dyskwalif", "zdyskwalif", "diskalifiye", "дискв",
    "bịloại", "truấtquyền", "取消资格", "取消成绩", "成绩取消", "成绩无效", "失格", "실격",
];
const SHORT: [&str; 6] = ["dq", "dqd", "dqed", "dsq", "disq", "banned"];

fn letters(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|c| c.is_alphabetic()).flat_map(char::to_lowercase)
}

/// Every row has texts to ask about, and their first letter settles nearly all.
fn begins_with_any(text: &str, words: &[&str], is_whole: bool) -> bool {
    let Some(first) = letters(text).next() else { return false };
    words.iter().filter(|word| word.starts_with(first)).any(|word| {
        let length = word.chars().count() + usize::from(is_whole);
        letters(text).take(length).eq(word.chars())
    })
}

fn is_short_form(text: &str) -> bool {
    begins_with_any(text, &SHORT, true)
}

/// Whether a text begins with the whole word.
pub fn is_spelled(text: &str) -> bool {
    begins_with_any(text, &STEMS, false)
}

/// Whether a text begins with the word or a short form, perhaps before a reason: `DQ (copying)`.
pub fn is_mark(text: &str) -> bool {
    let mut parts = text.split(['(', ':', ',']);
    is_spelled(text) || parts.find(|it| it.contains(char::is_alphabetic)).is_some_and(is_short_form)
}

/// Whether a caption or a heading speaks of disqualified teams.
pub fn is_mentioned(text: &str) -> bool {
    is_mark(text) || text.split_whitespace().any(is_spelled)
}

/// The name in `Crows (DQ)`, `[Disqualified] Crows` or `Crows - disqualified`.
pub fn name_without_mark(name: &str) -> Option<&str> {
    let is_only_a_mark = |text: &str| is_spelled(text) || is_short_form(text);
    let after = || name.strip_suffix([')', ']'])?.rsplit_once(['(', '[']);
    let before =
        || name.strip_prefix(['(', '['])?.split_once([')', ']']).map(|(mark, it)| (it, mark));
    let dashed =
        || name.rsplit_once('-').filter(|(it, mark)| it.ends_with(' ') && is_spelled(mark));
    let (name, _) =
        [after(), before(), dashed()].into_iter().flatten().find(|it| is_only_a_mark(it.1))?;
    Some(name.trim()).filter(|name| !name.is_empty())
}

#[test]
fn a_mark_is_told_from_a_name() {
    for name in
        ["Crows (DQ)", "[Disqualified] Crows", "Crows - DISQUALIFIED for copying", "Crows(дискв.)"]
    {
        assert_eq!(name_without_mark(name), Some("Crows"), "{name}");
    }
    for name in ["DQ", "(DQ)", "Disqualified Ducks", "Crows - DQ", "Crows (DQ University)"] {
        assert_eq!(name_without_mark(name), None, "{name}");
    }
}
