//! A team's submission, in the form that DOMjudge's client posts.

use std::path::Path;

use axum::Json;
use axum::extract::{Request, State};
use jiff::Timestamp;
use serde_json::{Value, json};

use crate::base::InputError;
use crate::base::text::{listed, quoted};
use crate::formats::clics::{self, Submission};
use crate::judging::Languages;
use crate::practice::own_id;
use crate::service::{NewProgram, Service, no_such_program};
use crate::web::access::Party;
use crate::web::body::{File, RequestBody};
use crate::web::{ApiError, App};

pub async fn submit(
    app: State<App>,
    party: Party,
    request: Request,
) -> Result<Json<Value>, ApiError> {
    let (team, practice, zone) = (party.team()?, party.practice, app.time_zone.clone());
    let body = RequestBody::with_a_source(request).await?;
    // The judge finds the entry point itself.
    let [code, problem, language, _] =
        body.files(["code[]", "problem", "language", "entry_point"]).await?;
    let (Some(problem), Some(language)) = (text(&problem), text(&language)) else {
        let remedy =
            "post a multipart form with problem, language and code[], as DOMjudge's submit does";
        return Err(InputError::new("the form lacks the problem or the language", remedy).into());
    };
    let [file] = <[File; 1]>::try_from(code).map_err(|files| {
        let cause = format_args!("a submission is one source file, and this has {}", files.len());
        InputError::new(cause, "put the whole program in one file, and send that")
    })?;

    let submit = move |service: &Service| {
        let problems = &practice.ghosts.contest().problems;
        let ids = clics::problem_ids(problems);
        let index = ids.iter().position(|it| *it == problem);
        let index = index.map_or_else(|| practice.ghosts.problem_labelled(&problem), Ok)?;
        let languages = &service.kits(&practice)?.languages;
        let program = NewProgram {
            problem: problems[index].label.clone(),
            filename: name_in(&language, file.name.unwrap_or_default(), languages)?,
            source: file.bytes.into(),
            tag: None,
        };
        let (practice, id) = service.submit(practice.id, &practice.key_seed(team), program)?;
        let run = practice.runs.get(&id).ok_or_else(no_such_program)?;
        // The client prints it as it comes, and cannot read a "Z" before Python 3.11.
        let time = Timestamp::now()
            .to_zoned_datetime(zone)
            .strftime("%Y-%m-%dT%H:%M:%S%.3f%:z")
            .to_string();
        Ok(Json(json!(Submission {
            id: &id.to_string(),
            language_id: &language,
            problem_id: &ids[index],
            team_id: &own_id(team),
            time: &time,
            contest_time: &clics::reltime(run.time),
            ..Submission::default()
        })))
    };
    app.call(submit).await
}

fn text(field: &[File]) -> Option<String> {
    Some(String::from_utf8_lossy(&field.first()?.bytes).into_owned())
}

/// The judge goes by a file's ending, and the team may have named another language.
fn name_in(language: &str, name: String, languages: &Languages) -> Result<String, InputError> {
    let ending = languages.get(language).and_then(|it| it.extensions.first()).ok_or_else(|| {
        InputError::new(
            format_args!("there is no language {}", quoted(language)),
            format_args!("use one of {}", listed(languages.installed().map(|it| &it.id))),
        )
    })?;
    if languages.of_file(&name).is_some_and(|it| it.id == language) {
        return Ok(name);
    }
    Ok(format!("{}.{ending}", Path::new(&name).file_stem().unwrap_or_default().display()))
}
