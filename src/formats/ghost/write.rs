//! Writes a ghost file in the form that every known reader takes.
//!
//! Readers disagree on which verdicts are free, so only accepted and charged runs are written.

use std::fmt::{self, Write};

use foldhash::HashMap;

use super::{DIVIDER, GUEST};
use crate::base::Verdict;
use crate::contest::{Contest, Problem, Rounding, Team};
use crate::formats::written::Written;

pub fn write(contest: &Contest) -> Written {
    let mut text = String::new();
    write_records(&mut text, contest).expect("writing to memory does not fail");
    Written { bytes: text.into_bytes(), notes: Vec::new() }
}

fn write_records(out: &mut String, contest: &Contest) -> fmt::Result {
    let rule = &contest.rule.value;
    let mut runs = contest.runs_with_invented_times();
    runs.retain(|(_, run)| run.verdict == Verdict::Accepted || rule.charges(run.verdict));
    let title = contest.shown_title();
    writeln!(out, "{}", char::from(DIVIDER))?;
    writeln!(out, "@contest \"{}\"", quotable(title))?;
    writeln!(out, "@contlen {}", (contest.end().millis() + 59_999) / 60_000)?;
    writeln!(out, "@problems {}", contest.problems.len())?;
    writeln!(out, "@teams {}", contest.teams.len())?;
    writeln!(out, "@submissions {}", runs.len())?;

    let labels = labels(&contest.problems);
    let penalty = Rounding::Nearest.of_solve(rule.penalty).minutes();
    for (label, problem) in labels.iter().zip(&contest.problems) {
        let title = quotable(problem.title.as_ref().unwrap_or(label));
        writeln!(out, "@p {label},\"{title}\",{penalty},0")?;
    }
    for ((id, team), name) in (1..).zip(&contest.teams).zip(names(&contest.teams)) {
        let class = if team.unofficial { GUEST } else { "1" };
        writeln!(out, "@t {id},0,{class},\"{name}\"")?;
    }
    let mut attempts = vec![0u32; contest.teams.len() * labels.len()];
    for (time, run) in runs {
        let (team, problem) = (run.team as usize, usize::from(run.problem));
        let attempt = &mut attempts[team * labels.len() + problem];
        *attempt += 1;
        let (label, seconds, code) = (&labels[problem], time.seconds(), code(run.verdict));
        writeln!(out, "@s {},{label},{attempt},{seconds},{code}", team + 1)?;
    }
    Ok(())
}

/// The code of an accepted or a charged run. A charged compile error must not be called one.
fn code(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Accepted => "OK",
        Verdict::WrongAnswer => "WA",
        Verdict::TimeLimit => "TL",
        Verdict::MemoryLimit => "ML",
        Verdict::IdleLimit => "IL",
        Verdict::RuntimeError => "RT",
        Verdict::PresentationError => "PE",
        _ => "RJ",
    }
}

/// Labels are written without quotes, so unless all are plain, the problems are lettered.
fn labels(problems: &[Problem]) -> Vec<String> {
    let is_plain = |problem: &Problem| problem.label.bytes().all(|it| it.is_ascii_alphanumeric());
    if problems.iter().all(is_plain) {
        problems.iter().map(|it| it.label.clone()).collect()
    } else {
        (0..problems.len()).map(Problem::default_label).collect()
    }
}

/// A ghost is known by its name alone, so teams that share one get their affiliations added.
fn names(teams: &[Team]) -> impl Iterator<Item = String> {
    let mut bearers = HashMap::<&str, u32>::default();
    for team in teams {
        *bearers.entry(&team.name).or_default() += 1;
    }
    teams.iter().map(move |team| match &team.affiliation {
        Some(affiliation) if bearers[team.name.as_str()] > 1 => {
            quotable(&format!("{} ({affiliation})", team.name))
        }
        _ => quotable(&team.name),
    })
}

/// No escape is agreed, so quotes become curly and control characters become spaces.
fn quotable(text: &str) -> String {
    let mut is_open = false;
    let replace = |c: char| match c {
        '"' => {
            is_open = !is_open;
            if is_open { '“' } else { '”' }
        }
        c if c.is_control() => ' ',
        c => c,
    };
    text.chars().map(replace).collect()
}
