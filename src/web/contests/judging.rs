//! What a team's page shows, and what the coach's shows of judging.

use std::path::Path;

use axum::Json;
use axum::extract::State;
use jiff::Timestamp;
use serde_json::{Value, json};

use super::public::Summary;
use super::{problems, submissions};
use crate::base::InputError;
use crate::judging::{Checked, Language, Languages, sandbox};
use crate::practice::{Placed, Practice, Source};
use crate::service::{self, Kit, Service, Token};
use crate::web::access::{Coach, Party};
use crate::web::rooms::ClockJson;
use crate::web::{ApiError, App};

/// The address of a team of the roster, which lists its contests.
pub fn home_path(base: &str, key: &str) -> String {
    format!("{base}/team#{key}")
}

pub fn team_path(base: &str, id: u32, key: &str) -> String {
    format!("{base}/contests/{id}/team#{key}")
}

/// A team's key, and the link that it is given.
pub(super) fn page_of(app: &App, practice: &Practice, team: usize) -> (Token, String) {
    let key = app.team_key(practice, team);
    let page = match app.club().team_in(practice, team) {
        Some(_) => home_path(&app.base_path, key.reveal()),
        None => team_path(&app.base_path, practice.id, key.reveal()),
    };
    (key, page)
}

pub async fn teams(app: State<App>, Coach(id): Coach) -> Result<Json<Vec<Value>>, ApiError> {
    let practice = app.practices.get(id)?.practice();
    let teams = practice.setup.teams.iter().enumerate().map(|(index, team)| {
        let (key, page) = page_of(&app, &practice, index);
        json!({"name": team.name, "key": key.reveal(), "page": page})
    });
    Ok(Json(teams.collect()))
}

pub async fn start(app: State<App>, party: Party) -> Result<Json<ClockJson>, ApiError> {
    let (id, seed) = (party.practice.id, party.practice.key_seed(party.team()?));
    let (practice, team) = app.call(move |it| it.start(id, &seed)).await?;
    Ok(Json(practice.clock_state_for(Some(team), Timestamp::now()).into()))
}

fn offered(languages: &Languages) -> Vec<Value> {
    let language = |it: &Language| {
        let tool = it.tool().and_then(Path::file_name).unwrap_or_default().to_string_lossy();
        let words = [
            ("{tool}", &*tool),
            ("{files}", "FILE"),
            ("{main}", "FILE"),
            ("{folder}", "."),
            ("{class}", "CLASS"),
            ("{memory}", "LIMIT"),
            ("{home}", "…"),
        ];
        let [compile, run] = [&it.compile, &it.run]
            .map(|it| words.iter().fold(it.clone(), |it, word| it.replace(word.0, word.1)));
        json!({"id": it.id, "name": it.name, "version": it.known_version(), "extensions": it.extensions, "compile": compile, "run": run})
    };
    languages.installed().map(language).collect()
}

pub async fn for_team(app: State<App>, party: Party) -> Result<Json<Value>, ApiError> {
    let team = party.team()?;
    let show = move |service: &Service| {
        let (practice, kits) = (&party.practice, service.kits(&party.practice).ok());
        let has_begun = practice.check_begun(team, Timestamp::now()).is_ok();
        let runs = practice.own_runs(&service.site());
        let cells = practice.own_cells(&runs, None);
        let problems = practice.ghosts.contest().problems.iter().zip(cells.of_team(team)).enumerate().map(|(index, (problem, cell))| {
            let kit = kits.as_ref().and_then(|it| it.all.get(index)?.clone()?.ok());
            json!({"label": problem.label, "title": practice.package_of(index).map(|it| &it.1).or(problem.title.as_ref()),
                   "has_package": practice.package_of(index).is_some(), "limits": kit.as_deref().map(problems::limits),
                   "solved": cell.solved.is_some(), "attempts": cell.attempts()})
        });
        let is_elsewhere =
            |it: &&Placed| it.run.team as usize == team && !matches!(it.source, Source::Judged(_));
        let other_runs = runs.iter().filter(is_elsewhere).map(|Placed { run, .. }| {
            json!({"problem": practice.ghosts.contest().problems[usize::from(run.problem)].label, "verdict": run.verdict,
                   "at": run.when.latest().map(|it| it.floor_to_second())})
        });
        let pass = if practice.window.is_some() {
            service.team_pass(practice, team)
        } else {
            service.token.pass(practice)
        };
        json!({
            "contest": Summary::new(practice, service.practices.title_for(practice, party.team), None).of_team(practice, party.team),
            "team": {"name": practice.setup.teams[team].name, "index": team, "is_on_the_roster": service.club().team_in(practice, team).is_some()},
            "pass": pass.reveal(),
            "has_begun": has_begun,
            "is_over": practice.is_over_for(party.team, Timestamp::now()),
            "trouble": practice.setup.packages.as_ref().and_then(|_| sandbox::check().err()).map(|it| it.cause().to_owned()),
            "languages": kits.as_ref().map_or_else(Vec::new, |it| offered(&it.languages)),
            "problems": Vec::from_iter(problems.filter(|_| has_begun)),
            "submissions": submissions::visible(&party),
            "other_runs": Vec::from_iter(other_runs),
        })
    };
    Ok(Json(app.call(show).await))
}

pub async fn for_coach(app: State<App>, Coach(id): Coach) -> Result<Json<Value>, ApiError> {
    let (practice, base) = (app.practices.get(id)?.practice(), app.base_path.clone());
    let show = move |service: &Service| {
        let kits = service.kits(&practice)?;
        let problems = kits
            .all
            .iter()
            .enumerate()
            .map(|(index, kit)| readiness(service, &base, &practice, index, kit.as_ref()));
        Ok::<_, service::Error>(json!({
            "trouble": sandbox::check().err().map(|it| it.to_string()),
            "languages": offered(&kits.languages),
            "problems": Vec::from_iter(problems),
            "queued": practice.programs().filter(|it| it.1.is_queued()).count(),
        }))
    };
    Ok(Json(app.call(show).await?))
}

fn readiness(
    service: &Service,
    base: &str,
    practice: &Practice,
    index: usize,
    kit: Option<&service::Result<std::sync::Arc<Kit>>>,
) -> Value {
    let (name, title) = practice.package_of(index).cloned().unzip();
    let mut shown = json!({"label": practice.ghosts.contest().problems[index].label, "package": name, "title": title, "state": "none", "notes": [], "solutions": []});
    let trouble = |error: &service::Error| json!([InputError::from(error.clone()).to_string()]);
    let kit = match kit {
        Some(Ok(kit)) => kit,
        Some(Err(error)) => {
            (shown["state"], shown["notes"]) = ("broken".into(), trouble(error));
            return shown;
        }
        None => return shown,
    };
    let statement = problems::statement(kit, &problems::files_at(service, base, practice, index));
    let solutions = kit.solutions.lock();
    let solution = |it: &Checked| match &it.report {
        Ok(report) => {
            json!({"name": it.name, "verdict": report.verdict, "cpu_ms": report.cpu_ms(), "is_miss": it.is_miss(), "expected": it.expected})
        }
        Err(error) => json!({"name": it.name, "not_run": error.cause()}),
    };
    let notes = kit
        .problem
        .package
        .notes
        .iter()
        .chain(&statement.doubts)
        .map(String::as_str)
        .chain(kit.problem.timing_note());
    (shown["limits"], shown["notes"], shown["solutions"]) =
        (problems::limits(kit), notes.collect(), solutions.iter().map(solution).collect());
    shown["state"] = match kit.soundness.get() {
        Some(Err(error)) => {
            shown["notes"] = trouble(error);
            "broken"
        }
        Some(Ok(())) if solutions.iter().any(Checked::is_miss) => "doubtful",
        Some(Ok(())) => "ready",
        None if kit.is_to_be_checked => "checking",
        None => "unchecked",
    }
    .into();
    shown
}
