//! What the plot says in words, as XML text.

use std::cmp::Ordering;
use std::num::NonZeroU64;

use crate::base::text::grouped;
use crate::elevator::{Direction, Landing, Odds};

/// The minutes of each round trip in which the next departure goes this way.
pub fn waiting_minutes(landing: Landing, leaves: Direction) -> u64 {
    let ends_here = |heading| landing.departure(heading) == leaves;
    let headings = [Direction::Up, Direction::Down].into_iter();
    let sides = headings.filter(|&heading| ends_here(heading));
    sides.map(|heading| 2 * landing.floors_beyond(heading.reversed())).sum()
}

pub fn word(direction: Direction) -> &'static str {
    match direction {
        Direction::Up => "up",
        Direction::Down => "down",
    }
}

/// The finding, and the reason for it.
pub fn headline_and_reason(landing: Landing) -> (String, String) {
    let [above, below] = [Direction::Up, Direction::Down].map(|way| landing.floors_beyond(way));
    let mostly = |side, floors: u64| {
        let (minutes, trip) = (grouped(2 * floors), grouped(2 * landing.top()));
        format!(
            "The car spends {minutes} of every {trip} minutes {side} you, so it tends to come from {side}."
        )
    };
    let (finding, reason) = match above.cmp(&below) {
        _ if below == 0 => {
            ("always leaves upwards", "The car turns around in the lobby.".to_owned())
        }
        _ if above == 0 => {
            ("always leaves downwards", "The car turns around at the top.".to_owned())
        }
        Ordering::Greater => ("more often leaves downwards", mostly("above", above)),
        Ordering::Less => ("more often leaves upwards", mostly("below", below)),
        Ordering::Equal => (
            "leaves either way equally often",
            "The car spends as long above you as below you.".to_owned(),
        ),
    };
    let (floor, top) = (grouped(landing.floor()), grouped(landing.top()));
    (format!("On floor {floor} of {top}, the next car {finding}"), reason)
}

/// The odds of one direction, as the legend states them.
pub fn odds(landing: Landing, leaves: Direction) -> String {
    format!(
        "Next car leaves {}wards: {} of every {} minutes ({})",
        word(leaves),
        grouped(waiting_minutes(landing, leaves)),
        grouped(2 * landing.top()),
        Odds::new(landing, NonZeroU64::MIN).of(leaves).percentage().replace('<', "&lt;"),
    )
}
