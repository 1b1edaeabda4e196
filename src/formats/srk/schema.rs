//! The parts of an srk file that are read. Only what scoring needs is required.

use serde::{Deserialize, Serialize};

use crate::base::Verdict;
use crate::base::json::{self, Flag, Text};
use crate::base::text::quoted;
use crate::contest::ContestTime;

#[derive(Deserialize)]
pub struct Ranklist<'a> {
    #[serde(borrow)]
    pub contest: Header<'a>,
    #[serde(default, deserialize_with = "json::list")]
    pub problems: Vec<Problem<'a>>,
    #[serde(deserialize_with = "json::list")]
    pub rows: Vec<Row<'a>>,
    pub markers: Option<Vec<Marker<'a>>>,
    pub sorter: Option<Sorter<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Header<'a> {
    #[serde(borrow)]
    pub title: Text<'a>,
    pub start_at: Text<'a>,
    pub duration: Option<Duration>,
    pub frozen_duration: Option<Duration>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Problem<'a> {
    #[serde(borrow)]
    pub alias: Text<'a>,
    pub title: Text<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Marker<'a> {
    #[serde(borrow)]
    pub id: Text<'a>,
    pub label: Text<'a>,
}

#[derive(Deserialize)]
pub struct Sorter<'a> {
    pub algorithm: String,
    #[serde(borrow)]
    pub config: Option<Config<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Config<'a> {
    pub penalty: Option<Duration>,
    #[serde(borrow)]
    pub no_penalty_results: Option<Vec<Text<'a>>>,
    pub time_precision: Option<Unit>,
    pub time_rounding: Option<Direction>,
    pub ranking_time_precision: Option<Unit>,
    pub ranking_time_rounding: Option<Direction>,
}

#[derive(Deserialize)]
pub struct Row<'a> {
    #[serde(borrow)]
    pub user: User<'a>,
    pub score: Option<Score>,
    #[serde(default, deserialize_with = "json::list")]
    pub statuses: Vec<Status<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct User<'a> {
    #[serde(borrow)]
    pub id: Text<'a>,
    pub name: Text<'a>,
    pub organization: Text<'a>,
    pub official: Option<Flag>,
    pub marker: Option<Text<'a>>,
    pub markers: Option<Vec<Text<'a>>>,
}

#[derive(Clone, Copy, Deserialize)]
pub struct Score {
    pub value: f64,
    pub time: Option<Duration>,
}

#[derive(Deserialize)]
pub struct Status<'a> {
    pub result: Option<Outcome>,
    pub time: Option<Duration>,
    pub tries: Option<u32>,
    pub score: Option<f32>,
    #[serde(borrow)]
    pub solutions: Option<Box<[Solution<'a>]>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, Serialize)]
#[serde(try_from = "Text")]
pub enum Outcome {
    #[serde(rename = "FB")]
    FirstSolve,
    #[serde(rename = "AC")]
    Solved,
    #[serde(rename = "RJ")]
    Rejected,
    #[serde(rename = "?")]
    Frozen,
}

/// Files name a cell's last verdict too, where the specification has only `RJ`.
impl TryFrom<Text<'_>> for Outcome {
    type Error = String;

    fn try_from(text: Text<'_>) -> Result<Self, String> {
        match Verdict::named(text.as_str()) {
            Some(Verdict::Accepted) => Ok(Self::Solved),
            Some(Verdict::Pending) => Ok(Self::Frozen),
            Some(_) => Ok(Self::Rejected),
            None if text.as_str() == "UKE" => Ok(Self::Rejected),
            None => Err(format!("{} is not a result", quoted(text.as_str()))),
        }
    }
}

#[derive(Deserialize)]
pub struct Solution<'a> {
    #[serde(borrow)]
    pub result: Text<'a>,
    pub time: Duration,
}

#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(from = "(f64, Unit)", into = "(i64, Unit)")]
pub struct Duration(pub ContestTime);

impl From<(f64, Unit)> for Duration {
    fn from((count, unit): (f64, Unit)) -> Self {
        let millis = count * unit.span().millis() as f64;
        Self(ContestTime::from_millis(millis.round() as i64))
    }
}

impl From<Duration> for (i64, Unit) {
    fn from(Duration(time): Duration) -> Self {
        match time {
            _ if time.is_whole_minutes() => (time.minutes(), Unit::Min),
            _ if time == time.floor_to_second() => (time.seconds(), Unit::S),
            _ => (time.millis(), Unit::Ms),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Unit {
    Ms,
    S,
    Min,
    H,
    D,
}

impl Unit {
    fn span(self) -> ContestTime {
        match self {
            Self::Ms => ContestTime::from_millis(1),
            Self::S => ContestTime::SECOND,
            Self::Min => ContestTime::MINUTE,
            Self::H => ContestTime::from_minutes(60),
            Self::D => ContestTime::from_minutes(24 * 60),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    Floor,
    Ceil,
    Round,
}
