//! Problems whose code is a number, as on UVa, and the volumes of a hundred that they fall into.

use super::ProblemRef;

pub fn number_of(code: &str) -> Option<u32> {
    match code.as_bytes() {
        [b'0'] => Some(0),
        [b'1'..=b'9', rest @ ..] if rest.len() < 9 => code.parse().ok(),
        _ => None,
    }
}

impl ProblemRef<'_> {
    /// The code as a number, if it is written as one: up to nine digits with no zero in front.
    /// Two problems never have the same.
    pub fn number(self) -> Option<u32> {
        self.data.number
    }

    pub fn volume(self) -> Option<u32> {
        Some(self.number()? / 100)
    }
}
