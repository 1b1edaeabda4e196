//! The answers under `/api/p`. An unknown problem is one with no submissions.

use std::ops::Range;

use super::{codes, params, shapes};
use crate::site::{History, ProblemRef, Site};
use crate::web::ApiError;
use crate::web::json::Json;

/// Writes the answer to a path after `/api/p`.
pub fn answer(out: &mut Json, site: &Site, path: &[&str]) -> Result<(), ApiError> {
    let by_pid = |pid| params::number(pid).map(|pid| codes::problem_by_pid(site, pid));
    match *path {
        [] => _ = out.array(site.problems(), shapes::problem_row),
        ["id", pid] => facts(out, by_pid(pid)?),
        ["num", num] => facts(out, codes::problem_by_num(site, params::number(num)?)),
        ["subs", pids, from, to] => submissions(out, site, [pids, from, to], usize::MAX)?,
        ["subs", pids, from, to, limit] => {
            submissions(out, site, [pids, from, to], params::count(limit)?)?;
        }
        ["rank", pid, first, count] => {
            let (first, count) = (params::count(first)?, params::count(count)?);
            let problem = by_pid(pid)?;
            let last = problem.map_or(0, |problem| problem.ranking().len());
            ranked(out, site, problem, params::ranks_from(first, count, last)?);
        }
        ["ranklist", pid, uid, above, below] => {
            let neighbours = [params::count(above)?, params::count(below)?];
            let user = codes::user_by_uid(site, params::number(uid)?);
            let problem = by_pid(pid)?;
            let ranks = problem.zip(user).and_then(|(problem, user)| {
                let ranking = problem.ranking();
                let rank = ranking.rank(user.id())?;
                Some(params::ranks_around(rank, neighbours, ranking.len()))
            });
            ranked(out, site, problem, ranks.unwrap_or(Ok(0..0))?);
        }
        ["count", pid, end, back, months] => {
            let (end, back) = (params::number(end)?, params::count(back)?);
            counts(out, by_pid(pid)?, end, back, params::number(months)?)?;
        }
        _ => return Err(params::no_such_path()),
    }
    Ok(())
}

fn facts(out: &mut Json, problem: Option<ProblemRef>) {
    match problem {
        Some(problem) => shapes::problem_object(out, problem),
        None => _ = out.raw("{}"),
    }
}

/// The newest `limit` of each problem within the times, both included, in order of time.
fn submissions(
    out: &mut Json,
    site: &Site,
    [pids, from, to]: [&str; 3],
    limit: usize,
) -> Result<(), ApiError> {
    let times = params::number(from)?..params::number(to)?.saturating_add(1);
    let problems = params::numbers(pids)?.into_iter();
    let histories: Vec<History> = (problems.filter_map(|pid| codes::problem_by_pid(site, pid)))
        .map(|problem| problem.submissions_within(times.clone()))
        .map(|all| all.split_at(all.len().saturating_sub(limit)).1)
        .collect();
    params::check_rows(histories.iter().map(History::len).sum())?;
    let mut found: Vec<_> = histories.into_iter().flatten().collect();
    found.sort_by_cached_key(|submission| (submission.time(), submission.id()));
    out.array(found, shapes::submission_object);
    Ok(())
}

fn ranked(out: &mut Json, site: &Site, problem: Option<ProblemRef>, ranks: Range<usize>) {
    let bests = problem.map_or_else(Vec::new, |it| it.ranking().range(ranks.clone()));
    let runs: Vec<_> = (bests.into_iter())
        .map(|best| site.submission(best.id).expect("a ranked run is stored"))
        .inspect(|run| run.prefetch())
        .collect();
    out.array(runs.into_iter().zip(ranks), |out, (run, rank)| {
        shapes::finish_submission(out.raw("{"), run, Some(rank));
    });
}

/// The submissions in each of `back + 1` spans, the last of which ends with the second `end`.
fn counts(
    out: &mut Json,
    problem: Option<ProblemRef>,
    end: i64,
    back: usize,
    months: i64,
) -> Result<(), ApiError> {
    const MONTH: i64 = 30 * 86_400;
    params::check_rows(back.saturating_add(1))?;
    let span = months.max(0).saturating_mul(MONTH);
    let bound = |spans: usize| {
        let length = span.saturating_mul(spans as i64);
        end.saturating_add(1).saturating_sub(length)
    };
    let count =
        |ago| problem.map_or(0, |it| it.submissions_within(bound(ago + 1)..bound(ago)).len());
    out.numbers((0..=back).rev().map(count));
    Ok(())
}
