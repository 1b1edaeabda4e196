//! The ghosts as JSON, for the database and for handing a practice to a running server.
//!
//! Every later version must read this, so a field may be added only with a default.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Ghosts;
use crate::base::Verdict;
use crate::contest::{
    Adjustment, Contest, ContestTime, Learned, Problem, Rounding, Rule, Run, Team, TieBreak, When,
    limits,
};
use crate::formats::Evidence;

#[derive(Serialize, Deserialize)]
struct StoredGhosts {
    title: Option<String>,
    length_ms: i64,
    freeze_ms: Option<i64>,
    penalty_ms: i64,

    rounding: Rounding,
    free: Vec<Verdict>,

    tie_break: TieBreak,
    hides_seconds: bool,
    kind: Evidence,
    /// Label and title.
    problems: Vec<(String, Option<String>)>,
    /// Name, affiliation, and whether it is unofficial.
    teams: Vec<(String, Option<String>, bool)>,
    runs: Vec<StoredRun>,
    /// For each team that the jury ruled on: its index, its adjustment in milliseconds, its place in
    /// a tie, and whether it is disqualified.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    rulings: Vec<(usize, i64, u32, bool)>,
}

/// Team, problem, milliseconds, whether those are exact or only a bound, and verdict.
type StoredRun = (u32, u16, Option<i64>, bool, Verdict);

impl Serialize for Ghosts {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let contest = self.contest();
        let rule = contest.rule.value;
        let free = Verdict::NAMED_REJECTIONS.into_iter().filter(|&it| rule.free.contains(it));
        let team = |it: &Team| (it.name.clone(), it.affiliation.clone(), it.unofficial);
        let run = |run: &Run| {
            let (millis, is_exact) =
                (run.when.latest().map(ContestTime::millis), run.when.exact().is_some());
            (run.team, run.problem, millis, is_exact, run.verdict)
        };
        let stored = StoredGhosts {
            title: contest.title.clone(),
            length_ms: contest.length.value.millis(),
            freeze_ms: contest.freeze_length.map(ContestTime::millis),
            penalty_ms: rule.penalty.millis(),
            rounding: rule.rounding,
            free: free.collect(),
            tie_break: rule.tie_break,
            hides_seconds: contest.hides_seconds,
            kind: self.kind,
            problems: (contest.problems.iter())
                .map(|it| (it.label.clone(), it.title.clone()))
                .collect(),
            teams: contest.teams.iter().map(team).collect(),
            runs: contest.runs.iter().map(run).collect(),
            rulings: (contest.teams.iter().enumerate())
                .filter(|(_, team)| team.adjustment != Adjustment::NONE || team.disqualified)
                .map(|(index, Team { adjustment, disqualified, .. })| {
                    (index, adjustment.penalty.millis(), adjustment.tie_place, *disqualified)
                })
                .collect(),
        };
        stored.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Ghosts {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let stored = StoredGhosts::deserialize(deserializer)?;
        let (teams, problems) = (stored.teams.len(), stored.problems.len());
        let run = |(team, problem, millis, is_exact, verdict): (_, _, Option<i64>, _, _)| {
            let when = match millis.map(ContestTime::from_millis) {
                Some(time) if is_exact => When::At(time),
                Some(time) => When::Before(time),
                None => When::Unknown,
            };
            let is_sound = (team as usize) < teams
                && usize::from(problem) < problems
                && millis.is_none_or(|millis| millis >= 0)
                && (verdict != Verdict::Accepted || when.exact().is_some());
            is_sound.then_some(Run { team, problem, when, verdict })
        };
        let runs: Option<Vec<_>> = stored.runs.into_iter().map(run).collect();
        let runs = runs.filter(|runs| runs.is_sorted_by_key(|run| run.when.order()));
        let team = |((name, affiliation, unofficial), id): (_, u32)| Team {
            id: id.to_string(),
            name,
            affiliation,
            unofficial,
            ..Team::default()
        };
        let mut contest = Contest {
            title: stored.title,
            start: None,
            length: Learned::stated(ContestTime::from_millis(stored.length_ms)),
            freeze_length: stored.freeze_ms.map(ContestTime::from_millis),
            rule: Learned::stated(Rule {
                penalty: ContestTime::from_millis(stored.penalty_ms),
                rounding: stored.rounding,
                free: stored.free.into_iter().collect(),
                tie_break: stored.tie_break,
            }),
            hides_seconds: stored.hides_seconds,
            problems: (stored.problems.into_iter())
                .map(|(label, title)| Problem { label, title })
                .collect(),
            teams: stored.teams.into_iter().zip(1..).map(team).collect(),
            runs: runs.ok_or_else(|| Error::custom("a run is out of order or out of range"))?,
        };
        for (team, millis, tie_place, disqualified) in stored.rulings {
            let team = (contest.teams.get_mut(team))
                .ok_or_else(|| Error::custom("a ruling is on no team"))?;
            team.adjustment = Adjustment { penalty: ContestTime::from_millis(millis), tie_place };
            team.disqualified = disqualified;
        }
        limits::check(&contest).map_err(Error::custom)?;
        Ok(Self { contest, kind: stored.kind })
    }
}
