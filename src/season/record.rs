//! What the season takes from one contest. It costs a pass over the runs, so it is kept while its basis stands.

use std::sync::Arc;

use jiff::Timestamp;

use super::board::Entrant;
use super::forecast::{Field, Guest};
use super::strengths::id_of;
use super::{Board, Outing};
use crate::contest::standings::Standings;
use crate::contest::{Contest, Problem};
use crate::practice::{Ghosts, Practice, View, ViewKey};

#[derive(Clone)]
pub enum Basis {
    /// A contest whose results would be a spoiler, or are yet to come.
    Unseen(Arc<Ghosts>),
    Practice(Arc<Practice>, ViewKey),
    Board(Arc<Board>),
}

/// Upsolving changes no record.
impl PartialEq for Basis {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Unseen(one), Self::Unseen(other)) => Arc::ptr_eq(one, other),
            (Self::Practice(one, key), Self::Practice(other, same)) => {
                let [ours, theirs] =
                    [one, other].map(|it| (&it.setup, &it.revealed, &it.clock, &it.window));
                Arc::ptr_eq(&one.ghosts, &other.ghosts)
                    && key == same
                    && (Arc::ptr_eq(one, other) || ours == theirs)
            }
            (Self::Board(one), Self::Board(other)) => {
                let [ours, theirs] = [one, other]
                    .map(|board| board.entrants.iter().map(|it| (&it.team.name, it.row)));
                Arc::ptr_eq(&one.ghosts, &other.ghosts) && one.date == other.date && ours.eq(theirs)
            }
            _ => false,
        }
    }
}

pub struct Record {
    pub problems: Vec<Problem>,
    /// Each with the team's index among the practice's teams, or among the board's entrants.
    pub outings: Vec<(usize, Outing)>,
    pub field: Field,
}

impl Record {
    pub(super) fn new(basis: &Basis, now: Timestamp) -> Self {
        match basis {
            Basis::Unseen(ghosts) => Self::of(ghosts.contest(), Vec::new(), &[]),
            Basis::Practice(practice, key) => match practice.results(key, now) {
                Ok(view) => Self::of_view(practice, view),
                Err(_) => Self::of(practice.ghosts.contest(), Vec::new(), &[]),
            },
            Basis::Board(board) => Self::of_board(board),
        }
    }

    fn of(contest: &Contest, outings: Vec<(usize, Outing)>, guests: &[Guest]) -> Self {
        Self { problems: contest.problems.clone(), outings, field: Field::new(contest, guests) }
    }

    /// `view` is a final one.
    pub fn of_view(practice: &Practice, view: View) -> Self {
        let View { mut contest, standings, first_own_team: ghosts, own_teams, .. } = view;
        let outings = own_teams.iter().zip(ghosts..).map(|(&team, row)| {
            let date = practice.date_for(team);
            (
                team,
                Outing::new(
                    &contest,
                    &standings,
                    row,
                    ghosts,
                    contest.teams[row].name.clone(),
                    date,
                ),
            )
        });
        let outings = Vec::from_iter(outings);
        contest.retain_teams(|row, _| row < ghosts || outings[row - ghosts].1.has_runs());
        let present = outings.iter().map(|it| &it.1).filter(|it| it.has_runs()).zip(ghosts..);
        let guests = Vec::from_iter(present.map(|(outing, row)| guest(outing, row, false)));
        Self::of(&contest, outings, &guests)
    }

    fn of_board(board: &Board) -> Self {
        let contest = Contest { start: board.date, ..board.ghosts.contest().clone() };
        let (standings, date) = (Standings::new(&contest, None), board.date.unwrap_or_default());
        let outing = |it: &Entrant| {
            Outing::new(&contest, &standings, it.row, usize::MAX, it.team.name.clone(), date)
        };
        let outings = Vec::from_iter(board.entrants.iter().map(outing).enumerate());
        let present = outings.iter().filter(|it| it.1.has_runs());
        let guests = Vec::from_iter(
            present.map(|(entrant, outing)| guest(outing, board.entrants[*entrant].row, true)),
        );
        Self::of(&contest, outings, &guests)
    }
}

fn guest(outing: &Outing, row: usize, is_entrant: bool) -> Guest {
    Guest { row, team: id_of(&outing.team), date: outing.date, is_entrant }
}
