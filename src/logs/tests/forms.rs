//! One log in the forms in which people save it, whole and damaged.

use std::io::Write;

use proptest::prelude::*;

use super::*;

const ROWS: &str = "1,1700000000,Zoë Müller,100,AC,12\n2,1700000000,bo,100,AC,12\n";

fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

fn object(id: u64, user: &str) -> String {
    let user = serde_json::to_string(user).unwrap();
    format!(
        r#"{{"id":{id},"time":1700000000,"user":{user},"problem":"100","verdict":"AC","runtime_ms":12.0}}"#
    )
}

#[test]
fn every_form_gives_the_same_submissions() {
    let csv = format!("{HEADER}{ROWS}");
    let (first, second) = (object(1, "Zoë Müller"), object(2, "bo"));
    let (top, bottom) = ROWS.split_once('\n').unwrap();
    let texts = [
        csv.replace(',', "\t"),
        csv.replace(',', ";").replace('\n', "\r\n"),
        csv.replace(',', " | "),
        csv.replace('\n', "\r"),
        csv.replace('\n', ",,\n\n,,,\n"),
        csv.replace("bo", " \"bo\""),
        format!("\u{feff}{}", csv.trim_end()),
        format!("[Club] user log; problem set 1\nsep=,\n\n{csv}"),
        csv.replace(HEADER, "Run ID,Submitted at,Handle,Task,Result,Time (ms)\n"),
        format!("{first}\r\n\r\n{second}"),
        format!("\u{feff} [\n{first},\n{second}\n]\n"),
        format!("[{first}][{second}]"),
        format!(r#"{{"count": 2, "data": {{"objects": [{first}, {second}]}}}}"#),
    ];
    let utf16 = format!("\u{feff}{csv}");
    let binary = [
        utf16.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        utf16.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        encoding_rs::WINDOWS_1252.encode(&csv).0.into_owned(),
        [format!("{HEADER}{top}\n"), format!("\u{feff}{HEADER}{bottom}")]
            .map(|it| gzip(&it))
            .concat(),
    ];
    for form in texts.map(String::into_bytes).into_iter().chain(binary) {
        let found = read_with(&form, &Options::default()).map(|it| it.submissions);
        let expected = vec![accepted(1, "Zoë Müller"), accepted(2, "bo")];
        assert_eq!(found, Ok(expected), "{}", String::from_utf8_lossy(&form));
    }
}

#[test]
fn a_legacy_encoding_is_found_long_after_the_start() {
    let filler = "2,1700000000,bo,100,AC,12\n".repeat(9000);
    let csv = format!("{HEADER}{filler}1,1700000000,Иван Петров,100,AC,12\n");
    let found = read(encoding_rs::WINDOWS_1251.encode(&csv).0);
    assert_eq!(found.submissions[9000].user, "Иван Петров");
    assert!(found.notes[0].contains("windows-1251"));
}

#[test]
fn an_unknown_header_is_noted_until_it_is_explained() {
    let csv = "id,time,user,Nutzer,problem,verdict,Laufzeit\n1,1700000000,77,bo,100,AC,12";
    assert!(read(csv).notes[0].contains("\"Nutzer, Laufzeit\""));
    let columns = [("nutzer", "user"), ("Laufzeit", "runtime_ms")];
    let options = Options {
        columns: columns.map(|it| (it.0.into(), it.1.into())).into(),
        ..Options::default()
    };
    assert_eq!(read_with(csv, &options).unwrap().submissions, [accepted(1, "bo")]);
}

#[test]
fn a_stray_byte_in_utf8_garbles_nothing() {
    let bytes = [HEADER.as_bytes(), ROWS.as_bytes(), b"3,5,\xe9,100,AC,1\n"].concat();
    assert_refused(bytes, "line 4, user: this is not UTF-8");
}

#[test]
fn lines_are_counted_through_empty_rows_and_cells_of_several_lines() {
    let csv = "Title\n\nid,time,user,problem,verdict,code\n\n1,5,a,p,AC,\"f(a,\nb)\"\n\n\n2,5,a,p,Meh,\"\n\"";
    for ending in ["\n", "\r\n", "\r"] {
        assert_refused(csv.replace('\n', ending), "line 9, verdict");
    }
    let json = format!("[\n{},\n\n{}]", object(1, "a"), object(2, ""));
    assert_refused(json, "line 4, element 2, user: it is empty");
}

#[test]
fn damage_is_named() {
    let noted = "id,time,user,problem,verdict,note\n1,5,a,p,AC,\"oops\n2,5,a,p,AC,\n";
    assert_refused(noted, "line 2: a quote is opened");
    assert_refused(format!("{noted}{}", "x".repeat(2 << 20)), "line 2: the row is longer");
    assert_refused(format!("{HEADER}1,5,Lee, Ann,p,AC,3\n"), "line 2: the row has 7 cells");
    assert_refused(format!("{HEADER}{ROWS}3,5,ann,10"), "line 4: the row has 4 cells");
    assert_refused("id,time,user,problem\n", "line 1: there is no verdict");
    assert_refused("id,date,name,problem,Urteil\n", "there is no verdict");
    assert_refused("id,name\n1,Ann\n", "there is no problem");
    assert_refused("id,time,user,problem,verdict,User\n", "\"user\" is given twice");
    assert_refused(ROWS, "no row names the columns");
    assert_refused("", "it is empty");
    assert_refused(format!("// saved\n{}", object(1, "a")), "line 2: JSON begins here");
    assert_refused(format!("[{}", object(1, "a")), "ends before it is complete");
    assert_refused(format!("{}\n{{\"id\": 2,,}}\n", object(1, "a")), "line 2: bad JSON");
    assert_refused("[".repeat(100_000), "ends before it is complete");
    let zipped = gzip(&format!("{HEADER}{ROWS}"));
    assert_refused(&zipped[..zipped.len() - 4], "cannot be read to its end");
}

#[test]
fn names_are_limited_and_hold_no_control_characters() {
    let longest = "思".repeat(crate::base::limits::log::NAME_LENGTH);
    assert_eq!(read(object(1, &longest)).submissions[0].user, longest);
    assert_refused(object(1, &format!("{longest}x")), "over 200 characters");
    assert_refused(object(1, "a\x1b[2J"), "control character");
}

#[test]
fn json_longer_than_the_window_is_read_whole() {
    let objects: Vec<_> = (1..=7000).map(|id| object(id, "Zoë")).collect();
    let array = format!("[{}]", objects.join(","));
    let expected: Vec<_> = (1..=7000).map(|id| accepted(id, "Zoë")).collect();
    assert_eq!(read(format!(r#"{{"submissions": {array}}}"#)).submissions, expected);
    assert_eq!(read(array).submissions, expected);
}

#[test]
fn the_window_may_end_at_any_byte_of_an_object() {
    let text =
        object(1, "é\"").replace("12.0", "1.2e+1").replace('{', r#"{"x":[null,-1,"\u00e9"],"#);
    for cut in 0..text.len() {
        let padded = format!("[{}{text}]", " ".repeat(json_stream::CHUNK - 1 - cut));
        assert_eq!(read(padded).submissions, [accepted(1, "é\"")], "{cut}");
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(256))]

    #[test]
    fn any_printable_name_survives(name in r#"[a=@'",;|\\é思😀-][ a='",;|\\{]{0,6}[a"']"#) {
        let mut writer = csv::Writer::from_writer(Vec::from(HEADER));
        let guarded = crate::base::text::guard_formula(&name);
        writer.write_record(["1", "1700000000", &guarded, "100", "AC", "12"]).unwrap();
        prop_assert_eq!(read(writer.into_inner().unwrap()).submissions, [accepted(1, &name)]);
        prop_assert_eq!(read(object(1, &name)).submissions, [accepted(1, &name)]);
    }

    #[test]
    fn any_cell_is_read_or_refused_with_its_line(
        column in 0..6usize,
        text in "([0-9]{1,5}|[-+:./ ,TZ年é]|pm|Jan|ms|UTC){0,12}",
    ) {
        let mut cells = ["1", "1700000000", "ann", "100", "AC", "12"];
        cells[column] = &text;
        match read_with(format!("{HEADER}\"{}\"", cells.join("\",\"")), &Options::default()) {
            Ok(found) => prop_assert_eq!(found.submissions.len(), 1),
            Err(message) => prop_assert!(message.starts_with("line 2, "), "{}", message),
        }
    }
}
