//! Merges the fields that are copies of one board, so that its teams count once.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};

use super::field::{Entry, Field, Score};

/// An entry on a board. A board has the index of its fullest copy.
#[derive(Clone, Copy)]
pub struct Appearance<'a> {
    pub field: usize,
    pub board: usize,
    pub entry: &'a Entry,
    pub score: Score,
}

/// Each field's board. A copy shares most of its results with it, though it may lack some teams.
pub fn of_fields(fields: &[&Field]) -> Vec<usize> {
    let mut boards = Vec::from_iter(0..fields.len());
    let mut by_size = boards.clone();
    by_size.sort_by_key(|&field| Reverse(fields[field].size()));
    let mut seen = HashMap::<u64, usize>::default();
    for field in by_size {
        let solvers = fields[field].entries.iter().filter(|it| it.is_entrant && it.merit > 0.0);
        let first_seen = |entry: &Entry| *seen.entry(entry.fingerprint).or_insert(field);
        let mut sources = Vec::from_iter(solvers.map(first_seen));
        sources.sort_unstable();
        let mut shares = sources.chunk_by(|a, b| a == b);
        if let Some(most) = shares.find(|share| share.len() * 2 > sources.len()) {
            boards[field] = boards[most[0]];
        }
    }
    boards
}

/// A field's entries, scored on its board.
pub fn scored<'a>(
    fields: &[&'a Field],
    field: usize,
    board: usize,
) -> impl Iterator<Item = Appearance<'a>> + use<'a> {
    let original = Some(fields[board]).filter(|_| board != field);
    fields[field].entries.iter().map(move |entry| {
        let score = original.map_or(entry.score, |original| original.score_of(entry));
        Appearance { field, board, entry, score }
    })
}

/// Each team's result on each board once. Of the club's, that is the first, before it knew the problems.
pub fn appearances<'a>(fields: &[&'a Field], boards: &[usize]) -> Vec<Appearance<'a>> {
    let (mut all, mut met) = (Vec::new(), HashSet::default());
    for (field, &board) in boards.iter().enumerate() {
        let has_ours = fields[field].entries.iter().any(|entry| entry.ours.is_some());
        let entries = has_ours.then(|| scored(fields, field, board)).into_iter().flatten();
        all.extend(entries.filter(|it| it.entry.ours.is_some()));
    }
    let ours = HashSet::from_iter(all.iter().map(Appearance::key));
    all.sort_by_key(|it| it.entry.date);
    all.retain(|it| met.insert((it.board, it.entry.ours)));
    for board in (0..fields.len()).filter(|&field| boards[field] == field) {
        let entries = scored(fields, board, board);
        all.extend(entries.filter(|it| it.entry.ours.is_none() && !ours.contains(&it.key())));
    }
    all
}

impl Appearance<'_> {
    /// Equal for the copies of one result.
    pub fn key(&self) -> (usize, u64) {
        (self.board, self.entry.fingerprint)
    }
}
