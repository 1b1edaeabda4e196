//! Addresses of pages. Names are percent-encoded, so that they stay names.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

pub fn encoded(text: &str) -> impl std::fmt::Display {
    utf8_percent_encode(text, RESERVED)
}

/// A browser would resolve `.` and `..`, so they get a space, which no name ends in.
fn segment(name: &str) -> String {
    format!("{}{}", encoded(name), if matches!(name, "." | "..") { "%20" } else { "" })
}

pub fn user(name: &str) -> String {
    format!("/users/{}", segment(name))
}

pub fn problem(code: &str) -> String {
    format!("/problems/{}", segment(code))
}

pub fn list(name: &str) -> String {
    format!("/lists/{}", segment(name))
}

/// A query of the pairs that have a value.
pub fn query(pairs: &[(&str, &str)]) -> String {
    let given = pairs.iter().filter(|(_, value)| !value.is_empty());
    let pairs: Vec<_> =
        given.map(|(key, value)| format!("{}={}", encoded(key), encoded(value))).collect();
    format!("?{}", pairs.join("&"))
}

/// The query that shows a page as this user sees it; nothing for no user.
pub fn as_user(name: &str) -> String {
    if name.is_empty() { String::new() } else { query(&[("user", name)]) }
}
