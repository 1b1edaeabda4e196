mod forms;
mod judges;
mod values;

use super::*;
use crate::base::Verdict;
use crate::logs::{ProblemInfo, ProblemList};
use crate::ranking::{Millis, SubmissionId};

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
            Record::Problem(it) => found.problems.push(it),
            Record::List(it) => found.lists.push(it),
            Record::User(_) => {}
        }
        Ok(())
    };
    let notes = Log::open(bytes.as_ref(), options).and_then(|log| log.read(options, &mut sink));
    found.notes = notes.map_err(|error| error.to_string())?;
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
        id: SubmissionId(id),
        time: 1_700_000_000,
        user: user.to_owned().into(),
        problem: "100".into(),
        verdict: Verdict::Accepted,
        runtime: Some(Millis(12)),
        memory_kb: None,
        language: None,
    }
}

fn batch(
    body: &[u8],
    format: BodyFormat,
    most: usize,
) -> Result<Vec<Submission<'static>>, InputError> {
    let mut batch = Vec::new();
    read_batch(body, format, most, |it| batch.push(it.into_owned())).map(|()| batch)
}

#[test]
fn a_batch_reads_the_same_as_csv_and_as_json() {
    let csv = format!("{HEADER}7,1700000000,ann,100,AC,12\n");
    let json = br#"[{"id": 7, "time": "2023-11-14T22:13:20Z", "user": "ann", "problem": 100,
        "verdict": "Accepted", "runtime_ms": 12}]"#;
    let expected = Ok(vec![accepted(7, "ann")]);
    assert_eq!(batch(csv.as_bytes(), BodyFormat::Csv, 1), expected);
    assert_eq!(batch(json, BodyFormat::Json, 1), expected);
    assert_eq!(batch(b"[]", BodyFormat::Json, 1), Ok(Vec::new()));
    assert!(batch(csv.as_bytes(), BodyFormat::Csv, 0).is_err());
    assert!(batch(csv.as_bytes(), BodyFormat::Json, 1).is_err());
}

#[test]
fn a_batch_names_the_element_and_the_field_and_no_option() {
    let good = r#"{"id":1,"time":5,"user":"a","problem":"p","verdict":"AC"}"#;
    let message = |bad: &str| {
        let body = format!("[{good},{bad}]");
        let error = batch(body.as_bytes(), BodyFormat::Json, 9).unwrap_err();
        error.to_string()
    };
    let unknown = message(&good.replace("AC", "Meh"));
    assert!(unknown.starts_with("line 1, element 2, verdict: \"Meh\" is not"));
    assert!(!unknown.contains("--"), "{unknown}");
    assert!(message(r#"{"problem":"p","title":"T"}"#).contains("there is no id"));
    assert!(message(&good.replace("\"a\"", "[1]")).contains("user: \"[1]\" is not text"));
}
