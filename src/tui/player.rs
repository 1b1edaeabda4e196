//! All that a replay's screen is drawn from.
//!
//! Invariant: after `catch_up`, the standings are those of the clock's time, whatever came before.
//! They are worked out again only when the clock has passed a run, or the end.

use super::clock::Clock;
use super::columns::Widest;
use crate::base::InputError;
use crate::contest::Contest;
use crate::contest::standings::Standings;
use crate::contest::timeline::Solve;

/// What the bottom line, or the whole screen, is given over to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Mode {
    Watching,
    Typing(Question, String),
    Complaint(String),
    Help,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Question {
    Team,
    Time,
}

pub struct Player<'a> {
    pub contest: &'a Contest,
    pub solves: Vec<Solve>,
    pub widest: Widest,
    pub clock: Clock,
    pub standings: Standings,
    /// How many runs the standings count, and whether they are the official result.
    counted: (usize, bool),
    pub mode: Mode,
    /// The teams that the last search found, by name, and which of them is followed.
    pub found: Vec<usize>,
    pub followed_index: usize,
    pub view: View,
}

/// The part of the board that is on the screen. Drawing keeps it within the board.
#[derive(Default)]
pub struct View {
    pub first_row: usize,
    pub rows: usize,
    pub first_problem: usize,
    /// Whether the rows move to keep the followed team in the middle.
    pub tracks_team: bool,
}

impl<'a> Player<'a> {
    pub fn new(contest: &'a Contest, solves: Vec<Solve>, clock: Clock) -> Self {
        let standings = Standings::new(contest, None);
        Self {
            contest,
            solves,
            widest: Widest::new(contest, &standings),
            clock,
            standings,
            counted: (contest.runs.len(), true),
            mode: Mode::Watching,
            found: Vec::new(),
            followed_index: 0,
            view: View::default(),
        }
    }

    pub fn catch_up(&mut self) {
        let (runs, now) = (&self.contest.runs, self.clock.time());
        let end = self.clock.end;
        let passed = runs.partition_point(|run| run.when.latest().unwrap_or(end) <= now);
        let counted = (passed, now >= self.contest.settled_at());
        if counted != self.counted {
            self.counted = counted;
            self.standings = Standings::new(self.contest, Some(now));
        }
    }

    pub fn solves_so_far(&self) -> &[Solve] {
        &self.solves[..self.solves.partition_point(|solve| solve.time <= self.clock.time())]
    }

    /// Follows the first of the teams that match. With no name, it follows nobody.
    pub fn follow(&mut self, names: &[String]) -> Result<(), InputError> {
        let mut found = Vec::new();
        let name_order = self.contest.name_order();
        let mut is_new = vec![true; self.contest.teams.len()];
        for name in names {
            let (matching, known) = (self.contest.teams_matching(name)?, found.len());
            found.extend(matching.into_iter().filter(|&it| std::mem::take(&mut is_new[it])));
            // The source's order would give the final ranking away.
            found[known..].sort_unstable_by_key(|&team| name_order[team]);
        }
        (self.found, self.followed_index) = (found, 0);
        self.view.tracks_team = true;
        Ok(())
    }

    pub fn followed(&self) -> Option<usize> {
        self.found.get(self.followed_index).copied()
    }

    /// The followed team's place among the rows.
    pub fn followed_row(&self) -> Option<usize> {
        let team = self.followed()?;
        self.standings.rows.iter().position(|row| row.team == team)
    }
}
