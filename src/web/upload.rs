//! An old contest as uploaded files, with how to read them. Another process does the reading.

use std::io::{self, BufRead, BufWriter, Write};

use axum::extract::Request;
use axum::http::StatusCode;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::background::in_background;
use super::body::{File, RequestBody};
use super::{ApiError, apart};
use crate::base::{Action, InputError, Message};
use crate::contest::{ContestTime, limits};
use crate::formats::{self, ReadOptions, Reading, Source};
use crate::practice::Ghosts;

/// As the program's only argument, it asks for [`read_for_server`].
pub const READER: &str = "--read-upload";

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Upload {
    /// For a new contest.
    #[serde(default)]
    pub plan: String,
    /// The title, for want of one in the plan or the file.
    name: Option<String>,
    cells: Option<String>,
    table: Option<usize>,
    #[serde(default)]
    recount: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Uploaded {
    pub ghosts: Ghosts,
    pub start: Option<Timestamp>,
    pub notes: Vec<Message>,
}

/// The reader's first line of input. The files' bytes follow it.
#[derive(Serialize, Deserialize)]
struct Order {
    upload: Upload,
    length_ms: Option<i64>,
    /// Names and sizes.
    files: [Vec<(Option<String>, usize)>; 2],
}

/// The form's fields and the route's parameters have the same names, so this suits both.
pub fn as_field(action: &Action) -> Option<String> {
    let how = match action {
        Action::SetCells(Some(words)) => &format!("Cells set to {words}"),
        Action::SetCells(None) => "Cells set",
        Action::ChooseTable => "Table set to its number",
        Action::SetDuration => "a Duration",
        Action::Recount => "Recount set",
        Action::GiveResults => "that as Results",
        _ => return None,
    };
    Some(format!("upload the file with {how}"))
}

/// The contest's files, and those with its final results.
pub async fn files(request: Request) -> Result<[Vec<File>; 2], ApiError> {
    let body = RequestBody::read(request, limits::BYTES, "give just the scoreboard or the feed");
    Ok(body.await?.files(["file", "results"]).await?)
}

/// What the other process runs.
pub fn read_for_server() -> io::Result<()> {
    let (upload, length, files) = apart::enter(|input| {
        let (mut line, mut files) = (String::new(), [Vec::new(), Vec::new()]);
        input.read_line(&mut line)?;
        let order: Order = serde_json::from_str(&line)?;
        for (files, listed) in files.iter_mut().zip(order.files) {
            for (name, size) in listed {
                let mut bytes = vec![0; size];
                io::Read::read_exact(input, &mut bytes)?;
                files.push(File { name, bytes: bytes.into() });
            }
        }
        Ok((order.upload, order.length_ms.map(ContestTime::from_millis), files))
    })?;
    let uploaded = upload.reading(files, length).and_then(|mut reading| {
        let (on_reading, start) = (std::mem::take(&mut reading.notes), reading.contest.start);
        let (ghosts, notes) = Ghosts::read(reading, upload.name);
        // The name may have become the title.
        limits::check(ghosts.contest())?;
        Ok(Uploaded { ghosts, start, notes: [on_reading, notes].concat() })
    });
    let mut out = BufWriter::new(io::stdout().lock());
    serde_json::to_writer(&mut out, &uploaded)?;
    out.flush()
}

impl Upload {
    pub async fn read(
        self,
        files: [Vec<File>; 2],
        length: Option<ContestTime>,
    ) -> Result<Uploaded, ApiError> {
        let bug = |error| {
            let error = InputError::new(error, "upsolve has a bug here; report it with the file");
            ApiError::new(StatusCode::INTERNAL_SERVER_ERROR, error)
        };
        let list =
            |files: &Vec<File>| files.iter().map(|it| (it.name.clone(), it.bytes.len())).collect();
        let length_ms = length.map(ContestTime::millis);
        let order = Order { upload: self, length_ms, files: files.each_ref().map(list) };
        let mut input = vec![(serde_json::to_string(&order).map_err(bug)? + "\n").into()];
        input.extend(files.into_iter().flatten().map(|it| it.bytes));
        let output = apart::run(READER, input).await?;
        let uploaded: Result<_, InputError> =
            in_background(move || serde_json::from_slice(&output)).await.map_err(bug)?;
        uploaded.map_err(|error| ApiError::worded(error.into(), as_field))
    }

    fn reading(
        &self,
        [files, results]: [Vec<File>; 2],
        length: Option<ContestTime>,
    ) -> Result<Reading, InputError> {
        let cells = self.cells.as_deref().map(str::parse).transpose();
        let options = ReadOptions {
            length,
            cells: cells
                .map_err(|it| InputError::new("Cells is not understood", it))?
                .unwrap_or_default(),
            table: self.table,
            recount: self.recount,
            ..ReadOptions::default()
        };
        let open = |file: &File| Source::from_reader(&*file.bytes, Some(file.bytes.len() as u64));
        let name = |(file, number): (&File, _)| {
            file.name.as_deref().map_or_else(|| format!("file {number}"), |it| format!("{it:.200}"))
        };
        let mut reading = match &files[..] {
            [] => return Err(InputError::new("there is no file", "send it as the part \"file\"")),
            [only] => formats::read(open(only)?, &options)?,
            _ => {
                let names = Vec::from_iter(files.iter().zip(1..).map(name));
                formats::read_several(&names, |index| open(&files[index]), &options)?
            }
        };
        if results.len() > 1 {
            return Err(InputError::new("there are several Results", "send one final scoreboard"));
        }
        if let Some(results) = results.first() {
            let notes =
                open(results).and_then(|it| formats::add_results(&mut reading, it, &options));
            reading.notes.extend(notes.map_err(|it| it.at("Results"))?);
        }
        Ok(reading)
    }
}
