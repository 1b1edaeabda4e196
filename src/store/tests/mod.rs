//! The store and the site together, against a recount.

mod recount;

use parking_lot::RwLock;
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::base::Verdict;
use crate::logs::{Key, ProblemInfo, ProblemList, Record, Section, Submission, UserInfo};
use crate::ranking::Millis;
use crate::site::{Outcome, Site, bands};
use crate::testing::site_of;
use recount::{Recount, id};

const DAY: u32 = 86_400;
const NOW: u32 = 400 * DAY;

#[derive(Clone, Debug)]
enum Step {
    /// With whether a known id keeps its user and problem, as it mostly should.
    Submit(Vec<(Submission<'static>, bool)>),
    /// With ids that follow those of all earlier steps of this kind.
    SubmitNewest(Vec<Submission<'static>>),
    Edit(Edit),
    Restart,
}

/// Few enough ids for many repeats. Times either follow the ids or ignore them.
fn submission(users: u32, problems: u32) -> impl Strategy<Value = Submission<'static>> {
    let id = prop_oneof![300 => 1..200u64, 30 => (2..4u32, 0..9u64).prop_map(|(source, id)| bands::start_of(source) + id), 1 => Just(i64::MAX as u64)];
    let time = option::weighted(0.2, prop_oneof![9 => 0..NOW, 1 => Just(u32::MAX)]);
    let verdict = prop_oneof![Just(Verdict::Accepted), select(&Verdict::ON_SITE[..])];
    let number = || option::weighted(0.8, prop_oneof![19 => 0..4u32, 1 => Just(u32::MAX)]);
    let language = option::of(select(&["C", "Go"][..]));
    (id, time, user(users), 0..problems, verdict, number(), number(), language).prop_map(
        |(id, time, user, problem, verdict, runtime, memory_kb, language)| Submission {
            id: Key::Number(id),
            time: time.unwrap_or(id.min(200) as u32 / 2 * 4 * DAY),
            user: user.into(),
            problem: problem.to_string().into(),
            verdict,
            runtime: runtime.map(Millis),
            memory_kb,
            language: language.map(Into::into),
        },
    )
}

/// Of lengths on both sides of what the store's cache holds in place.
fn user(users: u32) -> impl Strategy<Value = String> {
    (0..users).prop_map(|number| format!("u{number:0width$}", width = 12 + number as usize % 5))
}

fn steps() -> impl Strategy<Value = Vec<Step>> {
    select(&[(3, 2), (8, 6), (150, 1)][..]).prop_flat_map(|(users, problems)| {
        let batch = vec((submission(users, problems), prop::bool::weighted(0.97)), 1..20);
        let (name, code) = (|| user(users + 2), || (0..=problems).prop_map(|it| it.to_string()));
        let step = prop_oneof![
            10 => batch.prop_map(Step::Submit),
            6 => vec(submission(users, problems), 1..20).prop_map(Step::SubmitNewest),
            10 => prop_oneof![
                2 => (name(), name()).prop_map(|(user, to)| Edit::RenameUser { user, to }),
                2 => (name(), name()).prop_map(|(user, into)| Edit::MergeUser { user, into }),
                1 => name().prop_map(|user| Edit::RemoveUser { user }),
                1 => name().prop_map(|user| Edit::HideUser { user }),
                3 => name().prop_map(|user| Edit::ShowUser { user }),
                1 => code().prop_map(|problem| Edit::HideProblem { problem }),
                4 => code().prop_map(|problem| Edit::ShowProblem { problem }),
                1 => code().prop_map(|problem| Edit::DeleteProblem { problem }),
                1 => (code(), code()).prop_map(|(problem, into)| Edit::MergeProblem { problem, into }),
                8 => (1..200u64).prop_map(|id| Edit::DeleteSubmission { id: id.to_string(), source: None }),
            ].prop_map(Step::Edit),
            1 => Just(Step::Restart),
        ];
        vec(step, 1..40)
    })
}

/// A store and a site, kept together as the writer keeps them.
struct Live {
    store: Store,
    site: RwLock<Site>,
}

impl Live {
    fn new(store: Store) -> Self {
        let site = store.load().unwrap().into();
        Self { store, site }
    }

    fn edit(&mut self, edit: impl FnOnce(&mut Transaction) -> Result<()>) -> Option<Vec<Outcome>> {
        let part = self.store.commit_group(&self.site, [edit]).unwrap().remove(0);
        let mut outcomes = Vec::new();
        self.site.get_mut().apply(&part.ok()?.1, &mut outcomes);
        Some(outcomes)
    }
}

fn renumbered(batch: Vec<Submission<'static>>, skipped: u64) -> Vec<(Submission<'static>, bool)> {
    let ids = (150 + skipped..).map(Key::Number);
    (ids.zip(batch).map(|(id, old)| (Submission { id, ..old }, true))).collect()
}

/// Returns what the store should answer.
fn submit(
    recount: &mut Recount,
    batch: &mut [(Submission<'static>, bool)],
) -> Option<Vec<Outcome>> {
    let mut outcomes = Vec::new();
    for (new, keeps_names) in batch {
        let old = recount.get(id(new)).cloned();
        if let Some(old) = old.clone().filter(|_| *keeps_names) {
            // Some come again just as they were.
            *new = match new.memory_kb {
                Some(0) => old,
                _ => Submission { user: old.user, problem: old.problem, ..new.clone() },
            };
        }
        let mut new = new.clone();
        if !recount.meet(&mut new) {
            continue;
        }
        let before = recount.shown().standing(&new.user, &new.problem);
        recount.submit(new.clone()).then_some(())?;
        let shown = recount.shown();
        let after = shown.standing(&new.user, &new.problem);
        outcomes.extend(shown.get(id(&new)).map(|stored| Outcome {
            id: id(&new),
            changed: old.as_ref() != Some(stored),
            improved: after.is_some_and(|after| before.is_none_or(|before| after.1 < before.1)),
            fastest: shown.ranking(&new.problem).first().map(|(run, _)| run.time),
            rank: after.map(|(rank, _)| rank),
        }));
    }
    Some(outcomes)
}

proptest! {
    #![proptest_config(crate::testing::seeded(60))]

    #[test]
    fn every_answer_equals_a_recount_also_after_a_restart(steps in steps()) {
        let (mut live, mut recount) = (Live::new(Store::in_memory().unwrap()), Recount::default());
        for (number, step) in steps.into_iter().enumerate() {
            let mut changed = recount.clone();
            let step = match step {
                Step::SubmitNewest(batch) => Step::Submit(renumbered(batch, 20 * number as u64)),
                step => step,
            };
            let (expected, outcomes) = match step {
                Step::SubmitNewest(_) => unreachable!(),
                Step::Submit(mut batch) => (
                    submit(&mut changed, &mut batch),
                    live.edit(|it| batch.iter().try_for_each(|(new, _)| it.submit(new))),
                ),
                Step::Edit(edit) => (changed.edit(&edit).then(Vec::new), live.edit(|it| it.edit(edit).map(drop))),
                Step::Restart => {
                    live = Live::new(live.store);
                    (None, None)
                }
            };
            prop_assert_eq!(&outcomes, &expected);
            if expected.is_some() {
                recount = changed;
            }
            if number % 4 == 0 {
                recount.shown().assert_same(&live.site.read(), NOW);
            }
        }
        recount.shown().assert_same(&live.site.read(), NOW);
        recount.shown().assert_same(&live.store.load().unwrap(), NOW);
    }
}

fn solve(id: u64, user: &str, problem: &str) -> Submission<'static> {
    Submission {
        id: Key::Number(id),
        time: id as u32 % NOW,
        user: user.to_owned().into(),
        problem: problem.to_owned().into(),
        verdict: Verdict::Accepted,
        runtime: Some(Millis(id as u32 % 7)),
        memory_kb: None,
        language: None,
    }
}

fn problem(code: &str, title: Option<&str>, uhunt_pid: Option<u32>) -> Record<'static> {
    Record::from(ProblemInfo {
        code: code.to_owned(),
        title: title.map(str::to_owned),
        uhunt_pid,
        ..ProblemInfo::default()
    })
}

#[test]
fn a_file_loads_the_same_in_parallel_and_beside_its_writer() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("site.db");
    let (mut store, mut recount) = (Store::open(&path).unwrap(), Recount::default());
    let mut transaction = store.transaction().unwrap();
    for id in (1..=250).map(|serial| serial * 101 % 257) {
        let new = solve(id, &format!("u{}", id % 9), &(id % 4).to_string());
        transaction.submit(&new).unwrap();
        recount.submit(new);
    }
    assert_eq!(transaction.commit().unwrap().new, 250);
    recount.assert_same(&store.load().unwrap(), NOW);

    let mut dropped = store.transaction().unwrap();
    for id in 300..600 {
        dropped.submit(&solve(id, "u-dropped", "9")).unwrap();
    }
    recount.assert_same(&Store::open_read_only(&path).unwrap().load().unwrap(), NOW);
    drop(dropped);
    let mut live = Live::new(store);
    live.edit(|it| it.submit(&solve(300, "u-dropped", "9")));
    recount.submit(solve(300, "u-dropped", "9"));
    recount.assert_same(&live.site.read(), NOW);
}

#[test]
fn merging_and_removing_reach_hidden_rows_and_those_of_their_own_group() {
    type Job = fn(&mut Transaction) -> Result<()>;
    let mut live = Live::new(Store::in_memory().unwrap());
    for (id, user, problem) in [(1, "ann", "A"), (2, "ann", "B"), (3, "bo", "B"), (4, "cy", "B")] {
        live.edit(|it| it.submit(&solve(id, user, problem))).unwrap();
    }
    live.edit(|it| it.edit(Edit::HideProblem { problem: "B".into() }).map(drop)).unwrap();
    live.edit(|it| it.submit(&solve(5, "cy", "B"))).unwrap();
    live.edit(|it| it.merge_users("cy", "ann").map(|moved| assert_eq!(moved, 2))).unwrap();
    let group: [Job; 3] = [
        |it| it.submit(&solve(6, "ann", "A")),
        |it| it.merge_users("ann", "bo").map(|moved| assert_eq!(moved, 5)),
        |it| it.remove_user("bo").map(|removed| assert_eq!(removed, 6)),
    ];
    assert!(live.store.commit_group(&live.site, group).unwrap().iter().all(Result::is_ok));
    assert_eq!(live.store.load().unwrap().user_count(), 0);
}

#[test]
fn an_imported_pid_displaces_one_that_was_given_by_chance() {
    let mut live = Live::new(Store::in_memory().unwrap());
    let mut add = |record| live.edit(|it| it.add(&record)).is_some();
    assert!(add(problem("A", Some("Ants"), None)));
    assert!(add(problem("100", None, Some(1))));
    assert!(add(problem("A", None, None)));
    assert!(add(problem("huge", None, Some(u32::MAX))));
    assert!(!add(problem("101", None, Some(1))));
    for site in [&*live.site.read(), &live.store.load().unwrap()] {
        let pids: Vec<_> = site.problems().map(|it| (it.pid(), it.code(), it.title())).collect();
        assert_eq!(pids, [(1, "100", None), (3, "A", Some("Ants")), (4, "huge", None)]);
    }
}

#[test]
fn an_export_gives_back_what_was_added() {
    let section = |headings: &[&str]| Section {
        headings: headings.iter().map(|&it| it.to_owned()).collect(),
        problems: vec![("100".to_owned(), true), ("unknown".to_owned(), false)],
    };
    let records = [
        problem("100", Some("Twin Towers"), Some(36)),
        Record::List(ProblemList {
            name: "Book".to_owned(),
            sections: vec![section(&["Graphs", "Trees", "Easy"]), section(&[])],
        }),
        Record::User(Box::new(UserInfo {
            name: "ann".to_owned(),
            former: vec!["anne".to_owned()],
            ..UserInfo::default()
        })),
        Record::Submission(solve(5, "ann", "100")),
    ];
    let mut live = Live::new(Store::in_memory().unwrap());
    live.edit(|it| records.iter().try_for_each(|record| it.add(record)));
    let mut expected = records.iter();
    let exported = live.store.export(|record| {
        assert_eq!(Some(&record), expected.next());
        Ok::<_, Error>(())
    });
    assert!(exported.is_ok() && expected.next().is_none());
}

#[test]
fn search_puts_whole_names_first_and_beginnings_next() {
    let names = ["joANNa", "Annika", "bo", "ANN", "ΟΔΥΣΣΕΑΣ"];
    let solves = (1..).zip(names).map(|(id, name)| Record::Submission(solve(id, name, "7")));
    let site = site_of(solves.chain([problem("17", Some("7 Bridges"), None)]));
    let found =
        |text, limit| Vec::from_iter(site.search_users(text, limit).iter().map(|it| it.name()));
    assert_eq!(found(" ann ", 9), ["ANN", "Annika", "joANNa"]);
    assert_eq!(found("n", 1), ["joANNa"]);
    assert_eq!(found("σσεας", 9), ["ΟΔΥΣΣΕΑΣ"]);
    assert!(found("", 9).is_empty() && found("abo", 9).is_empty());
    let problems = site.search_problems("7", 9).into_iter();
    assert!(problems.map(|it| it.code()).eq(["7", "17"]));
}

#[test]
fn a_database_that_was_killed_while_it_was_made_can_be_made_again() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let maker = Connection::open(path("live.db")).unwrap();
    let spill = "PRAGMA cache_size = 1; BEGIN; CREATE TABLE t AS SELECT zeroblob(1000000)";
    maker.execute_batch(spill).unwrap();
    for suffix in [".db", ".db-journal"] {
        std::fs::copy(path(&format!("live{suffix}")), path(&format!("killed{suffix}"))).unwrap();
    }
    let refusal = Store::open_read_only(&path("killed.db")).err().unwrap();
    assert!(refusal.to_string().contains("there is no site here"), "{refusal}");
    assert_eq!(Store::open(&path("killed.db")).unwrap().load().unwrap().user_count(), 0);
}
