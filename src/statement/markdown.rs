//! Reads Markdown with tables, footnotes, formulas and constants.

use pulldown_cmark::{Event, Options, Parser, Tag, html::push_html};

use super::draft::Draft;
use super::math;
use crate::base::text::quoted;

const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_MATH);
const BYTES: usize = 8 << 20;

pub fn html(source: &str, draft: &mut Draft) -> String {
    let source = with_constants(&without_comments(source), draft);
    let events = Parser::new_ext(&source, OPTIONS).map(|event| match event {
        Event::InlineMath(tex) => Event::InlineHtml(math::html(&tex, false, draft).into()),
        Event::DisplayMath(tex) => Event::InlineHtml(math::html(&tex, true, draft).into()),
        event => event,
    });
    let mut html = String::new();
    push_html(&mut html, events);
    html
}

/// CommonMark would show a comment that begins within a paragraph and outlasts it.
fn without_comments(source: &str) -> String {
    let events = Parser::new_ext(source, OPTIONS).into_offset_iter();
    let code = events.filter(|it| matches!(it.0, Event::Code(_) | Event::Start(Tag::CodeBlock(_))));
    let mut code = code.map(|it| it.1).peekable();
    let (mut kept, mut from) = (String::new(), 0);
    for (at, _) in source.match_indices("<!--") {
        while code.next_if(|range| range.end <= at).is_some() {}
        if at >= from && !code.peek().is_some_and(|range| range.contains(&at)) {
            kept += &source[from..at];
            from = source[at..].find("-->").map_or(source.len(), |end| at + end + 3);
        }
    }
    kept + &source[from..]
}

fn with_constants(source: &str, draft: &mut Draft) -> String {
    let mut pieces = source.split("}}").peekable();
    let mut text = String::new();
    while let Some(piece) = pieces.next() {
        if text.len() > BYTES {
            return text + &draft.cut();
        }
        let is_closed = pieces.peek().is_some();
        let (before, name) = piece.rsplit_once("{{").filter(|_| is_closed).unwrap_or_default();
        let is_sample = matches!(name, "nextsample" | "remainingsamples");
        if let Some(value) = draft.constant(name).or(is_sample.then_some("")) {
            text.extend([before, value]);
            continue;
        }
        if name.len() > 1 && name.chars().all(|c| c.is_ascii_alphabetic() || "_.".contains(c)) {
            draft.doubt(format!("The constant {} is not defined.", quoted(name)));
        }
        text.extend([piece, if is_closed { "}}" } else { "" }]);
    }
    text
}
