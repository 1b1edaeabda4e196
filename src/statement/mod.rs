//! Turns a package's problem statement into HTML that is safe on a team's page.
//!
//! Invariants: every file is reached through `folder`, and all markup leaves through `clean`.

mod clean;
mod draft;
mod folder;
mod latex;
mod markdown;
mod math;
mod names;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::thread;

use draft::{Draft, escaped};

#[derive(Debug, Default)]
pub struct Statement {
    /// A fragment without the title and the samples, for an element of class `statement`.
    pub html: Option<String>,
    pub pdf: Option<PathBuf>,
    /// The fragment addresses picture n, counted from 0, as `{pictures_at}{n}`.
    pub pictures: Vec<PathBuf>,
    /// What the coach should check, in sentences of plain text.
    pub doubts: Vec<String>,
}

/// Never fails: whatever goes wrong is a doubt.
pub fn read(package: &Path, constants: &BTreeMap<String, String>, pictures_at: &str) -> Statement {
    let pdf = folder::find(package, &["pdf"]).map(|(_, file)| file);
    let doubt = match folder::find(package, &["tex", "md", "html", "txt"]) {
        Some((folder, file)) => {
            match apart(|| convert(Draft::new(folder, constants), &file, pictures_at)) {
                Some(statement) => return Statement { pdf, ..statement },
                None => Some("The statement could not be converted."),
            }
        }
        None => pdf.is_none().then_some("The package has no statement."),
    };
    Statement { pdf, doubts: Vec::from_iter(doubt.map(String::from)), ..Statement::default() }
}

/// The name that a LaTeX statement gives its problem, as plain text.
pub fn title(package: &Path) -> Option<String> {
    let (folder, file) = folder::find(package, &["tex"])?;
    let source = folder::text(&file).ok()?;
    let plain = source.lines().find_map(|line| {
        line.trim_start().strip_prefix('%')?.split_once("plainproblemname:").map(|it| it.1.into())
    });
    let drawn = || apart(|| latex::title(&source, &mut Draft::new(folder, &BTreeMap::new())))?;
    let title: String = plain.or_else(|| drawn().map(|html| clean::text(&html)))?;
    Some(Vec::from_iter(title.split_whitespace()).join(" ")).filter(|it| !it.is_empty())
}

fn convert(mut draft: Draft, file: &Path, pictures_at: &str) -> Statement {
    let html = match folder::text(file) {
        Ok(source) => Some(match folder::extension(file).as_str() {
            "tex" => latex::html(&source, &mut draft),
            "md" => markdown::html(&source, &mut draft),
            "html" => source,
            _ => format!("<pre class=\"prose\">{}</pre>", escaped(&source)),
        }),
        Err(cause) => {
            draft.doubt(format!("The statement cannot be read: {cause}."));
            None
        }
    };
    let html = html.map(|html| clean::html(&html, &mut draft, pictures_at));
    if html.as_ref().is_some_and(String::is_empty) {
        draft.doubt("The statement is empty.".into());
    }
    let html = html.filter(|it| !it.is_empty());
    Statement { html, pdf: None, pictures: draft.pictures, doubts: draft.doubts }
}

/// The parser of formulas recurses without a bound of its own, so it gets a stack that the longest
/// formula cannot fill. A library's panic ends only this thread.
fn apart<T: Send>(work: impl FnOnce() -> T + Send) -> Option<T> {
    let builder = thread::Builder::new().stack_size(256 << 20);
    thread::scope(|scope| builder.spawn_scoped(scope, work).ok()?.join().ok())
}
