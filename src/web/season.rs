//! The club over HTTP: the season for all, the roster and the library for its coach, and a team's own list.

use axum::extract::rejection::{PathRejection, QueryRejection};
use axum::extract::{Path, Query, Request, State};
use axum::http::header;
use axum::response::IntoResponse;
use axum::routing::{get, post};
use axum::{Json, Router};
use jiff::Timestamp;
use serde_json::{Value, json};

use super::access::{Bearer, ClubCoach, OnTheRoster};
use super::background::in_background;
use super::body::RequestBody;
use super::contests::{home_path, team_path};
use super::turns::Lane;
use super::upload::{self, Upload, Uploaded, as_field};
use super::{ApiError, App};
use crate::base::InputError;
use crate::base::dates::Moment;
use crate::base::names::folded;
use crate::contest::limits;
use crate::practice::{Practice, Stage};
use crate::season::{
    Change, Changed, ClubTeam, NewBoard, Place, Record, Season, json as season_json,
};
use crate::service::{self, Service};

pub fn routes() -> Router<App> {
    Router::new()
        .route("/api/v1/season", get(results).post(change))
        .route("/api/v1/season/desk", get(desk))
        .route("/api/v1/season/boards", post(add_board))
        .route("/api/v1/season/boards/{board}", get(rows))
        .route("/api/v1/team", get(team))
}

fn private(value: Value) -> impl IntoResponse {
    ([(header::CACHE_CONTROL, "no-store")], Json(value))
}

async fn results(app: State<App>, lane: Lane) -> impl IntoResponse {
    let write = |it: &Season| Json(season_json::season(it)).into_response();
    app.replies.get(lane, app.season_in_turn(lane).await, "season", write).await
}

async fn change(
    app: State<App>,
    ClubCoach(bearer): ClubCoach,
    request: Request,
) -> Result<Json<Changed>, ApiError> {
    let body = RequestBody::read(request, limits::BYTES, "give less").await?;
    let change =
        in_background(move || body.json(r#"{"add_team": {"name": "Owls", "members": ["ann"]}}"#))
            .await?;
    // It names this machine's files.
    if bearer != Bearer::Operator && matches!(change, Change::AddBoard(_)) {
        return Err(
            InputError::new("\"add_board\" is for the command line", "upload the board").into()
        );
    }
    Ok(Json(app.call(|it| it.change_club(change)).await.map_err(ApiError::with_data)?))
}

async fn add_board(
    app: State<App>,
    _: ClubCoach,
    query: Result<Query<Upload>, QueryRejection>,
    request: Request,
) -> Result<Json<Value>, ApiError> {
    let (Query(upload), files) = (query?, upload::files(request).await?);
    let Uploaded { ghosts, start, notes } = upload.read(files, None).await?;
    let add = move |service: &Service| {
        let board = NewBoard {
            ghosts,
            title: None,
            start: start.map(Moment),
            date: None,
            packages: None,
            problems: None,
            rows: None,
        };
        let Changed { said, board } = service.change_club(Change::AddBoard(Box::new(board)))?;
        let notes = notes.iter().map(|it| it.worded(|_| None));
        Ok::<_, service::Error>(
            json!({"said": said, "board": board, "notes": Vec::from_iter(notes)}),
        )
    };
    Ok(Json(app.call(add).await.map_err(|error| ApiError::worded(error, as_field))?))
}

/// A board's rows, and which are our teams' or have their names.
async fn rows(
    app: State<App>,
    _: ClubCoach,
    path: Result<Path<Place>, PathRejection>,
) -> Result<impl IntoResponse, ApiError> {
    let Path(place) = path?;
    let show = move |service: &Service| {
        let club = service.club();
        let (_, board) = club.board(place)?;
        let (rows, teams) = (board.rows(), &board.ghosts.contest().teams);
        let team = |team: &ClubTeam| {
            let own = board.entrant(&team.name).map(|it| board.entrants[it].row);
            let is_it = |row: usize| match board.entrants.is_empty() {
                true => folded(&teams[row].name) == folded(&team.name),
                false => Some(row) == own,
            };
            json!({"name": team.name, "row": rows.iter().find(|it| is_it(it.0)).map(|it| &it.1)})
        };
        let (ours, words) =
            (Vec::from_iter(club.teams().map(team)), Vec::from_iter(rows.iter().map(|it| &it.1)));
        Ok::<_, InputError>(json!({"rows": words, "teams": ours, "date": board.date}))
    };
    Ok(private(app.call(show).await?))
}

async fn desk(app: State<App>, _: ClubCoach) -> impl IntoResponse {
    let base = app.base_path.clone();
    let show = move |service: &Service| {
        let (club, practices, now) = (service.club(), service.practices.all(), Timestamp::now());
        let team = |team: &ClubTeam| json!({"name": team.name, "members": team.members, "page": home_path(&base, service.token.team_key(team).reveal())});
        let open = practices.iter().rev().filter(|it| it.is_in_the_season() && !it.is_final(now)).map(|it| {
            json!({"id": it.id, "title": it.title(), "progress": it.progress(None, now), "key": service.token.coach_key(it).reveal()})
        });
        json!({
            "key": service.token.club_key().reveal(),
            "teams": Vec::from_iter(club.teams().map(team)),
            "open": Vec::from_iter(open),
            "library": season_json::library(&club, &club.library(&practices, now), &service.season()),
        })
    };
    private(app.call(show).await)
}

/// A team's contests, the latest first.
async fn team(app: State<App>, OnTheRoster(team): OnTheRoster) -> impl IntoResponse {
    let base = app.base_path.clone();
    let show = move |service: &Service| {
        let (season, key, now) =
            (service.season(), service.token.team_key(&team), Timestamp::now());
        let results = season.team(&team.name).map_or(&[][..], |it| &it.results);
        let (club, practices) = (service.club(), service.practices.all());
        let is_ours = |practice: &Practice| {
            (0..practice.setup.teams.len()).find(|&it| club.team_in(practice, it) == Some(&team))
        };
        let mut contests = Vec::new();
        for (practice, index) in practices.iter().rev().filter_map(|it| Some((it, is_ours(it)?))) {
            let title = service.practices.title_for(practice, Some(index));
            let mut contest = json!({"id": Place::Practice(practice.id), "title": title, "page": team_path(&base, practice.id, key.reveal()),
                "progress": practice.progress(Some(index), now), "is_over": practice.is_over_for(Some(index), now)});
            // The team knows its own result before the season does.
            if practice.has_open_window() && practice.is_over_for(Some(index), now) {
                let key = practice.view_key(Some(index), &service.site(), now);
                let view = Some(practice.view(&key)).filter(|it| it.stage == Stage::Final);
                let own = view.and_then(|view| {
                    Record::of_view(practice, view).outings.into_iter().find(|it| it.0 == index)
                });
                contest["result"] = json!(own.map(|it| season_json::Score::new(&it.1)));
            }
            contests.push(contest);
        }
        let results = Vec::from_iter(results.iter().rev().map(season_json::result));
        json!({"name": team.name, "members": team.members, "contests": contests, "results": results})
    };
    private(app.call(show).await)
}
