//! The stream of `rank`, against a recount.
#![no_main]

use std::io::Cursor;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut output = Vec::new();
    let outcome = upsolve::fuzzing::answer(Cursor::new(input.to_vec()), &mut output);
    let output = String::from_utf8(output).expect("the answers are text");
    if let (Ok(()), Ok(input)) = (outcome, str::from_utf8(input)) {
        let ranks = output.lines().map(|line| line.rsplit(' ').next()?.parse().ok());
        assert_eq!(Vec::from_iter(ranks), recount(input.trim_start_matches('\u{feff}')));
    }
});

/// Each run's rank, unless it is no improvement.
fn recount(input: &str) -> Vec<Option<usize>> {
    let mut bests: Vec<(&str, &str, f64)> = Vec::new();
    let mut ranks = Vec::new();
    for line in input.lines() {
        let [problem, user, time] = Vec::from_iter(line.split_ascii_whitespace())[..] else {
            continue;
        };
        let time: f64 = time.parse().expect("an accepted time is a number");
        bests.retain(|&(p, u, best)| (p, u) != (problem, user) || best <= time);
        let improves = !bests.iter().any(|&(p, u, _)| (p, u) == (problem, user));
        bests.extend(improves.then_some((problem, user, time)));
        let ahead = bests.iter().filter(|&&(p, _, best)| p == problem && best <= time);
        ranks.push(improves.then(|| ahead.count()));
    }
    ranks
}
