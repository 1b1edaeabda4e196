//! Places in a building whose floors run from the lobby, 0, to the top.

use std::num::NonZeroU64;

use crate::base::InputError;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Up,
    Down,
}

impl Direction {
    pub fn reversed(self) -> Self {
        match self {
            Self::Up => Self::Down,
            Self::Down => Self::Up,
        }
    }
}

/// One floor of one building. Invariant: `floor <= top`, and `top >= 1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Landing {
    floor: u64,
    top: u64,
}

impl Landing {
    pub fn new(floor: u64, top: NonZeroU64) -> Result<Self, InputError> {
        let top = top.get();
        if floor > top {
            return Err(InputError::new(
                format!("floor {floor} is above the top floor, {top}"),
                format!("choose a floor from 0 (the lobby) to {top}, or a higher top floor"),
            ));
        }
        Ok(Self { floor, top })
    }

    /// Every floor of a building, from the lobby up.
    pub fn all(top: NonZeroU64) -> impl Iterator<Item = Self> + Clone {
        let top = top.get();
        (0..=top).map(move |floor| Self { floor, top })
    }

    pub fn floor(self) -> u64 {
        self.floor
    }

    pub fn top(self) -> u64 {
        self.top
    }

    pub fn lobby(self) -> Self {
        Self { floor: 0, ..self }
    }

    /// How many floors lie above or below this one.
    pub fn floors_beyond(self, direction: Direction) -> u64 {
        match direction {
            Direction::Up => self.top - self.floor,
            Direction::Down => self.floor,
        }
    }

    /// The way a car leaves after arriving with this heading: it turns at either end.
    pub fn departure(self, heading: Direction) -> Direction {
        match self.floors_beyond(heading) {
            0 => heading.reversed(),
            _ => heading,
        }
    }

    /// The next stop of a car that arrived here with this heading.
    pub fn next(self, heading: Direction) -> Self {
        let floor = match self.departure(heading) {
            Direction::Up => self.floor + 1,
            Direction::Down => self.floor - 1,
        };
        Self { floor, ..self }
    }
}
