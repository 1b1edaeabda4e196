//! The time zone that a visitor chooses, and how it follows them from page to page.

use std::collections::HashMap;

use axum::body::to_bytes;
use axum::extract::{Query, Request};
use axum::http::header::{CONTENT_LENGTH, CONTENT_TYPE, LOCATION};
use axum::middleware::Next;
use axum::response::Response;
use jiff::tz::TimeZone;

use super::links;
use crate::base::dates;

/// The zone that the `zone` parameter names, if there is such a zone, and its name.
pub fn chosen(query: &HashMap<String, String>) -> Option<(TimeZone, String)> {
    let text = query.get("zone")?;
    // A `+` that is typed into an address arrives as a space.
    let names = [text.trim().to_owned(), text.trim_end().replace(' ', "+")];
    names.into_iter().find_map(|name| Some((dates::time_zone(&name).ok()?, name)))
}

/// Adds the chosen zone to a redirect and to a page's links, so that no template can forget it.
pub async fn keep_in_links(request: Request, next: Next) -> Response {
    let query = Query::try_from_uri(request.uri()).ok();
    let Some((_, name)) = query.and_then(|Query(query)| chosen(&query)) else {
        return next.run(request).await;
    };
    let (mut head, mut body) = next.run(request).await.into_parts();
    let target = head.headers.get(LOCATION).and_then(|target| target.to_str().ok());
    if let Some(target) = target.and_then(|target| with_zone(target, "&", &name).parse().ok()) {
        head.headers.insert(LOCATION, target);
    }
    if head.headers.get(CONTENT_TYPE).is_some_and(|it| it.as_bytes().starts_with(b"text/html")) {
        let html = to_bytes(body, usize::MAX).await.unwrap_or_default();
        head.headers.remove(CONTENT_LENGTH);
        body = add_to_links(&String::from_utf8_lossy(&html), &name).into();
    }
    Response::from_parts(head, body)
}

/// Users' text is escaped, so only the templates' own tags can match.
pub fn add_to_links(html: &str, zone: &str) -> String {
    let link = |piece: &str| {
        let (before, rest) = piece.strip_prefix("a ")?.split_once("href=\"")?;
        let (address, after) = rest.split_at(rest.find('"')?);
        let address = address.starts_with('/').then(|| with_zone(address, "&amp;", zone))?;
        Some(format!("a {before}href=\"{address}{after}"))
    };
    let mut page = String::with_capacity(2 * html.len());
    for piece in html.split_inclusive('<') {
        page += link(piece).as_deref().unwrap_or(piece);
    }
    page
}

fn with_zone(address: &str, and: &str, zone: &str) -> String {
    let zone = links::encoded(zone);
    match address.split_once('?') {
        None => format!("{address}?zone={zone}"),
        Some((_, query)) if query.contains("zone=") => address.to_owned(),
        Some(_) => format!("{address}{and}zone={zone}"),
    }
}
