//! Compares a contest's standings with those of its copy in another format.
//!
//! A format may reorder, renumber and rename teams, so they are paired by all that they kept.

use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::HashMap;
use foldhash::quality::FixedState;

use crate::base::text::{counted, quoted};
use crate::contest::standings::{Cell, Row, Standings};
use crate::contest::{Contest, Team, TieBreak};

pub struct Comparison<'a> {
    pub source: &'a Contest,
    pub copy: &'a Contest,
    standings: [Standings; 2],
    /// The source's rows in order, each with the copy's row of the same team.
    pairs: Vec<(Row, Row)>,
}

/// One team's results in the source or in the copy.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    pub team: &'a Team,
    pub row: Row,
    pub cells: &'a [Cell],
}

impl<'a> Side<'a> {
    fn new(contest: &'a Contest, standings: &'a Standings, row: Row) -> Self {
        Self { team: &contest.teams[row.team], row, cells: standings.cells.of_team(row.team) }
    }

    fn score(self) -> (u32, i64) {
        (self.row.solved, self.row.penalty.minutes())
    }

    fn likeness(self, traits: &[Trait]) -> u64 {
        let mut hasher = FixedState::default().build_hasher();
        for kind in traits {
            match kind {
                Trait::Name => self.team.name.hash(&mut hasher),
                Trait::Origin => (&self.team.affiliation, self.team.unofficial).hash(&mut hasher),
                Trait::Score => self.score().hash(&mut hasher),
                Trait::Tries => (self.cells.iter().enumerate())
                    .filter(|(_, cell)| cell.attempts() > 0)
                    .for_each(|(problem, cell)| (problem, cell.attempts()).hash(&mut hasher)),
            }
        }
        hasher.finish()
    }
}

enum Trait {
    Name,
    Origin,
    Score,
    Tries,
}

/// What pairs two teams, the surest first. Teams that are alike pair in order of rank.
const PAIRINGS: [&[Trait]; 6] = [
    &[Trait::Name, Trait::Origin, Trait::Score, Trait::Tries],
    &[Trait::Name, Trait::Score, Trait::Tries],
    &[Trait::Name, Trait::Tries],
    &[Trait::Score, Trait::Tries],
    &[Trait::Name],
    &[],
];

impl<'a> Comparison<'a> {
    pub fn new(source: &'a Contest, copy: &'a Contest) -> Self {
        let standings = [source, copy].map(|contest| Standings::new(contest, None));
        let [before, after] = &standings;
        let mut partners = vec![None; before.rows.len()];
        let mut unpaired: Vec<_> = after.rows.iter().copied().map(Some).collect();
        for traits in PAIRINGS {
            let mut alike = HashMap::<u64, Vec<usize>>::default();
            for (index, row) in unpaired.iter().enumerate().rev() {
                if let Some(row) = *row {
                    let likeness = Side::new(copy, after, row).likeness(traits);
                    alike.entry(likeness).or_default().push(index);
                }
            }
            for (&row, partner) in before.rows.iter().zip(&mut partners) {
                if partner.is_none() {
                    let likeness = Side::new(source, before, row).likeness(traits);
                    let index = alike.get_mut(&likeness).and_then(Vec::pop);
                    *partner = index.and_then(|index| unpaired[index].take());
                }
            }
        }
        let pairs = (before.rows.iter().zip(partners))
            .filter_map(|(&row, partner)| Some((row, partner?)))
            .collect();
        Self { source, copy, standings, pairs }
    }

    /// Each team before and after, the best first.
    pub fn teams(&self) -> impl Iterator<Item = (Side<'_>, Side<'_>)> {
        self.pairs.iter().map(|&(before, after)| {
            (
                Side::new(self.source, &self.standings[0], before),
                Side::new(self.copy, &self.standings[1], after),
            )
        })
    }

    /// How many teams `differ`, and the best of them.
    pub fn differing(
        &self,
        differ: impl Fn(Side<'_>, Side<'_>) -> bool,
    ) -> Option<(usize, Side<'_>, Side<'_>)> {
        let mut teams = self.teams().filter(|&(old, new)| differ(old, new));
        let (old, new) = teams.next()?;
        Some((1 + teams.count(), old, new))
    }

    /// Describes any change in the number of teams, or in a team's solves or penalty minutes.
    pub fn changed_scores(&self) -> Option<String> {
        let (teams, kept) = (self.source.teams.len(), self.copy.teams.len());
        if kept != teams {
            return Some(format!(
                "the output reads back with {}, not {teams}",
                counted(kept, "team")
            ));
        }
        let (count, old, new) = self.differing(|old, new| old.score() != new.score())?;
        let (penalty, new_penalty) = (self.source.rule.value.penalty, self.copy.rule.value.penalty);
        let reason = if penalty == new_penalty {
            String::new()
        } else {
            format!(", as a wrong try costs {new_penalty:#} there and {penalty:#} here")
        };
        let score = |side: Side<'_>| format!("{} solved in {}", side.score().0, side.score().1);
        Some(format!(
            "rescoring the output changes the results of {count} of {}{reason}; {} goes from {} to {}",
            counted(teams, "team"),
            quoted(&old.team.name),
            score(old),
            score(new),
        ))
    }

    /// Whether the copy shows every team's true totals, whatever its cells add up to.
    pub fn copy_prints_the_scores(&self) -> bool {
        let printed = |side: Side<'_>| {
            let printed = side.team.printed?;
            Some((printed.solved?, printed.penalty?.minutes()))
        };
        self.pairs.len() == self.source.teams.len()
            && (self.teams()).all(|(old, new)| printed(new) == Some(old.score()))
    }

    /// What became of the ranks, given that the scores are the same.
    pub fn on_ranks(&self) -> String {
        let teams = counted(self.pairs.len(), "team");
        let Some((count, old, new)) = self.differing(|old, new| old.row.rank != new.row.rank)
        else {
            let seconds = self.differing(|old, new| old.row.penalty != new.row.penalty);
            let caveat = seconds.map_or("", |_| ", but for the penalties' seconds");
            return format!(
                "read back and rescored: the standings of {teams} are identical{caveat}"
            );
        };
        let (rule, new_rule) = (self.source.rule.value, self.copy.rule.value);
        let reason = match new_rule.tie_break {
            kept if kept == rule.tie_break => "counts no seconds",
            TieBreak::None => "cannot break ties by the last solve",
            TieBreak::LastSolve => "breaks ties by the last solve",
        };
        format!(
            "read back and rescored: the solves and penalty minutes of {teams} are the same, \
             but the output {reason}, which changes {}; {} goes from {} to {}",
            counted(count, "rank"),
            quoted(&old.team.name),
            old.row.rank,
            new.row.rank,
        )
    }
}
