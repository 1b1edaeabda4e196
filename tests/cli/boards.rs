//! Whole pages and sheets: their structure, their names, and what must be refused.

use serde_json::{Value, json};

use crate::support::{json, output, refused, run};

/// Each solve as "team problem minute attempts".
#[track_caller]
fn solves(options: &[&str], board: impl AsRef<[u8]>) -> Vec<String> {
    let timeline = json(&[&["timeline"], options].concat(), board);
    let line = |it: &Value| {
        let text = |key| it[key].as_str().unwrap();
        format!("{} {} {} {}", text("team"), text("problem"), it["minute"], it["attempts"])
    };
    timeline["solves"].as_array().unwrap().iter().map(line).collect()
}

const HEADER: &str = "<tr><th>Rank<th>Team<th>Solved<th>Time<th>A<th>B<th>C";
const ANTS: &str = "<tr><td>1<td>Ants<td>2<td>150<td>1/30<td>2/--<td>2/100";
const BEES: &str = "<tr><td>2<td>Bees<td>1<td>85<td>3/45<td><td>";
const SOLVES: [&str; 3] = ["Ants A 30 1", "Bees A 45 3", "Ants C 100 2"];

#[test]
fn the_structure_around_a_board_does_not_matter() {
    let board = format!("{HEADER}{ANTS}{BEES}");
    let pages = [
        board.clone(),
        format!("Saved on Monday <TABLE>{}</TABLE>", board.replace("<td>", "<TD align=left>")),
        format!("<table><tr><td>Menu<td><table>{board}</table><td>Adverts</table>"),
        format!("<table>{board}</table><table>{board}</table>"),
        format!("<table>{}</table>", board.replace("<td>2/--", "<td style='background: #f99'>2/250")),
        format!("<table>{}</table>", board.replace("3/45", "3/45<sup class=reference>[2]</sup>")),
        format!("<table>{HEADER}</table><table>{ANTS}{BEES}</table>"),
        format!("<table>{HEADER}{ANTS}</table><p>Page 2<table>{HEADER}{BEES}</table>"),
        format!("<script>'<table><td>1/5'</script><!-- {ANTS} --><table>{board}</table>"),
        format!("<table><tr><td colspan=7>Results{HEADER}<tr><td><td><td><td><td>Red<td>Tan<td>Blue{ANTS}<tr>{BEES}{HEADER}</table>"),
        format!("<table>{board}<tr><td>2<td>Summary<td>3<td><td>4/2<td>2/0<td>2/1</table>"),
        format!("<table>{board}<tr><td colspan=4>Geprobeerd<td>4/2<td>2/0<td>2/1</table>"),
        format!("<table>{HEADER}{ANTS}{ANTS}{BEES}{}</table>", BEES.replacen('2', "1", 1)),
        format!("<table>{}</table>", board.replace("2/100", "<table><tr><td>2<td>/<td>100</table>")),
        format!("<table>{}</table>", board.replace("1/30", "<i style='display:none'>0030</i>1&#47;30")),
        "<table><tr><th rowspan=2>#<th rowspan=2>Who<th colspan=3>Problems<th rowspan=2>Result<tr><th>A<th>B<th>C\
         <tr><td rowspan=2>1<td rowspan=2>Ants<td>+<td>-2<td>+1<td rowspan=2>2 (150)<tr><td>0:30<td><td>1:40\
         <tr><td rowspan=2>2<td rowspan=2>Bees<td>+2<td><td><td rowspan=2>1 (85)<tr><td>0:45<td><td></table>".to_owned(),
    ];
    for page in pages {
        assert_eq!(solves(&[], &page), SOLVES, "{page}");
    }
}

#[test]
fn sheets_read_the_same_however_they_are_saved() {
    let sheets = [
        "Rank,Team,Solved,Time,A,B,C\n1,Ants,2,150,1/30,2/--,2/100\n2,Bees,1,85,3/45,,\n",
        "\u{feff}Spring Cup;;\r\n\r\nRANK;TEAM;SOLVED;TIME;A;B;C\r\n1;Ants;2;150,00;1/30;2/-;2/100\r\n;;;;;;\r\n2;Bees;1;85,00;3/45\r\n",
        "Ants\t1/30\t2/--\t2/100\t2\t150\nBees\t3/45\t\t\t1\t85\n",
        "| Team | A | B | C | Solved | Time |\n|---|---|---|---|---|---|\n| Ants | 1/30 | 2/- | 2/100 | 2 | 150 |\n| Bees | 3/45 | | | 1 | 85 |\n",
        ",A,,B,,C,,,\nTeam,tries,time,tries,time,tries,time,Solved,Penalty\nAnts,1,30,2,,2,100,2,150\nBees,3,45,0,0,0,--,1,85\n",
        "Team,A time,A tries,B time,B tries,C time,C tries\nAnts,30,1,,2,100,2\nBees,45,3,,,,\n",
        "Team,A,,B,,C,,Solved,Penalty\nAnts,1,12:30:00 AM,2,,2,1:40:00 AM,2,2:30:00\nBees,3,12:45:00 AM,,,,,1,1:25:00\n",
        "Ants,2,150,1,30,2,,2,100\nBees,1,85,3,45,,,,\n",
        "Team,Solved,Penalty,A,,B,,C,\nAnts,2,150,1,0:30,2,,2,1:40\nBees,1,85,3,0:45,1,,4,\n",
        "Team,Solved,Penalty,A,,B,,C,\nAnts,2,150,1,30,1,0,2,100\nBees,1,85,3,45,0,0,0,0\n",
        "Team,A,B,,C\nAnts,1/30,x,,2/100\nBees,3/45,,,\nSolved/tried,2/4,0/1,,1/2\n",
        "Pos,Time,Escola,Resolvidos,Tempo,A,B,C\n1,Ants,Alfa,2,150,1-30,2-,2-100\n2,Bees,Beta,1,85,3-45,,\n",
        "Team,Name,Solved,Time,A,B,C\nT4,Ants,2,150,AC 0h30,2 WA,AC 1h40 (1 WA)\nT2,Bees,1,85,AC 0h45 (2 WA),,\nT9,Ill,DNS,DNS,DNS,DNS,DNS\n",
        "Rank,Name,Solved,Time,A,B,C,Name\n1,Ants,2,150,1/30,2/--,2/100,Ants\n,Bees,,,3/45,,\n",
        ",A,B,C,D,E,F\n1,Team,Solved,Time,A,B,C\n2,Ants,2,150,1/30,2/--,2/100\n3,Bees,1,85,3/45,,\n",
    ];
    for sheet in sheets {
        assert_eq!(solves(&[], sheet), SOLVES, "{sheet}");
    }
}

#[test]
fn a_workbook_is_read_with_the_times_that_the_spreadsheet_made() {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    workbook.add_worksheet().write(0, 0, "Notes").unwrap();
    let sheet = workbook.add_worksheet();
    sheet.write_row(2, 1, ["Team", "A", "B", "Solved", "Penalty"]).unwrap();
    let time = rust_xlsxwriter::Format::new().set_num_format("[h]:mm:ss");
    // Typed as minutes and seconds, 46:17 became 46 hours.
    for (row, name, typed, penalty) in
        [(3, "Ants", [(46., 17.), (130., 5.)], 176), (4, "Bees", [(15., 59.), (200., 0.)], 215)]
    {
        sheet.write(row, 1, name).unwrap().write_row(row, 4, [2, penalty]).unwrap();
        for (column, (minutes, seconds)) in (2..).zip(typed) {
            sheet.write_with_format(row, column, (minutes + seconds / 60.) / 24., &time).unwrap();
        }
    }
    let solves = solves(&[], workbook.save_to_buffer().unwrap());
    assert_eq!(solves, ["Bees A 15 1", "Ants A 46 1", "Ants B 130 1", "Bees B 200 1"]);
}

#[test]
fn a_name_is_the_same_in_every_encoding() {
    let page = |name: &str, charset: &str| {
        format!("<meta charset={charset}><table>{HEADER}{}</table>", ANTS.replace("Ants", name))
    };
    let name = "清华大学思考熊";
    let utf16: Vec<_> = format!("\u{feff}{}", page(name, "utf-16"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let gbk = encoding_rs::GBK.encode(&page(name, "gbk")).0.into_owned();
    let misdeclared = page(name, "windows-1251").into_bytes();
    for bytes in [format!("\u{feff}{}", page(name, "utf-8")).into_bytes(), utf16, gbk, misdeclared]
    {
        assert_eq!(solves(&[], bytes)[0], format!("{name} A 30 1"));
    }
    let cyrillic =
        encoding_rs::WINDOWS_1251.encode(&page("Саратовские медведи", "x")).0.into_owned();
    assert_eq!(solves(&[], cyrillic)[0], "Саратовские медведи A 30 1");
}

#[test]
fn names_come_apart_from_badges_affiliations_and_members() {
    let cases = [
        (
            "<span class='badge'>Seniors</span> <a>NAME<br><span class=univ>Oak U</span></a>",
            json!(["Ants", "Oak U", ["Seniors"]]),
        ),
        ("NAME <br>Oak University", json!(["Ants", "Oak University", []])),
        ("<b>NAME</b><ul><li>Ada of NAME<li>Bo</ul>", json!(["Ants", null, []])),
        ("🏆 NAME <i>(NAME)</i>", json!(["Ants", null, []])),
        ("<b>N</b>AME &amp; cout &lt;&lt; 1/0", json!(["NAME & cout << 1/0", null, []])),
    ];
    for (cell, expected) in cases {
        let rows = [(ANTS, "Ants"), (BEES, "Bees")]
            .map(|(row, name)| row.replace(name, &cell.replace("NAME", name)));
        let first =
            &json(&["standings"], format!("<table>{HEADER}{}</table>", rows.concat()))["rows"][0];
        assert_eq!(
            json!([first["team"], first["affiliation"], first["badges"]]),
            expected,
            "{cell}"
        );
    }
}

#[test]
fn the_id_of_a_missing_logo_is_not_the_name() {
    let header = HEADER.replace("<th>Team", "<th colspan=2>Team");
    let ants = ANTS.replace("Ants", "0c4fe7a1-a1b2-4c3d-9e8f-d40abf52998e<td>Ants");
    let bees = BEES.replace("Bees", "77aa01bc-0000-4c3d-9e8f-cca6ca2bb301<td>Bees");
    assert_eq!(solves(&[], format!("<table>{header}{ants}{bees}</table>")), SOLVES);
}

#[test]
fn a_team_may_be_named_like_a_summary_or_a_heading() {
    let page = format!(
        "<table>{HEADER}{}{}</table>",
        ANTS.replace("Ants", "Total"),
        BEES.replace("Bees", "Team")
    );
    assert_eq!(solves(&[], page), ["Total A 30 1", "Team A 45 3", "Total C 100 2"]);
}

#[test]
fn problems_keep_the_labels_of_the_page() {
    let labels = |header: &str| {
        let sheet = format!("Team,Solved,Time,{header}\nAnts,1,50,,2/30,\nBees,1,45,3/--,1/45,\n");
        json(&["timeline"], sheet)["problems"].clone()
    };
    assert_eq!(labels("A (0/3),B: Bridges,C1"), json!(["A", "B", "C1"]));
    assert_eq!(labels("01,02,03"), json!(["01", "02", "03"]));
    assert_eq!(labels("party,sieve,wine"), json!(["party", "sieve", "wine"]));
    let wide = format!("Ants,{}28,840\n", "1/30,".repeat(28));
    assert_eq!(json(&["timeline"], wide)["problems"][27], "AB");
}

#[test]
fn rows_may_have_more_problems_than_the_header() {
    let page = "<table><tr><th>Team<th>A<th>B<th>Result<tr><td>Ants<td>1/30<td>-/-<td>2/100<td>2/150\
        <tr><td>Bees<td>3/45<td>2/-<td>-/-<td>1/85<tr><td>Cats<td>-/-<td>-/-<td>-/-<td>/</table>";
    assert_eq!(solves(&[], page), SOLVES);
}

#[test]
fn the_totals_tell_whether_a_time_includes_its_penalty_and_an_option_overrides_them() {
    let sheet = |total| format!("Team,A,B,Solved,Time\nAnts,3/100,,1,{total}\n");
    assert_eq!(solves(&[], sheet(140)), ["Ants A 100 3"]);
    assert_eq!(solves(&[], sheet(100)), ["Ants A 60 3"]);
    assert!(output(&["check"], sheet(100)).contains("\"3/100\" is a solve in minute 60 on try 3"));
    assert_eq!(solves(&["--cells", "plain-time"], sheet(100)), ["Ants A 100 3"]);
}

#[test]
fn without_totals_an_ambiguous_cell_is_refused_and_a_plain_one_is_noted() {
    let message = refused(&["timeline"], "Team,A,B\nAnts,1/3,2/1\nBees,4/2,\n");
    assert!(
        message.contains("--cells tries-first") && message.contains("--cells time-first"),
        "{message}"
    );
    assert_eq!(
        solves(&["--cells", "time-first"], "Team,A,B\nAnts,1/3,2/1\n"),
        ["Ants A 1 3", "Ants B 2 1"]
    );

    let plain = "Team,A,B,C\nAnts,1/30,2/--,2/100\nBees,3/45,,\n";
    assert_eq!(solves(&[], plain), SOLVES);
    assert!(run(&["timeline"], plain).stderr.contains("--cells penalty-added"));
}

#[test]
fn the_length_comes_from_the_page() {
    let statements = [
        "4:00:00 of 4:00:00",
        "Time elapsed<b>3:30:00</b>Time remaining<b>0:30:00</b>",
        "Begin: 2026-03-01 22:00 UTC-3<br>End: 2026-03-02 02:00 UTC-3",
        "starts: 10:00 - ends: 14:00",
        "Duration: 4 hours",
    ];
    for words in statements {
        let page = format!("<p>{words}</p><table>{HEADER}{ANTS}</table>");
        assert_eq!(json(&["timeline"], page)["duration_minutes"], 240, "{words}");
    }
    for words in ["Length: 0:05", "Start: 2026-03-01 10:00 AM<br>End: 2026-03-01 11:59 PM"] {
        let page = format!("<p>{words}</p><table>{HEADER}{ANTS}</table>");
        assert_eq!(json(&["timeline"], page)["duration_minutes"], 300, "{words}");
    }
}

#[test]
fn a_second_board_is_named_and_can_be_chosen() {
    let page = format!(
        "<table>{HEADER}{ANTS}{BEES}</table><table>{HEADER}{}</table>",
        ANTS.replace("Ants", "Owls")
    );
    assert!(run(&["timeline"], &page).stderr.contains("2: 1 team, led by \"Owls\""));
    assert_eq!(solves(&["--table", "2"], &page), ["Owls A 30 1", "Owls C 100 2"]);
    assert!(refused(&["timeline", "--table", "3"], &page).contains("2 scoreboards"));
}

#[test]
fn what_has_no_solve_times_is_refused_with_the_reason() {
    let cases = [
        (
            "Rank,Team,Solved,Penalty\n1,Ants,2,150\n2,Bees,1,85\n3,Cats,1,90\n4,Dogs,1,99\n",
            "totals only",
        ),
        ("Team,A,B,Total att/solv\nAnts,1/Y,6/N,7/1\nBees,2/Y,0/N,2/1\n", "no solve times"),
        ("Team,A,B,Solved,Time\nAnts,+,+2,2,150\nBees,+1,-3,1,85\n", "no solve times"),
        ("Name,A,B,C,Total\nAda,100,60,0,160\nBo,100,20,15,135\n", "points contest"),
        ("#,Who,=,A,B\n1,Ada,1182,491 00:06,691 00:04\n2,Bo,494,494 00:04,-2\n", "points contest"),
        ("Name,A,B,C\nAda,9/10,,1/10\nBo,4/10,7/10,2/10\n", "do not look like tries"),
        ("Team,Solved,Penalty,Last solve\nAnts,2,150,1:40\nBees,1,85,0:45\n", "totals only"),
        ("Solved,Penalty,A,B\n2,150,1/30,2/100\n1,85,3/45,\n", "no column of team names"),
        ("Team,A,B\nAnts,39,135\nBees,45,\n", "--cells lone-time"),
        ("<html><script src=app.js></script><div id=board></div>", "a script may draw"),
        (
            "<table><tr><td>Lunch<td>12:00<td>13:00<tr><td>Talk<td>13:00<td>14:30<tr><td>Tea<td>15:00<td>15:30</table>",
            "no scoreboard",
        ),
        ("Dear coach,\nhere is nothing.\n", "no scoreboard"),
    ];
    for (board, reason) in cases {
        let message = refused(&["timeline"], board);
        assert!(message.contains(reason), "{board}\n{message}");
    }
}

#[test]
fn times_of_day_are_refused_since_the_totals_contradict_them() {
    let rows = (1..=6).map(|n| format!("Team {n},1,{},3:0{n}:00,\n", 120 + n));
    let message =
        refused(&["timeline"], "Team,Solved,Penalty,A,B\n".to_owned() + &String::from_iter(rows));
    assert!(message.contains("no reading of the cells gives the board's totals"), "{message}");
}

#[test]
fn a_damaged_cell_or_quote_is_named_by_its_place() {
    let sheet = "Team,Solved,Time,A,B\nAnts,2,150,1/30,2/100\nBees,1,85,3/45,\nCats,1,12,12-Jan,\n";
    assert!(
        refused(&["timeline"], sheet)
            .contains("row 4: cannot read \"12-Jan\" for problem \"A\" of \"Cats\"")
    );
    let unclosed = sheet.replace("Bees", "\"Bees");
    assert!(refused(&["timeline"], unclosed).contains("line 3: a quote is opened and not closed"));
}

#[test]
fn a_page_cut_short_says_so() {
    let ran = run(&["timeline"], format!("<table>{HEADER}{ANTS}<tr><td>2<td>Bees<td>1<td>85<td>"));
    assert!(ran.stderr.contains("cut short") && ran.stderr.contains("Bees"), "{}", ran.stderr);
}

#[test]
fn stars_and_points_mean_what_the_totals_confirm() {
    let sheet =
        |ants: &str, bees: &str| format!("Team,Solved,Time,A,B,C\nAnts,{ants}\nBees,{bees}");
    for board in [
        sheet("2,150,30,**,100*", "1,85,45**,,"),
        sheet("2,150,*1/30,2/--,*2/100", "1,85,3/45,,"),
        sheet("2,2.3,0.3,(2),1.4 (2)", "1,1.25,0.45 (3),,"),
        sheet("2,150.66,1/30.33,2/--,2/100.33", "1,85.5,3/45.5,,"),
        sheet("2,150,30.5 min,2 tries,100.2 min (2)", "1,85,45.9 min (3),,"),
    ] {
        assert_eq!(solves(&[], &board), SOLVES, "{board}");
        assert!(output(&["check"], &board).contains("2 of 2 agree"), "{board}");
    }
    let unconfirmed = "Team,A,B,C\nAnts,1/0.30,2/--,2/1.40\nBees,3/0.45,,";
    refused(&["timeline"], unconfirmed);
    assert_eq!(solves(&["--cells", "h.mm"], unconfirmed), SOLVES);
    let points = sheet("2,130.5,30.5,,100", "1,45.5,45.5,,").replace("Time", "Total");
    refused(&["timeline"], points.replace("Solved,", "").replace(",2,", ",").replace(",1,", ","));
}

#[test]
fn a_workbook_reads_the_same_in_each_format() {
    for format in ["xlsx", "xls", "ods"] {
        let workbook = std::fs::read(format!("tests/fixtures/workbooks/spring.{format}")).unwrap();
        assert_eq!(solves(&[], workbook), SOLVES.map(|it| it.replace("Bees", "Żubr")), "{format}");
    }
}

#[test]
fn json_below_other_text_is_named_as_such() {
    let fenced = "```json\n{\"rows\": [],\n\"contest\": {}}\n```";
    assert!(refused(&["timeline"], fenced).contains("line 2: JSON begins here"));
}

#[test]
fn cells_that_a_spreadsheet_made_dates_are_named_as_the_cause() {
    for date in ["01/30/27", "30-Jan", "30.01.2027", "2027-01-30"] {
        let board = format!("Team,Solved,Time,A,B\nAnts,1,30,{date},\nBees,1,30,,{date}");
        let message = refused(&["timeline"], board);
        assert!(message.contains("into dates"), "{message}");
    }
}

#[test]
fn boards_that_share_a_sheet_are_not_mixed() {
    let first = ["Team,Solved,Time,A,B", "Ants,2,150,1/30,2/100", "Bees,1,85,3/45,"];
    let second = ["Team,Solved,Time,A,B", "Bees,1,20,1/20,", "Ants,1,60,,1/60"];
    let stacked = format!("Week 1\n{}\n\nWeek 2\n{}\n", first.join("\n"), second.join("\n"));
    let side_by_side =
        first.iter().zip(second).map(|(left, right)| format!("{left},,{right}\n")).collect();
    for sheet in [stacked, side_by_side] {
        assert!(run(&["timeline"], &sheet).stderr.contains("2 scoreboards"), "{sheet}");
        assert_eq!(
            solves(&["--table", "1"], &sheet),
            ["Ants A 30 1", "Bees A 45 3", "Ants B 100 2"]
        );
        assert_eq!(solves(&["--table", "2"], &sheet), ["Bees A 20 1", "Ants B 60 1"]);
    }
}

#[test]
fn a_time_too_early_to_hold_its_penalty_shows_that_wrong_tries_were_free() {
    let sheet = "Team,Solved,Time,A,B\nAnts,2,230,2/130,3/100\nBees,1,14,2/14,\nCats,1,90,2/90,\nDogs,1,95,1/95,\n";
    assert_eq!(solves(&[], sheet)[..2], ["Bees A 14 2", "Cats A 90 2"]);
}

#[test]
fn times_may_run_to_days() {
    let sheet = "Team,Solved,Time,A,B\nAnts,2,1590,+1 1d 01:40,+ 0:30\n";
    assert_eq!(solves(&[], sheet), ["Ants B 30 1", "Ants A 1540 2"]);
}

#[test]
fn a_lone_team_keeps_every_solve() {
    // The second problem alone gives 1 solved and 3 minutes, as the rank and the solved count do.
    let solves = solves(&[], "1,Ants,3,153,1/50,1/3,1/100\n");
    assert_eq!(solves, ["Ants B 3 1", "Ants A 50 1", "Ants C 100 1"]);
}

#[test]
fn a_last_column_of_tries_and_solves_is_no_problem_even_without_a_header() {
    let sheet = "Ants,1/30,2/--,2/100,5/2\nBees,3/45,0/--,0/--,3/1\nCats,0/--,1/200,4/--,5/1\n";
    assert_eq!(solves(&[], sheet), [&SOLVES[..], &["Cats B 200 1"]].concat());
}
