//! How a file says that a team is disqualified.

/// How the word begins, in lower case and without spaces.
const STEMS: &str = "disqualif descalific desclassific desqualific squalific gediskwalif diskwalif diskvalif \
    dyskwalif zdyskwalif diskalifiye дискв bịloại truấtquyền 取消资格 取消成绩 成绩取消 成绩无效 失格 실격";
const SHORT: [&str; 6] = ["dq", "dqd", "dqed", "dsq", "disq", "banned"];

fn letters(text: &str) -> String {
    const ENOUGH: usize = 16;
    text.chars().filter(|c| c.is_alphabetic()).take(ENOUGH).flat_map(char::to_lowercase).collect()
}

/// Whether a text begins with the whole word.
pub fn is_spelled(text: &str) -> bool {
    let letters = letters(text);
    STEMS.split(' ').any(|stem| letters.starts_with(stem))
}

/// Whether a text begins with the word or a short form, perhaps before a reason: `DQ (copying)`.
pub fn is_mark(text: &str) -> bool {
    let mut parts = text.split(['(', ':', ',']).map(letters);
    is_spelled(text) || parts.find(|it| !it.is_empty()).is_some_and(|it| SHORT.contains(&&*it))
}

/// Whether a caption or a heading speaks of disqualified teams.
pub fn is_mentioned(text: &str) -> bool {
    is_mark(text) || text.split_whitespace().any(is_spelled)
}

/// The name in `Crows (DQ)`, `[Disqualified] Crows` or `Crows - disqualified`.
pub fn name_without_mark(name: &str) -> Option<&str> {
    let is_only_a_mark = |text: &str| is_spelled(text) || SHORT.contains(&&*letters(text));
    let after = || name.strip_suffix([')', ']'])?.rsplit_once(['(', '[']);
    let before =
        || name.strip_prefix(['(', '['])?.split_once([')', ']']).map(|(mark, it)| (it, mark));
    let dashed = || name.rsplit_once(" - ").filter(|(_, mark)| is_spelled(mark));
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
