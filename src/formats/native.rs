//! upsolve's own JSON for a contest: a practice's ghosts in the database, and its results over HTTP.
//!
//! Every later version must read this, so a field may be added only with a default.

use serde::{Deserialize, Serialize};

use super::{Evidence, Reading};
use crate::base::{InputError, Verdict};
use crate::contest::{
    Adjustment, Contest, ContestTime, Learned, Printed, Problem, Rounding, Rule, Run, Team,
    TieBreak, When, limits,
};
/// A client that accepts this gets it in place of a finished practice's page.
pub const MEDIA_TYPE: &str = "application/vnd.upsolve.contest+json";

#[derive(Serialize, Deserialize)]
pub struct Stored {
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
    /// For each team that has a printed total: its index, its solves, and its penalty in milliseconds.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    totals: Vec<(usize, Option<u32>, Option<i64>)>,
}

/// Team, problem, milliseconds, whether those are exact or only a bound, and verdict.
type StoredRun = (u32, u16, Option<i64>, bool, Verdict);

impl Stored {
    pub fn new(contest: &Contest, kind: Evidence) -> Self {
        let rule = contest.rule.value;
        let free = Verdict::NAMED_REJECTIONS.into_iter().filter(|&it| rule.free.contains(it));
        let team = |it: &Team| (it.name.clone(), it.affiliation.clone(), it.unofficial);
        let run = |run: &Run| {
            let (millis, is_exact) =
                (run.when.latest().map(ContestTime::millis), run.when.exact().is_some());
            (run.team, run.problem, millis, is_exact, run.verdict)
        };
        let total = |(index, team): (usize, &Team)| {
            let Printed { solved, penalty, .. } = team.printed?;
            Some((index, solved, penalty.map(ContestTime::millis)))
        };
        Self {
            title: contest.title.clone(),
            length_ms: contest.length.value.millis(),
            freeze_ms: contest.freeze_length.map(ContestTime::millis),
            penalty_ms: rule.penalty.millis(),
            rounding: rule.rounding,
            free: free.collect(),
            tie_break: rule.tie_break,
            hides_seconds: contest.hides_seconds,
            kind,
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
            totals: contest.teams.iter().enumerate().filter_map(total).collect(),
        }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        serde_json::to_vec(self).expect("it has no keys but strings")
    }

    pub fn unpack(self) -> Result<(Contest, Evidence), InputError> {
        let (teams, problems) = (self.teams.len(), self.problems.len());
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
        let runs: Option<Vec<_>> = self.runs.into_iter().map(run).collect();
        let runs = runs.filter(|runs| runs.is_sorted_by_key(|run| run.when.order()));
        let team = |((name, affiliation, unofficial), id): (_, u32)| Team {
            id: id.to_string(),
            name,
            affiliation,
            unofficial,
            ..Team::default()
        };
        let mut contest = Contest {
            title: self.title,
            start: None,
            length: Learned::stated(ContestTime::from_millis(self.length_ms)),
            freeze_length: self.freeze_ms.map(ContestTime::from_millis),
            rule: Learned::stated(Rule {
                penalty: ContestTime::from_millis(self.penalty_ms),
                rounding: self.rounding,
                free: self.free.into_iter().collect(),
                tie_break: self.tie_break,
            }),
            hides_seconds: self.hides_seconds,
            problems: (self.problems.into_iter())
                .map(|(label, title)| Problem { label, title })
                .collect(),
            teams: self.teams.into_iter().zip(1..).map(team).collect(),
            runs: runs.ok_or_else(|| damaged("a run is out of order or out of range"))?,
        };
        for (team, millis, tie_place, disqualified) in self.rulings {
            let team =
                (contest.teams.get_mut(team)).ok_or_else(|| damaged("a ruling is on no team"))?;
            team.adjustment = Adjustment { penalty: ContestTime::from_millis(millis), tie_place };
            team.disqualified = disqualified;
        }
        for (team, solved, millis) in self.totals {
            let team =
                contest.teams.get_mut(team).ok_or_else(|| damaged("a total is of no team"))?;
            let penalty = millis.map(ContestTime::from_millis);
            team.printed = Some(Printed { solved, penalty, ..Printed::default() });
        }
        limits::check(&contest)?;
        Ok((contest, self.kind))
    }
}

fn damaged(cause: impl std::fmt::Display) -> InputError {
    InputError::new(cause, "take it from the practice again")
}

pub fn read(text: &str) -> Result<Reading, InputError> {
    let (contest, kind) = serde_json::from_str::<Stored>(text).map_err(damaged)?.unpack()?;
    Ok(Reading { is_settled: true, ..Reading::new("upsolve practice", kind, contest) })
}
