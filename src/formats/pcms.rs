//! Reads the XML standings of PCMS2, in which each team's session lists its runs by problem.

use jiff::Timestamp;

use super::ledger::Ledger;
use super::reading::scored_by_points;
use super::xml::{self, Field, Step, Tag};
use super::{BoardCell, Evidence, ReadOptions, Reading};
use crate::base::text::{counted, first_few, quoted};
use crate::base::{Action, InputError, Verdict};
use crate::contest::{ContestTime, Printed, Problem, Run, Team, When, limits};

pub fn read(text: &str, options: &ReadOptions) -> Result<Reading, InputError> {
    let (mut log, mut titles) = (Log::default(), Vec::new());
    let wanted = options.table.unwrap_or(1);
    xml::walk(text, |path, step| {
        if let (["contest"], Step::Open(tag)) = (path, step) {
            let [name] = tag.fields(["name"])?;
            titles.push(quoted(name.text()));
            limits::at_most(limits::TABLES, titles.len(), "contests")?;
        }
        if titles.len() == wanted { log.take(path, step) } else { Ok(()) }
    })?;
    if titles.len() > 1 && options.table.is_none() || !titles.is_empty() && wanted > titles.len() {
        let list = first_few((1..).zip(&titles).map(|(number, it)| format!("{number}: {it}")));
        let cause = format_args!("the file has {} ({list})", counted(titles.len(), "contest"));
        let error = InputError::new(cause, "choose one of those");
        return Err(error.offer("to read one", Action::ChooseTable));
    }
    log.ledger.into_reading("PCMS2 log", Evidence::Log)
}

#[derive(Default)]
struct Log {
    ledger: Ledger,
    team: u32,
    problem: u16,
    /// What the open problem of the session says of its runs, if it counts them.
    summary: Option<BoardCell>,
    /// The index of that problem's first run.
    first_run: usize,
}

impl Log {
    fn take(&mut self, path: &[&str], step: Step<'_, '_>) -> Result<(), InputError> {
        match (path, step) {
            (["contest", "session", "problem", "run"], Step::Open(tag)) => self.add_run(tag),
            (["contest", "session", "problem"], Step::Open(tag)) => self.open_cell(tag),
            (["contest", "session", "problem"], Step::Close(_)) => self.close_cell(),
            (["contest", "session"], Step::Open(tag)) => self.add_team(tag),
            (["contest", "challenge", "problem"], Step::Open(tag)) => {
                let [alias, name] = tag.fields(["alias", "name"])?;
                let problem = Problem { label: alias.required()?, title: name.filled() };
                self.ledger.add_problem(problem.label.clone(), problem)
            }
            (["contest"], Step::Open(tag)) => self.set_header(tag),
            _ => Ok(()),
        }
    }

    fn set_header(&mut self, contest: Tag<'_>) -> Result<(), InputError> {
        #[rustfmt::skip]
        let [name, length, now, frozen, start, freeze, exported_freeze] = contest.fields([
            "name", "length", "time", "frozen", "start-time-millis", "freeze-millis", "freeze-time-millis",
        ])?;
        self.ledger.set_length(millis(&length)?);
        self.ledger.saved_at = millis(&now)?;
        let contest = &mut self.ledger.contest;
        contest.title = name.filled();
        contest.start =
            start.text().parse().ok().and_then(|it| Timestamp::from_millisecond(it).ok());
        let freeze = millis(&freeze.or(exported_freeze)).unwrap_or_default();
        contest.freeze_length = freeze.map(|begins| contest.length.value - begins);
        if frozen.text() == "yes" {
            self.ledger.note("the log was saved while the board was frozen, so it is not final");
        }
        Ok(())
    }

    fn add_team(&mut self, session: Tag<'_>) -> Result<(), InputError> {
        let [id, alias, party, region, solved, penalty, score] =
            session.fields(["id", "alias", "party", "region", "solved", "penalty", "score"])?;
        let (solved, score) = (solved.optional()?, score.optional::<f64>()?);
        // Older versions write both measures, and leave the unused one at zero.
        if score.is_some_and(|score| solved.is_none() || solved == Some(0) && score > 0.0) {
            return Err(scored_by_points());
        }
        let penalty = penalty.optional()?.map(ContestTime::from_minutes);
        let name = party.text().to_owned();
        self.team = self.ledger.add_team(Team {
            id: id.or(alias).or(party).required()?,
            name,
            badges: Vec::from_iter(region.filled()),
            printed: solved.map(|_| Printed { solved, penalty, ..Printed::default() }),
            ..Team::default()
        })?;
        Ok(())
    }

    fn add_run(&mut self, run: Tag<'_>) -> Result<(), InputError> {
        let [accepted, time, outcome] = run.fields(["accepted", "time", "outcome"])?;
        let verdict = match (accepted.text(), outcome.text()) {
            ("yes", _) => Verdict::Accepted,
            ("undefined", _) | (_, "undefined") => Verdict::Pending,
            ("no", "fail") => Verdict::Waived,
            ("no", outcome) => self.ledger.verdicts.rejection(outcome),
            (other, _) => self.ledger.verdicts.verdict(other),
        };
        let when = When::At(ContestTime::from_millis(time.required()?));
        self.ledger.push(Run { team: self.team, problem: self.problem, when, verdict })
    }

    fn open_cell(&mut self, problem: Tag<'_>) -> Result<(), InputError> {
        let [alias, accepted, attempts, time] =
            problem.fields(["alias", "accepted", "attempts", "time"])?;
        self.problem = self.ledger.problem(alias.text())?;
        self.first_run = self.ledger.contest.runs.len();
        let solved = match accepted.flag()? {
            Some(true) => Some(ContestTime::from_millis(time.required()?)),
            _ => None,
        };
        self.summary = attempts.optional()?.map(|attempts: u32| {
            let wrong = attempts.saturating_sub(solved.is_some().into());
            BoardCell { solved, wrong, ..BoardCell::default() }
        });
        Ok(())
    }

    fn close_cell(&mut self) -> Result<(), InputError> {
        let (Some(summary), contest) = (self.summary, &mut self.ledger.contest) else {
            return Ok(());
        };
        let runs = &mut contest.runs[self.first_run..];
        // A log may leave the runs out, and only count them.
        if runs.is_empty() {
            return summary.add_runs(&mut contest.runs, self.team, self.problem);
        }
        // Older logs have no verdicts, and list compile errors that the count leaves out.
        let solve = runs.iter().position(|run| run.verdict == Verdict::Accepted);
        if solve.is_some() == summary.solved.is_some() {
            let tries = solve.unwrap_or(runs.len());
            let unnamed = runs[..tries].iter_mut().filter(|run| run.verdict == Verdict::Rejected);
            unnamed
                .rev()
                .skip(summary.wrong as usize)
                .for_each(|run| run.verdict = Verdict::Waived);
        }
        Ok(())
    }
}

fn millis(field: &Field<'_>) -> Result<Option<ContestTime>, InputError> {
    Ok(field.optional()?.map(ContestTime::from_millis))
}
