//! The season's pages. Anyone may see its results. The coach's page and a team's own are empty
//! frames, whose scripts take the key from the address.

use std::collections::HashMap;

use askama::Template;
use axum::extract::{Query, State};
use axum::response::Response;
use axum::routing::{MethodRouter, get};
use jiff::Timestamp;

use super::visit::{Outcome, Pager, Visit, render, report_page, respond};
use super::{format, links};
use crate::base::text::quoted;
use crate::formats::board::{CHOICES, Named};
use crate::practice::{Ghosts, own_id};
use crate::report;
use crate::season::json::ADVISED;
use crate::season::{Event, HABITS, Mark, Place, Season, TeamResult, TeamSeason};
use crate::web::App;
use crate::web::turns::Lane;

/// The chart's own units.
const WIDTH: f64 = 300.0;
const HEIGHT: f64 = 100.0;

/// The season, and the teams that the `team` parameter asks for.
pub struct Look<'a> {
    visit: &'a Visit<'a>,
    season: &'a Season,
    teams: Vec<&'a TeamSeason>,
    /// In which those took part, the latest first.
    events: Vec<&'a Event>,
}

pub fn with_season(show: fn(&Look<'_>) -> Outcome) -> MethodRouter<App> {
    get(
        move |State(app): State<App>, lane: Lane, Query(query): Query<HashMap<String, String>>| async move {
            let turn = app.turns.take(lane).await;
            turn.run(move || {
                let season = app.season();
                respond(&app, String::new(), query, |visit| show(&Look::new(visit, &season)?))
            })
            .await
        },
    )
}

impl<'a> Look<'a> {
    fn new(visit: &'a Visit<'a>, season: &'a Season) -> Result<Self, Box<Response>> {
        let events = season.events.iter().rev().map(|it| &**it);
        let name = visit.text("team");
        if name.is_empty() {
            return Ok(Self {
                visit,
                season,
                teams: season.teams.iter().collect(),
                events: events.collect(),
            });
        }
        let missing =
            || visit.missing(&format!("The club has no team called {}.", quoted(name)), "");
        let team = season.team(name).ok_or_else(missing)?;
        Ok(Self {
            visit,
            season,
            teams: vec![team],
            events: events.filter(|it| team.result_in(it).is_some()).collect(),
        })
    }

    /// The team that is shown alone, if one is.
    fn only(&self) -> Option<&TeamSeason> {
        self.teams.first().copied().filter(|_| !self.visit.text("team").is_empty())
    }

    fn advised(&self) -> usize {
        if self.teams.len() == 1 { 2 * ADVISED } else { 3 }
    }

    fn has_unlinked(&self) -> bool {
        self.events.iter().any(|it| !it.strength.is_linked)
    }

    fn date(&self, date: &Timestamp) -> String {
        self.visit
            .calendar
            .date(date.as_second().try_into().unwrap_or(0))
            .strftime("%-d %b %Y")
            .to_string()
    }

    /// As many contests as keep the page to about this many results.
    fn page_of_events(&self, results: usize) -> (Vec<&'a Event>, Pager) {
        let pager = self.visit.pager(
            self.events.len(),
            (results / self.teams.len().max(1)).clamp(2, 30),
            None,
        );
        (pager.cut(self.events.iter().copied()), pager)
    }
}

fn of_team(path: &str, team: Option<&TeamSeason>) -> String {
    let query = links::query(&[("team", team.map_or("", |it| &it.name))]);
    format!("{path}{}", query.trim_end_matches('?'))
}

fn debrief_of(team: &TeamSeason, result: &TeamResult) -> String {
    match result.event.place {
        Place::Practice(id) => format!("/contests/{id}/debrief/{}", own_id(result.entrant())),
        place => format!(
            "/season/debrief{}",
            links::query(&[("contest", &place.to_string()), ("team", &team.name)])
        ),
    }
}

/// Ratings from contest to contest, on one scale for all teams.
struct Chart {
    low: f64,
    high: f64,
    /// Where each contest is, from left to right.
    across: foldhash::HashMap<Place, f64>,
}

impl Chart {
    fn new(look: &Look<'_>) -> Option<Self> {
        let ratings = look.teams.iter().flat_map(|it| &it.results).filter_map(|it| it.rating);
        let (low, high) = (ratings.clone().reduce(f64::min)?, ratings.reduce(f64::max)?);
        let last = (look.events.len() - 1) as f64;
        let spot =
            |index: f64| if last == 0.0 { WIDTH / 2.0 } else { WIDTH * (1.0 - index / last) };
        Some(Self {
            low: (low / 100.0).ceil() * 100.0 - 100.0,
            high: (high / 100.0).floor() * 100.0 + 100.0,
            across: look
                .events
                .iter()
                .zip(0..)
                .map(|(it, index)| (it.place, spot(index.into())))
                .collect(),
        })
    }

    /// From the top, if the chart reaches that far.
    fn height_of(&self, rating: f64) -> Option<i32> {
        (self.low..=self.high)
            .contains(&rating)
            .then(|| (HEIGHT * (self.high - rating) / (self.high - self.low)) as i32)
    }

    /// The paths of a team's line, of its dots in linked fields, and of those in the others.
    fn paths(&self, team: &TeamSeason) -> [String; 3] {
        let points = team.results.iter().filter_map(|it| {
            Some((
                (self.across[&it.event.place] as i32, self.height_of(it.rating?)?),
                it.event.strength.is_linked,
            ))
        });
        let mut points = Vec::from_iter(points);
        points.sort_unstable();
        let mut paths: [String; 3] = Default::default();
        for ((x, y), is_linked) in points {
            paths[0] += &format!("{}{x} {y}", if paths[0].is_empty() { 'M' } else { 'L' });
            paths[if is_linked { 1 } else { 2 }] += &format!("M{x} {y}h0");
        }
        paths
    }
}

/// Whether a habit is clearly better or worse than that of the teams near it.
fn tone([ours, theirs]: &[f64; 2], is_more_better: &bool) -> &'static str {
    match (ours - theirs).abs() > (0.2 * theirs).max(0.3) {
        true if (ours > theirs) == *is_more_better => "good",
        true => "bad",
        false => "",
    }
}

#[derive(Template)]
#[template(path = "season.html")]
struct Results<'a> {
    visit: &'a Visit<'a>,
    look: &'a Look<'a>,
    chart: Option<Chart>,
    events: Vec<&'a Event>,
    pager: Pager,
}

pub fn results(look: &Look<'_>) -> Outcome {
    let (events, pager) = look.page_of_events(1000);
    render(&Results { visit: look.visit, look, chart: Chart::new(look), events, pager })
}

#[derive(Template)]
#[template(path = "season_upsolving.html")]
struct Upsolving<'a> {
    visit: &'a Visit<'a>,
    look: &'a Look<'a>,
    events: Vec<&'a Event>,
    pager: Pager,
}

pub fn upsolving(look: &Look<'_>) -> Outcome {
    let (events, pager) = look.page_of_events(60);
    render(&Upsolving { visit: look.visit, look, events, pager })
}

/// A mark's class, its sign and its meaning.
fn mark(mark: &Mark) -> [&'static str; 3] {
    match mark {
        Mark::Solved => ["solved", "✓", "solved in the contest"],
        Mark::Upsolved => ["later", "+", "solved later"],
        Mark::Ticked => ["later ticked", "+", "solved later"],
        Mark::Tried => ["tried", "✕", "tried"],
        Mark::Untouched => ["untouched", "", "untouched"],
    }
}

/// For a contest that was entered elsewhere. A practice has its own.
pub async fn debrief(
    State(app): State<App>,
    lane: Lane,
    Query(query): Query<HashMap<String, String>>,
) -> Response {
    let season = app.season_in_turn(lane).await;
    let entrant = || {
        let place = query.get("contest")?.trim().parse().ok()?;
        let results = &season.team(query.get("team")?.trim())?.results;
        let result = results.iter().find(|it| it.event.place == place)?;
        let board = app.club().board(place).ok()?.1;
        let row = board.entrants.get(result.entrant())?.row;
        (!board.ghosts.contest().teams[row].disqualified).then_some((board.ghosts, row))
    };
    let Some((ghosts, row)) = entrant() else {
        return respond(&app, String::new(), query, |visit| {
            Look::new(visit, &season)?;
            Err(visit.missing("The season has no such result.", ""))
        });
    };
    let page = move |it: &Ghosts| report_page(report::debrief(it.contest(), row));
    app.replies.get(lane, ghosts, format!("debrief {row}"), page).await
}

#[derive(Template)]
#[template(path = "season_coach.html")]
struct Coach<'a> {
    visit: &'a Visit<'a>,
    choices: &'static [Named],
}

pub fn coach(visit: &Visit<'_>) -> Outcome {
    render(&Coach { visit, choices: CHOICES })
}

#[derive(Template)]
#[template(path = "season_team.html")]
struct Team<'a> {
    visit: &'a Visit<'a>,
}

pub fn team(visit: &Visit<'_>) -> Outcome {
    render(&Team { visit })
}
