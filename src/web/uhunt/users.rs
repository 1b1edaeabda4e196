//! The answers about users that take bounded work: ids, the world ranklist and solved sets.

use std::ops::Range;

use super::{codes, params, shapes};
use crate::site::{ProblemRef, Site, UserRef};
use crate::web::ApiError;
use crate::web::json::Json;

pub fn uid(out: &mut Json, site: &Site, name: &str) {
    out.number(site.user_by_name(name).map_or(0, UserRef::uid));
}

pub fn ranklist_from(
    out: &mut Json,
    site: &Site,
    [first, count]: [&str; 2],
    now: u32,
) -> Result<(), ApiError> {
    let (first, count) = (params::count(first)?, params::count(count)?);
    let ranks = params::ranks_from(first, count, site.user_count())?;
    ranklist(out, site, ranks, now);
    Ok(())
}

pub fn ranklist_around(
    out: &mut Json,
    site: &Site,
    [uid, above, below]: [&str; 3],
    now: u32,
) -> Result<(), ApiError> {
    let neighbours = [params::count(above)?, params::count(below)?];
    let ranks = match codes::user_by_uid(site, params::number(uid)?) {
        Some(user) => params::ranks_around(user.position(), neighbours, site.user_count())?,
        None => 0..0,
    };
    ranklist(out, site, ranks, now);
    Ok(())
}

fn ranklist(out: &mut Json, site: &Site, ranks: Range<usize>, now: u32) {
    let entries = site.ranklist(ranks.clone()).zip(ranks);
    out.array(entries, |out, (user, rank)| shapes::ranklist_entry(out, user, rank, now));
}

pub fn solved_by_uids(out: &mut Json, site: &Site, uids: &str) -> Result<(), ApiError> {
    let words = words_in_a_set(site);
    out.array(params::numbers(uids)?, |out, uid| {
        out.raw(r#"{"uid":"#).number(uid).raw(r#","solved":"#);
        out.numbers(solved_set(codes::user_by_uid(site, uid), words));
        out.raw("}");
    });
    Ok(())
}

/// Takes the names as a JSON array.
pub fn solved_by_names(out: &mut Json, site: &Site, names: &str) -> Result<(), ApiError> {
    let names: Vec<String> = serde_json::from_str(names).map_err(|_| {
        params::refusal(r#"ask for /api/solved-bits/1,2 or /api/solved-bits?unames=["ann","bo"]"#)
    })?;
    params::check_list(names.len())?;
    let words = words_in_a_set(site);
    out.array(names, |out, name| {
        out.raw(r#"{"username":"#).text(&name).raw(r#","solved":"#);
        match site.user_by_name(&name) {
            Some(user) => out.numbers(solved_set(Some(user), words)),
            None => out.raw("false"),
        };
        out.raw("}");
    });
    Ok(())
}

/// A bit for every pid up to the largest, which the store keeps small.
fn words_in_a_set(site: &Site) -> usize {
    let largest = site.problems().last().map_or(0, ProblemRef::pid);
    (largest / u32::BITS) as usize + 1
}

fn solved_set(user: Option<UserRef>, words: usize) -> Vec<u32> {
    let mut set = vec![0; words];
    for solve in user.into_iter().flat_map(UserRef::solves) {
        let pid = solve.problem().pid();
        set[(pid / u32::BITS) as usize] |= 1 << (pid % u32::BITS);
    }
    set
}
