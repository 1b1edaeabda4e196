//! Random contests, printed in each dialect and arrangement, must read back as they were.

use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;

use crate::contest::standings::Cells;
use crate::formats::{self, ReadOptions, Source};

/// How a solve is printed, a failure, and an untried problem. `N` is the tries with the accepted one,
/// `W` without it, `P` their penalty, `M` the minute and `Q` that plus the penalty, `S` the second,
/// and `H`, `J` and `K` are `h:mm:ss`, `h:mm` and `m:ss`, `D` is `h.mm`, `F` minutes with
/// decimals, and `X` and `Y` are a star for each of `W` and `N`.
const DIALECTS: [[&str; 3]; 27] = [
    ["N/M", "N/--", "0/--"],
    ["N/M", "N/0", "0/0"],
    ["N/Q", "-N/--", "-/--"],
    ["M/N", "N", ""],
    ["M(N)", "N", ""],
    ["N (M)", "N", "-"],
    ["N (M + P)", "N", "0"],
    ["N (H + 0:00:00)", "N", "0"],
    ["<div>M<span>N tries</span></div>", "<div>&nbsp;<span>N tries</span></div>", ""],
    ["N<br><small>M min</small>", "N<br>--", ""],
    ["H (W)", "------ (N)", "&nbsp;"],
    ["+W<br>(J)", "-N", ""],
    ["<i>+W<s><br>K</s></i>", "-N", "."],
    ["+W<br>J", "-N<br>4:51", "-"],
    ["H<br>(-W)", "(-N)", ""],
    ["M<br>H<br>N tries", "N tries", ""],
    ["S (W)", "(N)", ""],
    ["J + P", "N/-", ""],
    ["+<br>N/M", "-<br>N/250", ""],
    ["M<br>(-W)", "(-N)", ""],
    ["<b class=ok>N/M</b>", "<b class=wrong>N/250</b>", ""],
    ["N</td><td>M", "N</td><td>", "</td><td>"],
    ["JX", "Y", ""],
    ["N/D", "N/--", ""],
    ["D (-W)", "(-N)", ""],
    ["N/F", "N", ""],
    ["J<br>(+W)", "-<br>(+N)", "-"],
];

/// The second of the solve, if any, and the tries with the accepted one.
type Tried = Option<(Option<i64>, u32)>;

fn print_cell(dialect: [&str; 3], cell: Tried) -> String {
    let (template, second, tries) = match cell {
        Some((Some(second), tries)) => (dialect[0], second, i64::from(tries)),
        Some((None, tries)) => (dialect[1], 0, i64::from(tries)),
        None => return dialect[2].to_owned(),
    };
    let (minute, penalty) = (second / 60, 20 * (tries - 1));
    let field = |letter| match letter {
        'N' => tries.to_string(),
        'W' => (tries - 1).to_string(),
        'P' => penalty.to_string(),
        'M' => minute.to_string(),
        'Q' => (minute + penalty).to_string(),
        'S' => second.to_string(),
        'H' => format!("{}:{:02}:{:02}", minute / 60, minute % 60, second % 60),
        'J' => format!("{}:{:02}", minute / 60, minute % 60),
        'K' => format!("{minute}:{:02}", second % 60),
        'D' => (((minute / 60 * 100 + minute % 60) as f64) / 100.0).to_string(),
        'F' => format!("{:.2}", second as f64 / 60.0),
        'X' => "*".repeat(tries as usize - 1),
        'Y' => "*".repeat(tries as usize),
        other => other.to_string(),
    };
    template.chars().map(field).collect()
}

fn print_board(
    teams: &[Vec<Tried>],
    dialect: [&str; 3],
    totals_last: bool,
    labelled: bool,
) -> String {
    let arranged = |lead: String, totals: String, cells: String| match totals_last {
        true => format!("<tr>{lead}{cells}{totals}\n"),
        false => format!("<tr>{lead}{totals}{cells}\n"),
    };
    let span = 1 + dialect[0].matches("<td>").count();
    let labels = ('A'..).take(teams[0].len()).map(|label| format!("<th colspan={span}>{label}"));
    let header = arranged("<th>Ort<th>Lag".into(), "<th>Lösta<th>Tid".into(), labels.collect());
    let rows = (1..).zip(teams).map(|(rank, cells)| {
        let [solved, penalty] = totals(cells);
        let cells = cells.iter().map(|&cell| format!("<td>{}", print_cell(dialect, cell)));
        arranged(
            format!("<td>{rank}<td>Crew {rank}"),
            format!("<td>{solved}<td>{penalty}"),
            cells.collect(),
        )
    });
    format!("<table>{}{}</table>", if labelled { &header } else { "" }, String::from_iter(rows))
}

fn totals(cells: &[Tried]) -> [i64; 2] {
    let cost =
        |&(second, tries): &(Option<i64>, u32)| Some(second? / 60 + 20 * (i64::from(tries) - 1));
    let solves = || cells.iter().flatten().filter_map(cost);
    [solves().count() as i64, solves().sum()]
}

/// A row without a table. `R`, `T`, `S` and `P` are its rank, team, solved count and penalty, `C` its
/// problems, and `Z` a class that changes by turns. Then what stands before and after each problem.
const DRAWINGS: [[&str; 3]; 6] = [
    ["<div class=Z><div>R</div><div>T</div>C<div>S</div><div>P</div></div>", "<div>", "</div>"],
    ["<li><table><tr><td>R</td><td>T</td><td>S</td><td>P</td>C</tr></table></li>", "<td>", "</td>"],
    ["<li><b>R</b> <b>T</b> <b>S</b> <b>P</b> <ol>C</ol></li>", "<li>", ""],
    [
        "<div><div class=row><p>R</p><div><p>S<br>(P)</p><p>T</p><div>C</div></div></div></div>",
        "<div class=cell><div></div><div>",
        "</div></div>",
    ],
    [
        "<div class='team Z'><b>S</b><b>R</b><b>P</b><div>C</div><div></div><div><a>T</a></div></div>",
        "<span>",
        "</span>",
    ],
    [
        "<a class=Z><div><div>C</div></div><div>R</div><div>T</div><div>P</div><div>S</div></a>",
        "<div>",
        "</div>",
    ],
];

/// The markup begins with the team at index `first`.
fn draw_board(
    teams: &[Vec<Tried>],
    dialect: [&str; 3],
    drawing: [&str; 3],
    labelled: bool,
    first: usize,
) -> String {
    let [template, before, after] = drawing;
    let row = |class: &str, fields: [String; 4], cells: Vec<String>| -> String {
        let field = |letter| match (letter, "RTSP".find(letter)) {
            (_, Some(index)) => fields[index].clone(),
            ('C', _) => cells.iter().map(|cell| format!("{before}{cell}{after}")).collect(),
            ('Z', _) => class.to_owned(),
            _ => letter.to_string(),
        };
        template.chars().map(field).collect()
    };
    let labels = ('A'..).take(teams[0].len()).map(String::from).collect();
    let header = row("head", ["Ort", "Lag", "Lösta", "Tid"].map(String::from), labels);
    let rows = (first..first + teams.len()).map(|index| index % teams.len()).map(|index| {
        let ([solved, penalty], rank) = (totals(&teams[index]), index + 1);
        let fields =
            [rank.to_string(), format!("Crew {rank}"), solved.to_string(), penalty.to_string()];
        let cells = teams[index].iter().map(|&cell| print_cell(dialect, cell));
        row(["odd", "even"][index % 2], fields, cells.collect())
    });
    let header = if labelled { &header } else { "" };
    format!(
        "<h1>Cup</h1><main><header>{header}</header><div><div>{}</div></div></main>",
        String::from_iter(rows)
    )
}

fn reads_back(page: &str, teams: &[Vec<Tried>]) -> Result<(), TestCaseError> {
    let reading = formats::read(Source::File(page.to_owned().into()), &ReadOptions::default());
    let contest = reading.map_err(|error| TestCaseError::fail(format!("{error}\n{page}")))?.contest;
    let cells = Cells::at_end(&contest);
    prop_assert_eq!(contest.teams.len(), teams.len(), "{}", page);
    for (team, printed) in teams.iter().enumerate() {
        prop_assert_eq!(&contest.teams[team].name, &format!("Crew {}", team + 1), "{}", page);
        let read = cells
            .of_team(team)
            .iter()
            .map(|cell| (cell.solved.map(|time| time.minutes()), cell.attempts()));
        let printed = printed.iter().map(|cell| {
            cell.map_or((None, 0), |(second, tries)| (second.map(|it| it / 60), tries))
        });
        prop_assert_eq!(Vec::from_iter(read), Vec::from_iter(printed), "{}", page);
    }
    Ok(())
}

fn teams() -> impl Strategy<Value = Vec<Vec<Tried>>> {
    let cell = || option::weighted(0.7, (option::weighted(0.7, 60..18_000i64), 1..5u32));
    (3..7usize).prop_flat_map(move |problems| vec(vec(cell(), problems), 5..12)).prop_map(
        |mut teams| {
            // Without a header, only solves show where the problems begin and end.
            (0..)
                .zip(&mut teams[0])
                .for_each(|(at, cell)| *cell = Some((Some(1000 + 2711 * at), 1 + at as u32 % 3)));
            teams
        },
    )
}

proptest! {
    #![proptest_config(crate::testing::seeded(200))]

    #[test]
    fn every_dialect_reads_back(teams in teams(), dialect in 0..DIALECTS.len(), totals_last: bool, labelled: bool) {
        reads_back(&print_board(&teams, DIALECTS[dialect], totals_last, labelled), &teams)?;
    }

    #[test]
    fn every_drawing_reads_back(teams in teams(), dialect in 0..DIALECTS.len(), drawing in 0..DRAWINGS.len(), labelled: bool, first in 0..5usize) {
        prop_assume!(!DIALECTS[dialect][0].contains("<td>"));
        reads_back(&draw_board(&teams, DIALECTS[dialect], DRAWINGS[drawing], labelled, first), &teams)?;
    }

    #[test]
    fn scrambled_markup_never_panics(pieces in vec(prop::sample::select(vec![
        "<table>", "</table>", "<tr>", "<td>", "<td>", "<td>", "<th>", "<td colspan=3>", "<td rowspan=0>", "<br>",
        "<b class=badge>", "</b>", "A", "B", "Team", "Solved", "Time", "é", "1", "2", "40", "4294967295", "/", "+", "-",
        ":", "(", " ", ",", "\n", "?", "tries", "h", "END", "k",
        "<div>", "<div>", "</div>", "</div>", "<li>", "<i></i>", "<i class=school title='5 min'>", "</i>",
    ]), 0..120)) {
        if let Ok(reading) = formats::read(Source::File(pieces.concat().into()), &ReadOptions::default()) {
            prop_assert!(!reading.contest.teams.is_empty() || reading.may_be_empty);
        }
    }
}

#[test]
fn a_drawn_page_has_a_limit_on_nesting() {
    let error = super::read_text(&"<div>".repeat(300), &ReadOptions::default()).err().unwrap();
    assert!(error.to_string().contains("more than 256 elements inside each other"), "{error}");
}

#[test]
fn a_drawn_board_with_one_solve_keeps_its_problems() {
    let teams = [vec![None, Some((Some(6000), 2)), None], vec![Some((None, 2)); 3], vec![None; 3]];
    let dialect = ["<b title='solved at M min.'>+W</b>", "-N", ""];
    reads_back(&draw_board(&teams, dialect, DRAWINGS[4], false, 0), &teams).unwrap();
}

#[test]
fn a_balloon_for_every_problem_is_no_row() {
    let solve = |minute: i64| Some((Some(minute * 60), 1));
    let teams = [
        vec![solve(20), solve(75), solve(99)],
        vec![solve(30), solve(80), None],
        vec![None, solve(41), None],
    ];
    let page = draw_board(&teams, DIALECTS[0], DRAWINGS[4], false, 0);
    let page = page.replacen("<div></div>", "<div class=balloons><i></i><i></i><i></i></div>", 1);
    reads_back(&page, &teams).unwrap();
}

#[test]
fn an_abbreviated_penalty_is_exact_or_absent() {
    let minutes = |total: &str| {
        let page = format!(
            "<table><tr><th>#<th>Team<th>Solved<th>Penalty<th>A<th>B\
             <tr><td>1<td>Owls<td>2<td>{total}<td>1/600<td>2/640\
             <tr><td>2<td>Larks<td>1<td>70<td>2/50<td><tr><td>3<td>Wrens<td>1<td>90<td><td>1/90</table>"
        );
        let contest = super::read_text(&page, &ReadOptions::default()).unwrap().contest;
        contest.teams[0].printed.unwrap().penalty.map(|time| time.minutes())
    };
    for fitting in ["1k", "1K", "1.2k", "1.3k", "1,2k", "1.26 k"] {
        assert_eq!(minutes(fitting), Some(1260), "{fitting}");
    }
    assert_eq!([minutes("2k"), minutes("1.1k")], [None, None]);
    assert_eq!(minutes("<b title='Penalty: 1245; Adjustment: -15'>1k *</b>"), Some(1245));
    assert_eq!(minutes("<b title='2 solved'>1k</b>"), Some(1260));
}
