//! A problem as teams read it: its statement, its samples and its limits. All are secret until the start.

use std::path::PathBuf;

use axum::Json;
use axum::extract::rejection::PathRejection;
use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use jiff::Timestamp;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::base::InputError;
use crate::base::text::start_of;
use crate::judging::sandbox::MIB;
use crate::practice::Practice;
use crate::service::{self, Kit, Service};
use crate::statement::Statement;
use crate::web::access::Party;
use crate::web::{ApiError, App};

/// A longer sample is for downloading.
const SAMPLE_BYTES: usize = 16 << 10;

pub fn files_at(service: &Service, base: &str, practice: &Practice, problem: usize) -> String {
    format!(
        "{base}/contests/{}/files/{}/{problem}",
        practice.id,
        service.token.file_pass(practice).reveal()
    )
}

pub fn statement<'a>(kit: &'a Kit, files_at: &str) -> &'a Statement {
    kit.statement(&format!("{files_at}/picture/"))
}

pub fn limits(kit: &Kit) -> Value {
    let package = &kit.problem.package;
    json!({"time_ms": kit.problem.time_limit().map(|it| it.as_millis() as u64), "memory_mib": package.memory / MIB,
           "source_kib": package.code >> 10, "interactive": package.is_interactive, "multi_pass": package.passes > 1,
           "languages": package.languages})
}

pub async fn show(
    app: State<App>,
    party: Party,
    path: Result<Path<(String, String)>, PathRejection>,
) -> Result<Json<Value>, ApiError> {
    let (Path((_, label)), Party { practice, team }) = (path?, party);
    if let Some(team) = team {
        practice.check_begun(team, Timestamp::now()).map_err(service::Error::Conflict)?;
    }
    let problem = practice.ghosts.problem_labelled(&label)?;
    let at = files_at(&app, &app.base_path, &practice, problem);
    let show = move |service: &Service| {
        let kit = service.kit(&practice, problem).map_err(|error| match error {
            service::Error::BadInput(_) => {
                InputError::new("this problem's package cannot be read", "tell the coach").into()
            }
            other => other,
        })?;
        let (package, statement) = (&kit.problem.package, statement(&kit, &at));
        let start =
            |path: Option<PathBuf>| Some(start_of(std::fs::File::open(path?).ok()?, SAMPLE_BYTES));
        let sample = |(name, files): (String, [_; 3])| {
            let [input, answer, interaction] = files.map(start);
            json!({"name": name, "input": input, "answer": answer, "interaction": interaction})
        };
        let samples =
            package.samples().into_iter().filter(|it| it.1.iter().any(Option::is_some)).map(sample);
        let download = |name: String| json!({"url": format!("{at}/download/{}", utf8_percent_encode(&name, NON_ALPHANUMERIC)), "name": name});
        Ok::<_, service::Error>(json!({
            "label": practice.ghosts.contest().problems[problem].label,
            "title": package.title,
            "limits": limits(&kit),
            "html": statement.html,
            "pdf": statement.pdf.as_ref().map(|_| format!("{at}/statement/problem.pdf")),
            "samples": Vec::from_iter(samples),
            "downloads": Vec::from_iter(package.downloads().into_keys().map(download)),
        }))
    };
    Ok(Json(app.call(show).await?))
}

/// The contest, the pass, the problem, the kind of file, and its name.
type FilePath = (u32, String, usize, String, String);

/// A picture cannot send a key, so its address has a pass.
pub async fn file(
    app: State<App>,
    path: Result<Path<FilePath>, PathRejection>,
) -> Result<Response, ApiError> {
    let Path((id, pass, problem, kind, name)) = path?;
    let base = app.base_path.clone();
    let read = move |service: &Service| {
        let practice = service.practices.get(id).ok()?.practice();
        (service.token.file_pass(&practice).is(&pass) && problem < practice.setup.codes.len())
            .then_some(())?;
        let kit = service.kit(&practice, problem).ok()?;
        let statement = statement(&kit, &files_at(service, &base, &practice, problem));
        let path = match &*kind {
            "picture" => statement.pictures.get(name.parse::<usize>().ok()?)?.clone(),
            "statement" => statement.pdf.clone()?,
            "download" => kit.problem.package.downloads().remove(&name)?,
            _ => return None,
        };
        let extension = path
            .extension()
            .filter(|_| kind != "download")
            .map(|it| it.to_string_lossy().to_lowercase());
        Some((extension.unwrap_or_default(), std::fs::read(path).ok()?))
    };
    let missing = || {
        ApiError::new(
            StatusCode::NOT_FOUND,
            InputError::new("there is no such file", "open the problem again"),
        )
    };
    let (extension, bytes) = app.call(read).await.ok_or_else(missing)?;
    let kind = match &*extension {
        "pdf" => "application/pdf",
        "png" => "image/png",
        "jpg" | "jpeg" => "image/jpeg",
        "gif" => "image/gif",
        "webp" => "image/webp",
        "svg" => "image/svg+xml",
        _ => "application/octet-stream",
    };
    // An SVG that is opened by itself could run a script. Browsers show no PDF in a sandbox.
    let policy = if extension == "pdf" {
        "frame-ancestors 'self'"
    } else {
        "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:"
    };
    let headers = [
        (header::CONTENT_TYPE, kind),
        (header::CONTENT_SECURITY_POLICY, policy),
        (header::CACHE_CONTROL, "private, max-age=60"),
    ];
    Ok((headers, bytes).into_response())
}
