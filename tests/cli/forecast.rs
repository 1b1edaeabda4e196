//! `upsolve forecast`, from boards in files.

use std::fmt::Write;
use std::fs;

use crate::support::{json, output, refused};

/// A board of (team, school), best first.
fn board(teams: impl IntoIterator<Item = (String, String)>, first_minute: usize) -> String {
    let mut text = "Rank,Team,Affiliation,Solved,Penalty,A,B\n".to_owned();
    for (place, (team, school)) in (1..).zip(teams) {
        let (a, b) = (first_minute + place, first_minute + 5 * place);
        writeln!(text, "{place},{team},{school},2,{},1/{a},1/{b}", a + b).unwrap();
    }
    text
}

#[test]
fn a_team_is_placed_through_the_teams_that_boards_share() {
    let team = |number: usize| (format!("Herons {number}"), format!("College {number}"));
    let ours = |name: &str, school: &str| (name.to_owned(), school.to_owned());
    // The open's best twenty are the final's worst twenty.
    let mut open = Vec::from_iter((20..60).map(team));
    open.splice(4..4, [ours("=Owls", "Hill"), ours("Twins", "Hill"), ours("Twins", "Dale")]);
    let abroad =
        (100..140).map(team).take(4).chain([ours("Larks", "Fen")]).chain((104..140).map(team));
    let folder = tempfile::tempdir().unwrap();
    let [open, abroad] = [("open", board(open, 10)), ("abroad", board(abroad, 20))].map(|it| {
        let path = folder.path().join(format!("{}.csv", it.0));
        fs::write(&path, it.1).unwrap();
        path.to_str().unwrap().to_owned()
    });
    let target = board((0..40).map(team), 30);
    let args = |more: &[&'static str]| [&["forecast", "--from", &open, &abroad], more].concat();

    let lines = json(&args(&["--team", "larks", "--team", "=Owls"]), &target);
    let number = |line: usize, key: &str| lines[line][key].as_u64().unwrap();
    assert_eq!([&lines[0]["team"], &lines[1]["team"]], ["larks", "=Owls"]);
    assert!((20..=30).contains(&number(1, "rank")), "{lines}");
    assert!(number(1, "low") < number(1, "rank") && number(1, "rank") < number(1, "high"));
    assert_eq!(
        lines[1]["basis"],
        "It rests on 1 result linked to this field through 20 shared teams."
    );
    assert_eq!((number(0, "linked"), number(0, "field")), (0, 40));
    assert!(number(0, "high") - number(0, "low") > number(1, "high") - number(1, "low"));

    assert!(output(&args(&["--team", "Larks"]), &target).contains("no link to this field"));
    let sheet =
        output(&args(&["--team", "=Owls", "--team", "twins @ dale", "--format=csv"]), &target);
    assert!(sheet.starts_with("team,rank,low,high,field,basis\n'=Owls,"), "{sheet}");
    let ambiguous = refused(&args(&["--team", "Twins"]), &target);
    assert!(ambiguous.contains(r#""Twins @ Dale", "Twins @ Hill""#), "{ambiguous}");
    assert!(refused(&args(&["--team", "Owl"]), &target).contains("no board has a team named"));
    assert!(refused(&args(&[]), &target).contains("--team"));
}
