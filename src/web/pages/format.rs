//! Numbers as pages show them.

use std::borrow::Borrow;

use crate::base::Verdict;
pub use crate::base::text::grouped as count;
use crate::logs::{Judge, Profile};
use crate::ranking::Millis;
use crate::site::{ProblemRef, SubmissionRef, VerdictCounts};

/// Seconds with three decimals, or a dash.
pub fn seconds(time: impl Borrow<Option<Millis>>) -> String {
    time.borrow().map_or("–".to_owned(), |Millis(millis)| {
        format!("{}.{:03}", millis / 1000, millis % 1000)
    })
}

/// How far a running time is behind the problem's best.
pub fn behind(problem: ProblemRef<'_>, time: Option<Millis>) -> Option<Millis> {
    Some(Millis(time?.0.saturating_sub(problem.ranking().fastest()?.0)))
}

pub fn gap(behind: impl Borrow<Option<Millis>>) -> String {
    match behind.borrow() {
        None => String::new(),
        Some(Millis(0)) => "best".to_owned(),
        some => format!("+{}", seconds(some)),
    }
}

/// The gap of a submission, if it is accepted.
pub fn gap_of(submission: &SubmissionRef<'_>) -> String {
    let time = submission.runtime().filter(|_| submission.verdict() == Verdict::Accepted);
    gap(behind(submission.problem(), time))
}

/// The share of submissions that were accepted, in whole percent.
pub fn acceptance(verdicts: &VerdictCounts) -> Option<usize> {
    (verdicts[Verdict::Accepted] as usize * 100).checked_div(verdicts.total())
}

pub fn percent(share: impl Borrow<Option<usize>>) -> String {
    share.borrow().map_or("–".to_owned(), |share| format!("{share}%"))
}

/// uHunt's level: 1 for a problem that thousands have solved, up to 10.
pub fn level(problem: &ProblemRef<'_>) -> u32 {
    10 - ((problem.known_solvers().max(1) as f64).ln() as u32).min(9)
}

/// The style of a verdict.
pub fn tone(verdict: impl Borrow<Verdict>) -> &'static str {
    match verdict.borrow() {
        Verdict::Accepted => "good",
        Verdict::WrongAnswer | Verdict::RuntimeError => "bad",
        Verdict::TimeLimit
        | Verdict::MemoryLimit
        | Verdict::OutputLimit
        | Verdict::PresentationError => "warn",
        _ => "quiet",
    }
}

/// A handle on a campus's judge may be a student's number.
pub fn public_handles(profile: &Profile) -> impl Iterator<Item = (&String, &String)> {
    let public = profile.handles.iter().filter(|it| Judge::named(it.0).is_some());
    public.flat_map(|(source, all)| all.iter().map(move |it| (source, it)))
}
