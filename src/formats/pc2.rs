//! Reads PC²'s `results.xml`, from which its scoreboard pages are made.

use super::ledger::Ledger;
use super::xml::{self, Step, Tag};
use super::{BoardCell, Evidence, Reading};
use crate::base::{InputError, Verdict};
use crate::contest::inference::penalties_to_try;
use crate::contest::{ContestTime, Printed, Problem, Team};

pub fn read(text: &str) -> Result<Reading, InputError> {
    let mut board = Board::default();
    xml::walk(text, |path, step| match (path, step) {
        (["teamStanding", "problemSummaryInfo"], Step::Open(tag)) => board.add_cell(tag),
        (["teamStanding"], Step::Open(tag)) => board.add_team(tag),
        (["standingsHeader", "problem"], Step::Open(tag)) => {
            let [id, title] = tag.fields(["id", "title"])?;
            let label = Problem::default_label(board.ledger.contest.problems.len());
            board.ledger.add_problem(id.required()?, Problem { label, title: title.filled() })
        }
        (["standingsHeader"], Step::Open(tag)) => {
            let [title] = tag.fields(["title"])?;
            board.ledger.contest.title = title.filled();
            Ok(())
        }
        _ => Ok(()),
    })?;
    board.waive_free_tries();
    board.ledger.into_reading("PC² results.xml", Evidence::Board)
}

#[derive(Default)]
struct Board {
    ledger: Ledger,
    team: u32,
    retries: Vec<Retry>,
}

/// A solve after other tries.
struct Retry {
    /// The index of the first of those tries among the runs.
    first_run: usize,
    tries: u32,
    /// The minutes that they cost together.
    cost: i64,
}

impl Board {
    fn add_team(&mut self, standing: Tag<'_>) -> Result<(), InputError> {
        #[rustfmt::skip]
        let [key, id, name, school, group, solved, points, rank] = standing.fields([
            "teamKey", "teamId", "teamName", "shortSchoolName", "teamGroupName", "solved", "points", "rank",
        ])?;
        self.team = self.ledger.add_team(Team {
            // Each site numbers its teams from 1, and the key has the site too.
            id: key.or(id).required()?,
            name: name.text().into(),
            affiliation: school.filled(),
            badges: Vec::from_iter(group.filled()),
            printed: Some(Printed {
                solved: solved.optional()?,
                penalty: points.optional()?.map(ContestTime::from_minutes),
                rank: rank.optional()?,
                ..Printed::default()
            }),
            ..Team::default()
        })?;
        Ok(())
    }

    fn add_cell(&mut self, summary: Tag<'_>) -> Result<(), InputError> {
        let [attempts, index, is_pending, is_solved, points, minute] = summary.fields([
            "attempts",
            "index",
            "isPending",
            "isSolved",
            "points",
            "solutionTime",
        ])?;
        let (attempts, problem) = (attempts.required::<u32>()?, self.ledger.problem(index.text())?);
        let (runs, mut cell) = (&mut self.ledger.contest.runs, BoardCell::default());
        if is_solved.flag()? == Some(true) {
            // Some solves of the first minute have the time -1, and are charged as 0.
            let minute = minute.required::<i32>()?.max(0).into();
            cell.solved = Some(ContestTime::from_minutes(minute));
            cell.wrong = attempts.saturating_sub(1);
            if let Some(points) = points.optional::<i32>()?.filter(|_| cell.wrong > 0) {
                let cost = i64::from(points) - minute;
                self.retries.push(Retry { first_run: runs.len(), tries: cell.wrong, cost });
            }
        } else if is_pending.flag()? == Some(true) {
            // The file does not say which of the tries have been judged.
            cell.pending = attempts;
        } else {
            cell.wrong = attempts;
        }
        cell.add_runs(runs, self.team, problem)
    }

    /// A cell's attempts include those that cost nothing, and its points tell how many they are.
    fn waive_free_tries(&mut self) {
        let charged = |retry: &Retry, penalty: ContestTime| {
            let count = retry.cost.checked_div(penalty.minutes())?;
            let fits = count * penalty.minutes() == retry.cost && count <= retry.tries.into();
            usize::try_from(count).ok().filter(|_| fits)
        };
        let contest = &mut self.ledger.contest;
        let explains_all = |&it: &_| self.retries.iter().all(|retry| charged(retry, it).is_some());
        let Some(penalty) = penalties_to_try(contest.teams.len()).find(explains_all) else {
            return;
        };
        for retry in &self.retries {
            let tries = contest.runs[retry.first_run..].iter_mut().take(retry.tries as usize);
            let free = tries.skip(charged(retry, penalty).unwrap_or(0));
            free.for_each(|run| run.verdict = Verdict::Waived);
        }
        contest.rule.value.penalty = penalty;
    }
}
