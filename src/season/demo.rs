//! An invented club, some months into its season.

use std::collections::BTreeMap;
use std::sync::Arc;

use fastrand::Rng;
use jiff::{SignedDuration, Timestamp};

use super::{Change, Club, NewBoard, Place};
use crate::base::dates::Moment;
use crate::base::{InputError, Verdict};
use crate::contest::{Contest, ContestTime, Problem, Run, Team, When};
use crate::formats::Evidence;
use crate::practice::{Ghosts, NewRun, OwnTeam, Plan, Practice};
use crate::site::Site;

/// Each team's name, its members, its skill at first, what it gains in a week, and its haste.
const OURS: [(&str, [&str; 3], f64, f64, f64); 5] = [
    ("Owls", ["ada", "bruno", "chen"], 0.7, 0.07, 0.0),
    ("Larks", ["dara", "elif", "farid"], -0.6, 0.14, 0.5),
    ("Wrens", ["goran", "hana", "ines"], 0.3, 0.0, 1.8),
    ("Herons", ["jin", "kaia", "lars"], -1.0, 0.08, -0.9),
    ("Puffins", ["mai", "nils", "omar"], -0.3, 0.02, 0.0),
];
const REGIONS: [&str; 7] =
    ["Lakeland", "Highland", "Coastal", "Prairie", "Delta", "Island", "Canyon"];
const TOWNS: [&str; 6] = ["Alder", "Birch", "Cedar", "Hazel", "Maple", "Rowan"];
const TOWN_ENDINGS: [&str; 5] = ["ford", "wick", "mouth", "field", "gate"];
const QUALITIES: [&str; 10] = [
    "Greedy", "Lazy", "Convex", "Sparse", "Binary", "Random", "Prime", "Nimble", "Stable", "Sorted",
];
const CREATURES: [&str; 12] = [
    "Badgers", "Cranes", "Ferrets", "Geckos", "Ibexes", "Koalas", "Lemurs", "Moths", "Newts",
    "Otters", "Tapirs", "Yaks",
];
const WEEKS: i32 = 11;
const PROBLEMS: u16 = 11;
const WEEK: SignedDuration = SignedDuration::from_hours(7 * 24);

/// About as a normal distribution would give it.
fn luck(rng: &mut Rng) -> f64 {
    (rng.f64() + rng.f64() + rng.f64() - 1.5) * 2.0
}

/// A team's runs. Problem `order[0]` is the easiest. Haste brings earlier tries, and more wrong ones.
fn runs_of(team: u32, [skill, haste]: [f64; 2], order: &[u16], rng: &mut Rng) -> Vec<Run> {
    let (form, mut minute, mut runs) = (skill + 0.2 * luck(rng), 0.0, Vec::new());
    for (step, &problem) in (0..).zip(order) {
        let gap = f64::from(step) * 0.55 - 2.6 - form + 0.7 * luck(rng);
        let (is_solved, wrong) =
            (gap < 0.0, (rng.f64().powi(2) * (3.6 + 0.6 * gap + haste)) as u32);
        for tried in (0..wrong + u32::from(is_solved)).filter(|_| gap < 0.6) {
            minute += if tried == 0 { 85.0 * (0.55 * gap - 0.25 * haste).exp() } else { 7.0 };
            let verdict = if tried == wrong { Verdict::Accepted } else { Verdict::WrongAnswer };
            let when = When::At(ContestTime::from_minutes(minute as i64));
            runs.extend((minute < 300.0).then_some(Run { team, problem, when, verdict }));
        }
    }
    runs
}

/// An old contest among some of the world's teams and `more`, with the order of its problems.
fn old_contest(title: String, more: &[(&str, f64)], rng: &mut Rng) -> (Ghosts, Vec<u16>) {
    let (mut order, lean) = (Vec::from_iter(0..PROBLEMS), 0.25 * luck(rng));
    rng.shuffle(&mut order);
    let problem = |index: u16| Problem { label: Problem::default_label(index.into()), title: None };
    let mut contest = Contest {
        title: Some(title),
        problems: (0..PROBLEMS).map(problem).collect(),
        ..Contest::default()
    };
    // The world is the same each time, so that its teams and schools link the fields.
    let (mut world, mut entrants) = (Rng::with_seed(1), Vec::new());
    for index in 0..QUALITIES.len() * CREATURES.len() {
        let (skill, school) = (luck(&mut world), world.usize(..TOWNS.len() * TOWN_ENDINGS.len()));
        let name = format!(
            "{} {}",
            QUALITIES[index % QUALITIES.len()],
            CREATURES[index / QUALITIES.len()]
        );
        let school = format!(
            "{}{} College",
            TOWNS[school % TOWNS.len()],
            TOWN_ENDINGS[school / TOWNS.len()]
        );
        entrants.extend((rng.f64() < 0.55 + lean * skill).then_some((name, school, skill)));
    }
    entrants.extend(
        more.iter().map(|&(name, skill)| (name.to_owned(), "Our College".to_owned(), skill)),
    );
    for (team, (name, school, skill)) in (0..).zip(entrants) {
        contest.teams.push(Team {
            id: team.to_string(),
            name,
            affiliation: Some(school),
            ..Team::default()
        });
        contest.runs.extend(runs_of(team, [skill, 0.0], &order, rng));
    }
    contest.sort_runs();
    (Ghosts::new(contest, Evidence::Log), order)
}

/// The club and its practices. The last one is still open.
pub fn invented(now: Timestamp) -> Result<(Club, Vec<Arc<Practice>>), InputError> {
    let (mut club, mut practices, rng) = (Club::default(), Vec::new(), &mut Rng::with_seed(7));
    let title = |at: i32| {
        format!("{} Regional {}", REGIONS[at as usize % REGIONS.len()], 2019 + at * 3 % 5)
    };
    let skills =
        |week: i32| OURS.map(|(name, _, skill, gain, _)| (name, skill + gain * f64::from(week)));
    let teams = OURS.map(|(name, members, ..)| OwnTeam {
        name: name.into(),
        members: members.map(String::from).into(),
    });
    for week in 0..=WEEKS {
        let (start, (ghosts, order)) =
            (now - WEEK * (WEEKS - week), old_contest(title(week), &[], rng));
        let (start_at, until) = if week < WEEKS {
            (Some(Moment(start)), None)
        } else {
            (None, Some(Moment(now + WEEK)))
        };
        let plan = Plan {
            ghosts: Some(ghosts),
            teams: teams.to_vec(),
            start: start_at,
            until,
            is_clubs: true,
            ..Plan::default()
        };
        let mut practice = plan.build(practices.len() as u32 + 1, start)?;
        club.enrol(None, &mut practice, start);
        for ((name, skill), (.., haste)) in
            skills(week).into_iter().zip(OURS).filter(|_| week < WEEKS)
        {
            let in_time = runs_of(0, [skill, haste], &order, rng);
            let solved = in_time.iter().filter(|it| it.verdict == Verdict::Accepted).count();
            let later = order
                .iter()
                .skip(solved)
                .take(rng.usize(..3))
                .map(|&problem| (problem, Verdict::Accepted, None));
            for (problem, verdict, at) in
                in_time.iter().map(|it| (it.problem, it.verdict, it.when.exact())).chain(later)
            {
                let (team, problem) = (name.to_owned(), Problem::default_label(problem.into()));
                practice.enter(
                    &NewRun { team, problem, verdict, at, tag: None, upsolve: at.is_none() },
                    now,
                )?;
            }
        }
        practice.revealed.is_all = week < WEEKS;
        practice.ripen(Some(&Site::default()), now);
        practices.push(Arc::new(practice));
    }
    let entered =
        (old_contest("Autumn Open".into(), &skills(WEEKS - 4)[..3], rng).0, Some(BTreeMap::new()));
    let unseen =
        [WEEKS + 1, WEEKS + 2].map(title).into_iter().chain(["Our Regional, last year".into()]);
    let unseen = Vec::from_iter(unseen.map(|title| (old_contest(title, &[], rng).0, None)));
    for (ghosts, rows) in [entered].into_iter().chain(unseen) {
        let date = rows.as_ref().map(|_| Moment(now - WEEK * 9 / 2));
        let board = NewBoard {
            ghosts,
            title: None,
            start: None,
            date,
            packages: None,
            problems: None,
            rows,
        };
        club.change(Change::AddBoard(Box::new(board)), &mut practices, now)?;
    }
    club.target = Some(Place::Board(club.last_board));
    Ok((club, practices))
}
