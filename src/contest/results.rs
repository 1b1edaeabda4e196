//! Completes a frozen contest from its final board.
//!
//! What was known before the freeze is never changed: it pairs the teams, and proves that the
//! two files tell of one contest. Costs a sort of each file's runs.

mod cell;
mod pairing;

use super::standings::{Cells, solves_in};
use super::{Contest, ContestTime, Printed, Run, When};
use crate::base::text::{counted, first_few, quoted};
use crate::base::{InputError, Verdict};
use cell::Settler;

/// Gives the pending runs of a frozen contest the verdicts that its final board implies. Returns notes.
///
/// After an error the contest is as it was.
pub fn complete(frozen: &mut Contest, final_board: &Contest) -> Result<Vec<String>, InputError> {
    let pair = Pair::new(frozen, final_board)?;
    if pair.is_frozen_too() {
        return Err(InputError::new(
            "this board is frozen, and has no fewer pending cells than the other file",
            "give the frozen file first, and as the results the board as it was after the thaw",
        ));
    }
    let partners = pairing::teams(&pair);
    let outcome = pair.settle(&partners);
    pair.refuse_mismatch(&partners, &outcome)?;
    let notes = pair.notes(&partners, &outcome);
    let printed: Vec<_> =
        (partners.iter()).map(|partner| partner.map(|team| pair.printed(team))).collect();

    frozen.runs = outcome.runs;
    frozen.sort_runs();
    for ((team, printed), partner) in frozen.teams.iter_mut().zip(printed).zip(partners) {
        team.printed = printed.or(team.printed);
        team.disqualified |= partner.is_some_and(|it| final_board.teams[it].disqualified);
    }
    Ok(notes)
}

/// The two records of one contest.
struct Pair<'a> {
    frozen: &'a Contest,
    final_board: &'a Contest,
    frozen_cells: Cells,
    final_cells: Cells,
    /// For each frozen problem, its index on the final board.
    columns: Vec<usize>,
    /// The frozen contest knows every solve before this time.
    known_until: ContestTime,
}

#[derive(Default)]
struct Outcome {
    runs: Vec<Run>,
    /// Teams and problems on which the two records contradict each other.
    conflicts: Vec<(usize, usize)>,
    /// Cells in which it is unknown which of the pending runs were free.
    guessed: usize,
}

impl<'a> Pair<'a> {
    fn new(frozen: &'a Contest, final_board: &'a Contest) -> Result<Self, InputError> {
        let judged = frozen.runs.iter().filter(|it| it.verdict != Verdict::Pending);
        let last_judged = judged.filter_map(|run| run.when.latest()).max();
        let freeze = (frozen.freeze_length).map(|length| frozen.length.value - length);
        Ok(Self {
            frozen,
            final_board,
            frozen_cells: Cells::at_end(frozen),
            final_cells: Cells::at_end(final_board),
            columns: pairing::problems(frozen, final_board)?,
            known_until: (last_judged.unwrap_or_default())
                .min(freeze.unwrap_or(frozen.length.value)),
        })
    }

    fn settle(&self, partners: &[Option<usize>]) -> Outcome {
        let (frozen_runs, final_runs) = (ByCell::new(self.frozen), ByCell::new(self.final_board));
        let settler = Settler::new(self.frozen, self.final_board, self.known_until);
        let mut outcome = Outcome::default();
        for (team, &partner) in partners.iter().enumerate() {
            for (problem, &column) in self.columns.iter().enumerate() {
                let known = frozen_runs.of(team, problem);
                let Some(partner) = partner else {
                    outcome.runs.extend(known);
                    continue;
                };
                let blank = Run {
                    team: team as u32,
                    problem: problem as u16,
                    when: When::Unknown,
                    verdict: Verdict::Rejected,
                };
                let result = self.final_cells.of_team(partner)[column];
                match settler.settle(blank, known, result, final_runs.of(partner, column)) {
                    Some(settled) => {
                        outcome.runs.extend(settled.runs);
                        outcome.guessed += usize::from(settled.guessed);
                    }
                    None => {
                        outcome.runs.extend(known);
                        outcome.conflicts.push((team, problem));
                    }
                }
            }
        }
        outcome
    }

    fn refuse_mismatch(
        &self,
        partners: &[Option<usize>],
        outcome: &Outcome,
    ) -> Result<(), InputError> {
        let active: Vec<_> =
            (0..partners.len()).filter(|&team| has_tried(&self.frozen_cells, team)).collect();
        let found = active.iter().filter(|&&it| partners[it].is_some()).count();
        let disputed = outcome.conflicts.chunk_by(|a, b| a.0 == b.0).count();
        if found * 2 < active.len() {
            let teams = counted(active.len(), "team");
            Err(another_contest(format_args!(
                "the final board has only {found} of the {teams} that took part"
            )))
        } else if disputed * 4 > found.max(4) {
            Err(another_contest(format_args!(
                "the final board contradicts what was known before the freeze for {}, as with {}",
                counted(disputed, "team"),
                self.cells_named(&outcome.conflicts)
            )))
        } else {
            Ok(())
        }
    }

    /// Whether the final board leaves as many cells open as the frozen one.
    fn is_frozen_too(&self) -> bool {
        let open = |cells: &Cells| cells.iter().filter(|it| it.open_runs() > 0).count();
        open(&self.final_cells) >= open(&self.frozen_cells).max(1)
    }

    fn notes(&self, partners: &[Option<usize>], outcome: &Outcome) -> Vec<String> {
        let settled = pending(&self.frozen.runs) - pending(&outcome.runs);
        let solves = |runs: &[Run]| count(runs, Verdict::Accepted);
        let mut notes = vec![format!(
            "the final board settled {} and added {}",
            counted(settled, "pending run"),
            counted(solves(&outcome.runs) - solves(&self.frozen.runs), "accept"),
        )];
        if outcome.guessed > 0 {
            notes.push(format!(
                "in {} it charges fewer tries than were pending; the later ones are taken as free",
                counted(outcome.guessed, "cell")
            ));
        }
        if !outcome.conflicts.is_empty() {
            notes.push(format!(
                "the final board contradicts {}, left unchanged: {}",
                counted(outcome.conflicts.len(), "cell"),
                self.cells_named(&outcome.conflicts)
            ));
        }

        let mut taken = vec![false; self.final_board.teams.len()];
        partners.iter().flatten().for_each(|&it| taken[it] = true);
        let paired: Vec<_> = partners.iter().map(Option::is_some).collect();
        for (contest, cells, paired, fate) in [
            (
                self.frozen,
                &self.frozen_cells,
                paired,
                "not found on the final board, left unchanged",
            ),
            (self.final_board, &self.final_cells, taken, "only on the final board, left out"),
        ] {
            let alone = (0..paired.len()).filter(|&it| !paired[it] && has_tried(cells, it));
            let names: Vec<_> = alone.map(|it| quoted(&contest.teams[it].name)).collect();
            if !names.is_empty() {
                let teams = counted(names.len(), "team");
                notes.push(format!("{teams} {fate}: {}", first_few(&names)));
            }
        }
        notes
    }

    fn cells_named(&self, cells: &[(usize, usize)]) -> String {
        let name = |&(team, problem): &(usize, usize)| {
            let (team, problem) = (&self.frozen.teams[team], &self.frozen.problems[problem]);
            format!("{} on {}", quoted(&team.name), problem.label)
        };
        first_few(cells.iter().map(name))
    }

    /// A team's final totals; a feed prints none, so its runs give them.
    fn printed(&self, team: usize) -> Printed {
        let solves = solves_in(self.final_cells.of_team(team));
        (self.final_board.teams[team].printed).unwrap_or_else(|| Printed {
            solved: Some(solves.clone().count() as u32),
            penalty: Some(self.final_board.rule.value.total(solves)),
            ..Printed::default()
        })
    }
}

/// A contest's runs, cell by cell, each cell's in time order.
struct ByCell(Vec<Run>);

impl ByCell {
    fn new(contest: &Contest) -> Self {
        let mut runs = contest.runs.clone();
        runs.sort_by_key(|run| (run.team, run.problem));
        Self(runs)
    }

    fn of(&self, team: usize, problem: usize) -> &[Run] {
        let cell = |run: &Run| (run.team as usize, usize::from(run.problem));
        let rest = &self.0[self.0.partition_point(|run| cell(run) < (team, problem))..];
        &rest[..rest.partition_point(|run| cell(run) == (team, problem))]
    }
}

fn has_tried(cells: &Cells, team: usize) -> bool {
    (cells.of_team(team).iter()).any(|cell| cell.attempts() + cell.pending > 0)
}

fn count(runs: &[Run], verdict: Verdict) -> usize {
    runs.iter().filter(|run| run.verdict == verdict).count()
}

fn pending(runs: &[Run]) -> usize {
    count(runs, Verdict::Pending)
}

/// Whether two times may be one, of which a board shows only the minute, rounded either way.
fn same_moment(a: ContestTime, b: ContestTime) -> bool {
    let slack = match a.is_whole_minutes() || b.is_whole_minutes() {
        true => ContestTime::MINUTE,
        false => ContestTime::SECOND,
    };
    a.max(b) - a.min(b) < slack
}

fn another_contest(cause: impl std::fmt::Display) -> InputError {
    InputError::new(cause, "give the final scoreboard of this same contest")
}

#[cfg(test)]
mod tests;
