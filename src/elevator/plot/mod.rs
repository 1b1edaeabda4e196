//! Draws two round trips of one car as a self-contained SVG, of a few kilobytes for any building.
//!
//! Direction shows in shape and in words as well as in colour.

mod captions;

use std::fmt::{self, Display, Write};

use self::captions::{waiting_minutes, word};
use super::{Direction, Landing, Ride};
use crate::base::limits::elevator::PLOTTED_FLOORS;
use crate::base::text::grouped;
use crate::base::{InputError, ui_file};

/// Above this the dots of single stops run together.
const HIGHEST_DOTTED_TOP: u64 = 30;
const ROUND_TRIPS: u64 = 2;

// Lengths in pixels.
const WIDTH: f64 = 860.0;
const HEIGHT: f64 = 520.0;
const MARGIN: f64 = 24.0;
const TOP_Y: f64 = 100.0;
const LOBBY_Y: f64 = 330.0;
const STRIP_Y: f64 = 356.0;
const STRIP_HEIGHT: f64 = 24.0;
const LINE_HEIGHT: f64 = 24.0;
const CHARACTER_WIDTH: f64 = 8.5;
const THINNEST_BAND: f64 = 3.0;

/// The triangle wave, one floor's arrivals, and the waits that lead to each.
pub fn plot(landing: Landing) -> Result<String, InputError> {
    if landing.top() > PLOTTED_FLOORS {
        return Err(InputError::new(
            format!("a top floor of {} is too high to draw", landing.top()),
            format!("choose one up to {PLOTTED_FLOORS}; `upsolve elevator odds` takes any height"),
        ));
    }
    Ok(Plot::new(landing).to_string())
}

struct Plot {
    landing: Landing,
    waits: Vec<Wait>,
    left: f64,
    right: f64,
}

/// The minutes from one departure to the next. The first and last run off the picture.
struct Wait {
    from: f64,
    until: f64,
    leaves: Direction,
}

impl Plot {
    fn new(landing: Landing) -> Self {
        let label_width = |number: u64| grouped(number).len() as f64 * CHARACTER_WIDTH;
        Self {
            landing,
            waits: waits(landing),
            left: MARGIN + 40.0 + label_width(landing.top()).max(24.0),
            right: WIDTH - MARGIN - 50.0 - label_width(landing.floor()),
        }
    }

    fn minutes(&self) -> u64 {
        ROUND_TRIPS * 2 * self.landing.top()
    }

    fn x(&self, minute: f64) -> f64 {
        self.left + (self.right - self.left) * (minute / self.minutes() as f64).clamp(0.0, 1.0)
    }

    fn y(&self, floor: u64) -> f64 {
        LOBBY_Y - (LOBBY_Y - TOP_Y) * floor as f64 / self.landing.top() as f64
    }

    /// The minutes at which the car is in the lobby or at the top, with that floor.
    fn turns(&self) -> impl Iterator<Item = (u64, u64)> {
        let top = self.landing.top();
        (0..=2 * ROUND_TRIPS).map(move |turn| (turn * top, turn % 2 * top))
    }

    fn is_too_thin(&self, leaves: Direction) -> bool {
        let minutes = waiting_minutes(self.landing, leaves);
        minutes > 0 && self.x(minutes as f64) - self.left < THINNEST_BAND
    }

    /// Shades each wait by the departure that ends it, and names it in a strip below the wave.
    fn draw_waits(&self, svg: &mut impl Write) -> fmt::Result {
        // Widened bands go last, on top of their neighbours.
        let mut waits: Vec<_> = self.waits.iter().collect();
        waits.sort_by_key(|wait| self.is_too_thin(wait.leaves));
        for wait in waits {
            let (from, until) = (self.x(wait.from), self.x(wait.until));
            if from == until {
                continue;
            }
            let (middle, class) = ((from + until) / 2.0, word(wait.leaves));
            let width = (until - from).max(THINNEST_BAND);
            let across = format!(r#"x="{:.1}" width="{width:.1}""#, middle - width / 2.0);
            let height = STRIP_Y - TOP_Y;
            writeln!(
                svg,
                r#"<rect class="{class} tint" {across} y="{TOP_Y}" height="{height}"/>"#
            )?;
            writeln!(
                svg,
                r#"<rect class="{class}" {across} y="{STRIP_Y}" height="{STRIP_HEIGHT}"/>"#
            )?;
            let fits = |label: &String| label.len() as f64 * CHARACTER_WIDTH < width;
            let minutes = grouped(waiting_minutes(self.landing, wait.leaves));
            let is_whole = wait.from >= 0.0 && wait.until <= self.minutes() as f64;
            let full = is_whole.then(|| format!("{class}: {minutes} min"));
            if let Some(label) = full.into_iter().chain([class.to_owned()]).find(fits) {
                text(svg, "paper strong", "middle", (middle, STRIP_Y + 17.0), label)?;
            }
        }
        Ok(())
    }

    fn draw_axes(&self, svg: &mut impl Write) -> fmt::Result {
        let (left, right) = (self.left, self.right);
        let axis_y = STRIP_Y + STRIP_HEIGHT;
        writeln!(
            svg,
            r#"<path class="rule" d="M{left} {TOP_Y}H{right}M{left} {LOBBY_Y}H{right}"/>"#
        )?;
        let top = format!("top {}", grouped(self.landing.top()));
        for (y, label) in [(TOP_Y, &*top), (LOBBY_Y, "lobby 0"), (STRIP_Y + 12.0, "next car")] {
            text(svg, "muted", "end", (left - 12.0, y + 5.0), label)?;
        }
        for (minute, _) in self.turns() {
            let x = self.x(minute as f64);
            writeln!(svg, r#"<path class="rule" d="M{x:.1} {axis_y}v6"/>"#)?;
            text(svg, "muted", "middle", (x, axis_y + 20.0), grouped(minute))?;
        }
        let title = "the minute at which you start to wait";
        text(svg, "muted", "middle", ((left + right) / 2.0, axis_y + 40.0), title)
    }

    fn draw_wave(&self, svg: &mut impl Write) -> fmt::Result {
        let point =
            |minute: u64, floor| format!("{:.1} {:.1}", self.x(minute as f64), self.y(floor));
        let turns: Vec<_> = self.turns().map(|(minute, floor)| point(minute, floor)).collect();
        writeln!(svg, r#"<path class="wave" d="M{}"/>"#, turns.join("L"))?;
        if self.landing.top() <= HIGHEST_DOTTED_TOP {
            let ride = Ride::from_lobby(self.landing, self.minutes() + 1);
            write!(svg, r#"<path class="wave stops" d=""#)?;
            for (minute, stop) in (0..).zip(ride.stops()) {
                write!(svg, "M{}h0", point(minute, stop.landing.floor()))?;
            }
            writeln!(svg, r#""/>"#)?;
        }
        Ok(())
    }

    fn draw_arrivals(&self, svg: &mut impl Write) -> fmt::Result {
        let (left, right, y) = (self.left, self.right, self.y(self.landing.floor()));
        writeln!(svg, r#"<path class="floor" d="M{left} {y:.1}H{right}"/>"#)?;
        let label = format!("floor {}", grouped(self.landing.floor()));
        text(svg, "strong", "start", (right + 14.0, y + 5.0), label)?;
        for wait in &self.waits {
            if wait.until <= self.minutes() as f64 {
                arrow(svg, wait.leaves, (self.x(wait.until), y))?;
            }
        }
        Ok(())
    }

    fn draw_legend(&self, svg: &mut impl Write) -> fmt::Result {
        let mut y = HEIGHT - MARGIN - 2.0 * LINE_HEIGHT + 4.0;
        for (leaves, base) in [(Direction::Down, -11.0), (Direction::Up, 1.0)] {
            arrow(svg, leaves, (MARGIN + 8.0, y + base))?;
            let odds = captions::odds(self.landing, leaves);
            text(svg, "strong", "start", (MARGIN + 26.0, y), odds)?;
            y += LINE_HEIGHT;
        }
        let mut note = "Arrows mark the stops on your floor. Each wait takes the colour of the stop that ends it.".to_owned();
        if self.is_too_thin(Direction::Up) || self.is_too_thin(Direction::Down) {
            note += " The thin waits are not to scale.";
        }
        text(svg, "muted", "start", (MARGIN, y), note)
    }
}

impl Display for Plot {
    fn fmt(&self, svg: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (headline, reason) = captions::headline_and_reason(self.landing);
        let [down, up] =
            [Direction::Down, Direction::Up].map(|leaves| captions::odds(self.landing, leaves));
        let style = ui_file!("elevator.css");
        writeln!(
            svg,
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}" viewBox="0 0 {WIDTH} {HEIGHT}" role="img" aria-labelledby="title" aria-describedby="description">
<title id="title">{headline}</title>
<desc id="description">The floor of an elevator car over two round trips forms a triangle wave. {reason} {down}. {up}.</desc>
<style>
{style}</style>
<rect class="paper" width="{WIDTH}" height="{HEIGHT}"/>"#
        )?;
        text(svg, "headline", "start", (MARGIN, 38.0), headline)?;
        text(svg, "reason", "start", (MARGIN, 38.0 + LINE_HEIGHT), reason)?;
        self.draw_waits(svg)?;
        self.draw_axes(svg)?;
        self.draw_wave(svg)?;
        self.draw_arrivals(svg)?;
        self.draw_legend(svg)?;
        writeln!(svg, "</svg>")
    }
}

/// The waits in order, for a car that leaves the lobby at minute 0.
fn waits(landing: Landing) -> Vec<Wait> {
    let round_trip = 2 * landing.top();
    let arrivals = (0..=ROUND_TRIPS).flat_map(|trip| {
        let start = trip * round_trip;
        [
            (start + landing.floor(), Direction::Up),
            (start + round_trip - landing.floor(), Direction::Down),
        ]
    });
    let mut departures: Vec<_> =
        arrivals.map(|(minute, heading)| (minute, landing.departure(heading))).collect();
    departures.dedup();
    let wait = |(minute, leaves): (u64, Direction)| Wait {
        from: minute as f64 - waiting_minutes(landing, leaves) as f64,
        until: minute as f64,
        leaves,
    };
    departures.into_iter().map(wait).collect()
}

fn text(
    svg: &mut impl Write,
    class: &str,
    anchor: &str,
    (x, y): (f64, f64),
    content: impl Display,
) -> fmt::Result {
    writeln!(
        svg,
        r#"<text class="{class}" text-anchor="{anchor}" x="{x:.1}" y="{y:.1}">{content}</text>"#
    )
}

/// A triangle that stands on or hangs from the point, so that close arrivals do not hide each other.
fn arrow(svg: &mut impl Write, direction: Direction, (x, y): (f64, f64)) -> fmt::Result {
    let rise = match direction {
        Direction::Up => -13,
        Direction::Down => 13,
    };
    let class = word(direction);
    writeln!(svg, r#"<path class="arrow {class}" d="M{x:.1} {y:.1}h8l-8 {rise}l-8 {}z"/>"#, -rise)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_minute_is_shaded_by_the_next_departure_in_the_schedule() {
        for landing in (1..=7).flat_map(|top| Landing::all(top.try_into().unwrap())) {
            let ride = Ride::from_lobby(landing, u64::MAX);
            let plot = Plot::new(landing);
            for minute in 0..=plot.minutes() {
                let mut coming = ride.stops().skip(minute as usize);
                let next = coming.find(|stop| stop.landing == landing).unwrap();
                let covers =
                    |wait: &&Wait| wait.from < minute as f64 && minute as f64 <= wait.until;
                let shades: Vec<_> =
                    plot.waits.iter().filter(covers).map(|wait| wait.leaves).collect();
                assert_eq!(shades, [next.leaves], "{landing:?}, minute {minute}");
            }
        }
    }
}
