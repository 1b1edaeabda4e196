//! The spellings of verdicts, dates and amounts.

use jiff::tz::{TimeZone, offset};

use super::*;
use crate::base::dates::DateOrder;

/// The one submission of a table with these further headers and cells.
fn one(headers: &str, cells: &str, options: &Options) -> Result<Submission<'static>, String> {
    let table = format!("id\tuser\tproblem\tverdict\t{headers}\n1\ta\tp\tAC\t{cells}\n");
    read_with(table, options).map(|mut found| found.submissions.remove(0))
}

fn time(text: &str, options: &Options) -> Result<u32, String> {
    one("time", text, options).map(|it| it.time)
}

#[test]
fn a_code_loses_its_point_only_if_the_id_has_one_too() {
    let floats = read(format!("{HEADER}1.0,1700000000.0,7.0,100.0,AC,12.0"));
    assert_eq!(floats.submissions, [accepted(1, "7")]);
    let mixed = read(format!("{HEADER}1,1700000000,ann,1.0,AC,12"));
    assert!(mixed.submissions[0].problem == "1.0" && mixed.notes[0].contains("end in .0"));
}

#[test]
fn a_verdict_that_is_a_number_is_refused_unless_it_is_explained() {
    let log = format!("{HEADER}1,1700000000,ann,100,90,12");
    assert!(read_with(&log, &Options::default()).is_err_and(|it| it.contains("NameJudge")));
    let options = Options {
        verdicts: vec![("90".into(), Verdict::Waived.site_code().into())],
        ..Options::default()
    };
    assert!(read_with(&log, &options).unwrap().notes.is_empty());
}

#[test]
fn verdicts_are_known_as_judges_spell_them() {
    for verdict in Verdict::ON_SITE {
        assert_eq!(verdict_named(verdict.site_code()), Some(verdict));
        assert_eq!(verdict_named(verdict.title()), Some(verdict));
    }
    for (verdict, spellings) in [
        (Verdict::Accepted, "OK|correct|Accepted (100)"),
        (Verdict::WrongAnswer, "WRONG_ANSWER|Wrong answer on test 3|no-output|CHALLENGED"),
        (Verdict::TimeLimit, "timelimit|Time Limit Exceeded|IDLENESS_LIMIT_EXCEEDED"),
        (Verdict::RuntimeError, "run-error|Run Time Error|IR|Runtime error (SIGSEGV)"),
        (Verdict::Pending, "WJ|1/15|3/15 WA|TESTING|QU|Running on test 2"),
        (Verdict::Waived, "SKIPPED|Judge Error|Can't be judged|too-late|AB"),
    ] {
        for text in spellings.split('|') {
            assert_eq!(verdict_named(text), Some(verdict), "{text}");
        }
    }
    for text in ["0", "90", "-10", "9.0", "15/15", "not accepted", "FAILED"] {
        assert_eq!(verdict_named(text), None, "{text}");
    }
}

#[test]
fn an_unknown_verdict_is_refused_until_it_is_mapped() {
    let csv = format!("{HEADER}1,5,a,p,Richtig,\n2,5,a,p,,\n");
    assert_refused(&csv, "ExplainVerdict(\"Richtig\")");
    let options = Options {
        verdicts: vec![("richtig".into(), Verdict::Accepted.site_code().into())],
        ..Options::default()
    };
    let found = read_with(csv, &options).unwrap().submissions;
    assert_eq!([found[0].verdict, found[1].verdict], [Verdict::Accepted, Verdict::Pending]);
}

#[test]
fn one_moment_has_many_spellings() {
    for text in [
        "1706709900",
        "1706709900.25",
        "1,706,709,900",
        "1706709900123",
        "1706709900123456",
        "20240131140500",
        "2024-01-31T14:05:00.5Z",
        "2024-01-31 23:05:00+0900",
        "2024-01-31 14:05",
        "2024-01-31 09:05:00 -0500 EST",
        "2024-01-31 14:05:00 UTC",
        "2024/1/31 14:05",
        "2024年1月31日 14:05",
        "31.01.2024 14:05:00",
        "1/31/2024 2:05 PM",
        "Jan/31/2024 17:05UTC+3",
        "January 31st, 2024 at 2:05 p.m.",
        "31-Jan-24 14:05",
        "Wed, 31 Jan 2024 14:05:00 GMT",
        "Wed Jan 31 14:05:00 UTC 2024",
    ] {
        assert_eq!(time(text, &Options::default()), Ok(1_706_709_900), "{text}");
    }
    let split = one("Date\tTime", "2024-01-31\t14:05", &Options::default());
    assert_eq!(split.unwrap().time, 1_706_709_900);
    let compact = one("Date\tTime\truntime_ms", "20240131\t14:05\t1", &Options::default());
    assert_eq!(compact.unwrap().time, 1_706_709_900);
}

#[test]
fn a_date_that_is_open_to_doubt_is_refused() {
    for text in [
        "01/02/2024",
        "24/01/31",
        "2024-02-30",
        "2024-01-31 14:05 CST",
        "14:05",
        "45322.59",
        "1.70671E+09",
        "1969-12-31",
        "-5",
        "",
    ] {
        assert!(time(text, &Options::default()).is_err(), "{text}");
    }
    let rows = |first, second| format!("{HEADER}1,{first},a,p,AC,\n2,{second},a,p,AC,\n");
    assert_eq!(read(rows("31/01/2024", "01/02/2024")).submissions[1].time, 1_706_745_600);
    assert_refused(rows("31/01/2024", "02/13/2024"), "line 3, time");
}

#[test]
fn options_settle_the_order_and_the_zone() {
    let options = Options {
        date_order: Some(DateOrder::MonthFirst),
        time_zone: Some(TimeZone::fixed(offset(-5))),
        ..Options::default()
    };
    assert_eq!(time("02/01/24", &options), Ok(1_706_745_600 + 5 * 3600));
    assert_eq!(time("2024-02-01T00:00Z", &options), Ok(1_706_745_600));
    assert!(read(format!("{HEADER}1,2024-02-01,a,p,AC,")).notes[0].contains("UTC"));
}

#[test]
fn the_header_or_the_value_gives_the_unit() {
    let amounts = |header: &str, cell: &str| {
        let found = one(&format!("when\t{header}"), &format!("5\t{cell}"), &Options::default());
        found.map(|it| it.runtime.map(|it| it.0).or(it.memory_kb))
    };
    for (header, cell) in [
        ("runtime_ms", "1234"),
        ("runtime_ms", "1,234"),
        ("runtime_ms", "1 233.6"),
        ("Run time (s)", "1.234"),
        ("cpu_seconds", "1,234"),
        ("Time", "1234 ms"),
        ("runtime_ms", "> 1.234s"),
        ("memory_kb", "1234"),
        ("Memory", "1234K"),
        ("Memory (MB)", "1.205"),
        ("memoryConsumedBytes", "1263616"),
    ] {
        assert_eq!(amounts(header, cell), Ok(Some(1234)), "{header}: {cell}");
    }
    assert_eq!(amounts("runtime", "N/A"), Ok(None));
    for (header, cell) in [("runtime", "12"), ("time", "0.5"), ("memory", "64")] {
        assert!(amounts(header, cell).unwrap_err().contains("has no unit"));
    }
    for cell in ["fast", "-1", "1e99", "inf", "12 kb"] {
        assert!(amounts("runtime_ms", cell).unwrap_err().contains("not a running time"), "{cell}");
    }
    let semicolons = format!("{HEADER}1,5,a,p,AC,1.234").replace(',', ";");
    assert_refused(semicolons, "thousands or decimals");
}

#[test]
fn an_id_is_positive_and_has_all_its_digits() {
    for id in ["0", "-1", "1.5", "1.2E+07"] {
        assert_refused(format!("{HEADER}{id},5,a,p,AC,"), "line 2, id");
    }
}

#[test]
fn a_letter_is_joined_to_its_contest() {
    let csv =
        "id,time,user,contest,problem,verdict\n1,5,a,1874,F,AC\n2,5,a,fall,F,AC\n3,5,a,fall,sum,AC";
    let codes: Vec<_> = read(csv).submissions.into_iter().map(|it| it.problem).collect();
    assert_eq!(codes, ["1874F", "fall-F", "sum"]);
}

#[test]
fn dotted_dates_of_one_file_have_one_order() {
    let rows = "1,01.02.2024 10:00,ann,100,AC,12\n2,01.13.2024 10:00,ann,100,AC,12\n";
    assert_refused(format!("{HEADER}{rows}"), "in another order");
}

#[test]
fn memory_may_have_a_cyrillic_unit_but_no_doubtful_comma() {
    let log = |memory| {
        format!("id,time,user,problem,verdict,memory\n1,1700000000,ann,100,AC,\"{memory}\"\n")
    };
    assert_eq!(read(log("12 Кб")).submissions[0].memory_kb, Some(12));
    assert_refused(log("1,024 MB"), "1,024");
}

#[test]
fn a_submission_with_a_comment_is_no_refusal_by_codeforces() {
    let row = r#"{"submission_id": 1, "time": 1700000000, "user": "ann", "problem": "100", "status": "AC", "comment": "hi"}"#;
    assert_eq!(read(row).submissions.len(), 1);
}

#[test]
fn a_repeated_header_is_no_problem() {
    assert_eq!(read("problem,title\n1,One\nproblem,title\n2,Two\n").problems.len(), 2);
}
