//! Reads ejudge's run log: `external.xml`, or the internal log, which has no names.

use std::borrow::Cow;
use std::collections::BTreeSet;

use foldhash::HashMap;
use jiff::Timestamp;

use super::ledger::Ledger;
use super::reading::scored_by_points;
use super::xml::{self, Field, Step, Tag};
use super::{Evidence, Reading};
use crate::base::dates::Dates;
use crate::base::{InputError, Verdict};
use crate::contest::{ContestTime, Problem, Team, TieBreak, limits};

pub fn read(text: &str) -> Result<Reading, InputError> {
    let mut log = Log::default();
    xml::walk(text, |path, step| match (path, step) {
        (["runs", "run"], Step::Open(tag)) => log.add_run(tag),
        ([], Step::Open(tag)) => log.set_clock(tag),
        (["name"], Step::Close(name)) => {
            log.ledger.contest.title = Field::new("name", name).filled();
            Ok(())
        }
        (["users", "user"], Step::Open(tag)) => {
            let [id, name] = tag.fields(["id", "name"])?;
            let team = Team { id: id.required()?, name: name.text().into(), ..Team::default() };
            log.ledger.add_team(team).map(drop)
        }
        (["problems", "problem"], Step::Open(tag)) => {
            let [id, label, title] = tag.fields(["id", "short_name", "long_name"])?;
            let problem = Problem { label: label.text().into(), title: title.filled() };
            log.ledger.add_problem(id.required()?, problem)
        }
        (["userrunheaders", "userrunheader"], Step::Open(tag)) => log.add_start(tag),
        _ => Ok(()),
    })?;
    log.into_reading()
}

#[derive(Default)]
struct Log<'a> {
    ledger: Ledger,
    /// When each user of a virtual contest began, on the log's clock.
    starts: HashMap<Cow<'a, str>, ContestTime>,
    runs: Vec<Entry<'a>>,
}

struct Entry<'a> {
    user: Cow<'a, str>,
    problem: Cow<'a, str>,
    time: ContestTime,
    verdict: Verdict,
}

impl<'a> Log<'a> {
    fn set_clock(&mut self, root: Tag<'_>) -> Result<(), InputError> {
        let [duration, fog, start, stop, now] =
            root.fields(["duration", "fog_time", "start_time", "stop_time", "current_time"])?;
        let seconds =
            |field: Field<'_>| field.optional().map(|it| it.map(ContestTime::from_seconds));
        self.ledger.contest.start = start.read(moment)?;
        self.ledger.contest.freeze_length = seconds(fog)?;
        self.ledger.set_length(self.since_start(&stop)?);
        self.ledger.set_length(seconds(duration)?);
        if stop.text().is_empty() {
            self.ledger.saved_at = self.since_start(&now)?;
        }
        // ejudge lets equal teams share their places. The rest of its rule is not in the log.
        self.ledger.contest.rule.value.tie_break = TieBreak::None;
        Ok(())
    }

    fn since_start(&self, date: &Field<'_>) -> Result<Option<ContestTime>, InputError> {
        let both = date.read(moment)?.zip(self.ledger.contest.start);
        Ok(both.map(|(it, start)| ContestTime::from_seconds(it.as_second() - start.as_second())))
    }

    fn add_start(&mut self, header: Tag<'a>) -> Result<(), InputError> {
        let [id, login, start] = header.fields(["user_id", "login", "start_time"])?;
        match self.since_start(&start)? {
            Some(start) => self.set_start(id.or(login).into_text(), start),
            None if start.text().is_empty() => Ok(()),
            None => Err(InputError::new(
                "this user has a start_time and the contest has none, so the runs cannot be timed",
                "export the log again, after the contest has been started",
            )),
        }
    }

    fn set_start(&mut self, user: Cow<'a, str>, start: ContestTime) -> Result<(), InputError> {
        self.starts.insert(user, start);
        limits::at_most(limits::TEAMS, self.starts.len(), "teams")
    }

    fn add_run(&mut self, run: Tag<'a>) -> Result<(), InputError> {
        #[rustfmt::skip]
        let [time, status, user, problem, nanos, score, hidden, login, label] = run.fields([
            "time", "status", "user_id", "prob_id", "nsec", "score", "hidden", "login", "prob_short",
        ])?;
        if hidden.flag()? == Some(true) {
            return Ok(());
        }
        let (user, time) =
            (user.or(login).into_text(), ContestTime::from_seconds(time.required()?));
        // Several of these codes mean something else on other judges.
        let verdict = match status.text() {
            "VS" => return self.set_start(user, time),
            "VT" | "EM" => return Ok(()),
            "PT" => return Err(scored_by_points()),
            "WT" => Verdict::TimeLimit,
            "SE" | "SY" => Verdict::Rejected,
            "IG" | "DQ" | "SV" | "RJ" | "SK" => Verdict::Waived,
            "AC" | "PR" | "SM" | "CF" | "RU" | "CD" | "CG" | "AV" => Verdict::Pending,
            status => self.ledger.verdicts.verdict(status),
        };
        self.ledger.weigh(verdict, score.optional()?)?;
        let millis = nanos.optional::<u32>()?.unwrap_or(0) / 1_000_000;
        let time = time + ContestTime::from_millis(millis.min(999).into());
        self.runs.push(Entry { user, problem: problem.or(label).into_text(), time, verdict });
        limits::at_most(limits::RUNS, self.runs.len(), "runs")
    }

    /// The internal log lists neither users nor problems, so those that its runs name must do.
    fn list_what_runs_name(&mut self) -> Result<(), InputError> {
        let in_order = |id: for<'e> fn(&'e Entry<'a>) -> &'e str| {
            BTreeSet::from_iter(self.runs.iter().map(id).map(|id| (id.len(), id)))
        };
        for (_, id) in in_order(|run| &run.user) {
            self.ledger.add_team(Team { id: id.into(), ..Team::default() })?;
        }
        let ids = in_order(|run| &run.problem);
        let numbers = ids.iter().map(|(_, id)| id.parse().ok().filter(|_| !id.starts_with('0')));
        if let Some(numbers) = numbers.collect::<Option<Vec<usize>>>() {
            // A problem that nobody tried still takes its letter.
            for number in 1..=numbers.into_iter().max().unwrap_or(0) {
                self.ledger.add_problem(number.to_string(), Problem::default())?;
            }
        } else {
            for (_, id) in ids {
                self.ledger.add_problem(id.into(), Problem { label: id.into(), title: None })?;
            }
        }
        self.ledger.note(
            "this is ejudge's internal log, which has no names and does not mark hidden or \
             disqualified users; its external.xml has the names and leaves those users out",
        );
        Ok(())
    }

    fn into_reading(mut self) -> Result<Reading, InputError> {
        if self.ledger.contest.teams.is_empty() && self.ledger.contest.problems.is_empty() {
            self.list_what_runs_name()?;
        }
        for Entry { user, problem, time, verdict } in self.runs {
            let start = self.starts.get(&user).copied().unwrap_or_default();
            self.ledger.add_run(&user, &problem, time - start, verdict)?;
        }
        self.ledger.into_reading("ejudge run log", Evidence::Log)
    }
}

fn moment(text: &str) -> Option<Timestamp> {
    Dates::default().moment(text).ok()
}
