//! Builds a contest from a file that lists its teams and problems, and names them by id in its runs.

use std::fmt::Display;

use foldhash::HashMap;

use super::reading::scored_by_points;
use super::verdicts::{VerdictReader, time_inside};
use super::{Evidence, Reading};
use crate::base::text::{counted, quoted};
use crate::base::{InputError, Verdict};
use crate::contest::{Contest, ContestTime, Learned, Problem, Run, Team, When, limits};

#[derive(Default)]
pub struct Ledger {
    pub contest: Contest,
    pub verdicts: VerdictReader,
    /// How far into the contest the file was written.
    pub saved_at: Option<ContestTime>,
    /// A hidden team has no index.
    teams: HashMap<String, Option<u32>>,
    problems: HashMap<String, u16>,
    strays: usize,
    /// Accepted runs that are worth more than a point, less those that are not.
    votes_for_points: i64,
    notes: Vec<String>,
}

impl Ledger {
    pub fn note(&mut self, note: impl Display) {
        self.notes.push(note.to_string());
    }

    /// A contest with no limit gives its length as zero, or not at all.
    pub fn set_length(&mut self, length: Option<ContestTime>) {
        if let Some(length) = length.filter(|&length| length > ContestTime::ZERO) {
            self.contest.length = Learned::stated(length);
        }
    }

    /// Returns the team's index. A team with no name is called by its id.
    pub fn add_team(&mut self, mut team: Team) -> Result<u32, InputError> {
        let index = self.contest.teams.len() as u32;
        self.list_team(team.id.clone(), Some(index))?;
        if team.name.is_empty() {
            team.name.clone_from(&team.id);
        }
        self.contest.teams.push(team);
        Ok(index)
    }

    /// Its runs are left out without a word.
    pub fn add_hidden_team(&mut self, id: String) -> Result<(), InputError> {
        self.list_team(id, None)
    }

    fn list_team(&mut self, id: String, index: Option<u32>) -> Result<(), InputError> {
        limits::at_most(limits::TEAMS, self.teams.len() + 1, "teams")?;
        list(&mut self.teams, "team", id, index)
    }

    pub fn add_problem(&mut self, id: String, mut problem: Problem) -> Result<(), InputError> {
        limits::at_most(limits::PROBLEMS, self.problems.len() + 1, "problems")?;
        list(&mut self.problems, "problem", id, self.contest.problems.len() as u16)?;
        problem.title.take_if(|title| *title == problem.label);
        self.contest.problems.push(problem);
        Ok(())
    }

    /// The index of a problem that must have been listed.
    pub fn problem(&self, id: &str) -> Result<u16, InputError> {
        self.problems.get(id).copied().ok_or_else(|| {
            let cause = format_args!("the problem {} is not in the list of problems", quoted(id));
            InputError::new(cause, "export the whole contest again")
        })
    }

    /// Adds a run, or counts it as a stray if its team or its problem is not listed.
    pub fn add_run(
        &mut self,
        team: &str,
        problem: &str,
        time: ContestTime,
        verdict: Verdict,
    ) -> Result<(), InputError> {
        match (self.teams.get(team), self.problems.get(problem)) {
            (Some(None), _) => {}
            (Some(&Some(team)), Some(&problem)) => {
                self.push(Run { team, problem, when: When::At(time), verdict })?;
            }
            _ => self.strays += 1,
        }
        Ok(())
    }

    pub fn push(&mut self, run: Run) -> Result<(), InputError> {
        self.contest.runs.push(run);
        limits::at_most(limits::RUNS, self.contest.runs.len(), "runs")
    }

    /// Takes a run's points, for a format that does not say how its contest is scored.
    ///
    /// A pass-or-fail contest may give each solve a point, and its jury may score a few runs by hand.
    pub fn weigh(&mut self, verdict: Verdict, points: Option<f64>) -> Result<(), InputError> {
        match (verdict, points.unwrap_or(0.0)) {
            (Verdict::Accepted, points) => {
                self.votes_for_points += if points > 1.0 { 1 } else { -1 }
            }
            (Verdict::Waived | Verdict::Pending, _) => {}
            (_, points) if points > 0.0 => return Err(scored_by_points()),
            _ => {}
        }
        Ok(())
    }

    pub fn into_reading(mut self, format: &str, evidence: Evidence) -> Result<Reading, InputError> {
        if self.votes_for_points > 0 {
            return Err(scored_by_points());
        }
        let (strays, all) = (self.strays, self.strays + self.contest.runs.len());
        if strays * 2 > all {
            return Err(InputError::new(
                format_args!("{strays} of {all} runs name a team or a problem that is not listed"),
                "check that the runs, the teams and the problems are from the same contest",
            ));
        }
        if strays > 0 {
            let runs = counted(strays, "run");
            self.note(format_args!("left out {runs} of teams or problems that are not listed"));
        }
        let length = self.contest.length.value;
        if let Some(time) = self.saved_at.filter(|time| (ContestTime::ZERO..length).contains(time))
        {
            self.note(format_args!(
                "the file was saved {time} into the contest, so later runs are missing"
            ));
        }
        self.notes.extend(self.verdicts.note("left pending"));
        for run in &mut self.contest.runs {
            if let When::At(time) = run.when {
                run.when = When::At(time_inside(time, run.verdict, length));
            }
        }
        self.contest.freeze_length.take_if(|freeze| *freeze <= ContestTime::ZERO);
        Ok(Reading::new(format, evidence, self.contest).with_notes(self.notes))
    }
}

fn list<T>(ids: &mut HashMap<String, T>, what: &str, id: String, it: T) -> Result<(), InputError> {
    if ids.contains_key(&id) {
        return Err(InputError::new(
            format_args!("the {what} {} is listed twice", quoted(&id)),
            format_args!("give each {what} its own id"),
        ));
    }
    ids.insert(id, it);
    Ok(())
}
