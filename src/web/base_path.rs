//! The path under which a proxy shows the site, such as `/stats`. It is empty at a host's root.
//!
//! Every address that the site gives out begins with it. A request may have it or not, so a proxy may
//! strip it or pass it on, and commands need not know it.

use axum::Router;

use crate::base::text::quoted;

/// What the routes begin with. Under one of these, a request would have two meanings.
const TAKEN: &str = "api assets clics compare contests events healthz lists metrics poll problems \
    ranklist search season team users";

/// What it returns has no `/` at its end, and needs no escaping in an address or in HTML.
pub fn parse(text: &str) -> Result<String, String> {
    let path = text.strip_suffix('/').unwrap_or(text);
    let is_plain = |part: &str| {
        !part.trim_matches('.').is_empty()
            && part.chars().all(|c| c.is_ascii_alphanumeric() || "-._~".contains(c))
    };
    let (fault, remedy) = match Vec::from_iter(path.split('/'))[..] {
        [first, ..] if !first.is_empty() => (
            "it does not begin with /".to_owned(),
            "give only the path, such as /stats for https://example.org/stats/",
        ),
        [_, ref parts @ ..] if !parts.iter().copied().all(is_plain) => (
            "it is not a plain path".to_owned(),
            "put names of ASCII letters, digits, -, _, . and ~ between single slashes, as in /club/stats",
        ),
        [_, first, ..] if TAKEN.split(' ').any(|it| it == first) => (
            format!("the site's own addresses begin with {}", quoted(&format!("/{first}"))),
            "begin it with another name, such as /stats",
        ),
        _ => return Ok(path.to_owned()),
    };
    Err(format!("{fault}\nhelp: {remedy}"))
}

/// Answers under the base path as well as at the root.
pub(super) fn mount(site: Router, base_path: &str) -> Router {
    if base_path.is_empty() {
        return site;
    }
    Router::new().nest_service(base_path, site.clone()).fallback_service(site)
}
