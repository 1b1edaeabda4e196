//! Lists what a copy of a contest lost, changed or made up, apart from scores and ranks.

use super::comparison::{Comparison, Side};
use crate::base::Verdict;
use crate::base::text::{counted, quoted};
use crate::contest::standings::{Cells, Effect};
use crate::contest::{Contest, ContestTime, Origin, Rounding, Run, Team, TieBreak, official};

/// At most one note for each kind. `written` is the source as the writer was given it.
pub fn notes(comparison: &Comparison<'_>, written: &Contest) -> Vec<String> {
    let mut losses = Losses::default();
    losses.of_contest(comparison.source, comparison.copy);
    losses.of_rule(comparison.source, comparison.copy);
    losses.of_teams(comparison);
    losses.of_cells(comparison, written);
    losses.of_runs(comparison.source, comparison.copy);
    let kinds =
        [("not kept", losses.lost), ("changed", losses.changed), ("made up", losses.invented)];
    (kinds.into_iter())
        .filter(|(_, items)| !items.is_empty())
        .map(|(kind, items)| format!("{kind}: {}", items.join("; ")))
        .collect()
}

#[derive(Default)]
struct Losses {
    lost: Vec<String>,
    changed: Vec<String>,
    invented: Vec<String>,
}

impl Losses {
    fn fact<T: PartialEq>(
        &mut self,
        what: &str,
        [old, new]: [Option<T>; 2],
        show: impl Fn(T) -> String,
    ) {
        match (old, new) {
            (Some(_), None) => self.lost.push(what.to_owned()),
            (None, Some(new)) => self.invented.push(format!("{what} ({})", show(new))),
            (Some(old), Some(new)) if old != new => {
                (self.changed).push(format!("{what}, from {} to {}", show(old), show(new)));
            }
            _ => {}
        }
    }

    fn of_contest(&mut self, source: &Contest, copy: &Contest) {
        let both = [source, copy];
        let clock = |time: ContestTime| match time.is_whole_minutes() {
            true => time.to_string(),
            false => format!("{time:#}"),
        };
        self.fact("the title", both.map(|it| it.title.as_deref()), quoted);
        self.fact("the start", both.map(|it| it.start), |it| it.to_string());
        let length =
            |it: &Contest| (it.length.origin != Origin::Assumed).then_some(it.length.value);
        self.fact("the length", both.map(length), clock);
        let freeze = |it: &Contest| Some(it.length.value - it.freeze_length?);
        self.fact("the freeze", both.map(freeze), clock);

        let counts = both.map(|it| Some(it.problems.len()));
        self.fact("the number of problems", counts, |it| it.to_string());
        let problems = || source.problems.iter().zip(&copy.problems);
        if let Some((old, new)) = problems().find(|(old, new)| old.label != new.label) {
            let (old, new) = (quoted(&old.label), quoted(&new.label));
            (self.changed).push(format!("problem labels, such as {old} to {new}"));
        }
        if problems().any(|(old, new)| {
            new.title.is_none() && old.title.as_ref().is_some_and(|title| *title != new.label)
        }) {
            self.lost.push("problem titles".to_owned());
        }
    }

    fn of_rule(&mut self, source: &Contest, copy: &Contest) {
        let (old, new) = (source.rule.value, copy.rule.value);
        if old.penalty != new.penalty {
            self.lost.push("the cost of a wrong try".to_owned());
        }
        if old.rounding != new.rounding {
            self.lost.push(match old.rounding {
                Rounding::Seconds => "the rule that seconds count".to_owned(),
                _ => "the rule's rounding".to_owned(),
            });
        }
        match (old.tie_break, new.tie_break) {
            (TieBreak::LastSolve, TieBreak::None) => self.lost.push("the tie-break".to_owned()),
            (TieBreak::None, TieBreak::LastSolve) => self.invented.push("a tie-break".to_owned()),
            _ => {}
        }
        if official::lacks_seconds(source) {
            (self.lost)
                .push("the seconds that the printed totals count but the cells hide".to_owned());
        }
    }

    fn of_teams(&mut self, comparison: &Comparison<'_>) {
        let mut lost = |what: &str, is_lost: fn(&Team, &Team) -> bool| {
            if let Some((count, ..)) = comparison.differing(|old, new| is_lost(old.team, new.team))
            {
                (self.lost).push(format!("{what} of {}", counted(count, "team")));
            }
        };
        lost("the affiliation", |old, new| {
            old.affiliation.is_some() && old.affiliation != new.affiliation
        });
        lost("the unofficial mark", |old, new| old.unofficial && new.mark().is_none());
        lost("the disqualification", |old, new| old.disqualified && !new.disqualified);
        lost("the badges", |old, new| old.badges.iter().any(|badge| !new.badges.contains(badge)));
        if let Some((count, ..)) =
            comparison.differing(|old, new| new.team.unofficial && old.team.mark().is_none())
        {
            (self.invented).push(format!("the unofficial mark of {}", counted(count, "team")));
        }
        if let Some((count, old, new)) =
            comparison.differing(|old, new| old.team.name != new.team.name)
        {
            let (old, new) = (quoted(&old.team.name), quoted(&new.team.name));
            (self.changed).push(format!("{}, such as {old} to {new}", counted(count, "name")));
        }
    }

    fn of_cells(&mut self, comparison: &Comparison<'_>, written: &Contest) {
        let tries_differ = |old: Side<'_>, new: Side<'_>| {
            (old.cells.iter().zip(new.cells)).any(|(old, new)| old.attempts() != new.attempts())
        };
        if let Some((count, old, _)) = comparison.differing(tries_differ) {
            let (teams, name) = (counted(count, "team"), quoted(&old.team.name));
            (self.changed).push(format!("the attempts of {teams}, such as {name}"));
        }

        let written = Cells::at_end(written);
        let (mut rounded, mut shifted) = (0, 0);
        for (old, new) in comparison.teams() {
            for (old, new) in written.of_team(old.row.team).iter().zip(new.cells) {
                match old.solved.zip(new.solved) {
                    Some((old, new)) if old.minutes() != new.minutes() => shifted += 1,
                    Some((old, new)) if old.seconds() != new.seconds() => rounded += 1,
                    _ => {}
                }
            }
        }
        if rounded > 0 {
            (self.lost).push(format!("the seconds of {}", counted(rounded, "solve")));
        }
        if shifted > 0 {
            (self.changed).push(format!("the times of {}", counted(shifted, "solve")));
        }
    }

    fn of_runs(&mut self, source: &Contest, copy: &Contest) {
        let [old, new] = [source, copy].map(Tally::of);
        let fewer = |old: usize, new: usize| Some(old.saturating_sub(new)).filter(|&it| it > 0);
        let (pending, free) = (fewer(old.pending, new.pending), fewer(old.free, new.free));
        let late = fewer(old.after_solve, new.after_solve);
        let times = fewer(old.timed_tries, new.timed_tries);
        let verdicts = fewer(old.named_tries, new.named_tries);
        let runs = |count| counted(count, "run");
        let losses = [
            pending.map(|count| counted(count, "pending run")),
            free.map(|count| format!("{} that cost nothing", runs(count))),
            late.map(|count| format!("{} sent after the solve", runs(count))),
            times.map(|count| format!("the times of {}", counted(count, "wrong run"))),
            verdicts.map(|count| format!("the exact verdicts of {}", counted(count, "wrong run"))),
        ];
        self.lost.extend(losses.into_iter().flatten());
        let timed = |tally: &Tally| tally.timed_tries + tally.timed_pending;
        if let Some(count) = fewer(timed(&new), timed(&old)) {
            self.invented.push(format!(
                "the times of {} (just before the solve, or else the end)",
                runs(count)
            ));
        }
    }
}

/// A contest's unsuccessful runs, by kind.
#[derive(Default)]
struct Tally {
    pending: usize,
    timed_pending: usize,
    free: usize,
    after_solve: usize,
    timed_tries: usize,
    named_tries: usize,
}

impl Tally {
    fn of(contest: &Contest) -> Self {
        let mut tally = Self::default();
        for (Run { when, verdict, .. }, effect, _) in Cells::replay(contest) {
            let timed = usize::from(when.exact().is_some());
            match effect {
                Effect::Solve => {}
                Effect::Late => tally.after_solve += 1,
                Effect::Pending => {
                    tally.pending += 1;
                    tally.timed_pending += timed;
                }
                Effect::Wrong => {
                    tally.timed_tries += timed;
                    tally.named_tries += usize::from(verdict != Verdict::Rejected);
                }
                Effect::Free => tally.free += 1,
            }
        }
        tally
    }
}
