//! uHunt's numbers for languages, problems and users.

use crate::site::{ProblemRef, Site, UserRef};

/// uHunt has no number for "another language", and clients fail on one outside their table of six.
/// Any other language, or none, therefore goes as plain C++.
pub fn language(name: Option<&str>) -> u8 {
    const PLAIN_CPP: u8 = 3;
    const MODERN_CPP: u8 = 5;
    let Some(name) = name else {
        return PLAIN_CPP;
    };
    let is_in_word = |c: char| c.is_ascii_alphanumeric() || matches!(c, '+' | '#');
    let mut words = name.split(|c| !is_in_word(c));
    let known = words.find_map(|word| {
        let stem = word.trim_end_matches(|c: char| c.is_ascii_digit());
        let is = |names: &[&str]| names.iter().any(|name| stem.eq_ignore_ascii_case(name));
        if is(&["c++", "cpp", "g++", "clang++"]) {
            let is_plain = matches!(&word[stem.len()..], "" | "98" | "03");
            Some(if is_plain { PLAIN_CPP } else { MODERN_CPP })
        } else {
            let others: [(u8, &[&str]); 4] = [
                (1, &["c", "gcc"]),
                (2, &["java"]),
                (4, &["pascal", "pas", "fpc", "delphi"]),
                (6, &["python", "pypy", "py"]),
            ];
            Some(others.into_iter().find(|(_, names)| is(names))?.0)
        }
    });
    known.unwrap_or(PLAIN_CPP)
}

/// A problem whose code is no number has this plus its pid, which is above every code that is one.
const UNNUMBERED: i64 = 1_000_000_000;

pub fn num(problem: ProblemRef) -> i64 {
    (problem.number()).map_or(UNNUMBERED + i64::from(problem.pid()), i64::from)
}

pub fn problem_by_num(site: &Site, wanted: i64) -> Option<ProblemRef<'_>> {
    let problem = match wanted {
        ..UNNUMBERED => site.problem_by_code(itoa::Buffer::new().format(wanted)),
        _ => problem_by_pid(site, wanted - UNNUMBERED),
    };
    problem.filter(|&problem| num(problem) == wanted)
}

pub fn problem_by_pid(site: &Site, pid: i64) -> Option<ProblemRef<'_>> {
    site.problem_by_pid(pid.try_into().ok()?)
}

pub fn user_by_uid(site: &Site, uid: i64) -> Option<UserRef<'_>> {
    site.user_by_uid(uid.try_into().ok()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn judges_names_for_languages_find_their_numbers() {
        let names: [(u8, &[&str]); 6] = [
            (1, &["ANSI C", "c", "GNU C11", "C (GCC 9.2.1)"]),
            (2, &["Java", "Java 8", "java17"]),
            (3, &["C++", "cpp", "MS C++", "C++ (GCC 9.2.1)", "C++98"]),
            (4, &["Pascal", "FPC"]),
            (5, &["C++11", "GNU C++17", "C++14 (GCC 5.4.1)"]),
            (6, &["Python", "python3", "PyPy 3-64"]),
        ];
        for (number, names) in names {
            for name in names {
                assert_eq!(language(Some(name)), number, "{name}");
            }
        }
        for other in [Some("JavaScript"), Some("C#"), Some("Go"), Some("易"), None] {
            assert_eq!(language(other), 3, "{other:?}");
        }
    }
}
