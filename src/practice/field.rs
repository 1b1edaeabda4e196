//! The ghosts: an old contest, without all that would tell how it ended.

use crate::contest::{Contest, ContestTime, Learned, Origin, Problem, Run, Team, Verdict, When};

/// Invariant: teams are in order of name and numbered so, and runs of one time are in order of team.
/// Ids, printed totals and badges are gone, since they can be ranks and medals.
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    contest: Contest,
    /// Whether the source is a log, which has the time of every run.
    is_log: bool,
}

impl Field {
    /// With a length that the user gave, the ghosts stop there too.
    pub fn new(mut source: Contest, is_log: bool) -> Self {
        let length = source.length.value;
        let is_late = |run: &Run| run.when.latest().is_some_and(|time| time > length);
        if source.length.origin == Origin::Given && source.runs.iter().any(is_late) {
            source.runs.retain(|run| run.when != When::Unknown && !is_late(run));
        }
        let order = spoiler_free_order(&source);
        let mut place_of = vec![0; order.len()];
        for (place, &team) in (0..).zip(&order) {
            place_of[team] = place;
        }
        for run in &mut source.runs {
            run.team = place_of[run.team as usize];
        }
        let team = |(place, &old): (usize, &usize)| {
            let Team { name, affiliation, unofficial, .. } = std::mem::take(&mut source.teams[old]);
            Team { id: (place + 1).to_string(), name, affiliation, unofficial, ..Team::default() }
        };
        let mut contest = Contest {
            title: source.title,
            start: None,
            length: Learned::stated(length),
            freeze_length: source.freeze_length,
            rule: Learned::stated(source.rule.value),
            hides_seconds: source.hides_seconds,
            problems: source.problems,
            teams: order.iter().enumerate().map(team).collect(),
            runs: source.runs,
        };
        sort_impartially(&mut contest.runs);
        Self { contest, is_log }
    }

    /// Some problems, and no ghosts.
    pub(super) fn empty(problems: usize, like: Contest) -> Self {
        let problem = |index| Problem { label: Problem::default_label(index), title: None };
        Self::new(Contest { problems: (0..problems).map(problem).collect(), ..like }, true)
    }

    /// For what was a field when it was stored.
    pub(super) fn restored(contest: Contest, is_log: bool) -> Self {
        Self { contest, is_log }
    }

    pub fn contest(&self) -> &Contest {
        &self.contest
    }

    pub fn is_log(&self) -> bool {
        self.is_log
    }

    /// The source's, else the last hour, or the last fifth of a contest that is no longer than that.
    pub(super) fn usual_freeze(&self) -> ContestTime {
        let length = self.contest.length.value;
        let choices = self.contest.freeze_length.into_iter().chain([ContestTime::from_minutes(60)]);
        let mut fitting = choices.filter(|freeze| (ContestTime::ZERO..length).contains(freeze));
        fitting.next().unwrap_or(ContestTime::from_minutes(length.minutes() / 5))
    }

    /// Whether wrong tries have times, going only by what is public before the freeze. A final board
    /// times only its solves, so there the very sight of a try would give its verdict away.
    pub fn times_wrong_tries(&self, freeze_at: ContestTime) -> bool {
        let public = &self.contest.runs[..self.runs_before(freeze_at)];
        let mut wrong = public.iter().filter(|run| run.verdict != Verdict::Accepted).peekable();
        self.is_log || wrong.peek().is_some() && wrong.all(|run| matches!(run.when, When::At(_)))
    }

    /// The number of runs that were certainly sent before a time.
    pub(super) fn runs_before(&self, time: ContestTime) -> usize {
        self.contest.runs.partition_point(|run| run.when.latest().is_some_and(|it| it < time))
    }

    /// Whether both come from one old contest, perhaps with another length or rule.
    pub(super) fn has_the_ghosts_of(&self, other: &Self) -> bool {
        let shorter = self.contest.length.value.min(other.contest.length.value);
        let runs = |field: &Self| field.runs_before(shorter);
        !self.contest.teams.is_empty()
            && self.contest.teams == other.contest.teams
            && self.contest.problems == other.contest.problems
            && self.contest.runs[..runs(self)] == other.contest.runs[..runs(other)]
    }
}

/// By time, then by team and problem. The runs of one cell keep their order.
pub(super) fn sort_impartially(runs: &mut [Run]) {
    runs.sort_by_key(|run| (run.when.order(), run.team, run.problem));
}

/// The teams by name. Namesakes go by their runs, earliest first: two who have so far done the
/// same can swap places unnoticed.
fn spoiler_free_order(source: &Contest) -> Vec<usize> {
    let identity = |team: usize| {
        let team = &source.teams[team];
        (team.name.to_lowercase(), &team.name, &team.affiliation, team.unofficial)
    };
    let mut histories = vec![Vec::new(); source.teams.len()];
    for run in &source.runs {
        histories[run.team as usize].push((run.when.order(), run.problem));
    }
    let mut order: Vec<_> = (0..source.teams.len()).collect();
    order.sort_by_cached_key(|&team| {
        // Having no further run must sort as a later one does.
        let mut history = std::mem::take(&mut histories[team]);
        history.push(((i64::MAX, true), u16::MAX));
        (identity(team), history)
    });
    order
}
