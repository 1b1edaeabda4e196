//! Charts against the contest's clock, as SVG.
//!
//! Labels and dots are placed in percent and only lines are stretched, so a chart fits any width
//! with its text at full size. A line has at most [`GRID`] steps, however large the contest.

use std::fmt::{self, Write};

use askama::Template;

use crate::contest::history::History;
use crate::contest::standings::Cell;
use crate::contest::{Contest, ContestTime, Problem};

/// The side of the `viewBox` in which lines are drawn.
const GRID: f64 = 1000.0;

/// A part of a chart's width from the left, or of its height from the top.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Share(f64);

impl Share {
    fn on_grid(self) -> i32 {
        (self.0 * GRID).round() as i32
    }
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.1}%", self.0 * 100.0)
    }
}

pub struct Tick {
    pub at: Share,
    pub label: String,
}

#[derive(Clone, Copy)]
pub struct TimeAxis {
    pub end: ContestTime,
}

impl TimeAxis {
    pub fn at(&self, time: &ContestTime) -> Share {
        Share((time.millis() as f64 / self.end.millis().max(1) as f64).clamp(0.0, 1.0))
    }

    /// At most seven round times, from the start.
    pub fn ticks(&self) -> Vec<Tick> {
        const DAY: i64 = 24 * 60;
        const MINUTES: [i64; 11] = [1, 2, 5, 10, 15, 30, 60, 120, 240, 360, 720];
        let steps = MINUTES.into_iter().chain([1, 2, 5, 10, 30, 90].map(|days| days * DAY));
        let last = self.end.minutes();
        let step = steps.into_iter().find(|step| last / step <= 6).unwrap_or(last);
        let tick = |minute| {
            let time = ContestTime::from_minutes(minute);
            let label = if step < DAY { time.to_string() } else { format!("{} d", minute / DAY) };
            Tick { at: self.at(&time), label }
        };
        (0..=last).step_by(step as usize).map(tick).collect()
    }
}

/// Ranks, best at the top.
struct RankAxis {
    best: f64,
    worst: f64,
    is_logarithmic: bool,
}

impl RankAxis {
    /// The scale is logarithmic where the `usual` rank would be squeezed at the top.
    fn new(ranks: impl Iterator<Item = u32> + Clone, usual: u32) -> Self {
        let best = ranks.clone().min().unwrap_or(1);
        let worst = ranks.max().unwrap_or(1).max(best + 1);
        Self { best: best.into(), worst: worst.into(), is_logarithmic: usual * 8 < worst }
    }

    fn at(&self, rank: f64) -> Share {
        let scale = |rank: f64| if self.is_logarithmic { rank.ln() } else { rank };
        Share((scale(rank) - scale(self.best)) / (scale(self.worst) - scale(self.best)))
    }

    /// The best rank, and round ones that leave room for their labels.
    fn ticks(&self) -> Vec<Tick> {
        let round = (0..7).flat_map(|power| [1, 2, 5].map(|it| it * 10_u32.pow(power)));
        let ranks: Vec<u32> =
            match round.clone().find(|&step| self.worst - self.best <= f64::from(step) * 6.0) {
                Some(step) if !self.is_logarithmic => {
                    (0..=self.worst as u32).step_by(step as usize).collect()
                }
                _ => round.collect(),
            };
        let mut ticks = vec![Tick { at: Share(0.0), label: self.best.to_string() }];
        for rank in ranks {
            let at = self.at(rank.into());
            if ticks.last().is_some_and(|last| (last.at.0 + 0.1..=1.0).contains(&at.0)) {
                ticks.push(Tick { at, label: rank.to_string() });
            }
        }
        ticks
    }
}

/// A path that holds each height until the next point, and the last one to the right edge.
fn stairs(points: impl IntoIterator<Item = (Share, Share)>) -> String {
    let mut points = points.into_iter().map(|(x, y)| (x.on_grid(), y.on_grid())).peekable();
    let Some((x, mut height)) = points.next() else { return String::new() };
    let mut path = format!("M{x} {height}");
    while let Some((x, y)) = points.next() {
        if y != height && points.peek().is_none_or(|next| next.0 != x) {
            height = y;
            let _ = write!(path, "H{x}V{y}");
        }
    }
    path + &format!("H{GRID}")
}

/// One team's rank from its first solve. Until then it merely ties with all who have none.
#[derive(Template)]
#[template(path = "report/rank_chart.html")]
pub struct RankChart<'a> {
    time: TimeAxis,
    rank_ticks: Vec<Tick>,
    line: String,
    solves: Vec<Dot<'a>>,
    /// The best rank on the line, and when it was first held.
    pub best: (ContestTime, u32),
}

struct Dot<'a> {
    x: Share,
    y: Share,
    label: &'a str,
    time: ContestTime,
    rank: u32,
}

impl<'a> RankChart<'a> {
    pub fn new(contest: &'a Contest, history: &History, team: usize) -> Self {
        let time = TimeAxis { end: contest.end() };
        let own = history.solves.iter().filter(|solve| solve.team == team);
        let ranks = history.ranks_of(team);
        let index_at = |time| ranks.partition_point(|it| it.0 <= time).saturating_sub(1);
        let shown = &ranks[own.clone().next().map_or(0, |first| index_at(first.time))..];
        let halfway = ContestTime::from_millis(shown[0].0.millis().midpoint(time.end.millis()));
        let axis = RankAxis::new(shown.iter().map(|it| it.1), ranks[index_at(halfway)].1);
        let solves = own.map(|solve| {
            let (rank, label) =
                (ranks[index_at(solve.time)].1, &contest.problems[solve.problem].label);
            Dot { x: time.at(&solve.time), y: axis.at(rank.into()), label, time: solve.time, rank }
        });
        Self {
            time,
            rank_ticks: axis.ticks(),
            line: stairs(
                shown.iter().map(|(since, rank)| (time.at(since), axis.at((*rank).into()))),
            ),
            solves: solves.collect(),
            best: shown.iter().copied().min_by_key(|it| it.1).unwrap_or(ranks[0]),
        }
    }
}

/// A small chart for each problem of how many teams had solved it, all on one scale.
#[derive(Template)]
#[template(path = "report/solve_charts.html")]
pub struct SolveCharts<'a> {
    time: TimeAxis,
    panels: Vec<Panel<'a>>,
}

struct Panel<'a> {
    problem: &'a Problem,
    solvers: usize,
    first: Option<ContestTime>,
    line: String,
    /// Where the team solved it, and how many had done so earlier.
    own: Option<(Share, Share, usize)>,
}

impl<'a> SolveCharts<'a> {
    /// The solves among `own_cells` are marked.
    pub fn new(contest: &'a Contest, history: &History, own_cells: &[Cell]) -> Self {
        let time = TimeAxis { end: contest.end() };
        let mut times = vec![Vec::new(); contest.problems.len()];
        let counting = history.solves.iter().filter(|it| !contest.teams[it.team].disqualified);
        counting.for_each(|solve| times[solve.problem].push(solve.time));
        let most = times.iter().map(Vec::len).max().unwrap_or(0).max(1);
        let height = |solvers: usize| Share(1.0 - solvers as f64 / most as f64);
        let panel = |(index, (problem, times)): (usize, (_, &Vec<ContestTime>))| {
            let counts = (0..).zip([&ContestTime::ZERO].into_iter().chain(times));
            let own = own_cells.get(index).and_then(|cell| cell.solved).map(|own| {
                let until = times.partition_point(|&it| it <= own);
                (time.at(&own), height(until), times.partition_point(|&it| it < own))
            });
            let line = stairs(counts.map(|(solvers, since)| (time.at(since), height(solvers))));
            Panel { problem, solvers: times.len(), first: times.first().copied(), line, own }
        };
        Self { time, panels: contest.problems.iter().zip(&times).enumerate().map(panel).collect() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(ticks: Vec<Tick>) -> String {
        ticks.into_iter().map(|tick| tick.label).collect::<Vec<_>>().join(", ")
    }

    #[test]
    fn time_ticks_are_round_for_any_length() {
        let ticks = |minutes| labels(TimeAxis { end: ContestTime::from_minutes(minutes) }.ticks());
        assert_eq!(ticks(0), "0:00");
        assert_eq!(ticks(312), "0:00, 1:00, 2:00, 3:00, 4:00, 5:00");
        assert_eq!(ticks(30 * 24 * 60), "0 d, 5 d, 10 d, 15 d, 20 d, 25 d, 30 d");
    }

    #[test]
    fn rank_ticks_are_whole_and_within_the_range() {
        let ticks = |ranks: [u32; 3]| labels(RankAxis::new(ranks.into_iter(), ranks[1]).ticks());
        assert_eq!(ticks([1, 1, 1]), "1, 2");
        assert_eq!(ticks([1, 60, 110]), "1, 20, 40, 60, 80, 100");
        assert_eq!(ticks([1, 4, 130]), "1, 2, 5, 10, 20, 50, 100");
        assert_eq!(ticks([1980, 2200, 2430]), "1980, 2100, 2200, 2300, 2400");
    }

    #[test]
    fn a_line_is_short_however_many_points_it_has() {
        let points = (0..=100_000).map(|at| Share(f64::from(at) / 1e5));
        let line = stairs(points.map(|share| (share, share)));
        assert!(line.len() < 10_000 && line.ends_with("H1000V1000H1000"), "{line}");
    }
}
