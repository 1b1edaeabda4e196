//! What every reader yields, and the steps that follow every reader.

use std::fmt::Display;

use foldhash::{HashSet, HashSetExt};

use super::board::{CellOptions, Precedent};
use super::disqualification;
use crate::base::text::counted;
use crate::base::{InputError, Message, Verdict};
use crate::contest::inference::infer_rule;
use crate::contest::placeholders::forget_made_up_times;
use crate::contest::standings::Score;
use crate::contest::{
    Contest, ContestTime, Learned, Origin, Problem, Rounding, Rule, TieBreak, VerdictSet, limits,
    official, results,
};

/// What the user knows better than the file.
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    pub length: Option<ContestTime>,
    pub rule: RuleOptions,
    pub cells: CellOptions,
    /// Which scoreboard to read, from 1, where a file has several.
    pub table: Option<usize>,
    /// Whether to score from the cells alone, whatever the official result.
    pub recount: bool,
    /// Whether to take even made-up times as they stand, as another program would.
    pub trusts_times: bool,
    /// How another page of the board was read.
    pub precedent: Option<Precedent>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct RuleOptions {
    pub penalty: Option<ContestTime>,
    pub rounding: Option<Rounding>,
    pub free: Option<VerdictSet>,
    pub tie_break: Option<TieBreak>,
}

impl RuleOptions {
    fn applied_to(self, rule: Rule) -> Rule {
        Rule {
            penalty: self.penalty.unwrap_or(rule.penalty),
            rounding: self.rounding.unwrap_or(rule.rounding),
            free: self.free.unwrap_or(rule.free),
            tie_break: self.tie_break.unwrap_or(rule.tie_break),
        }
    }
}

/// The kind of record that a contest comes from. A practice stores it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Evidence {
    /// Results: every solve that it shows counted, whatever its time. Wrong tries may have times.
    Board,
    /// All that was submitted: runs from the stated end onwards did not count. Wrong tries have
    /// their times, unless it was made from a board.
    Log,
    /// A practice in which some teams are known to lack the times of wrong tries.
    Untimed,
}

#[derive(Debug)]
pub struct Reading {
    pub contest: Contest,
    /// The format, in words for the user.
    pub format: String,
    pub evidence: Evidence,
    /// What the user should know about the file.
    pub notes: Vec<Message>,
    /// How a typical cell of a board was read, in words.
    pub example: Option<String>,
    /// How a board was read, if its totals proved that.
    pub precedent: Option<Precedent>,
    /// The file says outright that it has no teams.
    pub may_be_empty: bool,
    /// The length that the contest had, or is assumed to have had, whatever the user gave.
    pub own_length: ContestTime,
    /// The rule and the official result are known, so nothing is worked out from totals.
    pub(super) is_settled: bool,
    /// The user's options changed what a solve costs.
    pub(super) is_rescored: bool,
}

impl Reading {
    pub fn new(format: impl Into<String>, evidence: Evidence, contest: Contest) -> Self {
        Self {
            own_length: contest.length.value,
            contest,
            format: format.into(),
            evidence,
            notes: Vec::new(),
            example: None,
            precedent: None,
            may_be_empty: false,
            is_settled: false,
            is_rescored: false,
        }
    }

    pub(super) fn note(&mut self, note: impl Display) {
        self.notes.push(Message::new(note));
    }

    #[must_use]
    pub(super) fn with_notes(mut self, notes: impl IntoIterator<Item: Display>) -> Self {
        notes.into_iter().for_each(|note| self.note(note));
        self
    }

    /// Establishes the contest's invariants, checks its limits, and settles its length and rule.
    pub(super) fn finish(mut self, options: &ReadOptions) -> Result<Self, InputError> {
        if self.contest.teams.is_empty() && !self.may_be_empty || self.contest.problems.is_empty() {
            let missing = if self.contest.teams.is_empty() { "teams" } else { "problems" };
            return Err(InputError::new(
                format_args!("this {} has no {missing}", self.format),
                "export the whole contest again, after it has begun",
            ));
        }
        self.own_length = self.contest.length.value;
        if let Some(length) = options.length {
            self.contest.length = Learned::new(length, Origin::Given);
        }
        self.drop_runs_outside_contest();
        self.contest.sort_runs();
        limits::check(&self.contest)?;
        tidy_names(&mut self.contest);
        if self.is_settled {
            self.apply_options(options, &[]);
            return Ok(self);
        }
        let made_up =
            if options.trusts_times { 0 } else { forget_made_up_times(&mut self.contest) };
        if made_up > 0 {
            self.note(format_args!(
                "the file piles wrong tries up at the very start or end, so the times of {made_up} are taken as unknown"
            ));
        }

        let (scores, overruled) = infer_rule(&mut self.contest);
        if let Some(stated) = overruled {
            let rule = self.contest.rule.value;
            self.note(format_args!("the file states the rule \"{stated}\", but its totals follow \"{rule}\", which is used"));
        }
        let Learned { value: Rule { penalty, .. }, origin } = self.contest.rule;
        if origin == Origin::Inferred
            && penalty != Rule::ICPC.penalty
            && options.rule.penalty.is_none()
        {
            let cost = counted(penalty.minutes() as usize, "minute");
            self.note(format_args!("the totals charge {cost} for a wrong try, not the usual 20"));
        }
        official::recognise(&mut self.contest, &scores);
        self.apply_options(options, &scores);
        Ok(self)
    }

    /// Takes the scores under the inferred rule, which a settled reading does without.
    fn apply_options(&mut self, options: &ReadOptions, scores: &[Score]) {
        let contest = &mut self.contest;
        let rule = options.rule.applied_to(contest.rule.value);
        self.is_rescored |= rule != Rule { tie_break: rule.tie_break, ..contest.rule.value };
        if rule != contest.rule.value {
            contest.rule = Learned::new(rule, Origin::Given);
        }
        contest.teams.iter_mut().for_each(|team| team.disqualified &= !options.recount);
        // The official penalties would undo a rule that the user gave in place of the file's.
        if options.recount || self.is_rescored {
            return official::drop_adjustments(contest);
        }
        if !self.is_settled {
            official::adjust(contest, scores, options.rule.tie_break.is_none());
        }
    }

    /// Takes the verdicts that are missing from a final board, whose totals may tell another rule.
    pub(super) fn complete(
        &mut self,
        final_board: &Contest,
        options: &ReadOptions,
    ) -> Result<Vec<Message>, InputError> {
        let before = self.contest.rule.value;
        let mut notes = results::complete(&mut self.contest, final_board)?;
        let (scores, _) = infer_rule(&mut self.contest);
        self.apply_options(options, &scores);
        let rule = self.contest.rule.value;
        notes.extend(
            (rule != before)
                .then(|| format!("the final totals follow the rule \"{rule}\", which is used")),
        );
        Ok(notes.into_iter().map(Message::from).collect())
    }

    /// Once all files are joined, their totals and their order may tell more than each did alone.
    pub(super) fn finish_joined(&mut self, options: &ReadOptions) {
        let (scores, _) = infer_rule(&mut self.contest);
        official::recognise(&mut self.contest, &scores);
        self.apply_options(options, &scores);
    }

    fn drop_runs_outside_contest(&mut self) {
        self.drop_runs("before the start", |time| time < ContestTime::ZERO);
        let length = self.contest.length;
        if self.evidence == Evidence::Log && length.origin != Origin::Assumed {
            let when = format!("after the end at {}", length.value);
            self.drop_runs(&when, |time| time >= length.value);
        }
    }

    fn drop_runs(&mut self, when: &str, outside: impl Fn(ContestTime) -> bool) {
        let (mut dropped, mut accepted) = (0, 0);
        self.contest.runs.retain(|run| {
            let goes = run.when.latest().is_some_and(&outside);
            dropped += usize::from(goes);
            accepted += usize::from(goes && run.verdict == Verdict::Accepted);
            !goes
        });
        if dropped > 0 {
            let runs = counted(dropped, "run");
            self.note(format_args!("left out {runs} sent {when} ({accepted} accepted)"));
        }
    }
}

/// Puts each name on one line, takes the jury's mark out of it, and makes labels and ids unique.
fn tidy_names(contest: &mut Contest) {
    for (index, problem) in contest.problems.iter_mut().enumerate() {
        if problem.label.trim().is_empty() {
            problem.label = Problem::default_label(index);
        }
    }
    for team in &mut contest.teams {
        if team.name.contains(['\t', '\n', '\r']) || team.name.trim() != team.name {
            team.name = team.name.split_whitespace().collect::<Vec<_>>().join(" ");
        }
        if let Some(name) = disqualification::name_without_mark(&team.name) {
            (team.name, team.disqualified) = (name.to_owned(), true);
        }
        // Some formats take what is in brackets for the team's school.
        team.disqualified |=
            team.affiliation.take_if(|it| disqualification::is_spelled(it)).is_some();
    }
    make_unique(contest.problems.iter_mut().map(|problem| &mut problem.label).collect());
    make_unique(contest.teams.iter_mut().map(|team| &mut team.id).collect());
}

fn make_unique(names: Vec<&mut String>) {
    let mut taken = HashSet::with_capacity(names.len());
    for (position, name) in (1..).zip(names) {
        while taken.contains(name.as_str()) {
            name.push_str(&format!("-{position}"));
        }
        taken.insert(name.as_str());
    }
}

/// The error for a contest that has no solve order.
pub(super) fn scored_by_points() -> InputError {
    InputError::new(
        "this contest is scored by points, not by solves and penalty time",
        "give a pass-or-fail contest, with rules like the ICPC's",
    )
}
