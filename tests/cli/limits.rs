//! Input past a limit is refused at once, and what a file merely claims takes no memory.

use std::io::{Cursor, Write};

use zip::CompressionMethod::{Deflated, Stored};
use zip::write::SimpleFileOptions;

use crate::support::{json, refused};

const MIB: usize = 1 << 20;
const BOARD: &str = "Team,Solved,Time,A,B\nAnts,1,30,1/30,2/--\n";

#[track_caller]
fn assert_refused(contest: impl AsRef<[u8]>, cause: &str) {
    let message = refused(&["standings"], contest);
    assert!(message.contains(cause), "{message}");
}

fn zip(files: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        // Packing a large file is slow in a debug build.
        let method = if content.len() > MIB { Stored } else { Deflated };
        zip.start_file(name, SimpleFileOptions::default().compression_method(method)).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Rewrites the size that the archive's directory gives for its last file.
pub fn claiming(mut archive: Vec<u8>, size: usize) -> Vec<u8> {
    let entry = archive.windows(4).rposition(|it| it == b"PK\x01\x02").unwrap();
    archive[entry + 24..][..4].copy_from_slice(&(size as u32).to_le_bytes());
    archive
}

fn xlsx(strings: &str, sheet: &str) -> Vec<u8> {
    xlsx_with(1, sheet, ("xl/sharedStrings.xml", strings))
}

/// All of its sheets name one part.
fn xlsx_with(sheets: usize, sheet: &str, last: (&str, &str)) -> Vec<u8> {
    let sheets = String::from_iter((0..sheets).map(|n| format!(r#"<sheet name="{n}" r:id="r"/>"#)));
    let link = |kind, target| {
        let kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
        format!(
            r#"<Relationships><Relationship Id="r" Type="{kinds}/{kind}" Target="{target}"/></Relationships>"#
        )
    };
    zip(&[
        ("_rels/.rels", &link("officeDocument", "xl/workbook.xml")),
        ("xl/workbook.xml", &format!("<workbook><sheets>{sheets}</sheets></workbook>")),
        ("xl/_rels/workbook.xml.rels", &link("worksheet", "worksheets/s.xml")),
        ("xl/worksheets/s.xml", &format!("<worksheet>{sheet}</worksheet>")),
        last,
    ])
}

fn ods(rows: &str) -> Vec<u8> {
    zip(&[("mimetype", ""), ("content.xml", &format!("<table:table>{rows}</table:table>"))])
}

#[test]
fn a_page_is_refused_for_its_depth_and_for_what_its_spans_make_of_it() {
    assert_refused("<table><tr><td>".repeat(257), "256 tables inside each other");
    assert_refused(format!("<table><tr>{}", "<td colspan=999999>x".repeat(5)), "4000 columns");
    let long = format!("<table><tr><td rowspan=0>{}", "x".repeat(MIB));
    assert_refused(long + &"<tr><td>1".repeat(130), "128 MiB of text repeated");
}

#[test]
fn a_sheet_is_refused_for_its_rows_names_and_counts() {
    assert_refused(BOARD.replace("2/--", "10001/--"), "10000 tries in one cell");
    assert_refused(BOARD.replace("Ants", &"a".repeat(1001)), "1000 characters in a name");
    assert_refused(format!("{BOARD}{}", ",".repeat(2 * MIB)), "line 3: the row is longer");
}

#[test]
fn an_archive_or_a_workbook_is_refused_for_its_size_once_unpacked() {
    assert_refused(claiming(zip(&[("board.csv", BOARD)]), 512 * MIB + 1), "512 MiB");
    assert_refused(claiming(ods(""), 512 * MIB + 1), "512 MiB of workbook");
    assert_refused(claiming(xlsx("<sst/>", ""), 128 * MIB + 1), "128 MiB of strings");
    // The declared size is relied on, so a file must not unpack to more.
    assert_refused(claiming(ods(""), 10), "cannot open the workbook");
}

#[test]
fn a_workbook_is_refused_for_its_styles() {
    let styled = |styles: String| {
        xlsx_with(1, "", ("xl/styles.xml", &format!("<styleSheet>{styles}</styleSheet>")))
    };
    assert_refused(styled("<xf/>".repeat(500_001)), "500000 styles");
    assert_refused(styled("<a>".repeat(256)), "256 XML elements inside");
    assert_refused(styled("<a></b>".into()), "cannot open the workbook");
    let font = format!(r#"<font><name val="{}"/></font>"#, "x".repeat(MIB));
    assert_refused(styled(font + &"<xf/>".repeat(256)), "256 MiB of styles");
    let records = "/\0".repeat(500_001);
    assert_refused(zip(&[("xl/workbook.bin", ""), ("xl/styles.bin", &records)]), "500000 styles");
}

#[test]
fn a_workbook_is_refused_for_one_huge_cell_even_in_pieces() {
    let (text, cause) = (format!("{}<!---->", "x".repeat(MIB)).repeat(16), "16 MiB of data in one");
    let cell = format!(r#"<sheetData><row><c t="inlineStr"><is><t>{text}</t></is></c>"#);
    assert_refused(xlsx("<sst/>", &cell), cause);
    assert_refused(ods(&format!("<table:table-cell>{text}</table:table-cell>")), cause);
    // After a first byte, these are the length of a record: 254 MiB.
    assert_refused(zip(&[("xl/workbook.bin", "\0\u{800}\x7f")]), cause);
}

#[test]
fn a_workbook_is_refused_for_its_sheets_and_for_a_part_that_they_share() {
    let strings = ("xl/sharedStrings.xml", "<sst/>");
    assert_refused(xlsx_with(10_001, "", strings), "10000 sheets");
    let sheet = format!("<sheetData/>{}", " ".repeat(2 * MIB));
    assert_refused(xlsx_with(256, &sheet, strings), "512 MiB of workbook");
}

#[cfg(target_os = "linux")]
#[test]
fn the_reader_of_an_upload_limits_its_memory() {
    let mut reader = crate::server::upsolve_in(&std::env::temp_dir());
    let mut reader =
        reader.arg("--read-upload").stdin(std::process::Stdio::piped()).spawn().unwrap();
    crate::support::eventually(|| {
        let limits = std::fs::read_to_string(format!("/proc/{}/limits", reader.id())).unwrap();
        let data = limits.lines().find(|it| it.starts_with("Max data size"))?;
        (data.split_whitespace().nth(3)?.parse::<u64>().ok()? <= 2 << 30).then_some(())
    });
    // This closes its input, as the end of the server would.
    assert!(!reader.wait().unwrap().success());
}

#[test]
fn the_dimensions_and_repeats_that_a_workbook_claims_take_no_memory() {
    let each_row = |row: &dyn Fn(String) -> String, cell: &dyn Fn(&str) -> String| {
        String::from_iter(BOARD.lines().map(|line| row(line.split(',').map(cell).collect())))
    };
    let rows = each_row(&|cells| format!("<row>{cells}</row>"), &|text| {
        format!(r#"<c t="inlineStr"><is><t>{text}</t></is></c>"#)
    });
    let sheet = format!(r#"<dimension ref="A1:XFD1048576"/><sheetData>{rows}</sheetData>"#);
    let xlsx = xlsx(r#"<sst uniqueCount="4000000000"></sst>"#, &sheet);

    let rows = each_row(&|cells| format!("<table:table-row>{cells}</table:table-row>"), &|text| {
        let comment = "<office:annotation><text:p>Checked</text:p></office:annotation>";
        format!("<table:table-cell>{comment}<text:p>{text}</text:p></table:table-cell>")
    });
    let far_corner = r#"<table:table-row table:number-rows-repeated="1000000"/><table:table-row>
        <table:table-cell table:number-columns-repeated="90"/>
        <table:table-cell><text:p>x</text:p></table:table-cell></table:table-row>"#;
    for workbook in [xlsx, ods(&(rows + far_corner))] {
        let first = &json(&["standings"], workbook)["rows"][0];
        assert_eq!((&first["team"], &first["penalty"]), (&"Ants".into(), &30.into()));
    }
}

#[test]
fn a_long_name_is_refused_before_it_is_copied_to_each_team() {
    let list = serde_json::json!({
        "contest": {"title": "T"},
        "markers": [{"id": "m", "label": "x".repeat(MIB)}],
        "rows": vec![serde_json::json!({"user": {"marker": "m"}}); 20_000],
    });
    assert_refused(list.to_string(), "1000 characters in a name");
}

#[test]
fn json_is_refused_for_its_depth_and_its_number_of_objects() {
    let list = |rest: &str| format!(r#"{{"rows": [{{"user": {{}}}}], "contest": {rest}"#);
    let deep = format!(r#"{{"title": {}"#, r#"{"a":"#.repeat(200));
    assert_refused(list(&deep), "recursion limit");
    assert_refused(list(&"{".repeat(20_000_000)), "20000000 objects");
}

#[test]
fn a_feed_or_a_package_is_refused_for_its_depth() {
    assert_refused(format!("<contest>{}", "<a>".repeat(256)), "256 XML elements inside");
    let yaml = format!("a: {}", "[".repeat(2001));
    assert_refused(zip(&[("contest.yaml", &yaml), ("scoreboard.json", "{}")]), "2000 brackets");
    // Each line looks like the start of an event that a resumed download sends again.
    assert_refused("{\"type\":\"state\",\"data\":{\"a\":[\n".repeat(50_000), "line 1: ");
}

#[test]
fn a_small_gzip_may_not_unpack_without_end() {
    let gzip = |text: &str| {
        let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
        packer.write_all(text.as_bytes()).unwrap();
        packer.finish().unwrap()
    };
    let padded = format!(r#"{{"problem": "A", "title": "T", "x": "{}"}}"#, "x".repeat(MIB));
    let folder = tempfile::tempdir().unwrap();
    let database = folder.path().join("site.db");
    let message =
        refused(&["import", "--db", database.to_str().unwrap()], gzip(&padded).repeat(65));
    assert!(message.contains("more than 200 times its size"), "{message}");
}
