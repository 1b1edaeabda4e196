//! How runs turn into a score.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::ContestTime;
use crate::base::Verdict;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct VerdictSet(u16);

impl VerdictSet {
    pub const EMPTY: Self = Self(0);

    #[must_use]
    pub const fn with(self, verdict: Verdict) -> Self {
        Self(self.0 | 1 << verdict as u16)
    }

    #[must_use]
    pub const fn without(self, verdict: Verdict) -> Self {
        Self(self.0 & !(1 << verdict as u16))
    }

    pub const fn contains(self, verdict: Verdict) -> bool {
        self.0 & 1 << verdict as u16 != 0
    }
}

impl FromIterator<Verdict> for VerdictSet {
    fn from_iter<I: IntoIterator<Item = Verdict>>(verdicts: I) -> Self {
        verdicts.into_iter().fold(Self::EMPTY, Self::with)
    }
}

/// What becomes of the seconds of a solve. Its names are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Rounding {
    /// Each solve is rounded down to a minute.
    Down,
    /// Seconds are added up, and the total is rounded down to a minute.
    TotalDown,
    /// Seconds count.
    Seconds,
    /// Each solve is rounded up to a minute.
    Up,
    /// Each solve is rounded to the nearest minute.
    Nearest,
}

impl Rounding {
    pub const ALL: [Self; 5] =
        [Self::Down, Self::TotalDown, Self::Seconds, Self::Up, Self::Nearest];

    /// The time that a solve is charged.
    pub fn of_solve(self, time: ContestTime) -> ContestTime {
        let time = time.floor_to_second();
        match self {
            Self::Down => time.floor_to_minute(),
            Self::TotalDown | Self::Seconds => time,
            Self::Up => (time + ContestTime::from_seconds(59)).floor_to_minute(),
            Self::Nearest => (time + ContestTime::from_seconds(30)).floor_to_minute(),
        }
    }
}

/// What orders teams with equal solves and penalty. Its names are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TieBreak {
    /// The earlier last solve wins.
    LastSolve,
    /// They share the rank.
    None,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rule {
    /// The cost of each charged try before a solve.
    pub penalty: ContestTime,
    pub rounding: Rounding,
    /// Those of [`Verdict::NAMED_REJECTIONS`] that cost nothing.
    pub free: VerdictSet,
    pub tie_break: TieBreak,
}

impl Rule {
    pub const ICPC: Self = Self {
        penalty: ContestTime::from_minutes(20),
        rounding: Rounding::Down,
        free: VerdictSet::EMPTY.with(Verdict::CompileError),
        tie_break: TieBreak::LastSolve,
    };

    /// Whether a run with this verdict counts as a wrong try.
    pub fn charges(&self, verdict: Verdict) -> bool {
        match verdict.in_contest() {
            Verdict::Accepted | Verdict::Pending | Verdict::Waived => false,
            Verdict::Rejected => true,
            named => !self.free.contains(named),
        }
    }

    /// A team's penalty as a board shows it.
    pub fn penalty_text(&self, total: ContestTime) -> String {
        match self.rounding {
            Rounding::Seconds => format!("{total:#}"),
            _ => total.minutes().to_string(),
        }
    }

    /// A team's penalty, from each solve's time and the wrong tries before it.
    pub fn total(&self, solves: impl IntoIterator<Item = (ContestTime, u32)>) -> ContestTime {
        let cost = |(time, wrong)| self.rounding.of_solve(time) + self.penalty * i64::from(wrong);
        let total: ContestTime = solves.into_iter().map(cost).sum();
        match self.rounding {
            Rounding::TotalDown => total.floor_to_minute(),
            _ => total,
        }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.penalty.is_whole_minutes() {
            write!(f, "{} minutes a wrong try, ", self.penalty.minutes())?;
        } else {
            write!(f, "{} seconds a wrong try, ", self.penalty.seconds())?;
        }
        f.write_str(match self.rounding {
            Rounding::Down => "each solve rounded down, ",
            Rounding::TotalDown => "the total rounded down, ",
            Rounding::Seconds => "seconds count, ",
            Rounding::Up => "each solve rounded up, ",
            Rounding::Nearest => "each solve to the nearest minute, ",
        })?;
        let free = Verdict::NAMED_REJECTIONS.into_iter().filter(|&v| !self.charges(v));
        match free.map(Verdict::code).collect::<Vec<_>>().join(" and ").as_str() {
            "" => f.write_str("no verdict free, ")?,
            free => write!(f, "{free} free, ")?,
        }
        f.write_str(match self.tie_break {
            TieBreak::LastSolve => "ties go to the earlier last solve",
            TieBreak::None => "ties stay ties",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_decides_between_two_close_teams() {
        let totals = |rounding| {
            let rule = Rule { rounding, ..Rule::ICPC };
            [[650, 1250], [660, 1200]]
                .map(|team| rule.total(team.map(|s| (ContestTime::from_seconds(s), 0))).seconds())
        };
        assert_eq!(totals(Rounding::Down), [30 * 60, 31 * 60]);
        assert_eq!(totals(Rounding::TotalDown), [31 * 60, 31 * 60]);
        assert_eq!(totals(Rounding::Seconds), [31 * 60 + 40, 31 * 60]);
        assert_eq!(totals(Rounding::Up), [32 * 60, 31 * 60]);
        assert_eq!(totals(Rounding::Nearest), [32 * 60, 31 * 60]);
    }
}
