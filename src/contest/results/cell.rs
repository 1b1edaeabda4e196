//! Settles the runs of one team on one problem.

use super::same_moment;
use crate::base::Verdict;
use crate::contest::standings::Cell;
use crate::contest::{Contest, ContestTime, Rule, Run, When};

pub struct Settler {
    rule: Rule,
    final_rule: Rule,
    known_until: ContestTime,
    /// If the frozen file times its pending runs, it has every run up to this time.
    logged_until: Option<ContestTime>,
}

pub struct Settled {
    pub runs: Vec<Run>,
    /// Some of the pending runs were charged and some free, and nothing tells which.
    pub guessed: bool,
}

impl Settler {
    pub fn new(frozen: &Contest, final_board: &Contest, known_until: ContestTime) -> Self {
        let pending = frozen.runs.iter().filter(|it| it.verdict == Verdict::Pending);
        Self {
            rule: frozen.rule.value,
            final_rule: final_board.rule.value,
            known_until,
            logged_until: pending.filter_map(|run| run.when.exact()).max(),
        }
    }

    /// The cell's runs with their verdicts, or `None` if the result contradicts what is known.
    /// `blank` is a wrong try of this team on this problem, at an unknown time.
    pub fn settle(
        &self,
        blank: Run,
        known: &[Run],
        result: Cell,
        final_runs: &[Run],
    ) -> Option<Settled> {
        let unguessed = |runs| Settled { runs, guessed: false };
        if let Some(runs) = self.run_by_run(known, final_runs) {
            return Some(unguessed(runs));
        }
        if result.solved.is_none() && result.pending > 0 {
            return Some(unguessed(known.to_vec()));
        }
        self.by_counts(blank, known, result)
    }

    /// Copies the verdicts, where the final file logs the very same runs.
    fn run_by_run(&self, known: &[Run], final_runs: &[Run]) -> Option<Vec<Run>> {
        let settle = |(run, judged): (&Run, &Run)| {
            let charged = self.final_rule.charges(judged.verdict);
            let verdict = match judged.verdict {
                verdict if self.rule.charges(verdict) == charged => verdict,
                _ if charged => Verdict::Rejected,
                _ => Verdict::Waived,
            };
            let effect = |it| (it == Verdict::Accepted, self.rule.charges(it));
            let settled = match run.verdict {
                Verdict::Pending => Run { verdict, ..*run },
                own if effect(own) == effect(verdict) => *run,
                _ => return None,
            };
            same_moment(run.when.exact()?, judged.when.exact()?).then_some(settled)
        };
        (known.len() == final_runs.len())
            .then(|| known.iter().zip(final_runs).map(settle).collect())?
    }

    fn by_counts(&self, blank: Run, known: &[Run], result: Cell) -> Option<Settled> {
        let (timed, untimed) = known.split_at(known.partition_point(|it| it.when != When::Unknown));
        let mut runs = timed.to_vec();
        let accept = match result.solved {
            Some(time) => Some(self.place_accept(&mut runs, blank, time, result.wrong)?),
            None if runs.iter().any(|run| run.verdict == Verdict::Accepted) => return None,
            None => None,
        };
        let accepted_at = accept.and_then(|index| runs[index].when.exact());
        let was_solved = accept.is_some_and(|index| timed.get(index) == Some(&runs[index]));
        let (before, after) = runs.split_at_mut(accept.unwrap_or(timed.len()));

        let charged = |runs: &[Run]| runs.iter().filter(|it| self.rule.charges(it.verdict)).count();
        let loose = if was_solved { 0 } else { charged(untimed) };
        let mut owed = (result.wrong as usize).checked_sub(charged(before) + loose)?;
        let waiting = super::pending(before);
        if was_solved && owed > waiting {
            return None;
        }
        let guessed = 0 < owed && owed < waiting;
        for run in (before.iter_mut()).filter(|run| run.verdict == Verdict::Pending) {
            run.verdict = if owed > 0 { Verdict::Rejected } else { Verdict::Waived };
            owed = owed.saturating_sub(1);
        }
        // What follows a solve has no effect, and no board tells its verdict.
        for run in (after.iter_mut()).filter(|run| run.verdict == Verdict::Pending) {
            run.verdict = Verdict::Waived;
        }
        // A log has every run, so a higher count of tries only means that the board counts free ones.
        if accept.is_none() && self.logged_until.is_some() {
            owed = 0;
        }
        let when = accepted_at.map_or(When::Unknown, When::Before);
        runs.splice(0..0, std::iter::repeat_n(Run { when, ..blank }, loose + owed));
        Some(Settled { runs, guessed })
    }

    /// Finds, marks or adds the accepted run, and returns its index.
    fn place_accept(
        &self,
        runs: &mut Vec<Run>,
        blank: Run,
        time: ContestTime,
        wrong: u32,
    ) -> Option<usize> {
        let known_accept = runs.iter().position(|it| it.verdict == Verdict::Accepted);
        let open = &runs[..known_accept.map_or(runs.len(), |index| index + 1)];
        // Of several runs within the minute, it is the first with room for the wrong tries before it.
        let mut room = 0;
        let mut candidates = Vec::new();
        for (index, run) in open.iter().enumerate() {
            let may_be_accept = matches!(run.verdict, Verdict::Pending | Verdict::Accepted);
            if let Some(sent) =
                run.when.exact().filter(|&sent| may_be_accept && same_moment(sent, time))
            {
                let shortfall = wrong.saturating_sub(room);
                candidates.push((sent.minutes() != time.minutes(), shortfall, index));
            }
            room += u32::from(run.verdict == Verdict::Pending || self.rule.charges(run.verdict));
        }
        if let Some(&(_, _, index)) = candidates.iter().min() {
            runs[index].verdict = Verdict::Accepted;
            return Some(index);
        }

        let seen_until = self.logged_until.unwrap_or(self.known_until);
        if known_accept.is_some() || time < seen_until.floor_to_minute() {
            return None;
        }
        // A board's minute must not put the accept ahead of the tries in that minute.
        let earlier =
            |run: &Run| run.when.latest() < Some(time.floor_to_minute() + ContestTime::MINUTE);
        let index = runs.partition_point(earlier);
        let latest = runs[..index].last().and_then(|run| run.when.latest());
        let accept = Run {
            when: When::At(time.max(latest.unwrap_or_default())),
            verdict: Verdict::Accepted,
            ..blank
        };
        runs.insert(index, accept);
        Some(index)
    }
}
