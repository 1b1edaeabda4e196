use std::collections::BTreeMap;

use proptest::collection::vec;
use proptest::prelude::*;
use serde_json::{Value, json};

use super::*;
use crate::formats::clics::read_feed;
use crate::testing::seeded;

type Seen = (String, String, ContestTime, Verdict);

/// What a receiver of the updates knows.
#[derive(Default)]
struct Folded(BTreeMap<String, LiveUpdate>);

impl Folded {
    fn take_from(&mut self, feed: &mut LiveFeed) -> usize {
        let updates = feed.take_updates();
        for update in &updates {
            if let LiveUpdate::Run { id, .. } | LiveUpdate::Removed { id } = update {
                let old = self.0.insert(id.clone(), update.clone());
                assert_ne!(old.as_ref(), Some(update), "sent though nothing changed");
            }
        }
        updates.len()
    }

    fn runs(&self) -> Vec<Seen> {
        let runs = self.0.values().filter_map(|update| match update {
            // A whole file leaves out what has only an id.
            LiveUpdate::Run { team, problem, time, verdict, .. }
                if team.len() > 1 && problem.len() > 1 =>
            {
                Some((team[0].clone(), problem[0].clone(), *time, *verdict))
            }
            _ => None,
        });
        runs.collect()
    }
}

fn read_whole(text: &str) -> Vec<Seen> {
    let Ok(reading) = read_feed(text).inspect_err(|error| {
        assert!(error.to_string().contains("has no submissions"), "{error}");
    }) else {
        return Vec::new();
    };
    let contest = reading.contest;
    let runs = contest.runs.iter().map(|run| {
        let team = contest.teams[run.team as usize].name.clone();
        let problem = contest.problems[usize::from(run.problem)].label.clone();
        (team, problem, run.when.latest().unwrap(), run.verdict)
    });
    runs.collect()
}

/// One of few objects in one of few versions, so that events often meet.
fn object(kind: u8, [a, b, c, d]: [usize; 4]) -> (&'static str, Value) {
    let (two, other) = ((a % 2).to_string(), (b % 2).to_string());
    let verdict = [Some("AC"), Some("WA"), Some("0"), None][c % 4];
    match kind {
        0 => ("contest", json!({"id": "c", "main_scoreboard_group_id": (b == 0).then_some("0")})),
        1 => ("groups", json!({"id": two, "hidden": b == 0})),
        2 => ("judgement-types", json!({"id": "0", "solved": b == 0, "penalty": c % 2 == 0})),
        3..=5 => ("problems", json!({"id": two, "label": format!("P{a}")})),
        6..=8 => {
            let name = format!("队 {a}");
            ("teams", json!({"id": two, "name": name, "hidden": c == 0, "group_ids": [other]}))
        }
        9..=13 => {
            let time = format!("0:0{d}:00");
            let (id, problem) = (a % 3, c % 2);
            (
                "submissions",
                json!({"id": id, "team_id": other, "problem_id": problem, "contest_time": time}),
            )
        }
        _ => {
            let start = (d % 2 == 0).then(|| format!("2026-01-01T10:0{b}:00Z"));
            let judgement = json!({
                "id": a, "submission_id": b % 3, "judgement_type_id": verdict,
                "current": d != 1, "start_time": start,
            });
            ("judgements", judgement)
        }
    }
}

fn feed_lines() -> impl Strategy<Value = Vec<String>> {
    let event = (0..20u8, [0..6usize, 0..6, 0..6, 0..6], 0..12u8);
    (0..3u8, vec(event, 1..50)).prop_map(|(envelope, events)| {
        let line = |(place, (kind, choices, action)): (usize, _)| {
            let (kind, data) = object(kind, choices);
            let id = data["id"].clone();
            let data = match (action, envelope) {
                (0, 0) => json!({"id": id}),
                (0, _) => Value::Null,
                (1, 1..) => json!([data]),
                _ => data,
            };
            let op = if action == 0 { "delete" } else { "update" };
            let event = match envelope {
                0 => json!({"type": kind, "id": place, "op": op, "data": data}),
                1 => json!({"type": kind, "id": id, "data": data, "token": place}),
                _ => json!({"contest_id": "c", "endpoint": kind, "id": id, "data": data}),
            };
            format!("{event}{}", ["\n", "\r\n", "\n\n"][place % 3])
        };
        events.into_iter().enumerate().map(line).collect()
    })
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn any_cut_with_drops_gives_the_runs_of_the_whole_feed(
        replaced in feed_lines(),
        lines in feed_lines(),
        pieces in vec((1..400usize, 0..16u8), 0..60),
    ) {
        let (mut feed, mut folded) = (LiveFeed::default(), Folded::default());
        feed.push(replaced.concat().as_bytes());
        folded.take_from(&mut feed);
        feed.restart();

        let text = lines.concat();
        let mut sent = 0;
        for (length, fate) in pieces {
            let end = text.len().min(sent + length);
            feed.push(&text.as_bytes()[sent..end]);
            sent = end;
            if fate == 3 {
                feed.settle();
            }
            folded.take_from(&mut feed);
            let place = feed.resume().map(|it| it.value.parse::<usize>().unwrap());
            match (fate, place) {
                (0, Some(place)) => {
                    feed.reconnect();
                    sent = lines[..=place].concat().len();
                }
                // The server pays no heed to the place.
                (1, Some(_)) => {
                    feed.reconnect();
                    sent = 0;
                }
                (0..=2, _) => {
                    feed.restart();
                    sent = 0;
                }
                _ => {}
            }
        }
        feed.push(&text.as_bytes()[sent..]);
        feed.settle();
        folded.take_from(&mut feed);
        prop_assert_eq!(folded.runs(), read_whole(&text));
        prop_assert!(!feed.has_other_content());
    }
}

const SOLVE: &str = r#"{"type":"teams","data":{"id":"t1","label":7,"name":"ants","display_name":"Ants"}}
{"type":"problems","token":"a b","data":{"id":"sum","label":"A","name":"Sums"}}
{"type":"submissions","id":"1","data":{"team_id":"t1","problem_id":"sum","contest_time":"0:10:00"}}
{"type":"judgements","id":"1","data":{"submission_id":"1","judgement_type_id":"AC"}}
"#;

fn solve() -> LiveUpdate {
    LiveUpdate::Run {
        id: "1".into(),
        team: ["Ants", "ants", "7", "t1"].map(Into::into).into(),
        problem: ["A", "Sums", "sum"].map(Into::into).into(),
        time: ContestTime::from_minutes(10),
        verdict: Verdict::Accepted,
    }
}

fn after(text: &str) -> LiveFeed {
    let mut feed = LiveFeed::default();
    feed.push(text.as_bytes());
    feed
}

#[test]
fn a_feed_that_is_read_again_takes_no_run_back_in_time() {
    for begin_again in [LiveFeed::restart, LiveFeed::reconnect] {
        let mut feed = after(SOLVE);
        assert_eq!(feed.take_updates(), [solve()]);
        begin_again(&mut feed);
        feed.settle();
        for line in SOLVE.split_inclusive('\n') {
            assert_eq!(feed.take_updates(), []);
            feed.push(line.as_bytes());
        }
        assert_eq!(feed.take_updates(), []);
    }
}

fn contest(start: Option<&str>) -> String {
    let data = json!({"id": "c", "start_time": start.map(|time| format!("2026-01-01T{time}:00Z"))});
    format!("{}\n", json!({"type": "contest", "data": data}))
}

fn start(time: Option<&str>) -> [LiveUpdate; 1] {
    [LiveUpdate::Start(time.map(|time| format!("2026-01-01T{time}:00Z").parse().unwrap()))]
}

const STARTED: &str = "{\"type\":\"state\",\"data\":{\"started\":\"2026-01-01T10:00:00+01\"}}\n";

#[test]
fn the_start_is_the_contests_whatever_the_state_says() {
    let mut feed = after(STARTED);
    feed.settle();
    assert_eq!(feed.take_updates(), start(Some("09:00")), "there is no contest yet");
    for time in [Some("09:30"), None, Some("08:45")] {
        feed.push(contest(time).as_bytes());
        assert_eq!(feed.take_updates(), start(time));
        feed.push(contest(time).as_bytes());
        assert_eq!(feed.take_updates(), []);
    }
}

#[test]
fn a_history_gives_only_its_last_start() {
    let mut feed = LiveFeed::default();
    let readings: [(fn(&mut LiveFeed), _); 3] = [
        (LiveFeed::restart, None),
        (LiveFeed::reconnect, Some("11:00")),
        (LiveFeed::restart, Some("12:00")),
    ];
    for (place, (begin, last)) in readings.into_iter().enumerate() {
        begin(&mut feed);
        for time in [Some(&*format!("09:0{place}")), Some("10:00"), last] {
            feed.push(contest(time).as_bytes());
            assert_eq!(feed.take_updates(), []);
        }
        feed.settle();
        assert_eq!(feed.take_updates(), start(last));
    }
}

fn undeclared() -> LiveFeed {
    after(&SOLVE.split_inclusive('\n').skip(2).collect::<String>())
}

#[test]
fn what_is_undeclared_goes_by_its_id_once_the_feed_is_quiet() {
    let mut feed = undeclared();
    assert_eq!(feed.take_updates(), []);
    feed.settle();
    let updates = feed.take_updates();
    let [LiveUpdate::Run { team, problem, verdict: Verdict::Accepted, .. }] = &updates[..] else {
        panic!("{updates:?}");
    };
    assert_eq!([team.concat(), problem.concat()], ["t1", "sum"]);
    let notes = feed.take_notes();
    assert!(notes[0].contains("team \"t1\"") && notes[1].contains("problem \"sum\""), "{notes:?}");
    SOLVE.split_inclusive('\n').take(2).for_each(|line| feed.push(line.as_bytes()));
    assert_eq!(feed.take_updates(), [solve()]);
}

#[test]
fn a_hidden_or_deleted_team_does_not_pass_for_an_undeclared_one() {
    for events in [
        r#"{"type":"teams","data":{"id":"t1","hidden":true}}"#,
        r#"{"type":"teams","id":"pc2-9","op":"delete","data":{"id":"t1"}}"#,
        r#"{"type":"teams","data":[{"id":"t1"}]} {"type":"teams","data":[]}"#,
    ] {
        let mut feed = undeclared();
        feed.push(events.as_bytes());
        feed.settle();
        assert_eq!(feed.take_updates(), [LiveUpdate::Removed { id: "1".into() }], "{events}");
        assert_eq!(feed.take_notes(), [""; 0]);
    }
    let mut of_the_jury = after(&SOLVE.replace("\"team_id\":\"t1\"", "\"team_id\":null"));
    of_the_jury.settle();
    assert_eq!(of_the_jury.take_updates(), []);
}

#[test]
fn only_a_token_or_an_events_id_marks_a_place() {
    for (events, expected) in [
        (SOLVE, Some("since_token=a b")),
        (r#"{"type":"x","id":"e5","op":"create","data":{}}"#, Some("since_id=e5")),
        (r#"{"type":"x","id":"pc2-5","op":"create","data":{}}"#, Some("id=pc2-5")),
        (r#"{"type":"x","id":"7","token":"pc2-5","data":{}}"#, Some("since_token=pc2-5")),
        (r#"{"type":"x","id":"pc2-5","data":{}}"#, None),
        (r#"{"contest_id":"c","endpoint":"x","id":"e5","data":{}}"#, None),
    ] {
        let feed = after(&format!("{events}\n"));
        let place = feed.resume().map(|it| format!("{}={}", it.parameter, it.value));
        assert_eq!(place.as_deref(), expected, "{events}");
    }
}

#[test]
fn unreadable_and_endless_lines_are_skipped_with_a_note() {
    let mut feed = after("{\"type\":\"teams\",\"da\n");
    for _ in 0..=FeedWatch::LONGEST_LINE >> 20 {
        feed.push(&vec![b'x'; 1 << 20]);
    }
    assert_eq!(feed.lines.unended(), "");
    feed.push(format!("x\n{SOLVE}").as_bytes());
    assert_eq!(feed.take_updates(), [solve()]);
    let notes = feed.take_notes();
    assert!(notes.len() == 2 && notes[0].starts_with("skipped line 1,"), "{notes:?}");
    assert_eq!(notes[1], "skipped line 2, which cannot be read: it is longer than 16 MiB");
}

#[test]
fn a_last_line_counts_without_its_line_break_in_utf16_too() {
    let text = format!("\u{feff}{}", SOLVE.trim_end());
    let mut feed = LiveFeed::default();
    text.encode_utf16().flat_map(u16::to_le_bytes).for_each(|byte| feed.push(&[byte]));
    feed.settle();
    assert_eq!(feed.take_updates(), [solve()]);
}

#[test]
fn an_unknown_verdict_is_pending_and_reported() {
    let mut feed = after(&SOLVE.replace("AC", "HMM"));
    assert!(matches!(feed.take_updates()[..], [LiveUpdate::Run { verdict: Verdict::Pending, .. }]));
    assert!(feed.take_notes()[0].contains("\"HMM\""));
}
