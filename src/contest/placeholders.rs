//! Finds the times that a file has made up.
//!
//! A log that was rebuilt from a final board must give each wrong try some time. Such files pile the
//! tries up at the very start or the very end, and put the rest just before their solves.

use foldhash::HashMap;

use super::{Contest, ContestTime, Run, When};
use crate::base::Verdict;

/// No real contest has so many wrong tries in its first or last second, with one in ten of all.
const SMALLEST_PILE: usize = 10;

/// Makes those times unknown, and returns their number. The runs must be in order, and stay so.
pub fn forget_made_up_times(contest: &mut Contest) -> usize {
    let last_second = contest.length.value - ContestTime::SECOND..=contest.length.value;
    let is_in_a_pile = |time| time == ContestTime::ZERO || last_second.contains(&time);
    let time_if_wrong = |run: &Run| match run.verdict {
        Verdict::Accepted | Verdict::Pending => None,
        _ => run.when.exact(),
    };
    let wrong = || contest.runs.iter().filter_map(time_if_wrong);
    let piled = wrong().filter(|&time| is_in_a_pile(time)).count();
    if piled < SMALLEST_PILE || piled * 10 < wrong().count() {
        return 0;
    }

    // A try after a solve did not count, and must not move before it.
    let mut solves = HashMap::default();
    for (index, run) in contest.runs.iter().enumerate() {
        if let (Verdict::Accepted, Some(time)) = (run.verdict, run.when.exact()) {
            solves.entry((run.team, run.problem)).or_insert((index, time));
        }
    }
    let mut forgotten = 0;
    for (index, run) in contest.runs.iter_mut().enumerate() {
        let Some(time) = time_if_wrong(run) else { continue };
        run.when = match solves.get(&(run.team, run.problem)) {
            None if is_in_a_pile(time) => When::Unknown,
            Some(&(at, solved))
                if index < at && (is_in_a_pile(time) || solved - time <= ContestTime::SECOND) =>
            {
                When::Before(solved)
            }
            _ => continue,
        };
        forgotten += 1;
    }
    contest.sort_runs();
    forgotten
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::contest::standings::Standings;

    #[test]
    fn a_pile_of_tries_loses_its_times_and_keeps_its_cost() {
        let (wrong, accepted) = (Verdict::WrongAnswer, Verdict::Accepted);
        let others = [
            ("X", 'A', 600, accepted),
            ("X", 'A', 17_999, wrong),
            ("Y", 'A', 900, wrong),
            ("Y", 'A', 900, accepted),
        ];
        let pile = [[("X", 'A', 0, wrong); 5], [("Y", 'B', 18_000, wrong); 5]].concat();
        assert_eq!(
            forget_made_up_times(&mut Contest::of_runs(&[&others[..], &pile[2..]].concat())),
            0
        );

        let mut contest = Contest::of_runs(&[&others[..], &pile].concat());
        let before = Standings::new(&contest, None);
        assert_eq!(forget_made_up_times(&mut contest), 11);
        assert_eq!(Standings::new(&contest, None), before);
        assert_eq!(Standings::new(&contest, Some(ContestTime::MINUTE)).problems[0].attempts, 0);
    }
}
