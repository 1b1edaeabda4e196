//! An invented judge. Its users join, climb a list of problems at their own pace, and mostly
//! drift away, so that every page has something true to show. One seed gives the same cast.

mod words;

use fastrand::Rng;
use foldhash::HashSet;

use crate::base::Verdict;
use crate::logs::{Key, ProblemInfo, ProblemList, Record, Section, Submission};
use crate::ranking::Millis;
use words::TOPICS;

const USERS: usize = 400;
const PER_SECTION: usize = 15;
const PER_TOPIC: usize = 3 * PER_SECTION;
const PROBLEMS: usize = TOPICS.len() * PER_TOPIC;
const DAY: u32 = 86_400;
const HISTORY: u32 = 4 * 365 * DAY;
/// Each with how many times slower than the quickest it runs.
const LANGUAGES: [(&str, f64); 6] =
    [("C++", 1.0), ("C++", 1.0), ("C", 1.0), ("Rust", 1.1), ("Java", 3.0), ("Python", 8.0)];

pub struct Demo {
    rng: Rng,
    /// From the easiest, which is the order of the list.
    problems: Vec<Problem>,
    users: Vec<User>,
    /// Who is submitting, and to which problem.
    at_work: Option<(usize, usize)>,
    last_id: u64,
}

struct Problem {
    info: ProblemInfo,
    /// From 0 to 1.
    difficulty: f64,
    typical_ms: f64,
}

struct User {
    name: String,
    /// From 0 to 1.
    talent: f64,
    zeal: f64,
    language: (&'static str, f64),
    active: std::ops::Range<u32>,
    solved: HashSet<usize>,
    /// The place in the list that they have reached.
    reached: usize,
}

impl Demo {
    /// The judge, and all that it has recorded before `now`.
    pub fn new(now: u32) -> (Self, Vec<Record<'static>>) {
        let mut rng = Rng::with_seed(2011);
        let opened = now.saturating_sub(HISTORY);
        let mut demo = Self {
            problems: invent_problems(&mut rng),
            users: invent_users(&mut rng, opened),
            rng,
            at_work: None,
            last_id: 100_000,
        };
        let mut problems: Vec<_> = demo.problems.iter().map(|it| it.info.clone()).collect();
        problems.sort_by(|a, b| a.code.cmp(&b.code));
        let mut records: Vec<_> = problems.into_iter().map(Record::from).collect();
        records.push(Record::List(demo.list()));
        let mut time = opened;
        while time < now {
            records.push(Record::Submission(demo.submission_at(time)));
            // The judge grows busier over the years, and rests in one season of each.
            let age = f64::from(time - opened) / f64::from(HISTORY);
            let season = (f64::from(time / DAY) / 365.25 * std::f64::consts::TAU).cos();
            let pause = match demo.at_work {
                Some(_) => 600.0,
                None => 22_000.0 / (0.4 + 2.0 * age) / (1.0 + 0.35 * season),
            };
            time += 20 + (pause * demo.rng.f64()) as u32;
        }
        (demo, records)
    }

    /// Times must not fall.
    pub fn submission_at(&mut self, time: u32) -> Submission<'static> {
        let (user_at, problem_at) = self.at_work.take().unwrap_or_else(|| {
            let user = self.pick_user(time);
            (user, self.pick_problem(user))
        });
        let (rng, problem) = (&mut self.rng, &self.problems[problem_at]);
        let user = &mut self.users[user_at];
        let skill = 0.4 * user.talent + 0.6 * user.solved.len() as f64 / PROBLEMS as f64;
        let chance = (0.42 + 0.9 * (skill - problem.difficulty)).clamp(0.06, 0.8);
        let luck = (2.0 * (rng.f64() + rng.f64() - 0.5 - user.talent)).exp();
        let limit = problem.info.time_limit.map_or(u32::MAX, |limit| limit.0);
        let runtime = ((problem.typical_ms * user.language.1 * luck) as u32).min(limit);
        let verdict = match rng.u8(..20) {
            _ if runtime == limit => Verdict::TimeLimit,
            _ if rng.f64() < chance => Verdict::Accepted,
            0..12 => Verdict::WrongAnswer,
            12..14 => Verdict::TimeLimit,
            14..16 => Verdict::RuntimeError,
            16..18 => Verdict::CompileError,
            18 => Verdict::PresentationError,
            _ => Verdict::MemoryLimit,
        };
        let runtime = match verdict {
            Verdict::CompileError => None,
            Verdict::TimeLimit => Some(Millis(limit)),
            _ => Some(Millis(runtime)),
        };
        if verdict == Verdict::Accepted {
            user.solved.insert(problem_at);
        } else if rng.f64() < 0.75 {
            self.at_work = Some((user_at, problem_at));
        }
        self.last_id += 1;
        Submission {
            id: Key::Number(self.last_id),
            time,
            user: user.name.clone().into(),
            problem: problem.info.code.clone().into(),
            verdict,
            runtime,
            memory_kb: runtime.map(|_| (user.language.1 * 1500.0) as u32 + rng.u32(..9000)),
            language: Some(user.language.0.into()),
        }
    }

    fn pick_user(&mut self, time: u32) -> usize {
        loop {
            let at = self.rng.usize(..USERS);
            let user = &self.users[at];
            if user.active.contains(&time) && self.rng.f64() < user.zeal {
                return at;
            }
        }
    }

    /// Mostly the next in the list. Otherwise any, an easy one sooner, perhaps to better its time.
    fn pick_problem(&mut self, user: usize) -> usize {
        let user = &mut self.users[user];
        if self.rng.f64() < 0.65 {
            while user.reached < PROBLEMS {
                user.reached += 1;
                if !user.solved.contains(&(user.reached - 1)) && self.rng.f64() < 0.75 {
                    return user.reached - 1;
                }
            }
        }
        (self.rng.f64().powi(2) * PROBLEMS as f64) as usize
    }

    fn list(&self) -> ProblemList {
        let headings = TOPICS.iter().flat_map(|(chapter, sections, _)| {
            sections.map(|section| vec![(*chapter).to_owned(), section.to_owned()])
        });
        let sections = headings.zip(self.problems.chunks(PER_SECTION));
        let section = |(headings, problems): (_, &[Problem])| {
            let codes = problems.iter().map(|problem| problem.info.code.clone());
            let stars = (0..10).map(|at| at % 4 == 0);
            let problems = codes.zip(stars).collect();
            Section { headings, problems }
        };
        ProblemList {
            name: "Training ladder".to_owned(),
            sections: sections.map(section).collect(),
        }
    }
}

fn unique(taken: &mut HashSet<String>, mut invent: impl FnMut() -> String) -> String {
    loop {
        let name = invent();
        if taken.insert(name.clone()) {
            return name;
        }
    }
}

fn invent_problems(rng: &mut Rng) -> Vec<Problem> {
    let mut numbers: Vec<_> = (100..100 + PROBLEMS).collect();
    rng.shuffle(&mut numbers[1..]);
    let mut titles = HashSet::default();
    let problem = |(at, number): (usize, usize)| {
        let difficulty = 0.85 * at as f64 / PROBLEMS as f64 + 0.15 * rng.f64();
        Problem {
            info: ProblemInfo {
                code: number.to_string(),
                title: Some(unique(&mut titles, || words::title(at / PER_TOPIC, rng))),
                time_limit: Some(Millis(1000 * rng.u32(1..4))),
                ..ProblemInfo::default()
            },
            difficulty,
            typical_ms: 12.0 + (60.0 + 300.0 * difficulty) * rng.f64(),
        }
    };
    numbers.into_iter().enumerate().map(problem).collect()
}

fn invent_users(rng: &mut Rng, opened: u32) -> Vec<User> {
    let mut names = HashSet::default();
    let user = |at: usize| {
        // The first few have been there from the start, and never leave.
        let active = if at < 8 {
            0..u32::MAX
        } else {
            let joined = opened + rng.u32(..HISTORY);
            joined..joined + (30.0 + 1100.0 * rng.f64().powi(2)) as u32 * DAY
        };
        User {
            name: unique(&mut names, || words::user_name(rng)),
            talent: rng.f64(),
            zeal: 0.04 + 0.96 * rng.f64().powi(3),
            language: LANGUAGES[rng.usize(..LANGUAGES.len())],
            active,
            solved: HashSet::default(),
            reached: 0,
        }
    };
    (0..USERS).map(user).collect()
}
