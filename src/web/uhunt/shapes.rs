//! uHunt's shapes for a problem, a submission and a ranklist entry.

use super::codes;
use crate::base::Verdict;
use crate::site::{ProblemRef, SubmissionRef, UserRef};
use crate::web::json::Json;

/// The best time or memory of a problem that has submissions but no such figure.
const NO_BEST: i64 = 1_000_000_000;

/// What follows `pid`, `num` and `title`.
fn problem_figures(problem: ProblemRef) -> [(&'static str, i64); 19] {
    let verdicts = problem.verdicts();
    let count = |verdict| i64::from(verdicts[verdict]);
    let no_best = if verdicts.total() == 0 { 0 } else { NO_BEST };
    let fastest = problem.ranking().fastest();
    [
        ("dacu", problem.solver_count() as i64),
        ("mrun", fastest.map_or(no_best, |time| time.0.into())),
        ("mmem", no_best),
        ("nover", 0),
        ("sube", count(Verdict::SubmissionError)),
        ("noj", count(Verdict::Waived)),
        ("inq", count(Verdict::Pending)),
        ("ce", count(Verdict::CompileError)),
        ("rf", count(Verdict::RestrictedFunction)),
        ("re", count(Verdict::RuntimeError)),
        ("ole", count(Verdict::OutputLimit)),
        ("tle", count(Verdict::TimeLimit)),
        ("mle", count(Verdict::MemoryLimit)),
        ("wa", count(Verdict::WrongAnswer)),
        ("pe", count(Verdict::PresentationError)),
        ("ac", count(Verdict::Accepted)),
        ("rtl", problem.time_limit().map_or(0, |time| time.0.into())),
        ("status", 1),
        ("rej", 0),
    ]
}

fn title(problem: ProblemRef<'_>) -> &str {
    problem.title().unwrap_or(problem.code())
}

pub fn problem_row(out: &mut Json, problem: ProblemRef) {
    out.raw("[").number(problem.pid());
    out.raw(",").number(codes::num(problem));
    out.raw(",").text(title(problem));
    for (_, figure) in problem_figures(problem) {
        out.raw(",").number(figure);
    }
    out.raw("]");
}

pub fn problem_object(out: &mut Json, problem: ProblemRef) {
    out.raw(r#"{"pid":"#).number(problem.pid());
    out.raw(r#","num":"#).number(codes::num(problem));
    out.raw(r#","title":"#).text(title(problem));
    for (key, figure) in problem_figures(problem) {
        out.raw(",\"").raw(key).raw("\":").number(figure);
    }
    out.raw("}");
}

fn runtime(submission: SubmissionRef) -> u32 {
    submission.runtime().map_or(0, |time| time.0)
}

fn rank_or_none(rank: Option<usize>) -> i64 {
    rank.map_or(-1, |rank| rank as i64)
}

pub fn submission_row(out: &mut Json, submission: SubmissionRef) {
    out.raw("[").number(submission.id().0);
    out.raw(",").number(submission.problem().pid());
    out.raw(",").number(submission.verdict().uhunt_number());
    out.raw(",").number(runtime(submission));
    out.raw(",").number(submission.time());
    out.raw(",").number(codes::language(submission.language()));
    out.raw(",").number(rank_or_none(submission.rank()));
    out.raw("]");
}

pub fn submission_object(out: &mut Json, submission: SubmissionRef) {
    finish_submission(out.raw("{"), submission, submission.rank());
}

/// Writes the fields into an open object, and closes it. The keys are in the order that an old
/// client's regular expression expects.
pub fn finish_submission(out: &mut Json, submission: SubmissionRef, rank: Option<usize>) {
    let user = submission.user();
    let (verdict, language) = (submission.verdict(), submission.language());
    let memory_kb = submission.memory_kb().unwrap_or(0);
    out.raw(r#""sid":"#).number(submission.id().0);
    out.raw(r#","pid":"#).number(submission.problem().pid());
    out.raw(r#","ver":"#).number(verdict.uhunt_number());
    out.raw(r#","run":"#).number(runtime(submission));
    out.raw(r#","mem":"#).number(memory_kb);
    out.raw(r#","uid":"#).number(user.uid());
    out.raw(r#","sbt":"#).number(submission.time());
    out.raw(r#","lan":"#).number(codes::language(language));
    out.raw(r#","name":"#).text(user.display_name());
    out.raw(r#","uname":"#).text(user.name());
    out.raw(r#","rank":"#).number(rank_or_none(rank)).raw("}");
}

pub fn ranklist_entry(out: &mut Json, user: UserRef, rank: usize, now: u32) {
    out.raw(r#"{"rank":"#).number(rank);
    out.raw(r#","old":0,"userid":"#).number(user.uid());
    out.raw(r#","name":"#).text(user.display_name());
    out.raw(r#","username":"#).text(user.name());
    out.raw(r#","ac":"#).number(user.solved_count());
    out.raw(r#","nos":"#).number(user.submissions().len());
    out.raw(r#","activity":"#).numbers(user.activity(now));
    out.raw("}");
}
