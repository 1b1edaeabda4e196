//! What a forecast rests on: which boards are linked, and by how many teams and schools.

use std::ops::Range;

use super::regression::{Regression, Row};
use crate::base::text::counted;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Basis {
    /// The number of the team's results.
    pub results: usize,
    /// Those on the target's own board.
    pub on_target: usize,
    /// Those on the target, or on a board that others link to it, perhaps by way of more boards.
    pub linked: usize,
    /// The teams and the schools that make the link, at its narrower end.
    pub shared_teams: usize,
    pub shared_schools: usize,
}

impl Basis {
    pub(super) fn new(model: &Regression, boards: usize, team: usize, target: usize) -> Self {
        let group = groups(model, boards, Some(team));
        let results = &model.rows[model.teams[team].rows.clone()];
        let linked = results.iter().filter(|row| group[row.board] == group[target]);
        let mut is_ours = vec![false; boards];
        linked.clone().for_each(|row| is_ours[row.board] = row.board != target);
        let crossing = |is_inside: &dyn Fn(usize) -> bool| {
            let crosses = |rows: Range<usize>| {
                let sides = others(model, rows, Some(team)).map(|row| is_inside(row.board));
                sides.fold(0, |seen, is_inside| seen | 1 << u8::from(is_inside)) == 0b11
            };
            let teams = model.teams.iter().filter(|it| crosses(it.rows.clone()));
            let schools =
                model.schools.iter().filter(|it| it.len() > 1 && crosses(model.rows_of(it)));
            (teams.count(), schools.count())
        };
        let (shared_teams, shared_schools) =
            crossing(&|board| board == target).min(crossing(&|board| is_ours[board]));
        Self {
            results: results.len(),
            on_target: results.iter().filter(|row| row.board == target).count(),
            linked: linked.count(),
            shared_teams,
            shared_schools,
        }
    }

    /// For a coach to read beside the forecast.
    pub fn sentence(&self) -> String {
        let results = counted(self.results, "result");
        let links = [(self.shared_teams, "shared team"), (self.shared_schools, "shared school")];
        let links = links.iter().filter(|it| it.0 > 0).map(|&(count, noun)| counted(count, noun));
        let links = Vec::from_iter(links).join(" and ");
        let (here, linked) =
            ("on this very board", format!("linked to this field through {links}"));
        let detail = match (self.on_target, self.linked - self.on_target) {
            (0, 0) => " with no link to this field, so it is a rough guess".to_owned(),
            (0, all) if all == self.results => format!(" {linked}"),
            (all, 0) if all == self.results => format!(" {here}"),
            (0, some) => format!(", with {some} {linked}"),
            (some, 0) => format!(", with {some} {here}"),
            (some, more) => format!(", with {some} {here} and {more} {linked}"),
        };
        format!("It rests on {results}{detail}.")
    }
}

/// A number for each board, which is equal for those that schools or teams but `left_out` link.
pub(super) fn groups(model: &Regression, boards: usize, left_out: Option<usize>) -> Vec<usize> {
    fn root(parents: &mut [usize], mut board: usize) -> usize {
        while parents[board] != board {
            parents[board] = parents[parents[board]];
            board = parents[board];
        }
        board
    }
    let mut parents = Vec::from_iter(0..boards);
    for school in &model.schools {
        let mut first = None;
        for row in others(model, model.rows_of(school), left_out) {
            let root = root(&mut parents, row.board);
            parents[root] = *first.get_or_insert(root);
        }
    }
    (0..boards).map(|board| root(&mut parents, board)).collect()
}

fn others(
    model: &Regression,
    rows: Range<usize>,
    left_out: Option<usize>,
) -> impl Iterator<Item = &Row> {
    let own = left_out.map_or(0..0, |team| model.teams[team].rows.clone());
    // The club's own practices cannot tell a weaker field from a better club.
    rows.filter(move |row| !own.contains(row))
        .map(|row| &model.rows[row])
        .filter(|it| it.is_entrant)
}
