//! The season and the library as JSON, for the commands and the API alike.

use jiff::Timestamp;
use serde::Serialize;
use serde_json::{Value, json};

use super::forecast::Forecast;
use super::strengths::Trend;
use super::{Club, Item, Mark, Outing, Place, Season, TeamResult, TeamSeason};

/// How many problems a team is told to upsolve.
pub const ADVISED: usize = 5;

#[derive(Serialize)]
pub struct Score {
    date: Timestamp,
    rank: u32,
    field: usize,
    solved: u32,
    penalty: i64,
    has_runs: bool,
}

impl Score {
    pub fn new(outing: &Outing) -> Self {
        let &Outing { date, rank, field, solved, penalty, .. } = outing;
        Self { date, rank, field, solved, penalty: penalty.minutes(), has_runs: outing.has_runs() }
    }
}

pub fn result(result: &TeamResult) -> impl Serialize {
    #[derive(Serialize)]
    struct Shown<'a> {
        id: Place,
        contest: &'a str,
        #[serde(flatten)]
        score: Score,
        rating: Option<i64>,
        field_rating: i64,
        is_linked: bool,
        upsolved: Vec<&'a str>,
        tried: Vec<&'a str>,
    }
    Shown {
        id: result.event.place,
        contest: &result.event.title,
        score: Score::new(result.outing()),
        rating: result.rating.map(|it| it.round() as i64),
        field_rating: result.event.strength.rating.round() as i64,
        is_linked: result.event.strength.is_linked,
        upsolved: result.labels(Mark::is_later).collect(),
        tried: result.labels(|it| it == Mark::Tried).collect(),
    }
}

pub fn season(season: &Season) -> impl Serialize {
    #[derive(Serialize)]
    struct Shown<'a, T> {
        target: Option<&'a str>,
        teams: Vec<T>,
    }
    Shown { target: season.target.as_deref(), teams: season.teams.iter().map(team).collect() }
}

fn team(team: &TeamSeason) -> impl Serialize {
    #[derive(Serialize)]
    struct Shown<'a, T> {
        team: &'a str,
        results: Vec<T>,
        upsolve_next: Vec<Value>,
        habits: Value,
        trend: Option<Trend>,
        forecast: Option<Forecast>,
    }
    let next = team.to_upsolve(ADVISED).into_iter().map(|(result, problem)| {
        let (event, outing) = (&result.event, result.outing());
        let shown = &event.record.problems[problem];
        json!({"id": event.place, "contest": event.title, "problem": shown.label, "title": shown.title,
               "solvers_above": outing.solvers_above[problem], "above": outing.above})
    });
    let habits = team.habits().map(|(habit, means)| {
        let means = means.map(|means| means.map(|it| (it * 100.0).round() / 100.0));
        (habit.key, json!(means.map(|[ours, theirs]| json!({"ours": ours, "theirs": theirs}))))
    });
    Shown {
        team: &team.name,
        results: team.results.iter().map(result).collect(),
        upsolve_next: next.collect(),
        habits: habits.collect(),
        trend: team.trend(),
        forecast: team.forecast,
    }
}

#[derive(Serialize)]
pub struct Listed<'a> {
    pub id: Place,
    pub title: &'a str,
    pub teams: usize,
    pub problems: usize,
    pub packages: usize,
    /// Nothing, if no team or school links it to the others.
    pub field_rating: Option<i64>,
    pub is_target: bool,
    /// Each team of the roster for which it is not fresh, and why.
    pub seen_by: Vec<(&'a str, String)>,
}

pub fn library<'a>(club: &'a Club, items: &[Item<'a>], season: &Season) -> Vec<Listed<'a>> {
    let listed = |item: &Item<'a>| {
        let contest = item.ghosts.contest();
        Listed {
            id: item.places[0],
            title: contest.shown_title(),
            teams: contest.teams.len(),
            problems: contest.problems.len(),
            packages: item.packages.map_or(0, |it| it.problems.iter().flatten().count()),
            field_rating: season
                .strength_of(item.places[0])
                .filter(|it| it.is_linked)
                .map(|it| it.rating.round() as i64),
            is_target: club.target.is_some_and(|it| item.places.contains(&it)),
            seen_by: club
                .teams()
                .filter_map(|it| Some((&*it.name, item.seen_in(&it.name, &it.members)?)))
                .collect(),
        }
    };
    items.iter().map(listed).collect()
}
