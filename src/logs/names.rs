//! What names, titles and links may hold.

use crate::base::error::InputError;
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

pub fn headings(texts: &[impl AsRef<str>]) -> Result<Vec<String>, InputError> {
    let titles = texts.iter().map(|it| title(it.as_ref()));
    titles.filter_map(Result::transpose).collect()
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

/// A header or a verdict without what its spellings differ in: case, spaces and punctuation.
pub fn folded(text: &str) -> String {
    let letters = text.chars().filter(|&c| c.is_alphanumeric() || c == '#');
    letters.flat_map(char::to_lowercase).collect()
}

/// Whether it is how databases and data frames write that there is no value.
pub fn is_absent(text: &str) -> bool {
    const MARKS: [&str; 12] =
        ["", "-", "--", "---", "–", "—", "null", "none", "na", "n/a", "nan", "\\n"];
    !text.as_bytes().first().is_some_and(u8::is_ascii_digit)
        && MARKS.iter().any(|mark| mark.eq_ignore_ascii_case(text))
}
