//! A judge's submissions: a few problems and users draw most of them, people resubmit, and
//! running times are often equal.

use fastrand::Rng;

pub const PROBLEMS: u32 = 3000;
/// The code of the first problem, which is the most popular.
pub const FIRST_CODE: u32 = 100;
/// A problem that a new user solves with every 90th submission of a [`site`].
pub const CROWDED_CODE: u32 = FIRST_CODE + PROBLEMS;
/// The user who makes every 900th submission of a [`site`].
pub const BUSIEST_USER: u32 = 0;

/// Every log spans these twenty years, which end in 2026.
pub const FIRST_TIME: u64 = 1_140_000_000;
const SPAN: u64 = 20 * 365 * 86_400;
pub const LAST_TIME: u64 = FIRST_TIME + SPAN;

#[derive(Clone, Copy)]
pub struct Submission {
    pub id: u64,
    pub time: u64,
    pub user: u32,
    pub problem: u32,
    pub verdict: &'static str,
    pub runtime_ms: u32,
    pub memory_kb: u32,
    pub language: &'static str,
}

/// As on uHunt, which has 9 million submissions and 120,000 users.
pub fn user_count(submissions: usize) -> u32 {
    (submissions / 75).max(10) as u32
}

/// Accepted runs only, with ids from 1.
pub fn accepted(count: usize) -> impl Iterator<Item = Submission> {
    let (mut rng, users) = (Rng::with_seed(super::SEED), user_count(count));
    let attempt = move |rng: &mut Rng| {
        let user = popular(rng, users, f64::from(users) / 240.0);
        (FIRST_CODE + popular(rng, PROBLEMS, 3.0), 1 + user)
    };
    let mut open: Vec<_> = (0..200).map(|_| attempt(&mut rng)).collect();
    (1..=count as u64).map(move |id| {
        let slot = rng.usize(..open.len());
        if rng.f32() < 0.7 {
            open[slot] = attempt(&mut rng);
        }
        let (problem, user) = open[slot];
        Submission {
            id,
            time: FIRST_TIME + SPAN * id / count as u64,
            user,
            problem,
            verdict: "AC",
            runtime_ms: runtime(&mut rng, problem),
            memory_kb: 4 * rng.u32(250..4000),
            language: ["C++17", "C++17", "Java", "Python 3"][user as usize % 4],
        }
    })
}

/// With all kinds of verdict, the [`BUSIEST_USER`] and the problem [`CROWDED_CODE`].
pub fn site(count: usize) -> impl Iterator<Item = Submission> {
    const VERDICTS: [&str; 10] = ["AC", "AC", "AC", "AC", "WA", "WA", "WA", "TLE", "RE", "CE"];
    let mut rng = Rng::with_seed(super::SEED + 1);
    accepted(count).map(move |run| {
        let verdict = VERDICTS[rng.usize(..VERDICTS.len())];
        match run.id {
            id if id % 90 == 0 => {
                Submission { user: (id / 90) as u32, problem: CROWDED_CODE, ..run }
            }
            id if id % 900 == 1 => Submission { user: BUSIEST_USER, verdict, ..run },
            _ => Submission { verdict, ..run },
        }
    })
}

/// A number below `count`, with a chance in proportion to 1 / (number + `offset`).
fn popular(rng: &mut Rng, count: u32, offset: f64) -> u32 {
    let drawn = offset * (1.0 + f64::from(count) / offset).powf(rng.f64()) - offset;
    (drawn as u32).min(count - 1)
}

/// Each problem has its own typical time, and half are timed by a clock that ticks every 10 ms.
fn runtime(rng: &mut Rng, problem: u32) -> u32 {
    let typical = [3.0, 8.0, 20.0, 30.0, 50.0, 250.0, 700.0][problem as usize % 7];
    let millis = (typical * (4.0 * (rng.f32() - rng.f32())).exp()).min(9999.0) as u32;
    if problem.is_multiple_of(2) { millis } else { millis / 10 * 10 }
}
