//! What names, titles and links may hold, when two spellings are one name, and what a search ignores.

use unicode_normalization::UnicodeNormalization;

use crate::base::InputError;
use crate::base::limits::log::{LINK_LENGTH, NAME_LENGTH, TITLE_LENGTH};
use crate::base::text::quoted;

/// A name, without the white space around it.
pub fn name(text: &str) -> Result<&str, InputError> {
    let text = text.trim();
    if text.is_empty() {
        return Err(InputError::new("it is empty", "fill it in"));
    }
    let is_plain = text.bytes().all(|byte| matches!(byte, b' '..=b'~'));
    if !is_plain && text.contains(char::is_control) {
        return Err(InputError::new(
            format_args!("{} holds a line break or a control character", quoted(text)),
            "remove it, or close the quote before it",
        ));
    }
    within(text, NAME_LENGTH).map(|()| text)
}

/// A title or a heading on one line, unless it is empty.
pub fn title(text: &str) -> Result<Option<String>, InputError> {
    let text = text.replace(char::is_control, " ");
    let text = text.trim();
    within(text, TITLE_LENGTH)?;
    Ok((!text.is_empty()).then(|| text.to_owned()))
}

/// Pages link to it, so a scheme such as `javascript:` must not pass.
pub fn link(text: &str) -> Result<String, InputError> {
    within(text, LINK_LENGTH)?;
    match text.split_once("://") {
        Some((scheme, rest))
            if matches!(&*scheme.to_ascii_lowercase(), "http" | "https")
                && !rest.is_empty()
                && !rest.contains(char::is_control) =>
        {
            Ok(format!("{}://{rest}", scheme.to_ascii_lowercase()))
        }
        _ => Err(InputError::new(
            format_args!("{} is not a web address", quoted(text)),
            "begin it with https:// or http://",
        )),
    }
}

fn within(text: &str, longest: usize) -> Result<(), InputError> {
    if text.len() > longest && text.chars().count() > longest {
        let cause = format_args!("{} has over {longest} characters", quoted(text));
        return Err(InputError::new(cause, "shorten it"));
    }
    Ok(())
}

/// A name without its letter case and the white space around it. Names that differ only so are one.
pub fn folded(name: &str) -> String {
    let name = name.trim();
    match name.is_ascii() {
        true => name.to_ascii_lowercase(),
        // A Greek sigma would otherwise depend on where the text ends.
        false => name.to_lowercase().replace('ς', "σ"),
    }
}

/// A name as a search sees it: [`folded`], and without accents or full-width forms. No script is
/// turned into another, and marks that make another letter, as in Japanese or Hindi, stay.
///
/// `ui/common/search.js` does the same to what is typed in a page. One fixture tests both.
pub fn search_key(name: &str) -> String {
    if name.is_ascii() {
        return folded(name);
    }
    let mut key = String::new();
    for letter in folded(&String::from_iter(name.nfkd())).chars() {
        match letter {
            // Accents, the vowel points of Hebrew and Arabic, and the choice of an emoji's style.
            '\u{300}'..='\u{36f}' | '\u{5b0}'..='\u{5c2}' | '\u{64b}'..='\u{65f}' | '\u{fe0f}' => {}
            'æ' => key += "ae",
            'đ' | 'ð' => key += "d",
            'ħ' => key += "h",
            'ı' => key += "i",
            'ł' => key += "l",
            'ø' => key += "o",
            'œ' => key += "oe",
            'ß' => key += "ss",
            'þ' => key += "th",
            _ => key.push(letter),
        }
    }
    key.trim().nfc().collect()
}

/// A name or a heading without its letter case, its spaces, and all punctuation but `signs`.
pub fn bare(name: &str, signs: &[char]) -> String {
    let kept = name.chars().filter(|c| c.is_alphanumeric() || signs.contains(c));
    kept.flat_map(char::to_lowercase).collect()
}

#[test]
fn a_search_ignores_case_and_accents_and_nothing_more() {
    let cases = include_str!("../../tests/fixtures/search-keys.json");
    for (name, key) in serde_json::from_str::<Vec<(String, String)>>(cases).unwrap() {
        assert_eq!(search_key(&name), key, "{name}");
    }
}
