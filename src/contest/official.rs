//! Makes a board end as it was published, where that is not what its cells add up to.
//!
//! A jury may waive a try, count seconds that the cells hide, or disqualify a team. A total may also
//! be a slip, and the board's own order tells the two apart. Costs a sort of the teams.

use std::cmp::Reverse;

use super::standings::{Cells, Score, solves_in};
use super::{Adjustment, Contest, ContestTime, Printed, Rounding, Rule, Team};
use crate::base::text::listed;

/// Solves and penalty; smaller is better.
type Total = (Reverse<u32>, ContestTime);

/// A row that prints a total.
#[derive(Clone, Copy)]
struct Entry {
    team: usize,
    /// A file may hold several rankings: one below another, or one for its guests.
    ranking: (u32, bool),
    rank: Option<u32>,
    printed: Total,
    counted: Total,
}

impl Entry {
    fn counts_agree(&self) -> bool {
        self.printed.0 == self.counted.0
    }

    fn is_zeroed(&self) -> bool {
        self.printed == Total::default() && !self.counts_agree()
    }

    /// Teams that share a printed rank may be listed in any order.
    fn is_ranked_against(&self, other: &Self) -> bool {
        self.ranking == other.ranking && (self.rank.is_none() || self.rank != other.rank)
    }
}

/// Marks the printed penalties that stand, and the teams that were zeroed and placed last.
pub fn recognise(contest: &mut Contest, scores: &[Score]) {
    let entries = entries(contest, scores);
    if !is_ranked_by_totals(&entries) {
        return;
    }
    for (index, entry) in entries.iter().enumerate() {
        let rival = |at: Option<usize>| entries.get(at?).filter(|it| it.is_ranked_against(entry));
        let (above, below) = (rival(index.checked_sub(1)), rival(Some(index + 1)));
        // A neighbour's total may be the slip, so its cells may vouch for it.
        let fits = above.is_none_or(|it| it.printed.min(it.counted) <= entry.printed)
            && below.is_none_or(|it| entry.printed <= it.printed.max(it.counted));
        if let Some(printed) = &mut contest.teams[entry.team].printed {
            printed.stands |= fits;
        }
    }
    if has_final_counts(&entries) {
        for ranking in entries.chunk_by(|a, b| a.ranking == b.ranking) {
            let last = ranking.iter().rev().take_while(|it| it.printed.0 == Reverse(0));
            last.filter(|it| it.is_zeroed())
                .for_each(|it| contest.teams[it.team].disqualified = true);
        }
    }
}

/// Gives each team whose printed penalty stands the difference from the score of its cells.
pub fn adjust(contest: &mut Contest, scores: &[Score], orders_ties: bool) {
    if !has_official_totals(contest) {
        return drop_adjustments(contest);
    }
    for (team, score) in contest.teams.iter_mut().zip(scores) {
        let count = score.solved.0;
        let stands = |it: &Printed| it.stands && count > 0 && it.solved.unwrap_or(count) == count;
        let official = team.printed.filter(stands).and_then(|it| it.penalty);
        let official = official.filter(|_| !team.disqualified);
        let penalty = official.map(|it| it.floor_to_second() - score.penalty);
        team.adjustment = Adjustment { penalty: penalty.unwrap_or_default(), tie_place: 0 };
    }
    if orders_ties {
        break_ties(contest, scores);
    }
}

/// Orders equal teams as the board did, where the rule's tie-break would order them the other way.
fn break_ties(contest: &mut Contest, scores: &[Score]) {
    let mut entries = entries(contest, scores);
    entries.retain(|it| {
        it.rank.is_some() && it.counts_agree() && total_stands(&contest.teams[it.team])
    });
    for equal in entries.chunk_by(|a, b| (a.ranking, a.printed) == (b.ranking, b.printed)) {
        let tie_break = |it: &Entry| scores[it.team].tie_break;
        if equal.array_windows().any(|[a, b]| a.rank < b.rank && tie_break(a) > tie_break(b)) {
            for (place, tied) in (0..).zip(equal.chunk_by(|a, b| a.rank == b.rank)) {
                tied.iter().for_each(|it| contest.teams[it.team].adjustment.tie_place = place);
            }
        }
    }
}

fn total_stands(team: &Team) -> bool {
    team.printed.is_some_and(|it| it.stands)
}

/// Whether the board was ranked by the totals that it prints.
pub fn has_official_totals(contest: &Contest) -> bool {
    contest.teams.iter().any(total_stands)
}

/// The number of teams whose official penalty is not that of their cells.
pub fn adjusted_teams(contest: &Contest) -> usize {
    contest.teams.iter().filter(|team| team.adjustment.penalty != ContestTime::ZERO).count()
}

/// Whether the board's totals count seconds that the scores here leave out.
pub fn lacks_seconds(contest: &Contest) -> bool {
    contest.hides_seconds && adjusted_teams(contest) == 0
}

/// Their names as a list for a message, if there are any.
pub fn disqualified(contest: &Contest) -> Option<String> {
    let mut teams = contest.teams.iter().filter(|team| team.disqualified).peekable();
    teams.peek().is_some().then(|| listed(teams.map(|team| &team.name)))
}

/// Where the board's teams are charged for seconds that its cells hide, so are those from `first` on.
pub fn charge_seconds_alike(contest: &mut Contest, first: usize) {
    if !contest.hides_seconds || adjusted_teams(contest) == 0 {
        return;
    }
    let (cells, rule) = (Cells::at_end(contest), contest.rule.value);
    let is_rounded = contest.teams.iter().all(|team| team.adjustment.penalty.is_whole_minutes());
    let exact =
        Rule { rounding: if is_rounded { Rounding::TotalDown } else { Rounding::Seconds }, ..rule };
    for (index, team) in contest.teams.iter_mut().enumerate().skip(first) {
        let solves = solves_in(cells.of_team(index));
        team.adjustment.penalty = exact.total(solves.clone()) - rule.total(solves);
    }
}

/// Leaves the teams with what their cells alone give.
pub fn drop_adjustments(contest: &mut Contest) {
    contest.teams.iter_mut().for_each(|team| team.adjustment = Adjustment::NONE);
}

/// In the board's own order: that of its ranks, else that of the file.
fn entries(contest: &Contest, scores: &[Score]) -> Vec<Entry> {
    let (mut entries, mut section, mut last_rank) = (Vec::new(), 0, 0);
    for (index, team) in contest.teams.iter().enumerate().filter(|(_, team)| !team.disqualified) {
        let Some(Printed { solved, penalty, rank, .. }) = team.printed else { continue };
        let counted = (scores[index].solved, scores[index].penalty);
        let printed = match (solved, penalty) {
            (None, None) => continue,
            (Some(0), None) | (None, Some(ContestTime::ZERO)) => Total::default(),
            _ => (solved.map_or(counted.0, Reverse), penalty.unwrap_or(counted.1)),
        };
        section += u32::from(rank == Some(1) && last_rank > 1);
        last_rank = rank.unwrap_or(last_rank);
        let ranking = (section, team.unofficial && rank.is_some());
        entries.push((last_rank, Entry { team: index, ranking, rank, printed, counted }));
    }
    entries.sort_by_key(|(rank, entry)| (entry.ranking, *rank));
    entries.into_iter().map(|(_, entry)| entry).collect()
}

/// A large board may have a few rows out of place. Penalties of another size than the cells give,
/// such as all zero, follow any order and are no result.
fn is_ranked_by_totals(entries: &[Entry]) -> bool {
    let pairs = entries.array_windows().filter(|[above, below]| above.is_ranked_against(below));
    let telling =
        pairs.filter(|[above, below]| (above.printed, below.printed) != Default::default());
    let misplaced = telling.clone().filter(|[above, below]| above.printed > below.printed);
    let solvers = entries.iter().filter(|it| it.counts_agree() && it.counted.0 != Reverse(0));
    let is_near =
        |it: &&Entry| it.printed.1 * 2 >= it.counted.1 && it.counted.1 * 2 >= it.printed.1;
    misplaced.count() * 10 <= telling.count()
        && solvers.clone().filter(is_near).count() * 2 > solvers.count()
}

/// Totals from before the freeze, beside the runs of the whole contest, have zeroes too.
fn has_final_counts(entries: &[Entry]) -> bool {
    let solvers = entries.iter().filter(|it| it.counted.0 != Reverse(0) && !it.is_zeroed());
    solvers.clone().filter(|it| it.printed.0 > it.counted.0).count() * 20 <= solvers.count()
}
