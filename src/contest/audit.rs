//! Proves a contest's runs against the totals that its source prints.

use std::fmt;

use super::standings::{Cell, Cells, solves_in};
use super::{Contest, ContestTime, Printed, Rule, official};
use crate::base::text::{counted, isolated};
use crate::base::{Action, Message};

/// A team whose printed total is not what its runs give.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Difference {
    pub team: usize,
    pub printed: Printed,
    pub solved: u32,
    pub penalty: ContestTime,
    pub cause: Cause,
}

/// The likely reason for a difference.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Disqualified,
    PendingSolves,
    SolveCount,
    TriesNotCharged(u32),
    TriesNotShown(u32),
    UnsolvedTriesCharged,
    Rounding,
    Adjustment(ContestTime),
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rejections = |count: u32| counted(count as usize, "rejection");
        match *self {
            Self::Disqualified => f.write_str("the team was disqualified"),
            Self::PendingSolves => f.write_str("the total counts solves that are pending here"),
            Self::SolveCount => f.write_str("the total or a cell was edited by hand"),
            Self::TriesNotCharged(count) => {
                write!(f, "{} cost nothing, as a compile error often does", rejections(count))
            }
            Self::TriesNotShown(count) => {
                write!(f, "the total charges {} more than shown", rejections(count))
            }
            Self::UnsolvedTriesCharged => f.write_str("the total charges unsolved problems too"),
            Self::Rounding => f.write_str("seconds were rounded another way"),
            Self::Adjustment(by) if by.is_whole_minutes() => {
                write!(f, "a jury's adjustment or a slip of {:+} minutes", by.minutes())
            }
            Self::Adjustment(by) => {
                write!(f, "a jury's adjustment or a slip of {:+} seconds", by.seconds())
            }
        }
    }
}

/// Whether a printed penalty is the computed one, give or take the seconds that cells hide.
pub fn penalty_agrees(printed: ContestTime, computed: ContestTime, hidden_in: usize) -> bool {
    let excess = printed.floor_to_second() - computed;
    excess == ContestTime::ZERO
        || (ContestTime::ZERO..ContestTime::MINUTE * hidden_in as i64).contains(&excess)
}

/// Whether a team's cells give its printed result.
pub(super) fn agrees(printed: &Printed, cells: &[Cell], rule: &Rule, hides_seconds: bool) -> bool {
    let solved = solves_in(cells).count();
    let hidden_in = if hides_seconds { solved } else { 0 };
    printed.solved.is_none_or(|count| count as usize == solved)
        && (printed.penalty)
            .is_none_or(|penalty| penalty_agrees(penalty, rule.total(solves_in(cells)), hidden_in))
}

/// The teams whose final cells do not give their printed totals, in the source's order.
pub fn differences(contest: &Contest, cells: &Cells) -> Vec<Difference> {
    let rule = &contest.rule.value;
    let difference = |team: usize| {
        let (printed, cells) = (contest.teams[team].printed?, cells.of_team(team));
        (!agrees(&printed, cells, rule, contest.hides_seconds)).then(|| Difference {
            team,
            printed,
            solved: solves_in(cells).count() as u32,
            penalty: rule.total(solves_in(cells)),
            cause: match contest.teams[team].disqualified {
                true => Cause::Disqualified,
                false => likely_cause(&printed, cells, rule),
            },
        })
    };
    (0..contest.teams.len()).filter_map(difference).collect()
}

/// The differences that no ruling settles, so that the standings may not be the published ones.
pub fn doubts(contest: &Contest, cells: &Cells) -> Vec<Difference> {
    let mut differences = differences(contest, cells);
    differences.retain(|it| {
        it.cause != Cause::Disqualified
            && contest.teams[it.team].adjustment.penalty == ContestTime::ZERO
    });
    differences
}

/// Tells of the disqualified, and of the first few totals that disagree with the cells.
pub fn notes(contest: &Contest, cells: &Cells) -> Vec<Message> {
    const NAMED: usize = 3;
    let stands = |team: usize| contest.teams[team].adjustment.penalty != ContestTime::ZERO;
    let describe = |&Difference { team, printed, solved, penalty, .. }: &Difference| {
        let (what, printed, computed) = match printed.solved {
            Some(printed) if printed != solved => {
                ("solved count", printed.to_string(), solved.to_string())
            }
            _ => {
                ("penalty", printed.penalty.unwrap_or_default().as_penalty(), penalty.as_penalty())
            }
        };
        let name = isolated(&contest.teams[team].name);
        let outcome = if stands(team) { "; the printed one stands" } else { "" };
        format!(
            "{name}: the {what} is printed as {printed}, but the cells give {computed}{outcome}"
        )
        .into()
    };
    let mut differences = differences(contest, cells);
    differences.retain(|it| it.cause != Cause::Disqualified);
    let (count, standing) =
        (differences.len(), differences.iter().filter(|it| stands(it.team)).count());
    let all = (count > NAMED).then(|| {
        let all = match standing {
            0 => Message::new(format_args!("{count} totals disagree in all")),
            _ => Message::new(format_args!(
                "{count} totals disagree in all, and {standing} of them stand"
            ))
            .offer("to score from the cells alone", Action::Recount),
        };
        all.offer("to list them", Action::ListDifferences)
    });
    let struck = official::disqualified(contest).map(|names| {
        Message::new(format_args!("disqualified, and counted for nothing: {names}"))
            .offer("to score from the cells alone", Action::Recount)
    });
    differences
        .iter()
        .take(NAMED)
        .map(describe)
        .chain(all)
        .chain(struck)
        .chain(last_row_note(contest, cells))
        .collect()
}

/// A jury may move a team to the bottom without a word, but so may a coach who adds a row.
fn last_row_note(contest: &Contest, cells: &Cells) -> Option<Message> {
    let [.., above, last] = &contest.teams[..] else { return None };
    let solves = |from_end| solves_in(cells.of_team(contest.teams.len() - from_end)).count();
    let (its, theirs) = (last.printed?, above.printed?);
    let is_ranked_last =
        official::has_official_totals(contest) && (its.rank.is_none() || its.rank > theirs.rank);
    (is_ranked_last && last.mark().is_none() && solves(1) > solves(2)).then(|| {
        let name = isolated(&last.name);
        format!("{name} is listed last, but ranked by its cells; if it was disqualified, write (DQ) after its name").into()
    })
}

pub fn pending_note(cells: &Cells) -> Option<Message> {
    let runs = counted(Some(cells.open_runs()).filter(|&runs| runs > 0)?, "run");
    let note =
        Message::new(format_args!("there is no verdict for {runs}, so solves may be missing"));
    Some(note.offer("to take them from a final scoreboard", Action::GiveResults))
}

fn likely_cause(printed: &Printed, cells: &[Cell], rule: &Rule) -> Cause {
    let solved = solves_in(cells).count() as u32;
    let unsolved = || cells.iter().filter(|cell| cell.solved.is_none());
    let waiting = unsolved().filter(|cell| cell.pending > 0).count() as u32;
    match printed.solved {
        Some(count) if count > solved && count - solved <= waiting => return Cause::PendingSolves,
        Some(count) if count != solved => return Cause::SolveCount,
        _ => {}
    }

    let excess = printed.penalty.unwrap_or_default() - rule.total(solves_in(cells));
    let size = excess.millis().saturating_abs();
    let whole_tries = size.checked_rem(rule.penalty.millis()) == Some(0);
    let tries = whole_tries.then(|| u32::try_from(size / rule.penalty.millis()).ok()).flatten();
    let charged: u32 = solves_in(cells).map(|(_, wrong)| wrong).sum();
    let uncharged: u32 = unsolved().map(|cell| cell.wrong).sum();
    match tries {
        Some(tries) if excess < ContestTime::ZERO && tries <= charged => {
            Cause::TriesNotCharged(tries)
        }
        Some(tries) if excess > ContestTime::ZERO && tries == uncharged => {
            Cause::UnsolvedTriesCharged
        }
        Some(tries) if excess > ContestTime::ZERO => Cause::TriesNotShown(tries),
        _ if size <= ContestTime::from_minutes(solved.into()).millis() => Cause::Rounding,
        _ => Cause::Adjustment(excess),
    }
}
