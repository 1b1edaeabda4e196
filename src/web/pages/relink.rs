//! Adds the base path and the chosen time zone to the site's own addresses in a page or a redirect,
//! so that no template can forget them.

use std::sync::Arc;

use axum::body::to_bytes;
use axum::extract::{Query, Request, State};
use axum::http::header::{CONTENT_LENGTH, CONTENT_TYPE, LOCATION};
use axum::middleware::Next;
use axum::response::Response;

use super::{links, zone};

/// Marks a page that has no address of the site's, so that its readers need no copy each.
#[derive(Clone)]
pub struct StandsAlone;

pub async fn reply(State(base_path): State<Arc<str>>, request: Request, next: Next) -> Response {
    let query = Query::try_from_uri(request.uri()).ok();
    let zone = query.and_then(|Query(query)| zone::chosen(&query)).map(|(_, name)| name);
    let response = next.run(request).await;
    let has_links = response.extensions().get::<StandsAlone>().is_none();
    let Some(relink) = Relink::new(base_path, zone).filter(|_| has_links) else { return response };
    let (mut head, mut body) = response.into_parts();
    let target = head.headers.get(LOCATION).and_then(|target| target.to_str().ok());
    if let Some(target) = target.and_then(|it| relink.address(it, Some("&"))?.parse().ok()) {
        head.headers.insert(LOCATION, target);
    }
    if head.headers.get(CONTENT_TYPE).is_some_and(|it| it.as_bytes().starts_with(b"text/html")) {
        let html = to_bytes(body, usize::MAX).await.unwrap_or_default();
        head.headers.remove(CONTENT_LENGTH);
        body = relink.html(&String::from_utf8_lossy(&html)).into();
    }
    Response::from_parts(head, body)
}

pub struct Relink {
    base_path: Arc<str>,
    zone: Option<String>,
}

impl Relink {
    /// Nothing if there is nothing to add.
    pub fn new(base_path: Arc<str>, zone: Option<String>) -> Option<Self> {
        (!base_path.is_empty() || zone.is_some()).then_some(Self { base_path, zone })
    }

    /// Users' text has its `<`, `>` and `"` escaped, so only the templates' own attributes can match.
    pub fn html(&self, html: &str) -> String {
        let mut page = String::with_capacity(2 * html.len());
        for piece in html.split_inclusive('<') {
            let (tag, text) = piece.split_at(piece.find('>').unwrap_or(0));
            let mut parts = tag.split_inclusive('"');
            while let Some(before) = parts.next() {
                let value = parts.next().unwrap_or_default();
                let name = before.rsplit(char::is_whitespace).next().unwrap_or_default();
                let is_address =
                    matches!(name, "href=\"" | "src=\"" | "action=\"" | "formaction=\"");
                let address = value.strip_suffix('"').filter(|_| is_address);
                let and = tag.starts_with("a ").then_some("&amp;");
                page += before;
                match address.and_then(|it| self.address(it, and)) {
                    Some(address) => page.extend([&address, "\""]),
                    None => page += value,
                }
            }
            page += text;
        }
        page
    }

    /// Nothing unless it leads from the site's root. It gets the zone only with an `and` to join it by.
    fn address(&self, address: &str, and: Option<&str>) -> Option<String> {
        if !address.starts_with('/') || address.starts_with("//") {
            return None;
        }
        let zone = self.zone.as_deref().map(links::encoded).zip(and);
        let base = &self.base_path;
        Some(match (zone, address.split_once('?')) {
            (Some((zone, _)), None) => format!("{base}{address}?zone={zone}"),
            (Some((zone, and)), Some((_, query))) if !query.contains("zone=") => {
                format!("{base}{address}{and}zone={zone}")
            }
            _ => format!("{base}{address}"),
        })
    }
}
