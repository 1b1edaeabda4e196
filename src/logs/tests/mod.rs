mod forms;
mod judges;
mod values;

use super::*;
use crate::base::Verdict;
use crate::logs::{ProblemInfo, ProblemList};
use crate::ranking::Millis;

const HEADER: &str = "id,time,user,problem,verdict,runtime_ms\n";

#[derive(Debug, Default)]
struct Found {
    submissions: Vec<Submission<'static>>,
    problems: Vec<ProblemInfo>,
    lists: Vec<ProblemList>,
    notes: Vec<String>,
}

fn read_with(bytes: impl AsRef<[u8]>, options: &Options) -> Result<Found, String> {
    let mut found = Found::default();
    let mut sink = |_, record: Record<'_>| {
        match record {
            Record::Submission(it) => found.submissions.push(it.into_owned()),
            Record::Problem(it) => found.problems.push(*it),
            Record::List(it) => found.lists.push(it),
            Record::User(_) | Record::Origin(_) => {}
        }
        Ok(())
    };
    let notes = Log::open(bytes.as_ref(), options).and_then(|log| log.read(options, &mut sink));
    let worded = |message: &Message| message.worded(|action| Some(format!("{action:?}")));
    found.notes = notes.map_err(|error| worded(&error.message()))?.iter().map(worded).collect();
    Ok(found)
}

#[track_caller]
fn read(bytes: impl AsRef<[u8]>) -> Found {
    read_with(bytes, &Options::default()).unwrap()
}

#[track_caller]
fn assert_refused(bytes: impl AsRef<[u8]>, expected: &str) {
    let message = read_with(bytes, &Options::default()).unwrap_err();
    assert!(message.contains(expected), "{message}");
}

fn accepted(id: u64, user: &str) -> Submission<'static> {
    Submission {
        id: Key::Number(id),
        time: 1_700_000_000,
        user: user.to_owned().into(),
        problem: "100".into(),
        verdict: Verdict::Accepted,
        runtime: Some(Millis(12)),
        memory_kb: None,
        language: None,
    }
}

#[test]
fn a_batch_names_the_element_and_the_field() {
    let good = r#"{"id":1,"time":5,"user":"a","problem":"p","verdict":"AC"}"#;
    let options = Options { only_submissions: true, ..Options::default() };
    let message = |bad: &str| read_with(format!("[{good},{bad}]"), &options).unwrap_err();
    let unknown = message(&good.replace("AC", "Meh"));
    assert!(unknown.starts_with("line 1, element 2, verdict: \"Meh\" is not"));
    assert!(message(r#"{"problem":"p","title":"T"}"#).contains("there is no id"));
    assert!(message(&good.replace("\"a\"", "[1]")).contains("user: \"[1]\" is not text"));
}
