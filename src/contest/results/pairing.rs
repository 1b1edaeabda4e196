//! Finds each problem and team of a frozen contest on the final board.

use std::hash::Hash;

use foldhash::HashMap;

use super::{Pair, another_contest, same_moment};
use crate::base::InputError;
use crate::base::names::{bare, folded};
use crate::base::text::counted;
use crate::contest::standings::Cell;
use crate::contest::{Contest, Problem, Team};

/// For each frozen problem its index on the final board: by title or label, else by position.
pub fn problems(frozen: &Contest, final_board: &Contest) -> Result<Vec<usize>, InputError> {
    let (ours, theirs) = (&frozen.problems, &final_board.problems);
    let title: fn(&Problem) -> Option<String> = |it| plain(it.title.as_ref()?);
    let label: fn(&Problem) -> Option<String> = |it| plain(&it.label);
    for (our_key, their_key) in [(title, title), (label, label), (title, label), (label, title)] {
        let mut pairs = Pairs::new(ours.len(), theirs.len());
        pairs.join(|it| our_key(&ours[it]), |it| their_key(&theirs[it]), |_, _| true);
        if let Some(columns) = pairs.partners.into_iter().collect() {
            return Ok(columns);
        }
    }
    if ours.len() != theirs.len() {
        let (problems, wanted) = (counted(theirs.len(), "problem"), ours.len());
        return Err(another_contest(format_args!("the final board has {problems}, not {wanted}")));
    }
    Ok((0..ours.len()).collect())
}

/// For each frozen team its index on the final board. The surest signs are used first.
pub fn teams(pair: &Pair<'_>) -> Vec<Option<usize>> {
    type Key = fn(&Team) -> Option<String>;
    let (ours, theirs) = (&pair.frozen.teams, &pair.final_board.teams);
    let id: Key = |team| Some(team.id.clone());
    // A bare scoreboard's names are its ids.
    let name: Key = |team| plain(&team.name).filter(|_| !is_number(&team.name));
    let affiliation: Key = |team| plain(team.affiliation.as_ref()?);
    let both: Key =
        |team| Some(format!("{} {}", plain(&team.name)?, plain(team.affiliation.as_ref()?)?));
    let join = |pairs: &mut Pairs, our_key: Key, their_key: Key, is_sure: bool| {
        let allowed = |our, their| is_sure || pair.fits(our, their);
        pairs.join(|it| our_key(&ours[it]), |it| their_key(&theirs[it]), allowed);
    };

    let mut by_id = Pairs::new(ours.len(), theirs.len());
    join(&mut by_id, id, id, true);
    let mut pairs = Pairs::new(ours.len(), theirs.len());
    join(&mut pairs, both, both, true);
    join(&mut pairs, name, name, true);
    if pair.bears_out(&by_id.partners) && pairs.agrees_with(&by_id) {
        join(&mut pairs, id, id, true);
    }
    for (our_key, their_key) in
        [(affiliation, name), (name, affiliation), (affiliation, affiliation)]
    {
        join(&mut pairs, our_key, their_key, false);
    }
    pairs.join(
        |team| pair.early_solves(pair.frozen_cells.of_team(team).iter()),
        |team| pair.early_solves(pair.final_row(team)),
        |our, their| pair.fits(our, their),
    );
    pairs.partners
}

impl Pair<'_> {
    /// A team's final cells, in the frozen contest's order of problems.
    fn final_row(&self, team: usize) -> impl Iterator<Item = &Cell> {
        let cells = self.final_cells.of_team(team);
        self.columns.iter().map(move |&column| &cells[column])
    }

    /// Whether a final row could be what became of a frozen one.
    fn fits(&self, ours: usize, theirs: usize) -> bool {
        let mut cells = (self.frozen_cells.of_team(ours).iter()).zip(self.final_row(theirs));
        cells.all(|(known, result)| match (known.solved, result.solved) {
            _ if known.pending > 0 => true,
            (Some(known), Some(result)) => same_moment(known, result),
            (None, Some(time)) => time >= self.known_until.floor_to_minute(),
            (known, None) => known.is_none(),
        })
    }

    /// Whether the solves confirm a pairing. Ids of different sources may coincide by accident.
    fn bears_out(&self, partners: &[Option<usize>]) -> bool {
        let has_solved =
            |team| (self.frozen_cells.of_team(team).iter()).any(|it| it.solved.is_some());
        let telling = (partners.iter().enumerate())
            .filter_map(|(ours, theirs)| Some((ours, (*theirs)?)))
            .filter(|&(ours, _)| has_solved(ours));
        let fitting = (telling.clone()).filter(|&(ours, theirs)| self.fits(ours, theirs));
        fitting.count() * 4 >= telling.count() * 3
    }

    /// A row's solves before the freeze, which tell most teams apart.
    fn early_solves<'c>(
        &self,
        cells: impl Iterator<Item = &'c Cell>,
    ) -> Option<Vec<(usize, i64, u32)>> {
        let early = |(problem, cell): (usize, &Cell)| {
            let minute = cell.solved?.minutes();
            (minute < self.known_until.minutes()).then_some((problem, minute, cell.wrong))
        };
        Some(cells.enumerate().filter_map(early).collect::<Vec<_>>()).filter(|it| !it.is_empty())
    }
}

/// A one-to-one pairing of our items with theirs, as it grows.
struct Pairs {
    partners: Vec<Option<usize>>,
    taken: Vec<bool>,
}

impl Pairs {
    fn new(ours: usize, theirs: usize) -> Self {
        Self { partners: vec![None; ours], taken: vec![false; theirs] }
    }

    /// Pairs the free items whose key no other free item has, on either side.
    fn join<K: Hash + Eq>(
        &mut self,
        our_key: impl Fn(usize) -> Option<K>,
        their_key: impl Fn(usize) -> Option<K>,
        allowed: impl Fn(usize, usize) -> bool,
    ) {
        let ours = (0..self.partners.len()).filter(|&it| self.partners[it].is_none());
        let theirs = (0..self.taken.len()).filter(|&it| !self.taken[it]);
        let (ours, theirs) = (sole_holders(ours, our_key), sole_holders(theirs, their_key));
        for (key, ours) in ours {
            if let (Some(ours), Some(&Some(theirs))) = (ours, theirs.get(&key))
                && allowed(ours, theirs)
            {
                self.partners[ours] = Some(theirs);
                self.taken[theirs] = true;
            }
        }
    }

    /// Whether the two pairings mostly agree, where both have a pair.
    fn agrees_with(&self, other: &Self) -> bool {
        let both = (self.partners.iter().zip(&other.partners)).filter_map(|(a, b)| a.zip(*b));
        both.clone().filter(|(a, b)| a == b).count() * 4 >= both.count() * 3
    }
}

fn sole_holders<K: Hash + Eq>(
    items: impl Iterator<Item = usize>,
    key: impl Fn(usize) -> Option<K>,
) -> HashMap<K, Option<usize>> {
    let mut holders = HashMap::default();
    for (key, item) in items.filter_map(|item| Some((key(item)?, item))) {
        let holder = holders.entry(key);
        holder.and_modify(|it| *it = None).or_insert(Some(item));
    }
    holders
}

/// A name without case, spaces and punctuation, unless that is all there is to it.
fn plain(name: &str) -> Option<String> {
    [bare(name, &[]), folded(name)].into_iter().find(|kept| !kept.is_empty())
}

fn is_number(name: &str) -> bool {
    name.bytes().all(|byte| byte.is_ascii_digit())
}
