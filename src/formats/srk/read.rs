//! Reads an srk ranklist. Each cell may list its runs, or only count them.

use foldhash::{HashMap, HashSet};

use super::result_name;
use super::schema::{Config, Direction, Outcome, Ranklist, Row, Status, Unit};
use crate::base::text::{counted, quoted};
use crate::base::{InputError, Verdict, json};
use crate::contest::{
    Contest, ContestTime, Learned, Printed, Problem, Rounding, Rule, Run, Team, TieBreak, When,
    limits,
};
use crate::formats::reading::scored_by_points;
use crate::formats::verdicts::{VerdictReader, time_inside};
use crate::formats::{BoardCell, Evidence, Reading};

const FULLER_SOURCE: &str = "use the contest's own scoreboard page, event feed or XCPCIO folder";

pub fn read(text: &str) -> Result<Reading, InputError> {
    let list: Ranklist<'_> = json::parse(text, "an srk ranklist")?;
    refuse_without_solve_times(&list)?;
    limits::at_most(limits::PROBLEMS, list.problems.len(), "problems")?;

    let default_config = Config::default();
    let config = list.sorter.as_ref().and_then(|it| it.config.as_ref());
    let config = config.unwrap_or(&default_config);
    let free: HashSet<&str> = match &config.no_penalty_results {
        Some(results) => results.iter().map(|result| result.as_str()).collect(),
        None => ["NOUT", "CE", "UKE"].into_iter().collect(),
    };
    let mut contest = header(&list);
    let mut notes = Vec::new();
    if list.sorter.is_some() {
        contest.rule = Learned::stated(rule(config, &free, &mut notes)?);
    }

    let markers = list.markers.iter().flatten();
    let markers: HashMap<_, _> = markers.map(|it| (&it.id, &it.label)).collect();
    markers.values().try_for_each(|label| limits::check_name(label.as_str()))?;
    let mut cells = CellReader {
        rule: contest.rule.value,
        length: contest.length.value,
        free,
        runs: Vec::new(),
        verdicts: VerdictReader::default(),
        unconfirmed: 0,
    };
    let counts_millis = matches!(config.time_precision, None | Some(Unit::Ms));
    for (index, row) in (0..).zip(&list.rows) {
        let user = &row.user;
        let id = user.id.filled().unwrap_or_else(|| (index + 1).to_string());
        let name = user.name.filled().unwrap_or_else(|| id.clone());
        let fractions = (cells.add_row(row, index, &contest.problems))
            .map_err(|error| error.at(format_args!("row {} ({})", index + 1, quoted(&name))))?;
        let marks = user.markers.as_deref().unwrap_or(user.marker.as_slice());
        contest.teams.push(Team {
            id,
            name,
            affiliation: user.organization.filled(),
            badges: (marks.iter())
                .filter_map(|id| markers.get(id).unwrap_or(&id).filled())
                .collect(),
            unofficial: user.official.is_some_and(|official| !official.0),
            printed: printed(row, counts_millis.then_some(fractions), &cells.rule),
            ..Team::default()
        });
    }

    let treatment = "charged only where the cell's count of tries includes it";
    notes.extend(cells.verdicts.note(treatment));
    if cells.unconfirmed > 0 {
        let runs = counted(cells.unconfirmed, "accepted run");
        notes.push(format!("left out {runs} in cells that the ranklist shows as unsolved"));
    }
    contest.runs = cells.runs;
    Ok(Reading::new("srk ranklist", Evidence::Board, contest).with_notes(notes))
}

fn refuse_without_solve_times(list: &Ranklist<'_>) -> Result<(), InputError> {
    let statuses = || list.rows.iter().flat_map(|row| &row.statuses);
    let mut scores = list.rows.iter().filter_map(|row| row.score);
    let by_points = match &list.sorter {
        Some(sorter) => !sorter.algorithm.eq_ignore_ascii_case("ICPC"),
        None => statuses().any(|it| it.score.is_some_and(|score| score != 0.0 && score != 1.0)),
    };
    if by_points {
        return Err(scored_by_points());
    }
    let is_timed = |status: &Status<'_>| {
        status.time.is_some_and(|time| time.0 != ContestTime::ZERO)
            || status.solutions.iter().any(|list| !list.is_empty())
    };
    if !statuses().any(|status| is_solved(status) && is_timed(status))
        && (scores.any(|score| score.value > 0.0) || statuses().any(is_solved))
    {
        return Err(InputError::new(
            "this srk ranklist has each team's totals, but no solve times",
            FULLER_SOURCE,
        ));
    }
    Ok(())
}

fn is_solved(status: &Status<'_>) -> bool {
    matches!(status.result, Some(Outcome::FirstSolve | Outcome::Solved))
}

fn header(list: &Ranklist<'_>) -> Contest {
    let header = &list.contest;
    let positive = |time: &ContestTime| *time > ContestTime::ZERO;
    let problems = list.problems.iter().enumerate();
    let mut contest = Contest {
        title: header.title.filled(),
        start: header.start_at.as_str().parse().ok(),
        freeze_length: header.frozen_duration.map(|it| it.0).filter(positive),
        problems: problems
            .map(|(index, problem)| Problem {
                label: (problem.alias.filled()).unwrap_or_else(|| Problem::default_label(index)),
                title: problem.title.filled(),
            })
            .collect(),
        ..Contest::default()
    };
    if let Some(length) = header.duration.map(|it| it.0).filter(positive) {
        contest.length = Learned::stated(length);
    }
    contest
}

fn rule(
    config: &Config<'_>,
    free: &HashSet<&str>,
    notes: &mut Vec<String>,
) -> Result<Rule, InputError> {
    use Direction::{Ceil, Floor, Round};
    use Unit::{Min, Ms, S};
    let step = |unit: Option<_>, way: Option<_>| (unit.unwrap_or(Ms), way.unwrap_or(Floor));
    let of_solve = step(config.time_precision, config.time_rounding);
    let of_total = step(config.ranking_time_precision, config.ranking_time_rounding);
    let rounding = match (of_solve, of_total) {
        ((Min, Floor), (Ms | S | Min, _)) => Rounding::Down,
        ((Min, Ceil), (Ms | S | Min, _)) => Rounding::Up,
        ((Min, Round), (Ms | S | Min, _)) => Rounding::Nearest,
        ((Ms | S, _), (Min, Floor)) => Rounding::TotalDown,
        ((Ms | S, _), (Ms | S, _)) => Rounding::Seconds,
        _ => {
            notes.push(
                "the file rounds times in a way that upsolve does not know, so seconds count"
                    .to_owned(),
            );
            Rounding::Seconds
        }
    };
    let penalty = config.penalty.map_or(Rule::ICPC.penalty, |it| it.0);
    if penalty < ContestTime::ZERO {
        let error = InputError::new("the penalty is negative", "write it as [20, \"min\"]");
        return Err(error.at("sorter"));
    }
    Ok(Rule {
        penalty,
        rounding,
        free: (Verdict::NAMED_REJECTIONS.into_iter())
            .filter(|&verdict| free.contains(result_name(verdict)))
            .collect(),
        tie_break: TieBreak::None,
    })
}

/// The row's totals as the rule compares them: without `fractions` of seconds, if the file adds
/// those, and rounded if the file leaves that to its viewer.
fn printed(row: &Row<'_>, fractions: Option<ContestTime>, rule: &Rule) -> Option<Printed> {
    let score = row.score?;
    let penalty = score.time.map(|time| {
        let added = fractions.filter(|&sum| (time.0 - sum).millis() % 1000 == 0);
        let time = time.0 - added.unwrap_or_default();
        match rule.rounding {
            Rounding::TotalDown => time.floor_to_minute(),
            _ => time,
        }
    });
    Some(Printed { solved: Some(score.value as u32), penalty, ..Printed::default() })
}

struct CellReader<'a> {
    rule: Rule,
    length: ContestTime,
    /// The results that cost nothing, as the file spells them.
    free: HashSet<&'a str>,
    runs: Vec<Run>,
    verdicts: VerdictReader,
    /// Accepted runs in cells that show no solve.
    unconfirmed: usize,
}

impl CellReader<'_> {
    /// Returns the sum of the solves' fractions of a second.
    fn add_row(
        &mut self,
        row: &Row<'_>,
        team: u32,
        problems: &[Problem],
    ) -> Result<ContestTime, InputError> {
        if row.statuses.len() > problems.len() {
            let (statuses, problems) = (row.statuses.len(), counted(problems.len(), "problem"));
            return Err(InputError::new(
                format_args!("there are {statuses} statuses for {problems}"),
                "give each row one status per problem",
            ));
        }
        let mut fractions = ContestTime::ZERO;
        for ((index, status), problem) in (0..).zip(&row.statuses).zip(problems) {
            let solved = (self.add_cell(status, team, index))
                .map_err(|error| error.at(format_args!("problem {}", problem.label)))?
                .unwrap_or_default();
            fractions = fractions + (solved - solved.floor_to_second());
        }
        Ok(fractions)
    }

    /// Adds the listed runs, then those that the cell only counts. Returns the solve's time.
    fn add_cell(
        &mut self,
        status: &Status<'_>,
        team: u32,
        problem: u16,
    ) -> Result<Option<ContestTime>, InputError> {
        let tries = status.tries.unwrap_or_default();
        let is_listed = status.solutions.iter().any(|list| !list.is_empty());
        let time = status.time.map(|time| time.0);
        let mut cell = BoardCell::default();
        let (accepted, unlisted) = self.add_listed(status, team, problem);
        match status.result {
            _ if accepted.is_some() => {
                (cell.solved, cell.wrong) = (accepted, unlisted);
                cell.add_runs(&mut self.runs, team, problem)?;
                // The accepted run itself is listed already.
                self.runs.pop();
                return Ok(accepted);
            }
            Some(Outcome::FirstSolve | Outcome::Solved) => {
                let missing = || InputError::new("the solve has no time", FULLER_SOURCE);
                cell.solved = Some(time.ok_or_else(missing)?);
                cell.wrong = unlisted;
            }
            // The count does not tell the frozen tries from the wrong ones before them.
            Some(Outcome::Frozen) if !is_listed => cell.pending = tries.max(1),
            Some(Outcome::Rejected) if !is_listed => {
                cell.wrong = status.tries.unwrap_or(1);
                cell.last_wrong = time.filter(|&it| ContestTime::ZERO < it && it < self.length);
            }
            Some(Outcome::Rejected) => cell.wrong = unlisted,
            Some(Outcome::Frozen) | None => {}
        }
        cell.add_runs(&mut self.runs, team, problem)?;
        Ok(cell.solved)
    }

    /// Returns the time of the listed solve, and how many wrong tries the cell counts beyond the list.
    fn add_listed(
        &mut self,
        status: &Status<'_>,
        team: u32,
        problem: u16,
    ) -> (Option<ContestTime>, u32) {
        let solutions = status.solutions.as_deref().unwrap_or_default();
        let accepts = solutions.iter().enumerate().filter(|(_, solution)| {
            is_solved(status)
                && self.verdicts.known(solution.result.as_str()) == Some(Verdict::Accepted)
        });
        // The cell's time tells if an earlier accept was taken back. Some files add the penalty to it.
        let is_elsewhen =
            |time: ContestTime| status.time.is_none_or(|it| it.0.minutes() != time.minutes());
        let accept =
            accepts.map(|(index, it)| (it.time.0, index)).min_by_key(|&it| (is_elsewhen(it.0), it));

        let wrong = status.tries.and_then(|tries| tries.checked_sub(is_solved(status).into()));
        let (mut unnamed, mut charged, mut uncharged) = (Vec::new(), Vec::new(), 0);
        for (index, solution) in solutions.iter().enumerate() {
            let name = solution.result.as_str();
            let counts = accept.is_none_or(|accept| (solution.time.0, index) < accept);
            let verdict = match self.verdicts.known(name) {
                Some(Verdict::Accepted) if status.result == Some(Outcome::Frozen) => {
                    Verdict::Pending
                }
                Some(Verdict::Accepted) if accept.is_none() => {
                    self.unconfirmed += 1;
                    continue;
                }
                Some(Verdict::Accepted) if counts => Verdict::Rejected,
                known
                    if known.is_none_or(|it| self.rule.charges(it)) && self.free.contains(name) =>
                {
                    Verdict::Waived
                }
                None if name == "UKE" => Verdict::Rejected,
                Some(verdict) => verdict,
                None => {
                    unnamed.extend(counts.then_some(self.runs.len()));
                    self.verdicts.verdict(name)
                }
            };
            if counts && self.rule.charges(verdict) {
                charged.push(self.runs.len());
            } else if counts && Verdict::NAMED_REJECTIONS.contains(&verdict) {
                uncharged += 1;
            }
            self.runs.push(Run {
                team,
                problem,
                when: When::At(time_inside(solution.time.0, verdict, self.length)),
                verdict,
            });
        }
        // The cell's own count is the jury's. A presentation error is the likeliest to have been waived.
        if let Some(wrong) = wrong.filter(|_| status.result != Some(Outcome::Frozen)) {
            charged.sort_by_key(|&index| self.runs[index].verdict == Verdict::PresentationError);
            let waived = charged.iter().skip(wrong as usize);
            waived.for_each(|&index| self.runs[index].verdict = Verdict::Waived);
        }
        let mut unlisted = wrong.unwrap_or(0).saturating_sub(charged.len() as u32);
        for index in unnamed.into_iter().take(unlisted as usize) {
            self.runs[index].verdict = Verdict::Rejected;
            unlisted -= 1;
        }
        // A count that includes free verdicts disputes the rule, which the totals will settle.
        (accept.map(|it| it.0), unlisted.saturating_sub(uncharged))
    }
}
