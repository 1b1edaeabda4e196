//! Wraps a body, its styles and its script into one file that may load nothing else.

use crate::base::ui_file;
use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine};
use ring::digest::{SHA256, digest};

const SHARED_STYLES: [&str; 2] = [ui_file!("common/theme.css"), ui_file!("report/chart.css")];

pub struct Page {
    pub html: String,
    /// The content security policy, for a server's header. The page also states it itself.
    pub policy: String,
}

#[derive(Template)]
#[template(path = "report/page.html")]
struct Frame<'a, Body: Template> {
    title: &'a str,
    policy: &'a str,
    style: &'a str,
    script: &'a str,
    body: &'a Body,
}

impl Page {
    /// `modules` become one script, so they may import only from each other, in single lines.
    pub(super) fn new(
        title: &str,
        body: &impl Template,
        styles: &[&str],
        modules: &[&str],
    ) -> Self {
        let (style, script) = (joined(&[&SHARED_STYLES, styles].concat()), joined(modules));
        // The one image is the empty icon, without which a browser would ask for /favicon.ico.
        let policy = format!(
            "default-src 'none'; style-src {}; script-src {}; img-src data:; base-uri 'none'; form-action 'none'",
            allowing(&style),
            allowing(&script)
        );
        let frame = Frame { title, policy: &policy, style: &style, script: &script, body };
        Self { html: frame.render().expect("a string takes all that is written"), policy }
    }
}

/// Lines end in `\n` alone, as they do in what a browser hashes.
fn joined(files: &[&str]) -> String {
    let lines = files.iter().flat_map(|file| file.lines());
    lines.filter(|line| !line.starts_with("import ")).flat_map(|line| [line, "\n"]).collect()
}

fn allowing(inline: &str) -> String {
    match inline {
        "" => "'none'".to_owned(),
        _ => format!("'sha256-{}'", BASE64_STANDARD.encode(digest(&SHA256, inline.as_bytes()))),
    }
}
