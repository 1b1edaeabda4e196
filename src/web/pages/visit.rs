//! One request for a page: what it asks, the site as it is now, and how a page becomes a reply.

use std::collections::HashMap;
use std::sync::Arc;

use askama::Template;
use axum::Extension;
use axum::extract::rejection::PathRejection;
use axum::extract::{Path, Query, State};
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{MethodRouter, get};

use super::calendar::Calendar;
use super::relink::StandsAlone;
use super::{links, zone};
use crate::base::text::quoted;
use crate::report::Page;
use crate::season::Club;
use crate::service::Registry;
use crate::site::{Site, UserRef};
use crate::web::App;

const POLICY: &str = "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; \
    connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

pub struct Visit<'a> {
    pub site: &'a Site,
    pub practices: &'a Registry,
    pub club: Arc<Club>,
    /// In the site's zone, unless the `zone` parameter names another.
    pub calendar: Calendar,
    /// That parameter, if it names a zone. Links keep it by themselves, but a form must send it.
    pub zone: Option<String>,
    pub is_demo: bool,
    /// The name or code in the path.
    pub subject: String,
    query: HashMap<String, String>,
}

/// A page, or the page that says what was not found.
pub type Outcome = Result<Response, Box<Response>>;

pub fn page(show: fn(&Visit<'_>) -> Outcome) -> MethodRouter<App> {
    get(
        move |State(app): State<App>,
              subject: Result<Path<String>, PathRejection>,
              Query(query): Query<HashMap<String, String>>| async move {
            let subject = subject.map(|Path(subject)| subject.trim_end().to_owned());
            respond(&app, subject.unwrap_or_default(), query, show)
        },
    )
}

/// For a page that has had to wait for something before it looks at the site.
pub fn respond(
    app: &App,
    subject: String,
    query: HashMap<String, String>,
    show: impl FnOnce(&Visit<'_>) -> Outcome,
) -> Response {
    let site = app.site();
    let (time_zone, zone) = zone::chosen(&query).unzip();
    let visit = Visit {
        site: &site,
        practices: &app.practices,
        club: app.club(),
        zone,
        calendar: Calendar::at(time_zone.unwrap_or_else(|| app.time_zone.clone()), app.now()),
        is_demo: app.is_demo,
        subject,
        query,
    };
    guarded(POLICY, show(&visit).unwrap_or_else(|missing| *missing))
}

/// Adds a content security policy, and keeps the page's address from other sites.
pub fn guarded(policy: &str, page: impl IntoResponse) -> Response {
    let headers =
        [(header::CONTENT_SECURITY_POLICY, policy), (header::REFERRER_POLICY, "no-referrer")];
    (headers, page).into_response()
}

/// A page that is one file, and has its own policy.
pub fn report_page(Page { html, policy }: Page) -> Response {
    guarded(&format!("{policy}; frame-ancestors 'none'"), (Extension(StandsAlone), Html(html)))
}

/// A statement may be a PDF, and may have its pictures within it.
pub async fn allow_statements(page: Response) -> Response {
    let wider = "img-src 'self' data:; object-src 'self'; frame-src 'self'";
    guarded(&POLICY.replace("img-src 'self'", wider), page)
}

pub fn render(page: &impl Template) -> Outcome {
    Ok(match page.render() {
        Ok(html) => Html(html).into_response(),
        Err(_) => StatusCode::INTERNAL_SERVER_ERROR.into_response(),
    })
}

#[derive(Template)]
#[template(path = "missing.html")]
struct Missing<'a> {
    visit: &'a Visit<'a>,
    message: &'a str,
    /// Users whose names are like the one that was asked for.
    similar: Vec<UserRef<'a>>,
}

impl<'a> Visit<'a> {
    /// A parameter of the query; nothing if it is absent.
    pub fn text(&self, key: &str) -> &str {
        self.query.get(key).map_or("", |value| value.trim())
    }

    /// A parameter that counts something. One that is garbled counts as absent.
    pub fn number(&self, key: &str) -> Option<usize> {
        self.text(key).parse::<u32>().ok().map(|number| number as usize)
    }

    pub fn user_named(&self, name: &str) -> Result<UserRef<'a>, Box<Response>> {
        let user = self.site.user_meant_by(name);
        user.ok_or_else(|| self.missing(&format!("Nobody here is called {}.", quoted(name)), name))
    }

    /// The user whom the `user` parameter names, if there is one.
    pub fn viewer(&self) -> Result<Option<UserRef<'a>>, Box<Response>> {
        let name = Some(self.text("user")).filter(|name| !name.is_empty());
        name.map(|name| self.user_named(name)).transpose()
    }

    /// It offers the users whose names hold `name`. An empty one finds nobody.
    pub fn missing(&self, message: &str, name: &str) -> Box<Response> {
        let similar = self.site.search_users(name, 10);
        let page = render(&Missing { visit: self, message, similar }).unwrap_or_else(|page| *page);
        Box::new((StatusCode::NOT_FOUND, page).into_response())
    }

    /// This page's address with some parameters changed. An empty value removes one.
    pub fn with(&self, changes: &[(&str, &str)]) -> String {
        let kept = self.query.iter().map(|(key, value)| (key.as_str(), value.as_str()));
        let mut pairs: Vec<_> =
            kept.filter(|(key, _)| changes.iter().all(|(changed, _)| changed != key)).collect();
        pairs.extend(changes);
        pairs.sort_unstable();
        links::query(&pairs)
    }

    /// The first page of this view, with one parameter changed.
    pub fn changed(&self, key: &str, value: &str) -> String {
        self.with(&[(key, value), ("from", "")])
    }

    /// The stretch of `total` rows that the `from` parameter asks for, else the one around a row.
    pub fn pager(&self, total: usize, size: usize, around: Option<usize>) -> Pager {
        let centred = around.map(|row| row.saturating_sub(size / 2));
        let first = self.number("from").or(centred).unwrap_or(1).min(total).max(1);
        let link = |first: usize| self.with(&[("from", &first.to_string())]);
        Pager {
            first,
            end: (first + size).min(total + 1),
            total,
            top: (first > 1).then(|| link(1)),
            previous: (first > 1).then(|| link(first.saturating_sub(size).max(1))),
            next: (first + size <= total).then(|| link(first + size)),
        }
    }
}

/// Some rows of a long table, counted from 1, with links to the others.
pub struct Pager {
    pub first: usize,
    pub end: usize,
    pub total: usize,
    pub top: Option<String>,
    pub previous: Option<String>,
    pub next: Option<String>,
}

impl Pager {
    pub fn cut<T>(&self, rows: impl Iterator<Item = T>) -> Vec<T> {
        rows.skip(self.first - 1).take(self.end - self.first).collect()
    }
}
