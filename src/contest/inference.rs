//! Learns the scoring rule from the totals and ranks that a source prints.
//!
//! Candidate rules are tried on a sample of teams, so the cost does not grow with the board.

use super::audit::agrees;
use super::standings::{Cell, Cells, Score, solves_in};
use super::{Contest, ContestTime, Learned, Origin, Printed, Rounding, Rule, TieBreak, VerdictSet};
use crate::base::Verdict;

const SAMPLE_TEAMS: usize = 300;

/// The costs of a wrong try that so many rows can vouch for, the likeliest first.
///
/// Some odd cost would explain any one total, so those are tried only on a real board.
pub fn penalties_to_try(rows: usize) -> impl Iterator<Item = ContestTime> {
    const USUAL: [i64; 7] = [20, 10, 5, 15, 30, 60, 0];
    let odd = (1..60).filter(move |minutes| rows >= 4 && !USUAL.contains(minutes));
    USUAL.into_iter().chain(odd).map(ContestTime::from_minutes)
}

/// Adopts the rule that explains the printed totals, if one does so better than the current rule.
///
/// Returns each team's score under it, and the rule that the file stated, if that is overruled.
pub fn infer_rule(contest: &mut Contest) -> (Vec<Score>, Option<Rule>) {
    let before = contest.rule;
    let cells = Cells::at_end(contest);
    let sample = sample(contest, &cells);
    let rows = proofs(&sample, &cells);
    let agreed = agreeing(&rows, &before.value, false);
    let most = sample.len() - sample.len() / 5;
    // One row is more likely a slip than another rule, unless there is little else to go by.
    let is_small = before.origin == Origin::Assumed && sample.len() <= 10;
    let needed = most.max(agreed + if is_small { 1 } else { 2 });

    let is_hidden = seconds_are_hidden(&rows, &before.value);
    let better =
        (needed <= sample.len() && !is_hidden).then(|| best_rule(contest, &sample, needed));
    let mut rule = better.flatten().unwrap_or(before.value);
    contest.hides_seconds = seconds_are_hidden(&rows, &rule);
    let is_confirmed = agreed >= most.max(1) || contest.hides_seconds;
    let cells =
        if rule.free == before.value.free { cells } else { Cells::new(contest, &rule, None) };
    let mut scores = cells.scores(&rule);
    if before.origin == Origin::Assumed && printed_ranks_ignore_last_solve(contest, &scores) {
        rule.tie_break = TieBreak::None;
        scores = cells.scores(&rule);
    }
    if rule != before.value || before.origin == Origin::Assumed && is_confirmed {
        contest.rule = Learned::new(rule, Origin::Inferred);
    }
    (scores, (before.origin == Origin::Stated && rule != before.value).then_some(before.value))
}

/// The likeliest of the rules that explain the most rows, if that is at least `needed`.
fn best_rule(contest: &Contest, sample: &[(usize, Printed)], needed: usize) -> Option<Rule> {
    let current = contest.rule.value;
    let mut best = (needed - 1, None);
    for free in free_variants(contest) {
        let cells = Cells::new(contest, &Rule { free, ..current }, None);
        let rows = proofs(sample, &cells);
        for penalty in [current.penalty].into_iter().chain(penalties_to_try(rows.len())) {
            for rounding in [current.rounding].into_iter().chain(Rounding::ALL) {
                let rule = Rule { penalty, rounding, free, ..current };
                let misses =
                    rows.iter().filter(|(printed, cells)| !agrees(printed, cells, &rule, false));
                let count = rows.len() - misses.take(rows.len() - best.0).count();
                if count > best.0 {
                    best = (count, Some(rule));
                }
            }
        }
    }
    best.1
}

fn proofs<'a>(sample: &[(usize, Printed)], cells: &'a Cells) -> Vec<Proof<'a>> {
    sample.iter().map(|&(team, printed)| (printed, cells.of_team(team))).collect()
}

type Proof<'a> = (Printed, &'a [Cell]);

/// Teams from all over the board that have a solve and a printed penalty.
fn sample(contest: &Contest, cells: &Cells) -> Vec<(usize, Printed)> {
    let teams = contest.teams.iter().enumerate();
    let telling: Vec<_> = teams
        .filter_map(|(index, team)| Some((index, team.printed?)))
        .filter(|(team, printed)| {
            printed.penalty.is_some() && solves_in(cells.of_team(*team)).next().is_some()
        })
        .collect();
    let stride = telling.len().div_ceil(SAMPLE_TEAMS).max(1);
    telling.into_iter().step_by(stride).collect()
}

fn agreeing(rows: &[Proof<'_>], rule: &Rule, hides_seconds: bool) -> usize {
    rows.iter().filter(|(printed, cells)| agrees(printed, cells, rule, hides_seconds)).count()
}

/// The current free verdicts, then those with each disputed verdict that occurs switched.
fn free_variants(contest: &Contest) -> Vec<VerdictSet> {
    let occurring: VerdictSet = contest.runs.iter().map(|run| run.verdict).collect();
    let mut variants = vec![contest.rule.value.free];
    for verdict in [Verdict::CompileError, Verdict::PresentationError, Verdict::NoOutput] {
        if occurring.contains(verdict) {
            let switch = |set: &VerdictSet| match set.contains(verdict) {
                true => set.without(verdict),
                false => set.with(verdict),
            };
            let switched: Vec<_> = variants.iter().map(switch).collect();
            variants.extend(switched);
        }
    }
    variants
}

/// Hidden seconds raise nearly every total of three or more solves, so they cannot
/// excuse a few rows that are merely a little off.
fn seconds_are_hidden(rows: &[Proof<'_>], rule: &Rule) -> bool {
    let mut solves = rows.iter().flat_map(|(_, cells)| solves_in(cells));
    if !solves.all(|(time, _)| time.is_whole_minutes()) {
        return false;
    }
    let (exact, loose) = (agreeing(rows, rule, false), agreeing(rows, rule, true));
    let likely_raised = rows.iter().filter(|(_, cells)| solves_in(cells).count() >= 3).count();
    loose * 5 >= rows.len() * 4 && loose - exact >= likely_raised.div_ceil(2).max(2)
}

/// Whether teams that only their last solves tell apart mostly share a printed rank.
fn printed_ranks_ignore_last_solve(contest: &Contest, scores: &[Score]) -> bool {
    let teams = contest.teams.iter().zip(scores);
    let ranked =
        Vec::from_iter(teams.filter_map(|(team, score)| Some((team.printed?.rank?, score))));
    let mut votes = 0;
    for [(rank, score), (next_rank, next)] in ranked.array_windows() {
        if (score.solved, score.penalty) == (next.solved, next.penalty) && score != next {
            votes += if rank == next_rank { 1 } else { -1 };
        }
    }
    votes > 0
}
