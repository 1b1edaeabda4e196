//! The ghosts: an old contest, without all that would tell how it ended.

use std::sync::OnceLock;

use foldhash::HashMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::twins::Fingerprint;
use crate::base::{Action, Message, Verdict};
use crate::contest::standings::Cells;
use crate::contest::{
    Contest, ContestTime, Learned, Origin, Printed, Problem, Run, Team, When, audit, official,
};
use crate::formats::native::Stored;
use crate::formats::{Evidence, Reading};

/// Invariant: teams are in order of name and numbered so, and runs of one time are in order of team.
/// Ids, ranks and badges are gone, since they can tell of medals. Only totals that are in doubt are left.
#[derive(Clone, Debug, PartialEq)]
pub struct Ghosts {
    pub(super) contest: Contest,
    pub(super) kind: Evidence,
    pub(super) fingerprint: OnceLock<Fingerprint>,
}

impl Ghosts {
    /// With notes for the coach. `file` is the name of the file, without its ending.
    pub fn read(reading: Reading, file: Option<String>) -> (Self, Vec<Message>) {
        let Reading { mut contest, evidence, own_length, .. } = reading;
        let mut notes = audit::notes(&contest, &Cells::at_end(&contest));
        if contest.length.origin == Origin::Assumed {
            let note = format_args!("the file gives no length, so {own_length} is assumed");
            notes.push(Message::new(note).offer("to set another", Action::SetDuration));
        }
        fit_to_length(&mut contest, own_length);
        (Self::new(contest, evidence).named(file), notes)
    }
    /// With a length that the user gave, the ghosts stop there too.
    pub fn new(mut source: Contest, kind: Evidence) -> Self {
        let length = source.length.value;
        let is_late = |run: &Run| run.when.latest().is_some_and(|time| time > length);
        if source.length.origin == Origin::Given && source.runs.iter().any(is_late) {
            source.runs.retain(|run| run.when != When::Unknown && !is_late(run));

            official::drop_adjustments(&mut source);
        }
        let mut doubts = audit::doubts(&source, &Cells::at_end(&source)).into_iter().peekable();
        for (index, team) in source.teams.iter_mut().enumerate() {
            let doubt = doubts.next_if(|it| it.team == index);
            team.printed = doubt.map(|it| Printed { rank: None, stands: false, ..it.printed });
        }
        let contest = Contest {
            start: None,
            length: Learned::stated(length),
            rule: Learned::stated(source.rule.value),
            ..source
        };
        let mut ghosts = Self { contest, kind, fingerprint: OnceLock::new() };
        ghosts.renumber(&ghosts.spoiler_free_order());
        ghosts
    }

    /// The teams by name. Namesakes go by what will be public of their runs, earliest first: two who
    /// have so far done the same can swap places unnoticed.
    fn spoiler_free_order(&self) -> Vec<usize> {
        let freeze_at = self.contest.length.value - self.usual_freeze();
        let (public, is_timed) = (self.runs_before(freeze_at), self.times_wrong_tries(freeze_at));
        let mut histories = vec![Vec::new(); self.contest.teams.len()];
        for (index, run) in self.contest.runs.iter().enumerate() {
            let when = if index < public || is_timed { run.when } else { When::Unknown };
            let is_a_solve = index < public && run.verdict == Verdict::Accepted;
            histories[run.team as usize].push((when.order(), run.problem, is_a_solve));
        }
        let mut order: Vec<_> = (0..histories.len()).collect();
        order.sort_by_cached_key(|&index| {
            let (team, mut history) =
                (&self.contest.teams[index], std::mem::take(&mut histories[index]));
            history.sort_unstable();
            // Having no further run must sort as a later one does.
            history.push(((i64::MAX, true), u16::MAX, true));
            (team.name_key(), team.unofficial, history)
        });
        order
    }

    fn renumber(&mut self, order: &[usize]) {
        let Contest { teams, runs, .. } = &mut self.contest;
        let mut place_of = vec![0; order.len()];
        for (place, &team) in (0..).zip(order) {
            place_of[team] = place;
        }
        runs.iter_mut().for_each(|run| run.team = place_of[run.team as usize]);
        sort_impartially(runs);
        let renumbered = order.iter().zip(1..).map(|(&old, id): (_, u32)| {
            let team = std::mem::take(&mut teams[old]);
            Team { id: id.to_string(), badges: Vec::new(), ..team }
        });
        *teams = renumbered.collect();
    }

    /// Gives it the name of its file, unless it has a title that says more than "Scoreboard".
    fn named(mut self, file: Option<String>) -> Self {
        const EMPTY_WORDS: [&str; 9] = [
            "final",
            "contest",
            "scoreboard",
            "standings",
            "ranklist",
            "ranking",
            "results",
            "rank",
            "list",
        ];
        let says_little = |title: &String| {
            title
                .split_whitespace()
                .all(|word| EMPTY_WORDS.iter().any(|it| word.eq_ignore_ascii_case(it)))
        };
        if file.is_some() && self.contest.title.as_ref().is_none_or(says_little) {
            self.contest.title = file;
        }
        self
    }

    /// Without a new title, it keeps its own.
    pub fn titled(mut self, title: Option<String>) -> Self {
        self.contest.title = title.or(self.contest.title);
        self
    }

    /// Some problems, and no ghosts.
    pub(super) fn empty(problems: usize, like: Contest) -> Self {
        let problem = |index| Problem { label: Problem::default_label(index), title: None };
        Self::new(Contest { problems: (0..problems).map(problem).collect(), ..like }, Evidence::Log)
    }

    pub fn contest(&self) -> &Contest {
        &self.contest
    }

    pub(super) fn usual_freeze(&self) -> ContestTime {
        usual_freeze(self.contest.freeze_length, self.contest.length.value)
    }

    /// Whether wrong tries have their true times, going only by what is public before the freeze.
    ///
    /// A final board times only its solves. A file that was made from one puts the tries just before
    /// their solve, or else at the very end. In both, the sight of a try would give its verdict away.
    pub(super) fn times_wrong_tries(&self, freeze_at: ContestTime) -> bool {
        let mut solves = HashMap::default();
        let (mut apart, mut beside_a_solve) = (0, 0);
        for run in self.contest.runs[..self.runs_before(freeze_at)].iter().rev() {
            let When::At(time) = run.when else { return false };
            let soon = time + ContestTime::MINUTE;
            match solves.get(&(run.team, run.problem)) {
                _ if run.verdict == Verdict::Accepted => {
                    _ = solves.insert((run.team, run.problem), time)
                }
                Some(&solved) if solved <= soon => beside_a_solve += 1,
                _ => apart += usize::from(soon < freeze_at),
            }
        }
        match self.kind {
            Evidence::Log => apart >= beside_a_solve,
            Evidence::Board => apart > beside_a_solve,
            Evidence::Untimed => false,
        }
    }

    pub(super) fn runs_before(&self, time: ContestTime) -> usize {
        count_before(&self.contest.runs, time)
    }

    /// Whether both come from one file, perhaps with another length, rule or result, or one with the
    /// verdicts of the last hour and one without.
    pub fn are_those_of(&self, other: &Self) -> bool {
        let freeze_at = |ghosts: &Self| ghosts.contest.length.value - ghosts.usual_freeze();
        let solves = |ghosts: &Self| {
            let runs =
                &ghosts.contest.runs[..ghosts.runs_before(freeze_at(self).min(freeze_at(other)))];
            Vec::from_iter(runs.iter().copied().filter(|run| run.verdict == Verdict::Accepted))
        };
        let [ours, theirs] = [self, other].map(|it| it.contest.teams.iter().map(Team::name_key));
        ours.eq(theirs)
            && self.contest.problems == other.contest.problems
            && solves(self) == solves(other)
    }

    pub(super) fn pending_runs(&self) -> usize {
        self.contest.runs.iter().filter(|run| run.verdict == Verdict::Pending).count()
    }
}

impl Serialize for Ghosts {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Stored::new(&self.contest, self.kind).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Ghosts {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (contest, kind) =
            Stored::deserialize(deserializer)?.unpack().map_err(de::Error::custom)?;
        Ok(Self { contest, kind, fingerprint: OnceLock::new() })
    }
}

/// The stated one, else the last hour or, if that would be most of the contest, the last fifth.
fn usual_freeze(stated: Option<ContestTime>, length: ContestTime) -> ContestTime {
    let hour = ContestTime::from_minutes(60);
    let stated = stated.filter(|it| (ContestTime::ZERO..length).contains(it));
    stated.unwrap_or(if hour * 2 <= length {
        hour
    } else {
        ContestTime::from_minutes(length.minutes() / 5)
    })
}

/// A contest that is cut short is frozen for the same share of its length, and its totals no longer apply.
pub(super) fn fit_to_length(contest: &mut Contest, own_length: ContestTime) {
    let length = contest.length.value;
    if length < own_length {
        let freeze = usual_freeze(contest.freeze_length, own_length) * length.minutes();
        contest.freeze_length =
            Some(ContestTime::from_minutes(freeze.millis() / own_length.millis()));
        contest.teams.iter_mut().for_each(|team| team.printed = None);
    }
}

/// The number of runs that were certainly sent before a time.
pub(super) fn count_before(runs: &[Run], time: ContestTime) -> usize {
    runs.partition_point(|run| run.when.latest().is_some_and(|it| it < time))
}

/// By time, then by team and problem. The runs of one cell keep their order.
pub(super) fn sort_impartially(runs: &mut [Run]) {
    runs.sort_by_key(|run| (run.when.order(), run.team, run.problem));
}
