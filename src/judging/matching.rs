//! Pairs a board's problems with the packages of a set. It never goes by the alphabet.

use super::package::{Listed, Set};
use crate::base::names::{bare, search_key};

/// A package's place in its set, and why it is this problem's.
pub type Match = (usize, &'static str);

type Fits<'a> = &'a dyn Fn(usize, &Listed) -> bool;

/// `problems` are labels with their titles, and `given` has the matches that the coach made.
pub fn complete(
    set: &Set,
    problems: &[(&str, Option<&str>)],
    mut given: Vec<Option<Option<Match>>>,
) -> Vec<Option<Option<Match>>> {
    let key = |text: &str| bare(&search_key(text), &[]);
    let by_title = |problem: usize, package: &Listed| {
        let names = || package.title.iter().chain([&package.name]).map(|it| key(it));
        // DOMjudge may label a problem by its name.
        let (label, title) = problems[problem];
        title
            .into_iter()
            .chain((label.len() > 2).then_some(label))
            .map(key)
            .any(|it| !it.is_empty() && names().any(|name| name == it))
    };
    let by_list = |problem: usize, package: &Listed| match &package.label {
        Some(label) => label.eq_ignore_ascii_case(problems[problem].0),
        None => set.order.len() == problems.len() && set.order[problem] == package.name,
    };
    let by_letter = |problem: usize, package: &Listed| {
        letter_in(&package.name).eq_ignore_ascii_case(problems[problem].0)
    };
    let ways: [(Fits<'_>, _); 3] = [
        (&by_title, "the same title"),
        (&by_list, "the set's list"),
        (&by_letter, "the letter in its name"),
    ];

    for (number, (fits, reason)) in ways.into_iter().enumerate() {
        let only = |problem| match Vec::from_iter(
            (0..set.packages.len()).filter(|&it| fits(problem, &set.packages[it])),
        )[..]
        {
            [package] => Some((problem, package)),
            _ => None,
        };
        let pairs = Vec::from_iter((0..problems.len()).filter_map(only));
        let has = |given: &[Option<Option<Match>>], package| {
            given.iter().position(|it| it.flatten().is_some_and(|it| it.0 == package))
        };
        // Letters that are wrong for one problem are another division's, and say nothing of the rest.
        let is_refuted = pairs.iter().any(|&(problem, package)| {
            has(&given, package).is_some_and(|it| it != problem)
                || given[problem].flatten().is_some_and(|it| it.0 != package)
        });
        for &(problem, package) in pairs.iter().filter(|_| number == 0 || !is_refuted) {
            if given[problem].is_none()
                && has(&given, package).is_none()
                && pairs.iter().filter(|it| it.1 == package).count() == 1
            {
                given[problem] = Some(Some((package, reason)));
            }
        }
    }
    given
}

/// The `A` of `A`, `a-apples`, `A_Apples` or `problemA`.
fn letter_in(name: &str) -> &str {
    let without = |word: &str| {
        name.get(..word.len())
            .filter(|it| it.eq_ignore_ascii_case(word))
            .map(|_| &name[word.len()..])
    };
    let name = without("problem").or(without("prob")).unwrap_or(name);
    name.split(['-', '_', '.', ' ']).find(|part| !part.is_empty()).unwrap_or_default()
}

#[test]
fn packages_are_matched_by_what_they_say_and_never_by_the_alphabet() {
    let matched = |names: &[&str], order: &[&str], titles: [Option<&str>; 2]| {
        let listed = |name: &&str| Listed {
            name: name.to_string(),
            title: Some(format!("The {name}!")),
            ..Listed::default()
        };
        let set = Set {
            refused: Default::default(),
            packages: names.iter().map(listed).collect(),
            order: order.iter().map(|it| it.to_string()).collect(),
        };
        let found = complete(&set, &[("A", titles[0]), ("B", titles[1])], vec![None; 2]);
        Vec::from_iter(found.into_iter().map(|it| Some(it??.0)))
    };
    assert_eq!(matched(&["ants", "bees"], &[], [None, None]), [None, None]);
    assert_eq!(matched(&["ants", "bees"], &["bees", "ants"], [None, None]), [Some(1), Some(0)]);
    assert_eq!(matched(&["ants", "bees"], &[], [Some("the Bées"), Some("Wasps")]), [Some(1), None]);
    assert_eq!(matched(&["b-x", "ProblemA"], &[], [None, None]), [Some(1), Some(0)]);
    assert_eq!(matched(&["a-x", "b-y", "c-z"], &[], [Some("The c z"), None]), [Some(2), None]);
}
