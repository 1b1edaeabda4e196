use std::collections::{BTreeMap, BTreeSet};

use proptest::collection::vec;
use proptest::prelude::any;
use proptest::{prop_assert_eq, proptest};

use super::reason::Solvers;
use super::*;
use crate::base::Verdict;
use crate::ranking::{SubmissionId, User};
use crate::site::{Change, ProblemFacts, Row};

/// A user, a problem's code, and whether it was accepted.
type Try = (u32, u32, bool);

fn empty_site(users: u32, problems: u32) -> Site {
    let named = |user| Change::User(User::from_index(user), Some(format!("u{user}").into()));
    let coded = |index: u32| {
        let facts =
            ProblemFacts { code: index.to_string(), pid: index + 1, ..ProblemFacts::default() };
        Change::Problem(ProblemId::from_index(index), Box::new(facts))
    };
    let changes: Vec<_> = (0..users).map(named).chain((0..problems).map(coded)).collect();
    let mut site = Site::default();
    site.apply(&changes, &mut Vec::new());
    site
}

fn submit(site: &mut Site, place: usize, (user, problem, accepted): Try) {
    let row = Row {
        id: SubmissionId(place as u64 + 1),
        time: place as u32,
        user: User::from_index(user),
        problem: ProblemId::from_index(problem),
        verdict: [Verdict::WrongAnswer, Verdict::Accepted][usize::from(accepted)],
        runtime: None,
        memory_kb: None,
        language: None,
    };
    site.apply(&[Change::Submission(row)], &mut Vec::new());
}

fn site_of(users: u32, problems: u32, log: impl IntoIterator<Item = Try>) -> Site {
    let mut site = empty_site(users, problems);
    for (place, entry) in log.into_iter().enumerate() {
        submit(&mut site, place, entry);
    }
    site
}

fn everything(site: &Site, strategy: Strategy) -> Vec<Suggestion<'_>> {
    let request = Request { strategy, count: usize::MAX };
    suggest(site, site.user_by_name("u0").unwrap(), request, &Filter::default())
}

/// The advice for user 0, as "code: reason".
fn lines(site: &Site, strategy: Strategy) -> Vec<String> {
    let line = |it: Suggestion| format!("{}: {}", it.problem.code(), it.reason);
    everything(site, strategy).into_iter().map(line).collect()
}

/// Each user in turn solves the problems in turn.
fn solving(users: impl IntoIterator<Item = u32>, problems: &[u32]) -> std::vec::IntoIter<Try> {
    let tries = |user| problems.iter().map(move |&problem| (user, problem, true));
    let tries: Vec<_> = users.into_iter().flat_map(tries).collect();
    tries.into_iter()
}

/// Enough solves of the problems from 10 to 509 that all earlier ones have left the trend.
fn background() -> impl Iterator<Item = Try> {
    solving(90..95, &Vec::from_iter(10..510))
}

#[test]
fn what_others_did_next_beats_what_most_have_solved() {
    let log = (solving(1..60, &[0]).chain(solving(60..70, &[4, 1, 2, 3])))
        .chain(background())
        .chain(solving([0], &[1]));
    let site = site_of(100, 510, log);
    let expected = [
        "2: each of the last 10 others to solve 1 went on to this",
        "3: each of the last 10 others to solve 1 went on to this",
        "0: 59 people have solved it",
        "4: each of the last 10 others to solve 1 did this first",
    ];
    assert_eq!(lines(&site, Strategy::Personal)[..4], expected);
    assert_eq!(lines(&site, Strategy::MostSolved)[0], expected[2]);
}

#[test]
fn people_who_came_the_same_way_count_for_more() {
    let log = (solving(1..6, &[0, 2, 3]).chain(solving(6..13, &[1, 2, 4])))
        .chain(solving(13..90, &[0, 1]))
        .chain(background())
        .chain(solving([0], &[0, 5, 6, 7, 8, 2]));
    assert_eq!(
        lines(&site_of(100, 510, log), Strategy::Personal)[0],
        "3: 5 of the last 12 others to solve 2 went on to this"
    );
}

#[test]
fn a_new_problem_that_many_solve_now_comes_first() {
    let log = (solving(1..60, &[0]).chain(background()))
        .chain(solving(60..90, &[2]))
        .chain(solving([0], &[1]));
    assert_eq!(
        lines(&site_of(100, 510, log), Strategy::Personal)[0],
        "2: 30 of the site's latest 2000 solves"
    );
}

#[test]
fn a_user_with_no_solves_gets_the_most_solved() {
    let log = solving(1..4, &[2]).chain([(4, 1, true), (0, 1, false)]);
    let expected =
        ["2: 3 people have solved it", "1: 1 person has solved it", "0: nobody has solved it yet"];
    assert_eq!(lines(&site_of(5, 3, log), Strategy::Personal), expected);
}

#[test]
fn a_volume_keeps_to_its_hundred_numbers() {
    let site = site_of(2, 300, solving([0], &[100]).chain(solving([1], &[200, 199, 99])));
    let request = Request { strategy: Strategy::Personal, count: 3 };
    let filter = Filter { volume: Some(1), ..Filter::default() };
    let advice = suggest(&site, site.user_by_name("u0").unwrap(), request, &filter);
    let codes: Vec<_> = advice.iter().map(|it| it.problem.code()).collect();
    assert_eq!(codes, ["199", "101", "102"]);
}

#[test]
fn samples_stop_at_their_size() {
    let log = (solving(1..400, &[0, 1]).chain(background())).chain(solving([0], &[0]));
    assert_eq!(
        lines(&site_of(400, 510, log), Strategy::Personal)[0],
        "1: each of the last 300 others to solve 0 went on to this"
    );
}

#[test]
fn solves_behind_a_flood_of_wrong_answers_are_not_searched_for() {
    let flood = vec![(2, 0, false); trend::SAMPLE * SUBMISSIONS_PER_SOLVE];
    let log = solving([1], &[0, 1]).chain(solving([0], &[0])).chain(flood);
    assert_eq!(lines(&site_of(3, 2, log), Strategy::Personal), ["1: 1 person has solved it"]);
}

const USERS: u32 = 5;
const PROBLEMS: u32 = 40;

/// (user, problem), in order.
fn first_solves(log: &[Try]) -> Vec<(u32, u32)> {
    let mut seen = BTreeSet::new();
    let accepted = log.iter().filter(|it| it.2).map(|it| (it.0, it.1));
    accepted.filter(|&solve| seen.insert(solve)).collect()
}

/// Of the others who solved an anchor: how many solved the problem at one of the distances from
/// it, and how many they are.
fn recount(log: &[Try], anchor: ProblemRef, problem: u32, distances: [isize; 2]) -> [usize; 2] {
    let mut paths = BTreeMap::<u32, Vec<u32>>::new();
    for (user, problem) in first_solves(log) {
        paths.entry(user).or_default().push(problem);
    }
    let anchor = anchor.number().unwrap();
    assert!(paths.remove(&0).unwrap().iter().rev().take(paths::ANCHORS).any(|&it| it == anchor));
    paths.retain(|_, path| path.contains(&anchor));
    let near = paths.values().filter(|path| {
        let place = |code| Some(path.iter().position(|&it| it == code)? as isize);
        let distance = place(problem).map(|at| at - place(anchor).unwrap());
        distance.is_some_and(|it| (distances[0]..=distances[1]).contains(&it))
    });
    [near.count(), paths.len()]
}

proptest! {
    #![proptest_config(crate::testing::seeded(64))]

    #[test]
    fn every_reason_is_true_and_every_unsolved_problem_is_offered_once(
        log in vec((0..USERS, 0..PROBLEMS, any::<bool>()), 0..300),
    ) {
        let site = site_of(USERS, PROBLEMS, log.iter().copied());
        let solves = first_solves(&log);
        let solvers = |problem| solves.iter().filter(|it| it.1 == problem).count();
        let mut offered = Vec::new();
        for Suggestion { problem, reason } in everything(&site, Strategy::Personal) {
            let problem = problem.number().unwrap();
            offered.push(problem);
            let (stated, counted) = match reason {
                Reason::After(Solvers { anchor, people, of }) => {
                    let distances = [1, paths::AFTER.length as isize];
                    ([people, of], recount(&log, anchor, problem, distances))
                }
                Reason::Before(Solvers { anchor, people, of }) => {
                    let distances = [-(paths::BEFORE.length as isize), -1];
                    ([people, of], recount(&log, anchor, problem, distances))
                }
                Reason::Trending { solves: own, of } => ([own, of], [solvers(problem), solves.len()]),
                Reason::Popular { solvers: own } => ([own; 2], [solvers(problem); 2]), _ => unreachable!("these problems have no source"), };
            prop_assert_eq!(stated, counted);
        }
        offered.sort_unstable();
        let mut unsolved: Vec<_> = (0..PROBLEMS).filter(|&it| !solves.contains(&(0, it))).collect();
        prop_assert_eq!(&offered, &unsolved);

        unsolved.sort_by_key(|&problem| Reverse(solvers(problem)));
        let most_solved = everything(&site, Strategy::MostSolved).into_iter();
        let most_solved: Vec<_> = most_solved.filter_map(|it| it.problem.number()).collect();
        prop_assert_eq!(most_solved, unsolved);
    }

    #[test]
    fn late_arrivals_rejudges_and_merges_leave_no_trace(
        log in vec(((0..USERS, 0..PROBLEMS, any::<bool>()), any::<bool>(), any::<u8>()), 0..200),
    ) {
        let mut arrivals: Vec<_> = log.iter().enumerate().collect();
        arrivals.sort_by_key(|(_, (_, _, lateness))| lateness);
        let mut live = empty_site(USERS, PROBLEMS);
        for &(place, &((user, problem, _), first_verdict, _)) in &arrivals {
            submit(&mut live, place, (user, problem, first_verdict));
        }
        for &(place, &(judged_again, ..)) in &arrivals {
            submit(&mut live, place, judged_again);
        }
        let last = USERS - 1;
        let merge = Change::Merge { from: User::from_index(last), into: User::from_index(0) };
        live.apply(&[merge], &mut Vec::new());

        let merged = log.iter().map(|&((user, problem, ok), ..)| (user % last, problem, ok));
        let clean = site_of(last, PROBLEMS, merged);
        prop_assert_eq!(lines(&live, Strategy::Personal), lines(&clean, Strategy::Personal));
    }
}
