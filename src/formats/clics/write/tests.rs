use super::*;
use crate::contest::Learned;
use crate::formats::{self, BoardCell, ReadOptions, Source};

fn read_back(contest: &Contest) -> Contest {
    let source = Source::File(write(contest).bytes);
    formats::read(source, &ReadOptions::default()).unwrap().contest
}

fn events(contest: &Contest) -> Vec<Value> {
    let bytes = write(contest).bytes;
    let events = serde_json::Deserializer::from_slice(&bytes).into_iter();
    events.map(Result::unwrap).collect()
}

#[test]
fn every_verdict_and_untimed_try_comes_back() {
    let verdicts = TYPES.iter().map(|it| it.0).chain([Verdict::Pending]);
    let runs: Vec<_> = verdicts.map(|verdict| ("X", 'A', 7, verdict)).collect();
    let mut contest = Contest::of_runs(&[&runs[..], &[("Y", 'C', 0, Verdict::Waived)]].concat());
    for (problem, solved) in [(0, Some(ContestTime::ZERO)), (1, None)] {
        let cell = BoardCell { solved, wrong: 3, ..BoardCell::default() };
        cell.add_runs(&mut contest.runs, 1, problem).unwrap();
    }
    contest.sort_runs();
    contest.rule.value.free = [Verdict::PresentationError].into_iter().collect();
    contest.teams[0].badges = vec!["Guests".into()];
    contest.teams[0].affiliation = Some("思考 \"U\"".into());
    contest.teams[1].unofficial = true;
    contest.rule = Learned::stated(contest.rule.value);
    contest.length = Learned::stated(contest.length.value);
    assert_eq!(read_back(&contest), contest);
}

#[test]
fn an_overtime_solve_stays_inside_the_feed() {
    let contest = Contest::of_runs(&[("X", 'A', 310 * 60, Verdict::Accepted)]);
    assert_eq!(read_back(&contest).runs, contest.runs);
    assert!(
        write(&contest)
            .notes
            .iter()
            .map(|it| &*it.text)
            .collect::<String>()
            .contains("lasts 5:11, not 5:00")
    );
}

#[test]
fn ids_are_valid_and_stay_distinct() {
    let contest =
        Contest::of_runs(&["Żubr", "team-1", "-x"].map(|id| (id, 'A', 1, Verdict::Accepted)));
    let ids: Vec<_> = read_back(&contest).teams.into_iter().map(|it| it.id).collect();
    assert_eq!(ids, ["team-2", "team-1", "team-3"]);
}

#[test]
fn a_feed_is_finalized_only_when_fully_judged() {
    let finalized = |verdict| {
        let events = events(&Contest::of_runs(&[("X", 'A', 1, verdict)]));
        events.last().unwrap()["data"]["finalized"].clone()
    };
    assert_eq!(finalized(Verdict::Accepted), "2000-01-01T05:00:00.000Z");
    assert_eq!(finalized(Verdict::Pending), Value::Null);
}
