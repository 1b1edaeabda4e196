//! An old contest as uploaded files, with how to read them.

use axum::extract::Request;
use serde::Deserialize;

use super::ApiError;
use super::body::{File, RequestBody};
use crate::base::{Action, InputError};
use crate::contest::{ContestTime, limits};
use crate::formats::{self, ReadOptions, Reading, Source};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Upload {
    /// For a new contest.
    #[serde(default)]
    pub plan: String,
    /// The title, for want of one in the plan or the file.
    pub name: Option<String>,
    cells: Option<String>,
    table: Option<usize>,
    #[serde(default)]
    recount: bool,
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

impl Upload {
    pub fn read(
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
